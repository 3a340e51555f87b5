# Calls an answer's function.
package Underpar;    ## no critic (RequireFilenameMatchesPackage)

# The pragmas that -M flags have turned on here are meant for the answer alone.
BEGIN {    ## no critic (RequireUseStrict)
    @Underpar::pragmas = ( $^H, %^H );
    ( $^H, %^H ) = 0x100;    ## no critic (RequireLocalizedPunctuationVars)
}

use strict;
no warnings;    # is_bool is experimental in Perl 5.36.

# Enough decimal places for the smallest double.
my $MOST_PLACES = 340;

sub argument {
    my ($line) = @_;
    my ( $kind, $body ) = $line =~ /^(.)(\S*)/;
    return pack 'H*', $body if $kind eq 's';
    my $number = 0 + $body;
    return $number if "$number" eq $body;
    require Math::BigInt;
    return Math::BigInt->new($body);
}

# Runs the answer, and gives its last value. Unlike `eval`, `do` shows it none of this file's variables and pragmas.
sub run {
    my ( $path, $source ) = @_;

    # A first statement without a name would leave no value behind.
    $source =~ s/\A((?:\s|\#.*+)*+(?:use\s[^;]*+;\s*)*)(?=sub\s*[{(])/$1\$Underpar::first=/x;
    my ( $code, $data ) = split /^(?=__DATA__\b)/m, $source, 2;
    my $prefix = "BEGIN{shift\@INC;(\$^H,%^H)=\@Underpar::pragmas}\n#line 1 \"$path\"\n$code";
    open my $rest, '<', $path or die "$path: $!\n";    ## no critic (RequireBriefOpen)
    seek $rest, -length $data, 2;
    unshift @INC, sub { ( \$prefix, $rest ) };
    my $value = do {

        package main;    ## no critic (ProhibitMultiplePackages)
        local @_ = ();
        do 'answer';
    };
    die $@ if $@;
    return $value;
}

# Each named function, with the text from its name to the next one's.
sub named_functions {
    my ($source) = @_;
    $source =~ s/^__(?:END|DATA)__\b.*//ms;
    my @found;
    for my $code ( split /(?=\bsub\s+\w|\$\w+\s*=\s*sub\b)/x, $source ) {
        my ( $sub, $variable ) = $code =~ /\A(?:sub\s+(\w+)|\$(\w+)\s*=\s*sub\b)/x or next;
        my $value = defined $sub ? main->can($sub) : ${ $main::{$variable} // \undef };
        push @found, { name => $sub // $variable, code => $code, value => $value } if ref $value eq 'CODE';
    }
    return @found;
}

# Leaves out the helpers: those that are used, however indirectly, by a function that they do not use.
sub outermost {
    my @functions = @_;
    my %reached;
    for my $start (@functions) {
        my @pending = ($start);
        while ( my $user = pop @pending ) {
            next if $reached{$start}{$user}++;
            push @pending, grep { $user->{code} =~ /\b$_->{name}\b/ } @functions;
        }
    }
    return grep {
        my $own = $_;
        !grep { $reached{$_}{$own} && !$reached{$own}{$_} } @functions
    } @functions;
}

sub load {
    my ($path) = @_;
    open my $file, '<:raw', $path or die "$path: $!\n";
    my $source = do { local $/ = undef; <$file> };
    close $file;
    my $last  = run( $path, $source );
    my @named = named_functions($source);
    for my $value ( $last, $Underpar::first ) {
        return $value if ref $value eq 'CODE' && !grep { $_->{value} == $value } @named;
    }
    my @choices = outermost(@named) or die "the answer must end with a function: sub{...}, sub f{...} or \$f=sub{...}\n";
    my %names   = map { $_->{name} => 1 } @choices;
    printf {*STDERR} "underpar: cannot tell which function is the answer, so the last of these is called: %s\n",
      join ', ', map { $_->{name} } @choices
      if keys %names > 1;
    return $choices[-1]{value};
}

sub decimal {
    my ($number) = @_;
    return lc $number if $number * 0 != 0;
    return "$number" if "$number" =~ /^-?\d+\z/ && "$number" == $number;
    my $places = 0;
    $places++ while $places < $MOST_PLACES && sprintf( '%.*f', $places, $number ) != $number;
    return sprintf '%.*f', $places, $number;
}

sub line {
    my ($value) = @_;
    return join ' ', map { line($_) } @{$value} if ref $value eq 'ARRAY';
    return "$value" if ref $value || !defined $value;

    # `&` gives a number, rather than an empty string, only if one side is a number.
    if ( length( $value & '' ) ) {
        my $is_false = defined &builtin::is_bool ? builtin::is_bool($value) && !$value : $value eq '';
        return 0 if $is_false;

        # A string such as "007" stays a string even if it has been used as a number.
        return decimal($value) if $value eq 0 + $value;
    }
    utf8::encode($value) if utf8::is_utf8($value);
    return $value;
}

sub lines {
    my @items = @_;
    return '' if @items == 1 && !defined $items[0];
    @items = @{ $items[0] } if @items == 1 && ref $items[0] eq 'ARRAY';
    return join '', map { line($_) . "\n" } @items;
}

# The harness of typed functions only borrows from this file.
return 1 if caller;

local $0 = shift @ARGV;
my @arguments = map { argument($_) } do { local $/ = "\n"; readline *STDIN };

# The answer may close its stdout, or change its layers.
open my $output, '>&', \*STDOUT or die "stdout: $!\n";
binmode $output;
my $text = lines( load($0)->(@arguments) );
close STDOUT;
local $\ = undef;
print {$output} "\0returned\0$text";
close $output or die "stdout: $!\n";

# Calls the function that an answer ends with.
package Underpar;    ## no critic (RequireFilenameMatchesPackage)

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

# Only perl can parse Perl. The code is compiled in a package of its own, and not run.
sub compiles {
    my ($code) = @_;
    local $SIG{__WARN__} = sub { };
    return eval "no strict; package Underpar::Probe; return 1; $code";    ## no critic (ProhibitStringyEval)
}

# The name in a final `sub NAME {...}`, which has no value to go by. It is final if all the rest fits in brackets.
sub final_name {
    my ($source) = @_;
    $source =~ s/^__(?:END|DATA)__\b.*//ms;
    while ( $source =~ /\bsub\s+(\w+)/g ) {
        my ( $name, $before, $rest ) = ( $1, substr( $source, 0, $-[0] ), substr $source, $+[0] );
        my @bodies = ($rest);
        push @bodies, substr $rest, 0, $-[0] while $rest =~ /;(?=(?:[\s;]|\#.*+)*\z)/g;
        return $name if grep { compiles("$before;(sub $_\n)") } @bodies;
    }
    return;
}

sub load {
    my ($path) = @_;
    open my $file, '<', $path or die "$path: $!\n";
    my $source = do { local $/ = undef; <$file> };
    close $file;
    my $name = final_name($source);

    # Unlike `eval`, `do` shows the answer none of this file's variables and pragmas.
    my $value = do {

        package main;    ## no critic (ProhibitMultiplePackages)
        local @_ = ();
        do $path;
    };
    die $@ if $@;
    $value = main->can($name) if defined $name;
    return $value if ref $value eq 'CODE';
    die "the answer must end with a function: sub{...}, sub f{...} or \$f=sub{...}\n";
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

local $0 = shift @ARGV;
my @arguments = map { argument($_) } readline *STDIN;

# The answer may close its stdout, or change its layers.
open my $output, '>&', \*STDOUT or die "stdout: $!\n";
my $text = lines( load($0)->(@arguments) );
close STDOUT;
local $\ = undef;
print {$output} "\0returned\0$text";
close $output or die "stdout: $!\n";

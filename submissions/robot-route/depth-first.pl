# Wrong: it finds a route, but not always a shortest one.
($rows, $columns) = split " ", <STDIN>;
@grid = map { [/./g] } <STDIN>;
sub walk {
    my ($y, $x, $route) = @_;
    return if $y < 0 || $x < 0 || $grid[$y][$x] ne ".";
    $grid[$y][$x] = "x";
    print $route and exit if $y == $rows - 1 && $x == $columns - 1;
    walk($y + $$_[0], $x + $$_[1], $route . $$_[2]) for [-1, 0, "U"], [0, -1, "L"], [1, 0, "D"], [0, 1, "R"];
}
walk(0, 0, "");
print "none";

# Wrong: a route may have to go up or left.
NR == 1 { rows = $1; columns = $2; route[1, 1] = ""; next }
{
    y = NR - 1
    for (x = 1; x <= columns; x++)
        if (substr($0, x, 1) == ".") {
            if ((y - 1, x) in route) route[y, x] = route[y - 1, x] "D"
            else if ((y, x - 1) in route) route[y, x] = route[y, x - 1] "R"
        }
}
END { print ((rows, columns) in route) ? route[rows, columns] : "none" }

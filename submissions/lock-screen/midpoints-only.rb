# Wrong: it looks only at a stroke's midpoint, which is enough on a 3 x 3 grid alone.
rows, columns, dots = gets.split(",").map(&:to_i)
grid = [*0...rows].product([*0...columns])
grow = lambda do |path|
  next 1 if path.size == dots
  (grid - path).sum do |dot|
    sums = dot.zip(path.last).map(&:sum)
    sums.all?(&:even?) && !path.include?(sums.map { _1 / 2 }) ? 0 : grow[path + [dot]]
  end
end
puts grid.sum { grow[[_1]] }

local rows, columns = io.read("n", "n", "l")
local grid, routes, queue = {}, {[101] = ""}, {101}
for y = 1, rows do grid[y] = io.read() end
for _, cell in ipairs(queue) do
  for name, step in pairs{U = -100, D = 100, L = -1, R = 1} do
    local to = cell + step
    if not routes[to] and (grid[to // 100] or ""):sub(to % 100, to % 100) == "." then
      routes[to], queue[#queue + 1] = routes[cell] .. name, to
    end
  end
end
print(routes[rows * 100 + columns] or "none")

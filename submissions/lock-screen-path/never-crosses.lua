-- Wrong: it forbids a stroke over any dot, even a used one.
local used, valid, last = {}, 1, nil
for field in io.read():gmatch("%d") do
  local dot = field - 1
  if used[dot] or (last and (last + dot) % 2 == 0 and (last % 3 + dot % 3) % 2 == 0) then valid = 0 end
  used[dot], last = true, dot
end
print(valid)

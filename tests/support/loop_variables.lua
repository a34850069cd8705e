-- Lua 5.5 makes a loop's variable constant, and older releases of busted and Penlight assign to a
-- few. This loads those two libraries, and nothing else, with each such variable redeclared.
local function redeclare(lines, last_line, variable)
  for number = last_line, 1, -1 do
    local head = "^(.-%f[%w]for%s+" .. variable .. "%f[^%w_].-%f[%w]do)%f[%W]"
    local line, count = lines[number]:gsub(head, ("%%1 local %s = %s;"):format(variable, variable))
    if count > 0 then
      lines[number] = line
      return
    end
  end
  error(("no loop declares %q before line %d"):format(variable, last_line))
end

local function load_mended(path)
  local lines = {}
  for line in io.lines(path) do
    lines[#lines + 1] = line
  end
  while true do
    local chunk, message = load(table.concat(lines, "\n"), "@" .. path)
    if chunk then
      return chunk
    end
    local line, variable = message:match(":(%d+): attempt to assign to const variable '(.-)'")
    redeclare(lines, tonumber(line) or error(message), variable)
  end
end

table.insert(package.searchers, 2, function(name)
  local is_old = name:find("^pl%.") or name:find("^busted%.")
  local path = is_old and package.searchpath(name, package.path)
  if path then
    return load_mended(path), path
  end
end)

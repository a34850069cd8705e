-- busted needs three C modules that distributions do not build for every Lua. Where one is missing,
-- this supplies the little of it that busted uses.
local function output_of(command, path)
  local quoted = "'" .. path:gsub("'", [['\'']]) .. "'"
  local pipe = assert(io.popen(command:format(quoted)))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

local function attributes(path, field)
  local file = io.open(path, "rb")
  if not file then
    return nil, path .. ": no such file", 2
  end
  local _, read_error = file:read(0)
  file:close()
  local found = { mode = read_error and "directory" or "file" }
  return field and found[field] or found
end

local stand_ins = {
  lfs = {
    attributes = attributes,
    symlinkattributes = attributes,
    currentdir = function()
      return os.getenv("PWD")
    end,
    chdir = function(path)
      if output_of("cd %s && pwd", path) ~= os.getenv("PWD") .. "\n" then
        return nil, "cannot change folder without LuaFileSystem"
      end
      return true
    end,
    dir = function(path)
      return output_of("ls -a %s", path):gmatch("[^\n]+")
    end,
  },
  system = { gettime = os.time, monotime = os.clock },
  ["term.core"] = {
    isatty = function()
      return false
    end,
  },
}

for name, stand_in in pairs(stand_ins) do
  if not pcall(require, name) then
    package.loaded[name] = stand_in
  end
end

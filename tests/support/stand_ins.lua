-- busted needs three C modules that distributions do not build for every Lua. Where one is missing,
-- this supplies the little of it that busted uses.
local stand_ins = {}

function stand_ins.lfs()
  local uv = require("luv")
  local function attributes(path, field)
    local status, message = uv.fs_stat(path)
    if not status then
      return nil, message, 2
    end
    local found = { mode = status.type }
    return field and found[field] or found
  end
  return {
    attributes = attributes,
    symlinkattributes = attributes,
    currentdir = uv.cwd,
    chdir = uv.chdir,
    dir = function(path)
      return uv.fs_scandir_next, assert(uv.fs_scandir(path))
    end,
  }
end

function stand_ins.system()
  return { gettime = os.time, monotime = os.clock }
end

stand_ins["term.core"] = function()
  return {
    isatty = function()
      return false
    end,
  }
end

for name, stand_in in pairs(stand_ins) do
  if not pcall(require, name) then
    package.loaded[name] = stand_in()
  end
end

-- Lines of the recorded rule files.
local private = rawget(require("gasket"), "_private")

local places = {}

---@class gasket_cli.Place
---@field file string
---@field line? integer
---@field code? string

---@param world gasket.World
---@param kind string
---@param name string
---@return gasket_cli.Place|nil
function places.of(world, kind, name)
  local definition = world:definition(kind, name)
  return definition and definition.line and { file = definition.file, line = definition.line }
    or nil
end

---@param player gasket.Player
---@param file string
---@return string|nil
function places.text(player, file)
  local files, entries = player:files()
  local bytes = files[file]
  for _, entry in ipairs(entries) do
    local baked = private.baked.is(files[entry] or "") and private.baked.read(files[entry])
    bytes = baked and baked.files[file] or bytes
  end
  return bytes and (private.decode(bytes) or bytes):gsub("\r\n?", "\n") or nil
end

---Lua cuts the front off a long path.
---@param player gasket.Player
---@param file string|nil
---@param line integer|nil
---@return gasket_cli.Place|nil
function places.in_full(player, file, line)
  local ending = file and file:match("^%.%.%.(.+)")
  for path in pairs(ending and player:files() or {}) do
    file = path:sub(-#ending) == ending and path or file
  end
  return file and { file = file, line = line } or nil
end

---@param player gasket.Player
---@param cast gasket.Cast
---@return gasket_cli.Place|nil
function places.of_wait(player, cast)
  local file, line = private.native.waiting_place(player.world, cast):match("^(.*):(%d+): $")
  local place, number = places.in_full(player, file, tonumber(line)), 0
  for code in (place and (places.text(player, place.file) or "") .. "\n" or ""):gmatch("(.-)\n") do
    number = number + 1
    if place and number == place.line then
      place.code = code:match("^%s*(.-)%s*$")
    end
  end
  return place
end

return places

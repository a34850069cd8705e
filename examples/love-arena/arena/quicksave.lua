-- One file in LÖVE's save folder that holds the world and the bodies. Unlike a snapshot, it
-- outlasts the process and edits to the rules.
local buffer = require "string.buffer"

local quicksave = {}

local FILE = "quick.save"

---@param game arena.Game
---@return boolean? saved
---@return string? message
function quicksave.save(game)
  local bytes = buffer.encode { world = game.world:save(), bodies = game.bodies }
  -- Gasket checks its own bytes; the checksum in gzip covers the bodies too.
  return love.filesystem.write(FILE, love.data.compress("string", "gzip", bytes))
end

---After a failure the game is as it was.
---@param game arena.Game
---@return gasket.RestoreReport? report
---@return string? message
function quicksave.load(game)
  local file = love.filesystem.read(FILE)
  if not file then
    return nil, "nothing has been saved yet"
  end
  local whole, bytes = pcall(love.data.decompress, "string", "gzip", file)
  if not whole then
    return nil, FILE .. " is damaged"
  end
  local saved = buffer.decode(bytes) --[[@as { world: string, bodies: arena.Bodies }]]
  local report, message = game.world:restore(saved.world)
  if report then
    game.bodies = saved.bodies
  end
  return report, message
end

return quicksave

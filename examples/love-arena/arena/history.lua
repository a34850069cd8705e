-- Rewind: a ring of recent moments, each a Gasket snapshot and a copy of the bodies.
local buffer = require "string.buffer"

---@class arena.History
---@field moments { snapshot: gasket.Snapshot, bodies: string }[]
---@field newest integer
---@field count integer
---@field time number When the newest was kept.
local History = {}
History.__index = History

History.CAPACITY, History.SECONDS = 300, 10

-- A hair short, so that rounding never costs a step.
local INTERVAL = History.SECONDS / History.CAPACITY - 1e-6

---@return arena.History
function History.new()
  return setmetatable({ moments = {}, newest = 0, count = 0, time = 0 }, History)
end

---Call this when the rules change, since Gasket cannot roll back across that.
function History:clear()
  self.count = 0
end

---Keeps the present moment, unless the last one kept is very recent.
---@param game arena.Game
function History:record(game)
  if self.count > 0 and game.world:time() - self.time < INTERVAL then
    return
  end
  self.time = game.world:time()
  self.newest = self.newest % History.CAPACITY + 1
  self.count = math.min(self.count + 1, History.CAPACITY)
  local old = self.moments[self.newest]
  self.moments[self.newest] = {
    snapshot = game.world:snapshot(old and old.snapshot), -- reuses the old one's memory
    bodies = buffer.encode(game.bodies),
  }
end

---Goes back one moment, and stays at the oldest.
---@param game arena.Game
function History:rewind(game)
  if self.count == 0 then
    return
  end
  local moment = self.moments[self.newest]
  assert(game.world:rollback(moment.snapshot))
  game.bodies = buffer.decode(moment.bodies) --[[@as arena.Bodies]]
  self.time = game.world:time()
  if self.count > 1 then
    self.newest, self.count = (self.newest - 2) % History.CAPACITY + 1, self.count - 1
  end
end

return History

-- The simulation: a Gasket world, and a body for each entity that stands somewhere. Nothing else
-- changes during play, so those two are all that a save or a rewind has to bring back.
local field = require "arena.field"
local gasket = require "gasket"
local make_host = require "arena.host"
local motion = require "arena.motion"

---@class arena.Game
---@field world gasket.World
---@field bodies arena.Bodies
---@field host table<string, function>
---@field loaded boolean Whether the rules have ever loaded.
local Game = {}
Game.__index = Game

Game.STEP = 1 / 120

local RULES = "rules/main.lua"

---What the player wants during one step.
---@class arena.Intent
---@field right number -1, 0 or 1.
---@field down number
---@field x number The point aimed at.
---@field y number
---@field abilities string[]

---@param seed integer
---@return arena.Game
function Game.new(seed)
  local self = setmetatable({ bodies = {}, loaded = false }, Game)
  self.host = make_host(self)
  -- io.open does not look in the game's folder, so rule files come through LÖVE.
  self.world = gasket.world { seed = seed, host = self.host, read = love.filesystem.read }
  self.world:on("destroyed", function(e)
    self.bodies[e.id] = nil
  end)
  return self
end

---Reads the rule files: false if none has changed, nil and a message if they have a mistake.
---@return gasket.Report|false|nil report
---@return string? message
function Game:read_rules()
  if self.loaded then
    return self.world:reload()
  end
  local report, message = self.world:load_rules(RULES)
  self.loaded = report ~= nil
  return report, message
end

---Clears the field and starts from the first wave.
function Game:begin()
  self.world:batch(function()
    for _, e in ipairs(self.world:entities()) do
      e:destroy()
    end
  end)
  local hero = self.world:spawn("Hero", { name = "hero" })
  self.bodies[hero.id] = field.body(0, 0, 0)
  self.world:spawn("Director", { name = "director" })
end

---Looked up on each use, because loading a save makes every earlier handle stale.
---@return gasket.Entity?
function Game:hero()
  return self.world:find("hero")
end

---Goes through the entities that match a query and have a body, oldest first. `pairs(bodies)` would
---not do: its order could differ after a load, and the fight with it.
---@param query? gasket.Query
---@return fun(): gasket.Entity, arena.Body
function Game:placed(query)
  local entities, index = self.world:entities(query), 0
  return function()
    local e
    repeat
      index = index + 1
      e = entities[index]
    until not e or (e:valid() and self.bodies[e.id])
    return e, e and self.bodies[e.id]
  end
end

---The whole of the monsters' minds: try everything, and let the rules refuse.
---@param e gasket.Entity
---@param hero gasket.Entity
local function act(e, hero)
  for _, name in ipairs(e:valid() and e:abilities() or {}) do
    if e:valid() then
      e:activate(name, { target = hero })
    end
  end
end

---@param intent arena.Intent
function Game:step(intent)
  local hero = assert(self:hero(), 'the rules left no entity named "hero"')
  for _, name in ipairs(intent.abilities) do
    hero:activate(name, { params = { x = intent.x, y = intent.y } })
  end
  if not hero:has("State.Dead") then
    for _, e in ipairs(self.world:entities("Automatic")) do
      act(e, hero)
    end
    motion.step(self, hero, intent, Game.STEP)
  end
  self.world:update(Game.STEP)
end

return Game

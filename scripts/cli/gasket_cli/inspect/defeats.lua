-- A scenario's `defeated` is no part of its recording. So the defeats are noted as it is played,
-- each with its place among the events that a replay will hear too.
local listen = require("gasket_cli.inspect.events")

---@class gasket_cli.Defeat
---@field who integer
---@field clock number the world's time
---@field heard integer how many events about an entity came before it

---@class gasket_cli.Defeats
---@field fighters table<string, gasket_cli.Actor> by name: those who die only by this list
---@field [integer] gasket_cli.Defeat in order

---Plays a fight.
---@param fight gasket_cli.Fight
---@param health string
---@param damage string|nil
---@return gasket_cli.Defeats
return function(fight, health, damage)
  local defeats, heard = { fighters = fight.by_name }, 0
  listen(fight.world, { health = health, damage = damage, defeats = defeats }, function(event)
    heard = heard + (event.who and 1 or 0)
  end)
  fight:play(function(event)
    if event.kind == "defeated" then
      table.insert(defeats, { who = event.who.entity.id, clock = event.time, heard = heard })
    end
  end)
  return defeats
end

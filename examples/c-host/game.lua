-- The game's Lua side. main.c passes in the engine's functions and the folder of these files.
local engine, folder = ...
local gasket = require("gasket")

local world = gasket.world({ host = engine })
local rules_path = folder .. "/rules.lua"
assert(world:load_rules(rules_path))

local game = { world = world, rogue = world:spawn("Rogue", { name = "rogue" }) }

---Plays the rogue. The engine calls this every frame.
---@param enemy gasket.Entity
function game.think(enemy)
  game.rogue:activate("Dart", { target = enemy })
end

---Stands in for a designer who saves rules.lua, after which a game would call world:reload().
---@param poison_damage integer
function game.rebalance(poison_damage)
  local file = assert(io.open(rules_path))
  local edited = file:read("*a"):gsub("add = %-5", "add = -" .. poison_damage)
  file:close()
  local report = assert(world:load_rules(rules_path, edited))
  engine.log("reloaded " .. table.concat(report.changed, ", "))
end

return game

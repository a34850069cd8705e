-- A short fight for an installed module. It prints the outcome and the world's hash.
--   fight.lua               plays it through
--   fight.lua save FILE     also saves it, in the middle of a cast
--   fight.lua restore FILE  plays on from such a save
local gasket = require("gasket")

local rules = [[
attribute "health" { pool = true, min = 0, max = 200 }
attribute "gold" { type = "integer", base = 4000000000 }
attribute "speed" { base = 1 / 3 }
attribute "title" { type = "string", base = "nobody" }

effect "Bleed" {
  duration = 4, period = 1, stacking = { limit = 2 },
  tick = { { "health", add = -4 } },
  modifiers = { { "speed", percent = -10 }, { "title", override = "the wounded" } },
}
effect "Cut" { instant = { { "health", add = { param = "damage", scale = -1 } } } }

ability "Lunge" {
  cooldown = 30,
  activate = function(cast)
    local loot = math.random(1000)
    cast:apply("Bleed", cast.target, { stacks = 2 })
    cast:wait(2.5)
    cast:apply("Cut", cast.target, { params = { damage = 26 } })
    cast.owner:add_base("gold", loot + math.random(1000))
  end,
}
]]

local mode, path = ...
local world = gasket.world({ seed = 11 })
assert(world:load_rules("rules.lua", rules))

if mode == "restore" then
  local file = assert(io.open(path, "rb"))
  assert(world:restore(file:read("*a")))
  file:close()
else
  local knight = world:spawn(nil, { name = "knight", abilities = { "Lunge" } })
  assert(knight:activate("Lunge", { target = world:spawn(nil, { name = "ogre" }) }))
  world:update(1.25)
end

if mode == "save" then
  local file = assert(io.open(path, "wb"))
  assert(file:write(world:save()))
  file:close()
end

world:update(5)
local health, gold = world:find("ogre"):get("health"), world:find("knight"):get("gold")
print(("ogre %.0f, knight's gold %.0f, hash %s"):format(health, gold, world:hash()))

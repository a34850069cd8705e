-- Equipment, a party bonus, and an attribute bound to a field of the engine's own.
--   build/lua examples/equipment/main.lua
local gasket = require "gasket"

local world = gasket.world()
assert(world:load_rules((arg[0]:gsub("main%.lua$", "rules.lua"))))

local ITEMS = {
  dagger = { slot = "weapon", modifiers = { { "attack", add = 4 }, { "speed", add = 10 } } },
  maul = { slot = "weapon", modifiers = { { "attack", add = 20 }, { "speed", percent = -20 } } },
  girdle = { slot = "belt", modifiers = { { "strength", add = 10 } } },
  banner = { slot = "back", modifiers = { { "leadership", add = 15 } } },
}

-- The slot is the ledger's key, so a new item replaces the old one and nothing counts twice.
---@param e gasket.Entity
---@param name string
local function equip(e, name)
  e:set_modifiers(ITEMS[name].slot, ITEMS[name].modifiers)
end

local body = { speed = 100 }
local recruit = world:spawn("Adventurer", { object = body, attributes = { health = 60 } })
local captain = world:spawn("Captain", { object = { speed = 90 } })

---@param what string
local function show(what)
  local attack, health, most =
    recruit:get("attack"), recruit:get("health"), recruit:get("max_health")
  print(("%-26s attack %d, health %g/%g, speed %g"):format(what, attack, health, most, body.speed))
end

show("Unarmed")
equip(recruit, "dagger")
equip(recruit, "dagger")
show("Dagger, equipped twice")
equip(recruit, "maul")
show("Maul in its place")
equip(recruit, "girdle")
show("Girdle of strength")

recruit:apply("Party", { source = captain, key = "party" })
show("Joins the party")
equip(captain, "banner")
show("The captain lifts a banner")
print(recruit:explain("attack"))

equip(recruit, "dagger")
body.speed = body.speed - 30
recruit:remove_modifiers()
show("Lamed, and drops it all")

-- What the hero picks up: hearts from the slain, and a choice of boons after each wave.
local combat = require "combat"

archetype "Heart" {
  effects = { { "Fleeting", params = { seconds = 10 } }, "Heals" },
  data = { shape = "pickup", icon = "heart", color = "#6dea8c" },
}

combat.on_touch("Heals", "Unit.Hero", function(hero)
  hero:apply("Heal")
end)

effect "Heal" {
  instant = { { "health", add = 20 }, { "mana", add = 15 } },
  cues = "Cue.Number",
  data = { color = "#6dea8c" },
}

local boons = {}

---Defines a lasting effect, and an archetype of the same name that lies on the floor to offer it.
---@param name string
---@param data { icon: string, color: string, text: string }
---@param modifiers gasket.Modifier[]
local function boon(name, data, modifiers)
  boons[#boons + 1] = name
  effect(name) { duration = math.huge, stacking = {}, modifiers = modifiers, data = data }
  archetype(name) {
    tags = "Boon",
    attributes = { size = 22 },
    data = { shape = "pickup", icon = data.icon, color = data.color, text = data.text },
  }
end

combat.on_touch("Bestows", "Unit.Hero", function(hero, offer)
  hero:apply(assert(offer.archetype))
  assert(world:find("director")):send("Event.Chosen")
end)

boon("Might", { icon = "sword", color = "#ffb454", text = "+20% power" }, {
  { "power", percent = 20 },
})
boon("Vigor", { icon = "heart", color = "#ff7b8a", text = "+30 health, +10 armor" }, {
  { "max_health", add = 30 },
  { "armor", add = 10 },
})
boon("Alacrity", { icon = "hourglass", color = "#7fd4ff", text = "+15% haste, +15 speed" }, {
  { "haste", percent = 15 },
  { "speed", add = 15 },
})
boon("Fortune", { icon = "star", color = "#ffe27a", text = "+12 crit, +20 mana" }, {
  { "crit", add = 12 },
  { "max_mana", add = 20 },
})

return boons

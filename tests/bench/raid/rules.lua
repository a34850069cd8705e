-- The raid's rules, written as the manual suggests. plain.lua is the same game with no library.
attribute "stamina" { base = 10 }
attribute "intellect" { base = 10 }
attribute "spirit" { base = 10 }
attribute "power" { derive = { from = "intellect", scale = 2 } }
attribute "crit" { base = 0.1, min = 0, max = 1 }
attribute "haste" { base = 1, min = 0.1 }
attribute "resistance" { base = 10, min = 0 }
attribute "lifesteal" { base = 0 }
attribute "max_health" { derive = { from = "stamina", scale = 15 } }
attribute "max_mana" { derive = { from = "spirit", scale = 10 } }
attribute "health" { pool = true, min = 0, max = "max_health", when_empty = "Dead" }
attribute "mana" { pool = true, min = 0, max = "max_mana" }

local ALIVE = { none = "State.Dead" }

local function strike(fx, scale)
  local amount = scale * fx.source:get("power")
  if math.random() < fx.source:get("crit") then
    amount = amount * 2
  end
  amount = amount * 100 / (100 + fx.target:get("resistance"))
  fx:change("health", -amount)
  fx:change("health", amount * fx.source:get("lifesteal"), fx.source)
end

effect "Dead" {
  duration = 3,
  grants = { "State.Dead" },
  blocks = {},
  removes = { tags = "Debuff" },
  intercept_gain = {
    health = function()
      return 0
    end,
  },
  on_remove = function(fx)
    fx.target:set_base("health", fx.target:get("max_health"))
  end,
}

effect "Meditate" { duration = math.huge, period = 2, tick = { { "mana", add = 15 } } }

effect "Staff" {
  duration = math.huge,
  modifiers = { { "intellect", add = 5 }, { "crit", add = 0.1 } },
}
effect "Robe" {
  duration = math.huge,
  modifiers = { { "stamina", add = 2 }, { "resistance", add = 15 } },
}
effect "Ring" {
  duration = math.huge,
  modifiers = { { "haste", percent = 10 }, { "lifesteal", add = 0.1 } },
}
effect "Reach" { duration = math.huge, modifiers = { { "radius", ability = "Nova", add = 1 } } }
effect "Thrift" {
  duration = math.huge,
  modifiers = { { "cost.mana", ability = {}, percent = -20 } },
}

effect "Inspired" { duration = math.huge, modifiers = { { "power", percent = 10 } } }
effect "Banner" {
  duration = math.huge,
  aura = { effect = "Inspired", area = { radius = 4, who = "ally" } },
}

effect "Frenzy" {
  duration = 4,
  modifiers = { { "haste", percent = 25 } },
  stacking = { limit = 1 },
}
effect "Bloodlust" {
  duration = math.huge,
  on_dealt = function(fx, hit)
    if hit.amount < 0 and math.random() < 0.2 then
      fx.target:apply("Frenzy")
    end
  end,
}

effect "Scorch" {
  cues = "Cue.Scorch",
  instant = function(fx)
    strike(fx, 2)
  end,
}
effect "Frost" {
  cues = "Cue.Frost",
  instant = function(fx)
    strike(fx, 1)
  end,
}
effect "Blight" {
  tags = "Debuff",
  duration = 12,
  period = function(fx)
    return 2 / fx.source:get("haste")
  end,
  tick = function(fx)
    strike(fx, 0.25 * fx.stacks)
  end,
  stacking = { limit = 3 },
}
effect "Mend" { cues = "Cue.Mend", instant = { { "health", add = { source = "power" } } } }
effect "Ward" { duration = 6, absorb = { "health", amount = { source = "power" } } }

missile "Spark" { speed = 15, radius = 0.3, range = 12, where = ALIVE, applies = "Scorch" }

ability "Bolt" {
  target = "enemy",
  cost = { mana = 10 },
  cooldown = 6,
  activate = function(cast)
    cast:launch("Spark", cast.target)
  end,
}
ability "Nova" {
  target = "self",
  cost = { mana = 20 },
  cooldown = 6,
  values = { radius = 2 },
  area = { radius = { value = "radius" }, who = "enemy", where = ALIVE },
  applies = "Frost",
}
ability "Curse" { target = "enemy", cost = { mana = 10 }, cooldown = 6, applies = "Blight" }
ability "Heal" { target = "ally", cost = { mana = 15 }, cooldown = 6, applies = "Mend" }
ability "Shield" { target = "self", cost = { mana = 15 }, cooldown = 6, applies = "Ward" }

archetype "Raider" {
  radius = 0.5,
  attributes = { "health", "mana", "power", "crit", "haste", "resistance", "lifesteal" },
  abilities = { "Bolt", "Nova", "Curse", "Heal", "Shield" },
  effects = { "Meditate", "Staff", "Robe", "Ring", "Reach", "Thrift" },
}

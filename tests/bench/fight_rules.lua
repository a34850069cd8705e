-- A fight with a bit of everything: scripted casts, procs, stacks, shields, auras and deaths.
attribute "strength" { base = 10 }
attribute "power" { base = 20 }
attribute "speed" { base = 100, min = 0 }
attribute "max_health" { derive = { from = "strength", scale = 40 } }
attribute "mana" { pool = true, min = 0, max = 100 }
attribute "health" {
  pool = true,
  min = 0,
  max = "max_health",
  on_change = function(e, new)
    if new == 0 then
      e:apply("Revive")
    end
  end,
}

effect "Revive" { instant = { { "health", add = 400 } }, removes = { tags = "Debuff" } }
effect "Meditate" { duration = math.huge, period = 1, tick = { { "mana", add = 20 } } }
effect "Inspired" { duration = math.huge, modifiers = { { "power", percent = 10 } } }

effect "Banner" {
  duration = math.huge,
  aura = {
    effect = "Inspired",
    every = 0.5,
    targets = function(fx)
      return host.allies_of(fx.target)
    end,
  },
}

effect "Burn" {
  duration = 4,
  period = 1,
  tags = { "Debuff.Fire" },
  grants = { "State.Burning" },
  tick = { { "health", add = { source = "power", scale = -0.25 } } },
  modifiers = { { "speed", percent = -10 } },
  stacking = { limit = 3 },
}

effect "Bolt" {
  tags = { "Damage" },
  instant = function(fx)
    fx:change("health", -fx.source:get("power") * (math.random() < 0.2 and 2 or 1))
  end,
}

effect "Shield" {
  duration = 3,
  intercept = {
    health = function(fx, amount)
      fx:remove()
      return amount / 2
    end,
  },
}

effect "Kindle" {
  duration = math.huge,
  on_dealt = function(fx, hit)
    if hit:has("Damage") and math.random() < 0.5 then
      hit.target:apply("Burn", { source = fx.target })
    end
  end,
}

ability "Firebolt" {
  cost = { mana = 20 },
  cooldown = 1.5,
  grants = { "State.Casting" },
  activate = function(cast)
    cast:wait(0.5)
    cast:apply("Bolt", cast.target)
    if math.random() < 0.3 then
      cast:apply("Shield", cast.owner)
    end
  end,
}

archetype "Mage" {
  attributes = { "health", "mana", "power", "speed" },
  abilities = { "Firebolt" },
  effects = { "Meditate", "Kindle" },
}

-- The rules that every other mod's build on. The mod binds these attributes to the engine.
attribute "speed" { base = 1, min = 0 }
attribute "jump" { base = 1, min = 0 }
attribute "gravity" { base = 1 }
attribute "max_health" { base = host.default_max_health(), min = 1, max = 65535 }
attribute "health" { pool = true, min = 0, max = "max_health", when_empty = "Dead" }

-- Damage and healing from the engine or from set_hp, with tags such as Damage.Fall.
effect "Engine" { instant = { { "health", add = { param = "amount" } } } }

-- Held while the object is in the armor group "immortal", as all players are if damage is off.
effect "Immortal" {
  duration = math.huge,
  priority = 1000,
  intercept = {
    health = function()
      return 0
    end,
  },
  data = { hidden = true },
}

effect "Dead" {
  duration = math.huge,
  grants = { "State.Dead" },
  cancels = {},
  blocks = {},
  intercept_gain = {
    health = function()
      return 0
    end,
  },
  on_apply = function(fx)
    fx.target:clear_temporary { except = { tags = "Lasting" } }
  end,
  -- What was put on the corpse.
  on_remove = function(fx, reason)
    if reason ~= "destroyed" then
      fx.target:clear_temporary { except = { tags = "Lasting" } }
    end
  end,
  data = { hidden = true },
}

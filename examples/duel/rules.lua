-- What every class shares. Each class has a file of its own.
require "mage"
require "knight"

attribute "power" { base = 20 }
attribute "armor" { base = 0, min = 0 }
attribute "crit_chance" { base = 0.15, min = 0, max = 1 }
attribute "vitality" { base = 20 }
attribute "max_health" { derive = { from = "vitality", scale = 10 } }
attribute "health" {
  type = "integer",
  pool = true,
  min = 0,
  max = "max_health",
  on_change = function(e, new)
    if new == 0 then
      e:add_tag("State.Dead")
      e:cancel()
    end
  end,
}

-- A blow is `strength` times the attacker's power, give or take a fifth, less the target's armor.
effect "Blow" {
  tags = { "Damage" },
  instant = function(fx)
    local amount = fx.source:get("power") * fx.params.strength * (0.8 + 0.4 * math.random())
    if math.random() < fx.source:get("crit_chance") then
      amount = amount * 1.75
    end
    fx:change("health", -math.floor(amount * 100 / (100 + fx.target:get("armor")) + 0.5))
  end,
}

-- Every ability shares this short pause, so nobody does everything at once.
effect "Recovering" { duration = 1, grants = { "State.Busy" } }

on("ability_activated", function(cast)
  cast.owner:apply("Recovering")
end)

effect "Stunned" {
  duration = 1.5,
  tags = { "Debuff.Control" },
  grants = { "State.Stunned" },
  cancels = {},
  blocks = {},
}

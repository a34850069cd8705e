-- What every recipe builds on.
attribute "health" { pool = true, min = 0, max = 100 }
attribute "mana" { pool = true, min = 0, max = 100 }
attribute "power" { base = 20 }
attribute "speed" { base = 100, min = 0 }

-- The source's power, times the param `factor`.
effect "Damage" {
  instant = function(fx)
    fx:change("health", -fx.source:get("power") * (fx.params.factor or 1))
  end,
}

effect "Stun" { duration = 2, tags = { "Debuff" }, cancels = {}, blocks = {} }

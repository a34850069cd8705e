attribute "health" { pool = true, min = 0, base = 1e12 }
attribute "attack" { base = 10 }

effect "Buff" { duration = 3600, modifiers = { { "attack", add = 5 } } }
effect "Hit" { instant = { { "health", add = -5 } } }
effect "Dot" { duration = math.huge, period = 1, tick = { { "health", add = -5 } } }
effect "Storm" { duration = math.huge, period = 1 / 60, tick = { { "health", add = -5 } } }
effect "ScriptedStorm" {
  duration = math.huge,
  period = 1 / 60,
  tick = function(fx)
    fx:change("health", -5)
  end,
}

ability "Channel" {
  activate = function(cast)
    for _ = 1, 1000 do
      cast:wait(1 / 60)
    end
    cast:restart()
  end,
}

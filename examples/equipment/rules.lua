attribute "strength" { base = 10 }
attribute "leadership" {}
attribute "attack" { type = "integer", derive = { from = "strength", scale = 2 } }
attribute "max_health" { derive = { from = "strength", scale = 5, offset = 50 } }
attribute "health" { pool = true, min = 0, max = "max_health", on_max_change = "ratio" }

-- The engine's movement code goes on reading and writing its own field.
attribute "speed" {
  min = 0,
  get = function(e)
    return e.object.speed
  end,
  set = function(e, value)
    e.object.speed = value
  end,
}

-- One percent of attack for each point of the leader's leadership, as it is now.
effect "Party" {
  duration = math.huge,
  modifiers = { { "attack", percent = { source = "leadership" } } },
}

archetype "Adventurer" { attributes = { "attack", "health", "speed" } }
archetype "Captain" { extends = "Adventurer", attributes = { leadership = 10 } }

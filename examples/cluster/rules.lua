-- Hunters, their wolves, and boars that never run out.
attribute "health" { pool = true, min = 0, max = 100 }
attribute "gold" { type = "integer", base = 100, min = 0, visible = "owner" }

effect "Mending" { duration = math.huge, period = 1, tick = { { "health", add = 5 } } }
effect "Bleed" { duration = 3, period = 0.5, tick = { { "health", add = -2 } } }
effect "Wage" { instant = { { "gold", add = 10 } } }

ability "Maul" {
  target = "any",
  activate = function(cast)
    cast:wait(0.3)
    cast:apply("Bleed", cast.target)
  end,
}

ability "Dig" {
  activate = function(cast)
    cast:wait(2)
    cast:apply("Wage", cast.owner)
  end,
}

archetype "Hunter" {
  attributes = { "health", "gold" },
  abilities = { "Maul", "Dig" },
  effects = "Mending",
}
archetype "Wolf" { attributes = { "health" }, effects = "Mending" }
archetype "Boar" { attributes = { "health" }, abilities = "Maul", effects = "Mending" }

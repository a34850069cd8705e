-- Fighters who pick on one another until they die. Each reload changes this number.
local DAMAGE = 10

attribute "power" { base = 1 }
attribute "title" { type = "string" }
attribute "max_health" { derive = { from = "power", scale = 10, offset = 50 } }
attribute "health" {
  pool = true,
  min = 0,
  max = "max_health",
  on_change = function(e, new)
    return new == 0 and e:valid() and e:destroy()
  end,
}

effect "Wound" {
  duration = 6,
  period = 2,
  grants = { "State.Wounded" },
  tick = { { "health", add = { source = "power", scale = -DAMAGE } } },
  stacking = { by = "source", duration = "independent" },
}
effect "Braced" { duration = math.huge, modifiers = { { "power", add = 0.5 } } }
effect "Cheered" { duration = math.huge, modifiers = { { "max_health", add = 1 } } }
effect "Banner" {
  duration = 20,
  aura = {
    effect = "Cheered",
    every = 10,
    linger = 1,
    targets = function()
      return world:entities "State.Wounded"
    end,
  },
}

ability "Brawl" {
  trigger = "granted",
  activate = function(cast)
    cast:hold "Braced"
    cast:wait_event("Taunt", math.random(5, 15))
    local all = world:entities()
    local victim = all[math.random(#all)]
    cast:apply("Wound", victim, { params = { shout = host.shout(), by = cast.owner } })
    cast:wait(1)
    cast:restart()
  end,
}

archetype "Fighter" {
  attributes = { "health", "title" },
  abilities = { "Brawl" },
  effects = { "Banner" },
}

on("destroyed", function()
  local heir = world:entities()[1]
  return heir and heir:send "Taunt"
end)

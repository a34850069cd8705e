-- Rules that use many features on one another. Every handler asks `host.meddle` to do something.
local function meddle()
  host.meddle()
end

local function meddling(fields)
  fields.on_apply, fields.on_remove = meddle, meddle
  return fields
end

attribute "power" { base = 10 }
attribute "speed" { base = 64, min = 0 }
attribute "max_health" { derive = { from = "power", scale = 10 }, min = 1 }
attribute "health" { pool = true, min = 0, max = "max_health", on_change = meddle }
attribute "mana" { pool = true, min = 0, max = "max_health", on_max_change = "ratio" }

effect "Hit" { instant = { { "health", add = { source = "power", scale = -1 } } } }
effect "Heal" { instant = { { "health", add = 40 }, { "mana", add = 40 } } }
effect "Cleanse" { removes = { tags = "Debuff" } }
effect "Dot"(meddling {
  duration = 2,
  period = 0.5,
  tags = { "Debuff" },
  grants = { "State.Hurt" },
  tick = { { "health", add = -3 } },
  stacking = { limit = 3, duration = "independent", by = "source" },
  active_when = { none = { "State.Warded" } },
  on_resume = "tick",
  on_tick = meddle,
})
effect "Rage"(meddling {
  duration = 1,
  grants = { "State.Angry" },
  modifiers = {
    { "power", add = 2 },
    { "speed", add = { source = "power" }, when = "State.Hurt" },
  },
  stacking = { limit = 4, expire = "one", keep = "highest_level" },
  on_stack = meddle,
})
effect "Ward"(meddling {
  duration = 1.5,
  grants = { "State.Warded" },
  immunity = { name = "Stun" },
  remove_when = "Marked",
  intercept = {
    health = function(fx, amount)
      fx:remove()
      return amount / 2
    end,
  },
})
effect "Stun"(meddling { duration = 0.5, tags = { "Debuff" }, cancels = {}, blocks = {} })
effect "Wings"(meddling {
  duration = 3,
  abilities = { "Fly" },
  active_when = function(e)
    return e:get "health" > 30
  end,
  on_dealt = meddle,
  on_event = { Shout = meddle },
})
effect "Held"(meddling {
  duration = math.huge,
  grants = { "State.Held" },
  modifiers = { { "speed", multiply = 0.5 } },
})
effect "Led"(meddling { duration = math.huge, modifiers = { { "speed", add = 4 } } })
effect "Banner"(meddling {
  duration = 2,
  active_when = { none = { "State.Held" } },
  aura = {
    effect = "Led",
    every = 0.5,
    targets = function()
      return world:entities { none = { "Marked" } }
    end,
  },
})

ability "Fly" {
  trigger = "granted",
  grants = { "State.Flying" },
  on_end = meddle,
  activate = function(cast)
    cast:wait_until("Marked", 2)
  end,
}
ability "Grab" {
  cost = { mana = 5 },
  cooldown = 1,
  charges = 2,
  reactivate = "parallel",
  grants = { "State.Busy" },
  cancel_when = "State.Warded",
  on_end = meddle,
  activate = function(cast)
    cast:hold("Held", cast.target)
    cast:wait_event("Shout", 1)
    cast:apply("Hit", cast.target)
  end,
}
ability "Retort" { trigger = { event = "Shout" }, cooldown = 0.5, applies = { "Dot", "Hit" } }

-- Two parties whose scripts loop, wait, shoot, summon and keep tables.
attribute "power" { base = 10 }
attribute "haste" { base = 1 }
attribute "max_health" { derive = { from = "power", scale = 5, offset = 150 } }
attribute "health" { pool = true, min = 0, max = "max_health", when_empty = "Fallen" }
attribute "mana" { pool = true, min = 0, max = 100 }
attribute "fury" {
  derive = function(e)
    local total = 0
    for _, amount in pairs(e.params.threat or {}) do
      total = total + amount
    end
    return total
  end,
}

condition "below"(function(e, _, params)
  return e:get "health" < params.health
end)

effect "Fallen" {
  duration = 0.5,
  grants = "State.Fallen",
  cancels = {},
  blocks = {},
  on_remove = function(fx)
    return fx.target:valid() and fx.target:destroy()
  end,
}
effect "Cut" {
  tags = "Damage",
  instant = function(fx)
    fx:change("health", -fx:get("damage", 4) - fx:read_source "power" / math.random(2, 4))
  end,
}
effect "Burn" {
  duration = 3,
  period = 0.7,
  final_tick = "partial",
  clock = "source",
  tags = "Damage",
  tick = { { "health", add = { source = "power", scale = -0.3 } } },
  stacking = { by = "target", limit = 4, duration = "independent", keep = "each" },
}
effect "Barrier" { duration = 4, absorb = { "health", amount = 25, context = "Damage" } }
effect "Chill" { duration = 2, time_scale = 0.6, grants = "State.Chilled" }
effect "Braced" { duration = math.huge, modifiers = { { "power", add = 3 } } }
effect "Rested" { duration = math.huge, period = 1, tick = { { "mana", add = 12 } } }
effect "Flames" {
  duration = math.huge,
  aura = { effect = "Scorched", linger = 0.3, area = { radius = 3, who = "enemy" } },
}
effect "Scorched" { duration = math.huge, period = 0.5, tick = { { "health", add = -2 } } }
effect "Pack" {
  duration = math.huge,
  modifiers = {
    {
      "power",
      add = function(fx)
        return #world:select { around = fx.target, radius = 4, who = "ally", except = fx.target }
      end,
    },
  },
}
effect "Talent" {
  duration = 6,
  uses = { count = 2, on = "activated", context = "Spell" },
  modifiers = {
    { "bolts", ability = "Volley", add = 1 },
    { "damage", ability = { tags = "Spell" }, percent = 30 },
    { "charges", ability = "Volley", add = 1 },
    { "recharge_rate", ability = {}, multiply = 1.5 },
  },
}

missile "Bolt" { speed = 12, radius = 0.5, range = 14, pierce = 2, applies = { "Cut", "Burn" } }
missile "Chain" {
  speed = 9,
  homing = true,
  applies = "Cut",
  on_hit = function(m, victim)
    local left = (m.params.left or 2) - 1
    local near = world:select { around = m, radius = 8, who = "enemy", except = victim, limit = 1 }
    return left > 0 and near[1] and m:launch("Chain", near[1], { params = { left = left } })
  end,
}
missile "Flask" {
  speed = 8,
  who = "target",
  on_end = function(m)
    m:summon("Fire", { duration = 2 })
  end,
}

ability "Volley" {
  tags = "Spell",
  target = "point",
  cost = { mana = 10 },
  cooldown = 2,
  global_cooldown = 0.4,
  values = { bolts = 2, damage = { curve = { 5, 8, 12 } } },
  description = "{bolts} bolts for {damage}.",
  activate = function(cast)
    for _ = 1, cast:get "bolts" do
      cast:launch("Bolt", cast.point)
      cast:wait(0.15)
    end
  end,
}
ability "Lightning" {
  tags = "Spell",
  target = "enemy",
  range = 12,
  cast_time = 0.5,
  global_cooldown = 0.4,
  values = { damage = 9 },
  activate = function(cast)
    local chain = cast:launch("Chain", cast.target)
    if chain and cast:wait_any { landed = { ended = chain }, timeout = 2 } then
      cast:apply("Chill", cast.target, { delay = 0.25 })
    end
  end,
}
ability "Drain" {
  target = "enemy",
  cost = { mana = 8 },
  target_cancel_when = "State.Fallen",
  activate = function(cast)
    local tally, braced = { rounds = 0, hits = {} }, cast:hold "Braced"
    local why
    repeat
      tally.rounds = tally.rounds + 1
      cast:apply("Cut", cast.target)
      for _, hit in ipairs(cast:hits()) do
        tally.hits[tally.rounds % 3 + 1] = hit.amount
      end
      why = cast:wait_any {
        release = { event = "Release" },
        hurt = { hit = "health", context = "Damage" },
        spent = { condition = "below", params = { health = 40 }, of = cast.target },
        gone = { ended = cast.target },
        timeout = 0.4,
      }
    until why or not cast:pay()
    tally.why, tally.braced = why, braced and braced:valid()
    cast.owner.params.drained = tally
  end,
}
ability "Nova" {
  tags = "Spell",
  cooldown = 4,
  area = { radius = 4, who = "enemy", limit = 3 },
  applies = { "Cut", "Chill" },
}
ability "Throw" {
  target = "point",
  cooldown = 5,
  activate = function(cast)
    cast:launch("Flask", cast.point)
  end,
}
ability "Howl" {
  cooldown = 8,
  activate = function(cast)
    local wolf = cast:summon("Wolf", { duration = 6 })
    cast.owner.params.pet = wolf
    cast:wait_any { gone = { ended = wolf } }
    cast:apply("Barrier", cast.owner)
  end,
}
ability "Hunt" {
  trigger = "granted",
  activate = function(cast)
    local bites = 0
    while true do
      cast:wait(math.random(3, 6) / 10)
      local prey = cast:select({ radius = 20, who = "enemy", limit = 1 })[1]
      if prey and cast.owner:distance(prey) < 2 then
        bites = bites + 1
        cast:apply(bites % 3 == 0 and "Burn" or "Cut", prey)
      elseif prey then
        local x, y = prey:position()
        cast.owner:glide(x, y + 1, 0, 0.7)
      end
    end
  end,
}

archetype "Hero" {
  radius = 0.5,
  attributes = { "health", "mana", "fury" },
  abilities = { "Volley", "Lightning", "Drain", "Nova", "Throw", "Howl" },
  effects = "Rested",
  params = { threat = {} },
}
archetype "Wolf" { attributes = { "health" }, abilities = "Hunt", effects = "Pack" }
archetype "Fire" { effects = "Flames" }

on("hit", "health", function(hit)
  local threat = hit.target:valid() and hit.target.params.threat
  local team = hit.credit and hit.credit.team
  if threat and team then
    threat[team] = (threat[team] or 0) - hit.amount
  end
  if hit.emptied then
    table.insert(world.params.fallen, hit.effect_name or "?")
    return #world.params.fallen > 5 and table.remove(world.params.fallen, 1)
  end
end)

-- Turns notices into the log's events. It keeps nothing, so a frame gives the same ones each time.
local rules = require("gasket_cli.base.rules")

---@class gasket_cli.Heard
---@field kind string
---@field who? gasket.Entity
---@field other? gasket.Entity
---@field name? string
---@field detail? string a reason, the attribute of a "change", or "enemy" for a heal on one
---@field ability? string that applied an effect
---@field amount? number
---@field id? integer of an effect or a cast
---@field hit? gasket.Hit
---@field left? number the health after it

---@class gasket_cli.Hearing
---@field world gasket.World
---@field health string
---@field damage? string
---@field defeats? gasket_cli.Defeats
---@field emit fun(event: gasket_cli.Heard)
---@field definition fun(kind: string, name: string): table

---@param hearing gasket_cli.Hearing
---@param who gasket.Entity
---@return boolean
local function dies_by_health(hearing, who)
  return not (hearing.defeats and hearing.defeats.fighters[who.name])
end

---@type table<string, fun(hearing: gasket_cli.Hearing, ...)>
local HEAR = {}

function HEAR.hit(hearing, hit)
  local attribute, amount, who, effect = hit.attribute, hit.amount, hit.target, hit.effect
  local lasts = hearing.definition("effect", effect).duration
  local name = not lasts and hit.ability or effect
  local event = { kind = "change", who = who, other = hit.source, name = name, hit = hit }
  if type(amount) ~= "number" then
    event.detail = attribute
  elseif attribute == hearing.health or attribute == hearing.damage then
    local sign = amount ~= 0 and amount or hit.raw
    event.kind = (sign > 0) == (attribute == hearing.health) and "heal" or "damage"
    event.amount = math.abs(amount)
    event.detail = event.kind == "heal" and rules.is_between_enemies(hit) and "enemy" or nil
    event.left = attribute == hearing.health and who:get(attribute) or nil
  else
    event.detail, event.amount = attribute, amount
  end
  hearing.emit(event)
  if attribute == hearing.health and hit.emptied and dies_by_health(hearing, who) then
    hearing.emit({ kind = "death", who = who, other = hit.source, name = name, hit = hit })
  end
end

-- A death that no hit on health brought about.
function HEAR.attribute(hearing, who, name, new, old, cause)
  if
    name == hearing.health
    and type(new) == "number"
    and new < old
    and dies_by_health(hearing, who)
  then
    local least = rules.bound(hearing.definition("attribute", name), who, "min") or 0
    if new <= least and old > least and not (cause and cause.emptied) then
      hearing.emit({ kind = "death", who = who, other = cause and cause.source })
    end
  end
end

function HEAR.ability_activated(hearing, cast)
  hearing.emit({
    kind = "cast",
    who = cast.owner,
    other = cast.target,
    name = cast.name,
    id = cast.id,
  })
end

function HEAR.ability_ended(hearing, cast, reason)
  local kind = reason == "finished" and "cast_finished" or "cast_cancelled"
  hearing.emit({ kind = kind, who = cast.owner, name = cast.name, detail = reason, id = cast.id })
end

function HEAR.ability_refused(hearing, who, name, reason)
  hearing.emit({ kind = "cast_refused", who = who, name = name, detail = reason })
end

function HEAR.effect_refused(hearing, who, name, reason)
  hearing.emit({ kind = "effect_refused", who = who, name = name, detail = reason })
end

for _, kind in ipairs({ "effect_applied", "effect_stacked", "effect_removed" }) do
  HEAR[kind] = function(hearing, fx, reason)
    local id = fx.id
    -- Instant effects show as their hits.
    if id and id ~= 0 then
      hearing.emit({
        kind = kind,
        who = fx.target,
        other = fx.source,
        name = fx.name,
        detail = kind == "effect_removed" and reason or nil,
        ability = kind ~= "effect_removed" and fx.ability or nil,
        amount = fx.stacks,
        id = id,
      })
    end
  end
end

function HEAR.spawned(hearing, who)
  hearing.emit({ kind = "spawned", who = who, other = who.owner, name = who.archetype })
end

function HEAR.destroyed(hearing, who)
  hearing.emit({ kind = "destroyed", who = who })
end

function HEAR.tag(hearing, who, tag, present)
  hearing.emit({ kind = "tag", who = who, name = tag, detail = present and "gains" or "loses" })
end

for _, kind in ipairs({ "event", "cue" }) do
  HEAR[kind] = function(hearing, who, tag)
    hearing.emit({ kind = kind, who = who, name = tag })
  end
end

function HEAR.error(hearing, message)
  hearing.emit({ kind = "error", name = message })
end

---@param world gasket.World
---@param inspected { health: string, damage?: string, defeats?: gasket_cli.Defeats }
---@param emit fun(event: gasket_cli.Heard)
---@return fun() stop which is due at a reload
return function(world, inspected, emit)
  local known, subscriptions = { effect = {}, attribute = {} }, {}
  local hearing = { world = world, health = inspected.health, damage = inspected.damage }
  hearing.emit, hearing.defeats = emit, inspected.defeats
  function hearing.definition(kind, name)
    known[kind][name] = known[kind][name] or world:definition(kind, name) or {}
    return known[kind][name]
  end
  for kind, listener in pairs(HEAR) do
    local function hear(...)
      listener(hearing, ...)
    end
    local is_narrow = kind == "attribute"
    if not is_narrow or world:definition("attribute", inspected.health) then
      subscriptions[#subscriptions + 1] = is_narrow and world:on(kind, inspected.health, hear)
        or world:on(kind, hear)
    end
  end
  return function()
    for _, subscription in ipairs(subscriptions) do
      subscription:cancel()
    end
  end
end

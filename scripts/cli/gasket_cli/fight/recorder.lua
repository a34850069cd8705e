-- Turns a world's notices into plain events, for the log, the statistics and the report.
local failure = require("gasket_cli.base.failure")
local new_routing = require("gasket_cli.fight.routing")
local new_shields = require("gasket_cli.fight.shields")
local rules = require("gasket_cli.base.rules")

---Someone in an event: a scenario's fighter, or any other entity.
---@class gasket_cli.Actor
---@field name string
---@field archetype? string
---@field entity? gasket.Entity
---@field owner? gasket_cli.Actor who is at the top of its chain of summoners
---@field missile? string
---@field entry? gasket_cli.Entry only a fighter has this and what follows
---@field number? integer its place in the file
---@field start? number[] where it enters
---@field legs? gasket_cli.Legs
---@field mind? gasket_cli.Mind
---@field side? string the team that it fights for now
---@field team? string
---@field team_number? integer
---@field standing? boolean
---@field most_health? number as it joined, for when it has been destroyed
---@field state? string for the closing table, where `standing` does not tell

---@class gasket_cli.Event
---@field kind string
---@field time? number
---@field who? gasket_cli.Actor
---@field [string] any

---@class gasket_cli.Recorder
---@field world gasket.World
---@field fighters table<string, gasket_cli.Actor>
---@field actors table<gasket.Entity, gasket_cli.Actor>
---@field by_id table<integer, gasket_cli.Actor> for hits that land after their source has gone
---@field definitions table<string, table<string, table>> by kind and name, until a reload
---@field sink fun(event: gasket_cli.Event)
---@field detailed? boolean whether anyone reads its events, besides the statistics
---@field health string
---@field damage? string
---@field routing? gasket_cli.Routing
---@field shields gasket_cli.Shields
---@field interrupted? string
local Recorder = {}
Recorder.__index = Recorder

---@param entity gasket.Entity|nil
---@return gasket_cli.Actor|nil
function Recorder:actor(entity)
  if entity == nil then
    return nil
  end
  local actor = self.actors[entity]
  if not actor then
    actor = self.fighters[entity.name]
    if not actor then
      local name = entity.name or ("%s#%d"):format(entity.archetype or "entity", entity.id)
      local owner = self:actor(entity.owner)
      actor = {
        name = name,
        archetype = entity.archetype,
        missile = entity.missile,
        owner = owner and owner.owner or owner,
      }
    end
    self.actors[entity] = actor
    self.by_id[entity.id] = not actor.missile and actor or nil
  end
  return actor
end

---@param event gasket_cli.Event
function Recorder:emit(event)
  event.time = self.world:time()
  self.sink(event)
end

---@param kind string
---@param entity gasket.Entity
---@param event table
function Recorder:about(kind, entity, event)
  event.kind, event.who = kind, self:actor(entity)
  self:emit(event)
end

---@param fx gasket.Effect
---@param kind string
---@param reason? string
function Recorder:effect(fx, kind, reason)
  local id = fx.id
  -- Instant effects show as their hits.
  if not id or id == 0 then
    return
  end
  local event = { effect = fx.name, reason = reason }
  if self.detailed then
    event.id, event.source, event.stacks = id, self:actor(fx.source), fx.stacks
    event.remaining = not reason and fx:valid() and fx.remaining ~= math.huge and fx.remaining
      or nil
  end
  self:about(kind, fx.target, event)
end

---@param kind string
---@param name string
---@return table definition
function Recorder:definition(kind, name)
  local known = self.definitions[kind]
  if not known then
    known = {}
    self.definitions[kind] = known
  end
  local definition = known[name]
  if not definition then
    definition = self.world:definition(kind, name) or {}
    known[name] = definition
  end
  return definition
end

-- What the statistics need. Each field costs a call to read, so the rest waits for a reader.
local ESSENTIAL = {}

function ESSENTIAL.hit(self, hit)
  local attribute, amount, target = hit.attribute, hit.amount, hit.target
  local definition = self:definition("attribute", attribute)
  local cut, is_gain, helps = nil, false, false
  if type(amount) == "number" then
    local signed, overkill = amount ~= 0 and amount or hit.raw, hit.overkill
    cut, is_gain = overkill > 0 and overkill or nil, signed > 0
    helps = signed ~= 0 and is_gain == not definition.meta
  end
  local soaks = hit.absorbed > 0 and self.shields:soaks(hit) or nil
  if not (self.detailed or cut or attribute == self.health or attribute == self.damage) then
    return
  end
  local from, credited = hit.source, hit.credit
  local source = self:actor(from) or self.by_id[hit.source_id]
  local credit = credited ~= from and self:actor(credited) or nil
  local event = {
    kind = "hit",
    who = self:actor(target),
    overkill = not is_gain and cut or nil,
    overhealing = is_gain and cut or nil,
    helps_enemy = helps and credited ~= target and rules.is_between_enemies(hit) or nil,
    shields = soaks,
    source = source,
    credit = credit ~= source and credit or source and source.owner,
    attribute = attribute,
    amount = amount,
    effect = hit.effect,
    ability = hit.ability,
  }
  if self.detailed then
    event.value = not definition.meta and target:get(attribute) or nil
    event.max = rules.bound(definition, target, "max") or nil
  end
  if not (self.routing and self.routing:hold(target, event)) then
    self:emit(event)
  end
end

function ESSENTIAL.ability_activated(self, cast)
  local event = { kind = "cast", who = self:actor(cast.owner), ability = cast.name }
  if self.detailed then
    local target, point = cast.target, cast.point
    local known = target and (self.actors[target] or target:valid())
    event.id, event.target = cast.id, known and self:actor(target) or nil
    event.point = point and { point.x, point.y, point.z }
  end
  self:emit(event)
end

function ESSENTIAL.effect_applied(self, fx)
  if fx.id ~= 0 then
    self.shields:fill(fx)
    self:effect(fx, "effect_applied")
  end
end

function ESSENTIAL.effect_stacked(self, fx)
  self.shields:fill(fx)
end

function ESSENTIAL.effect_removed(self, fx, reason)
  self.shields:remove(fx, reason)
  self:effect(fx, "effect_removed", reason)
end

function ESSENTIAL.spawned(self, entity)
  self:about("spawned", entity, {
    archetype = entity.archetype,
    position = rules.position(entity),
    owner = self:actor(entity.owner),
    missile = entity.missile,
  })
end

function ESSENTIAL.destroyed(self, entity)
  self:about("destroyed", entity, { missile = self:actor(entity).missile })
end

function ESSENTIAL.error(self, message)
  if failure.is_interrupt(message) then
    self.interrupted = message
  else
    local is_warning = message:find("not replayable", 1, true)
    self:emit({ kind = is_warning and "warning" or "error", message = message })
  end
end

-- What only a reader needs.
local DETAIL = {}

function DETAIL.ability_ended(self, cast, reason)
  self:about("cast_ended", cast.owner, { ability = cast.name, id = cast.id, reason = reason })
end

function DETAIL.ability_refused(self, entity, name, reason)
  self:about("cast_refused", entity, { ability = name, reason = reason })
end

function DETAIL.effect_stacked(self, fx)
  self:effect(fx, "effect_stacked")
end

function DETAIL.effect_refused(self, entity, name, reason)
  self:about("effect_refused", entity, { effect = name, reason = reason })
end

function DETAIL.attribute(self, entity, name, new, old, cause)
  self:about("attribute", entity, {
    attribute = name,
    value = new,
    old = old,
    max = rules.bound(self:definition("attribute", name), entity, "max"),
    by_hit = cause ~= nil and cause.attribute == name,
  })
end

function DETAIL.tag(self, entity, tag, present)
  self:about("tag", entity, { tag = tag, present = present })
end

for _, kind in ipairs({ "event", "cue" }) do
  DETAIL[kind] = function(self, entity, tag)
    self:about(kind, entity, { tag = tag })
  end
end

---Raises a Ctrl-C that landed inside the world, which takes it for a script's error.
function Recorder:pass_on_interrupt()
  local message = self.interrupted
  if message then
    self.interrupted = nil
    error(message, 0)
  end
end

---@param world gasket.World
---@param fighters table<string, gasket_cli.Actor> by name
---@param sink fun(event: gasket_cli.Event)
---@param detailed boolean|nil
---@param settings? table a scenario's
---@return gasket_cli.Recorder
return function(world, fighters, sink, detailed, settings)
  local actors = setmetatable({}, { __mode = "k" })
  local recorder = setmetatable({
    world = world,
    fighters = fighters,
    actors = actors,
    by_id = {},
    definitions = {},
    sink = sink,
    health = settings and settings.health or "health",
    damage = settings and settings.damage,
  }, Recorder)
  recorder.detailed, recorder.shields = detailed, new_shields(recorder)
  recorder.routing = settings and settings.damage and new_routing(recorder, settings)
  for _, listeners in ipairs({ ESSENTIAL, detailed and DETAIL or nil }) do
    for kind, listener in pairs(listeners) do
      world:on(kind, function(a, b, c, d, e)
        listener(recorder, a, b, c, d, e)
      end)
    end
  end
  return recorder
end

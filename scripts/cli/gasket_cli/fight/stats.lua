-- Counts what each fighter dealt, healed, took and held in one fight.

---@class gasket_cli.AbilityStats
---@field casts number
---@field damage number
---@field healing number
---@field shielding? number
---@field overkill? number
---@field overhealing? number
---@field enemy_healing? number

---@class gasket_cli.ActorStats
---@field damage number
---@field healing number
---@field shielding number what the shields that it gave absorbed
---@field taken number
---@field overkill number
---@field overhealing number
---@field enemy_healing number
---@field refusals table<string, table<string, integer>> by ability and cause, as "cost mana"
---@field abilities table<string, gasket_cli.AbilityStats> by ability, else by effect
---@field uptime table<string, number> seconds under each effect
---@field held table<string, { count: integer, since: number }>
---@field idle? number seconds with nothing to use
---@field waited_on? table<string, boolean> what held its steps back then, if anyone listens
---@field wasted? table<string, number> gains that a maximum cut off, by attribute, health aside
---@field joined? number
---@field defeated? number when it first went down

---@class gasket_cli.Stats
---@field actors table<string, gasket_cli.ActorStats> by fighter, else by archetype
---@field errors string[] the first few
---@field error_count integer
---@field settings table
local Stats = {}
Stats.__index = Stats

local ERRORS_KEPT, NONE = 20, {}

---@param actor gasket_cli.Actor|nil
---@return gasket_cli.ActorStats
function Stats:of(actor)
  local name = "(gone)"
  if actor then
    name = actor.entry and actor.name or "(" .. (actor.archetype or "other") .. ")"
  end
  local stats = self.actors[name]
  if not stats then
    stats = {
      damage = 0.0,
      healing = 0.0,
      shielding = 0.0,
      taken = 0.0,
      overkill = 0.0,
      overhealing = 0.0,
      enemy_healing = 0.0,
      abilities = {},
      refusals = {},
      uptime = {},
      held = {},
    }
    self.actors[name] = stats
  end
  return stats
end

---@param actor gasket_cli.Actor|nil
---@param ability string
---@param measure string a field of its row
---@param amount number
function Stats:credit(actor, ability, measure, amount)
  local stats = self:of(actor)
  local row = stats.abilities[ability] or { casts = 0, damage = 0.0, healing = 0.0 }
  stats.abilities[ability], row[measure] = row, (row[measure] or 0.0) + amount
  if stats[measure] then
    stats[measure] = stats[measure] + amount
  end
end

---@param fighter gasket_cli.Actor
---@param ability string
---@param reason string
---@param attribute? string what it could not pay in
function Stats:refuse(fighter, ability, reason, attribute)
  local refusals, cause =
    self:of(fighter).refusals, attribute and reason .. " " .. attribute or reason
  refusals[ability] = refusals[ability] or {}
  refusals[ability][cause] = (refusals[ability][cause] or 0) + 1
end

---@param hit gasket_cli.Event
---@return number damage negative for healing
function Stats:damage_of(hit)
  if hit.attribute == (self.settings.health or "health") then
    return -hit.amount
  end
  return hit.attribute == self.settings.damage and tonumber(hit.amount) or 0
end

---@param hit gasket_cli.Event
---@return gasket_cli.Soak[] soaks those that kept damage off
function Stats:soaks_of(hit)
  local is_damage = hit.attribute == (self.settings.health or "health")
    or hit.attribute == self.settings.damage
  return is_damage and hit.shields or NONE
end

local COUNT = {}

function COUNT.hit(self, event)
  local attribute, settings = event.attribute, self.settings
  if attribute ~= (settings.health or "health") and attribute ~= settings.damage then
    if event.overhealing and event.who.entry then
      local stats = self:of(event.who)
      stats.wasted = stats.wasted or {}
      stats.wasted[attribute] = (stats.wasted[attribute] or 0) + event.overhealing
    end
    return
  end
  local damage, soaks = self:damage_of(event), event.shields or NONE
  local dealer, ability = event.credit or event.source, event.ability or event.effect
  for index = 1, #soaks do
    local soak = soaks[index]
    self:credit(soak.source, soak.ability or soak.effect, "shielding", soak.amount)
  end
  if event.helps_enemy and (damage < 0 or event.overhealing) then
    self:credit(dealer, ability, "enemy_healing", math.abs(damage))
    return
  elseif damage ~= 0 then
    self:credit(dealer, ability, damage > 0 and "damage" or "healing", math.abs(damage))
    local victim = self:of(event.who)
    victim.taken = victim.taken + (damage > 0 and damage or 0)
  end
  local cut = event.overkill or event.overhealing
  if cut then
    self:credit(dealer, ability, event.overkill and "overkill" or "overhealing", cut)
  end
end

function COUNT.cast(self, event)
  self:credit(event.who.owner or event.who, event.ability, "casts", 1)
end

function COUNT.effect_applied(self, event)
  if event.who.entry then
    local stats = self:of(event.who)
    local held = stats.held[event.effect] or { count = 0, since = event.time }
    stats.held[event.effect], held.count = held, held.count + 1
  end
end

---@param stats gasket_cli.ActorStats
---@param effect string
---@param time number
local function release(stats, effect, time)
  stats.uptime[effect] = (stats.uptime[effect] or 0) + time - stats.held[effect].since
  stats.held[effect] = nil
end

function COUNT.effect_removed(self, event)
  local stats = event.who.entry and self:of(event.who)
  local held = stats and stats.held[event.effect]
  if held then
    held.count = held.count - 1
    if held.count == 0 then
      release(stats, event.effect, event.time)
    end
  end
end

function COUNT.spawned(self, event)
  if event.who.entry then
    self:of(event.who).joined = self:of(event.who).joined or event.time
  end
end

function COUNT.defeated(self, event)
  self:of(event.who).defeated = self:of(event.who).defeated or event.time
end

function COUNT.error(self, event)
  self.error_count = self.error_count + 1
  if self.error_count <= ERRORS_KEPT then
    self.errors[self.error_count] = event.message
  end
end

---@param event gasket_cli.Event
function Stats:count(event)
  local count = COUNT[event.kind]
  if count then
    count(self, event)
  end
end

---Closes the uptime of the effects that are still held.
---@param time number
function Stats:finish(time)
  for _, stats in pairs(self.actors) do
    for effect in pairs(stats.held) do
      release(stats, effect, time)
    end
  end
end

---@param settings table the scenario's
---@return gasket_cli.Stats
return function(settings)
  return setmetatable({ actors = {}, errors = {}, error_count = 0, settings = settings }, Stats)
end

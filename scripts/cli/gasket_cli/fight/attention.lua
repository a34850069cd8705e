-- Decides who looks at their plan, and when. Among a few fighters everyone looks whenever anything
-- happens. That would be quadratic in a crowd, where each looks when news concerns it.
local is_stuck = require("gasket_cli.fight.plans").is_stuck

---@class gasket_cli.Attention
---@field fight gasket_cli.Fight
---@field agenda gasket_cli.Agenda
---@field is_crowd boolean
---@field stirred table<gasket_cli.Actor, boolean|nil> those who are to look at this instant
---@field stirs_all? boolean
---@field watchers table<gasket.Entity, table<gasket_cli.Actor, boolean>|nil> by what they aimed at
local Attention = {}
Attention.__index = Attention

local FEW_FIGHTERS = 12

---@param actor gasket_cli.Actor|nil
function Attention:stir(actor)
  if actor and actor.mind and actor.entity then
    self.stirred[actor] = true
  end
end

---For when a timer has fired, or someone has acted or moved.
function Attention:stir_all()
  self.stirs_all = not self.is_crowd
end

---Has a fighter look again when its target changes.
---@param fighter gasket_cli.Actor
---@param target gasket.Entity|nil
function Attention:watch(fighter, target)
  if self.is_crowd and target then
    self.watchers[target] = self.watchers[target] or {}
    self.watchers[target][fighter] = true
  end
end

---The end of a cooldown has no notice.
---@param fighter gasket_cli.Actor
---@param ability string
---@param options table
function Attention:await_cooldown(fighter, ability, options)
  if self.is_crowd then
    local me, mind = assert(fighter.entity), assert(fighter.mind)
    for _, refusal in ipairs(me:why_not(ability, options)) do
      local seconds = refusal.remaining and refusal.remaining / me:rate() or math.huge
      mind.cooling = seconds < (mind.cooling or math.huge) and seconds or mind.cooling
    end
  end
end

---@param a gasket_cli.Actor
---@param b gasket_cli.Actor
---@return boolean
local function in_file_order(a, b)
  return a.number < b.number
end

---@return gasket_cli.Actor[] fighters those who are to look now
function Attention:waiting()
  local fighters = {}
  if not self.is_crowd then
    local fight, everyone, stirred = self.fight, self.stirs_all, self.stirred
    local now = fight.world:time()
    self.stirs_all = false
    local all = fight.fighters
    for index = 1, #all do
      local fighter = all[index]
      local is_due = everyone
      if stirred[fighter] then
        is_due, stirred[fighter] = true, nil
      end
      if is_due and fighter.mind and fighter.standing and not is_stuck(fight, fighter, now) then
        fighters[#fighters + 1] = fighter
      end
    end
    return fighters
  end
  for fighter in pairs(self.stirred) do
    fighters[#fighters + 1] = fighter
  end
  table.sort(fighters, in_file_order)
  return fighters
end

---Books a fighter's next look, for what no event will tell it of.
---@param fighter gasket_cli.Actor
---@param now integer
function Attention:book(fighter, now)
  local agenda, mind = self.agenda, fighter.mind --[[@as gasket_cli.Mind]]
  local think = now + mind.think - (now - mind.since) % mind.think
  if (mind.restless or self.is_crowd) and mind.booked ~= think then
    mind.booked = think
    agenda:add("looks", think, { order = 0, fighter = fighter })
  end
  local alarm = mind.cooling and now + math.max(math.floor(mind.cooling * agenda.SECOND + 0.5), 1)
  if alarm and alarm < think and alarm ~= mind.alarm then
    mind.alarm = alarm
    agenda:add("looks", alarm, { order = 0, fighter = fighter })
  end
  mind.cooling = nil
end

function Attention:listen()
  local world, recorder = self.fight.world, self.fight.recorder
  local function concern(entity)
    self:stir(recorder:actor(entity))
    for fighter in pairs(self.watchers[entity] or {}) do
      self:stir(fighter)
    end
    self.watchers[entity] = nil
  end
  for _, kind in ipairs({ "attribute", "tag", "event" }) do
    world:on(kind, concern)
  end
  for _, kind in ipairs({ "effect_applied", "effect_stacked", "effect_removed" }) do
    world:on(kind, function(fx)
      concern(fx.target)
    end)
  end
  world:on("ability_ended", function(cast)
    concern(cast.owner)
  end)
end

---@param fight gasket_cli.Fight
---@param agenda gasket_cli.Agenda
---@return gasket_cli.Attention
return function(fight, agenda)
  local attention = setmetatable({
    fight = fight,
    agenda = agenda,
    is_crowd = #fight.fighters > FEW_FIGHTERS,
    stirred = {},
    watchers = {},
  }, Attention)
  if attention.is_crowd then
    attention:listen()
  end
  return attention
end

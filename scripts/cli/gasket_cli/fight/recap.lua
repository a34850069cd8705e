-- For `run --why`: what led to each defeat, and what each fighter could not do.
local text = require("gasket_cli.base.text")

---@class gasket_cli.Recap
---@field fight gasket_cli.Fight
---@field recent table<gasket_cli.Actor, table> each fighter's latest hits, from `first` to `last`
---@field cut_short table<gasket_cli.Actor, table<string, integer>> by ability
---@field since_hit table<gasket_cli.Actor, table<string, boolean>> effects gained since the last
---@field stood table<gasket_cli.Actor, table<string, number>> seconds under each effect, standing
---@field is_down table<gasket_cli.Actor, boolean>
---@field deaths table[]
local Recap = {}
Recap.__index = Recap

---How many seconds before a defeat are looked at.
Recap.WINDOW = 5

---@param fighter gasket_cli.Actor
---@param now number
---@return table queue
function Recap:window(fighter, now)
  local queue = self.recent[fighter] or { first = 1, last = 0 }
  self.recent[fighter] = queue
  while queue[queue.first] and queue[queue.first].time < now - Recap.WINDOW - 1e-9 do
    queue[queue.first], queue.first = nil, queue.first + 1
  end
  return queue
end

---@param event gasket_cli.Event
function Recap:hit(event)
  local damage, absorbed = self.fight.stats:damage_of(event), nil
  for _, soak in ipairs(self.fight.stats:soaks_of(event)) do
    absorbed = (absorbed or 0) + soak.amount
  end
  if damage ~= 0 or absorbed then
    local queue, dealer = self:window(event.who, event.time), event.credit or event.source
    queue.last, self.since_hit[event.who] = queue.last + 1, {}
    queue[queue.last] = {
      time = event.time,
      source = dealer and dealer.name,
      ability = event.ability or event.effect,
      amount = 0 - damage,
      absorbed = absorbed,
      health = event.value,
      overkill = event.overkill,
    }
  end
end

---Counts the time under each effect, so far, for or against the time that a fighter stood under it.
---@param fighter gasket_cli.Actor
---@param now number
---@param sign 1|-1 1 as it falls, and -1 as it gets up
function Recap:mark(fighter, now, sign)
  local stats = self.fight.stats:of(fighter)
  local stood = self.stood[fighter] or {}
  for name, seconds in pairs(stats.uptime) do
    stood[name] = (stood[name] or 0) + sign * seconds
  end
  for name, held in pairs(stats.held) do
    stood[name] = (stood[name] or 0) + sign * (now - held.since)
  end
  self.stood[fighter], self.is_down[fighter] = stood, sign == 1
end

---@param event gasket_cli.Event
function Recap:revived(event)
  self:mark(event.who, event.time, -1)
end

---@param effect string
---@return boolean is_told false for a hidden one, and for the one that is defeat itself
function Recap:tells_of(effect)
  return not self.fight.hidden[effect] and effect ~= (self.fight.health or {}).when_empty
end

---@param event gasket_cli.Event
function Recap:defeated(event)
  local fighter = event.who --[[@as gasket_cli.Actor]]
  local queue = self:window(fighter, event.time)
  local death =
    { name = fighter.name, time = event.time, damage = 0, healing = 0, hits = {}, effects = {} }
  death.absorbed = 0
  for index = queue.first, queue.last do
    local hit = queue[index]
    local measure = hit.amount < 0 and "damage" or "healing"
    death.hits[#death.hits + 1], death[measure] = hit, death[measure] + math.abs(hit.amount)
    death.absorbed = death.absorbed + (hit.absorbed or 0)
  end
  local held = self.fight.stats:of(fighter).held
  for _, name in ipairs(text.sorted_keys(held)) do
    -- What came with the last blow, or of it, did not lead to it.
    local is_late = held[name].since == event.time and (self.since_hit[fighter] or {})[name]
    death.effects[#death.effects + 1] = self:tells_of(name) and not is_late and name or nil
  end
  self:mark(fighter, event.time, 1)
  self.deaths[#self.deaths + 1], self.recent[fighter] = death, nil
end

---@param event gasket_cli.Event
function Recap:add(event)
  local who = event.who
  if not (who and who.entry) then
    return
  elseif event.kind == "hit" or event.kind == "defeated" or event.kind == "revived" then
    self[event.kind](self, event)
  elseif event.kind == "effect_applied" and self.since_hit[who] then
    self.since_hit[who][event.effect] = true
  elseif event.kind == "cast_ended" and event.reason == "cancelled" then
    local counts = self.cut_short[who] or {}
    self.cut_short[who], counts[event.ability] = counts, (counts[event.ability] or 0) + 1
  end
end

---@param fighter gasket_cli.Actor
---@return table
function Recap:hindrances(fighter)
  local fight, stats = self.fight, self.fight.stats:of(fighter)
  local plan, cut_short = fighter.entry.fields.plan, self.cut_short[fighter] or {}
  local row = { name = fighter.name, never_cast = {}, cut_short = {}, blocked_by = {} }
  row.idle = plan and (stats.idle or 0)
  row.waited_on = plan and text.sorted_keys(stats.waited_on or {})
  row.casts = 0
  for _, ability in pairs(stats.abilities) do
    row.casts = row.casts + ability.casts
  end
  local seen = {}
  for _, step in ipairs(plan or {}) do
    local name = type(step) == "table" and step[1] or step
    local casts = stats.abilities[name] and stats.abilities[name].casts or 0
    row.never_cast[#row.never_cast + 1] = casts == 0 and not seen[name] and name or nil
    seen[name] = true
  end
  for index, name in ipairs(text.sorted_keys(cut_short)) do
    row.cut_short[index] = { ability = name, count = cut_short[name] }
  end
  if not self.is_down[fighter] then
    self:mark(fighter, fight.outcome.duration, 1)
  end
  for _, name in ipairs(text.sorted_keys(self.stood[fighter])) do
    local seconds = self.stood[fighter][name]
    if
      fight.recorder:definition("effect", name).blocks
      and self:tells_of(name)
      and seconds > 1e-9
    then
      table.insert(row.blocked_by, { effect = name, seconds = seconds })
    end
  end
  return row
end

---@return table why as `run --why --json` has it, once the fight is over
function Recap:result()
  local fighters = {}
  for index, fighter in ipairs(self.fight.fighters) do
    fighters[index] = self:hindrances(fighter)
  end
  return { window = Recap.WINDOW, deaths = self.deaths, fighters = fighters }
end

---@param fight gasket_cli.Fight
---@return gasket_cli.Recap
return function(fight)
  local recap = { fight = fight, recent = {}, cut_short = {}, deaths = {} }
  recap.since_hit, recap.stood, recap.is_down = {}, {}, {}
  return setmetatable(recap, Recap)
end

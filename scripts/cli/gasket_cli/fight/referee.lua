-- Runs a fight's clock, and decides when it is over.
local actions = require("gasket_cli.fight.actions")
local failure = require("gasket_cli.base.failure")
local guard = require("gasket_cli.scenario.guard")
local new_agenda = require("gasket_cli.fight.agenda")
local new_attention = require("gasket_cli.fight.attention")
local new_roll_call = require("gasket_cli.fight.roll_call")
local plans = require("gasket_cli.fight.plans")
local walking = require("gasket_cli.fight.walking")

---@class gasket_cli.Outcome
---@field reason "last_standing"|"all_defeated"|"time_limit"|"ends_when"
---@field winner? string a team
---@field duration number

-- Past this many timers for each fighter in one beat, the rest of the beat passes in one step.
local MOST_STOPS = 50
-- Seconds: no time limit is longer.
local LONGEST = 86400

---@param fight gasket_cli.Fight
---@return table|nil outcome
local function scripted_end(fight)
  local header = fight.scenario.header
  local verdict = guard.call(header, header.fields.ends_when)
  if type(verdict) ~= "string" then
    return verdict and { reason = "ends_when" } or nil
  end
  for _, team in ipairs(fight.teams) do
    if team == verdict then
      return { reason = "ends_when", winner = team }
    end
  end
  fight.scenario:complainer(header)(
    "ends_when returned an " .. failure.unknown("team", verdict, fight.teams),
    "ends_when"
  )
  return fight.scenario:raise_mistakes()
end

---@param roll gasket_cli.RollCall
---@param on_beat? boolean a crowd is mustered only then
---@return table|nil outcome
local function judge(roll, on_beat)
  local fight = roll.fight
  if on_beat or not fight.attention.is_crowd then
    fight.recorder.shields:notice_refills()
    roll:muster()
  end
  roll:call()
  local outcome = nil
  if fight.scenario.header.fields.ends_when then
    outcome, roll.is_calm = scripted_end(fight), false
  end
  if outcome or roll.teams_left > 1 then
    return outcome
  elseif roll.teams_left == 0 then
    return { reason = "all_defeated" }
  end
  return #roll.fight.teams > 1 and { reason = "last_standing", winner = roll:survivor() } or nil
end

---Lets fighters look at their plans until none has anything more to do at this instant.
---@param roll gasket_cli.RollCall
---@param agenda gasket_cli.Agenda
---@param now integer
---@return table|nil outcome
local function follow_plans(roll, agenda, now)
  local fight = roll.fight
  local attention = fight.attention
  while attention.stirs_all or next(attention.stirred) do
    fight.scouts:redraw(now - now % agenda.BEAT)
    local waiting = attention:waiting()
    roll.is_calm = false
    if not waiting[1] then
      break
    end
    -- In a drawn order, so that being listed first is no advantage.
    for fighter in agenda.drawn(waiting, fight.world) do
      attention.stirred[fighter] = nil
      if fighter.standing and plans.look(fight, fighter, now) then
        attention:stir(fighter)
        attention:stir_all()
        local outcome = judge(roll)
        roll.is_calm = false
        if outcome then
          return outcome
        end
      end
      attention:book(fighter, now)
    end
  end
  return nil
end

---Does all that is due at one instant.
---@param roll gasket_cli.RollCall
---@param agenda gasket_cli.Agenda
---@param now integer
---@return table|nil outcome
local function play_instant(roll, agenda, now)
  local fight, due, on_beat = roll.fight, agenda:take(now), now % agenda.BEAT == 0
  local attention, moved = fight.attention, on_beat and fight.walkers[1] and walking.arrive(fight)
  local joins, timed, looks = due.joins, due.actions, due.looks
  for index = 1, #joins do
    actions.join(fight, joins[index].fighter)
  end
  if moved or joins[1] then
    roll.is_calm = false
  end
  local outcome = judge(roll, on_beat)
  for index = 1, #timed do
    if not outcome then
      local entry = timed[index].entry --[[@as gasket_cli.Entry]]
      actions.perform(fight, entry)
      roll:suspect(fight.by_name[entry.fields[1]])
      roll.is_calm = false
      outcome = judge(roll)
    end
  end
  if moved or joins[1] or timed[1] then
    attention:stir_all()
  end
  for index = 1, #looks do
    attention:stir(looks[index].fighter)
  end
  outcome = outcome or follow_plans(roll, agenda, now)
  if on_beat and fight.walkers[1] and not outcome then
    walking.set_out(fight, agenda.BEAT / agenda.SECOND)
  end
  return outcome
end

---Whether anything can change between one timer or appointment and the next, or be looked at there.
---@param fight gasket_cli.Fight
---@return boolean
local function needs_beats(fight)
  local settings = fight.scenario.settings
  return fight.attention.is_crowd
    or fight.is_recorded
    or fight.walkers[1] ~= nil
    or settings.ends_when ~= nil
    or type(settings.defeated) == "function"
end

---@param fight gasket_cli.Fight
---@param seconds number
local function advance(fight, seconds)
  local ok, problem = pcall(fight.world.update, fight.world, seconds)
  if ok then
    return
  elseif failure.is_interrupt(problem) then
    error(problem, 0)
  end
  failure.raise(tostring(problem), fight.rules_path)
end

---Lets time pass, and takes the readings that fall on the way. They are not appointments, so that
---they cannot change the fight.
---@param fight gasket_cli.Fight
---@param agenda gasket_cli.Agenda
---@param from integer
---@param to integer
local function pass_time(fight, agenda, from, to)
  local moment = fight.probes:next_moment()
  while moment and agenda.to_time(moment) < to do
    local time = agenda.to_time(moment)
    if time > from then
      advance(fight, (time - from) / agenda.SECOND)
    end
    fight.probes:read()
    from, moment = time, fight.probes:next_moment()
  end
  advance(fight, (to - from) / agenda.SECOND)
end

---@class gasket_cli.Referee
---@field fight gasket_cli.Fight
---@field agenda gasket_cli.Agenda
---@field roll gasket_cli.RollCall
---@field now integer
---@field stops integer how many timers it has stopped for in this beat
---@field begun? boolean
---@field disturbed? boolean whether something else has changed the world since it stopped
---@field outcome? gasket_cli.Outcome
local Referee = {}
Referee.__index = Referee

---Finds the fight's place in a world that is under way, as after an undo.
function Referee:catch_up()
  local fight, agenda = self.fight, self.agenda
  local now, joined = math.floor(fight.world:time() * agenda.SECOND + 0.5), {}
  while agenda.times[1] and agenda.times[1] <= math.min(now, agenda.limit) do
    for _, appointment in ipairs(agenda:take(agenda.times[1]).joins) do
      joined[appointment.fighter] = true
    end
  end
  fight:reset_fighters()
  for _, fighter in ipairs(fight.fighters) do
    fighter.entity = joined[fighter] and fight.world:find(fighter.name) or nil
    if joined[fighter] and not fighter.entity then
      self.roll:count(fighter.side, -1)
    end
  end
  self.roll:suspect_all()
  self.roll:call()
  self.now, self.begun, self.disturbed = now, true, true
end

---@return table|nil outcome
function Referee:look_again()
  self.disturbed, self.roll.is_calm = false, false
  self.roll:suspect_all()
  local outcome = judge(self.roll, true)
  for _, fighter in ipairs(self.fight.fighters) do
    self.fight.attention:stir(fighter)
  end
  return outcome or follow_plans(self.roll, self.agenda, self.now)
end

---Plays on. Stopping and going on again changes nothing.
---@param seconds? number for how long; by default, to the fight's end
---@param is_enough? fun(): boolean asked after each instant
---@return gasket_cli.Outcome|nil outcome nil if it stopped before the end
function Referee:run(seconds, is_enough)
  local fight, agenda, roll, now = self.fight, self.agenda, self.roll, self.now
  local has_beats, outcome = needs_beats(fight), nil
  local limit, most_stops = agenda.limit, MOST_STOPS * #fight.fighters
  local last = now + math.floor(math.min(seconds or LONGEST, LONGEST) * agenda.SECOND + 0.5)
  if not self.begun then
    self.begun, outcome = true, play_instant(roll, agenda, now)
  elseif self.disturbed then
    outcome = self:look_again()
  end
  while true do
    outcome = outcome or (now >= limit and { reason = "time_limit" }) or nil
    fight.recorder:pass_on_interrupt()
    if outcome then
      outcome.duration, self.outcome = now / agenda.SECOND, outcome
      return outcome
    elseif now == last or (is_enough and is_enough()) then
      return nil
    end
    local beat = now - now % agenda.BEAT + agenda.BEAT
    local wait = fight.world:time_to_next() * agenda.SECOND
    local timer = now + (wait < 1 and 1 or wait > limit and limit + 1 or math.floor(wait + 0.5))
    local stop = self.stops >= most_stops and timer < beat and beat or timer
    local soonest = math.min(agenda:soonest(), stop, has_beats and beat or stop)
    self.now = soonest < last and soonest or last
    pass_time(fight, agenda, now, self.now)
    now = self.now
    if timer <= now then
      roll.is_calm = false
      fight.attention:stir_all()
    end
    if now == soonest then
      self.stops = soonest < beat and self.stops + 1 or 0
      outcome = play_instant(roll, agenda, now)
    end
  end
end

---@param fight gasket_cli.Fight
---@return gasket_cli.Referee
return function(fight)
  local agenda = new_agenda(fight)
  fight.attention = new_attention(fight, agenda)
  local roll = new_roll_call(fight)
  return setmetatable({ fight = fight, agenda = agenda, roll = roll, now = 0, stops = 0 }, Referee)
end

-- Plays a recording once, a slice at a time, and notes all that the page may ask about its course.
local listen = require("gasket_cli.inspect.events")
local new_log = require("gasket_cli.inspect.log")
local new_seeker = require("gasket_cli.inspect.seeker")
local new_roster = require("gasket_cli.inspect.roster")
local new_samples = require("gasket_cli.inspect.samples")
local new_spool = require("gasket_cli.inspect.spool")
local new_tally = require("gasket_cli.inspect.tally")
local new_timeline = require("gasket_cli.inspect.timeline")
local text = require("gasket_cli.base.text")

---What an entity has under way.
---@class gasket_cli.Holdings
---@field effect table<integer, string> names by id
---@field cast table<integer, string>
---@field counts table<string, integer> of effects, by name

---@class gasket_cli.Index
---@field inspected gasket_cli.Inspected
---@field seeker gasket_cli.Seeker
---@field timeline gasket_cli.Timeline
---@field spool gasket_cli.Spool
---@field log gasket_cli.EventLog
---@field samples gasket_cli.Samples
---@field tally gasket_cli.Tally
---@field roster gasket_cli.Roster
---@field present table<integer, gasket_cli.Holdings> by id
---@field newcomers gasket.Entity[] of this frame
---@field pulse { t: number[], damage: number[], heal: number[] } sums for short spans
---@field deaths gasket_cli.Logged[]
---@field blows table<integer, gasket_cli.Logged|nil> the last that each entity took in this frame
---@field heard integer how many events about an entity have been heard in all
---@field defeats integer how many of the scenario's have been noted
---@field frame integer that is being noted
---@field ordinal integer how many events have been heard in it
---@field unmarked number seconds of work since the last bookmark
---@field surveyed number when the ground was last looked over
---@field filtered? gasket_cli.Filtered[] the latest first
---@field ready integer the frame by which the first rules are loaded
---@field differed? integer the first frame whose hash is not the game's
---@field stopped? string why it can go no further
local Index = {}
Index.__index = Index

local PULSE, SURVEY = 0.01, 1

-- What each kind of event does to a lane. Those named "found" and "lost" are not in the page's log.
Index.OPENS = { effect_applied = "effect", effect_found = "effect" }
Index.OPENS.cast, Index.OPENS.cast_found = "cast", "cast"
Index.CLOSES = { effect_removed = "effect", effect_lost = "effect" }
Index.CLOSES.cast_finished, Index.CLOSES.cast_cancelled, Index.CLOSES.cast_lost =
  "cast", "cast", "cast"

---@return number
function Index:now()
  return self.timeline:time_of(self.seeker.world:time())
end

---@param event gasket_cli.Logged
function Index:hold(event)
  local kind, name = event.sort.kind, event.sort.name --[[@as string]]
  local opens, holdings = self.OPENS[kind], self.present[event.who]
  local lane = opens or self.CLOSES[kind]
  local held = lane and holdings and holdings[lane]
  if held and (held[event.id] == nil) == (opens ~= nil) then
    held[event.id] = opens and name or nil
    if lane == "effect" then
      local before = holdings.counts[name] or 0
      holdings.counts[name] = before + (opens and 1 or -1)
      event.turn = before == 0 and 1 or holdings.counts[name] == 0 and -1 or 0
    end
  end
end

---@param event gasket_cli.Logged
function Index:feel(event)
  local pulse, kind = self.pulse, event.sort.kind
  local count = #pulse.t
  if count == 0 or event.t >= pulse.t[count] + PULSE then
    count = count + 1
    pulse.t[count], pulse.damage[count], pulse.heal[count] = event.t, 0, 0
  end
  pulse[kind][count] = pulse[kind][count] + event.amount
end

---@param heard gasket_cli.Heard
---@param who integer
---@param ordinal integer
function Index:note(heard, who, ordinal)
  local kind, credit = heard.kind, heard.hit and heard.hit.credit
  ---@type gasket_cli.Logged
  local event = {
    sort = self.log:sort(kind, heard.name, heard.detail),
    who = who,
    other = heard.other and heard.other.id or heard.hit and heard.hit.source_id or 0,
    t = self:now(),
    frame = self.frame,
    event = 0,
    credit = credit and credit.id or 0,
    amount = heard.amount,
    id = heard.id or 0,
    turn = 0,
    ordinal = ordinal,
  }
  if kind == "death" then
    -- Damage that comes through a meta attribute leaves health to a script.
    local blow = self.blows[who]
    if not heard.hit and blow then
      event.other, event.sort = blow.other, self.log:sort(kind, blow.sort.name)
    end
    self.deaths[#self.deaths + 1] = event
  elseif kind == "damage" or kind == "heal" then
    self.blows[who] = kind == "damage" and event or self.blows[who]
    event.left = heard.left
    self:feel(event)
  else
    self:hold(event)
  end
  self.log:add(event)
  self.tally:add(event)
end

---@param entity gasket.Entity
function Index:admit(entity)
  self.present[entity.id] = self.present[entity.id] or { effect = {}, cast = {}, counts = {} }
  self.roster:enter(entity, self.frame)
  self.samples:add_all(entity, self:now())
end

---Notes the difference between what an entity has and what it was heard to get.
---@param id integer
---@param lane "effect"|"cast"
---@param running (gasket.Effect|gasket.Cast)[]
function Index:reconcile(id, lane, running)
  local held, names = self.present[id][lane], {}
  for _, item in ipairs(running) do
    names[item.id] = item.name
  end
  for _, serial in ipairs(text.sorted_keys(held)) do
    if names[serial] ~= held[serial] then
      self:note({ kind = lane .. "_lost", name = held[serial], id = serial }, id, 0)
    end
  end
  for _, item in ipairs(running) do
    if not held[item.id] then
      local other = lane == "effect" and item.source or nil
      self:note({ kind = lane .. "_found", name = item.name, id = item.id, other = other }, id, 0)
    end
  end
end

---@param entity gasket.Entity
function Index:examine(entity)
  self:admit(entity)
  self:reconcile(entity.id, "effect", entity:effects())
  self:reconcile(entity.id, "cast", entity:casts())
end

---@param id integer
function Index:dismiss(id)
  local blocks = self.log.by_entity[id] or {}
  self:reconcile(id, "effect", {})
  self:reconcile(id, "cast", {})
  self.present[id], self.roster.members[id].destroyed = nil, self.frame
  self.samples:close(id)
  self.spool:seal(blocks[#blocks])
end

---For a state that came with no notices.
function Index:take_census()
  local world = self.seeker.world
  for _, id in ipairs(text.sorted_keys(self.present)) do
    if not world:entity(id) then
      self:dismiss(id)
    end
  end
  for _, entity in ipairs(world:entities()) do
    self:examine(entity)
  end
end

---@param heard gasket_cli.Heard
function Index:hear(heard)
  local who = heard.who
  local id = who and who.id or 0
  self.ordinal, self.heard = self.ordinal + 1, self.heard + (who and 1 or 0)
  if who and not self.present[id] and who:valid() then
    self.newcomers[#self.newcomers + 1] = who
    self:admit(who)
  elseif who and not self.roster.members[id] then
    self.roster:enter(who, self.frame)
    self.roster.members[id].destroyed = self.frame
  end
  self:note(heard, id, self.ordinal)
  if heard.kind == "destroyed" and self.present[id] then
    self:dismiss(id)
  end
end

---Notes as deaths the defeats that the referee found after this frame.
function Index:note_defeats()
  local defeats, clock = assert(self.inspected.defeats), self.seeker.world:time()
  for number = self.defeats + 1, #defeats do
    local defeat = defeats[number]
    if defeat.clock > clock or defeat.clock == clock and defeat.heard > self.heard then
      return
    end
    self.defeats = number
    self:note({ kind = "death" }, defeat.who, 0)
  end
end

---@return integer count
function Index:survey()
  local entities = self.seeker.world:entities()
  for _, entity in ipairs(entities) do
    self.roster:survey(entity)
  end
  self.surveyed = self:now()
  return #entities
end

---@return boolean goes_on false too after a reload, which outdates what the listeners know
function Index:play_frame()
  self.frame, self.ordinal = self.timeline.last + 1, 0
  self.blows = next(self.blows) and {} or self.blows
  local call, problem = self.seeker:step()
  if not call then
    self.stopped = problem
    return false
  end
  if self.timeline:add(call, self.seeker.world:time()) or call == "reload" then
    self:take_census()
  end
  if call == "reload" and not self.roster.list[1] then
    self.ready = self.frame
  end
  if self.newcomers[1] then
    for _, entity in ipairs(self.newcomers) do
      if entity:valid() then
        self:examine(entity)
      end
    end
    self.newcomers = {}
  end
  if self.inspected.defeats then
    self:note_defeats()
  end
  if self.spool.problem then
    self.stopped = "cannot write to a temporary file: " .. self.spool.problem
  end
  if self.timeline.answer >= self.surveyed + SURVEY then
    self:survey()
  end
  return not self.stopped and call ~= "reload"
end

---@param deadline number
function Index:play_until(deadline)
  while self:play_frame() do
    -- Reading the processor's clock costs more than many a frame.
    if (self.ordinal > 0 or self.frame % 16 == 0) and os.clock() >= deadline then
      return
    end
  end
end

---@return boolean
function Index:is_behind()
  return not self.stopped and self.timeline.last < self.seeker.player:status().frames
end

---@param seconds number of the processor's
function Index:advance(seconds)
  local seeker = self.seeker
  seeker:go(self.timeline.last)
  local stop = listen(seeker.world, self.inspected, function(heard)
    self:hear(heard)
  end)
  local sampling, began = self.samples:listen(seeker.world, self.timeline), os.clock()
  local ok, problem = pcall(self.play_until, self, began + seconds)
  stop()
  sampling:cancel()
  assert(ok, problem)
  self.differed = self.differed or seeker.player:status().differed
  self.unmarked = self.unmarked + os.clock() - began
  if seeker.frame and (self.unmarked >= seeker.spacing or not self:is_behind()) then
    local entities = self:survey()
    if self.unmarked >= seeker.spacing and seeker:keep(entities) then
      self.unmarked = 0
    end
  end
end

---Takes the world to a moment.
---@param at { frame?: integer, t?: number }
---@return gasket_cli.Instant
---@return gasket.World
function Index:visit(at)
  local moment = self.timeline:moment(at)
  self.seeker:go(moment.frame)
  return moment, self.seeker.world
end

function Index:close()
  self.seeker.world:close()
  self.spool:close()
end

---@param inspected gasket_cli.Inspected
---@return gasket_cli.Index
return function(inspected)
  local seeker, spool = new_seeker(inspected.feed), new_spool()
  local log, clock = new_log(spool), seeker.world:time()
  local index = setmetatable({
    inspected = inspected,
    seeker = seeker,
    timeline = new_timeline({ frame = 1, t = clock, clock = clock }),
    spool = spool,
    log = log,
    samples = new_samples(spool),
    tally = new_tally(log),
    roster = new_roster(),
    present = {},
    newcomers = {},
    pulse = { t = {}, damage = {}, heal = {} },
    deaths = {},
    blows = {},
    heard = 0,
    defeats = 0,
    frame = 1,
    ordinal = 0,
    ready = 1,
    unmarked = 0,
    surveyed = clock,
    differed = seeker.player:status().differed,
  }, Index)
  index:take_census()
  return index
end

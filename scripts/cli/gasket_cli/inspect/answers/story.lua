-- How an event came about, and what it set off.
local places = require("gasket_cli.inspect.places")
local query = require("gasket_cli.inspect.query")
local retrace = require("gasket_cli.inspect.retrace")
local sentences = require("gasket_cli.inspect.sentences")
local text = require("gasket_cli.base.text")

local answers = {}

local MOST_CAUSES, MOST_STEPS = 20, 300

---@class gasket_cli.Story
---@field index gasket_cli.Index
---@field retraced gasket_cli.Retraced
---@field logged table<integer, gasket_cli.Logged> the frame's events, by ordinal
---@field steps table[]
---@field told table<any, true>
local Story = {}
Story.__index = Story

---@param kind string
---@return "ability"|"effect"|nil
local function defined_by(kind)
  return kind:find("^cast") and "ability" or kind:find("^effect") and "effect" or nil
end

---@param role string
---@param event gasket_cli.Logged|nil
---@param depth? integer
function Story:tell_event(role, event, depth)
  if not event or self.told[event.event] then
    return
  end
  local row, kind = sentences.describe(self.index.roster, event), defined_by(event.sort.kind)
  self.told[event.event], self.steps[#self.steps + 1] =
    true, {
      role = role,
      text = (row.who and row.who.label .. " " or "") .. row.text,
      depth = depth or 0,
      entity = row.who,
      place = kind and places.of(self.index.seeker.world, kind, row.name),
      event = event.event,
    }
end

---@param role string
---@param call gasket_cli.Happening|nil
---@param depth? integer
---@param place? gasket_cli.Place in place of where it starts
function Story:tell_call(role, call, depth, place)
  local step = call and not self.told[call] and call.step
  if not (call and step) then
    return
  end
  local label = ('%s "%s" %s'):format(step.kind, step.name, step.hook)
  self.told[call] = true
  table.insert(self.steps, {
    role = role,
    text = step.kind == "listener" and ('on "%s"'):format(step.name) or label,
    depth = depth or 0,
    entity = self.index.roster:ref(call.entity),
    place = place or call.place,
    before = role == "interceptor" and step.amount or nil,
    after = role == "interceptor" and call.after or nil,
  })
end

---The last event of some kinds that an entity had, up to another event.
---@param id integer|nil
---@param kinds table<string, true>
---@param name string|nil
---@param limit gasket_cli.Logged
---@return gasket_cli.Logged|nil
function Story:latest(id, kinds, name, limit)
  local log = self.index.log
  local blocks = name and log.by_entity[id] or {}
  local function wanted(sort, who)
    return who == id and kinds[sort.kind] and sort.name == name
  end
  for place = #blocks, 1, -1 do
    local found
    local events = blocks[place].from <= limit.t and log:read(blocks[place], wanted) or {}
    for _, event in ipairs(events) do
      -- An effect's first hits are heard before it is.
      found = (event.event < limit.event or not found and event.frame == limit.frame) and event
        or found
    end
    if found then
      return found
    end
  end
  return nil
end

---The notices that led to an event, the earliest first, and the handlers of the last.
---@param subject gasket_cli.Happening
---@return gasket_cli.Happening[] handlers
function Story:tell_causes(subject)
  local causes, distances, handlers = self.retraced.causes, {}, {}
  local notice = causes[subject.notice]
  for distance = 1, MOST_CAUSES do
    if notice then
      distances[notice], notice = distance, causes[notice]
    end
  end
  for _, earlier in ipairs(self.retraced.happenings) do
    local distance = earlier.position < subject.position and distances[earlier.notice]
    if distance and earlier.heard then
      local event = self.logged[earlier.ordinal]
      self:tell_event(event and event.sort.kind == "cast" and "cast" or "cause", event)
    elseif distance == 1 and earlier.within == subject.within then
      local is_handler = earlier.step.kind == "listener" or earlier.step.hook:find("^on_")
      handlers[#handlers + 1] = is_handler and earlier or nil
    end
  end
  return handlers
end

---The script that has paused so that an event of its ability can be heard.
---@param subject gasket_cli.Happening
---@param ability string|nil
---@param owner integer
---@return gasket_cli.Happening|nil
function Story:script_behind(subject, ability, owner)
  local happenings, cause = self.retraced.happenings, self.retraced.causes[subject.notice]
  for position = subject.position - 1, 1, -1 do
    local call = happenings[position]
    if call.step and call.step.hook == "activate" and call.notice == cause then
      return call.step.name == ability and call.entity == owner and call or nil
    end
  end
  return nil
end

---@param label string
---@param before number
---@param after number
function Story:tell_change(label, before, after)
  if math.abs(after - before) > 1e-9 * math.abs(before) then
    self.steps[#self.steps + 1] =
      { role = "interceptor", text = label, depth = 0, before = before, after = after }
  end
end

---Each interceptor, and between them what the core itself did to the amount.
---@param subject gasket_cli.Happening
function Story:tell_way(subject)
  local hit = subject.hit --[[@as table]]
  local amount, unexplained = hit.raw, hit.absorbed
  local function tell_gap(after)
    local is_shield = unexplained > 0 and math.abs(after) < math.abs(amount)
    self:tell_change(is_shield and "shields" or "rounding", amount, after)
  end
  for _, call in ipairs(subject.interceptors or {}) do
    local taken = math.abs(call.step.amount or 0) - math.abs(call.after or 0)
    unexplained = unexplained - (call.step.hook ~= "intercept_dealt" and math.max(taken, 0) or 0)
  end
  for _, call in ipairs(subject.interceptors or {}) do
    tell_gap(call.step.amount)
    self:tell_call("interceptor", call)
    amount = call.after
  end
  local unbounded = hit.amount + (hit.raw < 0 and -hit.overkill or hit.overkill)
  tell_gap(unbounded)
  self:tell_change("the bound of " .. hit.attribute, unbounded, hit.amount)
end

---@param subject gasket_cli.Happening
---@param event gasket_cli.Logged
function Story:tell_origin(subject, event)
  local hit = subject.hit
  local world = self.index.seeker.world
  local lasts = hit and (world:definition("effect", hit.effect) or {}).duration
  local applied = hit
    and lasts
    and self:latest(event.who, { effect_applied = true }, hit.effect, event)
  local ability = hit and hit.ability or subject.heard.ability
  local cast = self:latest(event.other, { cast = true }, ability, applied or event)
    or self:latest(event.credit, { cast = true }, ability, applied or event)
  local handlers = self:tell_causes(subject)
  self:tell_event("cast", cast)
  self:tell_event("effect", applied)
  -- What ran inside a function shows which one it was. Otherwise it was one of the handlers.
  local inner = subject.execution or subject.interceptors and subject.interceptors[1]
  local maker = inner and inner.within or self:script_behind(subject, ability, event.other)
  for _, call in ipairs(maker and { maker } or handlers[1] and handlers or { subject.within }) do
    self:tell_call("script", call, 0, call == subject.within and subject.place or call.paused)
  end
  if subject.execution then
    self:tell_call("effect", subject.execution)
  elseif hit and not applied then
    local label, place = ('effect "%s"'):format(hit.effect), places.of(world, "effect", hit.effect)
    self.steps[#self.steps + 1] = { role = "effect", text = label, depth = 0, place = place }
  end
  if hit and type(hit.amount) == "number" then
    self:tell_way(subject)
  end
end

---@param subject gasket_cli.Happening
function Story:tell_consequences(subject)
  local causes, left = self.retraced.causes, 0
  for _, later in ipairs(subject.notice and self.retraced.happenings or {}) do
    local notice, depth = later.notice, 0
    while notice and notice ~= subject.notice do
      notice, depth = causes[notice], depth + 1
    end
    if notice and #self.steps >= MOST_STEPS then
      left = left + 1
    elseif notice and later.heard then
      self:tell_event("consequence", self.logged[later.ordinal], depth)
    elseif notice and later.within == subject.within then
      self:tell_call("consequence", later, depth)
    end
  end
  if left > 0 then
    self.steps[#self.steps + 1] =
      { role = "consequence", text = "and " .. text.count(left, "more step"), depth = 0 }
  end
end

---A defeat has no notice. It is put down to its frame's last blow to the fighter, or else to the
---last effect that landed on it, or whatever last happened to it.
---@param defeat gasket_cli.Logged
---@return gasket_cli.Happening|nil
function Story:cause_of(defeat)
  local last, any = {}, nil
  for _, happening in ipairs(self.retraced.events) do
    local logged = self.logged[happening.ordinal]
    if logged.who == defeat.who then
      last[logged.sort.kind], any = happening, happening
    end
  end
  return last.damage or last.effect_applied or last.change or any
end

---@param session gasket_cli.Viewing
---@param asked table
---@return table
function answers.story(session, asked)
  local index = session.index
  local event = query.event(index, asked)
  local retraced = retrace(index, event.frame)
  local story = { index = index, retraced = retraced, logged = {}, steps = {}, told = {} }
  setmetatable(story, Story)
  for _, other in ipairs(index.log:of_frame(event.frame)) do
    story.logged[other.ordinal] = other
  end
  local subject, is_death = retraced.events[event.ordinal], event.sort.kind == "death"
  if is_death and event.ordinal == 0 then
    subject = story:cause_of(event)
    if not subject then
      story:tell_event("event", event)
      return { event = sentences.describe(index.roster, event), steps = story.steps }
    end
  elseif not (subject and subject.heard.kind == event.sort.kind) then
    query.refuse(500, "this frame does not play the same way twice")
  end
  -- A death is told as the blow that brought it.
  local is_by_blow = subject.heard.kind == "death" and subject.heard.hit
  local told = is_by_blow and retraced.events[event.ordinal - 1] or subject
  story.told[event.event] = true
  story:tell_origin(told, story.logged[told.ordinal])
  story:tell_event("cause", story.logged[told.ordinal])
  story.told[event.event] = nil
  story:tell_event("event", event)
  story:tell_consequences(subject)
  local hit = told.hit and type(told.hit.amount) == "number" and told.hit or nil
  return { event = sentences.describe(index.roster, event), hit = hit, steps = story.steps }
end

return answers

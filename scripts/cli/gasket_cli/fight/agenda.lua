-- What is due at each moment of a fight. Times are in the units of the world's clock.
local schema = require("gasket_cli.scenario.schema")

---@class gasket_cli.Appointment
---@field order integer its place in the file
---@field every? integer
---@field fighter? gasket_cli.Actor
---@field entry? gasket_cli.Entry

---@alias gasket_cli.Business "joins"|"actions"|"looks"

---@class gasket_cli.Agenda
---@field due table<integer, table<gasket_cli.Business, gasket_cli.Appointment[]>|nil>
---@field times integer[] the keys of `due`, as a binary heap
---@field limit integer
local Agenda = {}
Agenda.__index = Agenda

Agenda.SECOND = 705600000
local MILLISECOND = 705600

---Fighters walk, and a crowd is mustered, at each multiple of this.
Agenda.BEAT = 50 * MILLISECOND

local DEFAULT_THINK = 0.25
local NONE = {}
local NOTHING = { joins = NONE, actions = NONE, looks = NONE }

---@param seconds number as a scenario gives them
---@return integer time rounded to a millisecond
local function to_time(seconds)
  return math.floor(seconds * 1000 + 0.5) * MILLISECOND
end
Agenda.to_time = to_time

---@param heap integer[]
---@param time integer
local function push(heap, time)
  local at = #heap + 1
  while at > 1 do
    local parent = math.floor(at / 2)
    if heap[parent] <= time then
      break
    end
    heap[at], at = heap[parent], parent
  end
  heap[at] = time
end

---@param heap integer[]
local function pop(heap)
  local size, at = #heap - 1, 1
  local last = heap[size + 1]
  while 2 * at <= size do
    local child = 2 * at
    child = child < size and heap[child + 1] < heap[child] and child + 1 or child
    if heap[child] >= last then
      break
    end
    heap[at], at = heap[child], child
  end
  heap[at] = last
  heap[size + 1] = nil
end

---@param business gasket_cli.Business
---@param time integer
---@param appointment gasket_cli.Appointment
function Agenda:add(business, time, appointment)
  local due = self.due[time]
  if not due then
    due = { joins = NONE, actions = NONE, looks = NONE }
    self.due[time] = due
    push(self.times, time)
  end
  local list = due[business]
  if list == NONE then
    due[business] = { appointment }
  else
    list[#list + 1] = appointment
  end
end

---@param a gasket_cli.Appointment
---@param b gasket_cli.Appointment
---@return boolean
local function in_file_order(a, b)
  return a.order < b.order
end

---Takes what is due, in file order, and books what repeats.
---@param now integer
---@return table<gasket_cli.Business, gasket_cli.Appointment[]>
function Agenda:take(now)
  local due = self.due[now]
  if not due then
    return NOTHING
  end
  self.due[now] = nil
  pop(self.times)
  if due.joins[2] then
    table.sort(due.joins, in_file_order)
  end
  if due.actions[2] then
    table.sort(due.actions, in_file_order)
  end
  for index = 1, #due.actions do
    local appointment = due.actions[index]
    if appointment.every then
      self:add("actions", now + appointment.every, appointment)
    end
  end
  return due
end

---@return integer time the next at which there is something to do
function Agenda:soonest()
  local time, limit = self.times[1], self.limit
  return time and time < limit and time or limit
end

---Goes through a list in a drawn order: each turn takes the nth of those that are left. A Fenwick
---tree counts those, where removing from the list would be quadratic.
---@generic T
---@param list T[]
---@param world gasket.World
---@return fun(): T|nil
function Agenda.drawn(list, world)
  local size = #list
  local left, counts, widest = size, {}, 1
  while widest < size do
    widest = 2 * widest
  end
  return function()
    left = left - 1
    if left < 0 or size == 1 then
      return list[size - left]
    end
    local n, passed, width = left > 0 and world:random(left + 1) or 1, 0, widest
    while width >= 1 do
      local count = counts[passed + width] or math.min(width, size - passed)
      if n > count then
        n, passed = n - count, passed + width
      else
        counts[passed + width] = count - 1
      end
      width = math.floor(width / 2)
    end
    return list[passed + 1]
  end
end

---@param fight gasket_cli.Fight
---@return gasket_cli.Agenda
return function(fight)
  local limit = to_time(fight.scenario.settings.time_limit or schema.DEFAULT_TIME_LIMIT)
  local agenda = setmetatable({ due = {}, times = {}, limit = limit }, Agenda)
  for order, fighter in ipairs(fight.fighters) do
    local fields = fighter.entry.fields
    local time = to_time(fields.joins or 0)
    local appointment = { order = order, fighter = fighter }
    agenda:add("joins", time, appointment)
    if fields.plan or fields.keep_distance then
      fighter.mind = { since = time, think = to_time(fields.think or DEFAULT_THINK) }
      agenda:add("looks", time, appointment)
    end
  end
  for order, entry in ipairs(fight.scenario:all("at")) do
    local every = entry.fields.every and to_time(entry.fields.every)
    agenda:add("actions", to_time(entry.head), { order = order, every = every, entry = entry })
  end
  return agenda
end

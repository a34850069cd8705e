-- What a world that is recorded, or is a replay, puts between its rules and its host. The rules get
-- a stand-in for each of the host's objects, and whatever they do with one is a question. While
-- recording it goes on to the real object, and in a replay the recording answers it.
local filled = require "gasket.outside.filled"
local native = require "gasket.native"
local operations = require "gasket.outside.operations"
local tables = require "gasket.sandbox.tables"
local values = require "gasket.outside.values"

local metatable_of, next, pcall, type = native.metatable, next, pcall, type
local pack, unpack = values.pack, rawget(table, "unpack") or rawget(_G, "unpack")

---@class gasket.Tape
---@field world gasket.World
---@field replays boolean
---@field rehearses? boolean Waiting scripts are running again, and must do nothing to the host.
---@field names table<any, integer> Of the host's values, weakly.
---@field stand_ins table<number, any> By name, weakly.
---@field names_of_stand_ins table<any, number>
---@field reals table<any, any> What each stand-in is for.
---@field owners table<any, gasket.Entity> Of those that are for an entity's object.
---@field last_name integer
---@field wrappers table<function, function>
---@field arguments? gasket.Pack Of the innermost question, for a callback to be found in.
---@field asked? table In a replay: what the rules asked while they loaded.
---@field write? fun(bytes: string, last: boolean)
---@field set_rules? fun(note: gasket.Flat)
---@field trace? function
---@field call_back? fun(flat: gasket.Flat)
local Tape = {}
Tape.__index = Tape

local KINDS = { table = 1, ["function"] = 2, userdata = 3, thread = 3, cdata = 3 }
-- These lead an answer that is an error, or that starts with the arguments as the host left them.
-- No value starts with either.
local RAISED, FILLED = -1, -2
local DOINGS = { __newindex = true, __call = true, ["()"] = true, insert = true, remove = true }
local DEEPEST_NAMED, MOST_NAMED = 4, 10000
local DEEPEST_UNWRAPPED = operations.DEEPEST_UNWRAPPED

---@param mode string
---@return table
local function weak(mode)
  return setmetatable({}, { __mode = mode })
end

---@param world gasket.World
---@param replays boolean
---@return gasket.Tape
function Tape.of(world, replays)
  local private = native.private(world)
  private.tape = private.tape
    or setmetatable({
      world = world,
      replays = replays,
      names = weak "k",
      stand_ins = weak "v",
      names_of_stand_ins = weak "k",
      reals = weak "k",
      owners = weak "k",
      wrappers = weak "kv",
      last_name = 0,
    }, Tape)
  return private.tape
end

---@param real any
---@return integer name
---@return integer kind
function Tape:name_of(real)
  if not self.names[real] then
    self.last_name = self.last_name + 1
    self.names[real] = self.last_name
  end
  return self.names[real], KINDS[type(real)]
end

---A value with each stand-in in it swapped. A table that has none is itself.
---@param tape gasket.Tape
---@param value any
---@param swap fun(tape: gasket.Tape, value: any): any
---@param depth integer
---@return any
local function swapped(tape, value, swap, depth)
  if type(value) ~= "table" or metatable_of(value) or depth == DEEPEST_UNWRAPPED then
    return swap(tape, value) or value
  end
  local copy
  for key, member in next, value do
    local other = swapped(tape, member, swap, depth + 1)
    if member == member and not rawequal(other, member) then
      copy = copy or {}
      copy[key] = other
    end
  end
  for key, member in next, copy and value or {} do
    copy[key] = copy[key] or member
  end
  return copy or value
end

---@param tape gasket.Tape
---@param value any
---@return any
local function real_of(tape, value)
  return tape.reals[value]
end

---A value for the host: with the real thing in place of each stand-in.
---@param value any
---@return any
function Tape:unwrap(value)
  return swapped(self, value, real_of, 0)
end

---@param results gasket.Pack From pcall.
---@return any ...
local function results_or_error(results)
  if not results[1] then
    error(results[2], 0)
  end
  return unpack(results, 2, results.n)
end

---What the host gets for a function of the rules, so that a replay calls that again.
---@param callback function
---@return function
function Tape:wrapper_of(callback)
  local wrapper = self.wrappers[callback]
    or function(...)
      local arguments, place = self.arguments or { n = 0 }, nil
      for index = 1, arguments.n do
        place = place or rawequal(arguments[index], callback) and index or nil
      end
      if not (place and native.begin_deed(self.world, false)) then
        return callback(...)
      end
      local given = pack(place, ...)
      local flat = values.flatten(self, given, true)
      local results = pack(pcall(callback, unpack(given, 2, given.n)))
      native.end_deed(self.world, flat)
      for index = 2, results.n do
        results[index] = self:unwrap(results[index])
      end
      return results_or_error(results)
    end
  self.wrappers[callback] = wrapper
  return wrapper
end

---In a replay: the host has called a function that the rules gave it.
---@param flat gasket.Flat
function Tape:call_again(flat)
  local given = values.unflatten(self, flat)
  local callback = self.arguments and self.arguments[given[1] or 0]
  if type(callback) == "function" then
    callback(unpack(given, 2, given.n))
  end
end

---@param subject string
---@param arguments gasket.Pack
---@return any ...
function Tape:recall(subject, arguments)
  local outer = self.arguments
  self.arguments = arguments
  local flat = native.player_ask(self.world, subject, values.key(self, arguments)) or {}
  self.arguments = outer
  local lead = flat[1] == false and (flat[2] == RAISED or flat[2] == FILLED) and flat[2]
  local answer = values.unflatten(self, flat, lead and 3)
  if lead == RAISED then
    error(answer[1], 0)
  end
  for index = 1, lead and arguments.n or 0 do
    if type(arguments[index]) == "table" and type(answer[index]) == "table" then
      filled.copy(arguments[index], answer[index])
    end
  end
  return unpack(answer, lead and arguments.n + 1 or 1, answer.n)
end

---Names the tables that are fields of the host's, so that a function which returns one gives the
---same stand-in as reading that field does.
---@param root any
---@param deepest? integer
function Tape:name_fields(root, deepest)
  local level, left = { root }, MOST_NAMED
  for _ = 1, deepest or DEEPEST_NAMED do
    local below = {}
    for _, holder in ipairs(level) do
      for _, member in next, type(holder) == "table" and holder or {} do
        left = left - 1
        if left < 0 then
          return
        elseif type(member) == "table" then
          below[#below + 1] = member
          self:name_of(member)
        end
      end
    end
    level = below
  end
end

---Asks the host something, or in a replay the recording.
---@param subject string
---@param copies boolean Whether tables of data in the answer are copied, or stood in for.
---@param perform function
---@param ... any
---@return any ...
function Tape:ask(subject, copies, perform, ...)
  local arguments, reals = pack(...), pack(...)
  if self.replays then
    return self:recall(subject, arguments)
  end
  local is_recorded, notes = native.rules_are_recorded(self.world), {}
  perform = self.rehearses and DOINGS[subject] and function() end or perform
  for index = 1, reals.n do
    local real = self:unwrap(reals[index])
    local calls_back = is_recorded and copies and type(real) == "function" and real == reals[index]
    reals[index] = calls_back and self:wrapper_of(real) or real
    notes[index] = copies and type(arguments[index]) == "table" and filled.note(real) or nil
  end
  if
    not (is_recorded and native.begin_question(self.world, subject, values.key(self, arguments)))
  then
    return perform(unpack(reals, 1, reals.n))
  end
  local outer = self.arguments
  self.arguments = arguments
  -- A yield would leave the question open.
  local results = pack(pcall(native.unyielding, perform, unpack(reals, 1, reals.n)))
  self.arguments = outer
  local left
  for index = 1, reals.n do
    if copies and type(results[2]) == "table" and self.reals[arguments[index] or false] then
      self:name_fields(reals[index], 1)
    elseif results[1] and notes[index] and filled.has_changed(reals[index], notes[index]) then
      left = left or { n = reals.n }
      left[index] = reals[index]
    end
  end
  return self:answer(results, copies, left, arguments)
end

---Ends a question that is being recorded.
---@param results gasket.Pack From pcall.
---@param copies boolean
---@param left? gasket.Pack The arguments that the host has changed.
---@param arguments? gasket.Pack As the rules have them.
---@return any ...
function Tape:answer(results, copies, left, arguments)
  local answer, count = left or { n = 0 }, left and left.n or 0
  for index = 2, results.n do
    answer.n = answer.n + 1
    answer[answer.n] = results[index]
  end
  local lead = not results[1] and RAISED or left and FILLED
  local ok, flat = pcall(values.flatten, self, answer, copies or not results[1], lead)
  native.end_question(self.world, ok and flat or { false, RAISED, "?" })
  if not results[1] then
    error(answer[1], 0)
  end
  for index = 1, count do
    if arguments and type(answer[index]) == "table" then
      filled.copy(arguments[index], answer[index])
    end
  end
  return unpack(answer, count + 1, answer.n)
end

---@param name number
---@param kind any
---@param owner? gasket.Entity
---@param real? any
---@return any
function Tape:stand_in(name, kind, owner, real)
  local stand_in = self.stand_ins[name]
  if not stand_in and kind == KINDS["function"] then
    stand_in = function(...)
      return self:ask("()", true, operations.call, self.stand_ins[name], ...)
    end
  end
  stand_in = stand_in
    or native.userdata(kind == KINDS.table and tables.foreign or operations.of_others)
  self.stand_ins[name], self.names_of_stand_ins[stand_in] = stand_in, name
  self.reals[stand_in], self.owners[stand_in], operations.tape_of[stand_in] = real, owner, self
  return stand_in
end

---@param tape gasket.Tape
---@param value any
---@return table|false|nil
local function data_unless_object(tape, value)
  return tables.is_foreign(value) and not tape.owners[value] and tables.foreign.__data(value)
end

---A value as a journal would get it if nothing were recorded: with plain data for its stand-ins.
---@param value any
---@return any
function Tape:with_data(value)
  return swapped(self, value, data_unless_object, 0)
end

return Tape

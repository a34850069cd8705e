-- Records what functions and tables hold at the end of a load. A later reload compares with this,
-- and not with the living values, which scripts may have changed since. A session has one
-- record, to which each further file adds what it has made or written to.
local native = require "gasket.native"

local next, type = next, type

---@class gasket.Record
---@field values table A table's entries, or a function's upvalues by name.
---@field metatable? table
---@field source? string A function's chunk name; its lines are `first` to `last`.
---@field first? integer
---@field last? integer
---@field unset? string The names of its upvalues that are nil.

---@class gasket.LoadRecord
---@field records table<any, gasket.Record>
---@field provided table<any, string> The names of the values that Gasket gave to the rule files.
---@field scripts table<string, string> The text of each Lua file, by path.
---@field globals table<string, any> What the rule files assigned to globals.
---@field settled table<string, any> Every global, as the last good load left it.
---@field closures table<string, table<function, true>> By the names of their upvalues.

---What one load has written to.
---@class gasket.Writes
---@field asked table<string, integer> How often it has asked the host each question.
---@field names table<string, true> Globals, and locals that outlast their function.
---@field tables table<table, true> Of earlier loads.
---@field files table<string, table> For each path that it has read, what the session had before.

---@param fn function
---@return gasket.Record? record Nil for the host's functions, which are only compared by identity.
local function record_function(fn)
  local values, _, source, first, last, unset = native.inspect(fn)
  if not values then
    return nil
  end
  return { values = values, source = source, first = first, last = last, unset = unset }
end

---@param map table
---@return gasket.Record
local function record_table(map)
  local values = {}
  for key, value in next, map do
    values[key] = value
  end
  return { values = values, metatable = native.metatable(map) }
end

---@param closures table<string, table<function, true>>
---@param name string
---@param fn function
local function note_closure(closures, name, fn)
  closures[name] = closures[name] or {}
  closures[name][fn] = true
end

---@param load_record gasket.LoadRecord
---@param pending any[] The values to start from. The list is used up.
---@return any[] recorded
local function record_all(load_record, pending)
  local records, provided, closures =
    load_record.records, load_record.provided, load_record.closures
  local count, recorded = #pending, {}
  while count > 0 do
    local value, record = pending[count], nil
    count = count - 1
    if not records[value] and not provided[value] then
      if type(value) == "table" then
        record = record_table(value)
      elseif type(value) == "function" then
        record = record_function(value)
      end
    end
    if record then
      records[value], recorded[#recorded + 1] = record, value
      if record.unset then
        for name in record.unset:gmatch "[^ ]+" do
          note_closure(closures, name, value)
        end
      end
      for key, inner in next, record.values do
        if record.source then
          note_closure(closures, key, value)
        elseif type(key) == "table" or type(key) == "function" then
          count = count + 1
          pending[count] = key
        end
        if type(inner) == "table" or type(inner) == "function" then
          count = count + 1
          pending[count] = inner
        end
      end
      if record.metatable then
        count = count + 1
        pending[count] = record.metatable
      end
    end
  end
  return recorded
end

local load_records = {}

---@param session gasket.Session One in which no file has run yet.
---@return gasket.LoadRecord
function load_records.new(session)
  return {
    records = { [session.modules] = { values = session.modules } },
    provided = session.provided,
    scripts = session.scripts,
    globals = { require = session.modules },
    settled = record_table(session.environment).values,
    closures = {},
  }
end

---The globals that a load may have changed, as the keys of a table.
---@param session gasket.Session
---@param writes gasket.Writes
---@return table<any, any>
function load_records.globals_written(session, writes)
  if not writes.tables[session.environment] then
    return writes.names
  end
  local names = record_table(session.load_record.settled).values
  for name in next, session.environment do
    names[name] = true
  end
  return names
end

---Records what a load has made, and records again what it has written to.
---@param session gasket.Session
---@param writes gasket.Writes
---@param pending any[] What its definitions hold. The list is used up.
---@return any[] recorded The tables and functions.
function load_records.update(session, writes, pending)
  local load_record = session.load_record
  local function again(values)
    for value in next, values or {} do
      if load_record.records[value] then
        load_record.records[value], pending[#pending + 1] = nil, value
      end
    end
  end
  again(writes.tables)
  for name in next, writes.names do
    again(load_record.closures[name])
  end
  for name in next, load_records.globals_written(session, writes) do
    local value = rawget(session.environment, name)
    if session.provided[value] ~= name then
      load_record.globals[name], pending[#pending + 1] = value, value
    end
  end
  for path in next, writes.files do
    pending[#pending + 1] = session.modules[path]
  end
  return record_all(load_record, pending)
end

return load_records

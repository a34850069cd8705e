-- A fold is what has changed since a loop's baseline, as a flat list of plain values.
-- docs/save-format.md describes the list. Saves hold it, so its tags can never change.
local contents = require "gasket.casts.contents"
local native = require "gasket.native"
local subtypes = require "gasket.casts.subtypes"

local next, rawequal, select, type = next, rawequal, select, type

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local fold = {}

local NIL, SEEN, OLD, NEW, CONSTANT, HANDLE, METATABLE, SEAL = 0, 1, 2, 3, 4, 5, 6, 7
local KIND, DUE, SERIAL, VARIABLES = 1, 2, 3, 4
local EMPTY = { values = {} }
local LONGEST_REUSED = 256

---@class gasket.FoldSite A loop, or a call that was given some of the script's functions.
---@field runtime gasket.Runtime
---@field script gasket.ScriptState
---@field kind integer
---@field names (string|integer)[] A `for` loop's own variables go by their place.
---@field settable integer How many of them the loop assigns to.
---@field baseline? gasket.Baseline
---@field ordinal integer How many heads came before the baseline's at the same size.

---@class gasket.FoldWriter
---@field runtime gasket.Runtime
---@field script gasket.ScriptState
---@field baseline gasket.Baseline
---@field list any[]
---@field count integer
---@field codes table<integer, integer> The subtypes of its numbers.
---@field retyped table<integer, integer> The baseline's numbers whose subtype alone has changed.
---@field numbers integer
---@field seen table<any, integer>
---@field objects integer
---@field fresh table[] The tables that the loop has made.
---@field adopts boolean Whether what cannot be written is taken as a result from the host.
---@field failed? boolean

---@param writer gasket.FoldWriter
---@param value any
local function put(writer, value)
  writer.count = writer.count + 1
  writer.list[writer.count] = value
end

---@param writer gasket.FoldWriter
---@param tag integer
local function put_tag(writer, tag)
  put(writer, nil)
  put(writer, tag)
end

---@param writer gasket.FoldWriter
---@param key any
local function put_key(writer, key)
  if type(key) == "table" then
    put_tag(writer, key == contents.METATABLE and METATABLE or SEAL)
  else
    put(writer, key)
  end
end

---@param writer gasket.FoldWriter
---@param object any
local function give_number(writer, object)
  writer.objects = writer.objects + 1
  writer.seen[object] = writer.objects
end

---@param writer gasket.FoldWriter
---@param node gasket.Node
local function put_path(writer, node)
  local steps = {}
  while node.parent and not writer.seen[node.object] do
    steps[#steps + 1] = node
    node = node.parent --[[@as gasket.Node]]
  end
  put_tag(writer, OLD)
  put(writer, node.parent and writer.seen[node.object] or 0)
  put(writer, #steps)
  for index = #steps, 1, -1 do
    put_key(writer, steps[index].key)
    give_number(writer, steps[index].object)
  end
end

---@param writer gasket.FoldWriter
---@param object any
local function put_newcomer(writer, object)
  local runtime, script = writer.runtime, writer.script
  local path = runtime.sealed[object] == true and script.constants:path_to(script.fn, object)
  give_number(writer, object)
  if path then
    put_tag(writer, CONSTANT)
    put(writer, #path)
    for index = 1, #path do
      put_key(writer, path[index])
    end
  elseif runtime.makers[object] == runtime[2] then
    put_tag(writer, NEW)
    writer.fresh[#writer.fresh + 1] = object
  elseif native.is_handle(runtime.world, object) or script.serial_of[object] then
    put_tag(writer, HANDLE)
    put(writer, object)
  elseif writer.adopts then
    runtime.remember(object, true)
    put_tag(writer, HANDLE)
    put(writer, object)
  else
    writer.failed = true
  end
end

---@param writer gasket.FoldWriter
---@param value any
local function put_value(writer, value)
  local kind = type(value)
  if kind == "number" then
    local code = subtypes.of(value)
    writer.numbers = writer.numbers + 1
    writer.codes[writer.numbers] = code ~= subtypes.INTEGER and code or nil
    put(writer, value)
  elseif kind == "nil" then
    put_tag(writer, NIL)
  elseif kind == "string" or kind == "boolean" or native.is_scalar(writer.runtime.world, value) then
    put(writer, value)
  elseif writer.seen[value] then
    put_tag(writer, SEEN)
    put(writer, writer.seen[value])
  elseif writer.baseline.node_of[value] then
    put_path(writer, writer.baseline.node_of[value])
  else
    put_newcomer(writer, value)
  end
end

---@param writer gasket.FoldWriter
---@param node gasket.Node
---@param key any
---@param value any
---@return boolean
local function differs(writer, node, key, value)
  local old = node.values[key]
  if not rawequal(value, old) then
    return value == value or old == old
  elseif type(value) == "number" and subtypes.of(value) ~= subtypes.of(old) then
    writer.retyped[node.slots[key]] = subtypes.of(value)
  end
  return false
end

---Writes how an object differs from a copy of it, if it does.
---@param writer gasket.FoldWriter
---@param object any
---@param node gasket.Node
---@return integer size
local function put_changes(writer, object, node)
  local now, size = contents.of(object, writer.runtime.sealed, math.huge)
  local changed
  ---@cast now table
  for key, value in next, now do
    if differs(writer, node, key, value) then
      changed = changed or {}
      changed[key] = true
    end
  end
  for key in next, node.values do
    if now[key] == nil then
      changed = changed or {}
      changed[key] = true
    end
  end
  if changed then
    local keys, complete = contents.keys(changed)
    writer.failed = writer.failed or not complete
    put_value(writer, object)
    put(writer, #keys)
    for index = 1, #keys do
      local key = keys[index]
      writer.failed = writer.failed
        or (type(key) == "userdata" and not native.is_scalar(writer.runtime.world, key))
      put_key(writer, key)
      put_value(writer, now[key])
    end
  end
  return size + 1
end

---@param map table
local function clear(map)
  for key in next, map do
    map[key] = nil
  end
end

---A world has one writer, so that a loop with only numbers and the like makes no garbage.
---@param loop gasket.FoldSite
---@return gasket.FoldWriter
local function take_writer(loop)
  local runtime = loop.runtime
  local writer = runtime.spare_writer
    or { runtime = runtime, list = {}, codes = {}, retyped = {}, seen = {}, fresh = {} }
  runtime.spare_writer = nil
  writer.script, writer.baseline, writer.failed = loop.script, loop.baseline, false
  writer.count, writer.numbers, writer.objects = 0, 0, 0
  return writer
end

---@param writer gasket.FoldWriter
local function put_writer_back(writer)
  if writer.objects == 0 and writer.count < LONGEST_REUSED then
    clear(writer.codes)
    clear(writer.retyped)
    writer.script, writer.baseline, writer.runtime.spare_writer = nil, nil, writer
  end
end

---Lists the variables and the changes since the baseline.
---@param site gasket.FoldSite
---@param adopts boolean
---@param ... any The site's variables.
---@return gasket.FoldWriter
---@return integer size How many values it looked at.
local function list_changes(site, adopts, ...)
  local writer, size = take_writer(site), 0
  local list, nodes = writer.list, writer.baseline.nodes
  list[KIND], list[VARIABLES] = site.kind, site.settable
  writer.count, writer.adopts = VARIABLES, adopts
  for index = 1, site.settable do
    put(writer, site.names[index])
    put_value(writer, (select(index, ...)))
  end
  for index = 2, #nodes do
    size = size + put_changes(writer, nodes[index].object, nodes[index])
  end
  for _, object in ipairs(writer.fresh) do
    size = size + put_changes(writer, object, EMPTY)
  end
  list[SERIAL] = site.script.serial
  return writer, size
end

---@param writer gasket.FoldWriter
---@param base integer
---@param ordinal integer
---@param due integer
---@return integer position
---@return string note
local function send(writer, base, ordinal, due)
  for slot, code in next, writer.retyped do
    writer.codes[writer.numbers + slot] = code
  end
  local note = subtypes.pack(writer.codes, writer.numbers + writer.baseline.numbers)
  writer.list[DUE] = due
  local position =
    native.write_fold(writer.runtime.world, base, ordinal, writer.list, writer.count, note)
  put_writer_back(writer)
  return position, note
end

---Most loops can change nothing but a few numbers, so their last fold serves again with those.
---@param last gasket.LastFold
---@param at integer
---@param value any
---@param ... any
---@return boolean
local function renumber(last, at, value, ...)
  if at > last.count then
    return true
  elseif type(value) ~= "number" or subtypes.of(value) ~= subtypes.of(last[at]) then
    return false
  end
  last[at] = value
  return at == last.count or renumber(last, at + 2, ...)
end

---Cuts the journal back to the loop's baseline, and adds a fold.
---@param loop gasket.OpenLoop
---@param small integer Up to how many values the loop may look at in every round.
---@param ... any The loop's variables.
---@return integer? position The journal's size, or nil if something cannot be written.
---@return integer? due How many bytes must follow before the next fold.
function fold.write(loop, small, ...)
  local baseline = loop.baseline --[[@as gasket.Baseline]]
  local last = baseline.last_fold
  if last and renumber(last, VARIABLES + 2, ...) then
    last[SERIAL] = loop.script.serial
    local world = loop.runtime.world
    return native.write_fold(world, loop.base, loop.ordinal, last, last.count, last.note), 0
  end
  local writer, size = list_changes(loop, false, ...)
  if writer.failed then
    return nil
  end
  local due = size > small and size or 0
  local position, note = send(writer, loop.base, loop.ordinal, due)
  baseline.last_fold = nil
  if size == 0 and writer.objects == 0 and writer.numbers == loop.settable then
    baseline.last_fold = { count = writer.count, note = note, unpack(writer.list, 1, writer.count) }
  end
  return position, due
end

---Adds a fold to the journal's end, if anything has changed.
---@param site gasket.FoldSite
function fold.append(site)
  local serial = site.script.serial
  local writer = list_changes(site, true)
  if writer.failed then
    site.script.serial = serial
  elseif writer.count > VARIABLES then
    send(writer, (native.progress(site.runtime.world)), site.ordinal, 0)
  end
end

---@class gasket.FoldReader
---@field loop gasket.FoldSite
---@field list any[]
---@field at integer
---@field count integer
---@field note string
---@field numbers integer
---@field objects any[]

-- Stands for what an edited script no longer has.
local GONE = {}

---@param reader gasket.FoldReader
---@param kind? string
---@return any
local function take(reader, kind)
  reader.at = reader.at + 1
  local value = reader.list[reader.at]
  if reader.at > reader.count or (kind and type(value) ~= kind) then
    native.mismatch(reader.loop.runtime.world, "damaged")
  end
  return value
end

---@param reader gasket.FoldReader
---@return any
local function take_key(reader)
  local key = take(reader)
  if key == nil then
    return take(reader) == METATABLE and contents.METATABLE or contents.SEAL
  end
  return key
end

---@param reader gasket.FoldReader
---@param name any Of a variable that the loop has changed, and that the script no longer has.
local function note_dropped(reader, name)
  local dropped = reader.loop.runtime.dropped
  if dropped and type(name) == "string" then
    dropped[name] = true
  end
end

---@param reader gasket.FoldReader
---@return any
local function take_path(reader)
  local baseline, objects, from = reader.loop.baseline, reader.objects, take(reader, "number")
  ---@cast baseline gasket.Baseline
  ---@type gasket.Node?
  local node = from == 0 and baseline.nodes[1] or baseline.node_of[objects[from]]
  for _ = 1, take(reader, "number") do
    local key = take_key(reader)
    local holds_variables = node and type(node.object) ~= "table"
    node = node and node.values and baseline.node_of[node.values[key]]
    if holds_variables and not node then
      note_dropped(reader, key)
    end
    objects[#objects + 1] = node and node.object or GONE
  end
  return objects[#objects]
end

---@param reader gasket.FoldReader
---@param tag integer
---@return any
local function take_newcomer(reader, tag)
  if tag == NEW then
    return reader.loop.runtime.made {}
  elseif tag == HANDLE then
    return take(reader)
  end
  local path, script = {}, reader.loop.script
  for index = 1, take(reader, "number") do
    path[index] = take_key(reader)
  end
  return script.constants:follow(script.fn, path)
end

---@param reader gasket.FoldReader
---@return any
local function take_value(reader)
  local value = take(reader)
  if type(value) == "number" then
    reader.numbers = reader.numbers + 1
    return subtypes.restore(reader.note, reader.numbers, value)
  elseif value ~= nil then
    return value
  end
  local tag = take(reader, "number")
  if tag == NIL then
    return nil
  elseif tag == SEEN then
    return reader.objects[take(reader, "number")] or GONE
  elseif tag == OLD then
    return take_path(reader)
  end
  value = take_newcomer(reader, tag) or GONE
  reader.objects[#reader.objects + 1] = value
  return value
end

---@param reader gasket.FoldReader
---@param value any
---@return any
local function present(reader, value)
  if rawequal(value, GONE) then
    native.mismatch(reader.loop.runtime.world, "gone")
  end
  return value
end

---@param reader gasket.FoldReader
local function take_changes(reader)
  local runtime, object = reader.loop.runtime, take_value(reader)
  local node = reader.loop.baseline.node_of[object]
  local can_change = node and node.values or runtime.makers[object] == runtime[2]
  for _ = 1, take(reader, "number") do
    local key = take_key(reader)
    local value = take_value(reader)
    if can_change and not contents.set(object, runtime.sealed, key, present(reader, value)) then
      note_dropped(reader, key)
    end
  end
end

---@param reader gasket.FoldReader
local function restore_subtypes(reader)
  local nodes, sealed = reader.loop.baseline.nodes, reader.loop.runtime.sealed
  for index = 2, #nodes do
    local node = nodes[index]
    for key, slot in next, node.slots do
      local old = node.values[key]
      local new = subtypes.restore(reader.note, reader.numbers + slot, old)
      if subtypes.of(new) ~= subtypes.of(old) then
        contents.set(node.object, sealed, key, new)
      end
    end
  end
end

---Makes the changes again. What the script no longer has is passed over.
---@param loop gasket.FoldSite
---@param values any[] Of the loop's variables, which it changes.
---@param record gasket.native.Fold
---@return integer due
function fold.apply(loop, values, record)
  local count, note = record.count, record.note
  ---@type gasket.FoldReader
  local reader = {
    loop = loop,
    list = record.list,
    at = 0,
    count = count,
    note = note,
    numbers = 0,
    objects = {},
  }
  if take(reader) ~= loop.kind then
    native.mismatch(loop.runtime.world, "loop")
  end
  local due = take(reader, "number")
  loop.script.serial = take(reader, "number")
  for _ = 1, take(reader, "number") do
    local name = take(reader)
    local value, is_kept = take_value(reader), false
    for index = 1, loop.settable do
      if loop.names[index] == name then
        values[index], is_kept = present(reader, value), true
      end
    end
    if not is_kept then
      note_dropped(reader, name)
    end
  end
  while reader.at < count do
    take_changes(reader)
  end
  restore_subtypes(reader)
  return due
end

return fold

-- What the rules can do with a stand-in for a value of the host's. Each is a question to its tape.
local native = require "gasket.native"
local order = require "gasket.sandbox.order"
local tables = require "gasket.sandbox.tables"

local metatable_of, next, type = native.metatable, next, type

local DEEPEST_UNWRAPPED, DEEPEST_DATA = 6, 32

---@type table<any, gasket.Tape>
local tape_of = setmetatable({}, { __mode = "kv" })
local OF_TABLES, OF_OTHERS = tables.foreign, {}

---@param callee any
---@param ... any
---@return any ...
local function call(callee, ...)
  return callee(...)
end

---@param map table
---@return any[]
local function keys_of(map)
  local keys = {}
  for key in order.pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

---Gasket reads tables raw, whatever their metatables.
---@param value any
---@param depth? integer
---@return any
local function contents_of(value, depth)
  if type(value) ~= "table" or depth == DEEPEST_UNWRAPPED then
    return value
  end
  local copy = {}
  for key, member in next, value do
    copy[key] = type(member) ~= "function" and contents_of(member, (depth or 0) + 1) or nil
    if member == false then
      copy[key] = false
    end
  end
  return copy
end

-- stylua: ignore
local OPERATIONS = {
  __index = function(a, b) return a[b] end,
  __newindex = function(a, b, c) a[b] = c end,
  __len = function(a) return #a end,
  __unm = function(a) return -a end,
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
  __concat = function(a, b) return a .. b end,
  __eq = function(a, b) return a == b end,
  __lt = function(a, b) return a < b end,
  __le = function(a, b) return a <= b end,
  __tostring = tostring,
  __call = call,
  __contents = contents_of,
  keys = keys_of,
  insert = table.insert,
  remove = table.remove,
}
local COPIES = { __call = true, __contents = true, keys = true }

for event, perform in next, OPERATIONS do
  local function operation(first, ...)
    local tape = tape_of[first] or tape_of[...]
    if event == "__len" or event == "__unm" then
      -- Lua gives these their operand twice, or a nil, by its version.
      return tape:ask(event, false, perform, first)
    end
    return tape:ask(event, COPIES[event] or false, perform, first, ...)
  end
  OF_TABLES[event], OF_OTHERS[event] = operation, operation
end
OF_OTHERS.__contents = nil

---@param stand_in any
---@return gasket.Entity?
function OF_TABLES.__owner(stand_in)
  return tape_of[stand_in].owners[stand_in]
end
OF_OTHERS.__owner = OF_TABLES.__owner

---@param world gasket.World
---@param value table
---@param depth integer
---@return table? copy Nil unless it is plain data, in which entities' objects may be.
local function data_of(world, value, depth)
  if metatable_of(value) or depth == DEEPEST_DATA then
    return nil
  end
  local copy = {}
  for key, member in next, value do
    if type(member) == "table" and not native.owner_of(world, member) then
      member = data_of(world, member, depth + 1)
    end
    if member == nil or type(member) == "function" then
      return nil
    end
    copy[key] = member
  end
  return copy
end

---What a journal or a param takes of it.
---@param stand_in any
---@return table?
function OF_TABLES.__data(stand_in)
  local tape = tape_of[stand_in]
  return tape:ask("__data", true, function(real)
    return data_of(tape.world, real, 0)
  end, stand_in)
end

---@param map any
---@return function, any, any
function OF_TABLES.__pairs(map)
  local keys, at = OF_TABLES.keys(map) or {}, 0
  return function()
    at = at + 1
    if keys[at] ~= nil then
      return keys[at], map[keys[at]]
    end
  end,
    map,
    nil
end

---@param map any
---@param key any
---@return any, any
function OF_TABLES.next(map, key)
  local keys = OF_TABLES.keys(map) or {}
  local at = 0
  for place, other in ipairs(keys) do
    at = other == key and place or at
  end
  if keys[at + 1] ~= nil then
    return keys[at + 1], map[keys[at + 1]]
  end
  return nil
end

return {
  DEEPEST_UNWRAPPED = DEEPEST_UNWRAPPED,
  call = call,
  of_others = OF_OTHERS,
  tape_of = tape_of,
}

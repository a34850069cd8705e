-- Actions' arguments and results, as bytes that come back as the plain Lua data that went in.
local ffi = require "ffi"
local gasket = require "gasket"
local msgpack = require "msgpack"

local data = {}

local DEPTH = 64

---Undoes what msgpack adds (metatables, its null, 64-bit integers) and what Gasket does (params
---are userdata). An entity, an effect or a cast becomes its id.
---@param value any
---@param depth integer
---@return any
local function plain(value, depth)
  if type(value) == "userdata" then
    value = gasket.copy(value)
  end
  if value == nil then
    return nil
  elseif ffi.istype("int64_t", value) or ffi.istype("uint64_t", value) then
    return tonumber(value)
  elseif type(value) == "userdata" then
    return value.id
  elseif type(value) ~= "table" then
    return value
  elseif depth == 0 then
    error("a table holds itself, or is nested too deeply", 0)
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[plain(key, depth - 1)] = plain(item, depth - 1)
  end
  return copy
end

---Raises for what is not data, such as a function.
---@param ... any
---@return string
function data.pack(...)
  return msgpack.encode { select("#", ...), plain({ ... }, DEPTH) }
end

---@param bytes string
---@return any ...
function data.unpack(bytes)
  local packed = msgpack.decode(bytes)
  ---@diagnostic disable-next-line: deprecated
  return unpack(plain(packed[2], DEPTH), 1, packed[1])
end

return data

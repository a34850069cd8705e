-- A copy of all that a loop can change, as it stood at one of the loop's heads. A replay gets there
-- with tables and closures of its own, and takes the same baseline, so a fold can name each by its
-- path.
local contents = require "gasket.casts.contents"
local native = require "gasket.native"

local type = type

---@class gasket.Node
---@field object any
---@field parent? gasket.Node
---@field key? any
---@field values? table Nil for what the script cannot change, such as a handle.
---@field slots? table<any, integer> Each number's place among those of the whole baseline.

---@class gasket.Baseline
---@field nodes gasket.Node[] Those with values, the loop's variables first.
---@field node_of table<any, gasket.Node>
---@field numbers integer
---@field size integer How many values it has.
---@field last_fold? gasket.LastFold If that held only numbers.

---@class gasket.LastFold
---@field [integer] any
---@field count integer
---@field note string

local SCALARS = { number = true, string = true, boolean = true }

---@param runtime gasket.Runtime
---@param value any
---@return boolean
local function can_change(runtime, value)
  if type(value) == "table" then
    return runtime.makers[value] == runtime[2]
  end
  return type(value) == "function"
    and not runtime.sealed[value]
    and select(2, native.inspect(value)) == true
end

---@param runtime gasket.Runtime
---@param variables table
---@param most number
---@return gasket.Baseline? baseline Nil if it has more than `most` values, or some are out of
---reach.
return function(runtime, variables, most)
  local nodes, node_of, numbers, size = { { values = variables } }, {}, 0, 0
  for _, node in ipairs(nodes) do
    local keys, complete = contents.keys(node.values)
    if not complete then
      return nil
    end
    node.slots = {}
    for index = 1, #keys do
      local key = keys[index]
      local value = node.values[key]
      if type(value) == "number" then
        numbers = numbers + 1
        node.slots[key] = numbers
      elseif not SCALARS[type(value)] and not node_of[value] then
        local inner = { object = value, parent = node, key = key }
        node_of[value] = inner
        if can_change(runtime, value) then
          local values, count = contents.of(value, runtime.sealed, most - size)
          if not values then
            return nil
          end
          inner.values, size, nodes[#nodes + 1] = values, size + count + 1, inner
        elseif not runtime.sealed[value] and native.hides_state(value) then
          return nil
        end
      end
    end
  end
  return { nodes = nodes, node_of = node_of, numbers = numbers, size = size }
end

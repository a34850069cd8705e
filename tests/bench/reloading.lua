-- Reloading 1,000 definitions, against Lua compiling and running the same text.
local gasket = require "gasket"
local measure = require "measure"

local COUNT = 1000
local EFFECT = [[
effect "E%d" { duration = 6, period = 1, tags = { "Debuff.Fire" }, stacking = { limit = 3 },
  tick = { { "health", add = -%d } }, modifiers = { { "speed", percent = -10 } } }
]]
local ABILITY = [[
ability "A%d" { cost = { health = %d }, cooldown = 4, requires = { none = { "State.Stunned" } },
  activate = function(cast) cast:wait(0.5) cast:apply("E1", cast.target) end }
]]

local function source(amount)
  local parts = { 'attribute "health" { pool = true, base = 100 }\nattribute "speed" {}\n' }
  for i = 1, COUNT / 2 - 1 do
    parts[#parts + 1] = EFFECT:format(i, i == 1 and amount or 5) .. ABILITY:format(i, 5)
  end
  return table.concat(parts)
end

local versions = { source(1), source(2) }
local reloading = {}

function reloading.gasket()
  local current = 1
  local world = gasket.world {
    read = function()
      return versions[current]
    end,
  }
  assert(world:load_rules("rules.lua"))
  return function(count)
    for _ = 1, count do
      current = 3 - current
      measure.expect(#assert(world:reload()).changed, 1, "the definitions changed")
    end
  end
end

function reloading.lua_alone()
  return function(count)
    for _ = 1, count do
      local kept = {}
      local function definer(name)
        return function(fields)
          kept[#kept + 1] = { name, fields }
        end
      end
      local text = "local attribute, effect, ability = ... " .. versions[1]
      assert((rawget(_G, "loadstring") or load)(text))(definer, definer, definer)
      measure.expect(#kept, COUNT, "the definitions run")
    end
  end
end

return reloading

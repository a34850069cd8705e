local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "speed" { base = 10 }
  attribute "steps" {}
  effect "Swim" {
    duration = 20, %s
    modifiers = { { "speed", add = 5 } }, grants = "State.Fast",
    period = 1, tick = { { "steps", add = 1 } },
    stacking = { duration = "independent", keep = "each" },
  }
]]
local OLD, NEW = RULES:format 'active_when = "State.Wet",', RULES:format ""

describe("an inactive effect whose rule loses its active_when", function()
  local ways = {
    ["a reload"] = function(world)
      assert(world:load_rules("rules.lua", NEW))
      return world
    end,
    ["a restore"] = function(world)
      local later = worlds.new(NEW)
      assert(later:restore(world:save()))
      return later
    end,
    ["an import"] = function(world)
      local later = worlds.new(NEW)
      assert(later:import(world:find("otter"):export()))
      return later
    end,
  }

  for name, way in pairs(ways) do
    it("is active after " .. name, function()
      local world = worlds.new()
      assert(world:load_rules("rules.lua", OLD))
      local otter = world:spawn(nil, { name = "otter" })
      otter:apply "Swim"
      otter:apply "Swim"
      world:update(2)
      assert.equal(10, otter:get "speed")
      world = way(world)
      otter = world:find "otter"
      assert.is_true(otter:has "State.Fast")
      assert.equal(20, otter:get "speed")
      world:update(3)
      assert.equal(6, otter:get "steps")
    end)
  end
end)

-- One stack that several casts or auras hold.
local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" { base = 100 }
  attribute "power" { base = 10 }
  attribute "morale" {}
  effect "Beam" { duration = math.huge, period = 1, stacking = { limit = 1 },
    tick = { { "health", add = { source = "power", scale = -0.1, snapshot = true } } } }
  ability "Ray" {
    activate = function(cast) cast:hold("Beam", cast.target) cast:wait(cast.params.seconds) end }
  effect "Inspired" { duration = math.huge, stacking = { limit = 1 },
    modifiers = { { "morale", add = { source = "power" } } } }
  effect "Banner" { duration = math.huge,
    aura = { effect = "Inspired", linger = 1,
      targets = function() return { world:find "target" } end } }
]]

describe("a shared stack", function()
  local world, target, casters
  before_each(function()
    world, casters = worlds.new(RULES), {}
    target = world:spawn(nil, { name = "target" })
    for index, power in ipairs { 10, 30, 100 } do
      casters[index] = world:spawn(nil, { attributes = { power = power }, abilities = { "Ray" } })
    end
  end)

  it("passes to the newest cast that is left, and takes its snapshots", function()
    for index, seconds in ipairs { 9, 1.5, 0.5 } do
      casters[index]:activate("Ray", { target = target, params = { seconds = seconds } })
    end
    local restored = helpers.moved(world, RULES)
    world:update(2)
    restored:update(2)
    assert.same({ 100 - 3 - 1, casters[1] }, { target:get "health", target:effects()[1].source })
    assert.equal(world:hash(), restored:hash())
  end)

  it("passes to the highest level, if that is what it keeps", function()
    assert(
      world:load_rules("rules.lua", (RULES:gsub("limit = 1", 'limit = 1, keep = "highest_level"')))
    )
    for index, level in ipairs { 2, 1, 3 } do
      casters[index]:activate("Ray", { target = target, level = level, params = { seconds = 9 } })
    end
    casters[3]:cancel()
    assert.same({ casters[1], 2 }, { target:effects()[1].source, target:effects()[1].level })
  end)

  it("passes to an aura that is left when its source is destroyed, and only then", function()
    for _, caster in ipairs(casters) do
      caster:apply "Banner"
    end
    casters[2]:destroy()
    assert.equal(100, target:get "morale")
    casters[3]:destroy()
    assert.equal(10, target:get "morale")
    casters[1]:set_base("power", 12)
    assert.equal(12, target:get "morale")
  end)
end)

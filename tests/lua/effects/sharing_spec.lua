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

describe("an effect that one cast holds", function()
  it("keeps the source that the cast gave it", function()
    local world = worlds.new(RULES .. [[ability "Borrow" { activate = function(cast)
      cast:hold("Inspired", cast.owner, { source = cast.target })
      cast:wait(5)
    end }]])
    local e = world:spawn(nil, { abilities = { "Borrow" } })
    local patron = world:spawn(nil, { attributes = { power = 70 } })
    e:activate("Borrow", { target = patron })
    assert.same({ 70, patron }, { e:get "morale", e:effects()[1].source })
  end)
end)

describe("a shared stack whose holders ask for different things", function()
  local MARKS = [[
    attribute "morale" {}
    effect "Mark" { duration = math.huge, stacking = { limit = 1 },
      modifiers = { { "morale", add = { param = "n", default = 1 } } } }
    ability "Paint" { reactivate = "parallel", activate = function(cast)
      cast:wait(cast.params.delay or 0)
      cast:hold("Mark", cast.owner, { level = cast.params.n, params = { n = cast.params.n } })
      cast:wait(math.huge)
    end }
    effect "Flag" { duration = math.huge,
      aura = { effect = "Mark", linger = 5, targets = function(fx) return { fx.target } end } }
  ]]
  local world, e
  before_each(function()
    world = worlds.new(MARKS)
    e = world:spawn(nil, { abilities = { "Paint" } })
  end)
  local function paint(n, delay)
    local cast = assert(e:activate("Paint", { params = { n = n, delay = delay } }))
    world:update(0.25)
    return cast
  end
  local function mark(entity)
    return { entity:get "morale", entity:effects("Mark")[1].level }
  end

  it("takes the level and params of the hold that is left", function()
    paint(3)
    paint(7):cancel()
    assert.same({ 3, 3 }, mark(e))
  end)

  it("goes by the age of the holds, not of the casts, after a restore too", function()
    paint(3, 1)
    paint(5)
    world:update(1)
    paint(7)
    for _, entity in ipairs { e, helpers.moved(world, MARKS):entity(e.id) } do
      entity:casts()[3]:cancel()
      assert.same({ 3, 3 }, mark(entity))
    end
  end)

  it("passes between two auras on one entity", function()
    e:apply("Flag", { level = 2, params = { n = 2 } })
    local newer = e:apply("Flag", { level = 4, params = { n = 4 } })
    assert.same({ 4, 4 }, mark(e))
    newer:remove()
    assert.same({ 2, 2 }, mark(e))
  end)

  it("is the new holder's if it was only lingering, whatever `keep` says", function()
    assert(world:load_rules("rules.lua", (MARKS:gsub("limit = 1", 'limit = 1, keep = "first"'))))
    e:apply("Flag", { level = 2, params = { n = 2 } }):remove()
    paint(7)
    assert.same({ 7, 7 }, mark(e))
  end)
end)

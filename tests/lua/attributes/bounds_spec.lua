local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local random = require "tests.lua.support.random"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "max_health" { base = 100 }
  attribute "health" { pool = true, min = 0, max = "max_health" }
  attribute "max_mana" { base = 100 }
  attribute "mana" { pool = true, min = 0, max = "max_mana", on_max_change = "ratio" }
  attribute "rage" { pool = true, base = 0, min = 0, max = 100 }
  attribute "cap" { base = 100 }
  attribute "speed" { base = 80, min = 10, max = "cap" }
  effect "Change" { instant = { { "health", add = { param = "by" } } } }
  effect "PoolFirst" { instant = { { "health", add = 10 }, { "max_health", add = 10 } } }
  effect "MaxFirst" { instant = { { "max_health", add = 10 }, { "health", add = 10 } } }
  effect "Expand" { instant = { { "max_mana", add = 100 }, { "mana", add = -10 } } }
  effect "Giant" { duration = math.huge, modifiers = { { "max_health", add = 50 } } }
]]

local world, e
before_each(function()
  world = worlds.new(RULES)
  e = world:spawn()
end)

describe("bounds", function()
  it("clamp the value and leave the base alone", function()
    e:set_modifier("mud", { "cap", override = 20, duration = 5 })
    assert.same({ 20, 80 }, { e:get "speed", e:base "speed" })
    world:update(5)
    assert.equal(80, e:get "speed")
    e:set_base("speed", -5)
    assert.same({ 10, -5 }, { e:get "speed", e:base "speed" })
  end)

  it("hold against an override and in a context", function()
    e:set_modifier("haste", { "speed", override = 500, context = "Sprint" })
    assert.equal(100, e:get("speed", { tags = { "Sprint" } }))
  end)

  it("report no change while the clamped value stands", function()
    e:set_base("speed", 150)
    local log = events.record(e, { "attribute" })
    e:set_base("speed", 200)
    assert.same({}, log:take())
  end)
end)

describe("a pool", function()
  it("starts full unless it has a base", function()
    assert.same({ 100, 0 }, { e:get "health", e:get "rage" })
    assert.equal(40, world:spawn(nil, { attributes = { health = 40 } }):get "health")
  end)

  it("fills after the starting effects", function()
    assert.equal(150, world:spawn(nil, { effects = { "Giant" } }):get "health")
  end)

  it("keeps no overheal and no overkill", function()
    e:set_base("health", 90)
    for _, step in ipairs { { 50, 100 }, { -10, 90 }, { -500, 0 }, { 10, 10 } } do
      e:apply("Change", { params = { by = step[1] } })
      assert.same({ step[2], step[2] }, { e:get "health", e:base "health" })
    end
  end)

  for _, name in ipairs { "PoolFirst", "MaxFirst" } do
    it("grows with its maximum in one effect: " .. name, function()
      local log = events.record(e, { "attribute" })
      e:apply(name)
      assert.same({ "attribute #1 max_health 110 100", "attribute #1 health 110 100" }, log:take())
    end)
  end

  it("gains nothing from equipping and unequipping", function()
    e:set_base("health", 50)
    for _ = 1, 100 do
      e:set_modifier("belt", { "max_health", add = 20 })
      e:remove_modifiers "belt"
    end
    assert.same({ 50, 100 }, { e:get "health", e:get "max_health" })
  end)

  it("loses for good what a lower maximum cuts off", function()
    e:set_modifier("curse", { "max_health", add = -60, duration = 1 })
    world:update(1)
    assert.equal(40, e:get "health")
  end)

  it("is not cut while one item takes another's place", function()
    e:set_modifiers("belt", { { "max_health", add = 20 } })
    e:set_base("health", 120)
    e:set_modifiers("belt", { { "max_health", add = 30 } })
    assert.equal(120, e:get "health")
  end)
end)

describe("a pool that keeps its ratio", function()
  it("scales with its maximum", function()
    e:set_base("mana", 50)
    e:set_base("max_mana", 300)
    assert.equal(150, e:get "mana")
  end)

  it("lands hits before it is rescaled", function()
    e:set_base("mana", 50)
    e:apply "Expand"
    assert.equal(80, e:get "mana")
  end)

  it("gives back the exact value when the maximum returns", function()
    local dice = random(2)
    for _ = 1, 300 do
      local mana = dice:integer(1, 9999) / 101
      e:set_base("mana", mana)
      e:set_modifier("a", { "max_mana", multiply = dice:integer(1, 999) / 37 })
      e:set_modifier("b", { "max_mana", add = dice:integer(1, 999) / 7 })
      e:remove_modifiers "a"
      e:remove_modifiers "b"
      assert.equal(mana, e:get "mana")
    end
  end)

  it("comes back from a maximum of zero", function()
    e:set_base("mana", 25)
    e:set_modifier("drain", { "max_mana", override = 0, duration = 1 })
    assert.equal(0, e:get "mana")
    world:update(1)
    assert.equal(25, e:get "mana")
  end)
end)

describe("a batch", function()
  it("clamps pools and runs handlers only at its end", function()
    local log = events.record(e, { "attribute" })
    world:batch(function()
      e:add_base("health", 50)
      world:batch(function()
        e:add_base("health", -70)
      end)
      assert.same({}, log:take())
    end)
    assert.same({ "attribute #1 health 80 100" }, log:take())
  end)

  it("reports nothing for changes that cancel out", function()
    local log = events.record(e)
    world:batch(function()
      e:set_base("max_health", 10)
      e:add_tag "Busy"
      e:set_base("max_health", 100)
      e:remove_tag "Busy"
    end)
    assert.same({}, log:take())
    assert.equal(100, e:get "health")
  end)

  it("fills a new entity's pools at its spawn, and keeps and reports what follows", function()
    local log = events.record(world, { "attribute" })
    world:batch(function()
      e = world:spawn()
      e:add_base("health", -30)
      assert.equal(70, e:get "health")
      e:set_modifier("belt", { "max_health", add = 50 })
    end)
    assert.same({ 70, 150 }, { e:get "health", e:get "max_health" })
    assert.same({ "attribute #2 max_health 150 100", "attribute #2 health 70 100" }, log:take())
  end)

  it("does not rescale a ratio pool that is set after its maximum", function()
    world:define("attribute", "guard", { pool = true, max = "max_health", on_max_change = "ratio" })
    e:add_attribute "guard"
    for _, case in ipairs { { max = 200, guard = 150 }, { max = 400, guard = 150 } } do
      world:batch(function()
        e:set_base("max_health", case.max)
        e:set_base("guard", case.guard)
      end)
      assert.equal(case.guard, e:get "guard")
    end
    e:set_base("max_health", 200)
    assert.equal(75, e:get "guard")
  end)

  it("passes an error on, keeps what was done, and is over", function()
    local log = events.record(e, { "attribute" })
    check.raises(function()
      world:batch(function()
        e:add_base("health", -500)
        error "half way"
      end)
    end, "half way")
    e:add_base("health", 5)
    assert.same({ "attribute #1 health 0 100", "attribute #1 health 5 0" }, log:take())
  end)
end)

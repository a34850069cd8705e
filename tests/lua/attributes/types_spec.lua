local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "speed" { base = 100 }
  attribute "gold" { type = "integer" }
  attribute "nearest" { type = "integer" }
  attribute "floor" { type = "integer", round = "floor" }
  attribute "ceil" { type = "integer", round = "ceil" }
  attribute "visible" { type = "boolean", base = true }
  attribute "team" { type = "string", base = "red" }
  effect "Charm" { duration = 2,
    modifiers = { { "team", override = "blue" }, { "visible", override = false } } }
]]

local number_type = math.type

describe("attribute types", function()
  local world, e
  before_each(function()
    world = worlds.new(RULES)
    e = world:spawn()
  end)

  it("rounds an integer once, at the end", function()
    e:set_base("floor", 100)
    e:set_modifier("a", { "floor", percent = 15 })
    assert.equal(115, e:get "floor")
    e:set_base("floor", 1)
    e:set_modifier("a", { "floor", multiply = 1.5 })
    e:set_modifier("b", { "floor", multiply = 2, stage = 1 })
    assert.equal(3, e:get "floor")
  end)

  for name, results in pairs { nearest = { 3, -3 }, floor = { 2, -3 }, ceil = { 3, -2 } } do
    it("rounds halves by " .. name, function()
      e:set_modifier("half", { name, multiply = 0.5 })
      for index, base in ipairs { 5, -5 } do
        e:set_base(name, base)
        assert.equal(results[index], e:get(name))
      end
    end)
  end

  it("raises on integer overflow and changes nothing", function()
    e:set_base("gold", 2 ^ 62)
    check.raises(function()
      e:add_base("gold", 2 ^ 62)
    end, "overflow", "gold")
    for _, modifier in ipairs { { "gold", add = 2 ^ 62 }, { "gold", multiply = 4 } } do
      check.raises(function()
        e:set_modifier("greed", modifier)
      end, "overflow", "gold")
    end
    assert.equal(2 ^ 62, e:get "gold")
    assert.same({}, e:modifiers "gold")
  end)

  it("rounds the product that was meant, not its floating-point error", function()
    for _, case in ipairs {
      { "floor", 100, 1.15, 115 },
      { "ceil", 100, 1.1, 110 },
      { "nearest", 50, 1.15, 58 },
      { "floor", 100, 1.1499999, 114 },
    } do
      e:set_base(case[1], case[2])
      e:set_modifier("charm", { case[1], multiply = case[3] })
      assert.equal(case[4], e:get(case[1]))
    end
  end)

  if number_type then
    it("adds integers exactly past 2^53", function()
      e:set_base("gold", tonumber "9007199254740993")
      e:set_modifier("gift", { "gold", add = 2 })
      assert.equal("9007199254740995", tostring(e:get "gold"))
      e:add_base("gold", 2)
      assert.equal("9007199254740997", tostring(e:get "gold"))
    end)

    it("keeps a large integer exact through a whole scale and offset", function()
      world:define("attribute", "debt", {
        type = "integer",
        derive = { from = "gold", scale = -3, offset = 1 },
      })
      e:add_attribute "debt"
      e:set_base("gold", tonumber "9007199254740993")
      assert.equal("-27021597764222978", tostring(e:get "debt"))
      check.raises(function()
        e:set_base("gold", tonumber "4000000000000000000")
      end, "debt", "overflow")
      assert.equal("9007199254740993", tostring(e:get "gold"))
    end)

    it("gives floats for numbers, and integers for integers, counts and whole params", function()
      e:set_base("speed", 3)
      e:set_base("gold", 3.0)
      local fx = e:apply("Charm", { params = { whole = 2.0, part = 2.5 } })
      for _, float in ipairs { e:get "speed", e:base "speed", fx.params.part } do
        assert.equal("float", number_type(float))
      end
      for _, whole in ipairs { e:get "gold", e.id, fx.stacks, fx.params.whole, e:tag_count "A" } do
        assert.equal("integer", number_type(whole))
      end
    end)
  end

  it("overrides booleans and strings, false included", function()
    local log = events.record(e, { "attribute" })
    e:apply "Charm"
    assert.same({ "blue", false }, { e:get "team", e:get "visible" })
    assert.same({ "red", true }, { e:base "team", e:base "visible" })
    assert.same({ "attribute #1 team blue red", "attribute #1 visible false true" }, log:take())
    world:update(2)
    assert.same({ "red", true }, { e:get "team", e:get "visible" })
  end)

  it("takes only overrides on booleans and strings", function()
    for _, name in ipairs { "visible", "team" } do
      for _, op in ipairs { "add", "percent", "multiply", "min", "max" } do
        check.raises(function()
          e:set_modifier("key", { name, [op] = 1 })
        end, name)
      end
      check.raises(function()
        e:add_base(name, 1)
      end, name)
      assert.same({}, e:modifiers(name))
    end
    worlds.rejects(
      RULES .. 'effect "Bad" { duration = 1, modifiers = { { "team", add = 1 } } }',
      "rules.lua:10",
      "Bad",
      "team"
    )
  end)

  it("refuses a value of the wrong type", function()
    for name, wrong in pairs { speed = "5", gold = 1.5, visible = 0, team = 7 } do
      local before = e:get(name)
      check.raises(function()
        e:set_base(name, wrong)
      end, name)
      assert.equal(before, e:get(name))
    end
    check.raises(function()
      e:set_modifier("key", { "speed", override = true })
    end, "speed")
  end)

  it("refuses numbers that are not finite", function()
    for _, wrong in ipairs { 0 / 0, math.huge, -math.huge } do
      for _, call in ipairs { "set_base", "add_base" } do
        check.raises(function()
          e[call](e, "speed", wrong)
        end, "finite")
      end
      check.raises(function()
        e:set_modifier("key", { "speed", add = wrong })
      end, "finite")
    end
    assert.equal(100, e:get "speed")
  end)

  it("refuses a result that is not finite", function()
    e:set_base("speed", 1e308)
    check.raises(function()
      e:add_base("speed", 1e308)
    end, "speed")
    check.raises(function()
      e:set_modifier("key", { "speed", multiply = 10 })
    end, "speed")
    assert.equal(1e308, e:get "speed")
  end)

  it("names the nearest attribute for an unknown one", function()
    for _, call in ipairs { "get", "base", "explain", "modifiers", "add_attribute" } do
      check.raises(function()
        e[call](e, "sped")
      end, '"sped"', '"speed"')
    end
  end)

  it("rejects definitions that make no sense", function()
    for _, fields in ipairs {
      "min = 10, max = 5",
      'type = "integer", base = 1.5',
      'type = "string", base = 1',
      'type = "boolean", min = 0',
      'type = "float"',
      "base = 0 / 0",
      'max = "nothing"',
      'derive = { from = "nothing" }',
      'calculate = "nothing"',
    } do
      worlds.rejects('\nattribute "odd" { ' .. fields .. " }", "rules.lua:2", '"odd"')
    end
  end)
end)

local random = require "tests.lua.support.random"
local worlds = require "tests.lua.support.worlds"

local function unit(base)
  return worlds.new('attribute "stat" {}'):spawn(nil, { attributes = { stat = base } })
end

-- The value of a base under modifiers that are set one after another, each under its own key.
local function value(base, modifiers)
  local e = unit(base)
  for index, modifier in ipairs(modifiers) do
    modifier[1] = "stat"
    e:set_modifier("key" .. index, modifier)
  end
  return e:get "stat", e
end

local function each_order(list, visit, from)
  from = from or 1
  if from == #list then
    return visit(list)
  end
  for index = from, #list do
    list[from], list[index] = list[index], list[from]
    each_order(list, visit, from + 1)
    list[from], list[index] = list[index], list[from]
  end
end

describe("the formula", function()
  it("gives one result in whatever order the modifiers came", function()
    local orders = 0
    each_order(
      { { add = 20 }, { percent = 50 }, { percent = 50 }, { multiply = 2 } },
      function(list)
        orders = orders + 1
        assert.equal(480, (value(100, list)))
      end
    )
    assert.equal(24, orders)
  end)

  it("compounds multipliers", function()
    assert.equal(225, (value(100, { { multiply = 1.5 }, { multiply = 1.5 } })))
  end)

  it("takes several operations from one modifier", function()
    assert.equal(330, (value(100, { { add = 10, percent = 50, multiply = 2 } })))
  end)

  it("skips a step that has no modifiers", function()
    -- Times 100 and divided by 100, this number does not come back the same.
    local base = 0.007
    assert.is_true(base * 100 / 100 ~= base)
    assert.equal(base, (value(base, { { multiply = 1 } })))
  end)

  it("runs each stage on the result of the last", function()
    assert.equal(42, (value(2, { { add = 8, percent = 200, stage = 1 }, { percent = 200 } })))
    assert.equal(21, (value(10, { { add = 1 }, { multiply = 2, stage = -1 } })))
  end)

  it("applies the override, then every floor, then every cap", function()
    assert.equal(7, (value(100, { { override = 7 }, { add = 50 } })))
    assert.equal(20, (value(100, { { min = 20 }, { min = 10 }, { override = 7 } })))
    assert.equal(15, (value(1, { { max = 15 }, { max = 18 }, { min = 20 } })))
  end)

  it("lets a later stage build on an override or pass a cap", function()
    assert.equal(12, (value(100, { { override = 7 }, { add = 5, stage = 1 } })))
    assert.equal(55, (value(100, { { max = 50 }, { add = 5, stage = 1 } })))
  end)

  it("prefers the newest override, zero included", function()
    local result, e = value(1, { { override = 10 }, { override = 11 }, { override = 0 } })
    assert.equal(0, result)
    e:remove_modifiers "key2"
    assert.equal(0, e:get "stat")
    e:remove_modifiers "key3"
    assert.equal(10, e:get "stat")
  end)

  it("prefers a higher priority to a newer override", function()
    assert.equal(10, (value(1, { { override = 10, priority = 1 }, { override = 11 } })))
  end)

  it("does not drift however often multipliers come and go", function()
    local e, dice = unit(100), random(1)
    local factors = { 1.1, 0.7, 0 }
    for _ = 1, 10000 do
      for _, factor in ipairs(dice:shuffle(factors)) do
        e:set_modifier("x" .. factor, { "stat", multiply = factor })
      end
      for _, factor in ipairs(dice:shuffle(factors)) do
        e:remove_modifiers("x" .. factor)
      end
    end
    assert.equal(100, e:get "stat")
  end)
end)

describe("a group", function()
  it("counts its strongest bonus and strongest penalty, while the rest wait", function()
    local result, e = value(100, {
      { add = 10, group = "song" },
      { add = 30, group = "song" },
      { add = -5, group = "song" },
      { add = -2, group = "song" },
      { add = 1 },
    })
    assert.equal(126, result)
    e:remove_modifiers "key2"
    e:remove_modifiers "key3"
    assert.equal(109, e:get "stat")
  end)

  it("takes a multiplier under 1 for a penalty", function()
    local list = {}
    for index, factor in ipairs { 2, 3, 0.5, 0.25 } do
      list[index] = { multiply = factor, group = "song" }
    end
    assert.equal(75, (value(100, list)))
  end)

  it("counts one of two equals", function()
    assert.equal(110, (value(100, { { add = 10, group = "a" }, { add = 10, group = "a" } })))
  end)

  it("is separate for each name, operation and stage", function()
    local result = value(100, {
      { add = 10, group = "a" },
      { add = 10, group = "b" },
      { percent = 50, group = "a" },
      { add = 1, group = "a", stage = 1 },
    })
    assert.equal(181, result)
  end)

  it("passes over a stronger member whose condition fails", function()
    local result, e =
      value(100, { { add = 10, group = "a" }, { add = 30, group = "a", when = "Brave" } })
    assert.equal(110, result)
    e:add_tag "Brave"
    assert.equal(130, e:get "stat")
  end)
end)

describe("a context", function()
  it("makes a modifier count only in a read whose tags match", function()
    local plain, e = value(100, {
      { percent = 20, context = "Fire" },
      { percent = 30, context = { "Fire", "Spell" } },
    })
    assert.equal(100, plain)
    assert.equal(120, e:get("stat", { tags = { "Fire", "Attack" } }))
    assert.equal(150, e:get("stat", { tags = { "Fire.Blue", "Spell" } }))
    assert.equal(100, e:get("stat", { tags = { "Spell" } }))
  end)

  it("is not satisfied by the tags that the entity holds", function()
    local _, e = value(100, { { add = 1, context = "Fire" } })
    e:add_tag "Fire"
    assert.equal(100, e:get "stat")
  end)

  it("defaults to the effect's tags in a magnitude or an execution", function()
    local world = worlds.new [[
      attribute "damage" { base = 100 }
      attribute "taken" {}
      effect "Table" { tags = { "Fire" }, instant = { { "taken", add = { source = "damage" } } } }
      effect "Function" { tags = { "Fire" },
        instant = { { "taken", add = function(fx) return fx.source:get("damage") end } } }
      effect "Execution" { tags = { "Fire" },
        instant = function(fx) fx:change("taken", fx.source:get("damage")) end }
    ]]
    local mage = world:spawn()
    mage:set_modifier("ring", { "damage", percent = 20, context = "Fire" })
    for _, name in ipairs { "Table", "Function", "Execution" } do
      local orc = world:spawn()
      orc:apply(name, { source = mage })
      assert.equal(120, orc:get "taken", name)
    end
  end)
end)

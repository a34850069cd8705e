local check = require("tests.lua.support.check")
local child = require "tests.lua.support.child"
local events = require("tests.lua.support.events")
local gasket = require("gasket")
local project = require("tests.lua.rules.support.project")
local worlds = require("tests.lua.support.worlds")

describe("gasket", function()
  it("has a version", function()
    assert.matches("^%d+%.%d+%.%d+$", gasket.version)
  end)

  for _, case in ipairs({
    { 5, "the options must be a table" },
    { { sed = 1 }, 'unknown field "sed" (did you mean "seed"?)' },
    { { seed = 1.5 }, "seed must be a whole number" },
    { { seed = "1" }, "seed must be a number" },
    { { budget = 0 }, "budget must be" },
    { { budget = true }, "budget must be" },
    { { read = "rules" }, "read must be a function" },
    { { host = print }, "host must be a table" },
  }) do
    it("refuses a world when " .. case[2], function()
      check.raises(function()
        gasket.world(case[1])
      end, "host_calls_spec.lua:", case[2])
    end)
  end
end)

describe("world:define", function()
  it("adds each kind of definition during play", function()
    local world = worlds.new()
    assert.is_true(world:define("attribute", "power", { base = 10, calculate = "sequential" }))
    local e = world:spawn()
    world:define("tags", { "Angry" })
    world:define("curve", "Growth", { 2, 4 })
    world:define("condition", "angry", function(unit)
      return unit:has("Angry")
    end)
    local bonus = { "power", add = { curve = "Growth" }, when = { condition = "angry" } }
    world:define("effect", "Rage", { duration = 4, grants = "Angry", modifiers = { bonus } })
    world:define("ability", "Roar", { applies = "Rage" })
    world:define("adjust", "duration", function(value)
      return value * 2
    end)
    e:grant("Roar")
    assert(e:activate("Roar"))
    assert.same({ 12, 8 }, { e:get("power"), e:effects()[1].remaining })
  end)

  it("can redirect a tag", function()
    local world = worlds.new('tags { "Old" }')
    local e = world:spawn()
    world:define("tags", { "New", redirects = { Older = "New" } })
    e:add_tag("Older")
    assert.same({ "New" }, e:tags())
  end)

  it("outlasts reloads, and runs no rule file", function()
    local rules = project.loaded('host.keep("ran") attribute "power" { base = 1 }')
    rules.world:define("effect", "Gift", { duration = 9, modifiers = { { "power", add = 5 } } })
    assert.same({ "ran" }, rules.kept)
    local e = rules.world:spawn()
    e:apply("Gift")
    assert.equal('changed: attribute "power"', tostring(rules:edit("1", "2"):reload()))
    assert.equal(7, e:get("power"))
    rules
      :edit("host", 'effect "Gift" {} host')
      :reload_fails({ "host_calls_spec.lua:", "rules.lua:1" })
  end)

  it("raises every mistake and adds nothing", function()
    local world = worlds.new('attribute "power" {} effect "Old" {}')
    check.raises(function()
      world:define("effect", "New", { chanse = 1, instant = { { "powr", add = 1 } } })
    end, "host_calls_spec.lua:", '"chance"', '"power"')
    check.raises(function()
      world:define("effect", "Old", {})
    end, "already defined at rules.lua:1")
    check.raises(function()
      world:define("efect", "New", {})
    end, 'did you mean "effect"')
    assert.same({ "Old" }, events.names(world:definitions("effect")))
    assert.is_true(world:define("effect", "New", {}))
  end)
end)

describe("definitions", function()
  local RULES = [[
effect "Zap" { duration = 2, tags = "Shock", data = { icon = "zap.png" } }
effect "Ache" {}
curve "Growth" { [1] = 10, [5] = 30, data = { unit = "hp" } }
condition "always" (function() return true end)]]

  it("can be read back with their data and place", function()
    local world = worlds.new(RULES)
    local expected = { kind = "effect", name = "Zap", file = "rules.lua", line = 1 }
    expected.duration, expected.tags, expected.data = 2, { "Shock" }, { icon = "zap.png" }
    assert.same(expected, world:definition("effect", "Zap"))
    assert.equal(30, world:definition("curve", "Growth")[5])
    assert.is_true(world:definition("condition", "always").fn())
    assert.is_nil(world:definition("effect", "Nothing"))
    assert.same({ "Zap", "Ache" }, events.names(world:definitions("effect")))
  end)

  it("are not changed by writing to what was read", function()
    local world = worlds.new(RULES)
    world:definition("effect", "Zap").tags[1] = "Other"
    assert(world:load_rules("more.lua", ""))
    assert.is_true(world:spawn():apply("Zap"):has("Shock"))
  end)

  it("need a known kind, a name and a colon", function()
    local world = worlds.new(RULES)
    check.raises(function()
      world:definitions("effects")
    end, "host_calls_spec.lua:", 'did you mean "effect"')
    check.raises(function()
      world:definition("effect")
    end, "the name must be a string")
    check.raises(function()
      world.definitions("effect")
    end, "colon")
  end)

  it("take lists of filters, levels and params in their short forms", function()
    local world = worlds.new([[
      attribute "power" {}
      effect "Boost" { duration = 9, modifiers = { { "power", add = { param = "by" } } } }
      effect "Fire" { duration = 1, tags = "Hot" } effect "Ice" { duration = 1 } effect "Rain" {}
      effect "Ward" { duration = 9, immunity = { { tags = "Hot" }, "Ice" } }
      ability "Slash" {} ability "Pray" { applies = { "Boost", params = { by = 1 } } }
      archetype "Knight" { attributes = { "power" },
        abilities = { { "Slash", level = 3 }, { name = "Pray", level = 2 } },
        effects = { "Ward", { name = "Boost", params = { by = 4 } } } }]])
    local knight = world:spawn("Knight")
    assert.same({ 4, 3 }, { knight:get("power"), knight:ability("Slash").level })
    assert.equal(2, knight:activate("Pray").level)
    assert.equal(5, knight:get("power"))
    check.refused("immune", knight:apply("Fire"))
    check.refused("immune", knight:apply("Ice"))
    assert.is_true(knight:apply("Rain"))
  end)
end)

describe("a host without Lua's debug and io libraries", function()
  it("can load and reload rules", function()
    local script = [[
      debug, io = nil, nil
      local world = require('gasket').world()
      local function rules(n)
        return ('local n = %d effect [=[E]=] { chance = function() return n end }'):format(n)
      end
      assert(world:load_rules('rules.lua', rules(1)))
      print(world:load_rules('rules.lua', rules(0)), (world:load_rules('disk.lua')))]]
    local output = child.lua("-e", script)
    assert.equal('changed: effect "E"\tnil\n', output)
  end)
end)

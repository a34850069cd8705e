local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

describe("a derived attribute", function()
  it("follows its source at once", function()
    local world = worlds.new [[
      attribute "max_health" { derive = { from = "strength", scale = 100 } }
      attribute "strength" { base = 3 }
    ]]
    local e = world:spawn()
    assert.equal(300, e:get "max_health")
    e:set_modifier("potion", { "strength", add = 2, duration = 5 })
    assert.equal(500, e:get "max_health")
    world:update(5)
    assert.equal(300, e:get "max_health")
  end)

  it("has a computed base that takes modifiers and cannot be set", function()
    local e = worlds
      .new([[
        attribute "a" { base = 3 }
        attribute "b" { derive = { from = "a", scale = 2, offset = 4 } }
      ]])
      :spawn()
    e:set_modifier("key", { "b", percent = 50 })
    check.raises(function()
      e:set_base("b", 1)
    end, '"b"', "derive")
    assert.same({ 10, 15 }, { e:base "b", e:get "b" })
  end)

  it("settles in dependency order, with one change for each attribute", function()
    local world = worlds.new [[
      attribute "a_sum" { derive = function(e) return e:get("left") + e:get("right") end }
      attribute "left" { derive = { from = "root", scale = 2 } }
      attribute "right" { derive = function(e) return e:get("left") + e:get("root") end }
      attribute "root" { base = 1 }
    ]]
    local e = world:spawn()
    local log = events.record(e, { "attribute" })
    e:set_base("root", 2)
    assert.same({
      "attribute #1 root 2 1",
      "attribute #1 left 4 2",
      "attribute #1 right 6 3",
      "attribute #1 a_sum 10 5",
    }, log:take())
  end)

  it("runs again only when something that it last read changes", function()
    local world, log = worlds.logged [[
      attribute "sword" { base = 1 }
      attribute "bow" { base = 2 }
      attribute "damage" { derive = function(e)
        host.log("ran")
        return e:get(e:has("Ranged") and "bow" or "sword")
      end }
    ]]
    local e = world:spawn()
    log:take()
    e:set_base("bow", 5)
    e:add_tag "Other"
    world:update(1)
    assert.equal(1, e:get "damage")
    assert.same({}, log:take())
    e:add_tag "Ranged.Long"
    assert.equal(5, e:get "damage")
    log:take()
    e:set_base("sword", 9)
    assert.same({}, log:take())
    e:set_base("bow", 6)
    assert.same({ "ran" }, log:take())
  end)

  -- Each way of reading state, with a change that makes it go from 0 to 1.
  for read, change in pairs {
    ['e:base("other")'] = 'e:set_base("other", 1)',
    ['e:get("other", { tags = { "A" } })'] = [[
      e:set_modifier("k", { "other", add = 1, context = "A" })
    ]],
    ['#e:modifiers("other")'] = 'e:set_modifier("k", { "other", add = 0 })',
    ['e:has_attribute("extra") and 1 or 0'] = 'e:add_attribute("extra")',
    ['e:get("extra")'] = 'e:add_attribute("extra", 1)',
    ["e.level - 1"] = "e:set_level(2)",
    ['e:tag_count("A")'] = 'e:add_tag("A.B")',
    ['e:has_exact("A") and 1 or 0'] = 'e:add_tag("A")',
    ["#e:tags()"] = 'e:add_tag("A")',
    ["#e:effects()"] = 'e:apply("Mark")',
    ["(e:effects()[1] or { stacks = 1 }).stacks - 1"] = 'e:apply("Mark") e:apply("Mark")',
    ["#e:abilities() - 1"] = 'e:grant("Spare")',
    ["#e:casts()"] = 'e:activate("Channel")',
    ['1 - e:charges("Channel")'] = 'e:activate("Channel")',
    ['#world:entities("Ally")'] = 'world:spawn("Prop"):add_tag("Ally")',
    ['world:find("boss") and 1 or 0'] = 'world:spawn("Prop", { name = "boss" })',
  } do
    it("tracks " .. read, function()
      local world = worlds.new(([[
        attribute "other" {}
        attribute "extra" {}
        attribute "watcher" { derive = function(e) return %s end }
        effect "Mark" { duration = 5, stacking = {} }
        ability "Spare" {}
        ability "Channel" { cooldown = 5, activate = function(cast) cast:wait(5) end }
        archetype "Unit" { attributes = { "other", "watcher" }, abilities = { "Channel" } }
        archetype "Prop" {}
        on("event", function(e) %s end)
      ]]):format(read, change))
      local e = world:spawn "Unit"
      assert.equal(0, e:get "watcher")
      e:send "Change"
      assert.equal(1, e:get "watcher")
    end)
  end

  it("sees what only the host knows after invalidate", function()
    local host = { weather = 1 }
    local e = worlds
      .logged('attribute "grip" { derive = function() return host.weather end }', host)
      :spawn()
    host.weather = 2
    assert.equal(1, e:get "grip")
    e:invalidate()
    assert.equal(2, e:get "grip")
  end)

  for form, derive in pairs {
    linear = '{ from = "a" .. (n - 1), offset = 1 }',
    scripted = 'function(e) return e:get("a" .. (n - 1)) + 1 end',
  } do
    -- Both directions, since names and definitions may come in any order.
    for direction, loop in pairs { rising = "1, 10000", falling = "10000, 1, -1" } do
      it(("settles a %s chain of 10,000 defined in %s order"):format(form, direction), function()
        local rules = 'attribute "a0" {} for n = %s do attribute("a" .. n) { derive = %s } end'
        local e = worlds.new(rules:format(loop, derive)):spawn()
        assert.equal(10000, e:get "a10000")
        e:set_base("a0", 5)
        assert.equal(10005, e:get "a10000")
      end)
    end
  end
end)

describe("a dependency", function()
  local RULES = [[
    attribute "attack" { base = 100 }
    attribute "leadership" { base = 10 }
    attribute "health" { pool = true, min = 0, max = 100 }
    effect "Led" { duration = math.huge,
      modifiers = { { "attack", percent = { source = "leadership" } } } }
    effect "Desperate" { duration = math.huge, modifiers = {
      { "attack", percent = 20, when = function(e) return e:get("health") < 50 end } } }
  ]]

  it("switches a conditional modifier, with one event each time", function()
    local e =
      worlds.new(RULES):spawn(nil, { attributes = { attack = 50 }, effects = { "Desperate" } })
    local log = events.log()
    e:on("attribute", "attack", function(_, _, new, old)
      log.add(new, old)
    end)
    for _, health in ipairs { 49, 48, 51 } do
      e:set_base("health", health)
    end
    assert.same({ "60 50", "50 60" }, log:take())
  end)

  it("crosses entities, and keeps the last value of one that is destroyed", function()
    local world = worlds.new(RULES)
    local leader, by_effect, by_ledger = world:spawn(), world:spawn(), world:spawn()
    by_effect:apply("Led", { source = leader })
    by_ledger:set_modifier(
      "party",
      { "attack", percent = { source = "leadership" }, source = leader }
    )
    local function attacks()
      return { by_effect:get "attack", by_ledger:get "attack" }
    end
    assert.same({ 110, 110 }, attacks())
    leader:set_base("leadership", 25)
    assert.same({ 125, 125 }, attacks())
    leader:destroy()
    world:spawn():set_base("leadership", 99)
    assert.same({ 125, 125 }, attacks())
    by_effect:set_base("attack", 200)
    by_ledger:set_base("attack", 200)
    assert.same({ 250, 250 }, attacks())
  end)
end)

describe("a cycle", function()
  -- The error may be raised by the call or reported by the world, but there must be one.
  local function complaint(world, fn)
    local ok, message = pcall(fn)
    return table.concat(worlds.take_errors(world), "\n") .. (ok and "" or message)
  end

  it("of tables is a load error that names the chain", function()
    worlds.rejects(
      'attribute "egg" { derive = { from = "hen" } } attribute "hen" { derive = { from = "egg" } }',
      "egg",
      "hen",
      "cycle"
    )
    worlds.rejects('attribute "egg" { max = "hen" } attribute "hen" { min = "egg" }', "egg", "hen")
  end)

  it("of functions is an error that names the chain", function()
    local world = worlds.new [[
      attribute "egg" { derive = function(e) return e:get("hen") + 1 end }
      attribute "hen" { derive = function(e) return e:get("egg") + 1 end }
    ]]
    local message = complaint(world, function()
      world:spawn()
    end)
    check.contains(message, "egg", "hen", "cycle")
  end)

  it("that forms during play leaves the last good values", function()
    local world =
      worlds.new 'attribute "egg" { base = 1 } attribute "hen" { derive = { from = "egg" } }'
    local e = world:spawn()
    local message = complaint(world, function()
      e:set_modifier("loop", { "egg", add = { target = "hen" } })
    end)
    check.contains(message, "egg", "hen", "cycle")
    assert.same({ 1, 1 }, { e:get "egg", e:get "hen" })
    e:remove_modifiers "loop"
    e:set_base("egg", 2)
    assert.equal(2, e:get "hen")
  end)

  it("through an effect's own condition refuses the effect", function()
    local world = worlds.new [[
      attribute "armor" { base = 10 }
      effect "Fickle" { duration = 1, grants = { "On" }, active_when = { none = { "On" } } }
      effect "Plate" { duration = 1, modifiers = {
        { "armor", add = 5, when = function(e) return e:get("armor") < 12 end } } }
    ]]
    local e = world:spawn()
    for name, member in pairs { Fickle = "Fickle", Plate = "armor" } do
      check.raises(function()
        e:apply(name)
      end, member, "cycle")
    end
    assert.same({ 10, {}, {} }, { e:get "armor", e:tags(), e:effects() })
  end)

  it("is not made by a modifier that reads its own attribute's base", function()
    local e = worlds.new('attribute "armor" { base = 10 }'):spawn()
    e:set_modifier("plate", { "armor", add = { target = "armor", read = "base", scale = 0.5 } })
    assert.equal(15, e:get "armor")
    e:set_base("armor", 20)
    assert.equal(30, e:get "armor")
  end)
end)

describe("a cycle through a modifier", function()
  it("names each attribute once on the way round", function()
    local e = worlds.new([[attribute "a" {} attribute "b" { derive = { from = "a" } }]]):spawn()
    local message = check.raises(function()
      e:set_modifier("loop", { "a", add = { target = "b" } })
    end)
    assert.equal("a -> b -> a", message:match "cycle: (.*)")
  end)
end)

describe("a cycle that an expiry closes", function()
  local RULES = [[
    attribute "cap" { base = 1 }
    attribute "bonus" { base = 1 }
    attribute "total" {
      derive = function(e) return e:get "bonus" + (e:has "Safe" and 0 or e:get "cap") end }
    effect "Guard" { duration = 1, grants = "Safe", modifiers = { { "bonus", add = 10 } } }
    effect "Link" { duration = 9, modifiers = { { "cap", max = { source = "total" } } } }
  ]]
  local world, e
  before_each(function()
    world = worlds.new(RULES)
    e = world:spawn(nil, { attributes = { "total" }, effects = { "Guard", "Link" } })
    world:update(2)
    worlds.reported(world, "cap -> total -> cap")
  end)

  it("keeps its members' last values, and they catch up once it is broken", function()
    assert.equal(11, e:get "total")
    e:effects("Link")[1]:remove()
    assert.equal(2, e:get "total")
  end)

  it("catches up in the same way after a restore", function()
    local restored = worlds.new(RULES)
    check.contains(assert(restored:restore(world:save())).warnings[1], "cap -> total -> cap")
    assert.equal(world:hash(), restored:hash())
    restored:update(10)
    assert.equal(2, restored:entity(e.id):get "total")
  end)
end)

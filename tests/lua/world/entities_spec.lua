local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "strength" { base = 10 }
  attribute "max_health" { derive = { from = "strength", scale = 10 } }
  attribute "health" { pool = true, min = 0, max = "max_health" }
  attribute "mana" { base = 50 }
  effect "Tough" { duration = math.huge,
    modifiers = { { "strength", add = 1 }, { "mana", add = 1 } },
    instant = { { "mana", add = 5 } } }
  ability "Kick" {}
  ability "Zap" { cost = { mana = 1 } }
  archetype "Orc" { attributes = { "health" }, tags = { "Race.Orc" }, abilities = { "Kick" },
    level = 2 }
  archetype "Chief" { extends = "Orc", attributes = { strength = 20 }, tags = { "Boss" },
    effects = { "Tough" } }
  archetype "Rock" {}
]]

local world
before_each(function()
  world = worlds.new(RULES)
end)

describe("spawning", function()
  it("gives the archetype's attributes, with their bounds and what those derive from", function()
    assert.same({ "health", "max_health", "strength" }, world:spawn("Orc"):attributes())
    assert.same({}, world:spawn("Rock"):attributes())
    assert.same({ "health", "mana", "max_health", "strength" }, world:spawn():attributes())
  end)

  it("adds an archetype to the one that it extends", function()
    local e = world:spawn "Chief"
    assert.same(
      { 210, 2, { "Boss", "Race.Orc" }, { "Kick" } },
      { e:get "health", e.level, e:tags(), e:abilities() }
    )
  end)

  it("adds options to the archetype, and their bases and level win", function()
    local e = world:spawn("Chief", {
      attributes = { strength = 1, "mana" },
      tags = { "Elite" },
      abilities = { "Zap" },
      effects = { "Tough" },
      level = 9,
    })
    assert.same({ 30, 62, 9 }, { e:get "health", e:get "mana", e.level })
    assert.same({ { "Boss", "Elite", "Race.Orc" }, { "Kick", "Zap" } }, { e:tags(), e:abilities() })
  end)

  it("makes nothing when it is misused", function()
    world:spawn("Orc", { name = "grom" })
    local log = events.record(world)
    for fragment, options in pairs {
      grom = { name = "grom" },
      strength = { attributes = { strenght = 1 } },
      mana = { attributes = { mana = "lots" } },
      Tough = { effects = { "Tuogh" } },
      Kick = { abilities = { "Kik" } },
      level = { levl = 1 },
    } do
      check.raises(function()
        world:spawn("Orc", options)
      end, fragment)
    end
    check.raises(function()
      world:spawn "Ork"
    end, '"Ork"', '"Orc"')
    assert.same({ 1, {} }, { #world:entities(), log:take() })
  end)

  it("rejects archetypes that extend one another", function()
    worlds.rejects(
      'archetype "Egg" { extends = "Hen" } archetype "Hen" { extends = "Egg" }',
      "Egg",
      "Hen"
    )
  end)
end)

describe("an attribute that an entity lacks", function()
  it("reads as its base, skips modifiers and refuses costs", function()
    local e = world:spawn("Chief", { abilities = { "Zap" } })
    e:set_modifier("ring", { "mana", add = 5 })
    assert.same({ false, 50, 50 }, { e:has_attribute "mana", e:get "mana", e:base "mana" })
    check.refused("cost", e:activate "Zap")
  end)

  it("can be added during play, with what it needs, and then takes modifiers", function()
    local e = world:spawn("Rock", { effects = { "Tough" } })
    e:add_attribute "health"
    e:add_attribute("mana", 7)
    e:add_attribute("mana", 99)
    assert.same({ 110, 8, true }, { e:get "health", e:get "mana", e:has_attribute "strength" })
  end)
end)

describe("an entity", function()
  it("is one Lua value, however it is found", function()
    local keyed = { [world:spawn("Orc", { name = "grom" })] = true }
    collectgarbage()
    local e = world:find "grom"
    assert.is_true(keyed[e] and keyed[world:entity(e.id)] and keyed[world:entities()[1]])
    assert.is_nil(world:find "nobody")
    assert.is_nil(world:entity(99))
  end)

  it("is listed in creation order, whatever slots are reused", function()
    local first = world:spawn("Orc", { name = "a" })
    world:spawn("Rock", { name = "b" })
    first:destroy()
    world:spawn("Orc", { name = "a" })
    assert.same({ "b", "a" }, events.names(world:entities()))
    assert.same({ "a" }, events.names(world:entities "Race"))
  end)

  it("keeps any Lua value as its object, and has no other writable field", function()
    local e = world:spawn("Orc", { object = { sprite = 1 } })
    collectgarbage()
    assert.equal(1, world:entities()[1].object.sprite)
    e.object = false
    assert.is_false(e.object)
    for _, field in ipairs { "id", "name", "level", "helth" } do
      check.raises(function()
        e[field] = 1
      end, field)
    end
  end)

  it("is stale once destroyed, and never reaches the one that took its slot", function()
    local old = world:spawn "Orc"
    local id = old.id
    old:destroy()
    local new = world:spawn "Orc"
    for _, call in ipairs { "get", "add_tag", "destroy" } do
      check.raises(function()
        old[call](old, "health")
      end, "stale")
    end
    check.raises(function()
      new:apply("Tough", { source = old })
    end, "stale")
    assert.same({ false, true, 100 }, { old:valid(), new:valid(), new:get "health" })
    assert.is_true(new.id ~= id and new ~= old and not world:entity(id))
  end)

  it("belongs to one world", function()
    local stranger = worlds.new(RULES):spawn "Orc"
    check.raises(function()
      world:spawn("Orc"):apply("Tough", { source = stranger })
    end, "world")
  end)
end)

describe("a world", function()
  it("takes definitions during play, and gives them back with their data", function()
    local e = world:spawn "Orc"
    world:define("attribute", "luck", { base = 3 })
    world:define(
      "effect",
      "Clover",
      { duration = 1, modifiers = { { "luck", add = 1 } }, data = { icon = "leaf" } }
    )
    e:add_attribute "luck"
    e:apply "Clover"
    assert.equal(4, e:get "luck")
    assert.equal("leaf", world:definition("effect", "Clover").data.icon)
    assert.same({ "Tough", "Clover" }, events.names(world:definitions "effect"))
  end)

  it("draws the same numbers from the same seed, in rule files too", function()
    local by_host = worlds.new(nil, { seed = 7 })
    local rules = [[
      on("spawned", function(e)
        e.object = { math.random(), math.random(6), math.random(-9, -5) }
      end)
    ]]
    local drawn = worlds.new(rules, { seed = 7 }):spawn().object
    assert.same(drawn, { by_host:random(), by_host:random(6), by_host:random(-9, -5) })
    assert.is_true(drawn[1] ~= worlds.new(nil, { seed = 8 }):random())
  end)

  it("draws every whole number of a range and no other", function()
    local seen = {}
    for _ = 1, 200 do
      local fraction = world:random()
      assert(fraction >= 0 and fraction < 1)
      seen[world:random(3)], seen[world:random(-1, 0)] = true, true
    end
    assert.same({ [-1] = true, [0] = true, true, true, true }, seen)
    assert.has_error(function()
      world:random(2, 1)
    end)
  end)

  it("is not changed by reading or by listeners that only look", function()
    local twin = worlds.new(RULES)
    events.record(world)
    local e = world:spawn "Chief"
    twin:spawn "Chief"
    e:explain "health"
    e:get("strength", { tags = { "Never.Seen" } })
    e:has "Also.Unseen"
    e:can_activate "Zap"
    e:ability "Kick"
    e:preview "Tough"
    e:prepare "Tough"
    assert.equal(twin:hash(), world:hash())
  end)
end)

describe("so many names that some share a hash", function()
  it("each find their own entity while the others come and go", function()
    local crowd, all = worlds.new(), {}
    for index = 1, 200000 do
      all[index] = crowd:spawn(nil, { name = index * 7919 % 104729 .. ":" .. index })
    end
    for _, e in ipairs(all) do
      local name = e.name
      assert(crowd:find(name) == e, name)
      e:destroy()
      assert(not crowd:find(name), name)
    end
  end)
end)

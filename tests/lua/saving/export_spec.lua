local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 100 }
  attribute "power" { base = 10 }
  attribute "armor" {}
  effect "Poison" { duration = 30, period = 3, tick = { { "health", add = -5 } } }
  effect "Blessing" { duration = math.huge,
    modifiers = { { "armor", add = { source = "power" } } } }
  effect "Glow" { duration = math.huge, grants = { "State.Lit" },
    modifiers = { { "armor", add = 1 } } }
  effect "Beacon" { duration = math.huge,
    aura = { effect = "Glow", targets = function() return world:entities() end } }
  effect "Tired" { duration = 20, grants = { "Cooldown.Sprint" } }
  ability "Meteor" { cooldown = 60 }
  ability "Sprint" { cooldown = "Tired" }
  ability "Torch" { grants = { "State.Busy" },
    activate = function(cast) cast:hold "Glow" cast:wait(math.huge) end }
]]

describe("an exported entity", function()
  local home, away, hero, priest

  before_each(function()
    home, away = worlds.new(RULES), worlds.new(RULES)
    hero =
      home:spawn(nil, { name = "hero", level = 4, abilities = { "Meteor", "Sprint", "Torch" } })
    priest = home:spawn(nil, { attributes = { power = 30 } })
    away:spawn()
    away:spawn()
    away:update(1000)
  end)

  it("arrives under a new id with its modifiers, effects, tags and cooldowns", function()
    hero:set_modifier("sword", { "power", add = 5 })
    hero:add_tag "Guild.Red"
    hero:apply "Poison"
    assert(hero:activate "Meteor")
    home:update(4)
    local log = events.record(away)
    local copy = assert(away:import(hero:export(), { object = "sprite" }))
    assert.same({ "spawned hero" }, log:take())
    assert.same({ 3, "hero", 4, "sprite" }, { copy.id, copy.name, copy.level, copy.object })
    assert.same({ 15, 95, 56 }, { copy:get "power", copy:get "health", (copy:cooldown "Meteor") })
    assert.is_true(copy:has "Guild")
    away:update(2)
    assert.equal(90, copy:get "health")
  end)

  it("keeps the last values of other sources, and follows itself live", function()
    hero:apply("Blessing", { source = priest })
    hero:apply "Blessing"
    hero:set_modifier("pact", { "armor", add = { source = "power" }, source = priest })
    priest:set_base("power", 40)
    local hash = home:hash()
    local copy = assert(away:import(hero:export()))
    assert.equal(hash, home:hash())
    copy:set_base("power", 11)
    away:entity(priest.id):set_base("power", 1000)
    assert.equal(91, copy:get "armor")
    assert.is_nil(copy:effects()[1].source)
    assert.equal(copy, copy:effects()[2].source)
  end)

  it("keeps params that name itself, and never takes a stranger for another entity", function()
    hero:apply("Poison", { params = { me = hero, friend = priest } })
    local copy = assert(away:import(hero:export()))
    assert.equal(copy, copy:effects()[1].params.me)
    assert.is_false(copy:effects()[1].params.friend:valid())
  end)

  it("leaves out casts, and what casts and auras hold", function()
    assert(hero:activate "Torch")
    priest:apply "Beacon"
    home:update(1)
    assert.equal(2, hero:get "armor")
    local copy = assert(away:import(hero:export()))
    assert.same({ {}, {}, {}, 0 }, { copy:casts(), copy:effects(), copy:tags(), copy:get "armor" })
  end)

  it("takes its own aura along", function()
    hero:apply "Beacon"
    assert(away:import(hero:export()))
    away:update(1)
    assert.equal(3, #away:entities "State.Lit")
  end)

  it("can leave out what is temporary, but never cooldowns", function()
    hero:set_modifier("sword", { "power", add = 5 })
    hero:set_modifier("potion", { "power", add = 50, duration = 10 })
    hero:apply "Poison"
    hero:apply "Blessing"
    assert(hero:activate "Meteor")
    assert(hero:activate "Sprint")
    local copy = assert(away:import(hero:export { temporary = false }))
    assert.same({ "Blessing", "Tired" }, events.names(copy:effects()))
    assert.same({ 15, 15, 60 }, { copy:get "power", copy:get "armor", (copy:cooldown "Meteor") })
  end)

  it("runs its timers for the time away, and no one else's", function()
    hero:apply "Poison"
    assert(hero:activate "Meteor")
    local copy = assert(away:import(hero:export(), { elapsed = 45 }))
    assert.same({ 50, 15, {} }, { copy:get "health", (copy:cooldown "Meteor"), copy:effects() })
    assert.equal(1000, away:time())
  end)

  it("sets its bound fields, and is news to values that count the entities", function()
    local rules = [[
      attribute "crowd" { derive = function() return #world:entities() end }
      attribute "speed" {
        get = function(e) return e.object.speed end,
        set = function(e, value) e.object.speed = value end,
      }
    ]]
    local first, second, object = worlds.new(rules), worlds.new(rules), { speed = 1 }
    local cart = first:spawn(nil, { name = "cart", object = { speed = 100 } })
    cart:set_modifier("oil", { "speed", add = 20 })
    second:spawn(nil, { name = "ox", object = { speed = 5 } })
    local log = events.record(second)
    cart = assert(second:import(cart:export(), {
      object = function()
        return object
      end,
    }))
    assert.same({ 120, 100, 2 }, { object.speed, cart:base "speed", cart:get "crowd" })
    assert.same({ "spawned cart", "attribute ox crowd 2 1" }, log:take())
  end)

  it("is refused where its name is in use, when damaged, and for a bad time away", function()
    local record = hero:export()
    local hash = home:hash()
    check.contains(select(2, home:import(record)), '"hero"', "in use")
    check.contains(select(2, home:import(home:save())), "not a Gasket entity record")
    for index = 1, #record do
      assert.is_nil(home:import(record:sub(1, index - 1)))
      assert.is_nil(home:import(helpers.damaged(record, index)))
    end
    check.raises(function()
      home:import(priest:export(), { elapsed = -1 })
    end, "elapsed")
    assert.equal(hash, home:hash())
  end)
end)

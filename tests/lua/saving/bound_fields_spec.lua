local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "armor" {
    get = function(e) return e.object.armor end,
    set = function(e, value) e.object.armor = value end,
  }
]]

describe("what the host has just done to a bound field", function()
  local world, golem, e

  before_each(function()
    world, golem = worlds.new(RULES), { armor = 40 }
    e = world:spawn(nil, { object = golem })
    e:set_modifier("runes", { "armor", add = 25 })
    golem.armor = golem.armor - 10
  end)

  it("is in a save", function()
    local loaded = {}
    assert(world:restore(world:save(), {
      object = function()
        return loaded
      end,
    }))
    assert.same({ 55, 30 }, { loaded.armor, world:entity(1):base "armor" })
  end)

  it("is in an entity's record", function()
    local copy = assert(world:import(e:export(), { object = {} }))
    assert.same({ 55, 30 }, { copy.object.armor, copy:base "armor" })
  end)

  it("is in a snapshot", function()
    local snapshot = world:snapshot()
    golem.armor = 0
    assert(world:rollback(snapshot))
    assert.same({ 55, 30 }, { golem.armor, e:base "armor" })
  end)

  it("counts once when a reload retypes the attribute", function()
    local rules = RULES:gsub("get =", 'type = "integer", get =')
    assert(world:load_rules("rules.lua", rules, { force = true }))
    assert.same({ 55, 30 }, { golem.armor, e:base "armor" })
  end)
end)

-- LuaJIT reads through its FFI where it can. These loops are long enough to be compiled.
local check = require "tests.lua.support.check"
local support = require "tests.lua.binding.support"
local worlds = require "tests.lua.support.worlds"

local function read_often(entity, attribute, options)
  local value
  for _ = 1, 500 do
    value = entity:get(attribute, options)
  end
  return value
end

describe("a read in a hot loop", function()
  it("follows every change", function()
    local entity, total = worlds.new(support.BASICS):spawn(), 0
    for step = 1, 500 do
      entity:set_base("gold", step)
      total = total + entity:get "gold" + entity:get "power"
    end
    assert.equal(500 * 501 / 2 + 500 * 20, total)
  end)

  it("gives strings, booleans and contexts their own values", function()
    local entity = worlds
      .new(support.BASICS .. [[
      attribute "title" { type = "string", base = "Sir" }
      attribute "shy" { type = "boolean" }]])
      :spawn()
    entity:set_modifier("ring", { "power", add = 1, context = "Fire" })
    assert.equal("Sir", read_often(entity, "title"))
    assert.is_false(read_often(entity, "shy"))
    assert.equal(20, read_often(entity, "power"))
    assert.equal(21, read_often(entity, "power", { tags = { "Fire" } }))
  end)

  it("asks the host for a bound field, even one defined later", function()
    local world, field = worlds.new(support.BASICS), 1
    local entity = world:spawn()
    read_often(entity, "power")
    world:define("attribute", "heat", {
      get = function()
        return field
      end,
      set = function(_, value)
        field = value
      end,
    })
    entity:add_attribute "heat"
    read_often(entity, "heat")
    field = 7
    assert.equal(7, read_often(entity, "heat"))
  end)

  it("still refuses misuse", function()
    local entity = worlds.new(support.BASICS):spawn()
    local get, effect = entity.get, entity:apply "Buff"
    read_often(entity, "power")
    check.raises(function()
      get(effect, "power")
    end, "hot_read_spec.lua:", "colon")
    entity:destroy()
    check.raises(function()
      read_often(entity, "power")
    end, "hot_read_spec.lua:9:", "stale")
  end)
end)

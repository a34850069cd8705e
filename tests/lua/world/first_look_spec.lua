local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "strength" { base = 10 }
  attribute "power" { base = 20 }
  attribute "speed" { base = 100, min = 0 }
  attribute "max_health" { derive = { from = "strength", scale = 10 } }
  attribute "health" { pool = true, min = 0, max = "max_health",
    on_change = function(e, new) if new == 0 then e:add_tag("State.Dead") end end }
  attribute "mana" { pool = true, min = 0, max = 100 }
  effect "Burn" { duration = 6, period = 1, tags = { "Debuff.Fire" }, grants = { "State.Burning" },
    tick = { { "health", add = { source = "power", scale = -0.25 } } },
    modifiers = { { "speed", percent = -10 } }, stacking = { limit = 3 } }
  ability "Fireball" { cost = { mana = 30 }, cooldown = 4,
    requires = { none = { "State.Stunned" } }, grants = { "State.Casting" },
    activate = function(cast) cast:wait(0.5) cast:apply("Burn", cast.target) end }
  archetype "Mage" { attributes = { power = 40, "health", "mana", "speed" },
    abilities = { "Fireball" } }
  archetype "Orc" { attributes = { strength = 15, "health", "speed" } }
]]

describe("a mage's fireball", function()
  local text, world, mage, orc
  before_each(function()
    text = RULES
    world = worlds.new(nil, {
      seed = 1,
      read = function()
        return text
      end,
    })
    assert(world:load_rules "rules.lua")
    mage, orc = world:spawn "Mage", world:spawn "Orc"
    assert(mage:activate("Fireball", { target = orc }))
    world:update(2.5)
  end)

  it("burns and slows an orc", function()
    assert.same({ 130, 70 }, { orc:get "health", mage:get "mana" })
    assert.equal("100 -10% (Burn) = 90", tostring(orc:explain "speed"))
    assert.same({ { "State.Burning" }, {} }, { orc:tags(), mage:tags() })
  end)

  it("keeps burning through a reload", function()
    assert.is_false(world:reload())
    text = text:gsub("%-0%.25", "-1")
    assert(world:reload())
    world:update(4)
    assert.same({ 0, { "State.Dead" } }, { orc:get "health", orc:tags() })
  end)
end)

local arena = require "tests.lua.support.arena"
local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"

local RULES = [[
  local function removed(fx, reason) host.log(fx.name, reason) end
  effect "Bless" { duration = 5, tags = { "Buff" }, grants = { "State.Blessed" },
    on_remove = removed,
    modifiers = { { "power", add = { source = "total" } } } }
  effect "Poison" { duration = 5, tags = { "Debuff.Poison" }, on_remove = removed }
  effect "Burn" { duration = 5, tags = { "Debuff.Fire" }, remove_when = "Wet", on_remove = removed }
  effect "Cleanse" { removes = { tags = "Debuff" } }
  effect "Stance" { duration = 5, tags = { "Stance" }, removes = { tags = "Stance" },
    on_remove = removed }
]]

describe("removing effects", function()
  local world, hero, orc, log
  before_each(function()
    world, hero, orc, log = arena.new(RULES)
  end)

  it("takes only that application's share, and then the handle is stale", function()
    hero:set_base("total", 3)
    orc:set_base("total", 7)
    local e = world:spawn()
    local first = e:apply("Bless", { source = hero })
    e:apply("Bless", { source = orc })
    first:remove()
    assert.is_false(first:valid())
    check.raises(function()
      first:remove()
    end, "stale")
    assert.same({ 17, { "Bless removed" } }, { e:get "power", log:take() })
  end)

  it("tells on_remove why", function()
    hero:apply "Poison"
    world:update(5)
    hero:apply "Poison"
    assert.equal(1, hero:remove_effects { name = "Poison" })
    hero:apply "Poison"
    hero:destroy()
    assert.same({ "Poison expired", "Poison dispelled", "Poison destroyed" }, log:take())
  end)

  it("ends an effect when remove_when holds, and refuses it while it does", function()
    hero:apply "Burn"
    hero:add_tag "Wet"
    assert.same({ "Burn removed" }, log:take())
    check.refused("requires", hero:apply "Burn")
  end)

  it("dispels what an effect removes as it lands, but not the effect itself", function()
    for _, name in ipairs { "Poison", "Bless", "Burn", "Cleanse", "Stance", "Stance" } do
      hero:apply(name)
    end
    assert.same({ "Poison dispelled", "Burn dispelled", "Stance dispelled" }, log:take())
    assert.same({ "Bless", "Stance" }, events.names(hero:effects()))
  end)

  it("picks by every part of a filter, oldest first", function()
    hero:apply("Poison", { source = orc })
    hero:apply("Bless", { key = "shrine" })
    hero:apply "Burn"
    for filter, names in pairs {
      [{}] = { "Poison", "Bless", "Burn" },
      [{ name = "Burn" }] = { "Burn" },
      [{ key = "shrine" }] = { "Bless" },
      [{ tags = "Debuff" }] = { "Poison", "Burn" },
      [{ tags = { none = { "Debuff.Fire" } } }] = { "Poison", "Bless" },
      [{ grants = "State" }] = { "Bless" },
      [{ source = orc }] = { "Poison" },
      [{ source = orc, name = "Burn" }] = {},
    } do
      assert.same(names, events.names(hero:effects(filter)))
    end
    assert.equal(2, hero:remove_effects { tags = "Debuff" })
    assert.equal(0, hero:remove_effects { tags = "Debuff" })
  end)

  it("raises for a misspelt filter, and removes nothing", function()
    hero:apply "Poison"
    for fragment, filter in pairs { tags = { tag = "Buff" }, Poison = { name = "Poisn" } } do
      check.raises(function()
        hero:remove_effects(filter)
      end, fragment)
    end
    assert.equal(1, #hero:effects())
  end)
end)

describe("a handler", function()
  it("may remove and apply effects while others fall due", function()
    local world, e = arena.new [[
      local function dot(amount, on_tick)
        return { duration = 5, period = 1, tick = { { "health", add = -amount } },
          on_tick = on_tick }
      end
      effect "First" (dot(1, function(fx)
        fx:remove()
        fx.target:remove_effects { name = "Second" }
        for _ = 1, 100 do fx.target:apply("Other") end
      end))
      effect "Second" (dot(10))
      effect "Third" (dot(20))
      effect "Other" (dot(1))
    ]]
    for _, name in ipairs { "First", "Second", "Third" } do
      e:apply(name)
    end
    local log = events.record(e, { "effect_removed" })
    world:update(1)
    assert.same({ 79, 101 }, { e:get "health", #e:effects() })
    assert.same({ "effect_removed First removed", "effect_removed Second dispelled" }, log:take())
  end)

  it("may destroy its effect's holder", function()
    local world, e, _, log = arena.new [[
      effect "Doom" { duration = 1, period = 1,
        on_tick = function(fx) fx.target:destroy() end,
        on_remove = function(fx, reason) host.log(fx.target, fx.target:valid(), reason) end }
    ]]
    e:apply "Doom"
    e:apply "Doom"
    world:update(5)
    assert.same({ "hero false destroyed", "hero false destroyed" }, log:take())
  end)

  it("may apply its own effect again as it ends", function()
    local world, e = arena.new [[
      effect "Phoenix" { duration = 1, stacking = { limit = 1 }, instant = { { "total", add = 1 } },
        on_remove = function(fx) fx.target:apply("Phoenix") end }
    ]]
    e:apply "Phoenix"
    world:update(100)
    assert.same({ 101, 1 }, { e:get "total", #e:effects() })
  end)
end)

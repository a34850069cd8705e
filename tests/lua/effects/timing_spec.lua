local arena = require "tests.lua.support.arena"
local check = require "tests.lua.support.check"
local worlds = require "tests.lua.support.worlds"

local TICK = 'tick = { { "total", add = 10 } }, on_tick = function() host.log(world:time()) end'

local function dot(fields)
  return arena.new(('effect "Dot" { %s, %s }'):format(TICK, fields))
end

describe("a periodic effect", function()
  for _, rate in ipairs { 30, 50, 60, 144, 1 / 3 } do
    it(("ticks 30 times in 3 s at %g steps a second"):format(rate), function()
      local world, e, _, log = dot "duration = 3, period = 0.1"
      local fx = e:apply "Dot"
      for _ = 1, math.floor(3 * rate + 0.5) do
        assert.is_true(fx:valid())
        world:update(1 / rate)
      end
      assert.same({ 30, 300, false, 3 }, { #log:take(), e:get "total", fx:valid(), world:time() })
    end)
  end

  it("first ticks one period in, and not past its end", function()
    local world, e, _, log = dot "duration = 5, period = 2"
    e:apply "Dot"
    world:update(60)
    assert.same({ "2", "4" }, log:take())
  end)

  it("also ticks at once with tick_on_apply, but not on reapplication", function()
    local world, e = dot "duration = 3, period = 1, tick_on_apply = true, stacking = { limit = 1 }"
    e:set_base("total", 1)
    e:apply "Dot"
    e:apply "Dot"
    assert.equal(11, e:get "total")
    world:update(10)
    assert.equal(41, e:get "total")
  end)

  for policy, total in pairs { keep = 100, reset = 40 } do
    it(("reapplied faster than it ticks, with period = %q"):format(policy), function()
      local world, e =
        dot(("duration = 12, period = 3, stacking = { limit = 1, period = %q }"):format(policy))
      for _ = 0, 20, 2 do
        e:apply "Dot"
        world:update(2)
      end
      world:update(60)
      assert.equal(total, e:get "total")
    end)
  end

  it("uses a snapshot until it is reapplied", function()
    local world, hero, orc = arena.new [[
      effect "Dot" { duration = 9, period = 1, stacking = { limit = 1 },
        tick = { { "total",
          add = { source = "power", scale = 1.5, offset = 150, snapshot = true } } } }
    ]]
    hero:set_base("power", 0)
    orc:apply("Dot", { source = hero })
    hero:set_base("power", 100)
    world:update(1)
    assert.equal(150, orc:get "total")
    orc:apply("Dot", { source = hero })
    world:update(1)
    assert.equal(450, orc:get "total")
  end)

  it("reads a live source, and its last value once it is destroyed", function()
    local world, hero, orc = arena.new [[
      effect "Dot" { duration = 9, period = 1, tick = { { "total", add = { source = "power" } } } }
    ]]
    local fx = orc:apply("Dot", { source = hero })
    world:update(1)
    hero:set_base("power", 30)
    hero:destroy()
    world:update(1)
    assert.equal(40, orc:get "total")
    assert.is_nil(fx.source)
  end)

  it("skips a tick whose hook fails, and goes on", function()
    local world, e = arena.new [[
      effect "Dot" { duration = 3, period = 1, tick = function(fx)
        fx:change("total", 1)
        if fx.remaining == 1 then error("broken") end
      end }
    ]]
    e:apply "Dot"
    world:update(3)
    worlds.reported(world, "Dot", "rules.lua:3", "broken")
    assert.equal(2, e:get "total")
  end)

  it("can be given a new time left, which keeps the phase", function()
    local world, e, _, log = dot "duration = 10, period = 2"
    local fx = e:apply "Dot"
    world:update(1)
    assert.same({ 9, 10 }, { fx.remaining, fx.duration })
    fx:set_remaining(3)
    world:update(60)
    assert.same({ "2", "4" }, log:take())
  end)

  it("lasts for ever with an endless duration", function()
    local world, e = dot "duration = math.huge, period = 1000"
    local fx = e:apply "Dot"
    world:update(1e6)
    assert.same({ 10000, math.huge }, { e:get "total", fx.remaining })
    fx:set_remaining(0)
    assert.is_false(fx:valid())
  end)
end)

describe("an inhibited effect", function()
  local function inhibited(policy, from, to)
    local world, e, _, log = dot(
      ('duration = 40, period = 10, active_when = { none = { "Off" } }, on_resume = %q'):format(
        policy
      )
    )
    world:update(7)
    e:apply "Dot"
    world:update(from - 7)
    e:add_tag "Off"
    world:update(to - from)
    e:remove_tag "Off"
    world:update(60)
    return log:take()
  end

  it("keeps its phase and skips the ticks that it misses", function()
    assert.same({ "17", "27", "37", "47" }, inhibited("keep", 18, 19))
    assert.same({ "17", "37", "47" }, inhibited("keep", 18, 29))
  end)

  it("can start a new period when it resumes", function()
    assert.same({ "17", "29", "39" }, inhibited("reset", 18, 19))
  end)

  it("can tick as it resumes", function()
    assert.same({ "17", "19", "29", "39" }, inhibited("tick", 18, 19))
  end)

  it("holds nothing", function()
    local _, e = arena.new [[
      ability "Dash" {}
      effect "Stance" { duration = 5, active_when = function(e) return e:get("mana") > 50 end,
        modifiers = { { "speed", add = 1 } }, grants = { "Ready" }, abilities = { "Dash" },
        immunity = { name = "Mark" }, intercept = { health = function() return 0 end } }
      effect "Mark" {}
    ]]
    e:set_base("mana", 0)
    local fx = e:apply "Stance"
    local function held()
      arena.hit(e, 1)
      return {
        fx.active,
        e:get "speed",
        e:has "Ready",
        e:abilities(),
        not e:apply "Mark",
        e:get "health",
      }
    end
    assert.same({ false, 100, false, {}, false, 99 }, held())
    e:set_base("mana", 100)
    assert.same({ true, 101, true, { "Dash" }, true, 99 }, held())
    e:set_base("mana", 0)
    assert.same({ false, 100, false, {}, false, 98 }, held())
  end)
end)

describe("an entity's clock", function()
  it("stands while it is paused", function()
    local world, e, _, log = dot "duration = 25, period = 10"
    world:update(7)
    e:apply "Dot"
    world:update(11)
    e:set_time_scale(0)
    world:update(1)
    e:set_time_scale(1)
    world:update(60)
    assert.same({ "17", "28" }, log:take())
  end)

  it("slows its effects, ledger, cooldowns and waits, and nobody else's", function()
    local world, hero, orc, log = arena.armed [[
      effect "Mark" { duration = 1, on_remove = function(fx) host.log(fx.target, world:time()) end }
      ability "Wait" { cooldown = 2,
        activate = function(cast) cast:wait(1.5) host.log("cast", world:time()) end }
    ]]
    hero:apply "Mark"
    orc:apply("Mark", { source = hero })
    hero:set_modifier("boots", { "speed", add = 1, duration = 2 })
    hero:activate "Wait"
    hero:set_time_scale(0.5)
    world:update(3)
    assert.same({ "orc 1", "hero 2", "cast 3" }, log:take())
    assert.same({ 0.5, 101 }, { (hero:cooldown "Wait"), hero:get "speed" })
  end)

  it("can be advanced alone, paused or not", function()
    local world, hero, orc = dot "duration = 3, period = 1"
    hero:apply "Dot"
    orc:apply "Dot"
    hero:advance(1)
    hero:set_time_scale(0)
    hero:advance(1)
    assert.same({ 20, 0, 0 }, { hero:get "total", orc:get "total", world:time() })
    assert.equal(1, hero:effects()[1].remaining)
  end)
end)

describe("bad time", function()
  it("is refused and changes nothing", function()
    local world, e = dot "duration = 3, period = 1"
    local fx = e:apply "Dot"
    for _, wrong in ipairs { -1, 0 / 0, math.huge, "1" } do
      for subject, calls in pairs {
        [world] = { "update" },
        [e] = { "advance", "set_time_scale" },
      } do
        for _, call in ipairs(calls) do
          assert.has_error(function()
            subject[call](subject, wrong)
          end)
        end
      end
    end
    for _, wrong in ipairs { -1, 0 / 0 } do
      check.raises(function()
        e:apply("Dot", { duration = wrong })
      end, "duration")
    end
    assert.same({ 0, 3, 1 }, { world:time(), fx.remaining, #e:effects() })
  end)

  it("in a computed period refuses the effect", function()
    local world, e = dot "duration = 3, period = function() return 0 end"
    check.refused("error", e:apply "Dot")
    worlds.reported(world, "Dot", "period")
    assert.same({}, e:effects())
  end)
end)

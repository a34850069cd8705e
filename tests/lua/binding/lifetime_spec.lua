local check = require "tests.lua.support.check"
local gasket = require "gasket"
local support = require "tests.lua.binding.support"
local worlds = require "tests.lua.support.worlds"

local function weak(...)
  return setmetatable({ ... }, { __mode = "v" })
end

describe("a world", function()
  local function busy_world()
    local host = {}
    local world = gasket.world { host = host }
    assert(world:load_rules("rules.lua", support.script "cast.params.n = 1 cast:wait(9)"))
    local entity = world:spawn(nil, { abilities = { "Act" } })
    host.world, entity.object = world, { entity = entity }
    world:on("hit", function()
      return world, entity
    end)
    entity:activate "Act"
    entity:apply "Hit"
    return world, entity
  end

  it("is collected, though its listeners, objects and casts all refer to it", function()
    local held = weak(coroutine.wrap(busy_world)())
    support.collect()
    assert.is_nil(next(held))
  end)

  it("lives as long as any of its handles", function()
    local entity = select(2, busy_world())
    support.collect()
    assert.equal(90, entity:get "health")
  end)

  it("calls a listener whose coroutine is gone", function()
    local world, calls = worlds.new(support.BASICS), 0
    coroutine.wrap(function()
      world:on("spawned", function()
        calls = calls + 1
      end)
      coroutine.yield()
    end)()
    support.collect()
    world:spawn()
    assert.equal(1, calls)
  end)

  it("lets go of a cancelled listener, and of a destroyed entity's object", function()
    local world = worlds.new(support.BASICS)
    local held = coroutine.wrap(function()
      local object = {}
      local function listener()
        return object
      end
      assert.is_true(world:on("hit", listener):cancel())
      world:spawn(nil, { object = object }):destroy()
      return weak(object, listener)
    end)()
    support.collect()
    assert.is_nil(next(held))
  end)
end)

describe("a handle", function()
  it("is one value for as long as its entity, effect or cast lives", function()
    local world, actor = support.actor "cast:wait(1)"
    local names = weak()
    setmetatable(names, { __mode = "k" })
    names[world:spawn(nil, { name = "other" })] = "entity"
    names[actor:apply "Buff"] = "effect"
    names[actor:activate "Act"] = "cast"
    support.collect()
    assert.equal("entity", names[world:find "other"])
    assert.equal("effect", names[actor:effects()[1]])
    assert.equal("cast", names[actor:casts()[1]])
  end)

  it("is the one that hooks and listeners got during the call that made it", function()
    local world, actor = support.actor ""
    local seen = {}
    for _, kind in ipairs { "spawned", "ability_activated" } do
      world:on(kind, function(handle)
        seen[#seen + 1] = handle
      end)
    end
    local entity, cast = world:spawn(), actor:activate "Act"
    assert.is_true(rawequal(entity, seen[1]) and rawequal(cast, seen[2]))
  end)

  it("goes stale, and leaves alone whatever takes its slot", function()
    local world = worlds.new(support.BASICS)
    local old = world:spawn()
    old:destroy()
    local new = world:spawn()
    check.raises(function()
      old:apply "Hit"
    end, "stale")
    assert.is_false(old:valid())
    assert.equal(100, new:get "health")
  end)

  it("of a cast keeps its fields after the cast and its target have gone", function()
    local world, actor = support.actor "cast.params.left = 2"
    local target = world:spawn()
    local cast = actor:activate("Act", { target = target, level = 3, params = { given = "x" } })
    target:destroy()
    actor:activate "Act"
    assert.is_false(cast:valid())
    assert.same({ "Act", actor, target, 3 }, { cast.name, cast.owner, cast.target, cast.level })
    assert.same({ given = "x", left = 2 }, cast.params())
    assert.equal(2, cast.params.left)
  end)
end)

describe("garbage", function()
  local function none_from(step)
    local made = support.garbage(function()
      for _ = 1, 2000 do
        step()
      end
    end)
    -- LuaJIT counts the traces that it compiles.
    assert.is_true(made < 16, made .. " KB")
  end

  it("is not made by reads or instant effects", function()
    local entity = worlds.new(support.BASICS):spawn()
    none_from(function()
      entity:apply "Hit"
      entity:set_base("health", entity:get "power")
      entity:has "State.Dead"
    end)
  end)

  it("is not made by a scripted tick", function()
    local world = worlds.new(support.BASICS .. [[
      effect "Mine" { duration = math.huge, period = 1,
        tick = function(fx) fx:change("gold", fx.params.rate) end }]])
    local entity = world:spawn()
    entity:apply("Mine", { params = { rate = 1 } })
    none_from(function()
      world:update(1)
    end)
    assert.equal(6005, entity:get "gold")
  end)

  it("is not made by waiting", function()
    local world = gasket.world()
    assert(world:load_rules("rules.lua", support.script "while true do cast:wait(1) end"))
    world:on("error", function() end)
    local cast = world:spawn(nil, { abilities = { "Act" } }):activate "Act"
    none_from(function()
      world:update(1)
    end)
    assert.is_true(cast:valid())
  end)
end)

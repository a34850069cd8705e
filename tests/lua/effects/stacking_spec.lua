local arena = require "tests.lua.support.arena"
local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"

local function stacking(fields)
  return arena.new(([[
    effect "Stack" { duration = 10, period = 1, stacking = { %s },
      modifiers = { { "power", add = { source = "total", snapshot = true } } },
      on_apply = function() host.log("apply") end,
      on_stack = function(fx) host.log("stack", fx.stacks) end,
      on_overflow = function(fx) host.log("overflow", fx.stacks) end,
      on_remove = function(fx, reason) host.log(reason, world:time()) end }
  ]]):format(fields))
end

describe("stacking", function()
  it("is off by default: each application is separate", function()
    local _, e = arena.new 'effect "Mark" { duration = 5 }'
    assert.is_false(e:apply "Mark" == e:apply "Mark")
    assert.equal(2, #e:effects())
  end)

  it("counts up to the limit on one handle, and then refreshes", function()
    local world, hero, orc, log = stacking "limit = 2"
    local fx = hero:apply "Stack"
    assert.equal(fx, hero:apply("Stack", { source = orc }))
    world:update(4)
    assert.equal(fx, hero:apply "Stack")
    world:update(60)
    assert.same({ "apply", "stack 2", "overflow 2", "expired 14" }, log:take())
  end)

  it("can deny an application at the limit", function()
    local world, e, _, log = stacking 'limit = 1, overflow = "deny"'
    e:apply "Stack"
    world:update(4)
    check.refused("stack_limit", e:apply "Stack")
    world:update(60)
    assert.same({ "apply", "overflow 1", "expired 10" }, log:take())
  end)

  it("can keep one stack for each source", function()
    local _, hero, orc = stacking 'by = "source", limit = 2'
    for _, source in ipairs { hero, hero, hero, orc } do
      orc:apply("Stack", { source = source })
    end
    local list = orc:effects()
    assert.equal(
      "2 hero 2 orc 1",
      events.line(#list, list[1].source, list[1].stacks, list[2].source, list[2].stacks)
    )
  end)

  it("adds and removes several stacks at once", function()
    local _, e, _, log = stacking "limit = 5"
    local fx = e:apply("Stack", { stacks = 3 })
    assert.equal(3, fx.stacks)
    e:apply("Stack", { stacks = 9 })
    assert.equal(5, fx.stacks)
    log:take()
    fx:remove(2)
    fx:remove(7)
    assert.same({ "stack 3", "removed 0" }, log:take())
  end)

  -- Applied for 10 s, and again 4 s later for the duration in the row.
  for _, row in ipairs {
    { 'duration = "refresh"', 2, left = 2 },
    { 'duration = "keep"', 10, left = 6 },
    { 'duration = "extend"', 10, left = 16 },
    { 'duration = "extend", max_duration = 12', 10, left = 12 },
    { 'duration = "longest"', 2, left = 6 },
    { 'duration = "longest"', 8, left = 8 },
  } do
    it(("with %s and %d s more leaves %d s"):format(row[1], row[2], row.left), function()
      local world, e = stacking(row[1])
      local fx = e:apply "Stack"
      world:update(4)
      e:apply("Stack", { duration = row[2] })
      assert.equal(row.left, fx.remaining)
      world:update(row.left)
      assert.is_false(fx:valid())
    end)
  end

  it("can time each stack by itself", function()
    local world, e, _, log = stacking 'duration = "independent"'
    local fx = e:apply "Stack"
    world:update(4)
    e:apply "Stack"
    e:apply("Stack", { duration = 1 })
    for _, step in ipairs { { 0.5, 3 }, { 0.5, 2 }, { 4.5, 2 }, { 0.5, 1 } } do
      world:update(step[1])
      assert.equal(step[2], fx.stacks)
    end
    world:update(60)
    assert.same({ "apply", "stack 2", "stack 3", "stack 2", "stack 1", "expired 14" }, log:take())
  end)

  it("refreshes the stack nearest its end when independent stacks overflow", function()
    local world, e = stacking 'duration = "independent", limit = 2'
    local fx
    for _ = 1, 3 do
      fx = e:apply "Stack"
      world:update(2)
    end
    world:update(5)
    assert.equal(2, fx.stacks)
    world:update(1)
    assert.same({ 1, 2 }, { fx.stacks, fx.remaining })
  end)

  it("can drop one stack at a time", function()
    local world, e, _, log = stacking 'expire = "one"'
    e:apply("Stack", { stacks = 3 })
    world:update(60)
    assert.same({ "apply", "stack 2", "stack 1", "expired 30" }, log:take())
  end)

  it("restarts the effect's own duration for the next stack after set_remaining", function()
    local world, e = stacking 'expire = "one"'
    local fx = e:apply("Stack", { stacks = 3 })
    fx:set_remaining(25)
    assert.same({ 25, 25 }, { fx.remaining, fx.duration })
    world:update(25)
    assert.same({ 2, 10 }, { fx.stacks, fx.remaining })
  end)

  for policy, kept in pairs { newest = 3, first = 1, highest_level = 2 } do
    it(("keeps the source, level, params and snapshots of the %s"):format(policy), function()
      local world, e = stacking(("keep = %q, per_stack = false"):format(policy))
      local fx
      local levels = { 2, 5, 3 }
      for index, level in ipairs(levels) do
        local source = world:spawn(nil, { name = "s" .. index, attributes = { total = index } })
        fx = e:apply("Stack", { source = source, level = level, params = { index = index } })
      end
      assert.same(
        { "s" .. kept, levels[kept], kept, 10 + kept, 3 },
        { fx.source.name, fx.level, fx.params.index, e:get "power", fx.stacks }
      )
    end)
  end

  it("multiplies adds and percents by the count, and raises multipliers to it", function()
    local world, e = arena.new [[
      effect "Stack" { duration = 1, period = 1, stacking = {},
        instant = { { "mana", add = -1 } }, tick = { { "health", add = -5 } },
        modifiers = { { "speed", percent = 10 }, { "power", multiply = 3 },
          { "total", override = 7 } } }
    ]]
    e:set_base("speed", 500)
    e:apply "Stack"
    e:apply "Stack"
    assert.same({ 600, 90, 7, 98 }, { e:get "speed", e:get "power", e:get "total", e:get "mana" })
    world:update(1)
    assert.equal(90, e:get "health")
  end)

  it("leaves an execution to use the count itself", function()
    local world, e = arena.new [[
      effect "Stack" { duration = 1, period = 1, stacking = {},
        tick = function(fx) fx:change("total", 100 + fx.stacks) end }
    ]]
    e:apply("Stack", { stacks = 3 })
    world:update(1)
    assert.equal(103, e:get "total")
  end)
end)

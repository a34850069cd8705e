-- Hosts that schedule coroutines, as skynet and OpenResty do. tests/cluster/yields.lua has fibers.
local check = require "tests.lua.support.check"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 100 }
  effect "Cut" { instant = { { "health", add = -10 } } }
  on("event", "Ask", function(e)
    host.ask(e)
    e:apply "Cut"
  end)
  ability "Blurt" { activate = function(cast)
    host.ask(cast.owner)
    cast:apply("Cut", cast.owner)
  end }
  ability "Channel" { activate = function(cast)
    local rounds = 0
    host.ask(cast.owner)
    while rounds < 3 do
      pcall(cast.wait, cast, 1)
      rounds = rounds + 1
      pcall(cast.apply, cast, "Cut", cast.owner)
    end
  end }
  ability "Pause" { activate = function(cast)
    host.ask(cast.owner)
    cast:wait(1)
  end }
  ability "Meddle" { activate = function(cast)
    cast.owner.object.sleep()
    cast:apply("Cut", cast.owner)
  end }
]]

describe("a host that schedules coroutines", function()
  local world, host, e, sleeper

  local function note_sleeper()
    sleeper = coroutine.running()
  end

  local function sleep()
    note_sleeper()
    coroutine.yield()
  end

  -- The call must come back without the service's coroutine having been suspended.
  local function serve(fn, ...)
    local service = coroutine.create(function(...)
      fn(...)
    end)
    assert(coroutine.resume(service, ...))
    assert.equal("dead", coroutine.status(service))
  end

  before_each(function()
    host = { ask = sleep }
    world = worlds.new(RULES, { host = host })
    local abilities = { "Blurt", "Channel", "Pause", "Meddle" }
    e = world:spawn(nil, { abilities = abilities, object = { sleep = sleep } })
  end)

  it("is told that a handler, a script or a listener cannot yield, and where", function()
    serve(e.send, e, "Ask")
    worlds.reported(world, "cannot yield a coroutine", "rules.lua:4")
    serve(e.activate, e, "Blurt")
    worlds.reported(world, "cannot yield a coroutine", "rules.lua:8")
    world:on("tag", sleep)
    serve(e.add_tag, e, "Wet")
    worlds.reported(world, "cannot yield a coroutine")
    assert.equal(100, e:get "health")
  end)

  it("cannot wake the thread that a handler ran on", function()
    e:send "Ask"
    worlds.reported(world, "cannot yield")
    check.contains(select(2, coroutine.resume(sleeper, "late")), "dead coroutine")
    host.ask = note_sleeper
    e:send "Ask"
    assert.is_false((coroutine.resume(sleeper)))
    e:send "Ask"
    assert.equal(80, e:get "health")
  end)

  it("changes nothing by waking a script that waits", function()
    host.ask = note_sleeper
    e:activate "Channel"
    world:update(0.5)
    local before = world:hash()
    check.contains(select(2, coroutine.resume(sleeper)), "only its world may resume it")
    assert.equal(before, world:hash())
    world:update(2)
    assert.equal(80, e:get "health")
    world:update(9)
    assert.same({ 70, 0 }, { e:get "health", #e:casts() })
  end)

  it("does not end a cast early by running its script to the end", function()
    host.ask = note_sleeper
    local cast = e:activate "Pause"
    coroutine.resume(sleeper)
    world:update(0.5)
    assert.same({ cast }, e:casts())
    world:update(0.5)
    assert.same({}, e:casts())
  end)

  it("cannot go on with a script that an object's method has suspended", function()
    e:activate "Meddle"
    check.contains(worlds.reported(world), worlds.recording and "cannot yield" or "may pause only")
    assert.is_false((coroutine.resume(sleeper)))
    assert.equal(100, e:get "health")
  end)

  it("may call back from a coroutine of its own, which may yield to it", function()
    function host.ask(target)
      local helper = coroutine.wrap(function()
        target:apply "Cut"
        coroutine.yield()
        target:apply "Cut"
      end)
      helper()
      helper()
    end
    serve(e.send, e, "Ask")
    serve(e.activate, e, "Blurt")
    assert.equal(40, e:get "health")
  end)
end)

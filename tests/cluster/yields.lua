-- Fibers that sleep in the middle of a handler. Run it with `tarantool`, with the module for LuaJIT
-- on LUA_CPATH.
local fiber = require "fiber"
local gasket = require "gasket"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 100 }
  effect "Cut" { instant = { { "health", add = -10 } } }
  on("event", "Ask", function(e)
    local answer = host.ask(world.params.room)
    world.params.answer = answer .. world.params.room
    e:apply "Cut"
  end)
  on("event", "Nap", function(e)
    e.object.nap()
    world.params.answer = world.params.room
  end)
  on("event", "Spin", function()
    host.ask ""
    while true do end
  end)
  on("event", "Count", function()
    for _ = 1, 50 do
      host.ask ""
      for _ = 1, 50 do end
    end
    world.params.answer = "counted"
  end)
  on("event", "Later", function()
    host.keep(function()
      host.ask ""
      world.params.answer = world.params.room
    end)
  end)
  ability "Channel" { activate = function(cast)
    local said = ""
    for _ = 1, 3 do
      said = said .. host.ask(world.params.room)
      cast:apply("Cut", cast.owner)
      cast:wait(1)
    end
    world.params.answer = said
  end }
]]

local function equal(expected, actual)
  if expected ~= actual then
    error(("expected %s, but got %s"):format(tostring(expected), tostring(actual)), 2)
  end
end

local function contains(text, words)
  if not tostring(text):find(words, 1, true) then
    error(("%q is not in: %s"):format(words, tostring(text)), 2)
  end
end

local function read()
  fiber.yield()
  return RULES
end

-- A world whose host sleeps for `naps` turns of the scheduler in each question.
local function open_room(name, naps, rules)
  local room = { errors = {} }
  local function nap()
    for _ = 1, naps do
      fiber.yield()
    end
  end
  room.nap, room.host = nap, {}
  function room.host.ask(question)
    nap()
    return question:upper()
  end
  function room.host.keep(fn)
    room.kept = fn
  end
  room.world = gasket.world { rules = rules, host = room.host, read = read, budget = 10000 }
  assert(rules or room.world:load_rules "rules.lua")
  room.world.params.room = name
  room.world:on("error", function(message)
    table.insert(room.errors, message)
  end)
  room.e = room.world:spawn(nil, { abilities = { "Channel" }, object = { nap = nap } })
  return room
end

-- Starts each function in a fiber, which runs until it first yields, and waits for them all.
local function together(...)
  local left, failure = select("#", ...), nil
  for _, fn in ipairs { ... } do
    fiber.create(function()
      local ok, message = xpcall(fn, debug.traceback)
      left, failure = left - 1, failure or not ok and message
    end)
  end
  while left > 0 do
    fiber.yield()
  end
  assert(not failure, failure)
end

local function sending(room, event)
  return function()
    room.e:send(event)
  end
end

local function refused(room)
  return function()
    for _, call in ipairs {
      { room.world.update, room.world, 1 },
      { room.e.get, room.e, "health" },
      { room.e.destroy, room.e },
      { room.world.close, room.world },
    } do
      contains(select(2, pcall(unpack(call))), "the world is busy")
    end
    equal(1, room.e.id)
  end
end

local failures = 0

-- Each case is run with worlds that share their rules, and with worlds that do not.
local function case(name, body)
  for _, shares in ipairs { false, true } do
    local rules = shares and gasket.rules { read = read } or nil
    assert(not rules or rules:load_rules "rules.lua")
    local red, blue = open_room("red", 2, rules), open_room("blue", 5, rules)
    local ok, message = pcall(body, red, blue, rules)
    message = not ok and message or red.errors[1] or blue.errors[1]
    failures = failures + (message and 1 or 0)
    print((message and "FAILED " or "ok ") .. name .. (shares and ", with shared rules" or ""))
    io.write(message and message .. "\n" or "")
  end
end

case("another fiber is kept out of a handler's world, and told where that sleeps", function(red)
  together(sending(red, "Ask"), refused(red), function()
    local line = debug.getinfo(red.nap, "S").linedefined + 2
    contains(select(2, pcall(red.world.save, red.world)), "yields.lua:" .. line .. ": fiber")
  end)
  equal(90, red.e:get "health")
end)

case("and out of a script's, a listener's and a batch's", function(red)
  together(function()
    red.e:activate "Channel"
  end, refused(red))
  red.world:on("tag", fiber.yield)
  together(function()
    red.e:add_tag "Wet"
  end, refused(red))
  together(function()
    red.world:batch(fiber.yield)
  end, refused(red))
  equal(90, red.e:get "health")
end)

case("worlds wake in any order", function(red, blue)
  for _, event in ipairs { "Ask", "Nap" } do
    for _, rooms in ipairs { { red, blue }, { blue, red } } do
      together(sending(rooms[1], event), sending(rooms[2], event))
      equal(event == "Ask" and "REDred" or "red", red.world.params.answer)
      equal(event == "Ask" and "BLUEblue" or "blue", blue.world.params.answer)
    end
  end
  equal(80, red.e:get "health")
end)

case("scripts that sleep keep the journals of scripts that do not", function(red, blue, rules)
  local function play(room)
    return function()
      room.e:activate "Channel"
      room.world:update(1)
      assert(room.world:restore(room.world:save()))
      room.world:update(1)
    end
  end
  local quick = open_room("red", 0, rules)
  together(play(red), play(blue), play(quick))
  equal(quick.world:hash(), red.world:hash())
  blue.world:update(1)
  equal("BLUEBLUEBLUE", blue.world.params.answer)
end)

case("each handler has its own budget", function(red, blue)
  together(sending(red, "Spin"), sending(blue, "Count"))
  contains(table.remove(red.errors), "the watchdog stopped")
  equal("counted", blue.world.params.answer)
end)

case("what other fibers allocate is not held against a handler", function(red)
  local hoard = {}
  together(sending(red, "Count"), function()
    for _ = 1, 30 do
      fiber.yield()
    end
    for index = 1, 5 do
      hoard[index] = ("x"):rep(60 * 2 ^ 20 + index)
    end
  end)
  equal(5, #hoard)
  equal("counted", red.world.params.answer)
end)

case("a function of world:define is counted, and no other fiber is", function(red)
  red.world:define("ability", "Spin", {
    activate = function()
      fiber.yield()
      repeat
      until false
    end,
  })
  red.e:grant "Spin"
  local sum = 0
  together(function()
    red.e:activate "Spin"
  end, function()
    for step = 1, 1e5 do
      sum = sum + step
    end
  end)
  equal(5000050000, sum)
  contains(table.remove(red.errors), "the watchdog stopped")
end)

case("a host function may call back, also from a coroutine", function(red, blue)
  function red.host.ask()
    return coroutine.wrap(function()
      fiber.yield()
      red.e:apply "Cut"
      blue.e:send "Ask"
      return "asked "
    end)()
  end
  together(sending(red, "Ask"), refused(red))
  equal("asked red", red.world.params.answer)
  equal(80, red.e:get "health")
  equal("BLUEblue", blue.world.params.answer)
end)

case("a function that the rules gave the host keeps its world", function(red, blue)
  red.e:send "Later"
  blue.e:send "Later"
  together(red.kept, blue.kept)
  equal("red", red.world.params.answer)
  equal("blue", blue.world.params.answer)
end)

case("a fiber that is cancelled leaves its world free", function(red)
  function red.host.ask()
    fiber.sleep(1000)
  end
  fiber.create(sending(red, "Ask")):cancel()
  fiber.sleep(0)
  contains(table.remove(red.errors), "cancelled")
  equal(100, red.e:get "health")
end)

case("a reload is refused while a world is busy", function(red, _, rules)
  local owner = rules or red.world
  together(sending(red, "Ask"), function()
    contains(select(2, pcall(owner.reload, owner)), "not allowed")
  end)
  equal(90, red.e:get "health")
end)

case("a reload that sleeps in `read` changes no world under a handler", function(red, blue, rules)
  local before, owner = RULES, rules or red.world
  function red.host.ask()
    fiber.sleep(0.05)
    return ""
  end
  RULES = RULES:gsub("add = %-10", "add = -20")
  local sent
  together(function()
    pcall(owner.reload, owner)
  end, function()
    sent = pcall(red.e.send, red.e, "Ask")
  end, sending(blue, "Nap"))
  equal(sent and 90 or 100, red.e:get "health")
  equal("blue", blue.world.params.answer)
  assert(owner:reload())
  RULES = before
  red.e:apply "Cut"
  equal(sent and 70 or 80, red.e:get "health")
end)

os.exit(failures == 0 and 0 or 1)

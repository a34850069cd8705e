-- Worlds for specs. An error that a world reports and the spec does not take fails the spec.
local busted = require "busted"
local gasket = require "gasket"
local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"

local worlds = {}

-- In this mode every cast loses its coroutine at every wait and is rebuilt from its journal.
worlds.replaying = os.getenv "GASKET_TEST_REPLAY" == "1"

local errors_of = {}

busted.after_each(function()
  local watched = errors_of
  errors_of = {}
  for _, errors in pairs(watched) do
    if errors[1] then
      error("the world reported an unexpected error:\n" .. table.concat(errors, "\n"), 0)
    end
  end
end)

-- Collects the errors of a world that was made elsewhere, until the end of the running spec.
function worlds.watch(world)
  local errors = {}
  errors_of[world] = errors
  world:on("error", function(message)
    errors[#errors + 1] = message
  end)
  if worlds.replaying then
    world:_always_replay()
  end
  return world
end

-- A world whose "rules.lua" is `rules`, or with no rules. `options` are those of gasket.world.
function worlds.new(rules, options)
  local world = worlds.watch(gasket.world(options))
  if rules then
    assert(world:load_rules("rules.lua", rules))
  end
  return world
end

-- A world and a log, to which its rules add lines with `host.log(...)`.
function worlds.logged(rules, host)
  local log = events.log()
  host = host or {}
  host.log = log.add
  return worlds.new(rules, { host = host }), log
end

-- The errors reported since the last call.
function worlds.take_errors(world)
  local errors, taken = errors_of[world], {}
  for index = 1, #errors do
    taken[index], errors[index] = errors[index], nil
  end
  return taken
end

-- Asserts that exactly one error was reported, with every fragment in it, and returns it.
function worlds.reported(world, ...)
  local errors = worlds.take_errors(world)
  busted.assert.equal(1, #errors, "errors reported:\n" .. table.concat(errors, "\n"))
  return check.contains(errors[1], ...)
end

-- Asserts that rules do not load, for a cause with every fragment in it, and returns the message.
function worlds.rejects(rules, ...)
  local report, message = worlds.new():load_rules("rules.lua", rules)
  busted.assert.is_nil(report, "these rules loaded:\n" .. rules)
  return check.contains(message, ...)
end

return worlds

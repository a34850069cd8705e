-- What the binding's specs share.
local worlds = require "tests.lua.support.worlds"

local support = {}

support.has_integers = rawget(math, "type") ~= nil

support.BASICS = [[
attribute "health" { pool = true, min = 0, max = 100 }
attribute "power" { base = 20 }
attribute "gold" { type = "integer", base = 5 }
effect "Hit" { instant = { { "health", add = { param = "amount", default = 10, scale = -1 } } } }
effect "Buff" { duration = 5, modifiers = { { "power", add = 5 } } }
]]

-- Rules with one ability, "Act", whose script is `body` and starts on line 7.
function support.script(body)
  return support.BASICS .. 'ability "Act" { activate = function(cast)\n' .. body .. "\nend }"
end

-- A world with that ability, an entity that has it, and the log that `host.log` writes.
function support.actor(body, host)
  local world, log = worlds.logged(support.script(body), host)
  return world, world:spawn(nil, { abilities = { "Act" }, name = "actor" }), log
end

function support.collect()
  for _ = 1, 4 do
    collectgarbage()
  end
end

-- Kilobytes that `fn` allocates once it is warm.
function support.garbage(fn)
  fn()
  support.collect()
  collectgarbage "stop"
  fn()
  local before = collectgarbage "count"
  fn()
  local made = collectgarbage "count" - before
  collectgarbage "restart"
  return made
end

return support

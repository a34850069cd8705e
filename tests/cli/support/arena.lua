-- Small rules with round numbers, and scenarios over them.
local desk = require "tests.cli.support.desk"

local arena = {}

arena.RULES = [[
attribute "health" { pool = true, min = 0, max = 100 }
attribute "mana" { pool = true, min = 0, max = 50 }
attribute "speed" { base = 100 }
effect "Wound" { instant = { { "health", add = -10 } } }
effect "Cure" { instant = { { "health", add = 15 } } }
effect "Burn" { duration = 2, period = 1, grants = { "State.Burning" },
  tick = { { "health", add = -5 } }, modifiers = { { "speed", percent = -10 } } }
effect "Gamble" { instant = function(fx) fx:change("health", -math.random(40)) end }
ability "Jab" { cooldown = 1, applies = { "Wound" } }
ability "Mend" { cooldown = 1, applies = { "Cure" } }
ability "Wild Swing" { cooldown = 1, applies = { "Gamble" } }
ability "Ignite" { cooldown = 5, cost = { mana = 20 }, activate = function(cast)
  cast:wait(0.5)
  cast:apply("Burn", cast.target)
end }
archetype "Boxer" { attributes = { "health", "mana", "speed" },
  abilities = { "Jab", "Mend", "Wild Swing", "Ignite" } }
]]

-- Ann lands ten jabs on Bob, at 0 to 9 seconds.
arena.ONE_SIDED = [[
fighter "Ann" { archetype = "Boxer", plan = { "Jab" } }
fighter "Bob" { archetype = "Boxer" }
]]

arena.MIRROR = [[
fighter "Ann" { archetype = "Boxer", plan = { "Wild Swing" } }
fighter "Bob" { archetype = "Boxer", plan = { "Wild Swing" } }
]]

-- Writes rules.lua, and scenario.lua with `body` from its second line on.
function arena.write(body, settings, more_rules)
  desk.write {
    ["rules.lua"] = arena.RULES .. (more_rules or ""),
    ["scenario.lua"] = ('scenario "Bout" { rules = "rules.lua", %s }\n%s'):format(
      settings or "",
      body
    ),
  }
end

-- The first line of `more_rules` in rules.lua.
arena.NEXT_LINE = select(2, arena.RULES:gsub("\n", "")) + 1

function arena.edited(old, new)
  local from, to = assert(arena.RULES:find(old, 1, true))
  return arena.RULES:sub(1, from - 1) .. new .. arena.RULES:sub(to + 1)
end

return arena

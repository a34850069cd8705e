-- The mixed fight: every entity casts every two seconds, and one in ten carries a banner.
local gasket = require "gasket"

local STEP, STEPS_PER_CAST = 1 / 60, 120

return function(size)
  local units, squads, totals, options = {}, {}, { hits = 0 }, {}
  local world = gasket.world {
    seed = 1,
    host = {
      allies_of = function(leader)
        return squads[leader]
      end,
    },
  }
  assert(world:load_rules("tests/bench/fight_rules.lua"))
  world:on("error", function(message)
    totals.error = totals.error or message
  end)
  world:on("hit", function()
    totals.hits = totals.hits + 1
  end)
  for i = 1, size do
    units[i] = world:spawn("Mage")
  end

  local game = { world = world, totals = totals, steps = 0 }
  function game.step()
    local step = game.steps
    for i = step % STEPS_PER_CAST + 1, size, STEPS_PER_CAST do
      options.target = units[(i * 7 + step) % size + 1]
      units[i]:activate("Firebolt", options)
      if step < STEPS_PER_CAST and i % 10 == 5 then
        squads[units[i]] = { units[i - 1], units[i - 2], units[i - 3], units[i - 4] }
        units[i]:apply("Banner")
      end
    end
    world:update(STEP)
    game.steps = step + 1
  end
  return game
end

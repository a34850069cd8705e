-- Measures a whole game: a table with `step()`, `steps`, `totals` and, on Gasket, `world`.
local measure = require "measure"

local games = {}

local WARM_UP, ROLLED_BACK = 360, 8

local function play(game, steps)
  for _ = 1, steps do
    game.step()
  end
end

local function milliseconds(fn, ...)
  local start = os.clock()
  fn(...)
  return (os.clock() - start) * 1e3
end

function games.warmed_up(new_game, size)
  local game = new_game(size)
  play(game, WARM_UP)
  measure.expect(game.totals.error, nil, "the first error")
  measure.expect(game.totals.hits > size, true, "whether everyone has been hitting")
  return game
end

-- The median step of each game and its worst, in milliseconds. They take turns at a second each.
function games.time_steps(list)
  local samples, results = {}, {}
  for _ = 1, measure.quick and 1 or 10 do
    for index, game in ipairs(list) do
      samples[index] = samples[index] or {}
      for _ = 1, 60 do
        table.insert(samples[index], milliseconds(game.step))
      end
    end
  end
  for index, times in ipairs(samples) do
    results[index] = { median = measure.median(times), worst = times[#times] }
  end
  return results
end

function games.garbage(game)
  return measure.garbage(play, game, 120) / 120
end

-- Returns a function that puts the host's own state back.
local function remember(game)
  local steps, copies = game.steps, {}
  for index, unit in ipairs(game.units or {}) do
    copies[index] = { unit.x, unit.y, unit.dx, unit.dy }
  end
  return function()
    game.steps = steps
    for index, copy in ipairs(copies) do
      local unit = game.units[index]
      unit.x, unit.y, unit.dx, unit.dy = copy[1], copy[2], copy[3], copy[4]
    end
  end
end

-- The milliseconds to roll back eight steps and play them again with a hash at each, and to play
-- them plainly.
function games.time_rollback(game)
  local world, with_hashes, plain = game.world, {}, {}
  local snapshot, reset = world:snapshot(), remember(game)
  play(game, ROLLED_BACK)
  local hash = world:hash()
  for i = 1, measure.quick and 1 or 9 do
    assert(world:rollback(snapshot))
    reset()
    plain[i] = milliseconds(play, game, ROLLED_BACK)
    measure.expect(world:hash(), hash, "the hash after replaying")
    with_hashes[i] = milliseconds(function()
      assert(world:rollback(snapshot))
      reset()
      for _ = 1, ROLLED_BACK do
        game.step()
        world:hash()
      end
    end)
  end
  return measure.median(with_hashes), measure.median(plain)
end

-- Two versions of a game roll different dice, so their totals agree only within noise.
function games.expect_alike(game, other)
  for name, total in pairs(other.totals) do
    local scale = (name == "damage" or name == "healing") and 30 or 1
    local noise = 0.02 * total + 4 * math.sqrt(total * scale)
    local what = ("whether %s of %g is near %g"):format(name, game.totals[name], total)
    measure.expect(math.abs(game.totals[name] - total) <= noise, true, what)
  end
end

return games

local arena = require "tests.lua.support.arena"
local events = require "tests.lua.support.events"
local random = require "tests.lua.support.random"
local worlds = require "tests.lua.support.worlds"

-- A fight that runs itself from timers, with handlers that roll dice and start more timers.
local RULES = [[
  attribute "max_health" { base = 500 }
  attribute "health" { pool = true, min = 0, max = "max_health", on_max_change = "ratio",
    on_change = function(e, new) if new < 100 then e:apply("Regrow") end end }
  attribute "power" { base = 7 }
  effect "Regrow" { duration = 2, period = 1 / 6, tick = { { "health", add = 30 } },
    modifiers = { { "max_health", percent = 10 } }, stacking = { limit = 1, overflow = "deny" } }
  effect "Bleed" { duration = 1.5, period = 0.1,
    tick = { { "health", add = { source = "power", scale = -0.3 } } },
    stacking = { limit = 4, duration = "independent" }, active_when = { none = { "Frozen" } },
    on_resume = "tick" }
  effect "Frost" { duration = function() return 0.05 + math.random() end, grants = { "Frozen" },
    chance = 0.4,
    on_apply = function(fx) fx.target:set_time_scale(0.3) end,
    on_remove = function(fx) fx.target:set_time_scale(1) end }
  effect "Brave" { duration = math.huge, modifiers = { { "power", percent = 15 } } }
  effect "Banner" { duration = 1, aura = { effect = "Brave", every = 0.25, linger = 0.2,
    targets = function() return world:entities { none = { "Frozen" } } end } }
  ability "Slash" { cooldown = 0.7, charges = 2, applies = { "Bleed", "Frost" } }
  ability "Think" { trigger = "granted", activate = function(cast)
    if cast:wait_until("Frozen", math.random(1, 12) / 30) then cast:wait(0.125) end
    local all = world:entities()
    cast.owner:activate("Slash", { target = all[math.random(#all)] })
    if math.random() < 0.1 then cast:apply("Banner", cast.owner) end
    cast:restart()
  end }
  archetype "Fighter" { attributes = { "health", "power" }, abilities = { "Slash", "Think" } }
]]

-- Every step is a whole number of these, which the clock holds exactly.
local UNITS_PER_SECOND = 3600
local UNITS = 12 * UNITS_PER_SECOND

local function play(seed, next_step)
  local world = worlds.new(RULES, { seed = seed })
  local log = events.log()
  local add = log.add
  function log.add(...)
    add(world:time(), ...)
  end
  log:listen(world)
  for _ = 1, 3 do
    world:spawn "Fighter"
  end
  local left = UNITS
  while left > 0 do
    local step = math.min(left, next_step())
    world:update(step / UNITS_PER_SECOND)
    left = left - step
  end
  for _, e in ipairs(world:entities()) do
    log.add(e, ("%.17g %.17g"):format(e:get "health", e:get "power"))
  end
  return log:take(), world:hash()
end

local function every(units)
  return function()
    return units
  end
end

describe("the same time in other steps", function()
  for seed = 1, 4 do
    it("gives the same events, values and hash, seed " .. seed, function()
      local expected, expected_hash = play(seed, every(UNITS))
      assert.is_true(#expected > 500)
      local dice = random(seed)
      local function ragged()
        return dice:integer(0, dice:pick { 1, 60, 5000 })
      end
      for _, steps in ipairs { every(60), every(25), ragged, ragged } do
        local lines, hash = play(seed, steps)
        for index = 1, math.max(#expected, #lines) do
          if lines[index] ~= expected[index] then
            assert.equal(expected[index], lines[index], "line " .. index)
          end
        end
        assert.equal(expected_hash, hash)
      end
    end)
  end

  it("gives the same state after an hour at 60 steps a second as after one step", function()
    local hashes = {}
    for index, steps in ipairs { 1, 216000 } do
      local world, e = arena.new [[
        effect "Drip" { duration = math.huge, period = 0.1, tick = { { "total", add = 1 } } }
      ]]
      e:apply "Drip"
      for _ = 1, steps do
        world:update(3600 / steps)
      end
      assert.same({ 36000, 3600 }, { e:get "total", world:time() })
      hashes[index] = world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)

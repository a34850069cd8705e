-- The workloads from Lua. Each is made once for Gasket and once for plain Lua, from the same code.
local gasket = require "gasket"
local measure = require "measure"
local plain = require "plain"

local STEP, FULL_HEALTH = 1 / 60, 1e12
local expect = measure.expect
local workloads = {}

function workloads.size()
  return measure.quick and 120 or 10000
end

function workloads.gasket(size)
  local world = gasket.world()
  assert(world:load_rules("tests/bench/rules.lua"))
  local game = { units = {}, world = world, kinds = {} }
  for _, effect in ipairs(world:definitions("effect")) do
    game.kinds[effect.name] = effect.name
  end
  for i = 1, size do
    game.units[i] = world:spawn()
  end
  function game.steps(count, dt)
    for _ = 1, count do
      world:update(dt)
    end
  end
  function game.churn(count)
    local unit, gained = game.units[1], 0
    for _ = 1, count do
      local buff = unit:apply("Buff")
      local with = unit:get("attack")
      buff:remove()
      gained = gained + with - unit:get("attack")
    end
    return gained
  end
  function game.hits(count)
    local unit = game.units[1]
    for _ = 1, count do
      unit:apply("Hit")
    end
  end
  return game
end

function workloads.plain(size)
  local kinds = {
    Buff = { duration = 3600, attack = 5 },
    Hit = { damage = 5 },
    Dot = { duration = math.huge, period = 1, damage = 5, attack = 0 },
    Storm = { duration = math.huge, period = STEP, damage = 5, attack = 0 },
  }
  local game = { units = {}, kinds = kinds }
  for i = 1, size do
    game.units[i] = plain.unit(FULL_HEALTH)
  end
  function game.steps(count, dt)
    for _ = 1, count do
      plain.update(game.units, dt)
    end
  end
  function game.churn(count)
    local unit, gained = game.units[1], 0
    for _ = 1, count do
      local buff = unit:apply(kinds.Buff)
      local with = unit:get("attack")
      unit:remove(buff)
      gained = gained + with - unit:get("attack")
    end
    return gained
  end
  function game.hits(count)
    local unit = game.units[1]
    for _ = 1, count do
      unit:apply(kinds.Hit)
    end
  end
  return game
end

local function stepping(game, dt)
  return function(count)
    game.steps(count, dt)
  end
end

-- The step is short enough that no run outlasts the buffs; neither side's work depends on it.
function workloads.idle(make)
  local game = make(workloads.size())
  for i = 0, #game.units * 5 - 1 do
    game.units[math.floor(i / 5) + 1]:apply(game.kinds.Buff)
  end
  return stepping(game, STEP / 10000),
    function()
      for _, unit in ipairs(game.units) do
        expect(unit:get("attack"), 35, "attack")
      end
    end
end

function workloads.dots(make)
  local game = make(workloads.size())
  for step = 1, 60 do
    for i = step, #game.units, 60 do
      game.units[i]:apply(game.kinds.Dot)
    end
    game.steps(1, STEP)
  end
  return stepping(game, STEP),
    function(rounds)
      for i, unit in ipairs(game.units) do
        expect(
          unit:get("health"),
          FULL_HEALTH - 5 * math.floor((rounds + 60 - (i - 1) % 60) / 60),
          "health"
        )
      end
    end
end

function workloads.storm(make, kind)
  local game = make(workloads.size())
  for _, unit in ipairs(game.units) do
    unit:apply(game.kinds[kind or "Storm"])
  end
  return stepping(game, STEP),
    function(rounds)
      for _, unit in ipairs(game.units) do
        expect(unit:get("health"), FULL_HEALTH - 5 * rounds, "health")
      end
    end
end

function workloads.churn(make)
  local game = make(1)
  return function(count)
    expect(game.churn(count), 5 * count, "the sum of the buffs")
  end
end

function workloads.hit(make)
  local game = make(1)
  return game.hits,
    function(rounds)
      expect(game.units[1]:get("health"), FULL_HEALTH - 5 * rounds, "health")
    end
end

function workloads.reads_of(unit)
  return function(count)
    local sum = 0
    for _ = 1, count do
      sum = sum + unit:get("attack")
    end
    expect(sum, 35 * count, "the sum of the reads")
  end
end

function workloads.read()
  local unit = workloads.gasket(1).units[1]
  unit:apply("Buff", { stacks = 5 })
  return workloads.reads_of(unit)
end

workloads.CHANNELS = 100

function workloads.waits()
  local game = workloads.gasket(workloads.CHANNELS)
  for _, unit in ipairs(game.units) do
    unit:grant("Channel")
    assert(unit:activate("Channel"))
  end
  return stepping(game, STEP),
    function()
      expect(#game.units[1]:casts(), 1, "the casts still running")
      expect(#game.world:unreplayable(), 0, "the casts that cannot be replayed")
    end
end

return workloads

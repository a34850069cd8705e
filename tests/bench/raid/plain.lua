-- The raid with no library: cached stats, a grid and a heap of timers. It cannot save or roll back.
local field = require "raid.field"

local floor, min, random, sqrt = math.floor, math.min, math.random, math.sqrt

local CELL, BODY, AURA, ROW = 4.5, 0.5, 4, 65536
local SPARK = { stride = 15 * field.STEP, radius = 0.3, steps = 48 }
local COSTS = { Bolt = 10, Nova = 20, Curse = 10, Heal = 15, Shield = 15 }

local function new_timers()
  local heap, count = {}, 0
  local function set(at, fire, subject)
    local timer, place = { at = at, fire = fire, subject = subject }, count + 1
    count = place
    while place > 1 and heap[floor(place / 2)].at > at do
      heap[place], place = heap[floor(place / 2)], floor(place / 2)
    end
    heap[place] = timer
  end
  local function run(now)
    while count > 0 and heap[1].at <= now + 1e-9 do
      local due, last, place = heap[1], heap[count], 1
      heap[count], count = nil, count - 1
      while 2 * place <= count do
        local child = 2 * place
        child = child < count and heap[child + 1].at < heap[child].at and child + 1 or child
        if heap[child].at >= last.at then
          break
        end
        heap[place], place = heap[child], child
      end
      heap[place] = count > 0 and last or nil
      due.fire(due.subject, due.at)
    end
  end
  return set, run
end

local function new_grid()
  local cells = {}
  local function refile(unit, key)
    local old, new = cells[unit.key], cells[key] or {}
    if old then
      old[#old].place, old[unit.place] = unit.place, old[#old]
      old[#old] = nil
    end
    new[#new + 1], cells[key] = unit, new
    unit.key, unit.place = key, #new
  end
  -- Fills `found` with a team's units whose bodies touch a circle, and returns how many.
  local function gather(x, y, radius, team, found)
    local reach, count = radius + BODY, 0
    local low, high = floor((y - reach) / CELL), floor((y + reach) / CELL)
    for column = floor((x - reach) / CELL), floor((x + reach) / CELL) do
      for row = low, high do
        local cell = cells[column * ROW + row]
        for place = 1, cell and #cell or 0 do
          local unit = cell[place]
          if unit.team == team then
            local dx, dy = unit.x - x, unit.y - y
            local square = dx * dx + dy * dy
            if square <= reach * reach then
              count = count + 1
              found[count], unit.square = unit, square
            end
          end
        end
      end
    end
    return count
  end
  return refile, gather
end

local function refresh(unit)
  unit.power = 2 * unit.intellect * (1 + 0.1 * unit.banners)
  unit.haste = 1.1 + (unit.frenzy_ends and 0.25 or 0)
end

return function(size)
  local totals, units, side = field.totals(), field.units(size)
  local set_timer, run_timers = new_timers()
  local refile, gather = new_grid()
  local now, sparks, bearers, found = 0, {}, {}, {}
  math.randomseed(1)

  local function on_hit(_, amount)
    totals.hits = totals.hits + 1
    if amount < 0 then
      totals.damage = totals.damage - amount
    else
      totals.healing = totals.healing + amount
    end
  end
  local function on_death()
    totals.deaths = totals.deaths + 1
  end
  local function on_cue()
    totals.cues = totals.cues + 1
  end

  local function revive(unit)
    unit.is_dead, unit.health = false, unit.max_health
  end
  local function meditate(unit, at)
    unit.mana = min(unit.mana + 15, unit.max_mana)
    set_timer(at + 2, meditate, unit)
  end
  local function calm(unit, at)
    if unit.frenzy_ends == at then
      unit.frenzy_ends = false
      refresh(unit)
    end
  end

  local function heal(unit, amount)
    amount = unit.is_dead and 0 or min(amount, unit.max_health - unit.health)
    unit.health = unit.health + amount
    on_hit(unit, amount)
  end
  local function hurt(unit, amount)
    local soaked = unit.ward_ends > now and min(amount, unit.ward) or 0
    amount = min(amount - soaked, unit.health)
    unit.ward, unit.health = unit.ward - soaked, unit.health - amount
    on_hit(unit, -amount)
    if unit.health == 0 and not unit.is_dead then
      unit.is_dead, unit.blight = true, false
      set_timer(now + 3, revive, unit)
      on_death(unit)
    end
    return amount
  end
  local function strike(source, target, scale)
    local amount = scale * source.power * (random() < source.crit and 2 or 1)
    amount = amount * 100 / (100 + target.resistance)
    local landed = hurt(target, amount)
    heal(source, amount * source.lifesteal)
    if source.has_proc and landed > 0 and random() < 0.2 then
      source.frenzy_ends = now + 4
      set_timer(now + 4, calm, source)
      refresh(source)
    end
  end
  local function fester(blight, at)
    local target = blight.target
    if target.blight == blight and at <= blight.ends then
      strike(blight.source, target, 0.25 * blight.stacks)
      set_timer(at + blight.period, fester, blight)
    end
  end

  local function nearest(unit, team)
    local best
    for index = 1, gather(unit.x, unit.y, field.SIGHT, team, found) do
      local other = found[index]
      if other ~= unit and not other.is_dead and (not best or other.square < best.square) then
        best = other
      end
    end
    return best
  end

  local CASTS = {}
  function CASTS.Bolt(unit, target)
    local dx, dy = target.x - unit.x, target.y - unit.y
    local scale = SPARK.stride / sqrt(dx * dx + dy * dy)
    sparks[#sparks + 1] =
      { x = unit.x, y = unit.y, dx = dx * scale, dy = dy * scale, left = SPARK.steps, owner = unit }
  end
  function CASTS.Nova(unit)
    for index = 1, gather(unit.x, unit.y, 2 + unit.reach, unit.enemy, found) do
      if not found[index].is_dead then
        strike(unit, found[index], 1)
        on_cue(found[index], "Cue.Frost")
      end
    end
  end
  function CASTS.Curse(unit, target)
    local blight, period = target.blight, 2 / unit.haste
    if not blight or blight.ends <= now then
      blight = { target = target, stacks = 0 }
      target.blight = blight
      set_timer(now + period, fester, blight)
    end
    blight.source, blight.period, blight.ends = unit, period, now + 12
    blight.stacks = min(blight.stacks + 1, 3)
  end
  function CASTS.Heal(unit, target)
    heal(target, unit.power)
    on_cue(target, "Cue.Mend")
  end
  function CASTS.Shield(unit)
    unit.ward, unit.ward_ends = unit.power, now + 6
  end

  local function act(index, ability)
    local unit = units[index]
    local target, cost = unit, COSTS[ability] * unit.thrift
    if ability ~= "Nova" and ability ~= "Shield" then
      target = nearest(unit, ability == "Heal" and unit.team or unit.enemy)
    end
    if target and not unit.is_dead and unit.ready[ability] <= now and unit.mana >= cost then
      unit.mana, unit.ready[ability] = unit.mana - cost, now + 6
      CASTS[ability](unit, target)
      totals.casts = totals.casts + 1
    end
  end

  local function inspire(bearer, step)
    local members = bearer.members
    for index = 1, gather(bearer.x, bearer.y, AURA, bearer.team, found) do
      local unit = found[index]
      if not members[unit] then
        unit.banners = unit.banners + 1
        refresh(unit)
      end
      members[unit] = step
    end
    for unit, seen in pairs(members) do
      if seen ~= step then
        members[unit], unit.banners = nil, unit.banners - 1
        refresh(unit)
      end
    end
  end

  -- Returns whether it flies on.
  local function fly(spark)
    spark.x, spark.y, spark.left = spark.x + spark.dx, spark.y + spark.dy, spark.left - 1
    for index = 1, gather(spark.x, spark.y, SPARK.radius, spark.owner.enemy, found) do
      if not found[index].is_dead then
        strike(spark.owner, found[index], 2)
        on_cue(found[index], "Cue.Scorch")
        return false
      end
    end
    return spark.left > 0
  end

  for _, unit in ipairs(units) do
    unit.enemy = unit.team == "red" and "blue" or "red"
    unit.intellect, unit.crit, unit.resistance, unit.lifesteal = 15, 0.2, 25, 0.1
    unit.max_health, unit.health, unit.max_mana, unit.mana = 180, 180, 100, 100
    unit.reach, unit.thrift, unit.banners, unit.ward, unit.ward_ends = 1, 0.8, 0, 0, 0
    unit.is_dead, unit.blight, unit.frenzy_ends, unit.key = false, false, false, false
    unit.ready = { Bolt = 0, Nova = 0, Curse = 0, Heal = 0, Shield = 0 }
    if unit.has_aura then
      bearers[#bearers + 1], unit.members = unit, {}
    end
    refresh(unit)
    set_timer(2, meditate, unit)
  end

  local game = { totals = totals, steps = 0 }
  function game.step()
    for index = 1, size do
      local unit = units[index]
      local x, y = unit.x + unit.dx, unit.y + unit.dy
      if x < 0 or x > side then
        unit.dx = -unit.dx
      end
      if y < 0 or y > side then
        unit.dy = -unit.dy
      end
      unit.x, unit.y = x, y
      local key = floor(x / CELL) * ROW + floor(y / CELL)
      if key ~= unit.key then
        refile(unit, key)
      end
    end
    for index = 1, #bearers do
      inspire(bearers[index], game.steps)
    end
    field.take_turns(game.steps, size, act)
    game.steps = game.steps + 1
    now = game.steps * field.STEP
    for index = #sparks, 1, -1 do
      if not fly(sparks[index]) then
        sparks[index] = sparks[#sparks]
        sparks[#sparks] = nil
      end
    end
    run_timers(now)
  end
  return game
end

-- What both versions of the raid share: who stands where, how they walk, and whose turn it is.
local field = { STEP = 1 / 60, STEPS_PER_TURN = 120, SIGHT = 8 }

field.ABILITIES = { "Bolt", "Nova", "Curse", "Heal", "Shield" }

local DENSITY, SPEED = 0.2, 3

-- Returns the units, and the side of the square that they walk in.
function field.units(size)
  local units, side, state = {}, math.sqrt(size / DENSITY), 12345
  local function random()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
  for index = 1, size do
    local angle = random() * 2 * math.pi
    units[index] = {
      x = random() * side,
      y = random() * side,
      dx = math.cos(angle) * SPEED * field.STEP,
      dy = math.sin(angle) * SPEED * field.STEP,
      team = index % 2 == 0 and "red" or "blue",
      has_aura = index % 20 < 2,
      has_proc = index % 10 >= 8,
    }
  end
  return units, side
end

-- Calls `act(index, ability)` for each unit whose turn it is.
function field.take_turns(step, size, act)
  local round = math.floor(step / field.STEPS_PER_TURN)
  for index = step % field.STEPS_PER_TURN + 1, size, field.STEPS_PER_TURN do
    act(index, field.ABILITIES[(round + index + math.floor(index / 7)) % #field.ABILITIES + 1])
  end
end

function field.totals()
  return { casts = 0, hits = 0, damage = 0, healing = 0, deaths = 0, cues = 0 }
end

return field

-- The raid on Gasket. The host walks the units, picks targets, and hears hits, deaths and cues.
local field = require "raid.field"
local gasket = require "gasket"

return function(size)
  local world, totals = gasket.world { seed = 1 }, field.totals()
  assert(world:load_rules("tests/bench/raid/rules.lua"))
  world:on("error", function(message)
    totals.error = totals.error or message
  end)
  world:on("hit", "health", function(hit)
    local amount = hit.amount
    totals.hits = totals.hits + 1
    if amount < 0 then
      totals.damage = totals.damage - amount
    else
      totals.healing = totals.healing + amount
    end
  end)
  world:on("tag", "State.Dead", function(_, _, present)
    totals.deaths = totals.deaths + (present and 1 or 0)
  end)
  world:on("cue", function()
    totals.cues = totals.cues + 1
  end)

  local units, side = field.units(size)
  local entities, moves = {}, {}
  for index, unit in ipairs(units) do
    local e = world:spawn("Raider", { team = unit.team, position = unit })
    entities[index], moves[3 * index - 2] = e, e
    moves[3 * index - 1], moves[3 * index] = unit.x, unit.y
    if unit.has_aura then
      e:apply("Banner")
    elseif unit.has_proc then
      e:apply("Bloodlust")
    end
  end

  local search = { radius = field.SIGHT, where = { none = "State.Dead" }, limit = 1 }
  local aim = {}
  local function act(index, ability)
    local e = entities[index]
    aim.target = nil
    if ability ~= "Nova" and ability ~= "Shield" then
      search.around, search.except = e, e
      search.who = ability == "Heal" and "ally" or "enemy"
      aim.target = world:select(search)[1]
    end
    if e:activate(ability, aim) then
      totals.casts = totals.casts + 1
    end
  end

  local game = { world = world, totals = totals, units = units, steps = 0 }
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
      moves[3 * index - 1], moves[3 * index] = x, y
    end
    world:move_all(moves)
    field.take_turns(game.steps, size, act)
    world:update(field.STEP)
    game.steps = game.steps + 1
  end
  return game
end

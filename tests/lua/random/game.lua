-- A random game under rules.lua. What the host does in a turn depends only on the seed, the turn's
-- number and the state, so any stretch of it can be played again, in any world.
local random = require "tests.lua.support.random"

local game = { RULES = "tests/lua/random/rules.lua" }

local HEROES = 6
local ABILITIES = { "Volley", "Lightning", "Drain", "Nova", "Throw", "Howl" }

local function anywhere(dice)
  return dice:integer(-12, 12) / 2, dice:integer(-9, 9) / 3
end

local function activate(_, dice, one, other)
  one:activate(dice:pick(ABILITIES), { target = other, point = { anywhere(dice) } })
end

local MOVES = {
  activate,
  activate,
  activate,
  activate,
  function(_, dice, one, other)
    one:queue(dice:pick(ABILITIES), { target = other, window = 1 })
  end,
  function(_, dice, one, other)
    other:apply(dice:pick { "Talent", "Barrier", "Chill", "Burn" }, { source = one })
  end,
  function(_, dice, one, other)
    local burn = one:effects({ name = "Burn" })[1]
    if burn then
      burn:copy_to(other)
    else
      local prepared = one:prepare "Cut"
      prepared.delay = dice:integer(1, 9) / 10
      other:apply(prepared)
    end
  end,
  function(_, dice, one)
    local x, y = anywhere(dice)
    one:glide(x, y, 0, dice:integer(1, 20) / 10)
  end,
  function(world, dice, one, other)
    world:move_all { { one, anywhere(dice) }, { other, anywhere(dice) } }
  end,
  function(_, dice, one)
    one:set_modifier("staff", { "damage", ability = {}, add = dice:integer(1, 5), duration = 4 })
    one:reduce_cooldown(dice:pick(ABILITIES), 1)
    one:set_level(dice:integer(1, 3))
  end,
  function(_, dice, one)
    one:send "Release"
    one:set_time_scale(dice:integer(2, 6) / 4)
  end,
  function(_, dice, one, other)
    one.params.marked = { [other] = { dice:integer(1, 9), "tag" } }
    for _, cast in ipairs(one:casts()) do
      cast:set_remaining(0.3)
    end
  end,
  function(world, dice, one)
    local group = one:group()
    local bytes = dice:integer(1, 3) == 1 and world:export(group)
    if bytes then
      world:withdraw(group)
      assert(world:import(bytes, { offset = { 1, 0 } }))
    end
  end,
}

local function heroes_of(world)
  local heroes = {}
  for _, e in ipairs(world:entities()) do
    heroes[#heroes + 1] = e.archetype == "Hero" and e or nil
  end
  return heroes
end

function game.load(world)
  assert(world:load_rules(game.RULES))
  return world
end

-- `pass(world, sixtieths)` may take the place of one update.
function game.turn(world, seed, turn, pass)
  local dice, heroes = random(seed * 100003 + turn), heroes_of(world)
  dice:integer(1, 2) -- the first numbers of neighbouring seeds are alike
  world.params.fallen = world.params.fallen or {}
  for index = #heroes + 1, HEROES do
    local team = dice:pick { "red", "blue" }
    heroes[index] = world:spawn("Hero", { team = team, position = { anywhere(dice) } })
  end
  dice:pick(MOVES)(world, dice, dice:pick(heroes), dice:pick(heroes))
  local sixtieths = dice:integer(0, 15)
  if pass then
    pass(world, sixtieths)
  else
    world:update(sixtieths / 60)
  end
end

return game

-- A fight under tests/fixtures/everything.lua. What happens in a step depends only on the seed, the
-- step's number and the world's state, so any stretch of it can be played again.
local random = require "tests.lua.support.random"

local brawl = { RULES = "tests/fixtures/everything.lua", STEP = 1 / 20 }

local ABILITIES = { "Fireball", "Fireball", "Shout", "Fly", "Parry", "Ambush", "Dash" }
local EFFECTS = { "Burn", "Bleed", "Bleed", "Stun", "Haste", "Banner", "Inspired" }

local function spawn(world, dice)
  return world:spawn(dice:pick { "Knight", "Witch" }, { level = dice:integer(1, 3) })
end

local function activate(_, dice, one, other)
  one:activate(dice:pick(ABILITIES), { target = other })
end

local function apply(_, dice, one, other)
  other:apply(dice:pick(EFFECTS), { source = one })
end

local MOVES = {
  activate,
  activate,
  activate,
  apply,
  apply,
  function(_, dice, one, other)
    one:apply("Shield", { key = "ward", params = { left = dice:integer(5, 40), by = other } })
  end,
  function(_, _, one, other)
    other:send("Event.Attack.Melee", { source = one, params = { weapon = "axe" } })
  end,
  function(_, dice, one, other)
    one:set_modifiers(dice:pick { "weapon", "ring" }, {
      { "power", add = dice:integer(1, 9) / 4, duration = dice:integer(1, 8) },
      { "speed", add = { source = "armor" }, source = other, group = "boots" },
      { "armor", percent = 50, when = { condition = "below", params = { share = 0.9 } } },
    })
  end,
  function(_, dice, one)
    one:set_time_scale(dice:pick { 0, 0.37, 1, 1, 1, 2.5 })
    one:advance(dice:integer(0, 3) / 7)
  end,
  function(world, dice, one)
    one:add_base("gold", world:random(100))
    one:set_base("title", dice:pick { "squire", "duke" })
  end,
  function(world, dice, one)
    if dice:integer(1, 4) == 1 then
      one:destroy()
      spawn(world, dice)
    end
  end,
}

-- Loads the rules into a world, and returns it.
function brawl.load(world)
  assert(world:load_rules(brawl.RULES))
  return world
end

-- Loads the rules and brings in the fighters.
function brawl.start(world, seed)
  local dice = random(seed)
  brawl.load(world)
  for _ = 1, 5 do
    spawn(world, dice)
  end
  return world
end

-- Plays the steps from `first` to `last`.
function brawl.play(world, seed, first, last)
  for step = first, last do
    local dice, fighters = random(seed * 100003 + step * step), world:entities()
    dice:integer(1, 2)
    dice:pick(MOVES)(world, dice, dice:pick(fighters), dice:pick(fighters))
    world:update(brawl.STEP)
  end
  return world
end

return brawl

-- A turn-based card battle between two fighters, who play whatever they draw and can pay for.
--   build/lua examples/card-battle/main.lua [SEED]
local gasket = require "gasket"

local HAND_SIZE = 4

local world = gasket.world { seed = assert(tonumber(arg[1] or "1"), "the seed must be a number") }
assert(world:load_rules((arg[0]:gsub("main%.lua$", "rules.lua"))))

world:on("ability_activated", function(cast)
  print(("  plays %s"):format(cast.name))
end)
world:on("hit", "health", function(hit)
  print(("    %s loses %d to %s"):format(hit.target.name, -hit.amount, hit.effect))
end)

---@param name string
---@return gasket.Entity
local function enter(name)
  return world:spawn(name, { name = name, object = world:definition("archetype", name).data.deck })
end

-- The world's generator deals the cards, so a seed gives the same battle on every Lua.
---@param deck string[]
---@return string[]
local function draw(deck)
  local pile, hand = {}, {}
  for index, card in ipairs(deck) do
    pile[index] = card
  end
  for index = 1, HAND_SIZE do
    hand[index] = table.remove(pile, world:random(#pile))
  end
  return hand
end

---@param fighter gasket.Entity
---@return boolean
local function standing(fighter)
  return fighter:get("health") > 0
end

local player, rival = enter("Knight"), enter("Rogue")
while standing(player) and standing(rival) do
  print(("%s's turn, at %d health"):format(player.name, player:get("health")))
  player:advance(1)
  for _, card in ipairs(draw(player.object)) do
    if standing(player) and standing(rival) then
      player:activate(card, { target = rival })
    end
  end
  player, rival = rival, player
end

local winner = standing(player) and player or rival
print(("%s wins with %d health left"):format(winner.name, winner:get("health")))

-- Whom a step of a plan, or a timed action, is aimed at.
local guard = require("gasket_cli.scenario.guard")
local target_words = require("gasket_cli.scenario.target_words")
local valid = require("gasket_cli.fight.methods").valid

local targets = {}

---The ranks take every other team for an enemy. This is for when there is peace with one.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param word gasket_cli.TargetWord
---@return gasket.Entity|nil
local function among_true_enemies(fight, fighter, word)
  local enemies = fight:standing("enemies", fighter.entity)
  local chosen =
    enemies[word.pick == "random" and #enemies > 1 and fight.world:random(#enemies) or 1]
  for _, enemy in ipairs(word.pick == "weakest" and enemies or {}) do
    chosen = fight:health_share(enemy) < fight:health_share(chosen) and enemy or chosen
  end
  return chosen
end

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param word gasket_cli.TargetWord
---@return gasket.Entity|nil
local function by_word(fight, fighter, word)
  local ranks, side = fight.ranks, word.side --[[@as gasket_cli.Side]]
  local chosen
  if word.pick == "weakest" then
    chosen = ranks:weakest(side --[[@as "enemies"|"team"]], fighter)
  elseif word.pick == "random" then
    local count = ranks:count(side, fighter)
    chosen = ranks:nth(side, fighter, count > 1 and fight.world:random(count) or 1)
  else
    local nearest = fighter.entity:position()
      and fight.scouts:nearest(fighter.entity, side == "enemies" and "enemy" or "ally")
    if nearest then
      return nearest
    end
    chosen = side == "enemies" and ranks:first_enemy(fighter) or ranks:nth(side, fighter, 1)
  end
  local entity = chosen and chosen.entity
  if
    side == "enemies"
    and entity
    and valid(entity)
    and fighter.entity:relation(entity) ~= "enemy"
  then
    return among_true_enemies(fight, fighter, word)
  end
  return entity
end

---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry
---@param target string|function
---@param fighter gasket_cli.Actor one who is standing
---@return gasket.Entity|nil
function targets.pick(fight, entry, target, fighter)
  local word = target_words[target]
  if type(target) == "function" then
    return guard.call(entry, target, fighter.entity) or nil
  elseif word and word.side then
    return by_word(fight, fighter, word)
  elseif word then
    return fighter.entity
  end
  return fight.world:find(target)
end

return targets

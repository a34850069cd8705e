-- Whom a step of a plan, or a timed action, is aimed at.
local guard = require("gasket_cli.scenario.guard")

local targets = {}

---@alias gasket_cli.Pick fun(fight: gasket_cli.Fight, among: gasket.Entity[]): gasket.Entity|nil

---@type gasket_cli.Pick
local function first(_, candidates)
  return candidates[1]
end

---@type gasket_cli.Pick
local function random(fight, candidates)
  return candidates[#candidates > 1 and fight.world:random(#candidates) or 1]
end

---@type gasket_cli.Pick
local function weakest(fight, candidates)
  local chosen, lowest = nil, math.huge
  for _, candidate in ipairs(candidates) do
    local share = fight:health_share(candidate)
    if share < lowest then
      chosen, lowest = candidate, share
    end
  end
  return chosen
end

---@param side "enemies"|"allies"|"team"
---@param pick gasket_cli.Pick
---@return fun(fight: gasket_cli.Fight, me: gasket.Entity): gasket.Entity|nil
local function among(side, pick)
  return function(fight, me)
    return pick(fight, fight:standing(side, me))
  end
end

targets.by_word = {
  self = function(_, me)
    return me
  end,
  enemy = among("enemies", first),
  random_enemy = among("enemies", random),
  weakest_enemy = among("enemies", weakest),
  ally = among("allies", first),
  random_ally = among("allies", random),
  weakest_ally = among("team", weakest),
}

---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry
---@param target string|function
---@param me gasket.Entity
---@return gasket.Entity|nil
function targets.pick(fight, entry, target, me)
  if type(target) == "function" then
    return guard.call(entry, target, me) or nil
  elseif targets.by_word[target] then
    return targets.by_word[target](fight, me)
  end
  return fight.world:find(target)
end

return targets

-- Keeps track of who is standing, and for which team.
local actions = require("gasket_cli.fight.actions")
local guard = require("gasket_cli.scenario.guard")
local idleness = require("gasket_cli.fight.idleness")
local rules = require("gasket_cli.base.rules")
local valid = require("gasket_cli.fight.methods").valid

---@class gasket_cli.RollCall
---@field fight gasket_cli.Fight
---@field suspects table<gasket_cli.Actor, boolean> those who have changed since the last call
---@field strength table<string, integer> by team: how many are standing or have yet to join
---@field teams_left integer
---@field asks_all boolean at every call
---@field suspects_all? boolean at the next
---@field is_calm? boolean whether nothing has run since the last muster
local RollCall = {}
RollCall.__index = RollCall

-- A function for `defeated` may read anything, so up to this size all are asked after each action.
local FEW_FIGHTERS = 1000

---@param fight gasket_cli.Fight
---@param entity gasket.Entity one that is in the world
---@return boolean
local function is_down(fight, entity)
  local defeated = fight.scenario.settings.defeated
  if type(defeated) == "function" then
    return not not guard.call(fight.scenario.header, defeated, entity)
  elseif defeated then
    return guard.blame(fight.scenario.header, entity.has, entity, defeated)
  end
  return fight:is_spent(entity)
end

---@param team string
---@param change integer
function RollCall:count(team, change)
  local before = self.strength[team] or 0
  self.strength[team] = before + change
  self.teams_left = self.teams_left + (before == 0 and 1 or before + change == 0 and -1 or 0)
end

---@param fighter gasket_cli.Actor
function RollCall:examine(fighter)
  local fight, entity = self.fight, fighter.entity
  if not entity then
    return
  end
  local is_there = valid(entity)
  if not is_there and fight.world:find(fighter.name) then
    entity, is_there = actions.rejoin(fight, fighter), true
  end
  local standing, was = is_there and not is_down(fight, entity), fighter.standing
  if standing ~= was and (was ~= nil or not standing) then
    fight.recorder:emit({ kind = standing and "revived" or "defeated", who = fighter })
    idleness.set(fight, fighter, false)
    fight.attention:stir(fighter)
    fight.scouts.fallen = fight.scouts.fallen + (fighter.start and not standing and 1 or 0)
  end
  if was == nil and valid(entity) then
    fighter.most_health = rules.bound(fight.health, entity, "max")
  end
  local team = standing and entity.team
  local side = self.strength[team] and team or assert(fighter.team)
  if standing ~= was or side ~= fighter.side then
    if was ~= false then
      self:count(fighter.side, -1)
    end
    if standing then
      self:count(side, 1)
    end
    fighter.standing, fighter.side = standing, side
  end
  local share = standing and (fight.weighs and fight:health_share(entity) or 1) or nil
  fight.ranks:set(fighter, standing and side or nil, share)
end

---@param a gasket_cli.Actor
---@param b gasket_cli.Actor
---@return boolean
local function in_file_order(a, b)
  return a.number < b.number
end

function RollCall:suspect_all()
  self.suspects_all = true
end

---Looks for what has no notice: a change of team, and whatever `defeated` may read.
function RollCall:muster()
  local fight, suspects = self.fight, self.suspects
  local fighters, defeated = fight.fighters, fight.scenario.settings.defeated
  if self.asks_all or self.is_calm and type(defeated) ~= "function" then
    return
  end
  self.is_calm = true
  if defeated and fight.attention.is_crowd then
    return self:suspect_all()
  end
  for index = 1, #fighters do
    local fighter = fighters[index]
    local entity = fighter.standing and not suspects[fighter] and fighter.entity
    if entity and not (valid(entity) and entity.team == fighter.side) then
      suspects[fighter] = true
    end
  end
end

---Examines those who may have changed.
function RollCall:call()
  local fighters, suspects = self.fight.fighters, self.suspects
  local first = next(suspects)
  if self.asks_all or self.suspects_all then
    self.suspects, self.suspects_all = {}, false
  elseif not first then
    return
  elseif not next(suspects, first) then
    suspects[first] = nil
    return self:examine(first)
  else
    fighters, self.suspects = {}, {}
    for fighter in pairs(suspects) do
      fighters[#fighters + 1] = fighter
    end
    table.sort(fighters, in_file_order)
  end
  for index = 1, #fighters do
    self:examine(fighters[index])
  end
end

---@return string|nil team one that is still in the fight
function RollCall:survivor()
  for _, team in ipairs(self.fight.teams) do
    if self.strength[team] > 0 then
      return team
    end
  end
  return nil
end

---@param actor gasket_cli.Actor|nil
function RollCall:suspect(actor)
  if actor and actor.entry then
    self.suspects[actor] = true
  end
end

---Listens for whatever can fell a fighter, raise it or change its share of health.
function RollCall:listen()
  local fight = self.fight
  local world, health = fight.world, fight.health or {}
  local function suspect(entity)
    self:suspect(fight.recorder:actor(entity))
  end
  world:on("spawned", suspect)
  world:on("destroyed", suspect)
  local minds_effects = health.when_empty or fight.scenario.settings.defeated
  for _, kind in ipairs(minds_effects and { "effect_applied", "effect_removed" } or {}) do
    world:on(kind, function(fx)
      suspect(fx.target)
    end)
  end
  for _, field in ipairs({ "name", "min", "max" }) do
    if type(health[field]) == "string" then
      world:on("attribute", health[field], suspect)
    end
  end
  if fight.scenario.settings.defeated then
    world:on("tag", suspect)
    world:on("attribute", suspect)
  end
end

---@param fight gasket_cli.Fight
---@return gasket_cli.RollCall
return function(fight)
  local roll = setmetatable({
    fight = fight,
    suspects = {},
    strength = {},
    teams_left = 0,
    asks_all = type(fight.scenario.settings.defeated) == "function"
      and #fight.fighters <= FEW_FIGHTERS,
  }, RollCall)
  for _, fighter in ipairs(fight.fighters) do
    roll:count(fighter.side, 1)
  end
  roll:listen()
  return roll
end

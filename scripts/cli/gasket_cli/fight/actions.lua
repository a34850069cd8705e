-- What fighters do: join, follow their plans, and carry out the scenario's timed actions.
local guard = require("gasket_cli.scenario.guard")
local targets = require("gasket_cli.fight.targets")

local actions = {}

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
function actions.join(fight, fighter)
  local fields = fighter.entry.fields
  guard.call(fighter.entry, function()
    fighter.entity = fight.world:spawn(fields.archetype, {
      name = fighter.name,
      level = fields.level,
      attributes = fields.attributes,
      tags = fields.tags,
      abilities = fields.abilities,
      effects = fields.effects,
    })
  end)
end

---@param condition any
---@param entity gasket.Entity|nil
---@param other? gasket.Entity
---@return boolean
function actions.holds(condition, entity, other)
  if type(condition) == "function" then
    return not not condition(entity, other)
  end
  return condition == nil or (entity ~= nil and entity:has(condition))
end

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param step table
---@return boolean used
local function try_step(fight, fighter, step)
  local me = fighter.entity --[[@as gasket.Entity]]
  local target = targets.pick(fight, fighter.entry, step.target or "enemy", me)
  -- A lone team has no enemy to wait for: its default steps go without a target.
  if not target and (step.target or #fight.teams > 1) then
    return false
  end
  if not (actions.holds(step.when_target, target) and actions.holds(step.when, me, target)) then
    return false
  end
  local options = { target = target, params = step.params, level = step.level }
  if
    not me:can_activate(step[1], options) or (step.chance and fight.world:random() >= step.chance)
  then
    return false
  end
  return me:activate(step[1], options) ~= nil
end

---Uses the first ability of a fighter's plan that can be used now.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@return boolean acted
function actions.think(fight, fighter)
  return guard.call(fighter.entry, function()
    for _, step in ipairs(fighter.entry.fields.plan) do
      if try_step(fight, fighter, type(step) == "string" and { step } or step) then
        return true
      end
    end
    return false
  end)
end

---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry
---@param me gasket.Entity
local function act(fight, entry, me)
  local fields = entry.fields
  local target =
    targets.pick(fight, entry, fields.target or (fields.cast and "enemy" or "self"), me)
  if fields.cast then
    me:activate(fields.cast, { target = target, params = fields.params, level = fields.level })
  elseif target and fields.apply then
    target:apply(fields.apply, { source = me, params = fields.params, level = fields.level })
  elseif target then
    target:send(fields.send, { source = me, target = target, params = fields.params })
  end
end

---Carries out one `at`. A fighter who is not standing does nothing.
---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry
function actions.perform(fight, entry)
  local fields = entry.fields
  local fighter = fight.by_name[fields[1]]
  if fighter and not fighter.standing then
    return
  end
  local me = fighter and fighter.entity
  if fields.say then
    fight.recorder:emit({ kind = "say", who = fighter, text = fields.say })
  elseif fields.run then
    guard.call(entry, fields.run, me)
  else
    guard.call(entry, function()
      act(fight, entry, assert(me))
    end)
  end
end

return actions

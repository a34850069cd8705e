-- What fighters do: join, and carry out the scenario's timed actions.
local default_target = require("gasket_cli.scenario.default_target")
local guard = require("gasket_cli.scenario.guard")
local loadout = require("gasket_cli.scenario.loadout")
local targets = require("gasket_cli.fight.targets")

local actions = {}

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
function actions.join(fight, fighter)
  local fields = fighter.entry.fields
  guard.call(fighter.entry, function()
    local options = loadout(fields)
    options.name, options.team, options.position = fighter.name, fighter.team, fighter.start
    fighter.entity = fight.world:spawn(fields.archetype, options)
  end)
end

---Rules may bring a fighter back as a new entity of the same name.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@return gasket.Entity
function actions.rejoin(fight, fighter)
  local entity = assert(fight.world:find(fighter.name))
  fighter.entity = entity
  if not entity.team then
    entity:set_team(fighter.team)
  end
  if fighter.start and not entity:position() then
    entity:move_to(fighter.start)
  end
  return entity
end

---Turns a fighter to its target, for cones and lines.
---@param me gasket.Entity
---@param target gasket.Entity|nil
function actions.face(me, target)
  local x, y, z = me:position()
  if x and target and target:valid() and target:position() then
    local to_x, to_y, to_z = target:position()
    me:face(to_x - x, to_y - y, to_z - z)
  end
end

---Counts a refusal, so that the closing remarks can tell of it.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param ability string
---@param reason string
---@param options table those of the activation
function actions.note_refusal(fight, fighter, ability, reason, options)
  local me = fighter.entity --[[@as gasket.Entity]]
  local refusal = reason == "cost" and me:why_not(ability, options)[1]
  fight.stats:refuse(fighter, ability, reason, refusal and refusal.attribute or nil)
end

---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry
---@param fighter gasket_cli.Actor
local function act(fight, entry, fighter)
  local fields, me = entry.fields, assert(fighter.entity)
  local aim = fields.target
    or (
      fields.cast and default_target(fight.recorder:definition("ability", fields.cast), fields)
      or "self"
    )
  local target = targets.pick(fight, entry, aim, fighter)
  if fields.cast then
    actions.face(me, target)
    local options =
      { target = target, point = fields.point, params = fields.params, level = fields.level }
    local cast, reason = me:activate(fields.cast, options)
    if not cast and me:valid() then
      actions.note_refusal(fight, fighter, fields.cast, tostring(reason), options)
    end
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
      act(fight, entry, fighter)
    end)
  end
end

return actions

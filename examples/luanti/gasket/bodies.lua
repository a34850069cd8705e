-- Pairs the engine's objects with entities, and keeps their positions and physics in step.
---@class luanti.Mod
local mod = ...
local world = mod.world
local bodies = {}
mod.bodies = bodies

---@class luanti.Body
---@field object luanti.Object
---@field entity gasket.Entity
---@field name? string A player's, until they leave.
---@field position? luanti.Vector Where both last were.
---@field written table<string, number> By attribute: what the engine was last known to hold.
---@field outside table<string, number> By attribute: what a mod has set on the engine directly.
---@field before table<string, { written: number, outside: number }> As of that mod's last write.
---@field reads table<string, table> What each file of other mods has read in this step.
---@field writer? "has read"|"hands back" While such a file sets, maybe with that very table.
---@field is_recorded? boolean In this step, as when a mob is unloaded.
---@field hp? integer What the engine last held, for an object that is no player.
---@field immortal? boolean
---@field hud? { id: integer, text: string }

---@type luanti.Body[], table<luanti.Object, luanti.Body>
local list, by_object = {}, {}

local PHYSICS = { "speed", "jump", "gravity" }

---@param object luanti.Object?
---@return luanti.Body?
function bodies.of(object)
  local body = by_object[object]
  return body and body.entity:valid() and body or nil
end

---@param object luanti.Object
---@param entity gasket.Entity
---@return luanti.Body
function bodies.add(object, entity)
  local name = object:is_player() and object:get_player_name() or nil
  local body = {
    object = object,
    entity = entity,
    name = name,
    written = {},
    outside = {},
    before = {},
    reads = {},
  }
  entity.object, by_object[object], list[#list + 1] = object, body, body
  entity:move_to(object:get_pos())
  body.position = object:get_pos()
  return body
end

---For a mob's static data. It is empty if the object has no entity.
---@param object luanti.Object
---@return string
function bodies.record(object)
  local body = bodies.of(object)
  if not body then
    return ""
  end
  body.is_recorded = true
  return body.entity:export()
end

---@param record string
---@param object luanti.Object
---@return gasket.Entity?
local function import(record, object)
  local entity, report = world:import(record, { object = object, missing = "drop" })
  local problem = type(report) == "table" and table.concat(report.warnings, "; ") or report
  if problem ~= "" then
    local place = core.pos_to_string(object:get_pos(), 0)
    mod.text.log(
      "warning",
      ("the record of a mob at %s did not open whole: %s"):format(place, problem)
    )
  end
  return entity
end

---Gives an entity to an object that is no player. It goes when the object does.
---@param object luanti.Object
---@param from? gasket.Entity|string Or a record. By default a new one, with the object's health.
---@return gasket.Entity
function bodies.attach(object, from)
  if type(object) ~= "userdata" or not object:get_pos() then
    error("gasket.attach takes an object that is in the world", 2)
  elseif object:is_player() or bodies.of(object) then
    error("gasket.attach: the object has an entity already; use gasket.entity", 2)
  end
  local hp, entity = object:get_hp(), nil
  if type(from) ~= "string" then
    entity = from
  elseif from ~= "" then
    entity = import(from, object)
  end
  if not entity then
    local most = math.max(object:get_properties().hp_max, hp)
    entity = world:spawn(nil, { attributes = { max_health = most, health = hp } })
  end
  bodies.add(object, entity).hp = hp
  return entity
end

---Whether both sides are still there. Any callback may have removed one.
---@param body luanti.Body
---@return boolean
function bodies.is_whole(body)
  return body.entity:valid() and body.object:get_pos() ~= nil
end

---Drops those of which one side has gone, but for players who are still here.
---@return luanti.Body[]
function bodies.list()
  local old = list
  list = {}
  for _, body in ipairs(old) do
    if bodies.is_whole(body) or body.name and body.object:get_pos() then
      list[#list + 1] = body
    else
      if by_object[body.object] == body then
        by_object[body.object] = nil
      end
      if body.entity:valid() and body.is_recorded then
        body.entity:withdraw()
      elseif body.entity:valid() then
        body.entity:destroy()
      end
    end
  end
  return list
end

---@param body luanti.Body
---@return luanti.Vector? position If a rule has moved the entity since the two last agreed.
local function moved_by_rules(body)
  local x, y, z = body.entity:position()
  local last = body.position
  return x and last and (x ~= last.x or y ~= last.y or z ~= last.z) and { x = x, y = y, z = z }
    or nil
end

---@param body luanti.Body
function bodies.read(body)
  if not bodies.is_whole(body) then
    return
  end
  local object, entity = body.object, body.entity
  body.is_recorded, body.writer = nil, nil
  if next(body.reads) then
    body.reads = {}
  end
  if not (entity.gliding or moved_by_rules(body)) then
    body.position = object:get_pos()
    entity:move_to(body.position)
  end
  if body.name and entity:valid() then
    entity:face(object:get_look_dir())
    local physics = object:get_physics_override()
    for _, attribute in ipairs(PHYSICS) do
      mod.outside.take(body, attribute, physics[attribute])
    end
  end
end

---@param body luanti.Body
function bodies.write(body)
  if not bodies.is_whole(body) then
    return
  end
  local object, position = body.object, moved_by_rules(body)
  if position then
    body.position = position
    object:set_pos(position)
  end
  for _, attribute in ipairs(body.name and PHYSICS or {}) do
    local value = body.entity:get(attribute)
    -- The engine rounds to a float, and sends a packet at every write.
    if math.abs(value - (body.written[attribute] or math.huge)) > math.abs(value) * 1e-6 then
      object:set_physics_override { [attribute] = value }
      body.written[attribute] = object:get_physics_override()[attribute]
    end
  end
end

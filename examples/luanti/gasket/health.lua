-- Gasket holds the exact health, and the engine shows it rounded up. The engine's changes become
-- hits at once. Gasket's are written at the end of the step, marked so that they do not come back.
---@class luanti.Mod
local mod = ...
local bodies = mod.bodies
local health = {}
mod.health = health

---Rounds up, but not for the last bits of a sum such as ten times 0.1.
---@param value number
---@return integer
local function whole(value)
  return value > 0 and math.max(1, math.ceil(value - 1e-9)) or 0
end

---Whoever sets health sees it rounded up, and means the whole number that results.
---@param entity gasket.Entity
---@param change integer
---@return number
local function to_whole(entity, change)
  local exact = entity:get "health"
  return change ~= 0 and whole(exact) + change - exact or 0
end

---Takes the engine's word for it, with no hit.
---@param entity gasket.Entity
---@param value number
function health.set(entity, value)
  mod.world:batch(function()
    if value > 0 then
      entity:remove_effects "Dead"
    end
    entity:set_base("health", value)
  end)
end

---@param body luanti.Body
local function read_properties(body)
  local immortal = (body.object:get_armor_groups().immortal or 0) ~= 0
  if immortal ~= body.immortal then
    body.immortal = immortal
    body.entity:remove_effects "Immortal"
    if immortal then
      body.entity:apply "Immortal"
    end
  end
  if body.name then
    mod.outside.take(body, "max_health", body.object:get_properties().hp_max)
  end
end

---@param body luanti.Body
---@param change number
---@param reason table
local function hit(body, change, reason)
  -- "node_damage" gives Damage.NodeDamage.
  local cause = ("_" .. tostring(reason.type)):gsub("%W+(%w?)", string.upper)
  local source = bodies.of(reason.object)
  local options = {
    source = source and source.entity,
    tags = (change < 0 and "Damage." or "Heal.") .. cause,
    params = { amount = change, node = type(reason.node) == "string" and reason.node or nil },
  }
  -- A mod's own type of reason may make no valid tag, which must not stop the server.
  local ok, problem = pcall(body.entity.apply, body.entity, "Engine", options)
  if not ok then
    mod.text.log("warning", "a change of health lands without its tag: " .. tostring(problem))
    options.tags = nil
    body.entity:apply("Engine", options)
  end
end

---@type table<table, true> The reasons of the changes under way that `modify` has seen.
local seen = setmetatable({}, { __mode = "k" })

---@param player luanti.Object
---@param change integer
---@param reason table
---@return integer change
local function modify(player, change, reason)
  local body = bodies.of(player)
  if not body then
    return change
  end
  seen[reason] = true
  local entity, hp = body.entity, player:get_hp()
  if not reason.gasket then
    read_properties(body)
    if reason.type == "respawn" then
      health.set(entity, entity:get "max_health")
    elseif hp == 0 and change > 0 then
      health.set(entity, change)
    elseif hp > body.written.max_health then
      -- A mod has lowered hp_max, which is no damage.
      return change
    elseif change ~= 0 then
      hit(body, reason.type == "set_hp" and to_whole(entity, change) or change, reason)
    end
  end
  return entity:valid() and whole(entity:get "health") - hp or change
end

---Another mod's modifier may end the chain before ours, and then its word stands.
---@param player luanti.Object
---@param change integer
---@param reason table
local function observe(player, change, reason)
  local body = not seen[reason] and bodies.of(player)
  seen[reason] = nil
  if body and reason.type == "respawn" then
    health.set(body.entity, player:get_hp() + change)
  elseif body and not (body.immortal and change < 0) then
    local from = reason.gasket and player:get_hp() or body.entity:get "health"
    local is_set = reason.type == "set_hp" and not reason.gasket
    health.set(body.entity, from + (is_set and to_whole(body.entity, change) or change))
  end
end

function health.listen()
  core.register_on_player_hpchange(observe)
  core.register_on_player_hpchange(modify, true)
  -- Modifiers run from the last to the first. Ours must get what armor mods have left.
  local modifiers = core.registered_on_player_hpchanges.modifiers
  table.insert(modifiers, 1, table.remove(modifiers))
end

---@param body luanti.Body
function health.read(body)
  if not (bodies.is_whole(body) and body.entity:has_attribute "health") then
    return
  end
  read_properties(body)
  -- The engine has no callback for other objects' health.
  local hp = body.object:get_hp()
  if body.hp and hp ~= body.hp then
    local change = hp - body.hp
    body.hp = hp
    -- A gain is from set_hp. A loss may be a punch.
    hit(body, change > 0 and to_whole(body.entity, change) or change, { type = "object" })
  end
end

---@param body luanti.Body
---@param most integer
local function write_most(body, most)
  body.written.max_health = most
  body.object:set_properties { hp_max = most }
end

---@param body luanti.Body
function health.write(body)
  if not (bodies.is_whole(body) and body.entity:has_attribute "health") then
    return
  end
  local object, entity = body.object, body.entity
  local most, hp = whole(entity:get "max_health"), whole(entity:get "health")
  -- The engine cuts hp to hp_max, so a maximum rises before it and falls after it.
  if most > (body.written.max_health or 0) then
    write_most(body, most)
  end
  local old = object:get_hp()
  if hp ~= old and not (body.immortal and body.name and hp < old) then
    local dead = hp == 0 and entity:effects("Dead")[1]
    local killer = dead and dead.credit ~= entity and dead.credit
    body.hp = body.hp and hp
    object:set_hp(hp, { type = "set_hp", gasket = true, object = killer and killer.object or nil })
  elseif hp ~= old and old <= most then
    -- The engine lets no immortal player lose health, even to a cost.
    health.set(entity, old)
  end
  if bodies.is_whole(body) and most < body.written.max_health then
    write_most(body, most)
  end
end

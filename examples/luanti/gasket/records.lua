-- Keeps each player's entity in their metadata, which the engine saves along with their inventory,
-- and the world's clock and params in the mod's storage.
---@class luanti.Mod
local mod = ...
local world, bodies = mod.world, mod.bodies
local records = {}
mod.records = records

local RECORD, HP, WORLD = "gasket:record", "gasket:hp", "world"

---Opens what is stored under a key. If any of it cannot be opened, the text is first copied to a
---key that is never written again.
---@param store luanti.Store
---@param key string
---@param whose string
---@param open fun(bytes: string): any, string[]|string The result and its warnings, or the problem.
---@return any
local function open_stored(store, key, whose, open)
  local text = store:get_string(key)
  if text == "" then
    return nil
  end
  local bytes = core.decode_base64(text)
  ---@type any, string[]|string
  local result, problem = nil, "it is not base64"
  if bytes then
    result, problem = open(bytes)
  end
  if not result or #problem > 0 then
    local copy = 1
    while store:contains(key .. "_kept_" .. copy) do
      copy = copy + 1
    end
    store:set_string(key .. "_kept_" .. copy, text)
    local cause = type(problem) == "table" and table.concat(problem, "; ") or problem
    local message = "the record of %s did not open whole, and is kept as %s_kept_%d: %s"
    mod.text.log("warning", message:format(whose, key, copy, cause))
  end
  return result
end

---@param player luanti.Object
---@return gasket.Entity
local function spawn(player)
  return world:spawn(nil, { name = "player:" .. player:get_player_name(), object = player })
end

---@param player luanti.Object
function records.join(player)
  local meta, name = player:get_meta(), player:get_player_name()
  ---@type gasket.Entity?
  local entity = open_stored(meta, RECORD, name, function(bytes)
    local imported, report = world:import(bytes, { object = player, missing = "drop" })
    return imported, type(report) == "table" and report.warnings or report
  end)
  -- The engine's health is the newer after a crash, or after a time without this mod.
  local engine_is_newer = not entity or meta:get_int(HP) ~= player:get_hp()
  entity = entity or spawn(player)
  bodies.add(player, entity)
  mod.outside.watch(player)
  if engine_is_newer then
    mod.health.set(entity, player:get_hp())
  end
end

---A player whose entity a rule has destroyed starts afresh.
function records.replace_destroyed()
  for _, body in ipairs(bodies.list()) do
    if body.name and not body.entity:valid() then
      body.entity, body.immortal = spawn(body.object), nil
      for attribute in pairs(body.outside) do
        mod.outside.apply(body, attribute)
      end
      mod.health.set(body.entity, body.object:get_hp())
    end
  end
end

---@param body luanti.Body
local function save(body)
  local meta = body.object:get_meta()
  meta:set_string(RECORD, core.encode_base64(body.entity:export()))
  meta:set_int(HP, body.object:get_hp())
end

---@param player luanti.Object
function records.leave(player)
  local body = bodies.of(player)
  if body then
    save(body)
    body.name = nil
    body.entity:withdraw()
  end
end

function records.save_all()
  for _, body in ipairs(bodies.list()) do
    if body.name and body.entity:valid() then
      save(body)
    end
  end
  mod.storage:set_string(WORLD, core.encode_base64(world:save()))
end

function records.open_world()
  open_stored(mod.storage, WORLD, "the world", function(bytes)
    local report, problem = world:restore(bytes, { missing = "drop" })
    return report, report and report.warnings or problem --[[@as string]]
  end)
  -- Players and objects bring their own.
  world:withdraw(world:entities())
end

-- The insecure environment loads the library and nothing else. No function closes over it, and
-- the library's own Lua runs in the mods' sandbox.
local open
do
  local insecure = core.request_insecure_environment()
  if not insecure then
    error("add gasket to secure.trusted_mods in minetest.conf: it loads a native library", 0)
  end
  -- An earlier mod may have replaced core.get_modpath, or set a hook that would see loadlib.
  local hook, mask, count = insecure.debug.gethook()
  insecure.debug.sethook()
  local folder = insecure.string.match(insecure.debug.getinfo(1, "S").source, "^@(.*)init%.lua$")
  local library = folder .. "gasket.so"
  local problem
  open, problem = insecure.package.loadlib(library, "luaopen_gasket")
  if insecure.type(hook) == "function" then
    insecure.debug.sethook(hook, mask, count)
  end
  if not open then
    error(("put Gasket's module for LuaJIT at %s: %s"):format(library, problem), 0)
  end
end

---What the files of this mod share. Each adds its part.
---@class luanti.Mod
local mod = { library = open(), storage = core.get_mod_storage() }
local PARTS = "text rules absent outside bodies health records hud chat"
for part in PARTS:gmatch "%S+" do
  assert(loadfile(("%s/%s.lua"):format(core.get_modpath "gasket", part)))(mod)
end
local world, bodies, health, records = mod.world, mod.bodies, mod.health, mod.records

---The global `gasket` of other mods. Rule files have a global of their own by that name.
---@class luanti.Api
local api = {
  world = world,
  register_rules = mod.rules.register,
  attach = bodies.attach,
  record = bodies.record,
}

---@param object luanti.Object
---@return gasket.Entity?
function api.entity(object)
  local body = bodies.of(object)
  return body and body.entity
end

rawset(_G, "gasket", api)
api.register_rules "base.lua"

core.register_on_joinplayer(records.join)

local SAVE_SECONDS = 5
local unsaved = 0

---@param seconds number
local function step(seconds)
  records.replace_destroyed()
  for _, body in ipairs(bodies.list()) do
    bodies.read(body)
    health.read(body)
  end
  world:update(seconds)
  for _, body in ipairs(bodies.list()) do
    bodies.write(body)
    health.write(body)
    mod.hud.write(body)
  end
  unsaved = unsaved + seconds
  if unsaved >= SAVE_SECONDS then
    unsaved = 0
    records.save_all()
  end
end

-- These come after every other mod's callbacks, so that what those change is shown and saved.
core.register_on_mods_loaded(function()
  mod.absent.stand_in()
  records.open_world()
  health.listen()
  core.register_globalstep(step)
  core.register_on_leaveplayer(records.leave)
  -- The entities stay, as the engine asks for mobs' static data after this.
  core.register_on_shutdown(function()
    step(0)
    records.save_all()
  end)
end)

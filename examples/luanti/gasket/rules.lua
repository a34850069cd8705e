-- The world, and its rule files. Their paths start with a mod's name, as in "boots/rules.lua".
---@class luanti.Mod
local mod = ...

---Every file comes through here, also those of `require` and `load_rows`.
---@param path string
---@return string? bytes
---@return string? problem
local function read(path)
  local name, rest = path:match "^([%w_]+)(/[^%z]*)$"
  local folder = name and core.get_modpath(name)
  if not folder or (rest .. "/"):find "[/\\]%.%.[/\\]" then
    return nil, "it is outside the mods' folders"
  end
  local file, problem = io.open(folder .. rest, "rb")
  if not file then
    return nil, problem
  end
  local bytes
  bytes, problem = file:read "*a"
  file:close()
  return bytes, problem
end

local host = {}

---@return integer
function host.default_max_health()
  return core.PLAYER_MAX_HP_DEFAULT
end

---@type gasket.World
local world = mod.library.world { read = read, host = host, seed = os.time() }
world:on("error", function(message)
  mod.text.log("error", message)
end)
mod.world = world

local rules = {}
mod.rules = rules

---Loads a rule file of the mod that is loading. A mistake in it stops the server from starting.
---@param file string From the mod's folder.
function rules.register(file)
  local owner = core.get_current_modname()
  if not owner then
    error("gasket.register_rules can only be called while a mod loads", 2)
  elseif type(file) ~= "string" then
    error('gasket.register_rules takes a file of the mod, such as "rules.lua"', 2)
  end
  local report, message = world:load_rules(owner .. "/" .. file)
  if not report then
    error(message, 0)
  elseif world:definitions("tags")[1] then
    error(
      ("%s/%s: a `tags` list would forbid other mods' tags; take it out"):format(owner, file),
      0
    )
  end
  for _, warning in ipairs(report.warnings) do
    mod.text.log("warning", warning)
  end
end

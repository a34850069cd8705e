-- While a mod is switched off, definitions that do nothing stand in for its own. Players keep their
-- state under those names, and it comes back to life with the mod.
---@class luanti.Mod
local mod = ...
local world = mod.world
local absent = {}
mod.absent = absent

local KINDS = { "attribute", "condition", "effect", "ability" }
local NEVER = "Mod.Absent"

---@param value any
---@param otherwise number
---@return number
local function constant(value, otherwise)
  return type(value) == "number" and value or otherwise
end

---By kind: the fields that decide what state a definition can hold.
---@type table<string, fun(definition: table): table>
local outline = {
  attribute = function(attribute)
    return { type = attribute.type }
  end,
  condition = function()
    return {}
  end,
  effect = function(effect)
    local stacking = effect.stacking
    return {
      duration = effect.duration and 1,
      active_when = effect.duration and NEVER,
      grants = effect.grants,
      stacking = stacking
        and { by = stacking.by, keep = stacking.keep, duration = stacking.duration },
      absorb = effect.absorb and { "health", amount = 1 },
      uses = effect.uses and { on = "taken" },
      data = { hidden = true },
    }
  end,
  ability = function(ability)
    return {
      requires = NEVER,
      cooldown = ability.cooldown and constant(ability.cooldown, 1),
      charges = ability.cooldown and constant(ability.charges, 1),
    }
  end,
}

---@class luanti.Outline
---@field mod string
---@field kind gasket.Kind
---@field name string
---@field fields table

---@type luanti.Outline[]
local standing = {}

---Notes the outlines of today's definitions for a later start.
function absent.remember()
  local list = {}
  for index, old in ipairs(standing) do
    list[index] = old
  end
  for _, kind in ipairs(KINDS) do
    for _, definition in ipairs(world:definitions(kind)) do
      local owner = definition.file:match "^([%w_]+)/"
      if owner and core.get_modpath(owner) then
        local fields = outline[kind](definition)
        list[#list + 1] = { mod = owner, kind = kind, name = definition.name, fields = fields }
      end
    end
  end
  mod.storage:set_string("outlines", core.serialize(list))
end

---@return table<string, true> Each kind and name that is defined, or that a definition once had.
local function names_in_use()
  local used = {}
  for _, kind in ipairs(KINDS) do
    for _, definition in ipairs(world:definitions(kind)) do
      local earlier = (definition --[[@as table]]).renamed_from
      for _, name in ipairs(type(earlier) == "table" and earlier or { earlier }) do
        used[kind .. " " .. name] = true
      end
      used[kind .. " " .. definition.name] = true
    end
  end
  return used
end

local function never()
  return false
end

---Defines the stand-ins, once every mod has loaded.
function absent.stand_in()
  local used = names_in_use()
  for _, old in ipairs(core.deserialize(mod.storage:get_string "outlines", true) or {}) do
    if not core.get_modpath(old.mod) and not used[old.kind .. " " .. old.name] then
      local body = old.kind == "condition" and never or old.fields
      local ok, problem = pcall(world.define, world, old.kind, old.name, body)
      if ok then
        standing[#standing + 1] = old
      else
        mod.text.log("warning", ("nothing stands in for a rule of %s: %s"):format(old.mod, problem))
      end
    end
  end
  absent.remember()
end

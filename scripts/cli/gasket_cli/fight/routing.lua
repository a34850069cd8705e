-- Finds the overkill of damage that goes through a meta attribute, which has no bound to cut it.
-- Such a hit is held back until the rules have shared it out.
local rules = require("gasket_cli.base.rules")

---@class gasket_cli.Routing
---@field recorder gasket_cli.Recorder
---@field health string
---@field damage string
---@field held table<gasket.Entity, table> its hits in order, its `pools`, and its `least` health
local Routing = {}
Routing.__index = Routing

---@param entity gasket.Entity
---@return table<string, number>
function Routing:pools_of(entity)
  local pools = { [self.health] = entity:get(self.health) }
  for _, name in ipairs(entity:attributes()) do
    if self.recorder:definition("attribute", name).pool then
      pools[name] = entity:get(name)
    end
  end
  return pools
end

---@param entity gasket.Entity
---@param which "min"|"max"
---@return number|nil
function Routing:bound(entity, which)
  return rules.bound(self.recorder:definition("attribute", self.health), entity, which)
end

---@param entity gasket.Entity
---@param event gasket_cli.Event a hit on it
---@return boolean is_held
function Routing:hold(entity, event)
  local is_routed = event.attribute == self.damage and (tonumber(event.amount) or 0) ~= 0
  if not (is_routed and entity:valid() and entity:has_attribute(self.health)) then
    return false
  end
  local held = self.held[entity] or {}
  held.pools, held.least = self:pools_of(entity), self:bound(entity, "min") or -math.huge
  self.held[entity], held[#held + 1] = held, event
  return true
end

---Passes on an entity's oldest hit, less what nothing took of it.
---@param entity gasket.Entity
function Routing:release(entity)
  local held = self.held[entity]
  local event, before = table.remove(held, 1), held.pools
  local after = entity:valid() and self:pools_of(entity)
    or { [self.health] = math.max(held.least, before[self.health] - event.amount) }
  local sign, moved = event.amount > 0 and 1 or -1, 0
  for name, value in pairs(after) do
    moved = moved + math.max(sign * ((before[name] or value) - value), 0)
  end
  local bound = sign > 0 and held.least or entity:valid() and self:bound(entity, "max")
  local cut = sign * event.amount - moved
  if after[self.health] == bound and cut > 1e-9 then
    event.amount, event[sign > 0 and "overkill" or "overhealing"] = sign * moved, cut
  end
  held.pools, self.held[entity] = after, held[1] and held or nil
  self.recorder:about("hit", entity, event)
end

---Call it before the recorder listens, so that a hit comes ahead of what it led to.
---@param recorder gasket_cli.Recorder
---@param settings { health?: string, damage: string }
---@return gasket_cli.Routing
return function(recorder, settings)
  local routing = setmetatable({
    recorder = recorder,
    health = settings.health or "health",
    damage = settings.damage,
    held = {},
  }, Routing)
  recorder.world:on("attribute", function(entity, name, _, _, cause)
    if name == routing.damage and cause and routing.held[entity] then
      routing:release(entity)
    end
  end)
  recorder.world:on("destroyed", function(entity)
    while routing.held[entity] do
      routing:release(entity)
    end
  end)
  return routing
end

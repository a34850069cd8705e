-- Works out whose shields soaked a hit. A hit tells only the sum that interceptors and shields took
-- off, so each shield is followed by what is left of it.

---@class gasket_cli.Shield
---@field fx gasket.Effect
---@field id integer
---@field definition table
---@field left number as the hits so far have left it
---@field last? number what it had as it ended
---@field is_told? boolean whether it has ended, and all that it soaked has been told
---@field source? gasket_cli.Actor
---@field ability? string

---One shield's part in a hit.
---@class gasket_cli.Soak
---@field effect string
---@field amount number
---@field ability? string
---@field source? gasket_cli.Actor who is credited

---@class gasket_cli.Shields
---@field recorder gasket_cli.Recorder
---@field held table<gasket.Entity, gasket_cli.Shield[]> in the order that they soak
---@field watched table<gasket_cli.Shield, boolean> those that stack, beside an interceptor
local Shields = {}
Shields.__index = Shields

local NOISE = 1e-9

---@param a gasket_cli.Shield
---@param b gasket_cli.Shield
---@return boolean
local function soaks_first(a, b)
  local first, second = a.definition.priority or 0, b.definition.priority or 0
  return first > second or first == second and a.id < b.id
end

---A stack can change hands, and a giver can be destroyed.
---@param shield gasket_cli.Shield
function Shields:credit(shield)
  shield.source = self.recorder:actor(shield.fx.credit) or shield.source
  shield.ability = shield.fx.ability
end

---@param fx gasket.Effect
---@return gasket_cli.Shield|nil shield nil for any other effect
function Shields:find(fx)
  local definition = self.recorder:definition("effect", fx.name)
  if not (definition.absorb and fx.target) then
    return nil
  end
  local list = self.held[fx.target] or {}
  for _, shield in ipairs(list) do
    if shield.fx == fx then
      return shield
    end
  end
  local shield = { fx = fx, id = fx.id, definition = definition, left = fx.absorb or 0 }
  self:credit(shield)
  self.held[fx.target], list[#list + 1] = list, shield
  table.sort(list, soaks_first)
  return shield
end

---For an effect that has landed, or whose stacks have changed.
---@param fx gasket.Effect
function Shields:fill(fx)
  local shield = self:find(fx)
  if shield then
    shield.left = fx.absorb or 0
  end
end

---The hit that spends a shield is heard after its end.
---@param fx gasket.Effect
---@param reason string
function Shields:remove(fx, reason)
  local shield = self:find(fx)
  if shield then
    self:credit(shield)
    shield.last, shield.is_told = fx.absorb or 0, reason ~= "spent" or (fx.absorb or 0) > 0
    self:sweep(fx.target)
  end
end

---Forgets the shields that have ended, and that no hit is still to be told of.
---@param entity gasket.Entity
function Shields:sweep(entity)
  local kept = {}
  for _, shield in ipairs(self.held[entity] or {}) do
    kept[#kept + 1] = not shield.is_told and shield or nil
  end
  self.held[entity] = kept[1] and kept or nil
end

---@param fx gasket.Effect
---@return number|nil
local function absorb_of(fx)
  return fx.absorb
end

---@param shield gasket_cli.Shield
---@return number|nil left nil if a restore has done away with it
local function left_now(shield)
  local is_readable, left = pcall(absorb_of, shield.fx)
  return shield.last or is_readable and left or nil
end

---A refill at the limit of stacks is not announced. Call this while no hit is waiting to be heard.
function Shields:notice_refills()
  for shield in pairs(self.watched) do
    local now = not shield.last and left_now(shield) or nil
    shield.left, self.watched[shield] = now or shield.left, now and true
  end
end

---@param hit gasket.Hit one that lost something on its way
---@return gasket_cli.Soak[]|nil
function Shields:soaks(hit)
  local target, is_intercepted = hit.target, false
  for _, fx in ipairs(target:valid() and target:effects() or {}) do
    local intercept = self.recorder:definition("effect", fx.name).intercept
    is_intercepted = is_intercepted or intercept ~= nil and intercept[hit.attribute] ~= nil
    self:find(fx)
  end
  local rest, amounts, first = hit.absorbed, {}, nil
  for _, shield in ipairs(self.held[target] or {}) do
    local absorb, now = shield.definition.absorb, left_now(shield)
    local fits = (absorb.attribute or absorb[1]) == hit.attribute
      and (not absorb.context or hit:has(absorb.context))
    if now and fits then
      amounts[shield] = math.max(math.min(rest, shield.left - now), 0)
      rest, shield.left = rest - amounts[shield], math.max(shield.left - amounts[shield], now)
      self.watched[shield] = is_intercepted and shield.definition.stacking and true or nil
      if not shield.last then
        self:credit(shield)
      end
      first = first or (shield.last or shield.fx.active) and shield or nil
    end
    shield.is_told = not now or shield.last ~= nil and shield.left - now < NOISE
  end
  -- A shield that was filled in the same instant as the hit does not show what it lost.
  if first and not is_intercepted then
    amounts[first] = amounts[first] + rest
  end
  local soaks = {}
  for _, shield in ipairs(self.held[target] or {}) do
    soaks[#soaks + 1] = (amounts[shield] or 0) > NOISE
        and {
          effect = shield.definition.name,
          ability = shield.ability,
          source = shield.source,
          amount = amounts[shield],
        }
      or nil
  end
  self:sweep(target)
  return soaks[1] and soaks or nil
end

---@param recorder gasket_cli.Recorder
---@return gasket_cli.Shields
return function(recorder)
  return setmetatable({ recorder = recorder, held = {}, watched = {} }, Shields)
end

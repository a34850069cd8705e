-- Ready-made rules. They use nothing that a rule file could not: `require "gasket.stock"` in one.
local stock = {}

---@type table<string, fun(value: any, amount: any): any>
local operations = {
  add = function(value, amount)
    return value + amount
  end,
  percent = function(value, amount)
    return value * (100.0 + amount) / 100
  end,
  multiply = function(value, amount)
    return value * amount
  end,
  override = function(_, amount)
    return amount
  end,
  min = math.max,
  max = math.min,
}

---Applies one modifier after another: by stage, then highest priority, then oldest.
---@type gasket.Calculator
function stock.sequential(base, modifiers)
  local value = base
  for _, modifier in ipairs(modifiers) do
    value = operations[modifier.op](value, modifier.value)
  end
  return value
end

---A stage's last steps, as in the usual formula: the winning override, the floors, the caps.
---@param value any
---@param stage gasket.Contribution[]
---@return any
local function override_and_bound(value, stage)
  local winner
  for _, modifier in ipairs(stage) do
    if modifier.op == "override" and (not winner or modifier.priority == winner.priority) then
      winner, value = modifier, modifier.value
    end
  end
  for _, op in ipairs { "min", "max" } do
    for _, modifier in ipairs(stage) do
      if modifier.op == op then
        value = operations[op](value, modifier.value)
      end
    end
  end
  return value
end

---A calculator that leaves each stage's add, percent and multiply to `combine`.
---@param combine fun(value: number, stage: gasket.Contribution[]): number
---@return gasket.Calculator
local function by_stage(combine)
  return function(base, modifiers)
    local value, stage = base, {}
    for index, modifier in ipairs(modifiers) do
      stage[#stage + 1] = modifier
      local following = modifiers[index + 1]
      if not following or following.stage ~= modifier.stage then
        value, stage = override_and_bound(combine(value, stage), stage), {}
      end
    end
    return value
  end
end

---@param prefixes string[]
---@param key string
---@return integer zone 0 if no prefix matches.
local function zone_of(prefixes, key)
  for zone, prefix in ipairs(prefixes) do
    if key:sub(1, #prefix) == prefix then
      return zone
    end
  end
  return 0
end

---A calculator with a multiplier zone for each key prefix. Percents add up within a zone, and the
---zones multiply one another. Keys with none of the prefixes share one more zone.
---@param prefixes string[] The first that a ledger key or an effect's name starts with is its zone.
---@return gasket.Calculator
function stock.zones(prefixes)
  local valid = type(prefixes) == "table" and prefixes[1] ~= nil
  for _, prefix in ipairs(valid and prefixes or {}) do
    valid = valid and type(prefix) == "string"
  end
  if not valid then
    error('stock.zones takes a list of key prefixes, such as { "Equip_", "Skill_" }', 2)
  end
  return by_stage(function(value, stage)
    local percents, factor = {}, 1.0
    for _, modifier in ipairs(stage) do
      local op, amount, zone = modifier.op, modifier.value, zone_of(prefixes, modifier.key)
      if op == "add" then
        value = value + amount
      elseif op == "multiply" then
        factor = factor * amount
      elseif op == "percent" then
        percents[zone] = (percents[zone] or 0) + amount
      end
    end
    for zone = 0, #prefixes do
      value = percents[zone] and operations.percent(value, percents[zone]) or value
    end
    return value * factor
  end)
end

---A calculator for values such as evasion, where each `add` closes its share of the gap to a limit:
---with a limit of 100, two bonuses of 50 make 75. Everything else follows the usual formula.
---@param options { limit: number }
---@return gasket.Calculator
function stock.diminishing(options)
  local limit = type(options) == "table" and options.limit
  if type(limit) ~= "number" or limit ~= limit or limit <= 0 or limit == math.huge then
    error("stock.diminishing takes a limit above 0, such as { limit = 100 }", 2)
  end
  return by_stage(function(value, stage)
    local penalty, percent, factor = 0, 0, 1.0
    for _, modifier in ipairs(stage) do
      local op, amount = modifier.op, modifier.value
      if op == "add" and amount < 0 then
        penalty = penalty + amount
      elseif op == "add" and value < limit then
        value = value + (limit - value + 0.0) * math.min(amount, limit) / limit
      elseif op == "percent" then
        percent = percent + amount
      elseif op == "multiply" then
        factor = factor * amount
      end
    end
    value = value + penalty
    return (percent == 0 and value or operations.percent(value, percent)) * factor
  end)
end

---@param value any
---@return string
local function show(value)
  return type(value) == "number" and ("%.14g"):format(value) or tostring(value)
end

---An "attribute" listener that writes a line such as `orc health: 150 -> 140 (Burn)`.
---@param write? fun(line: string) `print` by default.
---@return fun(e: gasket.Entity, name: string, new: any, old: any, cause?: gasket.Hit)
function stock.log_changes(write)
  if write ~= nil and type(write) ~= "function" then
    error("stock.log_changes takes a function that writes a line", 2)
  end
  write = write or print
  return function(e, name, new, old, cause)
    local who, why = e.name or ("#" .. show(e.id)), cause and " (" .. cause.effect .. ")" or ""
    write(("%s %s: %s -> %s%s"):format(who, name, show(old), show(new), why))
  end
end

return stock

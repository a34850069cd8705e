-- gasket weights: what a point of each attribute is worth to each fighter.
local axis = require("gasket_cli.balance.axis")
local failure = require("gasket_cli.base.failure")
local guard = require("gasket_cli.scenario.guard")
local is_fraction = require("gasket_cli.balance.fraction")
local measures = require("gasket_cli.sim.measures")
local plots = require("gasket_cli.balance.plots")
local rules = require("gasket_cli.base.rules")
local sameness = require("gasket_cli.balance.sameness")
local text = require("gasket_cli.base.text")

local weights = {}

local MOST_RAISES = 500
local SHARE_STEP, SHARE_POINT = 0.05, 0.01

---@param typed string what follows --stats
---@return { name: string, step?: number }[]|nil
---@return string|nil message
function weights.parse_stats(typed)
  local stats, seen = {}, {}
  for item in (typed .. ","):gmatch("%s*(.-)%s*,") do
    local name, word = item:match("^(.-)%s*=(.*)$")
    local step = axis.number(word)
    name = name or item
    if name == "" or seen[name] or word and (step or 0) == 0 then
      return nil,
        ("--stats must name each once, as in power,crit or power=5,crit=0.1, not '%s'"):format(
          typed
        )
    end
    seen[name], stats[#stats + 1] = true, { name = name, step = step }
  end
  return stats
end

---@param fight gasket_cli.Fight
---@param entry gasket_cli.Entry a fighter's
---@param name string
---@param value? number to start it at
---@return number|nil base that it enters with, within bounds, if it has the attribute
local function starting_base(fight, entry, name, value)
  local fields, attributes, base = entry.fields, {}, nil
  for key, given in pairs(entry.fields.attributes or {}) do
    if type(key) == "string" then
      attributes[key] = given
    elseif not (value and given == name) then
      attributes[#attributes + 1] = given
    end
  end
  attributes[name] = value or attributes[name]
  guard.call(entry, function()
    local entity =
      fight.world:spawn(fields.archetype, { level = fields.level, attributes = attributes })
    base = entity:valid() and entity:has_attribute(name) and entity:base(name) or nil
    if base then
      local definition = fight.world:definition("attribute", name)
      base = math.max(base, rules.bound(definition, entity, "min") or base)
      base = math.min(base, rules.bound(definition, entity, "max") or base)
    end
    if entity:valid() then
      entity:destroy()
    end
  end)
  return base
end

---@param fight gasket_cli.Fight
---@param name string
---@return table definition
local function weighable(fight, name)
  local definition = fight.world:definition("attribute", name)
  if not definition then
    error(failure.raise("--stats: " .. rules.unknown(fight.world, "attribute", name)))
  elseif definition.type == "string" or definition.type == "boolean" then
    failure.raise(('--stats: "%s" is not a number'):format(name))
  elseif definition.derive then
    failure.raise(('--stats: "%s" is derived; weigh what it comes from'):format(name))
  end
  return definition
end

---Whether an attribute is a share for the fighters who start with none of it.
---@param work gasket_cli.Work
---@param fight gasket_cli.Fight
---@param definition table
---@return boolean
local function zero_is_share(work, fight, definition)
  local lacking, largest = {}, 0
  for _, entry in ipairs(fight.scenario:all("fighter")) do
    local base = starting_base(fight, entry, definition.name)
    lacking[#lacking + 1], largest =
      base == 0 and entry.head or nil, math.max(largest, math.abs(base or 0))
  end
  if largest > 0 or not lacking[1] then
    return largest < 1
  end
  return is_fraction(work, definition.name, lacking, SHARE_STEP)
end

---@param definition table
---@param base number
---@param is_share_at_zero fun(definition: table): boolean
---@return number step large enough to show through the noise
---@return number point
local function natural_step(definition, base, is_share_at_zero)
  if
    definition.type ~= "integer"
    and (
      type(definition.max) == "number" and definition.max <= 1
      or math.abs(base) < 1 and (base ~= 0 or is_share_at_zero(definition))
    )
  then
    return SHARE_STEP, SHARE_POINT
  end
  local step = base == 0 and 1 or math.abs(base) / 10
  return math.abs(base) >= 10 and math.floor(step + 0.5)
    or definition.type == "integer" and 1
    or step,
    1
end

---@param options table
---@param fight gasket_cli.Fight
---@param work gasket_cli.Work
---@return table
function weights.design(options, fight, work)
  local shares = {}
  local function is_share_at_zero(definition)
    if shares[definition.name] == nil then
      shares[definition.name] = zero_is_share(work, fight, definition)
    end
    return shares[definition.name]
  end
  local list, skipped, teams, owned = { { name = "as it is" } }, {}, {}, {}
  for _, fighter in ipairs(fight.fighters) do
    teams[fighter.entry] = fighter.team
  end
  for _, entry in ipairs(fight.scenario:all("fighter")) do
    local compared = { teams[entry] .. ".wins" }
    for index, suffix in ipairs(measures.OF_FIGHTERS) do
      compared[index + 1] = entry.head .. "." .. suffix
    end
    for _, stat in ipairs(options.stats) do
      local definition = weighable(fight, stat.name)
      local base = starting_base(fight, entry, stat.name)
      if base then
        local step, point = natural_step(definition, base, is_share_at_zero)
        local raised = axis.past(base, stat.step or step)
        -- A bound or rounding may leave less of the step.
        step, owned[stat] =
          axis.past(starting_base(fight, entry, stat.name, raised) or base, -base), true
        local typed = ("%s.%s=%s"):format(entry.head, stat.name, axis.spell(raised))
        table.insert(step ~= 0 and list or skipped, {
          name = typed,
          origin = "--stats",
          set = { typed },
          against = { 1 },
          compared = compared,
          raise = {
            fighter = entry.head,
            stat = stat.name,
            base = base,
            step = step,
            point = point,
          },
        })
      end
    end
    if #list > MOST_RAISES then
      failure.usage(("the fighters and --stats make over %d variants"):format(MOST_RAISES))
    end
  end
  for _, stat in ipairs(options.stats) do
    if not owned[stat] then
      failure.raise(('--stats: no fighter has "%s"'):format(stat.name))
    end
  end
  return { variants = list, skipped = skipped }
end

---@param change gasket_cli.Change
---@param points number
---@return gasket_cli.Change
local function per_point(change, points)
  local low, high = change.low and change.low / points, change.high and change.high / points
  return {
    value = change.value / points,
    low = points > 0 and low or high,
    high = points > 0 and high or low,
    clear = change.clear,
  }
end

---@param design table
---@param totals table[]
---@return table
function weights.figures(design, totals)
  local figures = { measures = measures.estimates(totals[1]), weights = {}, skipped = {} }
  for index = 2, #design.variants do
    local variant, weight = design.variants[index], { worth = {} }
    for key, value in pairs(variant.raise) do
      weight[key] = value
    end
    for _, name in ipairs(variant.compared) do
      local worth = per_point(measures.change(totals[index], 1, name), weight.step / weight.point)
      worth.identical = sameness.are_alike(totals[index], totals[1]) or nil
      weight.worth[name:match("[^.]*$")] = worth
    end
    figures.weights[index - 1] = weight
  end
  for index, variant in ipairs(design.skipped) do
    figures.skipped[index] = { fighter = variant.raise.fighter, stat = variant.raise.stat }
  end
  return figures
end

---@param list table[] one fighter's weights
---@return gasket_cli.Passage
local function fighter_block(list)
  local rows, bars = { { "measure", "for each", "tried", "change", "95% interval", "" } }, {}
  for _, suffix in ipairs({ "dps", "hps", "sps", "dtps", "wins" }) do
    local name, matters = "." .. suffix, suffix == "wins"
    for _, weight in ipairs(list) do
      matters = matters or weight.worth[suffix].value ~= 0
    end
    local is_drawn = not bars[1]
    for index, weight in ipairs(matters and list or {}) do
      local worth, unit =
        weight.worth[suffix], axis.spell(weight.point) .. " " .. text.clean(weight.stat)
      rows[#rows + 1] = {
        index == 1 and suffix or "",
        unit,
        axis.spell(weight.base) .. " to " .. axis.spell(axis.past(weight.base, weight.step)),
        measures.show_change(name, worth.value),
        measures.show_interval(name, worth, measures.show_change),
        measures.verdict(worth),
      }
      local caption = measures.show_change(name, worth.value)
        .. (suffix == "wins" and "" or " " .. suffix)
      bars[#bars + 1] = is_drawn
          and { name = unit, estimate = worth, caption = caption, pale = not worth.clear }
        or nil
    end
  end
  local title = "What a point is worth to " .. list[1].fighter
  return { title = title, note = "", alignment = "lllrrl", rows = rows, chart = plots.bars(bars) }
end

---@param figures table
---@return gasket_cli.Passage[]
function weights.blocks(figures)
  local blocks, list, stuck = {}, {}, {}
  for index, weight in ipairs(figures.weights) do
    list[#list + 1] = weight
    if (figures.weights[index + 1] or {}).fighter ~= weight.fighter then
      blocks[#blocks + 1], list = fighter_block(list), {}
    end
  end
  for index, raise in ipairs(figures.skipped) do
    stuck[index] = raise.fighter .. "." .. raise.stat
  end
  local note = "A bound or rounding undoes the step of " .. table.concat(stuck, ", ") .. "."
  blocks[#blocks + 1] = stuck[1] and { title = "Not weighed", note = note } or nil
  return blocks
end

return weights

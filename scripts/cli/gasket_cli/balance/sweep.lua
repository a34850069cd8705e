-- sim --sweep: a measure across the values of one number, or of two.
local axis = require("gasket_cli.balance.axis")
local failure = require("gasket_cli.base.failure")
local measures = require("gasket_cli.sim.measures")
local plots = require("gasket_cli.balance.plots")
local sameness = require("gasket_cli.balance.sameness")
local study = require("gasket_cli.balance.study")
local text = require("gasket_cli.base.text")

local sweep = {}

local MOST_POINTS, BAR_WIDTH = 500, 20

---@param options table
---@param fight gasket_cli.Fight
---@return table
function sweep.design(options, fight)
  local axes, list = options.sweep, {}
  local measure, across = measures.named(fight, options.measure), axes[#axes]
  local down = axes[2] and axes[1].values or { 0 }
  study.refuse_repeats(options, { axes[1].key, axes[2] and axes[2].key })
  if #down * #across.values > MOST_POINTS then
    failure.usage(("the sweeps make over %d points; take longer steps"):format(MOST_POINTS))
  end
  for _, first in ipairs(down) do
    for column, value in ipairs(across.values) do
      local values, set = axes[2] and { first, value } or { value }, {}
      for index, number in ipairs(values) do
        set[index] = axes[index].key .. "=" .. axis.spell(number)
      end
      list[#list + 1] = {
        name = table.concat(set, ", "),
        origin = "--sweep",
        set = set,
        values = values,
        against = { column > 1 and #list or nil },
        compared = { measure },
      }
    end
  end
  return { axes = axes, measure = measure, variants = list }
end

---@param design table
---@param totals table[]
---@return table
function sweep.figures(design, totals)
  local points = {}
  for index, variant in ipairs(design.variants) do
    points[index] = {
      values = variant.values,
      measures = measures.estimates(totals[index]),
      change = variant.against[1] and measures.change(totals[index], 1, design.measure),
    }
    if variant.against[1] and sameness.are_alike(totals[index], totals[index - 1]) then
      points[index].change.identical = true
    end
  end
  return { axes = design.axes, measure = design.measure, points = points }
end

---@param figures table
---@return gasket_cli.Passage[]
local function curve(figures)
  local key, name = figures.axes[1].key, figures.measure
  local rows = { { text.clean(key), text.clean(name), "95% interval", "", "change", "" } }
  local top = measures.is_rate(name) and 1 or 1e-9
  for _, point in ipairs(figures.points) do
    top = math.max(top, point.measures[name].value)
  end
  for index, point in ipairs(figures.points) do
    local estimate, change = point.measures[name], point.change
    rows[index + 1] = {
      axis.spell(point.values[1]),
      measures.show(name, estimate.value),
      measures.show_interval(name, estimate),
      ("#"):rep(math.floor(BAR_WIDTH * estimate.value / top + 0.5)),
      change and measures.show_change(name, change.value) or "",
      change and measures.verdict(change) or "",
    }
  end
  return {
    {
      title = name .. " by " .. key,
      note = "Each change is from the row above, on the same seeds.",
      alignment = "rrrlrl",
      bar_column = 4,
      rows = rows,
      chart = plots.curve(key, { name }, figures.points),
    },
  }
end

---@param figures table
---@return gasket_cli.Passage[]
local function heat_map(figures)
  local down, across, name = figures.axes[1], figures.axes[2], figures.measure
  local columns, rows = { "" }, {}
  for index, value in ipairs(across.values) do
    columns[index + 1] = axis.spell(value)
  end
  for index, point in ipairs(figures.points) do
    local row = math.ceil(index / #across.values)
    rows[row] = rows[row] or { name = axis.spell(point.values[1]), cells = {} }
    local is_noise = point.change and not point.change.clear
    table.insert(rows[row].cells, plots.cell(name, point.measures[name], is_noise))
  end
  local title = ("%s by %s (down) and %s (across)"):format(name, down.key, across.key)
  return plots.grid(
    title,
    "A ~ marks a cell that is within noise of the one on its left.",
    columns,
    rows
  )
end

---@param figures table
---@return gasket_cli.Passage[]
function sweep.blocks(figures)
  return figures.axes[2] and heat_map(figures) or curve(figures)
end

return sweep

-- Leaves a place and the figures for each chart. The inspector's charts draw them in the browser.
local element = require("gasket_cli.report.html").element
local json = require("gasket_cli.base.json")
local text = require("gasket_cli.base.text")

local charts = {}

local COLOURS, PLOT_STEPS = 8, 1000
-- A maximum this many times another's leaves that one's line hard to read.
local FLATTENS = 2

---@param index integer
---@return string style
function charts.colour(index)
  return ("--c:var(--c%d);"):format((index - 1) % COLOURS + 1)
end

---@param call table the name of a chart in report.js, and its arguments
---@return gasket_cli.Markup
function charts.of(call)
  return element("div", { ["data-chart"] = json.encode(call) })
end

---@class gasket_cli.Bar
---@field name string
---@field share number of the full width
---@field caption string
---@field colour integer
---@field pale? boolean
---@field low? number with `high`, an interval to mark
---@field high? number

---@param bars gasket_cli.Bar[] which it uses up
---@return table
function charts.bars(bars)
  for _, bar in ipairs(bars) do
    bar.name, bar.colour = text.clean(bar.name), bar.colour - 1
  end
  return bars[1] and charts.of({ "bars", bars }) or {}
end

---@param values { value: number, count: number }[]
---@param range { low: number, high: number } shared by the histograms that stand together
---@param unit string
---@return gasket_cli.Markup
function charts.histogram(values, range, unit)
  return charts.of({ "histogram", values, { from = range.low, to = range.high }, unit })
end

---Of the points that share a step of the plot, keeps the lowest, the highest and the last.
---@param points { time: number, value: number }[]
---@param duration number
---@return { time: number, value: number }[]
local function thin(points, duration)
  local kept, start, lowest, highest = {}, 1, points[1], points[1]
  for index, point in ipairs(points) do
    lowest = point.value < lowest.value and point or lowest
    highest = point.value > highest.value and point or highest
    local following = points[index + 1]
    if not following or following.time - points[start].time >= duration / PLOT_STEPS then
      for at = start, index do
        local wanted = at == index or points[at] == lowest or points[at] == highest
        kept[#kept + 1] = wanted and points[at] or nil
      end
      start, lowest, highest = index + 1, following, following
    end
  end
  return kept
end

---@class gasket_cli.Series
---@field name string
---@field colour integer
---@field points gasket_cli.Points
---@field falls number[]

---@param points gasket_cli.Points
---@param duration number
---@return number[][]
local function pairs_of(points, duration)
  local list = {}
  for index, point in ipairs(thin(points, duration)) do
    list[index] = { point.time, point.value }
  end
  return list
end

---@param points gasket_cli.Points
---@return gasket_cli.Points|nil percents of the maximum, if there always is one
local function percents_of(points)
  local percents = {}
  for index, point in ipairs(points) do
    if not point.max or point.max == math.huge then
      return nil
    end
    local percent = point.max > 0 and 100 * point.value / point.max or 0
    percents[index] = { time = point.time, value = math.floor(percent * 10 + 0.5) / 10 }
  end
  return percents
end

---One attribute of several fighters, as steps over time.
---@param title string
---@param all gasket_cli.Series[]
---@param duration number
---@return gasket_cli.Markup
function charts.lines(title, all, duration)
  local lines, least, most = {}, math.huge, 0
  for index, series in ipairs(all) do
    local percents, max = percents_of(series.points), series.points[1].max or 0
    least, most = math.min(least, max), math.max(most, max)
    lines[index] = {
      name = text.clean(series.name),
      colour = series.colour - 1,
      points = pairs_of(series.points, duration),
      percents = percents and pairs_of(percents, duration),
      falls = series.falls,
    }
  end
  local span = { from = 0, to = duration }
  return charts.of({ "attribute", text.clean(title), lines, span, most >= FLATTENS * least })
end

---One fighter's casts, then the effects on it.
---@param lanes gasket_cli.Lane[]
---@param duration number
---@return gasket_cli.Markup
function charts.timeline(lanes, duration)
  local named = {}
  for index, lane in ipairs(lanes) do
    named[index] = { kind = lane.kind, name = text.clean(lane.name), spans = lane.spans }
  end
  return charts.of({ "timeline", named, { from = 0, to = duration } })
end

return charts

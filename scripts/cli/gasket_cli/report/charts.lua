-- Charts made of HTML boxes and stretched SVG lines, so their text keeps its size on any screen.
local element = require("gasket_cli.report.html").element
local text = require("gasket_cli.base.text")

local charts = {}

local COLOURS, PLOT_STEPS, HISTOGRAM_BINS = 8, 1000, 30

---@param index integer
---@return string style
function charts.colour(index)
  return ("--c:var(--c%d);"):format((index - 1) % COLOURS + 1)
end

---@param share number
---@return string
local function percent(share)
  return ("%.2f%%"):format(share * 100)
end

---@param from number
---@param to number
---@return string style
local function extent(from, to)
  return "left:" .. percent(from) .. ";width:" .. percent(to - from) .. ";"
end

---The least of 1, 2 and 5 times a power of ten that cuts a span into at most `parts`.
---@param span number
---@param parts integer
---@return number
local function round_step(span, parts)
  local power = 10 ^ math.floor(math.log(span / parts) / math.log(10))
  for _, factor in ipairs({ 1, 2, 5 }) do
    if span / (factor * power) <= parts then
      return factor * power
    end
  end
  return 10 * power
end

---@param low number
---@param high number
---@param unit string
---@return gasket_cli.Markup
local function axis(low, high, unit)
  local step, ticks = round_step(high - low, 8), {}
  for count = math.ceil(low / step), math.floor(high / step + 1e-9) do
    local style = "left:" .. percent((count * step - low) / (high - low))
    ticks[#ticks + 1] = element("span", { style = style, text.number(count * step) .. unit })
  end
  return element("div.axis", ticks)
end

---@param duration number
---@return string style for grid lines under the time axis's ticks
local function time_grid(duration)
  return "--step:" .. percent(round_step(duration, 8) / duration) .. ";"
end

---@param name string
---@return gasket_cli.Markup
local function label(name)
  return element("span.label", { title = name, name })
end

---@class gasket_cli.Bar
---@field name string
---@field share number of the full width
---@field caption string
---@field colour integer
---@field pale? boolean
---@field low? number with `high`, an interval to mark
---@field high? number

---@param bars gasket_cli.Bar[]
---@return table
function charts.bars(bars)
  local rows = {}
  for index, bar in ipairs(bars) do
    rows[index] = element("div.row.valued", {
      style = charts.colour(bar.colour),
      label(bar.name),
      element("div.track", {
        element(bar.pale and "div.bar.pale" or "div.bar", { style = extent(0, bar.share) }),
        bar.low and element("div.whisker", { style = extent(bar.low, bar.high) }) or false,
      }),
      element("span.right", { bar.caption }),
    })
  end
  return rows
end

---@param values { value: number, count: number }[]
---@param range { low: number, high: number } shared by the histograms that stand together
---@param unit string
---@return gasket_cli.Markup
function charts.histogram(values, range, unit)
  local span = math.max(range.high - range.low, range.high / 10, 0.01)
  local step = round_step(span, HISTOGRAM_BINS)
  local first = math.floor(range.low / step + 1e-9)
  local size = math.floor((range.low + span) / step + 1e-9) - first + 1
  local counts, tallest, columns = {}, 0, {}
  for _, entry in ipairs(values) do
    local bin = math.floor(entry.value / step + 1e-9) - first
    counts[bin] = (counts[bin] or 0) + entry.count
    tallest = math.max(tallest, counts[bin])
  end
  for bin = 0, size - 1 do
    local from = (first + bin) * step
    columns[#columns + 1] = counts[bin]
      and element("div.column", {
        style = extent(bin / size, (bin + 1) / size) .. "height:" .. percent(counts[bin] / tallest),
        title = ("%s to %s%s: %s"):format(
          text.number(from),
          text.number(from + step),
          unit,
          text.number(counts[bin])
        ),
      })
  end
  return element("div.padded", {
    element("span.peak", { "tallest bar: ", tallest }),
    element("div.histogram", columns),
    axis(first * step, (first + size) * step, unit),
  })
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
---@field points { time: number, value: number }[]

---@param all gasket_cli.Series[]
---@return number low
---@return number high
---@return number step
local function value_scale(all)
  local low, high = 0, 0
  for _, series in ipairs(all) do
    for _, point in ipairs(series.points) do
      low, high = math.min(low, point.value), math.max(high, point.value)
    end
  end
  high = high == low and 1 or high
  local step = round_step(high - low, 5)
  return math.floor(low / step) * step, math.ceil(high / step) * step, step
end

---One attribute of several fighters, as steps over time.
---@param title string
---@param all gasket_cli.Series[]
---@param duration number
---@return gasket_cli.Markup
function charts.lines(title, all, duration)
  local low, high, step = value_scale(all)
  local levels, paths, keys = {}, {}, {}
  for count = 0, math.floor((high - low) / step + 0.5) do
    levels[count + 1] = element("div.level", {
      style = "top:" .. percent(1 - count * step / (high - low)),
      element("span", { low + count * step }),
    })
  end
  for index, series in ipairs(all) do
    local moves, readings, colour = {}, {}, charts.colour(series.colour)
    for at, point in ipairs(thin(series.points, duration)) do
      local x, y = point.time / duration * 100, (high - point.value) / (high - low) * 100
      moves[at] = (at == 1 and "M%.2f %.2f" or "H%.2fV%.2f"):format(x, y)
      readings[at] = text.number(point.time, 3) .. "," .. text.number(point.value)
    end
    paths[index] = element("path", { style = colour, d = table.concat(moves) .. "H100" })
    local last = series.points[#series.points].value
    keys[index] = element("div.key", {
      style = colour,
      label(series.name),
      element("output", { ["data-points"] = table.concat(readings, " "), last }),
    })
  end
  local svg = element("svg", {
    viewBox = "0 0 100 100",
    preserveAspectRatio = "none",
    role = "img",
    ["aria-label"] = title .. " over time",
    paths,
  })
  return element("div.row.chart", {
    element("div.legend", { element("h3", { title }), keys }),
    element("div", {
      element("div.plot", {
        style = time_grid(duration),
        ["data-duration"] = duration,
        levels,
        svg,
        element("div.cursor", {}),
      }),
      axis(0, duration, "s"),
    }),
  })
end

---@param lane gasket_cli.Lane
---@param duration number
---@return table
local function lane_bars(lane, duration)
  local joined = {}
  for _, span in ipairs(lane.spans) do
    local last, to = joined[#joined], span.to or duration
    -- Spans too close to tell apart are drawn as one.
    if last and last.cut == (span.cut or false) and span.from - last.to < duration / PLOT_STEPS then
      last.to = math.max(last.to, to)
    else
      joined[#joined + 1] = { from = span.from, to = to, cut = span.cut or false }
    end
  end
  local bars = {}
  for index, span in ipairs(joined) do
    local class = lane.kind == "effect" and ".pale" or span.cut and ".cut" or ""
    bars[index] = element("div.bar" .. class, {
      style = extent(span.from / duration, span.to / duration),
      title = ("%s: %ss to %ss"):format(lane.name, text.number(span.from), text.number(span.to)),
    })
  end
  return bars
end

---One fighter's casts, then the effects on it.
---@param lanes gasket_cli.Lane[]
---@param duration number
---@return table
function charts.timeline(lanes, duration)
  local rows = {}
  for _, kind in ipairs({ "cast", "effect" }) do
    for _, lane in ipairs(lanes) do
      rows[#rows + 1] = lane.kind == kind
          and element("div.row.lane", {
            label(lane.name),
            element("div.track", { style = time_grid(duration), lane_bars(lane, duration) }),
          })
        or nil
    end
  end
  rows[#rows + 1] = element("div.row", { element("span", {}), axis(0, duration, "s") })
  return rows
end

return charts

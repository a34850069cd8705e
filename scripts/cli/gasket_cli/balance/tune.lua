-- gasket tune: looks for the value of a number at which a measure meets a goal.
local axis = require("gasket_cli.balance.axis")
local failure = require("gasket_cli.base.failure")
local measures = require("gasket_cli.sim.measures")
local plots = require("gasket_cli.balance.plots")
local text = require("gasket_cli.base.text")

local tune = {}

local SCAN_STEPS, FINER_PLACES, MOST_VALUES = 4, 2, 200
-- A fight with no luck in it has intervals of no width.
local TOLERANCE = 0.01

---@class gasket_cli.Goal
---@field measure string
---@field target number

---@class gasket_cli.Search
---@field range gasket_cli.Range
---@field goal gasket_cli.Goal
---@field play fun(values: number[]): table[] the measures of each
---@field points { values: number[], measures: table }[] those tried, rising
local Search = {}
Search.__index = Search

---@param typed string what follows --until
---@return gasket_cli.Goal|nil
---@return string|nil message
function tune.parse_goal(typed)
  local name, rest = typed:match("^%s*(.-)%s*=([^=]*)$")
  local word, unit = (rest or ""):match("^([^%%]-)([%%s]?)%s*$")
  local target, is_rate = axis.number(word), measures.is_rate(name or "")
  target = target and unit == "%" and target / 100 or target
  local has_unit = unit == "" or unit == (is_rate and "%" or name == "duration" and "s")
  if target and has_unit and target >= 0 and (target <= 1 or not is_rate) then
    return { measure = name, target = target }
  end
  return nil, ("--until must be like Party.wins=60%% or duration=90, not '%s'"):format(typed)
end

---@param values number[]
---@return table[] points
function Search:try(values)
  local points = {}
  for index, estimates in ipairs(self.play(values)) do
    points[index] = { values = { values[index] }, measures = estimates }
    table.insert(self.points, points[index])
  end
  table.sort(self.points, function(a, b)
    return a.values[1] < b.values[1]
  end)
  return points
end

---@param point table
---@return number
function Search:miss(point)
  return point.measures[self.goal.measure].value - self.goal.target
end

---@param point table
---@return boolean
function Search:is_over(point)
  return self:miss(point) > 0 or self:miss(point) == 0 and self.goal.target > 0
end

---@param point table
---@return number slack negative if it can be told from the goal
function Search:slack(point)
  local estimate, target = point.measures[self.goal.measure], self.goal.target
  local within =
    math.min(target - (estimate.low or estimate.value), (estimate.high or estimate.value) - target)
  local allowed = measures.is_rate(self.goal.measure) and 0 or TOLERANCE * target
  return math.max(within, allowed - math.abs(self:miss(point)))
end

---@param points table[]
---@return table point
function Search:closest(points)
  local best = points[1]
  for _, point in ipairs(points) do
    best = math.abs(self:miss(point)) < math.abs(self:miss(best)) and point or best
  end
  return best
end

---@param value number
---@param step number
---@return number
function Search:rounded(value, step)
  return axis.past(self.range.from, math.floor((value - self.range.from) / step + 0.5) * step)
end

---Halves the gap between two points on either side of the goal, until they are a step apart.
---@param pair table[] which it changes
---@param step number
function Search:narrow(pair, step)
  while true do
    local low, high = pair[1].values[1], pair[2].values[1]
    local middle = self:rounded((low + high) / 2, step)
    if middle <= low or middle >= high then
      return
    end
    local point = self:try({ middle })[1]
    pair[self:is_over(point) == self:is_over(pair[1]) and 1 or 2] = point
  end
end

---@param pair table[]
---@param step number|nil
---@return table|nil point one that meets the goal
function Search:settle(pair, step)
  if not step then
    local best = self:closest(pair)
    return self:slack(best) >= 0 and best or nil
  end
  for places = 0, self.range.step and 0 or FINER_PLACES do
    local finer = step / 10 ^ places
    local _, problem = failure.catch(function()
      self:narrow(pair, finer)
    end)
    -- A number that must be whole has no values in between.
    if problem and not (step >= 1 and finer < 1) then
      error(problem, 0)
    end
    local best = self:closest(pair)
    if self:slack(best) >= 0 then
      return best
    elseif problem then
      break
    end
  end
  return nil
end

---How far one way the values cannot be told from the goal, by lines between those tried.
---@param found table
---@param way integer
---@return number
function Search:reach(found, way)
  local near
  for index = way > 0 and 1 or #self.points, way > 0 and #self.points or 1, way do
    local far = self.points[index]
    if near and self:slack(far) < 0 then
      local share = self:slack(near) / (self:slack(near) - self:slack(far))
      return near.values[1] + share * (far.values[1] - near.values[1])
    end
    near = (near or far == found) and far or nil
  end
  return assert(near).values[1]
end

---@param range gasket_cli.Range
---@return number
local function step_of(range)
  local size = range.to - range.from
  local is_whole = range.from % 1 == 0 and size % 1 == 0 and size > 1
  return range.step or math.max(axis.power_below(size / 10), is_whole and 1 or 0)
end

---@param key string
---@param values number[]
---@return gasket_cli.Variant[]
function tune.variants(key, values)
  local list = {}
  for index, value in ipairs(values) do
    local typed = key .. "=" .. axis.spell(value)
    list[index] = { name = typed, origin = "--vary", set = { typed } }
  end
  return list
end

---@param range gasket_cli.Range
---@param goal gasket_cli.Goal
---@param play fun(values: number[]): table[]
---@return table figures
function tune.search(range, goal, play)
  local search = setmetatable({ range = range, goal = goal, play = play, points = {} }, Search)
  local size, values, step = range.to - range.from, { range.from }, step_of(range)
  for index = 1, SCAN_STEPS - 1 do
    local value = search:rounded(range.from + size * index / SCAN_STEPS, step)
    values[#values + 1] = value > values[#values] and value < range.to and value or nil
  end
  values[#values + 1] = range.to
  return search:answer(values, step)
end

---A search's next value depends on all the seeds, so a part of them plays every step instead.
---@param options table
---@param fight gasket_cli.Fight
---@return table
function tune.design(options, fight)
  measures.named(fight, options["until"].measure)
  local range = options.vary
  local values = axis.values(range, step_of(range))
  if #values > MOST_VALUES then
    failure.usage(
      ("with --seeds, --vary takes at most %d values; take a longer step"):format(MOST_VALUES)
    )
  end
  return {
    range = range,
    goal = options["until"],
    values = values,
    variants = tune.variants(range.key, values),
  }
end

---@param design table
---@param totals table[]
---@return table
function tune.figures(design, totals)
  local estimates = {}
  for index, version in ipairs(totals) do
    estimates[index] = measures.estimates(version)
  end
  local search = setmetatable({ range = design.range, goal = design.goal, points = {} }, Search)
  function search.play()
    return estimates
  end
  return search:answer(design.values)
end

---@param values number[] to try first
---@param step? number to narrow a gap to; without it, no more are tried
---@return table figures
function Search:answer(values, step)
  local scan, found, jump = self:try(values), nil, nil
  for index = 2, #scan do
    local pair = { scan[index - 1], scan[index] }
    if not found and self:is_over(pair[1]) ~= self:is_over(pair[2]) then
      found, jump = self:settle(pair, step), jump or pair
    end
  end
  local closest = found or self:closest(self.points)
  found = self:slack(closest) >= 0 and closest or nil
  return {
    key = self.range.key,
    measure = self.goal.measure,
    target = self.goal.target,
    value = found and found.values[1],
    low = found and self:reach(found, -1),
    high = found and self:reach(found, 1),
    closest = closest,
    jump = not found and jump or nil,
    points = self.points,
  }
end

---@param figures table
---@return string
---@return string
local function verdict(figures)
  local name, points = figures.measure, figures.points
  local goal = name .. "=" .. measures.show(name, figures.target)
  local function reading(point)
    local estimate = point.measures[name]
    return ("%s=%s gives %s (%s)"):format(
      figures.key,
      axis.spell(point.values[1]),
      measures.show(name, estimate.value),
      measures.show_interval(name, estimate)
    )
  end
  if figures.value then
    local note = "Values from about %.4g to %.4g are within noise of %s."
    return reading(figures.closest), note:format(figures.low, figures.high, goal)
  end
  local from, to = axis.spell(points[1].values[1]), axis.spell(points[#points].values[1])
  local jump = figures.jump
  return ("No %s from %s to %s gives %s"):format(figures.key, from, to, goal),
    jump and ("It jumps past: %s, and %s."):format(reading(jump[1]), reading(jump[2]))
      or ("The closest: %s."):format(reading(figures.closest))
end

---@param figures table
---@return gasket_cli.Passage[]
function tune.blocks(figures)
  local name = figures.measure
  local rows = { { text.clean(figures.key), text.clean(name), "95% interval" } }
  for index, point in ipairs(figures.points) do
    local estimate = point.measures[name]
    rows[index + 1] = {
      axis.spell(point.values[1]),
      measures.show(name, estimate.value),
      measures.show_interval(name, estimate),
    }
  end
  local title, note = verdict(figures)
  local chart = plots.curve(figures.key, { name }, figures.points)
  return {
    { title = title, note = note },
    { title = "Values tried", note = "", alignment = "rrr", rows = rows, chart = chart },
  }
end

return tune

-- A summary's tables in cleaned cells, header first, for the terminal and the report alike.
local overrides = require("gasket_cli.base.overrides")
local text = require("gasket_cli.base.text")
local waste = require("gasket_cli.fight.waste")

local tables = {}

local clean, percent = text.clean, text.percent

---@param number number
---@return string
local function tenths(number)
  return ("%.1f"):format(number)
end

---@param number number
---@return string
local function amount(number)
  return number > 0 and tenths(number) or "-"
end

---@param number number
---@return string
local function seconds(number)
  return tenths(number) .. "s"
end

---@param estimate gasket_cli.Estimate
---@param show fun(number: number): string
---@return string
local function interval(estimate, show)
  return estimate.low and show(estimate.low) .. " to " .. show(estimate.high) or "-"
end

---@param figures table
---@return string line such as "1000 runs, seeds 1..1000"
function tables.extent(figures)
  local ranges = {}
  for index, range in ipairs(figures.seeds) do
    ranges[index] = text.number(range.first) .. ".." .. text.number(range.last)
  end
  return text.count(figures.runs, "run")
    .. ", seeds "
    .. table.concat(ranges, ", ")
    .. overrides.caption(figures.set)
end

---@param version table
---@param runs number
---@return string alignment
---@return string[][] rows
function tables.wins(version, runs)
  local rows = { { "team", "wins", "rate", "95% interval" } }
  for index, team in ipairs(version.teams) do
    rows[index + 1] = {
      clean(team.name),
      text.number(team.wins),
      percent(team.win_rate.value),
      interval(team.win_rate, percent),
    }
  end
  for _, other in ipairs({ { "(draw)", version.draws }, { "(time up)", version.timeouts } }) do
    rows[#rows + 1] = other[2] > 0
        and { other[1], text.number(other[2]), percent(other[2] / runs), "" }
      or nil
  end
  return "lrrr", rows
end

---@param version table
---@return string alignment
---@return string[][] rows
function tables.times(version)
  local rows = { { "", "defeated", "mean", "95% interval", "10%", "median", "90%" } }
  local function add(name, defeated, times)
    local row = { name, defeated, "-", "-", "-", "-", "-" }
    if times then
      row = {
        name,
        defeated,
        seconds(times.mean.value),
        interval(times.mean, seconds),
        seconds(times.p10),
        seconds(times.median),
        seconds(times.p90),
      }
    end
    rows[#rows + 1] = row
  end
  for _, fighter in ipairs(version.fighters) do
    if fighter.team then
      add(clean(fighter.name), percent(fighter.defeat_rate), fighter.time_to_kill)
    end
  end
  add("(whole fight)", "", version.duration)
  return "lrrrrrr", rows
end

---@param version table
---@return string alignment
---@return string[][] rows
function tables.abilities(version)
  local rows = { { "fighter", "ability", "casts", "damage", "share", "healing" } }
  local wasted = waste.measures(version.fighters)
  for _, measure in ipairs(wasted) do
    table.insert(rows[1], measure)
  end
  for _, fighter in ipairs(version.fighters) do
    for index, row in ipairs(fighter.abilities) do
      local share = row.damage > 0 and percent(row.share) or "-"
      rows[#rows + 1] = {
        index == 1 and clean(fighter.name) or "",
        clean(row.name),
        amount(row.casts),
        amount(row.damage),
        share,
        amount(row.healing),
      }
      for _, measure in ipairs(wasted) do
        table.insert(rows[#rows], amount(row[measure]))
      end
    end
  end
  return "llrrrr" .. ("r"):rep(#wasted), rows
end

---@param version table
---@return string alignment
---@return string[][] rows
function tables.uptime(version)
  local rows = { { "on", "effect", "uptime" } }
  for _, fighter in ipairs(version.fighters) do
    for index, row in ipairs(fighter.effects) do
      rows[#rows + 1] =
        { index == 1 and clean(fighter.name) or "", clean(row.name), percent(row.uptime) }
    end
  end
  return "llr", rows
end

---@param index integer a version's
---@return string
local function letter(index)
  return string.char(("A"):byte() + index - 1)
end

---@param index integer
---@return string
function tables.change_title(index)
  return ("From A to %s, on the same seeds"):format(letter(index))
end

---@param figures table
---@param version integer the one to set beside the first
---@return string alignment
---@return string[][] rows
function tables.change(figures, version)
  local before, after = figures.versions[1], figures.versions[version]
  local rows = { { "", "A", letter(version), "change", "95% interval", "" } }
  local function add(name, a, b, change, scale, unit)
    local function signed(number)
      return ("%+.1f"):format(number == 0 and 0 or number * scale)
    end
    local clear = change.low and (change.low > 0 or change.high < 0)
    rows[#rows + 1] = {
      name,
      a,
      b,
      signed(change.value) .. unit,
      interval(change, signed),
      clear and "clear" or figures.changes[version - 1].identical and "identical" or "within noise",
    }
  end
  for index, team in ipairs(figures.changes[version - 1].teams) do
    add(
      clean(team.name) .. " wins",
      percent(before.teams[index].win_rate.value),
      percent(after.teams[index].win_rate.value),
      team.win_rate,
      100,
      " pts"
    )
  end
  add(
    "fight length",
    seconds(before.duration.mean.value),
    seconds(after.duration.mean.value),
    figures.changes[version - 1].duration,
    1,
    "s"
  )
  return "lrrrrl", rows
end

---@param figures table
---@param index integer
---@return string label such as "A: rules.lua"
function tables.version_label(figures, index)
  return letter(index) .. ": " .. clean(figures.versions[index].rules)
end

return tables

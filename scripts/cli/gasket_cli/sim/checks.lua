-- Measures what a scenario expects in each fight, and judges it over a batch.
local statistics = require("gasket_cli.sim.statistics")
local text = require("gasket_cli.base.text")

local checks = {}

-- Totals are whole numbers, so measures are kept in millionths.
local UNIT = 1e6
-- Runs that all agree give no interval to go by, and a few may agree by luck.
local FEWEST_ALIKE = 20
local IS_RATE = { wins = true, defeated = true }

---@param fight gasket_cli.Fight
---@param fighters gasket_cli.Actor[]
---@param team? string counts only its fighters
---@param ability? string counts only its damage
---@return number
local function damage_by(fight, fighters, team, ability)
  local damage = 0
  for _, fighter in ipairs(fighters) do
    local stats = (not team or fighter.team == team) and fight.stats.actors[fighter.name]
    local row = stats and (not ability and stats or stats.abilities[ability])
    damage = damage + (row and row.damage or 0)
  end
  return damage
end

---@param fight gasket_cli.Fight
---@param check gasket_cli.Check
---@return number|nil value
---@return number|nil whole what it is a share of
local function measure(fight, check)
  local first = check.fighters[1]
  if check.kind == "wins" then
    return fight.outcome.winner == check.who and 1 or 0
  elseif check.kind == "defeated" then
    return (fight.stats.actors[first.name] or {}).defeated and 1 or 0
  elseif check.kind == "duration" then
    return fight.outcome.duration
  elseif check.kind == "attribute" then
    return fight.probes.values[check]
  end
  local own = damage_by(fight, check.fighters)
  if check.ability then
    return damage_by(fight, check.fighters, nil, check.ability), own
  end
  return own, damage_by(fight, fight.fighters, first.team)
end

---@param number number
---@return number
local function in_units(number)
  local scaled = number * UNIT + 0.5
  return scaled - scaled % 1
end

---@param fight gasket_cli.Fight one that has been played
---@return table<string, table>|nil sums by the check's number
function checks.tally(fight)
  local totals
  for index, check in ipairs(fight.checks or {}) do
    local value, whole = measure(fight, check)
    if value then
      local x, y = in_units(value), in_units(whole or 1)
      totals = totals or {}
      totals[tostring(index)] =
        { count = 1, x = x, y = y, xx = x * x, xy = x * y, yy = y * y, empty = y == 0 and 1 or 0 }
    end
  end
  return totals
end

---The ratio of two totals, with the delta method's interval. For a mean, that is Student's.
---@param sums table
---@return gasket_cli.Estimate
local function ratio(sums)
  local value = sums.x / sums.y
  local squares = sums.xx - 2 * value * sums.xy + value * value * sums.yy
  -- Less than this is the rounding of the sums.
  squares = squares > sums.xx * 1e-12 and squares or 0
  local noise =
    statistics.mean({ count = sums.count, sum = 0, squares = squares }, sums.y / sums.count)
  if not noise.low or (squares == 0 and sums.count - sums.empty < FEWEST_ALIKE) then
    return { value = value }
  end
  return { value = value, low = value + noise.low, high = value + noise.high }
end

---@param check gasket_cli.Check
---@param sums table|nil
---@return gasket_cli.Estimate|nil
local function estimate_of(check, sums)
  if not sums or sums.y == 0 then
    return nil
  elseif IS_RATE[check.kind] then
    return statistics.rate(sums.x / UNIT, sums.count)
  end
  local estimate = ratio(sums)
  if check.kind == "damage_share" and estimate.low then
    estimate.low, estimate.high = math.max(estimate.low, 0), math.min(estimate.high, 1)
  end
  return estimate
end

---@param check gasket_cli.Check
---@param estimate gasket_cli.Estimate|nil
---@param runs number
---@return "passed"|"failed"|"too_few_runs"
local function verdict_of(check, estimate, runs)
  if not estimate then
    return runs < FEWEST_ALIKE and "too_few_runs" or "failed"
  elseif not estimate.low then
    return "too_few_runs"
  end
  local slack = IS_RATE[check.kind] and 0 or 1 / UNIT + math.abs(estimate.value) * 1e-12
  local min, max = (check.min or -math.huge) - slack, (check.max or math.huge) + slack
  -- No interval can show "always" or "never", so they hold while no run says otherwise.
  local is_unbroken = (min == 1 and estimate.value == 1) or (max == 0 and estimate.value == 0)
  if estimate.high < min or estimate.low > max then
    return "failed"
  elseif estimate.low >= min and estimate.high <= max then
    return "passed"
  end
  return IS_RATE[check.kind] and is_unbroken and runs >= FEWEST_ALIKE and "passed" or "too_few_runs"
end

---@param check gasket_cli.Check
---@return string
local function name_of(check)
  if check.kind == "duration" then
    return "fight length"
  elseif check.kind == "attribute" then
    local moment = check.at and text.number(check.at, 3) .. "s" or "the end"
    return ("%s's %s at %s"):format(check.who, check.attribute, moment)
  elseif check.ability then
    return ("%s's share of %s's damage"):format(check.ability, check.who)
  elseif check.kind == "damage_share" then
    return ("%s's share of %s's damage"):format(check.who, check.fighters[1].team)
  end
  return check.who .. (check.kind == "wins" and " wins" or " is defeated")
end

---@param list gasket_cli.Check[]
---@return table[] claims plain data, which can be judged without the scenario
function checks.claims(list)
  local claims = {}
  for index, check in ipairs(list) do
    claims[index] = {
      name = name_of(check),
      kind = check.kind,
      line = check.line,
      min = check.min,
      max = check.max,
    }
  end
  return claims
end

---@param list table[] claims
---@param totals table one version's
---@return table[] findings as `gasket test --json` lists them
function checks.judge(list, totals)
  local findings = {}
  for index, check in ipairs(list) do
    local estimate = estimate_of(check, (totals.checks or {})[tostring(index)])
    findings[index] = {
      name = check.name,
      kind = check.kind,
      line = check.line,
      min = check.min,
      max = check.max,
      measured = estimate,
      verdict = verdict_of(check, estimate, totals.runs),
    }
  end
  return findings
end

return checks

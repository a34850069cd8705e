-- The numbers by which variants are compared, such as "Party.wins" and "Mage.dps".
local digest_of = require("gasket_cli.sim.fight_digest")
local failure = require("gasket_cli.base.failure")
local statistics = require("gasket_cli.sim.statistics")
local tally = require("gasket_cli.sim.tally")
local text = require("gasket_cli.base.text")
local variants = require("gasket_cli.sim.variants")

local measures = {}

measures.OF_FIGHTERS = { "dps", "hps", "sps", "dtps" }

---@param name string
---@return boolean
function measures.is_rate(name)
  return name:find("%.wins$") ~= nil
end

---@param fight gasket_cli.Fight
---@param name string|nil
---@return string name checked; by default the first team's wins
function measures.named(fight, name)
  local known = {}
  for index, team in ipairs(fight.teams) do
    known[index] = team .. ".wins"
  end
  known[#known + 1] = "duration"
  for _, entry in ipairs(fight.scenario:all("fighter")) do
    for _, suffix in ipairs(measures.OF_FIGHTERS) do
      known[#known + 1] = entry.head .. "." .. suffix
    end
  end
  for _, other in ipairs(known) do
    if other == (name or other) then
      return other
    end
  end
  local listed = table.concat(known, ", ", 1, math.min(#known, 8)) .. (known[9] and ", ..." or "")
  error(failure.raise(failure.unknown("measure", name, known) .. "; there are " .. listed))
end

---@param fight gasket_cli.Fight one that has been played
---@return table<string, number> values whole: 0 or 1 for wins, and otherwise thousandths
local function of_fight(fight)
  local values, seconds = { duration = fight.outcome.duration }, math.max(fight.outcome.duration, 1)
  local function add(fighter, suffix, amount)
    local name = fighter.entry.head .. suffix
    values[name] = (values[name] or 0) + amount / seconds
  end
  for _, fighter in ipairs(fight.fighters) do
    local stats = fight.stats.actors[fighter.name] or { abilities = {}, taken = 0 }
    local damage, healing, shielding = 0, 0, 0
    for _, row in pairs(stats.abilities) do
      damage, healing = damage + tally.whole(row.damage), healing + tally.whole(row.healing)
      shielding = shielding + tally.whole(row.shielding or 0)
    end
    add(fighter, ".dps", damage / tally.UNIT)
    add(fighter, ".hps", healing / tally.UNIT)
    add(fighter, ".sps", shielding / tally.UNIT)
    add(fighter, ".dtps", stats.taken)
  end
  for name, value in pairs(values) do
    values[name] = tally.whole(value)
  end
  for _, team in ipairs(fight.teams) do
    values[team .. ".wins"] = fight.outcome.winner == team and 1 or 0
  end
  return values
end

---@param value number
---@return table
local function sums_of(value)
  return { sum = value, squares = value * value }
end

---Plays every variant on one seed.
---@param work gasket_cli.Work
---@param seed integer
---@return table totals
function measures.of_seed(work, seed)
  local versions, values = {}, {}
  for index, variant in ipairs(work.variants) do
    local fight = variants.attempt(variant, function()
      local played = variants.fight(work, variant, seed)
      played:play()
      return played
    end)
    local totals = { runs = 1, measures = {}, changes = {}, digest = digest_of(fight) }
    versions[index], values[index] = totals, of_fight(fight)
    for name, value in pairs(values[index]) do
      totals.measures[name] = sums_of(value)
    end
    for place, other in ipairs(variant.against or {}) do
      totals.changes[place] = {}
      for _, name in ipairs(variant.compared) do
        totals.changes[place][name] =
          sums_of((values[index][name] or 0) - (values[other][name] or 0))
      end
    end
    if fight.stats.error_count > 0 then
      totals.failed_runs, totals.first_error = 1, { seed = seed, message = fight.stats.errors[1] }
    end
    if index % 16 == 0 then
      -- The collector cannot see how much memory finished worlds hold.
      collectgarbage()
    end
  end
  return { versions = versions }
end

---@param sums table
---@param runs number
---@return gasket_cli.Estimate
local function mean(sums, runs)
  return statistics.mean({ count = runs, sum = sums.sum, squares = sums.squares }, tally.UNIT)
end

---@param totals table a variant's
---@return table<string, gasket_cli.Estimate>
function measures.estimates(totals)
  local estimates = {}
  for name, sums in pairs(totals.measures) do
    estimates[name] = measures.is_rate(name) and statistics.rate(sums.sum, totals.runs)
      or mean(sums, totals.runs)
  end
  return estimates
end

---@class gasket_cli.Change: gasket_cli.Estimate
---@field clear boolean whether its interval leaves out zero
---@field identical? boolean whether the two played the same fights

---@param estimate gasket_cli.Estimate of a difference
---@return gasket_cli.Change
function measures.judged(estimate)
  local low, high = estimate.low, estimate.high
  local clear = low ~= nil and (low > 0 or high < 0)
  return { value = estimate.value, low = low, high = high, clear = clear }
end

---@param totals table a variant's
---@param place integer in its `against`
---@param name string
---@return gasket_cli.Change
function measures.change(totals, place, name)
  local sums = totals.changes[place][name]
  local gained, lost = (sums.squares + sums.sum) / 2, (sums.squares - sums.sum) / 2
  return measures.judged(
    measures.is_rate(name) and statistics.paired_change(gained, lost, totals.runs)
      or mean(sums, totals.runs)
  )
end

---@param batch { totals: table }
---@return number points half the widest interval of a win rate
function measures.margin(batch)
  local widest = 0
  for _, totals in ipairs(batch.totals.versions) do
    for name, estimate in pairs(measures.estimates(totals)) do
      widest = math.max(widest, measures.is_rate(name) and estimate.high - estimate.low or 0)
    end
  end
  return 100 * widest / 2
end

---@param name string
---@param value number
---@return string
function measures.show(name, value)
  return measures.is_rate(name) and text.percent(value)
    or text.number(value) .. (name == "duration" and "s" or "")
end

---@param name string
---@param value number a difference
---@return string
function measures.show_change(name, value)
  local is_rate = measures.is_rate(name)
  return (value > 0 and "+" or "")
    .. text.number(is_rate and value * 100 or value)
    .. (is_rate and " pts" or name == "duration" and "s" or "")
end

---@param name string
---@param estimate gasket_cli.Estimate
---@param show? fun(name: string, value: number): string
---@return string
function measures.show_interval(name, estimate, show)
  show = show or measures.show
  return estimate.low
      and show(name, estimate.low):gsub(" pts$", "") .. " to " .. show(name, estimate.high):gsub(
        " pts$",
        ""
      )
    or "-"
end

---@param change gasket_cli.Change
---@return string
function measures.verdict(change)
  return change.clear and "clear" or change.identical and "identical" or "within noise"
end

return measures

-- Turns a batch's totals into the figures that people read.
local endings = require("gasket_cli.sim.endings")
local statistics = require("gasket_cli.sim.statistics")
local tally = require("gasket_cli.sim.tally")
local text = require("gasket_cli.base.text")
local waste = require("gasket_cli.fight.waste")

local summary = {}

---What was played and what it added up to: all that `merge` needs of a part.
---@class gasket_cli.Batch
---@field format integer
---@field scenario string
---@field teams string[]
---@field fighters { name: string, team: string }[]
---@field rules string[] one for each version
---@field set? string[]
---@field fingerprint string
---@field seeds { first: integer, last: integer }[]
---@field totals { versions: table[] }

summary.BATCH_FORMAT = 2

local SUMMED = { "damage", "healing", "shielding", "overkill", "overhealing", "enemy_healing" }

---A batch with no totals yet.
---@param fights gasket_cli.Fight[] one for each version of the rules
---@param fingerprint string
---@param seeds { first: integer, last: integer }
---@return gasket_cli.Batch
function summary.new_batch(fights, fingerprint, seeds)
  local batch = {
    format = summary.BATCH_FORMAT,
    scenario = fights[1].scenario.title,
    teams = fights[1].teams,
    fighters = {},
    rules = {},
    set = fights[1].set,
    fingerprint = fingerprint,
    seeds = { seeds },
    totals = {},
  }
  for index, fighter in ipairs(fights[1].fighters) do
    batch.fighters[index] = { name = fighter.name, team = fighter.team }
  end
  for index, fight in ipairs(fights) do
    batch.rules[index] = fight.rules_path
  end
  return batch
end

---@param times table
---@return table
local function distribution(times)
  local histogram = {}
  for bin, count in pairs(times.bins) do
    histogram[#histogram + 1] = { value = tonumber(bin) / tally.UNIT, count = count }
  end
  table.sort(histogram, function(a, b)
    return a.value < b.value
  end)
  return {
    mean = statistics.mean(times, tally.UNIT),
    p10 = statistics.percentile(histogram, times.count, 0.1),
    median = statistics.percentile(histogram, times.count, 0.5),
    p90 = statistics.percentile(histogram, times.count, 0.9),
    histogram = histogram,
  }
end

---@param rows table[] each with a name
---@param size fun(row: table): number
local function largest_first(rows, size)
  table.sort(rows, function(a, b)
    if size(a) ~= size(b) then
      return size(a) > size(b)
    end
    return a.name < b.name
  end)
end

---@param identity { name: string, team?: string }
---@param actor table its totals
---@param runs number
---@return table figures for the average fight
local function fighter_figures(identity, actor, runs)
  local per_fight = tally.UNIT * runs
  local fighter = {
    name = identity.name,
    team = identity.team,
    defeat_rate = (actor.time_to_kill and actor.time_to_kill.count or 0) / runs,
    time_to_kill = actor.time_to_kill and distribution(actor.time_to_kill),
    damage = 0,
    healing = 0,
    shielding = 0,
    overkill = 0,
    overhealing = 0,
    enemy_healing = 0,
    refusals = waste.refusals(actor.refusals or {}, runs),
    taken = (actor.taken or 0) / per_fight,
    abilities = {},
    effects = {},
  }
  for index, name in ipairs(text.sorted_keys(actor.abilities or {})) do
    local row = actor.abilities[name]
    row = {
      name = name,
      casts = row.casts / runs,
      damage = row.damage / per_fight,
      healing = row.healing / per_fight,
      shielding = (row.shielding or 0) / per_fight,
      overkill = (row.overkill or 0) / per_fight,
      overhealing = (row.overhealing or 0) / per_fight,
      enemy_healing = row.enemy_healing and row.enemy_healing / per_fight,
    }
    fighter.abilities[index] = row
    for _, measure in ipairs(SUMMED) do
      fighter[measure] = fighter[measure] + (row[measure] or 0)
    end
  end
  for _, row in ipairs(fighter.abilities) do
    row.share = fighter.damage > 0 and row.damage / fighter.damage or 0
  end
  for name, held in pairs(actor.uptime or {}) do
    table.insert(
      fighter.effects,
      { name = name, uptime = held / math.max(actor.present or 0, held, 1) }
    )
  end
  largest_first(fighter.abilities, function(row)
    return row.damage > 0 and row.damage or -1 / (1 + row.healing + row.shielding)
  end)
  largest_first(fighter.effects, function(row)
    return row.uptime
  end)
  return fighter
end

---The first format did not count these, which is not to say that there were none.
---@param version table
local function drop_uncounted(version)
  for _, fighter in ipairs(version.fighters) do
    fighter.shielding, fighter.overkill, fighter.overhealing = nil, nil, nil
    fighter.enemy_healing, fighter.refusals = nil, nil
    for _, row in ipairs(fighter.abilities) do
      row.shielding, row.overkill, row.overhealing = nil, nil, nil
    end
  end
end

---@param batch gasket_cli.Batch
---@param index integer
---@return table
local function version_figures(batch, index)
  local totals = batch.totals.versions[index]
  local version = {
    rules = batch.rules[index],
    teams = {},
    draws = totals.draws or 0,
    timeouts = totals.timeouts or 0,
    failed_runs = totals.failed_runs or 0,
    first_error = totals.first_error,
    duration = distribution(totals.duration),
    fighters = {},
  }
  for number, team in ipairs(batch.teams) do
    local wins = totals.wins[team] or 0
    version.teams[number] =
      { name = team, wins = wins, win_rate = statistics.rate(wins, totals.runs) }
  end
  local listed = {}
  for number, fighter in ipairs(batch.fighters) do
    listed[fighter.name] = true
    version.fighters[number] =
      fighter_figures(fighter, totals.actors[fighter.name] or {}, totals.runs)
  end
  for _, name in ipairs(text.sorted_keys(totals.actors)) do
    if not listed[name] then
      table.insert(
        version.fighters,
        fighter_figures({ name = name }, totals.actors[name], totals.runs)
      )
    end
  end
  if totals.endings then
    endings.add_figures(version, totals.endings, totals.runs)
  end
  if batch.format == 1 then
    drop_uncounted(version)
  end
  return version
end

---@param batch gasket_cli.Batch
---@param index integer
---@return table figures how that version differs from the first
local function change_figures(batch, index)
  local totals = batch.totals.versions[index]
  local change = totals.change
  local figures = { teams = {}, duration = statistics.mean(change.duration, tally.UNIT) }
  figures.identical = totals.alike == totals.runs or nil
  for number, team in ipairs(batch.teams) do
    local win_rate =
      statistics.paired_change(change.gained[team] or 0, change.lost[team] or 0, totals.runs)
    figures.teams[number] = { name = team, win_rate = win_rate }
  end
  return figures
end

---@param batch gasket_cli.Batch
---@return table
function summary.of(batch)
  local runs = batch.totals.versions[1].runs
  local figures = { scenario = batch.scenario, runs = runs, seeds = batch.seeds, versions = {} }
  for index = 1, #batch.rules do
    figures.versions[index] = version_figures(batch, index)
  end
  for index = 2, #batch.rules do
    figures.changes = figures.changes or {}
    figures.changes[index - 1] = change_figures(batch, index)
  end
  figures.set = batch.set
  return figures
end

---@param batch gasket_cli.Batch
---@return number points half the widest interval of a win rate, or of a change in one
function summary.margin(batch)
  local widest = 0
  for index, totals in ipairs(batch.totals.versions) do
    local changes = index > 1 and change_figures(batch, index).teams or {}
    for number, team in ipairs(batch.teams) do
      local rate = statistics.rate(totals.wins[team] or 0, totals.runs)
      local change = changes[number] and changes[number].win_rate or rate
      widest = math.max(widest, rate.high - rate.low, change.high - change.low)
    end
  end
  return 100 * widest / 2
end

---@param fight gasket_cli.Fight one that has been played
---@return table version its figures, as if it were a batch
function summary.of_fight(fight)
  local batch = summary.new_batch({ fight }, "", { first = fight.seed, last = fight.seed })
  batch.totals.versions = { tally.of_fight(fight) }
  return version_figures(batch, 1)
end

return summary

-- Totals over any number of fights, in space that does not grow with that number.
-- Every figure is a whole number, so tallies add up to the same in any grouping.
local checks = require("gasket_cli.sim.checks")

local tally = {}

---Times are kept in milliseconds, and amounts in thousandths.
tally.UNIT = 1000

---@param amount number
---@return number
local function whole(amount)
  local scaled = amount * tally.UNIT + 0.5
  return scaled - scaled % 1
end
tally.whole = whole

---@param seconds number
---@return table times one time, with a histogram whose bins have three significant digits
local function one_time(seconds)
  local milliseconds, step = whole(seconds), 1
  while milliseconds >= 1000 * step do
    step = step * 10
  end
  local bin = ("%.0f"):format(math.floor(milliseconds / step + 0.5) * step)
  return {
    count = 1,
    sum = milliseconds,
    squares = milliseconds * milliseconds,
    bins = { [bin] = 1 },
  }
end

---@param stats gasket_cli.ActorStats
---@param fight gasket_cli.Fight
---@return table
local function of_actor(stats, fight)
  local actor = {
    taken = whole(stats.taken),
    present = stats.joined and whole(fight.outcome.duration - stats.joined),
    time_to_kill = stats.defeated and one_time(stats.defeated - (stats.joined or 0)),
    abilities = {},
    uptime = {},
    refusals = {},
  }
  for name, row in pairs(stats.abilities) do
    if
      row.damage + row.healing > 0
      or row.enemy_healing
      or row.shielding
      or not fight.hidden[name]
    then
      actor.abilities[name] = {
        casts = row.casts,
        damage = whole(row.damage),
        healing = whole(row.healing),
        shielding = row.shielding and whole(row.shielding),
        overkill = row.overkill and whole(row.overkill),
        overhealing = row.overhealing and whole(row.overhealing),
        enemy_healing = row.enemy_healing and whole(row.enemy_healing),
      }
    end
  end
  for name, causes in pairs(stats.refusals) do
    actor.refusals[name] = not fight.hidden[name] and causes or nil
  end
  for name, seconds in pairs(stats.uptime) do
    actor.uptime[name] = not fight.hidden[name] and whole(seconds) or nil
  end
  return actor
end

---@param fight gasket_cli.Fight one that has been played
---@return table
function tally.of_fight(fight)
  local outcome, stats = fight.outcome, fight.stats
  local totals = { runs = 1, wins = {}, duration = one_time(outcome.duration), actors = {} }
  if outcome.winner then
    totals.wins[outcome.winner] = 1
  else
    totals[outcome.reason == "time_limit" and "timeouts" or "draws"] = 1
  end
  if stats.error_count > 0 then
    totals.failed_runs, totals.first_error = 1, { seed = fight.seed, message = stats.errors[1] }
  end
  for name, actor in pairs(stats.actors) do
    totals.actors[name] = of_actor(actor, fight)
  end
  totals.checks = checks.tally(fight)
  return totals
end

---What changed between two fights on one seed.
---@param before gasket_cli.Outcome
---@param after gasket_cli.Outcome
---@return table
function tally.of_change(before, after)
  local longer = whole(after.duration) - whole(before.duration)
  local change =
    { gained = {}, lost = {}, duration = { count = 1, sum = longer, squares = longer * longer } }
  if after.winner and after.winner ~= before.winner then
    change.gained[after.winner] = 1
  end
  if before.winner and after.winner ~= before.winner then
    change.lost[before.winner] = 1
  end
  return change
end

---@param a { seed: integer, rank?: number }
---@param b { seed: integer, rank?: number }
---@return boolean
local function comes_first(a, b)
  return a.rank == b.rank and a.seed < b.seed or (a.rank or 0) < (b.rank or 0)
end

---Adds one tally to another. What has a `message` or a `pick` stands for one fight.
---Of those, the one with the lowest rank, and then seed, is kept.
---@param totals table
---@param more table
---@return table totals
function tally.add(totals, more)
  for key, value in pairs(more) do
    if type(value) == "number" then
      totals[key] = (totals[key] or 0.0) + value
    elseif type(value.message) ~= "string" and type(value.pick) ~= "string" then
      totals[key] = tally.add(totals[key] or {}, value)
    elseif not totals[key] or comes_first(value, totals[key]) then
      totals[key] = value
    end
  end
  return totals
end

return tally

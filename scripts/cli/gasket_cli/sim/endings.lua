-- How a batch's fights went besides who won: who fell first, what the winner had left, time and
-- resources that went unused, and seeds that are worth a look.
local rules = require("gasket_cli.base.rules")
local statistics = require("gasket_cli.sim.statistics")
local tally = require("gasket_cli.sim.tally")
local text = require("gasket_cli.base.text")

local endings = {}

local clean, percent = text.clean, text.percent

---@param fight gasket_cli.Fight
---@return number standing how many of the winners are
---@return number|nil share of their health that is left, if it has a maximum
local function winners_left(fight)
  local standing, health, most = 0, 0, 0
  for _, fighter in ipairs(fight.fighters) do
    local entity = fighter.entity
    if entity and fighter.side == fight.outcome.winner then
      local is_there = entity:valid()
      local maximum = is_there and rules.bound(fight.health, entity, "max") or fighter.most_health
      standing, most = standing + (fighter.standing and 1 or 0), most + (maximum or 0)
      if maximum and is_there and fighter.standing then
        health = health + entity:get(fight.health.name)
      end
    end
  end
  return standing, most > 0 and health / most or nil
end

---@param fight gasket_cli.Fight one that has been played
---@return table totals
function endings.tally(fight)
  local totals, first, winner = { fighters = {}, winners = {} }, math.huge, fight.outcome.winner
  for _, fighter in ipairs(fight.fighters) do
    first = math.min(first, (fight.stats.actors[fighter.name] or {}).defeated or first)
  end
  for _, fighter in ipairs(fight.fighters) do
    local stats, wasted = fight.stats.actors[fighter.name] or {}, {}
    for attribute, amount in pairs(stats.wasted or {}) do
      wasted[attribute] = not fight.hidden[attribute] and tally.whole(amount) or nil
    end
    totals.fighters[fighter.name] = {
      first = stats.defeated == first and 1 or 0,
      idle = fighter.entry.fields.plan and tally.whole(stats.idle or 0),
      wasted = wasted,
    }
  end
  if winner then
    local standing, share = winners_left(fight)
    local left = share and tally.whole(100 * share)
    totals.winners[winner] = { standing = standing, left = left, weighed = left and 1 }
    totals.closest = left and { pick = winner, rank = left, seed = fight.seed }
  end
  local side = winner == nil and "drawn" or winner == fight.teams[1] and "won" or "lost"
  local example = { pick = side, seed = fight.seed }
  totals[side] = { [("%.2g"):format(fight.outcome.duration)] = { count = 1, example = example } }
  return totals
end

---@param fights table by their length, to two digits
---@return integer seed of one of the median length
---@return number count of them all
local function typical_of(fights)
  local histogram, total, seeds = {}, 0, {}
  for length, bin in pairs(fights) do
    local value = assert(tonumber(length))
    histogram[#histogram + 1] = { value = value, count = bin.count }
    total, seeds[value] = total + bin.count, bin.example.seed
  end
  table.sort(histogram, function(a, b)
    return a.value < b.value
  end)
  return seeds[statistics.percentile(histogram, total, 0.5)], total
end

---Adds them to a version's figures.
---@param version table
---@param totals table what `endings.tally` gave, added up
---@param runs number
function endings.add_figures(version, totals, runs)
  for _, fighter in ipairs(version.fighters) do
    local own = totals.fighters[fighter.name]
    if own then
      fighter.falls_first = statistics.rate(own.first, runs)
      fighter.idle, fighter.wasted = own.idle and own.idle / tally.UNIT / runs, {}
      for index, attribute in ipairs(text.sorted_keys(own.wasted)) do
        fighter.wasted[index] =
          { attribute = attribute, amount = own.wasted[attribute] / tally.UNIT / runs }
      end
    end
  end
  for _, team in ipairs(version.teams) do
    local won = totals.winners[team.name]
    if won then
      team.standing = won.standing / team.wins
      team.health_left = won.left and won.left / tally.UNIT / 100 / won.weighed
    end
  end
  local closest = totals.closest
  local left = closest and closest.rank / tally.UNIT / 100
  version.closest = closest and { seed = closest.seed, winner = closest.pick, health_left = left }
  local most = 0
  for _, side in ipairs({ "won", "lost", "drawn" }) do
    if totals[side] then
      local seed, count = typical_of(totals[side])
      if count > most then
        most, version.typical = count, { seed = seed }
      end
      if side == "lost" then
        version.typical_loss = { team = version.teams[1].name, seed = seed }
      end
    end
  end
end

---@param version table
---@return string alignment
---@return string[][] rows
function endings.fighters_table(version)
  local rows = { { "fighter", "falls first", "idle", "wasted" } }
  for _, fighter in ipairs(version.fighters) do
    if fighter.falls_first then
      local wasted = {}
      for index, row in ipairs(fighter.wasted) do
        wasted[index] = ("%.1f %s"):format(row.amount, clean(row.attribute))
      end
      rows[#rows + 1] = {
        clean(fighter.name),
        percent(fighter.falls_first.value),
        fighter.idle and ("%.1fs"):format(fighter.idle) or "-",
        wasted[1] and table.concat(wasted, ", ") or "-",
      }
    end
  end
  return "lrrl", rows
end

---@param version table
---@return string alignment
---@return string[][] rows
function endings.winners_table(version)
  local rows = { { "team", "standing", "health" } }
  for _, team in ipairs(version.teams) do
    rows[#rows + 1] = team.standing
      and {
        clean(team.name),
        ("%.1f"):format(team.standing),
        team.health_left and percent(team.health_left) or "-",
      }
  end
  return "lrr", rows
end

---@param version table
---@return string alignment
---@return string[][] rows
function endings.seeds_table(version)
  local rows, loss, closest = { { "seed", "" } }, version.typical_loss, version.closest
  rows[#rows + 1] = loss and { text.number(loss.seed), "a typical loss for " .. clean(loss.team) }
  rows[#rows + 1] = closest
    and {
      text.number(closest.seed),
      ("the closest fight: %s wins with %s health"):format(
        clean(closest.winner),
        percent(closest.health_left)
      ),
    }
  return "rl", rows
end

---The tables, under their titles.
endings.TABLES = {
  { title = "Falling first, idle time and waste, per fight", of = endings.fighters_table },
  { title = "What the winner had left", of = endings.winners_table },
  { title = "Fights to look at, with run --why --seed", of = endings.seeds_table },
}

return endings

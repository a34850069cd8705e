-- Whether an attribute that starts at 0 is a fraction, as a chance is, or is counted in points.
-- Only the scripts that read it know, so a few fights are played to see.
local measures = require("gasket_cli.sim.measures")
local tally = require("gasket_cli.sim.tally")

-- Every part of a split must take the same step, so these are not the seeds that were asked for.
local SEEDS = 12
-- No single point of a stat is worth this share of what a fighter deals or takes.
local LARGE = 0.2

---@param work gasket_cli.Work
---@param name string
---@param fighters string[] those for whom it starts at 0
---@param step number a fraction's
---@return boolean
return function(work, name, fighters, step)
  local trial =
    { options = work.options, sources = work.sources, loaded = work.loaded, variants = {} }
  for index, value in ipairs({ 0, step, 1 }) do
    local set = {}
    for at, fighter in ipairs(fighters) do
      set[at] = ("%s.%s=%s"):format(fighter, name, value)
    end
    trial.variants[index] = { name = table.concat(set, ", "), origin = "--stats", set = set }
  end
  local totals = {}
  for seed = 1, SEEDS do
    tally.add(totals, measures.of_seed(trial, seed))
  end
  local function sum(index, measure)
    return totals.versions[index].measures[measure].sum
  end
  local step_counts, one_is_large = false, false
  for _, fighter in ipairs(fighters) do
    for _, suffix in ipairs(measures.OF_FIGHTERS) do
      local measure = fighter .. "." .. suffix
      -- Any healing or shielding is large beside none.
      local protects = suffix == "hps" or suffix == "sps"
      local usual = math.max(sum(1, measure), protects and sum(1, fighter .. ".dtps") or 0)
      step_counts = step_counts or sum(2, measure) ~= sum(1, measure)
      one_is_large = one_is_large
        or usual > 0 and math.abs(sum(3, measure) - sum(1, measure)) > LARGE * usual
    end
  end
  return step_counts and one_is_large
end

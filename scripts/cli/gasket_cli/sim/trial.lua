-- A trial is what `gasket test` played: all that a verdict, or `merge`, needs.
local checks = require("gasket_cli.sim.checks")
local text = require("gasket_cli.base.text")

local trial = {}

---One scenario. Unless it was played, it has only `file`, `mistakes` and perhaps `scenario`.
---@class gasket_cli.Suite: gasket_cli.Batch
---@field file string
---@field mistakes gasket_cli.Mistake[]
---@field claims? table[]

---@class gasket_cli.TestBatch
---@field format integer
---@field question "test"
---@field suites gasket_cli.Suite[]

---@param suite gasket_cli.Suite
---@return table results as `gasket test --json` lists a scenario's
function trial.judge(suite)
  local results =
    { file = suite.file, scenario = suite.scenario, checks = {}, mistakes = suite.mistakes }
  if not suite.claims then
    return results
  end
  local totals = suite.totals.versions[1]
  results.runs, results.seeds, results.set = totals.runs, suite.seeds, suite.set
  results.checks = checks.judge(suite.claims, totals)
  if totals.first_error then
    local message = ("script errors in %s; the first, with --seed %s:\n%s"):format(
      text.count(totals.failed_runs, "run"),
      text.number(totals.first_error.seed),
      totals.first_error.message
    )
    results.mistakes = { { file = suite.rules[1], message = message } }
  end
  return results
end

---@param batch gasket_cli.TestBatch
---@param strict boolean|nil whether too few runs is a failure
---@return table results as `gasket test --json` prints them
function trial.results(batch, strict)
  local results =
    { scenarios = {}, passed = 0, failed = 0, too_few_runs = 0, broken = 0, batch = batch }
  for index, suite in ipairs(batch.suites) do
    local judged = trial.judge(suite)
    results.scenarios[index] = judged
    results.broken = results.broken + (judged.mistakes[1] and 1 or 0)
    for _, check in ipairs(judged.checks) do
      results[check.verdict] = results[check.verdict] + 1
    end
  end
  results.ok = results.failed + results.broken + (strict and results.too_few_runs or 0) == 0
  return results
end

return trial

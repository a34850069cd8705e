-- gasket test: plays scenarios over many seeds, and judges what they expect.
local checks = require("gasket_cli.sim.checks")
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local findings = require("gasket_cli.view.findings")
local json = require("gasket_cli.base.json")
local kinds = require("gasket_cli.base.kinds")
local new_progress = require("gasket_cli.view.progress")
local runner = require("gasket_cli.sim.runner")
local schema = require("gasket_cli.scenario.schema")
local summary = require("gasket_cli.sim.summary")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local writing = require("gasket_cli.base.writing")

local DEFAULT_RUNS = 1000
local EXAMPLE = 'expect { "Party", wins = { 0.55, 0.65 } }'

---@param folder string
---@return string[] paths of the scenarios in and under it, leaving out what is hidden
local function scenarios_in(folder)
  local start, paths = disk.as_folder(folder), {}
  local cause = disk.walk(start == "./" and "" or start, function(path)
    if path:find("%.lua$") then
      local source = files.read(path)
      -- One that cannot be read is kept, so that this is reported.
      paths[#paths + 1] = (not source or kinds.is_scenario(source)) and path or nil
    end
  end)
  if cause then
    failure.raise("cannot list it: " .. cause, folder)
  end
  table.sort(paths)
  return paths
end

---Plays one scenario, if it expects anything, into its results.
---@param suite table
---@param options table
---@param arg table
local function play(suite, options, arg)
  local sources = files.sources()
  local sim = { scenario = suite.file, compare = {}, set = options.set, jobs = options.jobs }
  local fights = runner.fights(sim, sources, options.seed)
  local fight, runs = fights[1], options.runs or DEFAULT_RUNS
  suite.scenario = fight.scenario.title
  if not fight.checks[1] then
    return
  end
  local seeds = { first = fight.seed, last = fight.seed + runs - 1 }
  if seeds.last > schema.LARGEST_SEED then
    failure.raise("the last seed would be past " .. text.number(schema.LARGEST_SEED), suite.file)
  end
  terminal.mistakes("stderr", fight.warnings, true)
  local work = { options = sim, sources = sources, seeds = seeds }
  work.loaded = not fight.scenario.settings.host and {} or nil
  local batch, progress =
    summary.new_batch(fights, sources:fingerprint(), seeds), new_progress(runs)
  local _, problem = failure.catch(function()
    runner.play(work, batch, arg, progress)
  end)
  progress(nil)
  if problem then
    error(problem, 0)
  end
  local totals = batch.totals.versions[1]
  suite.runs, suite.seeds, suite.checks = runs, seeds, checks.judge(fight.checks, totals)
  if totals.first_error then
    local message = ("script errors in %s; the first, with --seed %s:\n%s"):format(
      text.count(totals.failed_runs, "run"),
      text.number(totals.first_error.seed),
      totals.first_error.message
    )
    failure.raise(message, fight.rules_path)
  end
end

---@param results table
---@param suite table
---@param options table
local function add(results, suite, options)
  table.insert(results.scenarios, suite)
  results.broken = results.broken + (suite.mistakes[1] and 1 or 0)
  for _, check in ipairs(suite.checks) do
    results[check.verdict] = results[check.verdict] + 1
  end
  if not options.json then
    findings.print(suite)
  else
    terminal.mistakes("stderr", suite.mistakes)
  end
end

---@param options table
---@param arg table
---@return integer exit_code
return function(options, arg)
  if options.junit then
    writing.check(options.junit, findings.JUNIT)
  end
  local results = { scenarios = {}, passed = 0, failed = 0, too_few_runs = 0, broken = 0 }
  for _, given in ipairs(options.paths) do
    local before = #results.scenarios
    local is_folder = disk.kind(given) == "directory"
    for _, path in ipairs(is_folder and scenarios_in(given) or { given }) do
      local suite = { file = path, checks = {} }
      local _, problem = failure.catch(function()
        play(suite, options, arg)
      end)
      suite.mistakes = problem and problem.mistakes or {}
      if problem or suite.checks[1] then
        add(results, suite, options)
      end
    end
    if #results.scenarios == before then
      local mistake = { file = given, message = "nothing to test; a scenario needs a line like " }
      mistake.message = mistake.message .. EXAMPLE
      add(results, { file = given, checks = {}, mistakes = { mistake } }, options)
    end
  end
  results.ok = results.failed + results.broken + (options.strict and results.too_few_runs or 0) == 0
  if options.json then
    json.print(results)
  else
    findings.print_total(results)
  end
  if options.junit then
    -- The results are already out, and a second JSON value would spoil them.
    options.json = false
    writing.write(options.junit, findings.JUNIT, findings.junit(results, options.strict))
  end
  return results.ok and 0 or failure.EXIT_MISTAKE
end

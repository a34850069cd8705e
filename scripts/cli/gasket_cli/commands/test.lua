-- gasket test: plays scenarios over many seeds, and judges what they expect.
local checks = require("gasket_cli.sim.checks")
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local kinds = require("gasket_cli.base.kinds")
local playing = require("gasket_cli.view.playing")
local runner = require("gasket_cli.sim.runner")
local starts = require("gasket_cli.scenario.starts")
local summary = require("gasket_cli.sim.summary")
local terminal = require("gasket_cli.base.terminal")
local view = require("gasket_cli.view.trial")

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

---@param path string
---@param options table
---@param arg table
---@return gasket_cli.Suite|nil suite nil if it is sound and expects nothing
local function play(path, options, arg)
  local title
  local suite, problem = failure.catch(function()
    local sources = files.sources()
    local sim = { scenario = path, compare = {}, set = options.set, jobs = options.jobs }
    local fights =
      runner.fights(sim, sources, options.seeds and options.seeds.first or options.seed)
    local fight = fights[1]
    title = fight.scenario.title
    if not fight.checks[1] then
      return nil
    end
    terminal.mistakes("stderr", starts.warnings(fight), true)
    local work = { options = sim, sources = sources, seeds = runner.seeds(options, fight.seed) }
    work.loaded = not fight.scenario.settings.host and {} or nil
    local batch = summary.new_batch(fights, sources:fingerprint(), work.seeds)
    playing(arg)(work, batch)
    ---@cast batch gasket_cli.Suite
    local all = batch.totals.versions[1]
    batch.totals.versions[1] = {
      runs = all.runs,
      checks = all.checks,
      failed_runs = all.failed_runs,
      first_error = all.first_error,
    }
    batch.file, batch.claims, batch.mistakes = path, checks.claims(fight.checks), {}
    batch.teams, batch.fighters = nil, nil
    return batch
  end)
  return problem and { file = path, scenario = title, mistakes = problem.mistakes } or suite
end

---@param options table
---@param arg table
---@return integer exit_code
return function(options, arg)
  local suites = {}
  local function add(suite)
    if suite then
      suites[#suites + 1] = suite
      view.suite(suite, options)
    end
  end
  for _, given in ipairs(options.paths) do
    local before = #suites
    local is_folder = disk.kind(given) == "directory"
    for _, path in ipairs(is_folder and scenarios_in(given) or { given }) do
      add(play(path, options, arg))
    end
    if #suites == before then
      local message = "nothing to test; a scenario needs a line like " .. EXAMPLE
      add({ file = given, mistakes = { { file = given, message = message } } })
    end
  end
  return view.total({ format = summary.BATCH_FORMAT, question = "test", suites = suites }, options)
end

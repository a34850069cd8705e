-- gasket sim: plays a scenario over many seeds.
local files = require("gasket_cli.base.files")
local json = require("gasket_cli.base.json")
local new_history = require("gasket_cli.report.history")
local playing = require("gasket_cli.view.playing")
local runner = require("gasket_cli.sim.runner")
local starts = require("gasket_cli.scenario.starts")
local study = require("gasket_cli.commands.study")
local summary = require("gasket_cli.sim.summary")
local terminal = require("gasket_cli.base.terminal")
local variants = require("gasket_cli.sim.variants")
local view_batch = require("gasket_cli.view.batch")

---@param work gasket_cli.Work
---@param batch gasket_cli.Batch
---@return gasket_cli.History
local function play_typical(work, batch)
  local fight = variants.fight(work, {}, summary.of(batch).versions[1].typical.seed)
  local history = new_history(fight)
  fight:play(function(event)
    history:add(event)
  end)
  return history
end

---@param options table
---@param arg table
---@return integer exit_code
return function(options, arg)
  if options.question then
    return study.ask(options.question, options, arg)
  end
  local sources = files.sources()
  local fights =
    runner.fights(options, sources, options.seeds and options.seeds.first or options.seed)
  local seeds = runner.seeds(options, fights[1].seed)
  local work = { options = options, sources = sources, seeds = seeds }
  -- What rules get from a host as they load may belong to one run.
  work.loaded = not fights[1].scenario.settings.host and {} or nil
  if options.worker then
    work.variants = options.variants and json.decode(files.must_read(options.variants))
    runner.serve(work, options.worker[1], options.worker[2])
    return 0
  end
  for _, fight in ipairs(fights) do
    terminal.mistakes("stderr", starts.warnings(fight), true)
  end
  local batch = summary.new_batch(fights, sources:fingerprint(), seeds)
  playing(arg)(work, batch)
  return view_batch(batch, options, options.report and play_typical(work, batch))
end

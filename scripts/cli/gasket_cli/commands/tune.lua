-- gasket tune: finds the number that meets a goal.
local measures = require("gasket_cli.sim.measures")
local playing = require("gasket_cli.view.playing")
local starts = require("gasket_cli.scenario.starts")
local study = require("gasket_cli.balance.study")
local study_command = require("gasket_cli.commands.study")
local terminal = require("gasket_cli.base.terminal")
local tune = require("gasket_cli.balance.tune")
local view_study = require("gasket_cli.view.study")

---@param options table
---@param arg table
---@return integer exit_code
return function(options, arg)
  local range, goal = options.vary, options["until"]
  study.refuse_repeats(options, { range.key })
  if options.seeds then
    return study_command.ask("tune", options, arg)
  end
  local work, fight = study.open(options)
  terminal.mistakes("stderr", starts.warnings(fight), true)
  measures.named(fight, goal.measure)
  local batch
  local tried, totals = {}, {}
  local figures = tune.search(range, goal, function(values)
    local list, estimates = tune.variants(range.key, values), {}
    batch = study.play(work, fight, { variants = list }, playing(arg))
    for index, version in ipairs(batch.totals.versions) do
      estimates[index] = measures.estimates(version)
      tried[#tried + 1], totals[#totals + 1] = list[index], version
    end
    return estimates
  end)
  batch.question, batch.design.variants, batch.totals.versions = "tune", tried, totals
  study.figures(batch, figures)
  return view_study(figures, study.blocks(figures), options)
end

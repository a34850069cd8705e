-- What the commands that ask about variants share.
local playing = require("gasket_cli.view.playing")
local starts = require("gasket_cli.scenario.starts")
local study = require("gasket_cli.balance.study")
local terminal = require("gasket_cli.base.terminal")
local view_study = require("gasket_cli.view.study")

local command = {}

---@param batch gasket_cli.Study
---@param options table
---@return integer exit_code
function command.show(batch, options)
  local figures = study.figures(batch)
  figures.batch = batch
  return view_study(figures, study.blocks(figures), options)
end

---@param question string
---@param options table
---@param arg table
---@return integer exit_code
function command.ask(question, options, arg)
  local work, fight = study.open(options)
  terminal.mistakes("stderr", starts.warnings(fight), true)
  local design = study.question(question).design(options, fight, work)
  local batch = study.play(work, fight, design, playing(arg))
  batch.question = question
  return command.show(batch, options)
end

return command

-- A study plays variants of one scenario on the same seeds, to answer one question.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local measures = require("gasket_cli.sim.measures")
local overrides = require("gasket_cli.base.overrides")
local runner = require("gasket_cli.sim.runner")
local sameness = require("gasket_cli.balance.sameness")
local starts = require("gasket_cli.scenario.starts")
local summary = require("gasket_cli.sim.summary")
local variants = require("gasket_cli.sim.variants")

local study = {}

---What was asked and what it added up to: all that `merge` needs of a part.
---@class gasket_cli.Study: gasket_cli.Batch
---@field question string the name of a file in this folder
---@field design table the question's own, with its `variants`

---One part of an answer, for the terminal and the report alike.
---@class gasket_cli.Passage
---@field title string
---@field note string
---@field alignment? string
---@field rows? string[][] cleaned, header first
---@field bar_column? integer one that stands in for the chart on a terminal
---@field lines? string[] sentences, each on a line of its own
---@field chart? table the name of one in report.js, and its arguments

---@class gasket_cli.Question
---@field design fun(options: table, fight: gasket_cli.Fight, work: gasket_cli.Work): table
---@field figures fun(design: table, totals: table[]): table
---@field blocks fun(figures: table): gasket_cli.Passage[]

local QUESTIONS = { sweep = true, matrix = true, builds = true, weights = true, tune = true }
-- Those whose variants are numbers that the user chose.
local CHOSEN = { sweep = true, builds = true, tune = true }

---@param name string
---@return gasket_cli.Question
function study.question(name)
  return (require("gasket_cli.balance." .. assert(QUESTIONS[name] and name)))
end

---@param options table the command line's
---@return gasket_cli.Work
---@return gasket_cli.Fight fight unplayed, as the files have it
function study.open(options)
  local work = { options = options, sources = files.sources(), margin = measures.margin }
  local fight = variants.fight(work, {}, options.seeds and options.seeds.first or options.seed)
  work.seeds, work.fingerprint = runner.seeds(options, fight.seed), work.sources:fingerprint()
  work.loaded = not fight.scenario.settings.host and {} or nil
  return work, fight
end

---@param work gasket_cli.Work
---@param fight gasket_cli.Fight
---@param design table
---@param play fun(work: gasket_cli.Work, batch: gasket_cli.Batch)
---@return gasket_cli.Study
function study.play(work, fight, design, play)
  local usual = starts.of(variants.fight(work, {}, fight.seed))
  for _, variant in ipairs(design.variants) do
    local trial = variants.attempt(variant, function()
      return variants.fight(work, variant, fight.seed)
    end)
    local hindrances = variant.set and starts.hindrances(usual, starts.of(trial)) or {}
    variant.hindrances = hindrances[1] and hindrances or nil
  end
  local batch = summary.new_batch({ fight }, work.fingerprint, work.seeds)
  ---@cast batch gasket_cli.Study
  batch.design, work.variants = design, design.variants
  play(work, batch)
  return batch
end

---@param options table
---@param keys string[] what a question varies
function study.refuse_repeats(options, keys)
  local seen = {}
  for _, typed in ipairs(overrides.typed(options.set) or {}) do
    seen[typed:match("^%s*(.-)%s*=[^=]*$")] = true
  end
  for _, key in ipairs(keys) do
    seen[key] = not seen[key] or failure.usage(key .. " is given twice")
  end
end

---@param batch gasket_cli.Study
---@param figures? table the answer, if the batch alone does not give it
---@return table figures with what every answer has
function study.figures(batch, figures)
  local totals = batch.totals.versions
  figures = figures or study.question(batch.question).figures(batch.design, totals)
  figures.question, figures.scenario, figures.rules = batch.question, batch.scenario, batch.rules[1]
  figures.runs, figures.seeds, figures.set, figures.errors =
    totals[1].runs, batch.seeds, batch.set, {}
  for index, variant in ipairs(batch.design.variants) do
    local first = totals[index].first_error
    figures.errors[#figures.errors + 1] = first
      and {
        variant = variant.name,
        runs = totals[index].failed_runs,
        seed = first.seed,
        message = first.message,
      }
  end
  if CHOSEN[batch.question] then
    sameness.add_figures(figures, batch.design.variants, totals)
  end
  return figures
end

---@param figures table
---@return gasket_cli.Passage[]
function study.blocks(figures)
  return sameness.add_blocks(figures, study.question(figures.question).blocks(figures))
end

return study

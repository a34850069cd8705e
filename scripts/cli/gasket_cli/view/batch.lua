-- Shows a batch of fights, for sim and merge.
local endings = require("gasket_cli.sim.endings")
local failure = require("gasket_cli.base.failure")
local html = require("gasket_cli.report.html")
local json = require("gasket_cli.base.json")
local pages = require("gasket_cli.report.pages")
local remarks = require("gasket_cli.sim.remarks")
local summary = require("gasket_cli.sim.summary")
local tables = require("gasket_cli.sim.tables")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local writing = require("gasket_cli.base.writing")

---@param heading string
---@param alignment string
---@param rows string[][]
local function section(heading, alignment, rows)
  if #rows > 1 then
    terminal.heading(heading)
    terminal.table(alignment, rows)
  end
end

---@param figures table
local function print_figures(figures)
  terminal.print(
    terminal.paint("bold", text.clean(figures.scenario)) .. "  (" .. tables.extent(figures) .. ")"
  )
  for index, version in ipairs(figures.versions) do
    if figures.changes then
      terminal.heading("== " .. tables.version_label(figures, index))
    end
    section("Win rates", tables.wins(version, figures.runs))
    section("Time to kill", tables.times(version))
    section("Damage by ability, per fight", tables.abilities(version))
    section("Effect uptime", tables.uptime(version))
    for _, ending in ipairs(endings.TABLES) do
      section(ending.title, ending.of(version))
    end
    terminal.notes(remarks.of(version, true))
  end
  for index = 2, #figures.versions do
    section("== " .. tables.change_title(index), tables.change(figures, index))
  end
end

---@param batch gasket_cli.Batch
---@param options { json?: boolean, report?: string }
---@param sample? gasket_cli.History one of the fights, for the report
---@return integer exit_code
return function(batch, options, sample)
  local figures, exit_code = summary.of(batch), 0
  if options.json then
    figures.batch = batch
    json.print(figures)
  else
    print_figures(figures)
  end
  for _, version in ipairs(figures.versions) do
    if version.first_error then
      local message = ("script errors in %s; the first, with --seed %s:\n%s"):format(
        text.count(version.failed_runs, "run"),
        text.number(version.first_error.seed),
        version.first_error.message
      )
      terminal.mistakes("stderr", { { file = version.rules, message = message } })
      exit_code = failure.EXIT_MISTAKE
    end
  end
  if options.report then
    -- The figures are already out, and a second JSON value would spoil them.
    options.json = false
    writing.write(options.report, html.REPORT, pages.batch(figures, sample))
  end
  return exit_code
end

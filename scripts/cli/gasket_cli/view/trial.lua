-- Shows a trial, for test and merge.
local failure = require("gasket_cli.base.failure")
local findings = require("gasket_cli.view.findings")
local html = require("gasket_cli.report.html")
local json = require("gasket_cli.base.json")
local sections = require("gasket_cli.report.sections")
local tables = require("gasket_cli.sim.tables")
local terminal = require("gasket_cli.base.terminal")
local trial = require("gasket_cli.sim.trial")
local writing = require("gasket_cli.base.writing")

local view = {}

---@param results table
---@return string
local function page(results)
  local cards = {}
  for index, suite in ipairs(results.scenarios) do
    local messages = {}
    for at, mistake in ipairs(suite.mistakes) do
      messages[at] = failure.place(mistake) .. mistake.message
    end
    local note = suite.file .. (suite.runs and ", " .. tables.extent(suite) or "")
    cards[index] = sections.card(suite.scenario or suite.file, note, {
      suite.checks[1] and html.table(findings.table(suite, function(style, words)
        return html.element("span." .. style, { words })
      end)) or false,
      sections.messages(messages),
    })
  end
  local title = not results.ok and "The balance test fails"
    or results.too_few_runs > 0 and "Too few runs to tell"
    or "The balance holds"
  return html.page(title, {
    html.element("h1", { title }),
    html.element("p.lead", { findings.total(results) }),
    cards,
  })
end

---Shows one scenario, as soon as it has been played.
---@param suite gasket_cli.Suite
---@param options { json?: boolean }
function view.suite(suite, options)
  local results = trial.judge(suite)
  if not options.json then
    findings.print(results)
  end
  terminal.mistakes("stderr", results.mistakes)
end

---@param batch gasket_cli.TestBatch
---@param options { json?: boolean, strict?: boolean, junit?: string, report?: string }
---@return integer exit_code
function view.total(batch, options)
  local results = trial.results(batch, options.strict)
  if options.json then
    json.print(results)
  else
    terminal.print(findings.total(results))
  end
  -- The results are already out, and a second JSON value would spoil them.
  options.json = false
  if options.junit then
    writing.write(options.junit, findings.JUNIT, findings.junit(results, options.strict))
  end
  if options.report then
    writing.write(options.report, html.REPORT, page(results))
  end
  return results.ok and 0 or failure.EXIT_MISTAKE
end

return view

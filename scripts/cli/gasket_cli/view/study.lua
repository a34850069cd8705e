-- Shows the answer of a study.
local failure = require("gasket_cli.base.failure")
local html = require("gasket_cli.report.html")
local json = require("gasket_cli.base.json")
local page = require("gasket_cli.report.study")
local tables = require("gasket_cli.sim.tables")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local writing = require("gasket_cli.base.writing")

local MOST_ERRORS = 3

---@param figures table
---@param blocks gasket_cli.Passage[]
local function print_blocks(figures, blocks)
  local title = terminal.paint("bold", text.clean(figures.scenario))
  terminal.print(title .. "  (" .. tables.extent(figures) .. ")")
  for _, block in ipairs(blocks) do
    terminal.heading(block.title)
    if block.rows then
      terminal.table(block.alignment, block.rows)
    end
    for _, line in ipairs(block.lines or {}) do
      terminal.print("  " .. text.clean(line))
    end
    if block.note ~= "" then
      terminal.print(text.clean(block.note))
    end
  end
end

---@param figures table
---@param blocks gasket_cli.Passage[]
---@param options { json?: boolean, report?: string }
---@return integer exit_code
return function(figures, blocks, options)
  if options.json then
    json.print(figures)
  else
    print_blocks(figures, blocks)
  end
  local errors = {}
  for index = 1, math.min(#figures.errors, MOST_ERRORS) do
    local first = figures.errors[index]
    errors[index] = ('script errors in %s of "%s"; the first, with --seed %s:\n%s'):format(
      text.count(first.runs, "run"),
      first.variant,
      text.number(first.seed),
      first.message
    )
    terminal.mistakes("stderr", { { file = figures.rules, message = errors[index] } })
  end
  if options.report then
    -- The figures are already out, and a second JSON value would spoil them.
    options.json = false
    writing.write(options.report, html.REPORT, page(figures, blocks, errors))
  end
  local is_unanswered = figures.question == "tune" and not figures.value
  return (errors[1] or is_unanswered) and failure.EXIT_MISTAKE or 0
end

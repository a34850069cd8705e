-- The report of a study.
local charts = require("gasket_cli.report.charts")
local html = require("gasket_cli.report.html")
local sections = require("gasket_cli.report.sections")
local tables = require("gasket_cli.sim.tables")
local text = require("gasket_cli.base.text")

---@param figures table
---@param blocks gasket_cli.Passage[]
---@param errors string[]
---@return string
return function(figures, blocks, errors)
  local cards = {}
  for index, block in ipairs(blocks) do
    local is_drawn_whole = block.chart and block.chart[1] == "heat"
    for _, row in ipairs(block.bar_column and block.rows or {}) do
      row[block.bar_column] = ""
    end
    local lines = {}
    for at, line in ipairs(block.lines or {}) do
      lines[at] = html.element("p", { line })
    end
    cards[index] = sections.card(block.title, block.note, {
      lines,
      block.chart and charts.of(block.chart) or false,
      block.rows and not is_drawn_whole and html.table(block.alignment, block.rows) or false,
    })
  end
  return html.page(figures.scenario, {
    html.element("h1", { figures.scenario }),
    html.element("p.lead", { tables.extent(figures) }),
    html.element("p.note", { figures.rules }),
    sections.errors(errors, "In " .. text.count(#figures.errors, "variant") .. "."),
    cards,
  })
end

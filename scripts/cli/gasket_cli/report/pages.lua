-- The report of one fight, and the report of many.
local charts = require("gasket_cli.report.charts")
local endings = require("gasket_cli.sim.endings")
local html = require("gasket_cli.report.html")
local overrides = require("gasket_cli.base.overrides")
local result = require("gasket_cli.fight.result")
local sections = require("gasket_cli.report.sections")
local summary = require("gasket_cli.sim.summary")
local tables = require("gasket_cli.sim.tables")
local text = require("gasket_cli.base.text")

local pages = {}

local card, element = sections.card, html.element

---@param fight gasket_cli.Fight
---@param history gasket_cli.History
---@param recap? gasket_cli.Passage[]
---@return string
function pages.run(fight, history, recap)
  local version = summary.of_fight(fight)
  local rows, alignment = result.closing_table(fight, result.of(fight).entities)
  local origin = { "Seed ", fight.seed, ", ", fight.rules_path, overrides.caption(fight.set) }
  local reasons = {}
  for index, passage in ipairs(recap or {}) do
    local content = {}
    for at, line in ipairs(text.lines(passage.note)) do
      content[at] = element("p", { line })
    end
    content[#content + 1] = passage.rows and html.table(passage.alignment, passage.rows)
    reasons[index] = card(passage.title, "", content)
  end
  return html.page(fight.scenario.title, {
    element("h1", { fight.scenario.title }),
    element("p.lead", { result.verdict(fight.outcome) }),
    element("p.note", { fight.note or origin }),
    sections.errors(fight.stats.errors, text.count(fight.stats.error_count, "error") .. " in all."),
    card("At the end", "Damage and healing count what really landed.", html.table(alignment, rows)),
    sections.remarks(version),
    sections.attributes(history),
    reasons,
    sections.timeline(history),
    sections.abilities(version, "Over the whole fight."),
    sections.taken(history),
    sections.uptime(version),
    sections.blows(history),
  })
end

---@param version table
---@param runs number
---@return gasket_cli.Markup|false
local function win_rates(version, runs)
  local colours, bars = {}, {}
  for index, fighter in ipairs(version.fighters) do
    colours[fighter.team or false] = colours[fighter.team or false] or index
  end
  for index, team in ipairs(version.teams) do
    local rate = team.win_rate
    bars[index] = {
      name = team.name,
      share = rate.value,
      low = rate.low,
      high = rate.high,
      caption = text.percent(rate.value),
      colour = colours[team.name],
    }
  end
  return card(
    "Win rates",
    "The bracket on each bar is its 95% confidence interval.",
    { charts.bars(bars), html.table(tables.wins(version, runs)) }
  )
end

---@param version table
---@return gasket_cli.Markup|false
local function times(version)
  local owners = {}
  for index, fighter in ipairs(version.fighters) do
    owners[index] = {
      name = fighter.name,
      values = fighter.time_to_kill and fighter.time_to_kill.histogram or {},
    }
  end
  owners[#owners + 1] = { name = "Whole fight", values = version.duration.histogram }
  return card(
    "Time to kill",
    "How long each fighter lasted in the fights where it fell.",
    { sections.histograms(owners, "s"), html.table(tables.times(version)) }
  )
end

---@param version table
---@return table
local function ending_cards(version)
  local cards = {}
  for index, ending in ipairs(endings.TABLES) do
    local alignment, rows = ending.of(version)
    cards[index] = #rows > 1 and card(ending.title, "", html.table(alignment, rows))
  end
  return cards
end

---@param figures table
---@param index integer
---@return table
local function version_cards(figures, index)
  local version = figures.versions[index]
  local first = version.first_error
  return {
    figures.changes and element("h2.divider", { tables.version_label(figures, index) }) or false,
    first and sections.errors(
      { first.message },
      ("In %s; the first is with seed %s."):format(
        text.count(version.failed_runs, "run"),
        text.number(first.seed)
      )
    ) or false,
    win_rates(version, figures.runs),
    sections.remarks(version, true),
    times(version),
    sections.abilities(version, "In the average fight."),
    sections.uptime(version),
    ending_cards(version),
  }
end

---@param figures table a summary
---@param sample? gasket_cli.History
---@return string
function pages.batch(figures, sample)
  ---@type (table|false)[]
  local body = {}
  body[1] = element("h1", { figures.scenario })
  body[2] = element("p.lead", { tables.extent(figures) })
  for index = 2, #figures.versions do
    local note = tables.version_label(figures, 1) .. ", " .. tables.version_label(figures, index)
    body[index + 1] =
      card(tables.change_title(index), note, html.table(tables.change(figures, index)))
  end
  if not figures.changes then
    body[3] = element("p.note", { figures.versions[1].rules })
  end
  for index = 1, #figures.versions do
    body[#body + 1] = version_cards(figures, index)
  end
  if sample then
    local cards = {
      element("h2.divider", { "A typical fight" }),
      element("p.note", {
        "Seed ",
        sample.fight.seed,
        ", ",
        sample.fight.rules_path,
        ". ",
        result.verdict(sample.fight.outcome),
        " It has the commonest outcome, and the median length for that.",
      }),
      sections.attributes(sample),
      sections.timeline(sample),
      sections.taken(sample),
    }
    body[#body + 1] = cards
  end
  return html.page(figures.scenario, body)
end

return pages

-- The cards that the reports are made of.
local charts = require("gasket_cli.report.charts")
local element = require("gasket_cli.report.html").element
local remarks = require("gasket_cli.sim.remarks")
local text = require("gasket_cli.base.text")

local sections = {}

local MOST_FIGHTERS, MOST_CHARTS, MOST_SOURCES = 16, 12, 12

---@param title string
---@param note string
---@param content table
---@return gasket_cli.Markup|false card false when there is nothing to show
function sections.card(title, note, content)
  local empty = not content.markup and #content == 0
  return not empty
    and element("section", { element("h2", { title }), element("p.note", { note }), content })
end

---A block for each fighter that has something to show, in the fighter's colour.
---@param fighters { name: string }[]
---@param draw fun(fighter: table, index: integer): table|nil
---@return table
local function per_fighter(fighters, draw)
  local blocks = {}
  for index, fighter in ipairs(fighters) do
    local content = draw(fighter, index) or {}
    if content.markup or #content > 0 then
      if #blocks == MOST_FIGHTERS then
        blocks[#blocks + 1] =
          element("p.note", { "Only the first " .. MOST_FIGHTERS .. " are drawn." })
        break
      end
      blocks[#blocks + 1] =
        element("div", { style = charts.colour(index), element("h3", { fighter.name }), content })
    end
  end
  return blocks
end

---@param blocks table
---@return table
local function in_columns(blocks)
  return blocks[1] and element("div.columns", blocks) or {}
end

---Histograms on one scale.
---@param owners { name: string, values: { value: number, count: number }[] }[]
---@param unit string
---@return table
function sections.histograms(owners, unit)
  local range = { low = math.huge, high = 0 }
  for _, owner in ipairs(owners) do
    for _, entry in ipairs(owner.values) do
      range.low, range.high = math.min(range.low, entry.value), math.max(range.high, entry.value)
    end
  end
  return in_columns(per_fighter(owners, function(owner)
    return owner.values[1] and charts.histogram(owner.values, range, unit)
  end))
end

---@param version table a summary's
---@param is_batch? boolean
---@return gasket_cli.Markup|false
function sections.remarks(version, is_batch)
  local lines = {}
  for index, sentence in ipairs(remarks.of(version, is_batch)) do
    lines[index] = element("p", { sentence })
  end
  return sections.card("Remarks", "Casts that were refused, and heals that went astray.", lines)
end

---@param row table an ability's
---@param measure "overkill"|"overhealing"
---@return string
local function wasted(row, measure)
  return (row[measure] or 0) > 0 and (", %s %s"):format(text.number(row[measure], 1), measure) or ""
end

---@param version table a summary's
---@param note string
---@return gasket_cli.Markup|false
function sections.abilities(version, note)
  local largest = 1e-9
  for _, fighter in ipairs(version.fighters) do
    for _, row in ipairs(fighter.abilities) do
      largest = math.max(largest, row.damage, row.healing, row.shielding or 0)
    end
  end
  return sections.card(
    "Damage by ability",
    note .. " Pale bars are healing, and what shields absorbed.",
    in_columns(per_fighter(version.fighters, function(fighter, index)
      local bars = {}
      for _, row in ipairs(fighter.abilities) do
        if row.damage + (row.overkill or 0) > 0 then
          local caption = ("%s (%.0f%%)"):format(text.number(row.damage, 1), row.share * 100)
            .. wasted(row, "overkill")
          bars[#bars + 1] =
            { name = row.name, share = row.damage / largest, caption = caption, colour = index }
        end
        if row.healing + (row.overhealing or 0) > 0 then
          bars[#bars + 1] = {
            name = row.name,
            share = row.healing / largest,
            caption = "+" .. text.number(row.healing, 1) .. wasted(row, "overhealing"),
            colour = index,
            pale = true,
          }
        end
        if (row.shielding or 0) > 0 then
          bars[#bars + 1] = {
            name = row.name,
            share = row.shielding / largest,
            caption = text.number(row.shielding, 1) .. " absorbed",
            colour = index,
            pale = true,
          }
        end
      end
      return charts.bars(bars)
    end))
  )
end

---@param version table a summary's
---@return gasket_cli.Markup|false
function sections.uptime(version)
  return sections.card(
    "Effect uptime",
    "The share of the fight that each fighter spent under each effect.",
    in_columns(per_fighter(version.fighters, function(fighter, index)
      local bars = {}
      for at, row in ipairs(fighter.effects) do
        bars[at] = {
          name = row.name,
          share = row.uptime,
          caption = text.percent(row.uptime),
          colour = index,
        }
      end
      return charts.bars(bars)
    end))
  )
end

---@param history gasket_cli.History
---@return number duration never 0, since charts divide by it
local function duration_of(history)
  return math.max(history.fight.outcome.duration, 0.1)
end

---@param history gasket_cli.History
---@return gasket_cli.Markup|false
function sections.attributes(history)
  local fight, plots, plotted = history.fight, {}, {}
  local function plot(attribute)
    local all = {}
    for index, fighter in ipairs(fight.fighters) do
      local track = history.tracks[fighter]
      local points = #all < MOST_FIGHTERS and track.series[attribute]
      all[#all + 1] = points
          and { name = fighter.name, colour = index, points = points, falls = track.falls }
        or nil
    end
    if all[1] and not plotted[attribute] then
      plots[#plots + 1], plotted[attribute] =
        charts.lines(attribute, all, duration_of(history)), true
    end
  end
  for _, attribute in ipairs(fight:shown_attributes()) do
    plot(attribute)
  end
  for _, attribute in ipairs(text.sorted_keys(history.changed)) do
    if #plots < MOST_CHARTS and not fight.hidden[attribute] then
      plot(attribute)
    end
  end
  local limited = #fight.fighters > MOST_FIGHTERS
      and " At most " .. MOST_FIGHTERS .. " fighters are drawn."
    or ""
  return sections.card(
    "Attributes over time",
    "Point at a chart to read the values at that moment. A cross is a defeat." .. limited,
    plots
  )
end

---@param history gasket_cli.History
---@return gasket_cli.Markup|false
function sections.timeline(history)
  local note =
    "Solid bars are casts, hatched ones were cut short, and pale ones are effects on the fighter."
  return sections.card(
    "Casts and effects",
    note,
    per_fighter(history.fight.fighters, function(fighter)
      local lanes = history.tracks[fighter].lanes
      return lanes[1] and charts.timeline(lanes, duration_of(history))
    end)
  )
end

---@param history gasket_cli.History
---@return gasket_cli.Markup|false
function sections.taken(history)
  return sections.card(
    "Damage taken by source",
    "Each bar is a share of all that the fighter took.",
    in_columns(per_fighter(history.fight.fighters, function(fighter, index)
      local taken = history.tracks[fighter].taken
      local names, total, amounts, bars = text.sorted_keys(taken), 0, {}, {}
      table.sort(names, function(a, b)
        return taken[a] > taken[b] or taken[a] == taken[b] and a < b
      end)
      for place, name in ipairs(names) do
        local at = math.min(place, MOST_SOURCES)
        total, amounts[at] = total + taken[name], (amounts[at] or 0) + taken[name]
      end
      for at, amount in ipairs(amounts) do
        bars[at] = {
          name = at == MOST_SOURCES and names[at + 1] and "(the rest)" or names[at],
          share = amount / total,
          caption = ("%s (%.0f%%)"):format(text.number(amount, 1), 100 * amount / total),
          colour = index,
        }
      end
      return charts.bars(bars)
    end))
  )
end

---@param history gasket_cli.History
---@return gasket_cli.Markup|false
function sections.blows(history)
  local owners = {}
  for index, fighter in ipairs(history.fight.fighters) do
    owners[index] = { name = fighter.name, values = {} }
    for value, count in pairs(history.tracks[fighter].blows) do
      table.insert(owners[index].values, { value = value, count = count })
    end
    table.sort(owners[index].values, function(a, b)
      return a.value < b.value
    end)
  end
  return sections.card(
    "Size of hits",
    "How often each fighter dealt each amount of damage.",
    sections.histograms(owners, "")
  )
end

---@param messages string[]
---@return gasket_cli.Markup[]
function sections.messages(messages)
  local blocks = {}
  for index, message in ipairs(messages) do
    local lines = {}
    for at, line in ipairs(text.lines(message)) do
      lines[at] = element("div", { line })
    end
    blocks[index] = element("pre", lines)
  end
  return blocks
end

---@param messages string[]
---@param note string
---@return gasket_cli.Markup|false
function sections.errors(messages, note)
  return sections.card("Script errors", note, sections.messages(messages))
end

return sections

-- sim --builds: ranks the variants that the rows of a sheet describe.
local axis = require("gasket_cli.balance.axis")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local measures = require("gasket_cli.sim.measures")
local overrides = require("gasket_cli.base.overrides")
local plots = require("gasket_cli.balance.plots")
local text = require("gasket_cli.base.text")

local builds = {}

local MOST_BUILDS, LOADER = 100, "--builds.lua"

---@param sheet gasket.Sheet
---@param column integer
---@return "percent"|nil
local function declared(sheet, column)
  local heading = sheet.header[column] or ""
  for _, row in ipairs(heading:find(".", 1, true) and sheet.rows or {}) do
    if (row[column] or ""):find("%d.*%%$") and not heading:find("%.effects$") then
      return "percent"
    end
  end
  return nil
end

---@param mistakes gasket_cli.Mistake[]
---@return gasket_cli.Mistake[] mistakes without advice to pass options, which --builds has none of
local function without_options(mistakes)
  for _, mistake in ipairs(mistakes) do
    mistake.message = mistake.message
      :gsub("; to read the column as text, pass %b{}", "")
      :gsub("; for the number, pass %b{}", "; write the number with a point")
      :gsub(
        "; pass %b{} or %b{}",
        "; write it with no thousands mark, or with another count of decimals"
      )
  end
  return mistakes
end

---Reads it as a rule file would, so that it may be saved in all the same ways.
---@param path string
---@return gasket.Sheet
local function read_sheet(path)
  local content, found = files.must_read(path), nil
  local world = gasket.world({
    read = function(name)
      return name == LOADER and ("load_rows(%q, { columns = {} })"):format(path) or content
    end,
  })
  rawget(gasket, "_private").set_editor(world, {
    sheet = function(sheet)
      found = sheet
      local rules = assert((sheet.options --[[@as gasket.RowOptions]]).columns)
      for _, column in ipairs(sheet.columns) do
        local key = sheet.keys[column]
        local kind = key == "notes" and "text" or declared(sheet, column)
        rules[key] = kind and { type = kind }
      end
    end,
  })
  local report, message, mistakes = world:load_rules(LOADER)
  if not report then
    failure.raise_all(without_options(mistakes or { failure.parse(message, path) }))
  elseif not (found and found.rows[2]) or #found.rows > MOST_BUILDS then
    failure.raise(("it must have a header, and from 2 to %d builds"):format(MOST_BUILDS), path)
  end
  return found --[[@as gasket.Sheet]]
end

---@param sheet gasket.Sheet
---@param row gasket.Row
---@param column integer
---@param cause string
local function refuse(sheet, row, column, cause)
  local message = ("row %d, column %s: %s"):format(row.row, sheet.letters(column), cause)
  failure.raise_all({ { file = sheet.path, line = row.line, message = message } })
end

---Gives each build its cell of one column.
---@param sheet gasket.Sheet
---@param column integer
---@param read fun(row: gasket.Row): any
---@param list gasket_cli.Variant[]
---@param fighters table<string, string>
local function read_column(sheet, column, read, list, fighters)
  local heading = sheet.header[column] or ""
  local wearer = heading:match("^(.*)%.effects$")
  if wearer and not fighters[wearer] then
    refuse(
      sheet,
      sheet.header,
      column,
      failure.unknown("fighter", wearer, text.sorted_keys(fighters))
    )
  elseif not overrides.parse(heading .. "=0") then
    refuse(
      sheet,
      sheet.header,
      column,
      ('"%s" must be like Aria.power or Aria.effects'):format(heading)
    )
  end
  for index, row in ipairs(sheet.rows) do
    local value, build = read(row), list[index]
    if wearer then
      for name in tostring(value or ""):gmatch("[^,;|%s][^,;|]*") do
        table.insert(build.effects, { fighter = wearer, name = name:match("^(.-)%s*$") })
      end
    elseif type(value) == "string" then
      refuse(
        sheet,
        row,
        column,
        ('"%s" is in a column of text, where numbers are needed'):format(value)
      )
    elseif value ~= nil then
      table.insert(
        build.set,
        heading .. "=" .. (type(value) == "number" and axis.spell(value) or tostring(value))
      )
    end
  end
end

---@param options table
---@param fight gasket_cli.Fight
---@return table
function builds.design(options, fight)
  local sheet, list, teams, readers, seen = read_sheet(options.builds), {}, {}, {}, {}
  local names, team = sheet:name_column(), nil
  for _, fighter in ipairs(fight.fighters) do
    teams[fighter.entry.head] = fighter.team
  end
  if (sheet.header[names] or ""):find(".", 1, true) then
    refuse(sheet, sheet.header, names, 'the builds need a column headed "name"')
  end
  for index, row in ipairs(sheet.rows) do
    local name = row[names] or ""
    if name == "" or seen[name] then
      refuse(sheet, row, names, "each build needs a name of its own")
    end
    local origin = ("%s, row %d:"):format(options.builds, row.row)
    seen[name], list[index] =
      true, { name = name, origin = origin, set = {}, effects = {}, against = {} }
    for other = 1, index - 1 do
      list[index].against[other] = other
    end
  end
  for _, column in ipairs(sheet.columns) do
    readers[column] = column ~= names
      and sheet.keys[column] ~= "notes"
      and sheet:reader(column, declared(sheet, column))
  end
  for _, column in ipairs(sheet.columns) do
    if readers[column] then
      read_column(sheet, column, readers[column], list, teams)
      team = team or teams[sheet.header[column]:match("^(.*)%.")]
    end
  end
  local measure = measures.named(fight, options.measure or team and team .. ".wins")
  for _, build in ipairs(list) do
    build.compared = { measure }
  end
  return { measure = measure, variants = list }
end

---@param totals table[]
---@param index integer
---@param other integer
---@param name string
---@return gasket_cli.Change change from the other
local function change_from(totals, index, other, name)
  if index > other then
    return measures.change(totals[index], other, name)
  end
  local back = measures.change(totals[other], index, name)
  return measures.judged({
    value = -back.value,
    low = back.high and -back.high,
    high = back.low and -back.low,
  })
end

---@param design table
---@param totals table[]
---@return table
function builds.figures(design, totals)
  local name, order, ranked = design.measure, {}, {}
  local sign = (name == "duration" or name:find("%.dtps$")) and -1 or 1
  for index = 1, #totals do
    order[index] = index
  end
  table.sort(order, function(a, b)
    local lead = sign * (totals[a].measures[name].sum - totals[b].measures[name].sum)
    return lead > 0 or lead == 0 and a < b
  end)
  local rank = 1
  for place, index in ipairs(order) do
    if place > 1 and change_from(totals, index, order[rank], name).clear then
      rank = place
    end
    ranked[place] = {
      name = design.variants[index].name,
      rank = rank,
      measures = measures.estimates(totals[index]),
      change = place > 1 and change_from(totals, index, order[1], name) or nil,
    }
  end
  return { measure = name, builds = ranked }
end

---@param figures table
---@return gasket_cli.Passage[]
function builds.blocks(figures)
  local name, bars = figures.measure, {}
  local rows =
    { { "rank", "build", text.clean(name), "95% interval", "from the best", "95% interval" } }
  for place, build in ipairs(figures.builds) do
    local estimate, change = build.measures[name], build.change
    local is_tied = build.rank < place or (figures.builds[place + 1] or {}).rank == place
    local shown = measures.show(name, estimate.value)
    rows[place + 1] = {
      text.number(build.rank) .. (is_tied and "=" or ""),
      text.clean(build.name),
      shown,
      measures.show_interval(name, estimate),
      change and measures.show_change(name, change.value) or "",
      change and measures.show_interval(name, change, measures.show_change) or "",
    }
    bars[place] =
      { name = text.clean(build.name), estimate = estimate, caption = shown, pale = build.rank > 1 }
  end
  return {
    {
      title = "Builds by " .. name,
      note = "Builds that share a rank are within noise of the first of them.",
      alignment = "llrrrr",
      rows = rows,
      chart = plots.bars(bars, measures.is_rate(name) and 1 or nil),
    },
  }
end

return builds

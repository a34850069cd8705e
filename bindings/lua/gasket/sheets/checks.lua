-- What the options `key` and `columns` of load_rows ask of a column's cells.
local numbers = require "gasket.sheets.numbers"
local words = require "gasket.text.words"

local quote = words.quote

local checks = {}

local READ_AS = { number = "number", integer = "number", percent = "percent", boolean = "boolean" }

---@param rule gasket.ColumnRule
---@return string? kind How the sheet reads its cells. Nil leaves that to the cells.
function checks.kind_of(rule)
  if rule.type then
    return READ_AS[rule.type] or "text"
  end
  return (rule.min or rule.max) and "number" or nil
end

---@param rule gasket.ColumnRule
---@return string? problem
function checks.contradiction(rule)
  local kind = checks.kind_of(rule)
  if (rule.min or rule.max) and kind ~= "number" and kind ~= "percent" then
    return ("min and max are for numbers, not for the type %s"):format(quote(rule.type))
  end
  return rule.min and rule.max and rule.min > rule.max and "min is above max" or nil
end

---@param choices any[]
---@param value any
---@param text string
---@return string? cause
local function not_among(choices, value, text)
  local shown = {}
  for index, choice in ipairs(choices) do
    if choice == value or choice == text then
      return nil
    end
    shown[index] = type(choice) == "string" and quote(choice) or numbers.show(choice)
  end
  return shown[1] and " is not " .. words.alternatives(shown)
end

---@param rule gasket.ColumnRule
---@param value any
---@param text string
---@return string? cause What follows the cell's text in the message.
local function breach(rule, value, text)
  if rule.type == "integer" and value % 1 ~= 0 then
    return " is not a whole number"
  elseif rule.min and value < rule.min then
    return " is below the minimum, " .. numbers.show(rule.min)
  elseif rule.max and value > rule.max then
    return " is above the maximum, " .. numbers.show(rule.max)
  end
  return rule.one_of and not_among(rule.one_of, value, text)
end

---@param sheet gasket.Sheet
---@param column integer
---@param rule gasket.ColumnRule
---@param values any[] What was read from each row.
function checks.cells(sheet, column, rule, values)
  local first_with = {}
  for index, row in ipairs(sheet.rows) do
    local text, value = sheet:text(row, column), values[index]
    if not text and rule.required then
      sheet:report(row, column, "the cell is empty, and a value is required")
    elseif text and value ~= nil then
      local earlier = rule.unique and first_with[value]
      local cause = breach(rule, value, text) or earlier and " is also in row " .. earlier
      first_with[value] = earlier or row.row
      if cause then
        sheet:report(row, column, quote(text) .. cause)
      end
    end
  end
end

---@param sheet gasket.Sheet
---@param column integer
---@param kind string
---@param units gasket.Unit[] All the rules.
local function check_names(sheet, column, kind, units)
  local known = {}
  for _, unit in ipairs(units) do
    for _, entry in ipairs(unit.entries) do
      if entry.kind == kind and entry.name then
        known[entry.name] = true
      end
    end
  end
  for _, row in ipairs(sheet.rows) do
    local name = sheet:text(row, column)
    if name and not known[name] then
      local cause = ("unknown %s %s%s"):format(
        kind,
        quote(name),
        words.suggest(words.nearest(name, known))
      )
      sheet.mistakes:add(sheet.path, row.line, sheet:message(row, column, cause))
    end
  end
end

---Checks the columns that name definitions.
---@param sheet gasket.Sheet
---@param rules table<integer, gasket.ColumnRule> By column.
---@param units gasket.Unit[]
function checks.names(sheet, rules, units)
  for column, rule in pairs(rules) do
    if rule.type ~= "text" and checks.kind_of(rule) == "text" then
      check_names(sheet, column, rule.type, units)
    end
  end
end

return checks

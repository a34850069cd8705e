-- A sheet as plain rows: one table for each, by heading.
local checks = require "gasket.sheets.checks"
local order = require "gasket.sandbox.order"

---Gives a first column with no heading its key, by which options can name it.
---@param sheet gasket.Sheet
local function name_unheaded(sheet)
  for _, column in ipairs(sheet.columns) do
    if sheet.keys[column] == "" or sheet.keys[column] == "---" then
      local key = sheet:find "name" and "id" or "name"
      if sheet:find(key) then
        sheet:fault(sheet.header, column, "the column needs a heading")
      end
      sheet.keys[column] = key
    end
  end
end

---@param sheet gasket.Sheet
---@param options gasket.RowOptions
---@return table<integer, gasket.ColumnRule> rules By column.
local function rules_of(sheet, options)
  local rules = {}
  local function add(heading, fields)
    local column = sheet:column_named(heading)
    if column then
      rules[column] = rules[column] or {}
      for field, value in pairs(fields) do
        rules[column][field] = value
      end
      local problem = checks.contradiction(rules[column])
      if problem then
        sheet:fault(sheet.header, column, "in its options, " .. problem)
        rules[column] = nil
      end
    end
  end
  for _, heading in
    ipairs(options.text --[[@as table?]] or {})
  do
    add(heading, { type = "text" })
  end
  for _, heading in ipairs(order.keys(options.columns or {})) do
    add(heading, options.columns[heading])
  end
  if options.key then
    add(options.key, { required = true, unique = true })
  end
  return rules
end

---@param sheet gasket.Sheet
---@param options gasket.RowOptions
---@return table<string, any>[] rows
---@return table<integer, gasket.ColumnRule> rules By column.
return function(sheet, options)
  name_unheaded(sheet)
  local rules, records, readers = rules_of(sheet, options), {}, {}
  for index = 1, #sheet.rows do
    records[index] = {}
  end
  for _, column in ipairs(sheet.columns) do
    readers[column] = sheet:reader(column, rules[column] and checks.kind_of(rules[column]))
  end
  for _, column in ipairs(sheet.columns) do
    local key, read, values = sheet.keys[column], readers[column], {}
    for index, row in ipairs(sheet.rows) do
      values[index] = read(row)
      records[index][key] = values[index]
    end
    if rules[column] then
      checks.cells(sheet, column, rules[column], values)
    end
  end
  return records, rules
end

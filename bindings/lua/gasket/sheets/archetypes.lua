-- A sheet as archetypes: one in each row, with a column for each attribute.
local cells = require "gasket.sheets.cells"
local type_of = require "gasket.sheets.columns"
local words = require "gasket.text.words"

---Puts one cell, which is not empty, into an archetype's fields.
---@alias gasket.ColumnReader fun(fields: table, row: gasket.Row)

local LISTS = words.set { "tags", "abilities", "effects" }
local FIELDS = words.set { "tags", "abilities", "effects", "extends", "level", "team", "radius" }
local readers = { boolean = "boolean", string = "text" }

---"Max Health", "max_health" and "MaxHealth" all head the same attribute.
---@param name string
---@return string
local function loosely(name)
  return (words.lower(name):gsub("[ _-]", ""))
end

---@param attributes gasket.Entry[]
---@return table<string, gasket.Entry[]>
local function by_loose_name(attributes)
  local found = {}
  for _, entry in ipairs(attributes) do
    local key = loosely(entry.name or "")
    found[key] = found[key] or {}
    table.insert(found[key], entry)
  end
  return found
end

---@param sheet gasket.Sheet
---@param column integer
---@param candidates gasket.Entry[]
---@return gasket.ColumnReader?
local function attribute_reader(sheet, column, candidates)
  local attribute = (not candidates[2] or candidates[1].name == candidates[2].name)
    and candidates[1]
  for _, entry in ipairs(candidates) do
    attribute = entry.name == sheet.header[column] and entry or attribute
  end
  if not attribute then
    local cause = "the heading may mean %q or %q; spell it exactly"
    return sheet:fault(sheet.header, column, cause:format(candidates[1].name, candidates[2].name))
  end
  local name, kind = attribute.name or "", attribute.fields.type
  local read = sheet[readers[kind] or "number"]
  if not readers[kind] then
    sheet.marks:add(sheet.rows, column)
  end
  return function(fields, row)
    fields.attributes = fields.attributes or {}
    if kind ~= "string" and words.lower(row[column]) == "default" then
      table.insert(fields.attributes, name)
      return
    end
    local value = read(sheet, row, column)
    if kind == "integer" and value and value % 1 ~= 0 then
      return sheet:fault(row, column, words.quote(row[column]) .. " is not a whole number")
    end
    fields.attributes[name] = value
  end
end

---Takes `A, B`, and Unreal's `("A","B")`, `((TagName="A"))` and `(GameplayTags=((TagName="A")))`.
---@param text string
---@param from_unreal boolean Whether "None" is no name even outside a tag.
---@return string[]
local function split_names(text, from_unreal)
  local names, parts = {}, (text:match "^%((.*)%)$" or text):gmatch '[^,;|\n"]+'
  if text:find "^%([( ]*GameplayTags *=" or text:find "^%([( ]*TagName *=" then
    parts, from_unreal = text:gsub("ParentTags *= *%b()", ""):gmatch 'TagName *= *"?([^")]*)', true
  end
  for part in parts do
    local name = cells.trim(part)
    names[#names + 1] = name ~= "" and not (from_unreal and name == "None") and name or nil
  end
  return names
end

---@param sheet gasket.Sheet
---@param column integer
---@param attributes table<string, gasket.Entry[]>
---@return gasket.ColumnReader
local function field_reader(sheet, column, attributes)
  local key, from_unreal = sheet.keys[column], sheet:find "---" ~= nil
  if key == "level" or key == "radius" then
    sheet.marks:add(sheet.rows, column)
  end
  return function(fields, row)
    local text = row[column]
    if LISTS[key] then
      fields[key] = split_names(text, from_unreal)
    elseif key == "radius" and attributes[loosely(text)] then
      local named = attributes[loosely(text)]
      fields.radius = named[2] and text or named[1].name
    elseif key == "level" or key == "radius" then
      fields[key] = sheet:number(row, column)
    elseif not (from_unreal and text == "None") then
      fields[key] = text
    end
  end
end

---@param sheet gasket.Sheet
---@param column integer
---@param as_text? boolean
---@return gasket.ColumnReader
local function data_reader(sheet, column, as_text)
  local key, read = sheet.keys[column], sheet:reader(column, as_text and "text" or nil)
  return function(fields, row)
    fields.data = fields.data or {}
    fields.data[key] = read(row)
  end
end

---@param sheet gasket.Sheet
---@param column integer
---@param attributes table<string, gasket.Entry[]>
---@return gasket.ColumnReader?
local function column_reader(sheet, column, attributes)
  local key = sheet.keys[column]
  if attributes[loosely(key)] then
    return attribute_reader(sheet, column, attributes[loosely(key)])
  elseif FIELDS[key] then
    return field_reader(sheet, column, attributes)
  end
  local kind, near =
    type_of(sheet.rows, column), attributes[words.nearest(loosely(key), attributes)]
  if kind == "text" or (kind ~= "number" and not near) then
    local meant = words.nearest(key, FIELDS)
    if meant then
      local warning = "the column %s goes into data%s; if that is right, pass { data = %q }"
      warning = warning:format(words.quote(sheet.header[column]), words.suggest(meant), key)
      sheet.warnings:add(sheet.path, sheet.header.line, warning)
    end
    return data_reader(sheet, column)
  end
  -- Taking numbers as data would hide a misspelt attribute.
  local cause = "unknown attribute %s%s; to keep the column as data, pass { data = %q }"
  local hint = words.suggest(near and near[1].name)
  return sheet:fault(
    sheet.header,
    column,
    cause:format(words.quote(sheet.header[column]), hint, key)
  )
end

---@param sheet gasket.Sheet
---@param define gasket.SheetDefine
---@param options gasket.ArchetypeSheetOptions
---@param defined gasket.Entry[] Every attribute of the rules.
return function(sheet, define, options, defined)
  local attributes, names, reader_of = by_loose_name(defined), sheet:name_column(), {}
  local as_data, as_text = sheet:columns_named(options.data), sheet:columns_named(options.text)
  if not sheet:find "name" and attributes[loosely(sheet.keys[names])] then
    return sheet:fault(
      sheet.header,
      names,
      'the names must come first, or under the heading "name"'
    )
  end
  for _, column in ipairs(sheet.columns) do
    local key = sheet.keys[column]
    if as_data[column] or as_text[column] then
      reader_of[column] = data_reader(sheet, column, as_text[column])
    elseif column ~= names and key ~= "" and key ~= "---" then
      reader_of[column] = column_reader(sheet, column, attributes)
    end
  end
  for _, row in ipairs(sheet.rows) do
    local fields, name = { extends = options.extends }, sheet:text(row, names)
    for _, column in ipairs(sheet.columns) do
      if reader_of[column] and sheet:text(row, column) then
        reader_of[column](fields, row)
      end
    end
    if name and row.filled == 1 and sheet.columns[2] then
      local warning = '%s has nothing but a name; if it is a note, put "# " before it'
      sheet.warnings:add(sheet.path, row.line, warning:format(words.quote(name)))
    end
    if name then
      define("archetype", name, row.line, fields)
    else
      sheet:fault(row, names, "the archetype's name is missing")
    end
  end
end

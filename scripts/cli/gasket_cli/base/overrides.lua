-- --set: numbers that take the place of those in the files.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local text = require("gasket_cli.base.text")

local overrides = {}

---@class gasket_cli.Override
---@field typed string
---@field origin? string where it came from, if not --set
---@field scope? string a kind of definition, "fighter", or a sheet's file
---@field key string such as "Fireball.cost.mana"
---@field value number|boolean

local KINDS = {}
for kind in ("fighter archetype attribute ability effect missile"):gmatch("%S+") do
  KINDS[kind] = true
end

---@param typed string
---@return gasket_cli.Override|nil
---@return string|nil message
function overrides.parse(typed)
  local key, word = typed:match("^%s*(.-%..-)%s*=%s*([^=]-)%s*$")
  local number = word and word:find("^[-+]?[%d.]+[eE]?[-+]?%d*$") and tonumber(word)
  if not (word == "true" or word == "false" or number and math.abs(number) < math.huge) then
    return nil,
      ("--set must be like Dragon.power=55, with a number, true or false, not '%s'"):format(typed)
  end
  local scope, rest = key:match("^(.-):(.+)$")
  if not (scope and (KINDS[scope] or scope:find("%.%w+$"))) then
    scope, rest = nil, key
  end
  return { typed = typed, scope = scope, key = rest, value = number or word == "true" }
end

---@param list gasket_cli.Override[]|nil
---@return string[]|nil as they were typed, or nil if there are none
function overrides.typed(list)
  local typed = {}
  for index, override in ipairs(list or {}) do
    typed[index] = override.typed
  end
  return typed[1] and typed or nil
end

---@param typed string[]|nil
---@return string words for a heading, cleaned
function overrides.caption(typed)
  return typed and text.clean(", with " .. table.concat(typed, ", ")) or ""
end

---@param override gasket_cli.Override
---@param message string
local function refuse(override, message)
  failure.raise(("%s %s: %s"):format(override.origin or "--set", override.typed, message))
end

---@param override gasket_cli.Override
---@param kind string
---@param name any
---@return string|nil field what follows the name, if the override is about it
local function field_of(override, kind, name)
  local is_named = type(name) == "string" and override.key:sub(1, #name + 1) == name .. "."
  return is_named and (override.scope or kind) == kind and override.key:sub(#name + 2) or nil
end

---@param original table
---@param key any
---@param value any
---@return table copy since other definitions may share the original
local function with(original, key, value)
  local copy = {}
  for other, kept in pairs(original) do
    copy[other] = kept
  end
  copy[key] = value
  return copy
end

---@param fields table a fighter's or an archetype's
---@param attribute string
---@param value any
---@return table
local function with_attribute(fields, attribute, value)
  if attribute == "level" then
    return with(fields, "level", value)
  end
  local old = fields.attributes
  local attributes = with(type(old) == "table" and old or { old }, attribute, value)
  for index = #attributes, 1, -1 do
    if attributes[index] == attribute then
      table.remove(attributes, index)
    end
  end
  return with(fields, "attributes", attributes)
end

---@param fields any
---@param path string such as "cost.mana" or "instant.1.add"
---@param value any
---@return table|nil copy nil if there is nothing at that path
local function with_path(fields, path, value)
  if type(fields) ~= "table" then
    return nil
  elseif fields[tonumber(path) or path] ~= nil then
    return with(fields, tonumber(path) or path, value)
  end
  local first, rest = path:match("^(.-)%.(.+)$")
  local key = first and (tonumber(first) or first)
  local inner = key and with_path(fields[key], rest, value)
  return inner and with(fields, key, inner)
end

---@param fields table
---@param prefix string
---@param paths string[] gains those of its numbers
---@param depth integer
---@return string[] paths
local function number_paths(fields, prefix, paths, depth)
  for _, key in ipairs(text.sorted_keys(fields)) do
    local value = fields[key]
    if type(value) == "number" then
      paths[#paths + 1] = prefix .. tostring(key)
    elseif type(value) == "table" and depth < 4 and key ~= "data" then
      number_paths(value, prefix .. tostring(key) .. ".", paths, depth + 1)
    end
  end
  return paths
end

---Gives fighters their overrides. A fighter's name comes before a definition's.
---@param list gasket_cli.Override[]|nil
---@param fighters gasket_cli.Entry[]
---@return gasket_cli.Override[] others
function overrides.apply_to_fighters(list, fighters)
  local others = {}
  for _, override in ipairs(list or {}) do
    local is_used = false
    for _, entry in ipairs(fighters) do
      local attribute = field_of(override, "fighter", entry.head)
      if attribute then
        entry.fields, is_used = with_attribute(entry.fields, attribute, override.value), true
      end
    end
    others[#others + 1] = not is_used and override or nil
  end
  return others
end

---@class gasket_cli.Finding
---@field hits table<string, boolean> the kinds of what it changed
---@field miss? string why it did not fit what it names

---@param override gasket_cli.Override
---@param finding gasket_cli.Finding
---@param kind string
---@param name any
---@param body table
---@return table body
local function edit_definition(override, finding, kind, name, body)
  local field = field_of(override, kind, name)
  if not field then
    return body
  end
  local edited = with_path(body, field, override.value)
    or kind == "ability" and with_path(body, "values." .. field, override.value)
    or kind == "archetype" and with_attribute(body, field, override.value)
  if not edited then
    local numbers = table.concat(number_paths(body, "", {}, 1), ", ")
    finding.miss = ('%s "%s" has no "%s"'):format(kind, name, field)
      .. (numbers ~= "" and "; its numbers are " .. numbers or "")
    return body
  end
  finding.hits[kind] = true
  return edited
end

---@param value number|boolean
---@return string cell with no decimal mark, since a sheet may use either
local function cell_of(value)
  if type(value) == "boolean" or value % 1 == 0 then
    return type(value) == "boolean" and tostring(value) or ("%.0f"):format(value)
  end
  local whole, fraction, power = ("%.14e"):format(value):match("^(.-)%.(%d-)0*e(.+)$")
  return ("%s%se%d"):format(whole, fraction, tonumber(power) - #fraction)
end

---@param override gasket_cli.Override
---@param finding gasket_cli.Finding
---@param sheet gasket.Sheet
local function edit_sheet(override, finding, sheet)
  local scope = override.scope and disk.with_slashes(override.scope)
  if not (scope and ("/" .. disk.with_slashes(sheet.path)):sub(-#scope - 1) == "/" .. scope) then
    return
  end
  local key, tab = override.key, sheet.grid and sheet.grid.name
  local named_tab, rest = key:match("^(.-):(.+)$")
  local is_about_tab = tab and named_tab and named_tab:lower() == tab:lower()
  local name, heading = (is_about_tab and rest or key):match("^(.*)%.(.-)$")
  local column, names = heading and sheet:find(sheet.key_of(heading)), {}
  local key_heading = (sheet.options --[[@as gasket.RowOptions]]).key
  local lead = key_heading and sheet:find(sheet.key_of(key_heading)) or sheet:find("name")
  for index, row in ipairs(sheet.rows) do
    names[index] = row[lead or sheet.columns[1]] or ""
    if column and names[index] == name then
      row[column] = cell_of(override.value)
      finding.hits[sheet.path .. (tab and ":" .. tab or "")] = true
    end
  end
  -- Of a workbook's sheets, the one with that column says most.
  if tab and finding.miss and not (column or is_about_tab) then
    return
  end
  local headings = {}
  for index, known in ipairs(sheet.columns) do
    headings[index] = sheet.keys[known]
  end
  finding.miss = column and failure.unknown("row", name, names)
    or failure.unknown("column", heading or override.key, headings)
end

---Has what loads rules load them with overrides, now and at each reload.
---@param loader gasket.World|gasket.Rules
---@param list gasket_cli.Override[]|nil
---@return fun() verify to call after the load; raises if one fitted nothing, or two things
function overrides.attach(loader, list)
  local findings, names, editor = {}, {}, {}
  list = list or {}
  for _, override in ipairs(list) do
    findings[override] = { hits = {} }
  end
  function editor.definition(kind, name, body)
    for _, override in ipairs(KINDS[kind] and type(body) == "table" and list or {}) do
      names[tostring(name)] = true
      body = edit_definition(override, findings[override], kind, name, body)
    end
    return body
  end
  function editor.sheet(sheet)
    for _, override in ipairs(list) do
      edit_sheet(override, findings[override], sheet)
    end
  end
  if list[1] then
    rawget(require("gasket"), "_private").set_editor(loader, editor)
  end
  return function()
    for _, override in ipairs(list) do
      local hits, scope = text.sorted_keys(findings[override].hits), override.scope
      if hits[2] then
        refuse(
          override,
          ("it fits both %s:%s and %s:%s; write one of those"):format(
            hits[1],
            override.key,
            hits[2],
            override.key
          )
        )
      elseif not hits[1] then
        refuse(
          override,
          findings[override].miss
            or scope and not KINDS[scope] and "the rules load no sheet " .. scope
            or failure.unknown(
              scope or "name",
              override.key:match("^[^.]*"),
              text.sorted_keys(names)
            )
        )
      end
    end
  end
end

---A recording holds the files, and would be replayed by their numbers.
---@param list gasket_cli.Override[]|nil those that are about the rules
---@param record string|nil
function overrides.refuse_recording(list, record)
  if record and list and list[1] then
    refuse(
      list[1],
      "a recording holds the rule files as they are, so with --record edit a copy of them"
    )
  end
end

return overrides

-- --set: numbers that take the place of those in the files.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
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
  local digits, percent = (word or ""):match("^([-+]?[%d.]+[eE]?[-+]?%d*)%s*(%%?)$")
  local number = digits and tonumber(digits)
  number = number and percent ~= "" and tonumber(("%.15g"):format(number / 100)) or number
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

---A fighter's name comes before a definition's.
---@param list gasket_cli.Override[]|nil
---@param fighters gasket_cli.Entry[]
---@return gasket_cli.Override[] others those that name no fighter
function overrides.for_rules(list, fighters)
  local others = {}
  for _, override in ipairs(list or {}) do
    local is_used = false
    for _, entry in ipairs(fighters) do
      is_used = is_used or field_of(override, "fighter", entry.head) ~= nil
    end
    others[#others + 1] = not is_used and override or nil
  end
  return others
end

local FIGHTER_NUMBERS = { "count", "joins", "keep_distance", "level", "spacing", "speed", "think" }

---@param override gasket_cli.Override
---@param fields table a fighter's
---@param field string
---@param world gasket.World
---@return table fields
local function edit_fighter(override, fields, field, world)
  if world:definition("attribute", field) then
    return with_attribute(fields, field, override.value)
  end
  local known = {}
  for index, name in ipairs(FIGHTER_NUMBERS) do
    if name == field then
      return with(fields, field, override.value)
    end
    known[index] = name
  end
  local edited = with_path(fields, field, override.value)
  if not edited then
    for _, attribute in ipairs(world:definitions("attribute")) do
      known[#known + 1] = attribute.name
    end
    local others = "; a fighter's own numbers are " .. table.concat(FIGHTER_NUMBERS, ", ")
    refuse(override, failure.unknown("attribute", field, known) .. others)
  end
  return edited --[[@as table]]
end

---Gives fighters their overrides. An attribute comes before a field of the same name.
---@param list gasket_cli.Override[]|nil
---@param fighters gasket_cli.Entry[]
---@param world gasket.World
---@param check gasket_cli.Shape a fighter's
function overrides.apply_to_fighters(list, fighters, world, check)
  for _, override in ipairs(list or {}) do
    for _, entry in ipairs(fighters) do
      local field = field_of(override, "fighter", entry.head)
      if field then
        entry.fields = edit_fighter(override, entry.fields, field, world)
        check(entry.fields, "the fighter", function(message)
          refuse(override, message)
        end)
      end
    end
  end
end

---@class gasket_cli.Finding
---@field hits table<string, boolean> the kinds of what it changed
---@field miss? string why it did not fit what it names
---@field added? string the attribute that it gave an archetype
---@field cells table<string, gasket.ChangedCells[]> those that it set, by workbook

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
  if not edited and kind == "archetype" then
    edited, finding.added = with_attribute(body, field, override.value), field
  elseif not edited then
    local numbers = table.concat(number_paths(body, "", {}, 1), ", ")
    finding.miss = ('%s "%s" has no "%s"'):format(kind, name, field)
      .. (numbers ~= "" and "; its numbers are " .. numbers or "")
    return body
  end
  finding.hits[kind] = true
  return edited
end

---Holds it as a workbook would, so that the sheet's decimal mark has no say.
---@param row gasket.Row
---@param column integer
---@param value number|boolean
local function set_cell(row, column, value)
  local is_number = type(value) == "number"
  row[column] = is_number and (value % 1 == 0 and "%.0f" or "%.15g"):format(value)
    or tostring(value)
  row.numeric = row.numeric or {}
  row.numeric[column] = is_number or nil
end

---@param sheet gasket.Sheet
---@return integer column the one by which --set names rows
local function lead_of(sheet)
  local heading = (sheet.options --[[@as gasket.RowOptions]]).key
  return heading and sheet:find(sheet.key_of(heading)) or sheet:find("name") or sheet.columns[1]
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
  local lead = lead_of(sheet)
  for index, row in ipairs(sheet.rows) do
    names[index] = row[lead] or ""
    if column and names[index] == name then
      set_cell(row, column, override.value)
      if tab then
        local cells = finding.cells[sheet.path] or {}
        finding.cells[sheet.path], cells[#cells + 1] =
          cells, { tab = tab, cells = { row.row, column, row.row, column }, override = override }
      end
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

---@param list gasket_cli.Override[]
---@param findings table<gasket_cli.Override, gasket_cli.Finding>
---@param sheets gasket.Sheet[] those of one workbook
local function refuse_stale_cells(list, findings, sheets)
  local set = {}
  for _, override in ipairs(list) do
    for _, cell in ipairs(findings[override].cells[sheets[1].path] or {}) do
      set[#set + 1] = cell
    end
  end
  -- Baked rules can come without their workbook.
  local bytes = set[1] and files.read(sheets[1].path)
  if not bytes then
    return
  end
  local stale, damage = rawget(require("gasket"), "_private").stale_cell(bytes, sheets, set)
  if damage then
    refuse(set[1].override, "cannot tell which formulas read it: " .. damage)
  elseif stale then
    local sheet, cause = stale.sheet, stale.cause
    local message = "the formula in %s %s this cell%s, and Gasket does not calculate; "
      .. "set %s:%s:%s.%s as well, or edit the workbook"
    refuse(
      cause.override,
      message:format(
        sheet.place(sheet.grid.name, stale.row.row, stale.column),
        stale.is_guess and "may read" or "reads",
        cause.through and " by way of " .. cause.through or "",
        cause.override.scope,
        sheet.grid.name,
        stale.row[lead_of(sheet)],
        sheet.header[stale.column]
      )
    )
  end
end

---The rules would blame the archetype's own line for an attribute that an override made up.
---@param override gasket_cli.Override
---@param added string|nil
---@param mistakes gasket_cli.Mistake[]
local function refuse_made_up(override, added, mistakes)
  for _, mistake in ipairs(added and mistakes or {}) do
    local at = mistake.message:find(('unknown attribute "%s"'):format(added), 1, true)
    if at then
      refuse(override, mistake.message:sub(at))
    end
  end
end

---Has what loads rules load them with overrides, now and at each reload.
---@param loader gasket.World|gasket.Rules
---@param list gasket_cli.Override[]|nil
---@return fun(mistakes?: gasket_cli.Mistake[]) verify to call after the load, with its mistakes
---if it failed; raises if one fitted nothing or two things, or a formula reads it
function overrides.attach(loader, list)
  local findings, names, workbooks, editor = {}, {}, {}, {}
  list = list or {}
  for _, override in ipairs(list) do
    findings[override] = { hits = {}, cells = {} }
  end
  function editor.definition(kind, name, body)
    for _, override in ipairs(KINDS[kind] and type(body) == "table" and list or {}) do
      names[tostring(name)] = true
      body = edit_definition(override, findings[override], kind, name, body)
    end
    return body
  end
  function editor.sheet(sheet)
    if sheet.grid then
      workbooks[sheet.path] = workbooks[sheet.path] or {}
      table.insert(workbooks[sheet.path], sheet)
    end
    for _, override in ipairs(list) do
      edit_sheet(override, findings[override], sheet)
    end
  end
  if list[1] then
    rawget(require("gasket"), "_private").set_editor(loader, editor)
  end
  return function(mistakes)
    for _, override in ipairs(list) do
      local hits, scope = text.sorted_keys(findings[override].hits), override.scope
      if mistakes then
        refuse_made_up(override, findings[override].added, mistakes)
      elseif hits[2] then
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
    for _, path in ipairs(not mistakes and text.sorted_keys(workbooks) or {}) do
      refuse_stale_cells(list, findings, workbooks[path])
      workbooks[path] = nil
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

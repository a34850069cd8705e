-- Finds the rows below a header that "#" switches off.
local Sheet = require "gasket.sheets.sheet"
local spellings = require "gasket.sheets.spellings"
local words = require "gasket.text.words"

local comments = {}

---Whether a row is a comment whatever its column holds: "# " and anything, or a line of "#".
---@param row gasket.Row
---@param column integer
---@return boolean
function comments.is_certain(row, column)
  local text = row[column] or ""
  return text:find "^#+ " ~= nil or (row.filled == 1 and text:find "^#+$" ~= nil)
end

---@param text string
---@return boolean
local function is_switched_off(text)
  return (text == "#" or text:find "^#+[A-Za-z\128-\255]" ~= nil) and not spellings.is_error(text)
end

---@param header gasket.Row
---@param rows gasket.Row[]
---@return integer
local function first_column(header, rows)
  local first = math.huge
  for index = 0, #rows do
    local row, column = rows[index] or header, 1
    while row[column] == "" do
      column = column + 1
    end
    first = math.min(first, column)
  end
  return first --[[@as integer]]
end

---@param sheet gasket.Sheet
---@param column integer
---@return boolean
local function is_declared_text(sheet, column)
  local options = sheet.options --[[@as table]]
  for _, heading in ipairs(options.text or {}) do
    if Sheet.key_of(heading) == Sheet.key_of(sheet.header[column]) then
      return true
    end
  end
  for heading, rule in pairs(options.columns or {}) do
    if rule.type == "text" and Sheet.key_of(heading) == Sheet.key_of(sheet.header[column]) then
      return true
    end
  end
  return false
end

---Whether it is a colour such as "#ffaa00", or a code such as "#A17".
---@param text string
---@return boolean
local function is_code(text)
  if text:find "^#[0-9a-f]+$" or text:find "^#[0-9A-F]+$" then
    return true
  end
  return text:find "^#[0-9A-Za-z_.-]+$" and text:find "[0-9]" and not text:find "[a-z][a-z]"
    or false
end

---Whether "#" starts the column's values, as it does colours. A caption has no say.
---@param sheet gasket.Sheet
---@param rows gasket.Row[]
---@param column integer
---@return boolean
local function holds_hashes(sheet, rows, column)
  local with, without, spaced, doubtful, named = 0, 0, false, nil, nil
  for _, row in ipairs(rows) do
    local text = row[column] or ""
    if text:byte() ~= 35 then
      without = without + (text == "" and 0 or 1)
    elseif not comments.is_certain(row, column) and text ~= "#" then
      with = with + ((row.filled > 1 or sheet.header.filled == 1) and 1 or 0)
      spaced, doubtful = spaced or text:find " " ~= nil, doubtful or is_switched_off(text) and row
      named = named or is_switched_off(text) and not is_code(text) and row
    end
  end
  if with <= without or (with == 1 and spaced) then
    return false
  elseif doubtful and (without > 0 or spaced or named) then
    doubtful = named or doubtful
    local warning = 'most rows start with "#", so %s is read as data; switch rows off with "# ", '
      .. "or if they are data, pass { text = %s }"
    local key = Sheet.key_of(sheet.header[column])
    warning = warning:format(words.quote(doubtful[column]), words.quote(key))
    sheet.warnings:add(sheet.path, doubtful.line, warning)
  end
  return true
end

---@param sheet gasket.Sheet With its header.
---@param rows gasket.Row[] Those below it.
---@param skipped gasket.Mistakes Gains the rows that are switched off.
---@return gasket.Row[] live
function comments.remove(sheet, rows, skipped)
  local live, column = {}, first_column(sheet.header, rows)
  local is_data = is_declared_text(sheet, column) or holds_hashes(sheet, rows, column)
  for _, row in ipairs(rows) do
    local text = row[column] or ""
    if comments.is_certain(row, column) or (not is_data and is_switched_off(text)) then
      skipped:add(sheet.path, row.line, words.quote(text))
    else
      live[#live + 1] = row
    end
  end
  return live
end

return comments

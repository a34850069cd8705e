-- Splits delimited text into rows of cells, and finds out which character delimits it.
local cells = {}

---The cells of one row, without quotes or surrounding space. An empty cell is "".
---@class gasket.Row: { [integer]: string }
---@field row integer Counted as a spreadsheet does; a cell with line breaks is still one row.
---@field line integer
---@field filled integer How many cells are not empty.
---@field numeric? table<integer, boolean> The cells that a workbook holds as numbers.

---@class gasket.SplitFault
---@field at gasket.Row
---@field column integer
---@field cause string

local SEPARATORS = { "\t", ";", ",", "|" }
local SAMPLE_ROWS = 200

-- No-break, narrow, zero-width and ideographic spaces, and a stray byte-order mark.
local WIDE_SPACES = { "\194\160", "\226\128\175", "\226\128\139", "\227\128\128", "\239\187\191" }

---@param text string
---@return string
function cells.trim(text)
  local first, last = text:byte(1), text:byte(-1)
  if not first or (first > 32 and first < 128 and last > 32 and last < 128) then
    return text
  end
  local spaced = text
  for _, space in ipairs(WIDE_SPACES) do
    spaced = spaced:gsub(space, (" "):rep(#space))
  end
  local start = spaced:find "[^ \t\n]"
  return start and text:sub(start, #text + 1 - spaced:reverse():find "[^ \t\n]") or ""
end

---@param text string
---@param open integer
---@return integer? close
local function closing_quote(text, open)
  local at = text:find('"', open + 1, true)
  while at and text:byte(at + 1) == 34 do
    at = text:find('"', at + 2, true)
  end
  return at
end

---@param text string
---@param at integer
---@param stops string A pattern for the end of a cell.
---@return string? cell
---@return integer stop Where its separator or line end is.
---@return integer|string breaks The line breaks in it, or with no cell, the cause.
local function read_cell(text, at, stops)
  local open = text:match('^ *()"', at)
  local close = open and closing_quote(text, open)
  local stop = text:find(stops, close or at) or #text + 1
  if not open then
    return cells.trim(text:sub(at, stop - 1)), stop, 0
  elseif not close then
    return nil, stop, "a quote is opened and never closed (is the file half-written?)"
  elseif cells.trim(text:sub(close + 1, stop - 1)) ~= "" then
    return nil, stop, 'text follows the closing quote; write a quote inside quotes as ""'
  end
  local cell = text:sub(open + 1, close - 1):gsub('""', '"')
  return cells.trim(cell), stop, select(2, cell:gsub("\n", "\n"))
end

---@param text string
---@param separator string
---@param most? integer Stops after this many rows.
---@return gasket.Row[] rows Those that are not empty or a Markdown fence.
---@return gasket.SplitFault? fault
function cells.split(text, separator, most)
  local rows, at, line, number = {}, 1, 1, 0
  local stops, line_end = "[\n" .. separator .. "]", ("\n"):byte()
  while at <= #text and #rows ~= most do
    number = number + 1
    local row = { row = number, line = line, filled = 0 }
    repeat
      local cell, stop, breaks = read_cell(text, at, stops)
      if not cell then
        return rows, { at = row, column = #row + 1, cause = tostring(breaks) }
      end
      row[#row + 1], row.filled = cell, row.filled + (cell == "" and 0 or 1)
      at, line = stop + 1, line + breaks
    until stop > #text or text:byte(stop) == line_end
    line = line + 1
    if row.filled > 1 or (row.filled == 1 and not row[1]:find "^```") then
      rows[#rows + 1] = row
    end
  end
  return rows
end

---Whether all that commas split are numbers such as 1,5, which have a heading of their own above.
---@param text string
---@return boolean
local function is_one_column(text)
  local rows, has_decimals = cells.split(text, ",", SAMPLE_ROWS), false
  for index, row in ipairs(rows) do
    if #row > 1 then
      if index == 1 or not table.concat(row, ","):find "^[+-]?%d[%d. ]*,%d+$" then
        return false
      end
      has_decimals = true
    end
  end
  return has_decimals
end

---The right separator splits every row from the header on. Of two that do, the rarer in prose wins.
---@param text string
---@return string
function cells.detect_separator(text)
  local best, best_score = ",", 0
  for _, separator in ipairs(SEPARATORS) do
    local rows, fault = cells.split(text, separator, SAMPLE_ROWS)
    local score, started = 0, false
    for _, row in ipairs(rows) do
      if not (row.filled == 1 and row[1]:find "^# ") then
        started = started or #row > 1
        score = score + (#row > 1 and 2 or started and not row[1]:find "^#" and -3 or 0)
      end
    end
    score = score + (fault and fault.column > 1 and 1 or 0)
    if score > best_score then
      best, best_score = separator, score
    end
  end
  -- A tab splits nothing there, and does not say what the comma means.
  return best == "," and is_one_column(text) and "\t" or best
end

return cells

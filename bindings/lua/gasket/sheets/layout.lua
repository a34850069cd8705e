-- Makes a sheet of a file's text or a workbook's cells: finds its header, its rows and its columns.
local Marks = require("gasket.sheets.marks")
local Sheet = require("gasket.sheets.sheet")
local cells = require("gasket.sheets.cells")
local comments = require("gasket.sheets.comments")
local find_header = require("gasket.sheets.header")
local numbers = require("gasket.sheets.numbers")
local spellings = require("gasket.sheets.spellings")
local words = require("gasket.text.words")

local quote = words.quote

local TOTALS = words.set({ "total", "totals", "grand_total", "sum", "summe", "gesamt", "average" })

---@param row gasket.Row
---@return boolean
local function heads_names(row)
  return Sheet.key_of(row[1]) == "name" or row[1] == "---"
end

---@param header gasket.Row
---@param below gasket.Row
---@param all gasket.Row[]
---@return boolean
local function may_be_title(header, below, all)
  local empty_rows = below.row - header.row - 1
  for _, row in ipairs(all) do
    empty_rows = empty_rows - (row.row > header.row and row.row < below.row and 1 or 0)
  end
  local alone = header.filled == 1 and below.filled == 1 and empty_rows > 0
  return alone or (heads_names(below) and not heads_names(header))
end

---@param sheet gasket.Sheet
---@param all gasket.Row[]
---@param may_be_levels boolean
---@return gasket.Row?
local function header_of(sheet, all, may_be_levels)
  local wanted, rows = sheet.options.header, {}
  for _, row in ipairs(all) do
    rows[#rows + 1] = not (row.filled == 1 and comments.is_certain(row, 1)) and row or nil
  end
  for _, row in ipairs(wanted and rows or {}) do
    if row.row == wanted then
      return row
    end
  end
  if wanted or not rows[1] then
    local cause = wanted and ("the header's row, %d, is empty"):format(wanted)
    local tab = sheet.grid and ("sheet %s: "):format(quote(sheet.grid.name)) or ""
    return sheet.mistakes:add_fatal(sheet.path, nil, tab .. (cause or "the sheet is empty"))
  end
  local index = find_header(rows, may_be_levels)
  local header, below = rows[index], rows[index + 1]
  for column = 1, may_be_levels and 1 or #header do
    if numbers.is_number(header[column]) then
      local cause = "a number where a heading should be; add a header row, or if this is it, pass "
      return sheet:fault(header, column, ("%s{ header = %d }"):format(cause, header.row))
    end
  end
  if below and may_be_title(header, below, all) then
    local cause = "this may be a title or the header; pass { header = %d } or { header = %d }"
    return sheet:fault(header, 1, cause:format(header.row, below.row))
  end
  return header
end

---Finds the columns in use, and the cells that belong to none.
---@param sheet gasket.Sheet
local function survey_columns(sheet)
  local header, first_value, width = sheet.header, {}, #sheet.header
  for _, row in ipairs(sheet.rows) do
    width = math.max(width, #row)
    for column, cell in ipairs(row) do
      first_value[column] = first_value[column] or (cell ~= "" and row or nil)
      if spellings.is_error(cell) then
        sheet:fault(row, column, quote(cell) .. " is a spreadsheet's error, not a value")
      end
    end
  end
  local column_of = {}
  for column = 1, width do
    local key = Sheet.key_of(header[column] or "")
    if key == "" and first_value[column] and sheet.columns[1] then
      local cause = "the column has no heading in row %d; %s, or name the right row with "
        .. "{ header = ... }"
      local remedy = sheet.grid and "give it one"
        or "quote cells that contain " .. quote(sheet.separator)
      sheet:fault(first_value[column], column, cause:format(header.row, remedy))
    elseif column_of[key] then
      local other = Sheet.letters(column_of[key])
      sheet:fault(header, column, quote(header[column]) .. " also heads column " .. other)
    elseif key ~= "" or first_value[column] then
      sheet.columns[#sheet.columns + 1], sheet.keys[column] = column, key
      column_of[key] = key ~= "" and column or nil
    end
  end
end

---@param sheet gasket.Sheet
---@param ends_line boolean Whether a line end follows the last row.
local function check_last_row(sheet, ends_line)
  local rows, lead = sheet.rows, sheet.columns[1]
  local last, above = rows[#rows], rows[#rows - 1] or sheet.header
  if not last then
    sheet.warnings:add(sheet.path, sheet.header.line, "the sheet has no rows below its header")
  elseif not ends_line and #last < sheet.columns[#sheet.columns] and #last < #above then
    sheet:fault(last, #last, "the file ends in the middle of this row (is it half-written?)")
  elseif rows[2] and TOTALS[Sheet.key_of(last[lead] or ""):gsub(":$", "")] then
    local cause = 'this looks like a row of totals; put "# " before it to skip it, or move it up'
    sheet:fault(last, lead, cause)
  end
end

---@param sheet gasket.Sheet
---@param source string|gasket.Grid
---@return gasket.Row[]? rows
---@return boolean? ends_line Whether a line end follows the last.
local function rows_of(sheet, source)
  if type(source) ~= "string" then
    -- As between tabs, nothing says what a comma means in a cell of text.
    sheet.grid, sheet.separator = source, "\t"
    return source.rows, true
  end
  local declared, rest = source:match('^"?[Ss][Ee][Pp]=([,;\t|])"?[,;\t]*(\n.*)$')
  local text = rest or source
  sheet.separator = sheet.options.separator or declared or cells.detect_separator(text)
  local rows, fault = cells.split(text, sheet.separator)
  if fault then
    return sheet:fault(fault.at, fault.column, fault.cause)
  end
  return rows, text:byte(-1) == 10
end

---@param source string|gasket.Grid
---@param path string
---@param options gasket.SheetOptions
---@param load gasket.Load
---@param may_be_levels? boolean Whether the header may consist of numbers.
---@return gasket.Sheet?
return function(source, path, options, load, may_be_levels)
  local sheet = Sheet.new(path, options, load)
  local rows, ends_line = rows_of(sheet, source)
  local header, below = rows and header_of(sheet, rows, may_be_levels == true), {}
  if not (rows and header) then
    return nil
  end
  sheet.header, sheet.marks = header, Marks.new(sheet.separator, options.decimal)
  if sheet.grid then
    sheet.grid:spread_below(header.row)
  end
  for _, row in ipairs(rows) do
    local repeats = row[1] == header[1] and table.concat(row, "\n") == table.concat(header, "\n")
    below[#below + 1] = row.row > header.row and not repeats and row or nil
  end
  sheet.rows = comments.remove(sheet, below, load.skipped)
  survey_columns(sheet)
  check_last_row(sheet, ends_line or sheet.rows[#sheet.rows] ~= rows[#rows])
  return not sheet.failed and sheet or nil
end

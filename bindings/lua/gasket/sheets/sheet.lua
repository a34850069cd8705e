-- A sheet is a header and the rows below it. It reads cells as values, and reports the ones that it
-- cannot be sure of by row and column.
local cells = require "gasket.sheets.cells"
local numbers = require "gasket.sheets.numbers"
local spellings = require "gasket.sheets.spellings"
local type_of = require "gasket.sheets.columns"
local words = require "gasket.text.words"

local quote = words.quote

---The one message for a column's wrong cells.
---@class gasket.ColumnFault
---@field mistake gasket.Mistake
---@field first string The message for the first of them.
---@field rows integer[] Where the others are.

---@class gasket.Sheet
---@field path string
---@field grid? gasket.Grid If it is in a workbook.
---@field header gasket.Row
---@field rows gasket.Row[]
---@field columns integer[] Those that have a heading or a value.
---@field keys table<integer, string> Each column's heading in lower case, with "_" for spaces.
---@field failed? boolean
---@field mistakes gasket.Mistakes
---@field warnings gasket.Mistakes
---@field separator string
---@field options gasket.SheetOptions
---@field marks gasket.Marks
---@field private faults table<integer, gasket.ColumnFault>
local Sheet = {}
Sheet.__index = Sheet

local MOST_ROWS_NAMED = 5

---@param path string
---@param options gasket.SheetOptions
---@param load gasket.Load
---@return gasket.Sheet
function Sheet.new(path, options, load)
  local self =
    setmetatable({ path = path, options = options, rows = {}, columns = {}, keys = {} }, Sheet)
  self.mistakes, self.warnings, self.faults = load.mistakes, load.warnings, {}
  return self
end

---@param heading string
---@return string
function Sheet.key_of(heading)
  return (words.lower(heading):gsub("\194\160", " "):gsub("[ \t\n]+", "_"))
end

---@param column integer
---@return string
function Sheet.letters(column)
  local before = column > 26 and Sheet.letters(math.floor((column - 1) / 26)) or ""
  return before .. string.char(65 + (column - 1) % 26)
end

---@param fault gasket.ColumnFault
---@param row gasket.Row
local function add_row(fault, row)
  local rows = fault.rows
  rows[#rows + 1] = row.row
  local named = table.concat(rows, ", ", 1, math.min(#rows, MOST_ROWS_NAMED))
  local rest = #rows > MOST_ROWS_NAMED and (" and %d more"):format(#rows - MOST_ROWS_NAMED) or ""
  local ending = " (also wrong in this column: %s %s%s)"
  fault.mistake.message = fault.first .. ending:format(rows[2] and "rows" or "row", named, rest)
end

---@param tab? string The sheet's name in its workbook.
---@param row integer
---@param column integer
---@return string
function Sheet.place(tab, row, column)
  local sheet = tab and ("sheet %s, "):format(quote(tab)) or ""
  return ("%srow %d, column %s"):format(sheet, row, Sheet.letters(column))
end

---@param row gasket.Row
---@param column integer
---@param cause string
---@return string
function Sheet:message(row, column, cause)
  local heading = self.header and row ~= self.header and self.header[column] or ""
  heading = heading ~= "" and " (" .. quote(heading) .. ")" or ""
  return Sheet.place(self.grid and self.grid.name, row.row, column) .. heading .. ": " .. cause
end

---Reports a cell in a message of its own.
---@param row gasket.Row
---@param column integer
---@param cause string
function Sheet:report(row, column, cause)
  self.mistakes:add_fatal(self.path, row.line, self:message(row, column, cause))
  self.failed = true
end

---Reports a cell. Below the header, a column gives one message.
---@param row gasket.Row
---@param column integer
---@param cause string
function Sheet:fault(row, column, cause)
  local is_value = self.header and row ~= self.header
  if is_value and self.faults[column] then
    return add_row(self.faults[column], row)
  end
  self:report(row, column, cause)
  if is_value then
    local mistake = self.mistakes.list[#self.mistakes.list]
    self.faults[column] = { mistake = mistake, first = mistake.message, rows = {} }
  end
end

---@param key string
---@return integer? column
function Sheet:find(key)
  for _, column in ipairs(self.columns) do
    if self.keys[column] == key then
      return column
    end
  end
  return nil
end

---@param row gasket.Row
---@param column integer
---@return string? text Nil for an empty cell.
function Sheet.text(_, row, column)
  return row[column] ~= "" and row[column] or nil
end

---Reads a cell of a column that `marks` has been given.
---@param row gasket.Row
---@param column integer
---@param hint? string Ends the message for a cell that is no number.
---@return number? value Nil for an empty cell, and after a fault.
function Sheet:number(row, column, hint)
  local text = self:text(row, column)
  if not text then
    return nil
  end
  local mark, cause = self.marks:of(row, column)
  if mark then
    local value, inexact = numbers.read(text, mark)
    if value and not inexact then
      return value
    end
    cause = inexact and " has more digits than this Lua can hold"
      or not numbers.has_unit(text) and " is not a number"
      or text:find("%", 1, true) and " is not a number; write the number that is meant, without %"
      or " is not a number; write it without its sign"
    cause = quote(text) .. cause
    if column == self.columns[1] and text:find "^#%d" then
      cause = cause .. "; to switch the row off, write " .. quote("# " .. text:sub(2))
    end
  end
  return self:fault(row, column, cause .. (hint or ""))
end

---@param row gasket.Row
---@param column integer
---@param hint? string Ends the message for a cell that is neither.
---@return boolean? value Nil for an empty cell, and after a fault.
function Sheet:boolean(row, column, hint)
  local text = self:text(row, column)
  if not text then
    return nil
  end
  local value, word = spellings.boolean(text), words.lower(text)
  if value or word == "1" or word == "yes" then
    return true
  elseif value == false or word == "0" or word == "no" then
    return false
  end
  return self:fault(row, column, quote(text) .. " is not true or false" .. (hint or ""))
end

---@param row gasket.Row
---@param column integer
---@param hint string
function Sheet:word_or_boolean(row, column, hint)
  if spellings.ALSO_WORDS[row[column]] then
    local cause = " may be a word, or TRUE in another language; for that, write TRUE"
    self:fault(row, column, quote(row[column]) .. cause .. hint)
  end
end

---Reads "15%" as 0.15, which is what a workbook holds for it.
---@private
---@param column integer
---@return fun(row: gasket.Row): number?
function Sheet:percent_reader(column)
  local bare, bare_of = {}, {}
  for index, row in ipairs(self.rows) do
    local amount = cells.trim((row[column] or ""):match "^(.*)%%$" or "")
    bare[index] = numbers.is_number(amount)
        and { [column] = amount, row = row.row, line = row.line }
      or row
    bare_of[row] = bare[index]
  end
  self.marks:add(bare, column)
  return function(row)
    local value = self:number(bare_of[row], column)
    if value and bare_of[row] ~= row then
      return (numbers.read(("%.14e"):format(value / 100), "."))
    end
    return value
  end
end

---A function that reads a column's cells. Make every column's before reading any, since they
---settle the decimal mark together.
---@param column integer
---@param declared? string "text", "number", "percent" or "boolean". By default the cells decide.
---@return fun(row: gasket.Row): any
function Sheet:reader(column, declared)
  local kind = declared or type_of(self.rows, column)
  if kind == "percent" then
    return self:percent_reader(column)
  elseif kind == "number" then
    self.marks:add(self.rows, column, not declared)
  end
  local read = self[kind]
  local hint = ("; to read the column as text, pass { text = %s }"):format(quote(self.keys[column]))
  return function(row)
    return read(self, row, column, not declared and hint or nil)
  end
end

---The column that an option names. If there is none, the mistake is noted.
---@param heading string
---@return integer?
function Sheet:column_named(heading)
  local key = Sheet.key_of(heading)
  local column = self:find(key)
  if not column then
    local keys = {}
    for index, known in ipairs(self.columns) do
      keys[index] = self.keys[known]
    end
    local cause = ("the options name a column %s, and there is none"):format(quote(heading))
    self:fault(self.header, 1, cause .. words.suggest(words.nearest(key, words.set(keys))))
  end
  return column
end

---The columns that an option lists.
---@param headings? any A checked option, and so a list.
---@return table<integer, boolean>
function Sheet:columns_named(headings)
  local columns = {}
  for _, heading in ipairs(headings or {}) do
    local column = self:column_named(heading)
    if column then
      columns[column] = true
    end
  end
  return columns
end

---The column of the rows' names: the one headed "---" or else "name", or else the first.
---@return integer
function Sheet:name_column()
  return self:find "---" or self:find "name" or self.columns[1]
end

return Sheet

-- The cells of one sheet of a workbook, whether they come from the workbook or from baked rules.
local cells = require "gasket.sheets.cells"

---A merged range: its first row and column, and its last.
---@alias gasket.Range [integer, integer, integer, integer]

---@class gasket.Grid
---@field name string On the sheet's tab.
---@field rows gasket.Row[] Those that are not empty, once it is finished.
---@field merges gasket.Range[]
---@field private by_number table<integer, gasket.Row>
---@field private width integer
---@field private height integer The last row that is not empty.
---@field private text_size integer
local Grid = {}
Grid.__index = Grid

Grid.MOST_MIB = 32
local MOST_CELLS, LAST_ROW, LAST_COLUMN = 1000000, 1048576, 16384

---Stops reading, with a cause that `Grid.attempt` returns.
---@param cause string
function Grid.refuse(cause)
  error({ cause = cause }, 0)
end

---@param read function Returns a grid.
---@param ... any
---@return gasket.Grid? grid
---@return string? cause
function Grid.attempt(read, ...)
  local ok, result = pcall(read, ...)
  if ok then
    return result
  elseif type(result) ~= "table" or not result.cause then
    error(result, 0)
  end
  return nil, result.cause
end

---@param name string
---@return gasket.Grid
function Grid.new(name)
  local self = setmetatable({ name = name, rows = {}, merges = {}, by_number = {} }, Grid)
  self.width, self.height, self.text_size = 0, 0, 0
  return self
end

---@param row integer
---@param column integer
function Grid.check_place(row, column)
  if not (row >= 1 and row <= LAST_ROW and column >= 1 and column <= LAST_COLUMN) then
    Grid.refuse "the sheet is damaged: a cell is outside it"
  end
end

---@param count integer
function Grid.check_size(count)
  if count > MOST_CELLS then
    Grid.refuse "the sheet is larger than the limit of 1,000,000 cells"
  end
end

---Many cells can share one long text, so a small file can hold a great deal.
---@private
---@param size integer
function Grid:count_text(size)
  self.text_size = self.text_size + size
  if self.text_size > Grid.MOST_MIB * 1024 * 1024 then
    Grid.refuse(("the sheet's text is larger than the limit of %d MiB"):format(Grid.MOST_MIB))
  end
end

---@param number integer
---@param column integer
---@param text string
---@param is_number? boolean
function Grid:put(number, column, text, is_number)
  Grid.check_place(number, column)
  self:count_text(#text)
  text = cells.trim(text)
  if text == "" then
    return
  end
  local row = self.by_number[number]
  if not row then
    row = { row = number, line = number, filled = 0, numeric = {} }
    self.by_number[number], self.rows[#self.rows + 1] = row, row
  end
  row[column], row.numeric[column] = text, is_number or nil
  self.width, self.height = math.max(self.width, column), math.max(self.height, number)
  Grid.check_size(self.width * #self.rows)
end

---@param range gasket.Range
function Grid:merge(range)
  Grid.check_place(range[1], range[2])
  Grid.check_place(range[3], range[4])
  self.merges[#self.merges + 1] = range
end

---Calls a function for each cell that a range's first cell hides.
---@private
---@param range gasket.Range
---@param visit fun(row: gasket.Row, column: integer)
function Grid:each_covered(range, visit)
  for number = range[1], math.min(range[3], self.height) do
    local row = self.by_number[number]
    for column = range[2], row and math.min(range[4], self.width) or 0 do
      if number > range[1] or column > range[2] then
        visit(row, column)
      end
    end
  end
end

---Makes the rows what a CSV file of the sheet would have: in order, and all as wide.
---@return gasket.Grid
function Grid:finish()
  local covered, rows = 0, {}
  for _, range in ipairs(self.merges) do
    local first = self.by_number[range[1]]
    local down = math.max(0, math.min(range[3], self.height) - range[1] + 1)
    local area = down * math.max(1, math.min(range[4], self.width) - range[2] + 1)
    covered = covered + area
    Grid.check_size(covered)
    self:count_text(area * #(first and first[range[2]] or ""))
    -- LibreOffice keeps what was in them before the merge.
    self:each_covered(range, function(row, column)
      row[column], row.numeric[column] = nil, nil
    end)
  end
  for _, row in ipairs(self.rows) do
    for column = 1, self.width do
      row.filled, row[column] = row.filled + (row[column] and 1 or 0), row[column] or ""
    end
    rows[#rows + 1] = row.filled > 0 and row or nil
  end
  table.sort(rows, function(a, b)
    return a.row < b.row
  end)
  self.rows = rows
  return self
end

---Gives a merged cell's value to all that it covers. A title or a heading stays one cell.
---@param header integer The header's row.
function Grid:spread_below(header)
  for _, range in ipairs(self.merges) do
    local first, left = self.by_number[range[1]], range[2]
    if range[1] > header and first and (first[left] or "") ~= "" then
      self:each_covered(range, function(row, column)
        row.filled = row.filled + (row[column] == "" and 1 or 0)
        row[column], row.numeric[column] = first[left], first.numeric[left]
      end)
    end
  end
end

return Grid

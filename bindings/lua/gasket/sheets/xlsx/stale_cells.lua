-- Finds a formula that setting some cells would leave stale, since nothing here calculates.
local Sheet = require "gasket.sheets.sheet"
local read_formulas = require "gasket.sheets.xlsx.formulas"
local references_of = require "gasket.sheets.xlsx.references"

---Cells that would change in the edited workbook.
---@class gasket.ChangedCells
---@field tab string
---@field cells gasket.Range
---@field override any what set the cell behind it
---@field through? string the formula that it led to, unless it was set
---@field is_guess? boolean

---@type table<string, { bytes: string, list: table[] }> by path, since each variant asks again
local known = {}

---@param path string
---@param bytes string
---@return { tab: string, cells: gasket.Range, reads: gasket.CellsRead[] }[]
local function formulas_in(path, bytes)
  if (known[path] or {}).bytes ~= bytes then
    local book, list = read_formulas(bytes), {}
    for index, formula in ipairs(book.list) do
      list[index] =
        { tab = formula.tab, cells = formula.cells, reads = references_of(book, formula) }
    end
    known[path] = { bytes = bytes, list = list }
  end
  return known[path].list
end

---@param list gasket.ChangedCells[]
---@param tab string
---@param cells gasket.Range
---@param from? integer where in the list to start
---@return gasket.ChangedCells|nil
local function overlapping(list, tab, cells, from)
  for index = #list, from or 1, -1 do
    local other = list[index].cells
    local shares_rows = other[1] <= cells[3] and cells[1] <= other[3]
    if shares_rows and other[2] <= cells[4] and cells[2] <= other[4] and list[index].tab == tab then
      return list[index]
    end
  end
  return nil
end

---One of a formula's cells that the rules load, and that is not set.
---@param formula { tab: string, cells: gasket.Range }
---@param sheets gasket.Sheet[]
---@param set gasket.ChangedCells[]
---@return gasket.Sheet|nil
---@return gasket.Row|nil
---@return integer|nil column
local function loaded_cell(formula, sheets, set)
  local top, left, bottom, right =
    formula.cells[1], formula.cells[2], formula.cells[3], formula.cells[4]
  for _, sheet in ipairs(sheets) do
    for _, row in ipairs(sheet.grid.name == formula.tab and sheet.rows or {}) do
      for _, column in ipairs(top <= row.row and row.row <= bottom and sheet.columns or {}) do
        local cell = { row.row, column, row.row, column }
        if left <= column and column <= right and not overlapping(set, formula.tab, cell) then
          return sheet, row, column
        end
      end
    end
  end
  return nil
end

---@class gasket.StaleCell
---@field sheet gasket.Sheet
---@field row gasket.Row
---@field column integer
---@field cause gasket.ChangedCells what its formula reads
---@field is_guess? boolean

---Formulas that the rules do not load matter only for what reads them in turn.
---@param bytes string the workbook
---@param sheets gasket.Sheet[] those of it that the rules load
---@param set gasket.ChangedCells[]
---@return gasket.StaleCell|nil
return function(bytes, sheets, set)
  local changed, waiting, from = {}, formulas_in(sheets[1].path, bytes), 1
  for index, cell in ipairs(set) do
    changed[index] = cell
  end
  while changed[from] do
    local unchanged, next_from = {}, #changed + 1
    for _, formula in ipairs(waiting) do
      local cause, is_guess = nil, nil
      for _, read in ipairs(formula.reads) do
        if not cause then
          cause, is_guess = overlapping(changed, read.tab, read.cells, from), read.is_guess
        end
      end
      if cause then
        is_guess = is_guess or cause.is_guess
        local sheet, row, column = loaded_cell(formula, sheets, set)
        if sheet then
          return { sheet = sheet, row = row, column = column, cause = cause, is_guess = is_guess }
        end
        changed[#changed + 1] = {
          tab = formula.tab,
          cells = formula.cells,
          override = cause.override,
          through = Sheet.place(formula.tab, formula.cells[1], formula.cells[2]),
          is_guess = is_guess,
        }
      else
        unchanged[#unchanged + 1] = formula
      end
    end
    waiting, from = unchanged, next_from
  end
  return nil
end

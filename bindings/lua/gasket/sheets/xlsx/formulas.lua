-- Lists a workbook's formulas, and the names and tables that they can refer to.
local Archive = require "gasket.sheets.xlsx.archive"
local structure = require "gasket.sheets.xlsx.structure"
local words = require "gasket.text.words"

---@class gasket.SheetFormula
---@field tab string
---@field cells gasket.Range Those that hold its result: one, unless it gives an array.
---@field text? string Nil for a what-if table, which has none.
---@field down integer How far it is from the cell that a shared text was written for.
---@field across integer

---@class gasket.WorkbookTable
---@field tab string
---@field cells gasket.Range
---@field columns table<string, integer> By heading, in lower case.

---@class gasket.SheetFormulas
---@field list gasket.SheetFormula[]
---@field tabs string[] In order.
---@field names table<string, string[]> What each stands for, in any sheet. In lower case.
---@field tables table<string, gasket.WorkbookTable> By name, in lower case.

---@param reference string Such as "B2" or "B2:C4".
---@return gasket.Range
local function range_of(reference)
  local from, to = reference:match "^([^:]*):?(.*)$"
  local top, left = structure.place_of(from)
  return { top, left, structure.place_of(to ~= "" and to or from) }
end

---Parses a part, and gives `found` the attributes and the text of each element of one kind.
---@param archive gasket.Archive
---@param part string
---@param element string
---@param open table<string, function> For other elements.
---@param found fun(attributes: table<string, string>, text: string)
local function each_text(archive, part, element, open, found)
  local attributes, pieces = {}, {}
  open[element] = function(given)
    attributes, pieces = given, {}
  end
  local function close()
    found(attributes, table.concat(pieces))
  end
  local function text(piece)
    pieces[#pieces + 1] = piece
  end
  archive:parse(part, { open = open, close = { [element] = close }, text = text })
end

---@param archive gasket.Archive
---@param tab gasket.Tab
---@param list gasket.SheetFormula[]
local function read_formulas(archive, tab, list)
  local row, column, shared, open, is_past_cells = 0, 0, {}, {}, false
  function open.row(attributes)
    row, column = attributes.r and structure.place_of("A" .. attributes.r) or row + 1, 0
  end
  function open.c(attributes)
    column = column + 1
    if attributes.r then
      row, column = structure.place_of(attributes.r)
    end
  end
  -- Sparklines and validations there have formulas of their own.
  function open.extLst()
    is_past_cells = true
  end
  each_text(archive, tab.part, "f", open, function(attributes, text)
    local own, id = { row, column, text }, attributes.t == "shared" and attributes.si
    if id and text ~= "" then
      shared[id] = own
    end
    local first = shared[id] or own
    list[#list + 1] = not is_past_cells
        and {
          tab = tab.name,
          cells = not id and attributes.ref and range_of(attributes.ref)
            or { row, column, row, column },
          text = attributes.t ~= "dataTable" and first[3] or nil,
          down = row - first[1],
          across = column - first[2],
        }
      or nil
  end)
end

---@param archive gasket.Archive
---@param tab gasket.Tab
---@param tables table<string, gasket.WorkbookTable>
local function read_tables(archive, tab, tables)
  local _, parts = structure.related(archive, tab.part, "table")
  for _, part in pairs(parts) do
    local columns, column, open = {}, 0, {}
    function open.table(attributes)
      local cells = range_of(attributes.ref or "")
      tables[words.lower(attributes.displayName or attributes.name or "")] =
        { tab = tab.name, cells = cells, columns = columns }
      column = cells[2]
    end
    function open.tableColumn(attributes)
      columns[words.lower(attributes.name or "")], column = column, column + 1
    end
    archive:parse(part, { open = open })
  end
end

---@param bytes string
---@return gasket.SheetFormulas
return function(bytes)
  local archive, found = Archive.open(bytes), { list = {}, tabs = {}, names = {}, tables = {} }
  local contents = structure.contents(archive)
  each_text(archive, contents.main, "definedName", {}, function(attributes, text)
    local name = words.lower(attributes.name or "")
    found.names[name] = found.names[name] or {}
    table.insert(found.names[name], text)
  end)
  for index, tab in ipairs(contents.tabs) do
    found.tabs[index] = tab.name
    read_formulas(archive, tab, found.list)
    read_tables(archive, tab, found.tables)
  end
  return found
end

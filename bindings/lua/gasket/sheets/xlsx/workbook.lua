-- Reads one sheet of an .xlsx workbook.
local Archive = require "gasket.sheets.xlsx.archive"
local Grid = require "gasket.sheets.grid"
local Sheet = require "gasket.sheets.sheet"
local formats = require "gasket.sheets.xlsx.formats"
local spellings = require "gasket.sheets.spellings"
local structure = require "gasket.sheets.xlsx.structure"
local words = require "gasket.text.words"

local place_of, quote = structure.place_of, words.quote

---@class gasket.Workbook
---@field archive gasket.Archive
---@field strings string[]
---@field formats table<integer, gasket.Format> By style, from 0.
---@field from_1904? boolean

local BOOLEANS = { ["0"] = "FALSE", ["1"] = "TRUE", ["false"] = "FALSE", ["true"] = "TRUE" }
local MOST_TABS_NAMED, TAG_END = 20, (">"):byte()

---@param tabs gasket.Tab[]
---@return string
local function names_of(tabs)
  local names = {}
  for index = 1, math.min(#tabs, MOST_TABS_NAMED) do
    names[index] = quote(tabs[index].name)
  end
  return table.concat(names, ", ") .. (#tabs > MOST_TABS_NAMED and " and more" or "")
end

---@param tabs gasket.Tab[]
---@param wanted string
---@return gasket.Tab
local function tab_named(tabs, wanted)
  for _, tab in ipairs(tabs) do
    if words.lower(tab.name) == words.lower(wanted) then
      return tab
    end
  end
  local cause = ("the workbook has no sheet %s; it has %s"):format(quote(wanted), names_of(tabs))
  return Grid.refuse(cause) --[[@as gasket.Tab]]
end

---Parsing a million cells takes seconds, and counting their values does not.
---@param archive gasket.Archive
---@param tab gasket.Tab
local function check_count_of_values(archive, tab)
  local xml, count = archive:expand(tab.part), 0
  local at = xml:find("</v>", 1, true)
  while at do
    count = count + (xml:byte(at - 1) == TAG_END and 0 or 1)
    at = xml:find("</v>", at + 4, true)
  end
  Grid.check_size(count)
end

---Taking the first of several would let a cover sheet, or a dragged tab, change the rules.
---@param archive gasket.Archive
---@param tabs gasket.Tab[]
---@return gasket.Tab
local function only_tab(archive, tabs)
  local visible, used = {}, nil
  for _, tab in ipairs(tabs) do
    visible[#visible + 1] = not tab.hidden and tab or nil
  end
  for _, tab in ipairs(visible[2] and visible or {}) do
    local function note_value()
      if used and used ~= tab then
        local cause = "the workbook has the sheets %s; name one, as in { sheet = %s }"
        Grid.refuse(cause:format(names_of(visible), quote(used.name)))
      end
      used = tab
    end
    check_count_of_values(archive, tab)
    archive:parse(tab.part, { open = { v = note_value, is = note_value, f = note_value } })
  end
  return used or visible[1] or tabs[1]
end

---XML cannot hold control characters, so they are written as `_x000D_`, and such a "_" likewise.
---@param code string
---@return string?
local function unescape(code)
  local byte = tonumber(code, 16)
  return byte < 128 and string.char(byte) or nil
end

---Adds the handlers that gather a string's runs or a value, without any phonetic guide.
---@param handlers gasket.XmlHandlers
---@return fun(): string? take Gives what has gathered since it was last called.
local function gather_text(handlers)
  local open, close, pieces, inside, in_guide =
    handlers.open, handlers.close or {}, nil, false, false
  function open.t()
    inside, pieces = not in_guide, pieces or {}
  end
  function close.t()
    inside = false
  end
  function open.rPh()
    in_guide = true
  end
  function close.rPh()
    in_guide = false
  end
  function handlers.text(text)
    if inside and pieces then
      pieces[#pieces + 1] = text
    end
  end
  open.v, close.v = open.t, close.t
  return function()
    local text = pieces and table.concat(pieces):gsub("_x(%x%x%x%x)_", unescape):gsub("\r\n?", "\n")
    pieces = nil
    return text
  end
end

---@param book gasket.Workbook
---@param part string
local function read_strings(book, part)
  local handlers = { open = {}, close = {} }
  local take, strings = gather_text(handlers), book.strings
  function handlers.close.si()
    strings[#strings + 1] = take() or ""
  end
  book.archive:parse(part, handlers)
end

---@param book gasket.Workbook
---@param part string
local function read_formats(book, part)
  local codes, style, open, close = {}, nil, {}, {}
  function open.numFmt(attributes)
    codes[attributes.numFmtId or ""] = attributes.formatCode
  end
  function open.cellXfs()
    style = 0
  end
  function close.cellXfs()
    style = nil
  end
  function open.xf(attributes)
    local id = attributes.numFmtId or "0"
    if style then
      book.formats[style], style = formats.of(tonumber(id), codes[id]), style + 1
    end
  end
  book.archive:parse(part, { open = open, close = close })
end

---@param book gasket.Workbook
---@param cell table<string, string> Its attributes.
---@param stored string
---@return string? text Nil if it is damaged.
---@return boolean? is_number
local function text_of(book, cell, stored)
  local kind = cell.t or "n"
  if kind == "n" then
    return formats.show(stored, book.formats[tonumber(cell.s or "0")], book.from_1904)
  elseif kind == "s" then
    return book.strings[(tonumber(stored) or -1) + 1]
  elseif kind == "b" then
    return BOOLEANS[stored]
  elseif kind == "e" and not spellings.is_error(stored) then
    return "#VALUE!"
  end
  return stored
end

---@param book gasket.Workbook
---@param tab gasket.Tab
---@return gasket.Grid
local function read_cells(book, tab)
  local grid, open, close = Grid.new(tab.name), {}, {}
  local handlers, row, column, cell, has_formula = { open = open, close = close }, 0, 0, {}, false
  local take = gather_text(handlers)
  local function refuse(cause)
    Grid.refuse(Sheet.place(tab.name, row, column) .. ": " .. cause)
  end
  function open.row(attributes)
    row, column = attributes.r and place_of("A" .. attributes.r) or row + 1, 0
  end
  function open.c(attributes)
    cell, has_formula, column = attributes, false, column + 1
    if attributes.r then
      row, column = place_of(attributes.r)
    end
    take()
  end
  function open.f()
    has_formula = true
  end
  function close.c()
    local stored = take()
    if stored and stored ~= "" then
      local text, is_number = text_of(book, cell, stored)
      grid:put(row, column, text or refuse "the cell is damaged" or "", is_number)
    elseif has_formula and not (stored and cell.t == "str") then
      refuse "the formula has no stored result; save the workbook from a spreadsheet program"
    end
  end
  function open.mergeCell(attributes)
    local from, to = (attributes.ref or ""):match "^([^:]*):?(.*)$"
    local top, left = place_of(from)
    grid:merge { top, left, place_of(to ~= "" and to or from) }
  end
  book.archive:parse(tab.part, handlers)
  return grid:finish()
end

---@param bytes string
---@param wanted? string The sheet's name. By default, the only one in use.
---@return gasket.Grid
return function(bytes, wanted)
  local archive = Archive.open(bytes)
  local contents = structure.contents(archive)
  local parts, tabs = contents.parts, contents.tabs
  local book = { archive = archive, strings = {}, formats = {}, from_1904 = contents.from_1904 }
  local tab = wanted and tab_named(tabs, wanted) or only_tab(archive, tabs)
  check_count_of_values(archive, tab)
  if parts.sharedStrings then
    read_strings(book, parts.sharedStrings)
  end
  if parts.styles then
    read_formats(book, parts.styles)
  end
  return read_cells(book, tab)
end

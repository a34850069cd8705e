-- The cells that a workbook's formula reads.
local words = require "gasket.text.words"

local LAST_ROW, LAST_COLUMN = 1048576, 16384
-- What these read is known only by calculating.
local ROAMING = { indirect = true, offset = true }
local WORD = "[%w_.$\\\128-\255]+"

---@class gasket.CellsRead
---@field tab string
---@field cells gasket.Range
---@field is_guess? boolean

---@class gasket.FormulaReading
---@field book gasket.SheetFormulas
---@field formula gasket.SheetFormula
---@field found gasket.CellsRead[]
---@field followed table<string, boolean> the names
local Reading = {}
Reading.__index = Reading

---@param word string|nil such as "$B2", "B" or "2"
---@param down integer
---@param across integer
---@return integer|nil row
---@return integer|nil column
local function corner(word, down, across)
  local first, letters, second, digits = (word or ""):match("^(%$?)(%a?%a?%a?)(%$?)(%d*)$")
  if not first then
    return nil
  end
  local row, column = tonumber(digits), 0
  for index = 1, #letters do
    column = column * 26 + letters:upper():byte(index) - 64
  end
  if column > LAST_COLUMN or (row or 1) > LAST_ROW then
    return nil
  end
  local holds_row = (letters == "" and first or second) == "$"
  return row and (row + (holds_row and 0 or down) - 1) % LAST_ROW + 1,
    column > 0 and (column + (first == "$" and 0 or across) - 1) % LAST_COLUMN + 1 or nil
end

---@param from string
---@param to string|nil
---@param down integer
---@param across integer
---@return gasket.Range|nil
local function range_of(from, to, down, across)
  local top, left = corner(from, down, across)
  local bottom, right = corner(to or from, down, across)
  if not (top and left and bottom and right or to and (top and bottom or left and right)) then
    return nil
  end
  top, left, bottom, right = top or 1, left or 1, bottom or LAST_ROW, right or LAST_COLUMN
  return {
    math.min(top, bottom),
    math.min(left, right),
    math.max(top, bottom),
    math.max(left, right),
  }
end

---@param sheets string|nil such as "Units", or "First:Last"; by default the formula's own
---@param cells gasket.Range
function Reading:add(sheets, cells)
  local first, last = words.lower(sheets or self.formula.tab):match("^([^:]*):?(.*)$")
  local ends_met, ends = 0, last == "" and 1 or 2
  for _, tab in ipairs(self.book.tabs) do
    local is_end = words.lower(tab) == first or words.lower(tab) == last
    if is_end or ends_met > 0 and ends_met < ends then
      self.found[#self.found + 1] = { tab = tab, cells = cells }
    end
    ends_met = ends_met + (is_end and 1 or 0)
  end
end

function Reading:add_everything()
  for _, tab in ipairs(self.book.tabs) do
    table.insert(
      self.found,
      { tab = tab, cells = { 1, 1, LAST_ROW, LAST_COLUMN }, is_guess = true }
    )
  end
end

---@param area gasket.WorkbookTable
---@param part string such as "[[#This Row],[Power]]", or "" for all of it
function Reading:add_table(area, part)
  local top, bottom, left, right = area.cells[1], area.cells[3], nil, nil
  for item in words.lower(part):gmatch("%[([^%[%]]*)%]") do
    local column = area.columns[item]
    if item == "#this row" then
      top, bottom = self.formula.cells[1], self.formula.cells[3]
    elseif column then
      left, right = math.min(left or column, column), math.max(right or column, column)
    end
  end
  self:add(area.tab, { top, left or area.cells[2], bottom, right or area.cells[4] })
end

---@param name string in lower case
function Reading:add_name(name)
  local texts = not self.followed[name] and self.book.names[name] or {}
  self.followed[name] = true
  for _, text in ipairs(texts) do
    -- A name's relative references are written as from A1.
    self:scan(text, self.formula.cells[1] - 1, self.formula.cells[2] - 1)
  end
end

---@param text string
---@param at integer where a quote opens
---@return string inside
---@return integer after
local function quoted(text, at)
  local mark, last = text:sub(at, at), at - 1
  repeat
    last = text:find(mark, last + 2, true) or #text
  until text:sub(last + 1, last + 1) ~= mark
  return text:sub(at + 1, last - 1):gsub(mark .. mark, mark), last + 1
end

---@param text string
---@param at integer where a word starts
---@param sheets string|nil what stood before it, with a "!"
---@param down integer
---@param across integer
---@return integer after
---@return string|nil sheets if the word names them
function Reading:word(text, at, sheets, down, across)
  local word, after = text:match("^(" .. WORD .. ")()", at)
  local to, after_range = text:match("^:(" .. WORD .. ")()", after)
  local name, follows = words.lower(word), text:sub(after, after)
  local is_qualified = to and text:sub(after_range, after_range) == "!"
  local range = to and not is_qualified and range_of(word, to, down, across)
  local cell = range_of(word, nil, down, across)
  if follows == "!" then
    return after + 1, word
  elseif is_qualified and not sheets then
    return after_range + 1, word .. ":" .. to
  elseif follows == "(" then
    if ROAMING[name] then
      self:add_everything()
    end
  elseif range or cell then
    self:add(sheets, range or cell --[[@as gasket.Range]])
    return range and after_range or after
  elseif self.book.tables[name] then
    local part = text:match("^%b[]", after) or ""
    self:add_table(self.book.tables[name], part)
    return after + #part
  else
    self:add_name(name)
  end
  return after
end

---@param text string
---@param down integer
---@param across integer
function Reading:scan(text, down, across)
  local at, sheets = 1, nil
  while at <= #text do
    local other_book = text:match("^%[%d+%][^!]*!", at)
    if text:find("^[\"']", at) then
      local inside, after = quoted(text, at)
      sheets = text:sub(after, after) == "!" and inside or nil
      at = sheets and after + 1 or after
    elseif other_book then
      at, sheets = at + #other_book, other_book
    elseif text:find("^" .. WORD, at) then
      at, sheets = self:word(text, at, sheets, down, across)
    else
      at, sheets = at + 1, nil
    end
  end
end

---@param book gasket.SheetFormulas
---@param formula gasket.SheetFormula
---@return gasket.CellsRead[]
return function(book, formula)
  local reading =
    setmetatable({ book = book, formula = formula, found = {}, followed = {} }, Reading)
  if formula.text then
    reading:scan(formula.text, formula.down, formula.across)
  else
    reading:add_everything()
  end
  return reading.found
end

-- A sheet is a header and the rows below it. It reads cells as values, and reports the ones that it
-- cannot be sure of by row and column.
local numbers = require "gasket.sheets.numbers"
local words = require "gasket.text.words"

local quote = words.quote

---@class gasket.Sheet
---@field path string
---@field header gasket.Row
---@field rows gasket.Row[]
---@field columns integer[] Those that have a heading or a value.
---@field keys table<integer, string> Each column's heading in lower case, with "_" for spaces.
---@field failed? boolean
---@field mistakes gasket.Mistakes
---@field warnings gasket.Mistakes
---@field separator string
---@field options gasket.SheetOptions
---@field private mark? string|false The decimal mark that the cells prove; false if they do not.
---@field private usual_mark? string The one that goes with the separator, if no cell proves any.
local Sheet = {}
Sheet.__index = Sheet

-- As Excel writes them in English, German, French, Spanish, Italian, Portuguese and Dutch.
local TRUE = words.set { "true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar" }
local FALSE = words.set { "false", "falsch", "faux", "falso", "onwaar" }

---@param path string
---@param options gasket.SheetOptions
---@param load gasket.Load
---@return gasket.Sheet
function Sheet.new(path, options, load)
  local self =
    setmetatable({ path = path, options = options, rows = {}, columns = {}, keys = {} }, Sheet)
  self.mistakes, self.warnings = load.mistakes, load.warnings
  return self
end

---@param heading string
---@return string
function Sheet.key_of(heading)
  return (heading:gsub("[A-Z]", string.lower):gsub("\194\160", " "):gsub("[ \t\n]+", "_"))
end

---@param column integer
---@return string
function Sheet.letters(column)
  local before = column > 26 and Sheet.letters(math.floor((column - 1) / 26)) or ""
  return before .. string.char(65 + (column - 1) % 26)
end

---@param row gasket.Row
---@param column integer
---@param cause string
function Sheet:fault(row, column, cause)
  local heading = self.header and row ~= self.header and self.header[column] or ""
  heading = heading ~= "" and " (" .. quote(heading) .. ")" or ""
  local message = ("row %d, column %s%s: %s"):format(row.row, Sheet.letters(column), heading, cause)
  self.mistakes:add_fatal(self.path, row.line, message)
  self.failed = true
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

---@private
---@return string|false
function Sheet:proven_mark()
  if self.mark == nil then
    local proven = {}
    for index = 0, #self.rows do
      for _, cell in ipairs(self.rows[index] or self.header) do
        proven[numbers.proven_mark(cell) or ""] = true
      end
    end
    self.mark = proven["."] ~= proven[","] and (proven["."] and "." or ",")
    if not proven["."] and not proven[","] then
      self.usual_mark = ({ [","] = ".", [";"] = "," })[self.separator]
    end
  end
  return self.mark
end

---@param row gasket.Row
---@param column integer
---@param hint? string Ends the message for a cell that is no number.
---@return number? value Nil for an empty cell, and after a fault.
function Sheet:number(row, column, hint)
  local text = self:text(row, column)
  if not text then
    return nil
  end
  local mark = self.options.decimal
  if not mark and text:find "[.,]" then
    mark = numbers.proven_mark(text) or self:proven_mark() or nil
    mark = mark or (self.usual_mark and text:find(self.usual_mark, 1, true) and self.usual_mark)
    if not mark and numbers.is_number(text) then
      local cause = '%s may be %.14g or %.14g; pass { decimal = "." } or { decimal = "," }'
      return self:fault(
        row,
        column,
        cause:format(quote(text), numbers.read(text, "."), (numbers.read(text, ",")))
      )
    end
  end
  local value, inexact = numbers.read(text, mark or ".")
  if inexact then
    return self:fault(
      row,
      column,
      quote(text) .. " has more digits than this Lua can hold" .. (hint or "")
    )
  elseif not value then
    hint = text:find "%d *%%$" and "; write the number that is meant, without %" or hint
    self:fault(row, column, quote(text) .. " is not a number" .. (hint or ""))
  end
  return value
end

---@param row gasket.Row
---@param column integer
---@return boolean? value Nil for an empty cell, and after a fault.
function Sheet:boolean(row, column)
  local text = self:text(row, column)
  local word = text and text:lower()
  if TRUE[word] or word == "1" or word == "yes" then
    return true
  elseif FALSE[word] or word == "0" or word == "no" then
    return false
  end
  return text and self:fault(row, column, quote(text) .. " is not true or false")
end

---What a column holds. One number makes it numbers, so that a slip in another cell is reported and
---does not turn them all into text. Digits with a leading zero are a code, and so text.
---@param column integer
---@return "number"|"boolean"|"text"
function Sheet:type_of(column)
  local all_boolean, any_number = true, false
  for _, row in ipairs(self.rows) do
    local text = self:text(row, column)
    if text and text:find "^0%d+$" then
      return "text"
    elseif text then
      any_number = any_number or numbers.is_number(text)
      all_boolean = all_boolean and (TRUE[text:lower()] or FALSE[text:lower()])
    end
  end
  return any_number and "number" or all_boolean and "boolean" or "text"
end

---A function that reads a column's cells as the type that they have.
---@param column integer
---@param as_text? boolean
---@return fun(row: gasket.Row): any
function Sheet:reader(column, as_text)
  local read = self[as_text and "text" or self:type_of(column)]
  local hint = ", but others in its column are; to read them as text, pass { text = %q }"
  hint = hint:format(self.keys[column])
  return function(row)
    return read(self, row, column, hint)
  end
end

---The columns that an option lists.
---@param headings? any A checked option, and so a list.
---@return table<integer, boolean>
function Sheet:columns_named(headings)
  local columns = {}
  for _, heading in ipairs(headings or {}) do
    local column = self:find(Sheet.key_of(heading))
    if column then
      columns[column] = true
    else
      self:fault(
        self.header,
        1,
        ("the options name a column %s, and there is none"):format(quote(heading))
      )
    end
  end
  return columns
end

---The column of the rows' names: the one headed "name" or "---", or else the first.
---@return integer
function Sheet:name_column()
  return self:find "name" or self:find "---" or self.columns[1]
end

return Sheet

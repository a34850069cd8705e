-- Settles what the points, commas and spaces in a sheet's numbers mean.
-- Only number columns have a say.
local numbers = require "gasket.sheets.numbers"
local words = require "gasket.text.words"

---Which decimal marks some cells prove, under "." and ",".
---@class gasket.Evidence: { [string]: boolean }
---@field inferred? boolean Whether only its cells say that the column is numbers.
---@field no_lists? boolean Whether a cell such as "1,000" shows that the column holds no lists.

---@class gasket.Marks
---@field private separator string
---@field private given? string
---@field private all gasket.Evidence
---@field private columns table<integer, gasket.Evidence>
local Marks = {}
Marks.__index = Marks

local USUAL = { [","] = ".", [";"] = "," }

---@param separator string
---@param given? string The option `decimal`.
---@return gasket.Marks
function Marks.new(separator, given)
  return setmetatable({ separator = separator, given = given, all = {}, columns = {} }, Marks)
end

---Takes in a column of numbers. Every such column must be added before any is read.
---@param rows gasket.Row[]
---@param column integer
---@param inferred? boolean
function Marks:add(rows, column, inferred)
  local own = self.columns[column] or { inferred = inferred }
  self.columns[column] = own
  for _, row in ipairs(self.given and {} or rows) do
    local text = not (row.numeric and row.numeric[column]) and row[column] or ""
    local mark = numbers.proven_mark(text)
    if mark then
      own[mark], self.all[mark] = true, true
    end
    if not own.no_lists and text:find "[, ]" then
      own.no_lists = numbers.is_number(text) and not numbers.may_be_list(text)
    end
  end
end

---@private
---@param text string
---@param own gasket.Evidence
---@return boolean
function Marks:may_be_list(text, own)
  if own.no_lists or not numbers.may_be_list(text) then
    return false
  elseif numbers.proven_mark(text) == "," and (self.separator == "," or self.all["."]) then
    return true
  end
  local is_usual = self.separator == ";" and text:find "^[^,]+,[^,]+$"
  return own.inferred == true and not is_usual
end

---@param evidence gasket.Evidence
---@return string?
local function only_mark(evidence)
  return evidence["."] ~= evidence[","] and (evidence["."] and "." or ",") or nil
end

---The mark for a cell such as "1.250", from the other columns and the separator.
---@private
---@param text string
---@return string?
function Marks:shared_mark(text)
  local usual, proven = USUAL[self.separator], only_mark(self.all)
  if self.all["."] and self.all[","] then
    return nil
  elseif proven and proven == (usual or proven) then
    return proven
  end
  -- Where they disagree, or no cell proves anything, that is too little to multiply by a thousand.
  local mark = proven or usual
  return mark and text:find(mark, 1, true) and mark or nil
end

---@param row gasket.Row
---@param column integer
---@return string? mark The decimal mark to read the cell with.
---@return string? doubt
function Marks:of(row, column)
  local text = row[column]
  if row.numeric and row.numeric[column] then
    return "."
  elseif self.given or not text:find "[., ]" or not numbers.is_number(text) then
    return self.given or "."
  end
  local own, mark = self.columns[column], numbers.proven_mark(text)
  local is_list = self:may_be_list(text, own)
  mark = mark or not text:find "[.,]" and "." or only_mark(own) or self:shared_mark(text)
  if mark and not is_list then
    return mark
  elseif mark then
    local doubt = "%s may be a list or the number %s; for the number, pass { decimal = %q }"
    return nil, doubt:format(words.quote(text), numbers.show((numbers.read(text, mark))), mark)
  end
  local doubt = '%s may be %s or %s; pass { decimal = "." } or { decimal = "," }'
  local point, comma = numbers.read(text, "."), numbers.read(text, ",")
  return nil, doubt:format(words.quote(text), numbers.show(point), numbers.show(comma))
end

return Marks

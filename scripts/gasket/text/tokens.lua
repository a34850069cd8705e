-- Splits Lua source into tokens, to find where a field was written and what a function says.
-- It takes any text, a fragment too, without complaint.
local words = require "gasket.text.words"

---@class gasket.Tokens
---@field text string[]
---@field line integer[]
---@field close table<integer, integer> For a token that opens a bracket or a block, its last one.

local opens = words.set { "(", "{", "[", "function", "do", "if", "repeat" }
local closes = words.set { ")", "}", "]", "end", "until" }

---@param source string
---@param start integer
---@return integer? last Where the long bracket that opens at `start` ends.
local function long_bracket(source, start)
  local level = source:match("^%[(=*)%[", start)
  return level and (select(2, source:find("]" .. level .. "]", start, true)) or #source)
end

---@param source string
---@param start integer
---@param mark string
---@return integer last
local function quoted(source, start, mark)
  local stops = "[\\" .. mark .. "]"
  local at = source:find(stops, start + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find(stops, at + 2)
  end
  return at or #source
end

---@param source string
---@param start integer
---@return integer last
---@return boolean? is_comment
local function token_end(source, start)
  local last = select(2, source:find("^[%w_]+", start))
  if last then
    return last
  end
  local first = source:sub(start, start)
  if first == '"' or first == "'" then
    return quoted(source, start, first)
  elseif source:find("^%-%-", start) then
    return long_bracket(source, start + 2) or source:find("\n", start, true) or #source, true
  end
  return long_bracket(source, start) or select(2, source:find("^[=~<>]=", start)) or start
end

---@param source string With "\n" line ends.
---@return gasket.Tokens
return function(source)
  local texts, lines, close, open = {}, {}, {}, {}
  local count, line, line_end = 0, 1, source:find("\n", 1, true)
  local start = source:find "%S"
  while start do
    while line_end and line_end < start do
      line, line_end = line + 1, source:find("\n", line_end + 1, true)
    end
    local last, is_comment = token_end(source, start)
    if not is_comment then
      local text = source:sub(start, last)
      count = count + 1
      texts[count], lines[count] = text, line
      if opens[text] then
        open[#open + 1] = count
      elseif closes[text] and open[1] then
        close[table.remove(open)] = count
      end
    end
    start = source:find("%S", last + 1)
  end
  return { text = texts, line = lines, close = close }
end

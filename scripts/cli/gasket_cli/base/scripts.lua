-- Finds the names that rule files' scripts spell out, as in `cast:apply("Burn", ...)`.
local scripts = {}

---@class gasket_cli.Token
---@field kind "word"|"string"|"mark"
---@field text string
---@field line integer

---@param source string
---@param at integer where a quote is
---@return integer last
local function end_of_string(source, at)
  local quote, position = source:sub(at, at), at
  repeat
    position = source:find("[\\" .. quote .. "]", position + 1) or #source
    local escaped = source:sub(position, position) == "\\"
    position = escaped and position + 1 or position
  until not escaped or position >= #source
  return position
end

---@param source string
---@param at integer
---@return string|nil kind nil for a comment or a long string
---@return integer last
local function scan(source, at)
  local equals = source:match("^%-%-%[(=*)%[", at) or source:match("^%[(=*)%[", at)
  if equals then
    return nil, select(2, source:find("]" .. equals .. "]", at, true)) or #source
  elseif source:find("^%-%-", at) then
    return nil, source:find("\n", at, true) or #source
  elseif source:find("^[\"']", at) then
    return "string", end_of_string(source, at)
  end
  local _, last = source:find("^[%w_]+", at)
  return last and "word" or "mark", last or at
end

---@param source string
---@return gasket_cli.Token[]
local function tokenize(source)
  local tokens, line, line_end = {}, 1, source:find("\n", 1, true)
  local at = source:find("%S")
  while at do
    while line_end and line_end < at do
      line, line_end = line + 1, source:find("\n", line_end + 1, true)
    end
    local kind, last = scan(source, at)
    local trim = kind == "string" and 1 or 0
    tokens[#tokens + 1] = kind
      and { kind = kind, text = source:sub(at + trim, last - trim), line = line }
    at = source:find("%S", last + 1)
  end
  return tokens
end

---@class gasket_cli.Call
---@field method string
---@field name? string its first argument, if that is one plain string
---@field is_by_cast boolean whether it is called on something named `cast`
---@field source_of? string the `x` of a `source = x.source` in its filter
---@field awaited? gasket_cli.Awaited[] for `wait_any`
---@field file string
---@field line integer

---@param token gasket_cli.Token|nil
---@param marks string
---@return boolean
local function is_mark(token, marks)
  return token ~= nil and token.kind == "mark" and marks:find(token.text, 1, true) ~= nil
end

---@param tokens gasket_cli.Token[]
---@param first integer where a call's arguments open
---@return string|nil
local function source_of(tokens, first)
  local depth = 0
  for index = first, #tokens - 5 do
    depth = depth + (is_mark(tokens[index], "({") and 1 or is_mark(tokens[index], ")}") and -1 or 0)
    if depth == 0 then
      break
    elseif
      tokens[index].text == "source"
      and is_mark(tokens[index + 1], "=")
      and is_mark(tokens[index + 3], ".")
      and tokens[index + 4].text == "source"
      and is_mark(tokens[index + 5], ",;}")
    then
      return tokens[index + 2].text
    end
  end
  return nil
end

---@class gasket_cli.Awaited
---@field field string "event", "condition" or "context"
---@field name string
---@field file string
---@field line integer

local AWAITED_FIELDS = { event = true, condition = true, context = true }

---The strings that the entries of a `wait_any` give, alone or in a query.
---@param tokens gasket_cli.Token[]
---@param first integer where its arguments open
---@param file string
---@return gasket_cli.Awaited[]
local function awaited_names(tokens, first, file)
  local found, open, braces, field = {}, 0, 0, nil
  for index = first, #tokens do
    local token, before = tokens[index], tokens[index - 1]
    open = open + (is_mark(token, "({") and 1 or is_mark(token, ")}") and -1 or 0)
    braces = braces + (is_mark(token, "{") and 1 or is_mark(token, "}") and -1 or 0)
    if open == 0 then
      break
    elseif braces <= 2 and is_mark(token, "=") then
      field = braces == 2 and AWAITED_FIELDS[before.text] and before.text or nil
    elseif
      field
      and token.kind == "string"
      and is_mark(before, "={,;")
      and is_mark(tokens[index + 1], ",;}")
    then
      found[#found + 1] = { field = field, name = token.text, file = file, line = token.line }
    end
  end
  return found
end

local TAKES_A_FILTER = { effects = true, remove_effects = true, clear_temporary = true }

---Adds a file's method calls to a list.
---@param calls gasket_cli.Call[]
---@param file string
---@param source string
function scripts.find_calls(calls, file, source)
  local tokens = tokenize(source)
  for index = 2, #tokens - 1 do
    if tokens[index].kind == "word" and is_mark(tokens[index - 1], ":") then
      local argument = tokens[index + 1]
      if is_mark(argument, "(") and is_mark(tokens[index + 3], ",)") then
        argument = tokens[index + 2]
      end
      local plain = argument.kind == "string" and not argument.text:find("\\", 1, true)
      calls[#calls + 1] = {
        method = tokens[index].text,
        name = plain and argument.text or nil,
        is_by_cast = (tokens[index - 2] or {}).text == "cast",
        source_of = TAKES_A_FILTER[tokens[index].text] and source_of(tokens, index + 1) or nil,
        awaited = tokens[index].text == "wait_any" and awaited_names(tokens, index + 1, file)
          or nil,
        file = file,
        line = argument.line,
      }
    end
  end
end

return scripts

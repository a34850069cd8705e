-- Baked rules: an entry file and all that it read, as one ASCII file. It is Lua's comments and one
-- last line, which shows that the file is whole and stops anything else from running it.
local Grid = require "gasket.sheets.grid"
local order = require "gasket.sandbox.order"

---@class gasket.Baked
---@field entry string
---@field files table<string, string> Their bytes, by path.
---@field sheets table<string, string> The cells of workbooks' sheets, by `baked.sheet_key`.

local baked = {}

local START, FORMAT = "-- Baked Gasket rules, format ", "1"
local LAST = 'error "these are baked rules, which only load_rules can load"'
local DAMAGED = "the baked rules are damaged or half-written; bake them again"

---@param text string
---@return string
local function escape(text)
  return (
    text:gsub("[^\t -Z%[%]^-~]", function(character)
      return ("\\%03d"):format(character:byte())
    end)
  )
end

---@param text string
---@return string
local function unescape(text)
  return (
    text:gsub("\\([012]%d%d)", function(digits)
      return string.char(tonumber(digits) % 256)
    end)
  )
end

---@param bytes string
---@return boolean
function baked.is(bytes)
  return bytes:sub(1, #START + 3):find(START, 1, true) ~= nil
end

---@param path string
---@param sheet? string The option.
---@return string
function baked.sheet_key(path, sheet)
  return ("%s [%s]"):format(path, sheet or "")
end

---A sheet's name, and then a line for each cell and merged range.
---@param grid gasket.Grid
---@return string
function baked.cells_of(grid)
  local lines = { escape(grid.name) }
  for _, row in ipairs(grid.rows) do
    for column, text in ipairs(row) do
      local kind = row.numeric[column] and "number" or "text"
      lines[#lines + 1] = text ~= "" and ("%d %d %s %s"):format(row.row, column, kind, escape(text))
        or nil
    end
  end
  for _, range in ipairs(grid.merges) do
    lines[#lines + 1] = ("%d %d merge %d %d"):format(range[1], range[2], range[3], range[4])
  end
  return table.concat(lines, "\n")
end

---@param text string From `baked.cells_of`.
---@return gasket.Grid
function baked.grid_of(text)
  local lines = (text .. "\n"):gmatch "([^\n]*)\n"
  local grid = Grid.new(unescape(lines()))
  for line in lines do
    local row, column, kind, rest = line:match "^(%d+) (%d+) (%l+) (.*)$"
    local bottom, right = (rest or ""):match "^(%d+) (%d+)$"
    if kind == "merge" and bottom then
      grid:merge { tonumber(row), tonumber(column), tonumber(bottom), tonumber(right) }
    elseif kind == "number" or kind == "text" then
      grid:put(tonumber(row) or 0, tonumber(column) or 0, unescape(rest), kind == "number")
    else
      Grid.refuse(DAMAGED)
    end
  end
  return grid:finish()
end

---@param rules gasket.Baked
---@return string
function baked.write(rules)
  local lines = {
    START .. FORMAT .. ". Edit the originals, and bake again.",
    "--entry " .. escape(rules.entry),
  }
  for _, part in ipairs { "files", "sheets" } do
    for _, name in ipairs(order.keys(rules[part])) do
      lines[#lines + 1] = ("--%s %s"):format(part:sub(1, -2), escape(name))
      for line in (rules[part][name] .. "\n"):gmatch "([^\n]*)\n" do
        lines[#lines + 1] = "--|" .. escape(line)
      end
    end
  end
  return table.concat(lines, "\n") .. "\n" .. LAST .. "\n"
end

---@param bytes string
---@return gasket.Baked? rules
---@return string? problem
function baked.read(bytes)
  local lines, rules, body = bytes:gmatch "[^\r\n]+", { files = {}, sheets = {} }, nil
  local format = lines():match "format (%d+)%."
  if format ~= FORMAT then
    return nil,
      format and "the rules were baked by another version of Gasket; bake them again" or DAMAGED
  end
  for line in lines do
    local word, name = line:match "^%-%-(%l+) (.+)$"
    if body and line:find "^%-%-|" then
      body[#body + 1] = unescape(line:sub(4))
    elseif word == "entry" then
      rules.entry = unescape(name)
    elseif word == "file" or word == "sheet" then
      body = {}
      rules[word .. "s"][unescape(name)] = body
    elseif line == LAST and rules.files[rules.entry] and not lines() then
      for _, part in ipairs { rules.files, rules.sheets } do
        for key, pieces in pairs(part) do
          part[key] = table.concat(pieces, "\n")
        end
      end
      return rules
    else
      break
    end
  end
  return nil, DAMAGED
end

return baked

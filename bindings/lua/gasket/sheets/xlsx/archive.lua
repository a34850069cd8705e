-- A workbook's parts: finds them in the zip directory, and streams them through zlib into Expat.
-- It works on bytes, since a host's `read` may have no file behind it.
local Grid = require "gasket.sheets.grid"
local words = require "gasket.text.words"

local refuse = Grid.refuse

---@class gasket.Part
---@field method integer
---@field checksum integer
---@field packed integer
---@field size integer
---@field offset integer
---@field content? string

---What to do at the elements of a part, by their names without a prefix.
---@class gasket.XmlHandlers
---@field open table<string, fun(attributes: table<string, string>)>
---@field close? table<string, fun()>
---@field text? fun(text: string)

---@class gasket.Archive
---@field private bytes string
---@field private parts table<string, gasket.Part> By name in lower case.
---@field private expanded integer
---@field private zlib table
---@field private lxp table
local Archive = {}
Archive.__index = Archive

local STORED, DEFLATED, RAW_STREAM = 0, 8, -15
-- Deflate expands at most a thousandfold, so one piece cannot take much memory.
local PIECE = 2048
local END_SIZE, LONGEST_COMMENT = 22, 65535

---@param detail string
function Archive.damaged(detail)
  refuse(("the workbook is damaged or half-written (%s)"):format(detail))
end

---@param module string
---@param debian string
---@param rock string
---@return table
local function library(module, debian, rock)
  -- The local `require` finds only embedded files.
  local ok, found = pcall(rawget(_G, "require"), module)
  if not ok then
    local cause = "reading a workbook needs the Lua library %s (Debian: %s; LuaRocks: %s); "
      .. "install it, or load what `gasket bake` makes of these rules"
    refuse(cause:format(module, debian, rock))
  end
  return found
end

---@param bytes string
---@param offset integer From 0.
---@param size integer
---@return integer
local function unsigned(bytes, offset, size)
  if offset + size > #bytes then
    Archive.damaged "it ends too soon"
  end
  local value = 0
  for index = offset + size, offset + 1, -1 do
    value = value * 256 + bytes:byte(index)
  end
  return value
end

---@param bytes string
---@return table<string, gasket.Part>
local function read_directory(bytes)
  local tail = bytes:sub(-END_SIZE - LONGEST_COMMENT):match "^.*(PK\5\6.*)$"
  if not tail then
    Archive.damaged "its end is missing; a host's `read` must give every byte unchanged"
  end
  local parts, at = {}, unsigned(tail, 16, 4)
  for _ = 1, unsigned(tail, 10, 2) do
    if at == 0xFFFFFFFF or unsigned(bytes, at + 24, 4) == 0xFFFFFFFF then
      refuse "the workbook is a ZIP64 archive; open it in a spreadsheet program and save it again"
    elseif bytes:sub(at + 1, at + 4) ~= "PK\1\2" then
      Archive.damaged "its directory is lost; a host's `read` must give every byte unchanged"
    end
    local length = unsigned(bytes, at + 28, 2)
    parts[words.lower(bytes:sub(at + 47, at + 46 + length)):gsub("\\", "/")] = {
      method = unsigned(bytes, at + 10, 2),
      checksum = unsigned(bytes, at + 16, 4),
      packed = unsigned(bytes, at + 20, 4),
      size = unsigned(bytes, at + 24, 4),
      offset = unsigned(bytes, at + 42, 4),
    }
    at = at + 46 + length + unsigned(bytes, at + 30, 2) + unsigned(bytes, at + 32, 2)
  end
  return parts
end

---@param bytes string
---@return gasket.Archive
function Archive.open(bytes)
  if bytes:find "^\208\207\17\224" then
    refuse "the workbook has a password, or is an old .xls; save it as .xlsx with no password"
  elseif bytes == "" then
    Archive.damaged "it is empty"
  elseif not bytes:find "^PK" then
    refuse "the file is not a workbook; if it is CSV, end its name in .csv"
  end
  local self = setmetatable({ bytes = bytes, expanded = 0 }, Archive)
  self.zlib = library("zlib", "lua-zlib", "lua-zlib")
  self.lxp = library("lxp", "lua-expat", "luaexpat")
  self.parts = read_directory(bytes)
  return self
end

---@param name string
---@return boolean
function Archive:has(name)
  return self.parts[words.lower(name)] ~= nil
end

---@param name string
---@return string
function Archive:expand(name)
  local bytes, part = self.bytes, self.parts[words.lower(name)]
  if not part or (part.method ~= STORED and part.method ~= DEFLATED) then
    Archive.damaged(words.quote(name) .. " is missing")
  end
  if part.content then
    return part.content
  end
  self.expanded = self.expanded + part.size
  if self.expanded > Grid.MOST_MIB * 1024 * 1024 then
    refuse(("the workbook expands to more than the limit of %d MiB"):format(Grid.MOST_MIB))
  end
  local at = part.offset
  at = at + 30 + unsigned(bytes, at + 26, 2) + unsigned(bytes, at + 28, 2)
  local packed, pieces, size = bytes:sub(at + 1, at + part.packed), {}, 0
  local inflate = part.method == DEFLATED and self.zlib.inflate(RAW_STREAM) or tostring
  for from = 1, #packed, PIECE do
    local ok, piece = pcall(inflate, packed:sub(from, from + PIECE - 1))
    if not ok or size + #piece > part.size then
      Archive.damaged(words.quote(name) .. " does not expand to its stated size")
    end
    pieces[#pieces + 1], size = piece, size + #piece
  end
  local content = table.concat(pieces)
  if size ~= part.size or self.zlib.crc32()(content) ~= part.checksum then
    Archive.damaged(words.quote(name) .. " fails its checksum")
  end
  part.content = content
  return content
end

---@param name string
---@param handlers gasket.XmlHandlers
function Archive:parse(name, handlers)
  local content, open, close, text =
    self:expand(name), handlers.open, handlers.close or {}, handlers.text
  local parser = self.lxp.new {
    StartElement = function(_, element, attributes)
      local handler = open[element] or open[element:match ":(.*)"]
      return handler and handler(attributes)
    end,
    EndElement = function(_, element)
      local handler = close[element] or close[element:match ":(.*)"]
      return handler and handler()
    end,
    CharacterData = text and function(_, characters)
      text(characters)
    end,
    -- No workbook has one, and its entities could expand without end.
    StartDoctypeDecl = function(running)
      running:stop()
    end,
  }
  if not (parser:parse(content) and parser:parse()) then
    Archive.damaged(words.quote(name) .. " is not a workbook's XML")
  end
  parser:close()
end

return Archive

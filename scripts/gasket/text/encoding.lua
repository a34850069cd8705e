-- Turns a file's bytes, however an editor or a spreadsheet saved them, into UTF-8 with "\n" lines.
local encoding = {}

local char, floor = string.char, math.floor

-- Windows-1252's characters 128 to 159; the rest are Unicode's own.
-- stylua: ignore
local WINDOWS_1252 = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
    0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
    0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
    0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
}

---@param code integer
---@return string
local function utf8_of(code)
  if code < 0x80 then
    return char(code)
  end
  local tail, lead, room = "", 0x80, 0x40
  repeat
    tail, code = char(0x80 + code % 0x40) .. tail, floor(code / 0x40)
    lead, room = lead + room, floor(room / 2)
  until code < room
  return char(lead + code) .. tail
end

---@param bytes string
---@param big_endian boolean
---@return string? text
local function from_utf16(bytes, big_endian)
  local waiting, broken = nil, #bytes % 2 == 1
  local text = bytes:gsub("..", function(pair)
    local first, second = pair:byte(1, 2)
    local unit = big_endian and first * 256 + second or second * 256 + first
    local is_low = unit >= 0xDC00 and unit < 0xE000
    broken = broken or is_low ~= (waiting ~= nil)
    if unit >= 0xD800 and unit < 0xDC00 then
      waiting = unit
      return ""
    elseif is_low and waiting then
      unit = 0x10000 + (waiting - 0xD800) * 0x400 + unit - 0xDC00
    end
    waiting = nil
    return utf8_of(unit)
  end)
  return not (broken or waiting) and text or nil
end

---Decodes UTF-16, drops a byte-order mark and evens out line ends.
---@param bytes string
---@return string? text
---@return string? problem
function encoding.decode(bytes)
  ---@type string?
  local text = bytes
  local start = bytes:sub(1, 4)
  if start == "\255\254\0\0" or start == "\0\0\254\255" then
    return nil, "the file is in UTF-32; save it as UTF-8"
  end
  local zeros = start:gsub("[\1-\255]", "x")
  if start:find "^\255\254" or zeros == "x\0x\0" then
    text = from_utf16(bytes, false)
  elseif start:find "^\254\255" or zeros == "\0x\0x" then
    text = from_utf16(bytes, true)
  end
  if not text then
    return nil, "the file is damaged or half-written UTF-16"
  end
  while text:sub(1, 3) == "\239\187\191" do
    text = text:sub(4)
  end
  return text:find("\r", 1, true) and (text:gsub("\r\r?\n", "\n"):gsub("\r", "\n")) or text
end

---@param text string
---@return integer? at The first byte that is not part of a UTF-8 character.
function encoding.find_invalid(text)
  local at = text:find "[\128-\255]"
  while at do
    local _, last = text:find("^[\194-\223][\128-\191]", at)
    last = last
      or select(2, text:find("^[\224-\239][\128-\191][\128-\191]", at))
      or select(2, text:find("^[\240-\244][\128-\191][\128-\191][\128-\191]", at))
    if not last then
      return at
    end
    at = text:find("[\128-\255]", last + 1)
  end
  return nil
end

---@param text string
---@return string
function encoding.from_windows_1252(text)
  return (
    text:gsub("[\128-\255]", function(byte)
      return utf8_of(WINDOWS_1252[byte:byte() - 127] or byte:byte())
    end)
  )
end

return encoding

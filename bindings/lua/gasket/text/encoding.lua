-- Turns a file's bytes into UTF-8 with "\n" lines.
local native = require "gasket.native"
local words = require "gasket.text.words"

local encoding = {}

-- By Gasket's name: iconv's, and Windows' code page.
-- The Asian ones are the supersets that Excel writes.
local SYSTEM_NAMES = {
  ["utf-8"] = { "UTF-8", 65001 },
  ["utf-16le"] = { "UTF-16LE", 1200 },
  ["utf-16be"] = { "UTF-16BE", 1201 },
  ["utf-32le"] = { "UTF-32LE", 12000 },
  ["utf-32be"] = { "UTF-32BE", 12001 },
  ["windows-874"] = { "CP874", 874 },
  shift_jis = { "CP932", 932 },
  gbk = { "CP936", 936 },
  gb18030 = { "GB18030", 54936 },
  ["euc-kr"] = { "CP949", 949 },
  big5 = { "CP950", 950 },
  macintosh = { "MACINTOSH", 10000 },
  ["koi8-r"] = { "KOI8-R", 20866 },
  ["iso-8859-1"] = { "ISO-8859-1", 28591 },
  ["iso-8859-2"] = { "ISO-8859-2", 28592 },
  ["iso-8859-15"] = { "ISO-8859-15", 28605 },
}
for page = 1250, 1258 do
  SYSTEM_NAMES["windows-" .. page] = { "CP" .. page, page }
end

-- The longer marks come first, since UTF-32's starts with UTF-16's.
local MARKS = {
  { "\255\254\0\0", "utf-32le" },
  { "\0\0\254\255", "utf-32be" },
  { "\239\187\191", "utf-8" },
  { "\255\254", "utf-16le" },
  { "\254\255", "utf-16be" },
}

---@param name string
---@return string
local function loosely(name)
  return (words.lower(name):gsub("[ _-]", ""))
end

local NAMES = { latin1 = "iso-8859-1", sjis = "shift_jis", gb2312 = "gbk", macroman = "macintosh" }
for name, system in pairs(SYSTEM_NAMES) do
  NAMES[loosely(name)], NAMES["cp" .. system[2]] = name, name
end

---@param written string Such as "Shift-JIS" or "cp932".
---@return string? name
---@return string? problem
function encoding.named(written)
  local name = NAMES[loosely(written)]
  if name then
    return name
  end
  local hint = words.suggest(NAMES[words.nearest(loosely(written), NAMES)])
  return nil, ("unknown encoding %s%s"):format(words.quote(written), hint)
end

---@param bytes string
---@return string?
local function marked(bytes)
  for _, mark in ipairs(MARKS) do
    if bytes:sub(1, #mark[1]) == mark[1] then
      return mark[2]
    end
  end
  return nil
end

---@param text string
---@return string
local function with_plain_lines(text)
  return text:find("\r", 1, true) and (text:gsub("\r\r?\n", "\n"):gsub("\r", "\n")) or text
end

---Text in another encoding is hardly ever valid UTF-8 by chance, unless it is ASCII.
---@param bytes string
---@return boolean
local function is_surely_utf8(bytes)
  return bytes:find "[\128-\255]" ~= nil
    and not bytes:find("\0", 1, true)
    and select(2, native.to_utf8(bytes, SYSTEM_NAMES["utf-8"][1], SYSTEM_NAMES["utf-8"][2]))
      == true
end

---A file is what its byte-order mark says, or else what `name` says, or else UTF-8.
---@param bytes string
---@param name? string From `encoding.named`.
---@param remedy? string What to do about a file in another encoding.
---@return string? text
---@return string? problem
---@return integer? line Where the problem is.
function encoding.decode(bytes, name, remedy)
  local mark = marked(bytes)
  name, remedy = mark or name or "utf-8", remedy or "save it as UTF-8"
  local text, whole = native.to_utf8(bytes, SYSTEM_NAMES[name][1], SYSTEM_NAMES[name][2])
  local shown = name:gsub("^utf%-(%d+).*", "UTF-%1")
  if not text then
    return nil, ("this system cannot convert %s; save the file as UTF-8"):format(shown)
  elseif bytes:find "^\27L" then
    return nil, "the file is compiled Lua; rule files must be text"
  elseif bytes:find "^PK\3\4" or bytes:find "^\208\207\17\224" then
    return nil, "the file is not text; export the workbook as CSV, or save it as .xlsx"
  elseif not mark and name ~= "utf-8" and is_surely_utf8(bytes) then
    local problem = "the file is valid UTF-8, which reading it as %s would garble; remove the "
      .. 'option `encoding`, and if the file is %s after all, save it as "CSV UTF-8"'
    return nil, problem:format(shown, shown)
  elseif text:find("\0", 1, true) then
    return nil,
      "the file has zero bytes: it is damaged, or UTF-16 without a byte-order mark; " .. remedy
  elseif not whole then
    local problem = mark and "the file is damaged or half-written " .. shown
      or ("the file is not %s; %s"):format(shown, remedy)
    return nil, problem, select(2, with_plain_lines(text):gsub("\n", "")) + 1
  end
  local start = 1
  while text:find("^\239\187\191", start) do
    start = start + 3
  end
  return with_plain_lines(text:sub(start))
end

return encoding

-- A stored number as a cell's text. Only the formats that change what it means count: a date is
-- stored as a count of days, and a code such as 007 as 7.
local spellings = require "gasket.sheets.spellings"
local words = require "gasket.text.words"

local formats = {}

---"boolean", "date", "time" for a length of time, or how many digits a code has.
---@alias gasket.Format "boolean"|"date"|"time"|integer

---@type table<integer, gasket.Format>
local BUILT_IN = { [46] = "time" }
for _, range in ipairs { { 14, 22 }, { 27, 36 }, { 45, 45 }, { 47, 47 }, { 50, 58 }, { 71, 81 } } do
  for id = range[1], range[2] do
    BUILT_IN[id] = "date"
  end
end

local LONGEST_CODE, DAY, LAST_DAY = 255, 86400, 2958465
-- The day of 1 January 1970 in a workbook that counts from 1900, and in one that counts from 1904.
local EPOCH, EPOCH_1904 = 25569, 24107

---@param id? number
---@param code? string The workbook's own for that id.
---@return gasket.Format?
function formats.of(id, code)
  if not code or #code > LONGEST_CODE then
    return BUILT_IN[id]
  elseif spellings.boolean(code:match '^"(.-)";"' or "") then
    -- LibreOffice stores a comparison's result as a number, shown as "TRUE";"TRUE";"FALSE".
    return "boolean"
  end
  code = words.lower(code):gsub('"[^"]*"', ""):gsub("[\\_*].", "")
  if code:find "%[[hms]+%]" then
    return "time"
  end
  code = code:gsub("%[[^%]]*%]", "")
  -- With a digit's place, as in `0.0 s`, the letters are a unit. Seconds may have fractions.
  if code:find "[ymdhs]" and not code:gsub("s%.0+", "s"):find "[0#?]" and code ~= "standard" then
    return "date"
  end
  return code:find "^00+$" and #code or nil
end

---@param seconds number
---@return string
local function clock(seconds)
  local minutes = math.floor(seconds / 60)
  return ("%02d:%02d:%02d"):format(math.floor(minutes / 60), minutes % 60, seconds % 60)
end

---@param days integer Since 1970.
---@return string
local function calendar(days)
  -- Counted from 1 March of the year 0, so that a leap day is the last of its year.
  local quarters = 4 * (days + 719468) + 3
  local century = math.floor(quarters / 146097)
  quarters = 4 * math.floor(quarters % 146097 / 4) + 3
  local year, fifths =
    100 * century + math.floor(quarters / 1461), 5 * math.floor(quarters % 1461 / 4) + 2
  local month, day = math.floor(fifths / 153), math.floor(fifths % 153 / 5) + 1
  return ("%04d-%02d-%02d"):format(year + (month > 9 and 1 or 0), (month + 2) % 12 + 1, day)
end

---@param stored string
---@param format? gasket.Format
---@param from_1904? boolean
---@return string? text Nil if it is no number.
---@return boolean? is_number
function formats.show(stored, format, from_1904)
  local value = stored:find "^[-+.%d][-+.%deE]*$"
    and tonumber(stored .. (stored:find "[.eE]" and "" or ".0"))
  if not value or math.abs(value) == math.huge then
    return nil
  elseif format == "boolean" then
    return value == 0 and "FALSE" or "TRUE"
  elseif type(format) == "string" and math.abs(value) <= LAST_DAY then
    local seconds = math.floor(math.abs(value) * DAY + 0.5)
    if format == "time" or value < 1 then
      return (value < 0 and "-" or "") .. clock(seconds)
    end
    local date = calendar(math.floor(seconds / DAY) - (from_1904 and EPOCH_1904 or EPOCH))
    return seconds % DAY == 0 and date or date .. " " .. clock(seconds % DAY)
  elseif stored:find "^%d+$" then
    return ("0"):rep(type(format) == "number" and format - #stored or 0) .. stored, true
  end
  -- Spreadsheets show 15 digits, and store the noise beyond them too.
  return ("%.15g"):format(value), true
end

return formats

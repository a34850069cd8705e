-- Finds a workbook's sheets and its other parts in its archive.
local Archive = require "gasket.sheets.xlsx.archive"
local Grid = require "gasket.sheets.grid"
local paths = require "gasket.text.paths"
local words = require "gasket.text.words"

local structure = {}

---@class gasket.Tab
---@field name string
---@field part string
---@field hidden boolean

---@class gasket.WorkbookContents
---@field main string The part that lists the sheets.
---@field parts table<string, string> By kind.
---@field tabs gasket.Tab[]
---@field from_1904? boolean

---The parts that one refers to.
---@param archive gasket.Archive
---@param part string Empty for the archive itself.
---@param listed? string A kind of which there may be many.
---@return table<string, string> by_kind
---@return table<string, string> by_id Those of the listed kind.
function structure.related(archive, part, listed)
  local folder, by_kind, by_id = part:match "^.*/" or "", {}, {}
  local function add(attributes)
    local kind = ("/" .. (attributes.Type or "")):match "^.*/(.*)$"
    by_kind[kind] = paths.join(folder, attributes.Target or ""):gsub("^/", "")
    by_id[attributes.Id or ""] = kind == listed and by_kind[kind] or nil
  end
  local list = folder .. "_rels/" .. part:sub(#folder + 1) .. ".rels"
  if archive:has(list) then
    archive:parse(list, { open = { Relationship = add } })
  end
  return by_kind, by_id
end

---@param archive gasket.Archive
---@return gasket.WorkbookContents
function structure.contents(archive)
  local main = structure.related(archive, "").officeDocument
  if not (main and main:find "workbook[^/]*%.xml$") then
    Grid.refuse 'the file is not an .xlsx workbook; save it as "Excel Workbook"'
  end
  local parts, worksheets = structure.related(archive, main, "worksheet")
  local tabs, taken, open = {}, {}, {}
  local contents = { main = main, parts = parts, tabs = tabs }
  function open.workbookPr(attributes)
    local given = attributes.date1904
    contents.from_1904 = contents.from_1904 or given == "1" or given == "true"
  end
  function open.sheet(attributes)
    local tab =
      { name = attributes.name or "", hidden = (attributes.state or "visible") ~= "visible" }
    for _, attribute in ipairs(attributes) do
      tab.part = attribute:find ":id$" and worksheets[attributes[attribute]] or tab.part
    end
    if tab.part and not taken[words.lower(tab.part)] then
      tabs[#tabs + 1], taken[words.lower(tab.part)] = tab, true
    end
  end
  archive:parse(main, { open = open })
  if not tabs[1] then
    Grid.refuse "the workbook has no sheets"
  end
  return contents
end

---@param reference? string Such as "B7".
---@return integer row
---@return integer column
function structure.place_of(reference)
  local letters, digits = (reference or ""):match "^(%u%u?%u?)(%d%d?%d?%d?%d?%d?%d?)$"
  if not letters then
    Archive.damaged(words.quote(reference or "") .. " is no cell")
  end
  local column = 0
  for index = 1, #letters do
    column = column * 26 + letters:byte(index) - 64
  end
  local row = tonumber(digits) --[[@as integer]]
  return row, column
end

return structure

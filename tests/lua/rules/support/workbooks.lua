-- Workbooks for specs: the one that LibreOffice wrote, and ones with XML that it never writes.
local project = require("tests.lua.rules.support.project")

local workbooks = {}

-- Debian builds neither library for Lua 5.5. Anywhere else, a missing one fails the specs.
workbooks.describe = function(describe, pending)
  local is_readable = _VERSION ~= "Lua 5.5" or (pcall(require, "zlib") and pcall(require, "lxp"))
  return is_readable and describe or pending
end

function workbooks.fixture()
  local file = assert(io.open("tests/lua/rules/sheets/fixtures/book.xlsx", "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

local function little(value, size)
  return size == 0 and "" or string.char(value % 256) .. little(math.floor(value / 256), size - 1)
end

-- Zips texts by name. `sizes` are stated in place of the true ones.
function workbooks.zip(parts, sizes, is_stored)
  local zlib, names, body, directory = require("zlib"), {}, "", ""
  for name in pairs(parts) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local text = parts[name]
    local packed = is_stored and text or zlib.deflate(1)(text, "finish"):sub(3, -5)
    local facts = little(20, 4) .. little(is_stored and 0 or 8, 6) .. little(zlib.crc32()(text), 4)
    facts = facts
      .. little(#packed, 4)
      .. little(sizes and sizes[name] or #text, 4)
      .. little(#name, 4)
    directory = directory .. "PK\1\2\20\0" .. facts .. little(0, 10) .. little(#body, 4) .. name
    body = body .. "PK\3\4" .. facts .. name .. packed
  end
  local counts = little(#names, 2):rep(2) .. little(#directory, 4) .. little(#body, 6)
  return body .. directory .. "PK\5\6\0\0\0\0" .. counts
end

local function relation(id, kind, target)
  return ('<Relationship Id="%s" Type="relationships/%s" Target="%s"/>'):format(id, kind, target)
end

-- The parts of a workbook of one sheet, "Data". `more` has XML for the other places.
function workbooks.parts(rows, more)
  more = more or {}
  return {
    ["_rels/.rels"] = "<Relationships>"
      .. relation("a", "officeDocument", "xl/workbook.xml")
      .. "</Relationships>",
    ["xl/_rels/workbook.xml.rels"] = "<Relationships>"
      .. relation("a", "worksheet", "/xl/data.xml")
      .. relation("d", "worksheet", "cover.xml")
      .. relation("b", "sharedStrings", "strings.xml")
      .. relation("c", "styles", "styles.xml")
      .. "</Relationships>",
    ["xl/workbook.xml"] = "<workbook>"
      .. (more.book or "")
      .. '<sheets><sheet name="Data" r:id="a"/></sheets></workbook>',
    ["xl/strings.xml"] = "<sst>" .. (more.strings or "") .. "</sst>",
    ["xl/styles.xml"] = "<styleSheet>" .. (more.styles or "") .. "</styleSheet>",
    ["xl/data.xml"] = "<worksheet><sheetData>"
      .. rows
      .. "</sheetData>"
      .. (more.merges or "")
      .. "</worksheet>",
  }
end

-- A row's XML. A string is an inline string, unless it is a cell's XML.
function workbooks.row(...)
  local cells = { ... }
  for index, cell in ipairs(cells) do
    cells[index] = type(cell) == "number" and ("<c><v>%.17g</v></c>"):format(cell)
      or cell:find("^<") and cell
      or '<c t="inlineStr"><is><t>' .. cell .. "</t></is></c>"
  end
  return "<row>" .. table.concat(cells) .. "</row>"
end

-- A project that loads "book.xlsx" as rows. `options` is Lua source.
function workbooks.project(bytes, options)
  local rules = ('host.keep(load_rows("book.xlsx", %s))'):format(options or "nil")
  return project.new({ ["rules.lua"] = rules, ["book.xlsx"] = bytes })
end

return workbooks

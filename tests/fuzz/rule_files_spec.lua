-- Whatever is in a rule file, a workbook or baked rules, loading ends well or with a cause.
local damage = require "tests.fuzz.damage"
local gasket = require "gasket"
local page = require "tests.lua.support.page"
local workbooks = require "tests.lua.rules.support.workbooks"

local private = rawget(gasket, "_private")

local function load(files, entry)
  local world = gasket.world {
    budget = 100000,
    read = function(path)
      return files[path]
    end,
  }
  local report, message = world:load_rules(entry)
  world:close()
  assert(report or #message > 0 and not message:find("[gasket]", 1, true), message)
  return report, message
end

local SYNTAX = [==[
local a, b = 0x1F, 1e-3 --[=[ long ]=] local s = [[x]] .. 'y\'' .. "\065\n"
local t = { 1; x = -a ^ 2, [s] = not b, f = function(...) return select("#", ...) end }
function t.g(self, n) for i = n, 1, -1 do
  if i % 2 == 0 then break elseif i then a = #s else b = i end end end
local function h(cast)
  for k, v in pairs(t) do t[k], b = v, (a or b) cast:wait(1) end
  repeat local z = cast:wait_event "Go" until z
  while a <= b do t:g { a } do local a = a end cast:wait(1) end
  return t.f(a)(b)
end
ability "A" { activate = h }
]==]

describe("a damaged rule file", function()
  it("is passed over by the loader whenever Lua can compile it", function()
    damage.rounds(400, function(dice)
      return damage.text(dice, SYNTAX)
    end, function(text)
      local report, message = load({ ["rules.lua"] = text }, "rules.lua")
      -- LuaJIT has literals of its own.
      assert(report or jit or not message:find "not standard Lua", message)
      return report
    end)
  end)

  it("has its mistakes named", function()
    local source = page.read "tests/lua/random/rules.lua"
    damage.rounds(60, function(dice)
      return damage.text(dice, source)
    end, function(text)
      return load({ ["rules.lua"] = text }, "rules.lua")
    end)
  end)
end)

local LOAD = 'load_rows("book.xlsx", { text = { "hp", "when" } })'

describe("damaged baked rules", function()
  it("load or are refused", function()
    local baked = private.baked.write {
      entry = "rules.lua",
      files = {
        ["rules.lua"] = 'load_rows "a.csv" load_rows "book.xlsx"',
        ["a.csv"] = "name,hp\nOrc,1\n",
      },
      sheets = {
        [private.baked.sheet_key "book.xlsx"] = private.baked.cells_of {
          name = "Data",
          rows = {
            { "name", "hp", row = 1, numeric = {} },
            { "Orc", "1.5", row = 2, numeric = { [2] = true } },
            { "Elf", "", row = 3, numeric = {} },
          },
          merges = { { 2, 2, 3, 2 } },
        },
      },
    }
    assert(load({ ["baked.lua"] = baked }, "baked.lua"))
    damage.rounds(300, function(dice)
      return damage.text(dice, baked)
    end, function(text)
      return load({ ["baked.lua"] = text }, "baked.lua")
    end)
  end)
end)

workbooks.describe(describe, pending)("a damaged workbook", function()
  local function load_book(bytes)
    return load({ ["rules.lua"] = LOAD, ["book.xlsx"] = bytes }, "rules.lua")
  end

  local function parts()
    return workbooks.parts(
      workbooks.row("name", "hp", "when", "sum")
        .. '<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" s="1"><v>0.25</v></c>'
        .. '<c s="2"><v>45000.5</v></c><c><f>SUM(Data!$B$2:B3)+1</f><v>2</v></c></row>'
        .. workbooks.row("Elf", '<c t="b"><v>1</v></c>', 3),
      {
        book = '<workbookPr date1904="1"/>',
        strings = "<si><r><t>O_x0072_c</t></r><rPh><t>o</t></rPh></si>",
        styles = '<numFmt numFmtId="170" formatCode="[h]:mm &quot;x&quot;"/>'
          .. '<cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="170"/></cellXfs>',
        merges = '<mergeCell ref="D2:D3"/>',
      }
    )
  end

  it("loads or is refused, whatever its XML says", function()
    local NAMES = { "data", "data", "data", "styles", "strings", "workbook" }
    assert(load_book(workbooks.zip(parts())))
    damage.rounds(300, function(dice)
      local book = parts()
      local name = dice:integer(1, 8) == 1 and "xl/_rels/workbook.xml.rels"
        or ("xl/%s.xml"):format(dice:pick(NAMES))
      -- Expat refuses nearly all other damage.
      book[name] = book[name]:gsub('([>"])([^<>"=]+)%f[<"]', function(before, value)
        return dice:integer(1, 12) == 1 and before .. damage.text(dice, value) or nil
      end)
      return workbooks.zip(book), book[name]
    end, load_book)
  end)

  it("loads or is refused, whatever its archive says", function()
    local archives = { workbooks.zip(parts()), workbooks.zip(parts(), nil, true) }
    damage.rounds(200, function(dice)
      local bytes = dice:pick(archives)
      local at = dice:integer(dice:pick { 1, #bytes - 450 }, #bytes)
      return bytes:sub(1, at - 1) .. string.char(dice:pick { 0, 1, 127, 255 }) .. bytes:sub(at + 1)
    end, load_book)
  end)
end)

local gasket = require("gasket")
local project = require("tests.lua.rules.support.project")
local sheets = require("tests.lua.rules.support.sheets")
local workbooks = require("tests.lua.rules.support.workbooks")

local row, BOOK = workbooks.row, workbooks.fixture()
local SPELLS = '{ sheet = "Spells" }'
local with_libraries = workbooks.describe(describe, pending)

local function rows_of(bytes, options)
  local rules = workbooks.project(bytes, options)
  assert.same({}, rules:load().warnings)
  return rules.kept[1]
end

local function made(rows, more)
  return workbooks.zip(workbooks.parts(rows, more))
end

local function refused(bytes, ...)
  workbooks.project(bytes):fails({ "book.xlsx", ... })
end

with_libraries("a workbook from LibreOffice", function()
  it("gives a sheet, with formulas' results and merged cells", function()
    assert.same({
      {
        name = "Claw",
        school = "Beast",
        scale = 1.125,
        cooldown = 9,
        ranged = false,
        note = "A sharp & <quick> one",
      },
      { name = "Bite", school = "Beast", scale = 0.3, ranged = true, note = "Bite!" },
      { name = "Éclair", school = "火", scale = -2500.5, cooldown = 1200, ranged = true },
    }, rows_of(BOOK, SPELLS))
  end)

  it("gives a sheet by name, even a hidden one, and lists them for a wrong name", function()
    assert.same({ { name = "Old", cost = 1 } }, rows_of(BOOK, '{ sheet = "scratch" }'))
    workbooks
      .project(BOOK, '{ sheet = "Spels" }')
      :fails({ 'no sheet "Spels"; it has "Scratch", "Spells", "Odds"' })
  end)

  it("gives a percentage the number that its CSV does", function()
    local wanted = {
      { name = "Claw", crit = 0.15 },
      { name = "Bite", crit = 0.071 },
      { name = "Maul", crit = 1 },
    }
    local columns = 'columns = { crit = { type = "percent" } }'
    assert.same(wanted, rows_of(BOOK, '{ sheet = "Odds" }'))
    assert.same(wanted, rows_of(BOOK, '{ sheet = "Odds", ' .. columns .. " }"))
    assert.same(
      wanted,
      sheets.rows("name,crit\nClaw,15.0%\nBite,7.1%\nMaul,100.0%\n", "{" .. columns .. "}")
    )
  end)

  it("keeps codes, dates and times as text, and a number with a unit as a number", function()
    assert.same(
      { { name = "Claw", code = "007", added = "2024-02-29", lasts = "00:01:30", delay = 1.5 } },
      rows_of(BOOK, '{ sheet = "Formats" }')
    )
  end)

  it("names the sheet and cell of an error, and of a number that became a date", function()
    workbooks.project(BOOK, '{ sheet = "Slips" }'):fails(
      { 'book.xlsx:2: sheet "Slips", row 2, column B ("cost"): "#DIV/0!"' },
      { 'book.xlsx:3: sheet "Slips", row 3, column C ("range"): "#N/A"' }
    )
    workbooks
      .project(BOOK, '{ sheet = "Dated" }')
      :fails({ 'row 3, column B ("scale"): "2024-05-01" is not a number' })
  end)

  it("defines archetypes and curves, and is held by a recording", function()
    local world = gasket.world({
      read = function()
        return BOOK
      end,
    })
    local rules = [[attribute "health" {} attribute "armor" {}
      load_archetypes("Book.XLSX", { sheet = "Units" })
      load_curves("Book.XLSX", { sheet = "Growth" })]]
    assert(world:load_rules("rules.lua", rules))
    assert.equal(120, world:spawn("Bear"):get("health"))
    assert.equal(2.5, world:spawn("Wolf"):get("armor"))
    assert.equal(30, world:definition("curve", "Mend")[2.5])
    local player = assert(gasket.replay(assert(world:record()):bytes()))
    assert.equal(world:hash(), player.world:hash())
  end)
end)

with_libraries("a workbook", function()
  it("may have inline strings, phonetic guides, escapes, prefixes and no compression", function()
    local parts = workbooks.parts(
      row("name", "note")
        .. row('<c t="s"><v>0</v></c>', "one_x000D_\ntwo _x005F_x000A_")
        .. '<x:row><x:c r="A9" t="inlineStr"><x:is>'
        .. "<x:r><x:t>Ice </x:t></x:r><x:r><x:t>Age</x:t></x:r></x:is></x:c></x:row>",
      { strings = "<si><t>炎</t><rPh><t>ホノオ</t></rPh></si>" }
    )
    assert.same(
      { { name = "炎", note = "one\ntwo _x000A_" }, { name = "Ice Age" } },
      rows_of(workbooks.zip(parts, nil, true))
    )
  end)

  it("has numbers that no decimal mark can change, to the digits that it shows", function()
    local bytes =
      made(row("name", "n") .. row("a", 1.125) .. row("b", "2,5") .. row("c", 0.1 + 0.2))
    local rows = rows_of(bytes, '{ decimal = "," }')
    assert.same({ 1.125, 2.5, 0.3 }, { rows[1].n, rows[2].n, rows[3].n })
    refused(made(row("name", "n") .. row("a", 1.5) .. row("b", "1,250")), "row 3", "may be")
  end)

  it("needs no sheet's name only while one visible sheet is in use", function()
    local book = '<sheet name="Cover" r:id="d"/>'
    local parts = workbooks.parts(row("name", "n") .. row("a", 1), { book = book })
    parts["xl/cover.xml"] = '<worksheet><row><c s="1"/></row></worksheet>'
    assert.same({ { name = "a", n = 1 } }, rows_of(workbooks.zip(parts)))
    parts["xl/cover.xml"] = "<worksheet>" .. row("Read me") .. "</worksheet>"
    refused(workbooks.zip(parts), 'has the sheets "Cover", "Data"; name one')
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"]:gsub('"Cover"', '%0 state="hidden"')
    assert.same({ { name = "a", n = 1 } }, rows_of(workbooks.zip(parts)))
    refused(BOOK, 'has the sheets "Spells", "Odds"')
  end)

  it("counts days from 1900 or 1904", function()
    local styles =
      '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="22"/></cellXfs>'
    local rows = row("n", "at") .. row(5, '<c s="1"><v>36525.75</v></c>')
    assert.same({ { n = 5, at = "1999-12-31 18:00:00" } }, rows_of(made(rows, { styles = styles })))
    local old_mac = made(rows, { styles = styles, book = '<workbookPr date1904="1"/>' })
    assert.equal("2004-01-01 18:00:00", rows_of(old_mac)[1].at)
  end)

  it("is refused for a formula that was never worked out", function()
    for _, cell in ipairs({ "<c><f>1+1</f></c>", "<c><f>1+1</f><v/></c>" }) do
      refused(
        made(row("name", "n") .. row("a", cell)),
        'sheet "Data", row 2, column B',
        "no stored result"
      )
    end
  end)

  it("reloads when it is saved, and not while it is half-written", function()
    local function book(armor)
      return made(row("name", "armor") .. row("Wolf", armor))
    end
    local rules = project.loaded({
      ["rules.lua"] = 'attribute "armor" {} load_archetypes "b.xlsx"',
      ["b.xlsx"] = book(2),
    })
    assert.is_false(rules.world:reload())
    rules.files["b.xlsx"] = book(7):sub(1, 400)
    rules:reload_fails({ "b.xlsx: the workbook is damaged or half-written" })
    assert.equal(2, rules.world:spawn("Wolf"):get("armor"))
    rules.files["b.xlsx"] = book(7)
    rules:reload()
    assert.equal(7, rules.world:spawn("Wolf"):get("armor"))
  end)

  it("says when a host's reader has changed its bytes", function()
    refused((BOOK:gsub("\n", "\r\n")), "`read` must give every byte unchanged")
    refused(BOOK:match("^%Z*"), "`read` must give every byte unchanged")
  end)

  it("is refused past its limits, however small its file", function()
    local parts = workbooks.parts((" "):rep(1000000))
    refused(workbooks.zip(parts, { ["xl/data.xml"] = 33 * 1024 * 1024 }), "limit of 32 MiB")
    refused(workbooks.zip(parts, { ["xl/data.xml"] = 100 }), "does not expand to its stated size")
    refused(made(row('<c r="XFD1"><v>1</v></c>') .. row(1):rep(70)), "limit of 1,000,000 cells")
    -- The first cell is damaged, so this must be found before any is read.
    refused(made('<c r="?"/>' .. ("<v>1</v>"):rep(1000001)), "limit of 1,000,000 cells")
    local merges = ('<mergeCell ref="A1:A900000"/>'):rep(2)
    refused(
      made(row("a") .. row('<c r="A900000"><v>1</v></c>'), { merges = merges }),
      "1,000,000 cells"
    )
    local strings = "<si><t>" .. ("x"):rep(1000000) .. "</t></si>"
    refused(
      made(row('<c t="s"><v>0</v></c>'):rep(40), { strings = strings }),
      "text is larger than"
    )
    parts["xl/data.xml"] = '<!DOCTYPE a [<!ENTITY b "c">]><worksheet>&b;</worksheet>'
    refused(workbooks.zip(parts), "is not a workbook's XML")
  end)

  it("is told from other files", function()
    refused(workbooks.zip({ ["content.xml"] = "<a/>" }), "not an .xlsx workbook")
    refused("\208\207\17\224", "has a password, or is an old .xls")
    refused("name,n\n", "end its name in .csv")
    sheets
      .project("a,b\n1,2\n", '{ sheet = "A" }')
      :fails({ "rules.lua:1: the option `sheet` is for" })
  end)
end)

with_libraries("a mutated workbook", function()
  local seed
  local function random(most)
    seed = seed * 16807 % 2147483647
    return seed % most + 1
  end

  -- The rows, or nil after a mistake that is the reader's own and not a Lua error.
  local function outcome(bytes, options)
    local rules = workbooks.project(bytes, options)
    local report, message, mistakes = rules.world:load_rules("rules.lua")
    for _, mistake in ipairs(mistakes or {}) do
      assert.equal("book.xlsx", mistake.file, message)
    end
    assert(report or mistakes[1])
    return report and rules.kept[1]
  end

  it("with changed bytes is refused, or gives the same rows", function()
    seed = 22
    local wanted, refusals = rows_of(BOOK, SPELLS), 0
    for _ = 1, 150 do
      local at = random(2) == 1 and random(#BOOK) or #BOOK + 1 - random(1300)
      local rows = outcome(
        BOOK:sub(1, at - 1) .. string.char(random(256) - 1) .. BOOK:sub(at + random(4) % 3),
        SPELLS
      )
      refusals = refusals + (rows and 0 or 1)
      assert.same(wanted, rows or wanted)
    end
    assert.is_true(refusals > 30 and refusals < 150)
  end)

  it("with changed XML gives rows or a mistake, never a Lua error", function()
    -- stylua: ignore
    local values = {
      "", "0", "-1", "1.5", "1e999", "1e300", "nan", "99999999999999999999", "A0", "ZZZ9", "B2:A1",
      "A1:XFD9", "s", "b", "e", "str", "d", "..", "/", "[h]", "00", "_x0000_", "#",
    }
    local parts = workbooks.parts(
      '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c>'
        .. '<c t="str"><v>on</v></c></row>'
        .. row("a", '<c r="B2" s="0" t="n"><f>1</f><v>2</v></c>', '<c t="b"><v>1</v></c>')
        .. row("b", '<c r="B3" s="0"><v>3</v></c>', '<c s="1" t="b"><v>0</v></c>'),
      {
        strings = "<si><t>name</t></si><si><r><t>n</t></r></si>",
        styles = '<numFmt numFmtId="164" formatCode="0.0"/>'
          .. '<cellXfs><xf numFmtId="164"/><xf numFmtId="0"/></cellXfs>',
        merges = '<mergeCell ref="B2:B3"/>',
      }
    )
    local names = {
      "_rels/.rels",
      "xl/_rels/workbook.xml.rels",
      "xl/workbook.xml",
      "xl/strings.xml",
      "xl/styles.xml",
    }
    local forms = {
      { '="[^"]*"', '="%s"' },
      { "<v>%d</v>", "<v>%s</v>" },
      { ' [%w:]+="[^"]*"', "" },
      { "<[^<>]*/>", "" },
    }
    local loaded = 0
    seed = 7
    for _ = 1, 400 do
      local name, form = names[random(10)] or "xl/data.xml", forms[random(#forms)]
      local original = parts[name]
      parts[name] = original:gsub(form[1], function()
        return random(5) == 1 and form[2]:format(values[random(#values)])
      end)
      loaded = loaded + (outcome(workbooks.zip(parts)) and 1 or 0)
      parts[name] = original
    end
    assert.is_true(loaded > 40 and loaded < 360)
  end)
end)

describe("a workbook with a library missing", function()
  for module, package_name in pairs({ zlib = "lua-zlib", lxp = "lua-expat" }) do
    it("names " .. package_name, function()
      local zlib, lxp = package.loaded.zlib, package.loaded.lxp
      finally(function()
        package.loaded.zlib, package.loaded.lxp, package.preload[module] = zlib, lxp, nil
      end)
      package.loaded.zlib, package.loaded.lxp = {}, {}
      package.loaded[module], package.preload[module] = nil, error
      refused(BOOK, "needs the Lua library " .. module, package_name, "gasket bake")
    end)
  end
end)

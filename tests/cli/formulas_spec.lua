local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"
local workbooks = require "tests.lua.rules.support.workbooks"

local row = workbooks.row

local function formula(text, attributes)
  return ("<c><f %s>%s</f><v>1</v></c>"):format(attributes or "", text)
end

-- "Data" has Imp's size in B2, which is the cell to set. The rules do not load "My Sums".
local function write(imp, orc, sums)
  local parts = workbooks.parts(
    row("name", "size", "reach") .. row("Imp", 5, imp or 1) .. row("Orc", 7, orc or 1),
    { book = '<definedNames><definedName name="Small">Data!$B$2</definedName></definedNames>' }
  )
  parts["xl/workbook.xml"] =
    parts["xl/workbook.xml"]:gsub("</sheets>", '<sheet name="My Sums" r:id="d"/>%0')
  parts["xl/cover.xml"] = "<worksheet><sheetData>" .. row(sums or 1) .. "</sheetData></worksheet>"
  parts["xl/_rels/data.xml.rels"] =
    '<Relationships><Relationship Id="t" Type="x/table" Target="table.xml"/></Relationships>'
  parts["xl/table.xml"] = '<table displayName="Units" ref="A1:C3"><tableColumn name="name"/>'
    .. '<tableColumn name="size"/><tableColumn name="reach"/></table>'
  arena.write(arena.ONE_SIDED, "", 'load_rows("book.xlsx", { sheet = "Data" })')
  desk.write { ["book.xlsx"] = workbooks.zip(parts) }
end

local function set(code, more)
  return select(
    2,
    desk.run(code, "run scenario.lua -q --set book.xlsx:Imp.size=9 " .. (more or ""))
  )
end

workbooks.describe(describe, pending)("--set on a cell that a formula reads", function()
  before_each(desk.open)
  after_each(desk.close)

  it("is refused, until the formula's cell is set as well", function()
    for _, text in ipairs {
      "B2*2",
      "$B$2",
      "SUM(A1:B3)",
      "MAX(B:B)",
      "SUM($2:$2)",
      "data!B2",
      "SUM('Data:My Sums'!B2)",
      "1+small",
      "SUM(Units[size])",
    } do
      write(nil, formula(text))
      contains(set(1), 'the formula in sheet "Data", row 3, column C reads this cell')
    end
    contains(set(1), "set book.xlsx:Data:Orc.reach as well")
    set(0, "--set book.xlsx:Data:Orc.reach=18")
    write(nil, formula 'INDIRECT("B"&amp;2)')
    contains(set(1), "may read this cell")
  end)

  it("is allowed when formulas only look as if they read it", function()
    for _, text in ipairs {
      "B3+B20+AB2",
      'LEN("B2")',
      "'My Sums'!B2",
      "[1]Data!B2",
      "LOG10(2)",
      "Units[[#This Row],[size]]",
      "SUM(Units[name])",
    } do
      write(nil, formula(text))
      assert.equal("", set(0), text)
    end
  end)

  it("moves a shared formula to each of its cells", function()
    local follower = formula("", 't="shared" si="0"')
    write(formula("B1", 't="shared" si="0" ref="C2:C3"'), follower)
    contains(set(1), "row 3, column C reads")
    write(formula("B$1", 't="shared" si="0" ref="C2:C3"'), follower)
    set(0)
  end)

  it("follows formulas through a sheet that is not loaded, which alone do no harm", function()
    write(nil, formula "'My Sums'!A1", formula "Data!B2*2")
    contains(set(1), 'column C reads this cell by way of sheet "My Sums", row 1, column A')
    local _, err = desk.run(1, "sim scenario.lua --runs 1 --sweep book.xlsx:Imp.size=1,2")
    contains(err, "--sweep book.xlsx:Imp.size=1: the formula")
    write(nil, nil, formula "Data!B2*2")
    set(0)
  end)
end)

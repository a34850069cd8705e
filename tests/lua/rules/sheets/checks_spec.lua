local project = require("tests.lua.rules.support.project")
local sheets = require("tests.lua.rules.support.sheets")

describe("load_rows' checks", function()
  it("pass a good sheet, with bounds that are met exactly", function()
    local options = [[{ key = "name", columns = {
      ["Cast Time"] = { min = 0, max = 2.5, required = true },
      rank = { type = "integer", one_of = { 1, 2 } },
      code = { type = "text" }, ranged = { type = "boolean", required = true } } }]]
    assert.same({
      { name = "Claw", cast_time = 0, rank = 1, code = "12", ranged = false },
      { name = "Bolt", cast_time = 2.5, ranged = true },
    }, sheets.rows("---,Cast Time,Rank,Code,Ranged\nClaw,0,1,12,no\nBolt,2.5,,,1\n", options))
  end)

  it("name each cell that breaks a rule", function()
    local options = [[{ key = "name", columns = {
      cooldown = { min = 0, max = 60, required = true },
      rank = { type = "integer" }, school = { one_of = { "fire", "frost" } } } }]]
    local text = "name,cooldown,rank,school\nClaw,-1,1,fire\nBite,,1.5,\nClaw,61,2,Fire\n,1,1,\n"
    sheets.project(text, options):fails(
      { 't.csv:2: row 2, column B ("cooldown"): "-1" is below the minimum, 0' },
      { 't.csv:3: row 3, column B ("cooldown"): the cell is empty' },
      { 't.csv:3: row 3, column C ("rank"): "1.5" is not a whole number' },
      { 't.csv:4: row 4, column A ("name"): "Claw" is also in row 2' },
      { 't.csv:4: row 4, column B ("cooldown"): "61" is above the maximum, 60' },
      { 't.csv:4: row 4, column D ("school"): "Fire" is not "fire" or "frost"' },
      { 't.csv:5: row 5, column A ("name"): the cell is empty' }
    )
  end)

  it("hold a column to its type, whatever most cells are", function()
    sheets
      .project("name,n\na,few\nb,many\nc,1\n", "{ columns = { n = { min = 0 } } }")
      :fails({ 'row 2, column B ("n"): "few" is not a number', "row 3" })
    sheets
      .project("name,n\na,1\nb,1.0\n", "{ columns = { n = { unique = true } } }")
      :fails({ '"1.0" is also in row 2' })
  end)

  it("read percentages with either decimal mark, and bound the fraction", function()
    local options = '{ columns = { p = { type = "percent", max = 1 } } }'
    assert.same(
      { { n = 1, p = 0.125 }, { n = 2, p = 0.5 }, { n = 3 } },
      sheets.rows("n;p\n1;12,5 %\n2;0,5\n3;\n", options)
    )
    sheets.project("n,p\n1,150%\n", options):fails({ '"150%" is above the maximum, 1' })
  end)

  it("find names among definitions that come later, or from another sheet", function()
    local rules = project.loaded({
      ["rules.lua"] = [[load_rows("t.csv", { columns = {
          on_hit = { type = "effect" }, summons = { type = "archetype" } } })
        effect "Burn" { duration = 1 } load_archetypes "units.csv"]],
      ["t.csv"] = "name,on_hit,summons\nClaw,Burn,\nHowl,,Wolf\n",
      ["units.csv"] = "name,level\nWolf,2\n",
    })
    rules:edit("Burn", "Brun", "t.csv"):edit("Wolf", "Burn", "t.csv"):reload_fails(
      { 't.csv:2: row 2, column B ("on_hit"): unknown effect "Brun" (did you mean "Burn"?)' },
      { 't.csv:3: row 3, column C ("summons"): unknown archetype "Burn"' }
    )
  end)

  it("do not blame names when the file that defines them has failed", function()
    project
      .new({
        ["rules.lua"] = [[load_rows("t.csv", { columns = { fx = { type = "effect" } } })
 require "gone"]],
        ["t.csv"] = "name,fx\nClaw,Burn\n",
      })
      :fails({ "cannot read" })
  end)

  it("refuse options that fit no column, or make no sense", function()
    for options, message in pairs({
      ["{ columns = { coldown = { min = 0 } } }"] = 'there is none (did you mean "cooldown"?)',
      ['{ key = "id" }'] = 'a column "id"',
      ["{ columns = { cooldown = { mni = 0 } } }"] = "mni",
      ["{ columns = { cooldown = { min = 2, max = 1 } } }"] = "min is above max",
      ['{ text = "cooldown", columns = { cooldown = { min = 2 } } }'] = "are for numbers",
    }) do
      sheets.project("name,cooldown\nClaw,1\n", options):fails({ message })
    end
  end)
end)

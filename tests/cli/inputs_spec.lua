local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

describe("the command's inputs", function()
  before_each(desk.open)
  after_each(desk.close)

  it("are refused when an option is repeated", function()
    arena.write(arena.ONE_SIDED)
    for _, line in ipairs {
      "run scenario.lua --seed 1 --seed 2",
      "sim scenario.lua --rules rules.lua --rules rules.lua",
      "replay a.gkr --health a --health b",
    } do
      contains(select(2, desk.run(2, line)), "must be used at most 1 time")
    end
    desk.run(0, "run scenario.lua -q -q")
  end)

  it("can be several versions, each set beside the first", function()
    arena.write(arena.ONE_SIDED)
    desk.write {
      ["b.lua"] = arena.edited("add = -10", "add = -20"),
      ["c.lua"] = arena.edited("add = -10", "add = -50"),
    }
    local line = "sim scenario.lua --compare b.lua --compare c.lua --jobs 2 --seeds "
    local figures = desk.json(0, line .. "1..16")
    assert.equal(-5, figures.changes[1].duration.value)
    assert.equal(-8, figures.changes[2].duration.value)
    assert.equal(2, #figures.changes)
    local whole = desk.run(0, line .. "1..16 --report r.html")
    contains(whole, "== C: c.lua")
    contains(desk.squeeze(whole), "fight length 9.0s 1.0s -8.0s")
    contains(desk.read "r.html", "From A to C, on the same seeds")
    desk.write {
      ["1.json"] = desk.run(0, line .. "1..4 --json"),
      ["2.json"] = desk.run(0, line .. "5..16 --json"),
    }
    assert.equal(whole, (desk.run(0, "merge 1.json 2.json")))
  end)

  for line, sentence in pairs {
    ["sim scenario.lua --compare scenario.lua"] = "this is a scenario, not a rule file",
    ["run scenario.lua --rules spells.csv"] = "spells.csv: this is a sheet, not a rule file",
    ["run spells.csv"] = "spells.csv: this is a sheet, not a scenario",
    ["run fight.gkr"] = "fight.gkr: this is a recording, not a scenario",
    ["sim part"] = "part: this is JSON, not a scenario",
    ["play page"] = "page: this is a web page or XML, not a rule file",
    ["run sheets.lua"] = "load_rows belongs in a rule file",
    ["play rules.lua --host scenario.lua"] = "this is a scenario, not a host file",
    ["play rules.lua --host rules.lua"] = "rules.lua:1: attribute belongs in a rule file",
    ["play rules.lua --host empty.lua"] = "empty.lua: a host file must return a table",
  } do
    it("get a sentence when of the wrong kind: " .. line, function()
      arena.write(arena.ONE_SIDED)
      desk.write {
        ["spells.csv"] = "name,power\nClaw,3\n",
        ["fight.gkr"] = "GSKR\1\0",
        ["sheets.lua"] = 'local rows = load_rows "spells.csv"',
        ["empty.lua"] = "",
        part = '{"runs":3}',
        page = "<!doctype html>",
      }
      contains(select(2, desk.run(1, line)), sentence)
    end)
  end

  it("get a sentence when a scenario stands in for a recording's rules", function()
    arena.write(arena.ONE_SIDED)
    desk.run(0, "run scenario.lua --record a.gkr")
    local _, said = desk.run(1, "replay a.gkr --rules scenario.lua")
    contains(said, "scenario.lua: this is a scenario, not a rule file")
  end)

  it("include a host, for check and for play", function()
    desk.write {
      ["rules.lua"] = 'attribute "might" { base = host.might() }\n'
        .. 'archetype "Ox" { attributes = { "might" } }',
      ["host.lua"] = "return { might = function() return 17 end }",
    }
    desk.run(1, "check rules.lua")
    desk.run(0, "check --strict rules.lua --host host.lua")
    contains(desk.run(0, "play rules.lua --host host.lua", "spawn Ox o\nshow o\n"), "might 17")
  end)

  it("are searched for globals that nothing sets", function()
    desk.write {
      ["numbers.lua"] = "SPLASH = 3\nfunction double(n) return 2 * n end",
      ["rules.lua"] = [[
attribute "health" { pool = true, max = 10 }
ability "Wave" { activate = function(cast)
  local size = { width = double(SPLASH), cast.level }
  for _, part in ipairs(size) do print(part, SPLASSH) end
  total = os.time()
  if utf8 then print(utf8.char(65)) end
end }
require "numbers"
]],
      ["scenario.lua"] = [[
scenario "S" { rules = "rules.lua" }
fighter "A" {}
at(1) { run = function() seen = true end }
at(2) { run = function() fihgt:say(seen) end }
]],
    }
    assert.equal(
      [[
rules.lua:4: warning: the global "SPLASSH" is nil (did you mean "SPLASH"?)
rules.lua:5: warning: the global "total" cannot be set during play; make it local
rules.lua:5: warning: the global "os" is nil (rule files have no os)
scenario.lua:4: warning: the global "fihgt" is nil (did you mean "fight"?)
0 mistakes, 4 warnings.
]],
      (desk.run(0, "check scenario.lua"))
    )
  end)
end)

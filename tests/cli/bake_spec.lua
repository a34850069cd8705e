local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"
local project = require "tests.lua.rules.support.project"
local workbooks = require "tests.lua.rules.support.workbooks"
local worlds = require "tests.lua.support.worlds"

local FILES = {
  ["game/rules.lua"] = [[
attribute "health" {} attribute "armor" {}
load_archetypes("../book.xlsx", { sheet = "Units" })
host.keep(load_rows("../book.xlsx", { sheet = "Spells" }))
host.keep(load_rows("prices.csv", { encoding = "windows-1252" }))
require "spells.claw"
]],
  ["game/spells/claw.lua"] = '-- \\065 "é"\r\nability "Claw" { activate = function(cast)\r\n'
    .. '  cast:wait(1)\r\n  error "blunt"\r\nend }',
  ["game/prices.csv"] = "name;gold\r\n\201p\233e;1,5\r\n",
  ["book.xlsx"] = workbooks.fixture(),
}

local function refusal(arguments)
  return (select(2, desk.run(1, arguments)))
end

local function bake()
  desk.sh "mkdir -p game/spells"
  desk.write(FILES)
  desk.write { ["host.lua"] = "return { keep = function() end }" }
  contains(
    desk.run(0, "bake game/rules.lua -o baked.lua --host host.lua"),
    "Baked 4 files into baked.lua."
  )
  return desk.read "baked.lua"
end

-- The hash half way through a cast, and the error that ends it.
local function play(rules, path)
  assert(rules.world:load_rules(path))
  local bear = rules.world:spawn "Bear"
  bear:grant "Claw"
  assert(bear:activate "Claw")
  rules.world:update(0.5)
  local hash = rules.world:hash()
  rules.world:update(1)
  return hash, worlds.reported(rules.world, "blunt")
end

workbooks.describe(describe, pending)("the command with workbooks", function()
  before_each(desk.open)
  after_each(desk.close)

  it("bakes a file that gives the same world and errors with no library", function()
    local plain, shipped = project.new(FILES), project.new { ["rules.lua"] = bake() }
    local hash, problem = play(plain, "game/rules.lua")
    local zlib, lxp = package.loaded.zlib, package.loaded.lxp
    finally(function()
      package.loaded.zlib, package.loaded.lxp = zlib, lxp
    end)
    package.loaded.zlib, package.loaded.lxp = {}, {}
    assert.same({ hash, problem }, { play(shipped, "rules.lua") })
    contains(problem, "game/spells/claw.lua:4:")
    assert.same(plain.kept, shipped.kept)
    assert.same({ { name = "Épée", gold = 1.5 } }, shipped.kept[2])
    assert.same({ "rules.lua" }, shipped.world:rule_files())
  end)

  it("bakes a file that reloads, survives new line ends, and is refused when cut", function()
    local baked = bake()
    local rules = project.loaded { ["rules.lua"] = baked:gsub("\n", "\r\n") }
    assert.is_false(rules.world:reload())
    for size = 40, #baked - 2, 97 do
      rules.files["rules.lua"] = baked:sub(1, size)
      rules:reload_fails { "rules.lua: the baked rules are damaged" }
    end
    rules.files["rules.lua"] = baked
    rules
      :edit("3 2 number 120", "3 2 text lots")
      :reload_fails { 'book.xlsx:3: sheet "Units", row 3, column B' }
    rules:edit("text lots", "number 7"):reload()
    assert.equal(7, rules.world:spawn("Bear"):get "health")
  end)

  it("sets a workbook's cell, and asks which sheet where two fit", function()
    local rules = [[
for _, row in ipairs(load_rows("book.xlsx", { sheet = "Spells" })) do
  print(row.name .. "=" .. row.scale)
end
load_rows("book.xlsx", { sheet = "Odds" })
load_rows("book.xlsx", { sheet = "Dated", text = "scale" })]]
    arena.write(arena.ONE_SIDED, "", rules)
    desk.write { ["book.xlsx"] = FILES["book.xlsx"] }
    local run =
      "run scenario.lua -q --set book.xlsx:Éclair.scale=1.2 --set book.xlsx:Spells:Claw.scale=2.125"
    contains(refusal(run), 'the formula in sheet "Spells", row 4, column D reads this cell')
    local output = desk.run(0, run .. " --set book.xlsx:Spells:Claw.Cooldown=17")
    contains(output, "Claw=2.125\nBite=0.3\nÉclair=1.2\n")
    contains(
      refusal("run scenario.lua --set book.xlsx:Claw.scale=1.2"),
      "book.xlsx:Dated:Claw.scale and book.xlsx:Spells:Claw.scale"
    )
    contains(refusal("run scenario.lua --set book.xlsx:Clwa.crit=1"), 'unknown row "Clwa"')
  end)
end)

describe("gasket bake", function()
  before_each(desk.open)
  after_each(desk.close)

  it(
    "writes the same bytes each time, which play the same fight under the original's name",
    function()
      arena.write(arena.ONE_SIDED)
      local fight = desk.run(0, "run scenario.lua")
      desk.run(0, "bake rules.lua -o a.lua")
      local first = desk.read "a.lua"
      desk.run(0, "bake rules.lua -o a.lua")
      assert.equal(first, desk.read "a.lua")
      desk.write { ["rules.lua"] = first }
      assert.equal(fight, desk.run(0, "run scenario.lua"))
      contains(refusal("bake rules.lua -o b.lua"), "baked already")
    end
  )

  it("leaves check the scripts to look into", function()
    desk.write { ["rules.lua"] = '\nability "A" { activate = function() print(missing) end }' }
    desk.run(0, "bake rules.lua -o a.lua")
    contains(desk.run(0, "check a.lua"), "rules.lua:2: warning:")
  end)

  it("leaves the inspector the originals' source", function()
    desk.write { ["rules.lua"] = 'attribute "a" {}\n' }
    desk.run(0, "bake rules.lua -o a.lua")
    local world = require("gasket").world()
    assert(world:load_rules("rules.lua", desk.read "a.lua"))
    local player = assert(require("gasket").replay(assert(world:record()):bytes()))
    assert.equal(
      'attribute "a" {}\n',
      require("gasket_cli.inspect.places").text(player, "rules.lua")
    )
  end)

  it("writes nothing for rules with a mistake, and never over another file", function()
    desk.write { ["rules.lua"] = 'attribute "a" {}', ["bad.lua"] = 'attribute "a" { mxa = 1 }' }
    contains(refusal("bake rules.lua -o rules.lua"), "will not write")
    assert.equal('attribute "a" {}', desk.read "rules.lua")
    desk.run(0, "bake rules.lua -o a.lua")
    local good = desk.read "a.lua"
    contains(refusal("bake bad.lua -o a.lua"), "bad.lua:1:")
    assert.equal(good, desk.read "a.lua")
  end)

  it("does not let a loaded file stand in for a baked one of the same path", function()
    desk.write { ["rules.lua"] = 'attribute "a" {}' }
    desk.run(0, "bake rules.lua -o a.lua")
    local rules =
      project.loaded { ["rules.lua"] = 'attribute "b" {}', ["a.lua"] = desk.read "a.lua" }
    contains(select(2, rules.world:load_rules "a.lua"), 'it holds "rules.lua", and another file')
  end)
end)

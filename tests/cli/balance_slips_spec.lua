-- Numbers that a user tries or writes, and that would silently count for nothing.
local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local FIGHTERS = [[
fighter "Ann" { archetype = "Boxer", plan = { "Jab" } }
fighter "Bob" { archetype = "Boxer", attributes = { health = 30 } }
]]

local function errors(code, arguments)
  return select(2, desk.run(code, arguments))
end

describe("the balance commands", function()
  before_each(desk.open)
  after_each(desk.close)

  it("say that a number made no difference, and what overrides it", function()
    arena.write(FIGHTERS)
    desk.write { ["builds.csv"] = "name,Boxer.health\nThin,50\nFat,90\n" }
    local cause = 'fighter "Bob" has its own health, 30, which overrides that of archetype "Boxer"'
    for code, question in pairs {
      [0] = "sim scenario.lua --sweep Boxer.health=50,90",
      [1] = "tune scenario.lua --vary Boxer.health=50..90 --until duration=7",
    } do
      local out = desk.run(code, question .. " --runs 2")
      contains(out, "Boxer.health made no difference at all")
      contains(out, cause)
      assert.not_matches("within noise", out)
    end
    local builds = desk.json(0, "sim scenario.lua --runs 2 --builds builds.csv --report b.html")
    assert.same({ { "Thin", "Fat" } }, builds.identical)
    assert.same({ { cause = cause, variants = { "Thin", "Fat" } } }, builds.hindrances)
    contains(desk.read "b.html", "made no difference at all")
    contains(errors(0, "run scenario.lua --set Boxer.health=50"), cause)
    contains(desk.run(0, "sim scenario.lua --runs 2 --compare rules.lua"), "identical")
    contains(desk.run(0, "weights scenario.lua --runs 2 --stats speed"), "identical")
  end)

  it("tell the idle one of two numbers from the other, in parts too", function()
    arena.write(FIGHTERS)
    local sweep = "sim scenario.lua --sweep Bob.health=21,22 --sweep Ann.speed=1,2 --json --seeds "
    desk.sh("gasket " .. sweep .. "1..2 >a.json; gasket " .. sweep .. "3..4 >b.json")
    local merged = desk.json(0, "merge a.json b.json")
    assert.same({ "Ann.speed" }, merged.no_difference)
    assert.equal(2, #merged.identical)
  end)

  it("name the bound that holds a changed base back", function()
    arena.write(FIGHTERS, "", 'attribute "most" { base = 8 } attribute "rage" { max = "most" }')
    local out = desk.run(0, "sim scenario.lua --runs 1 --sweep Bob.health=100,150")
    contains(out, "With Bob.health=150: Bob's health is held to its max of 100.")
    contains(errors(0, "run scenario.lua --set Ann.rage=9"), "its max of 8 (most)")
    contains(errors(0, "sim scenario.lua --runs 1 --set Ann.mana=-1"), "its min of 0")
    assert.equal("", errors(0, "run scenario.lua --set Ann.rage=9 --set Ann.most=9"))
  end)

  it("warn in check of a base past a constant bound, wherever it is written", function()
    local rules = [[
attribute "luck" { base = 5, max = 1 }
archetype "Sage" { attributes = { mana = 51 } }
load_archetypes "units.csv"]]
    arena.write('fighter "Ann" { attributes = { health = -1, mana = 50 } }', "", rules)
    desk.write { ["units.csv"] = "name,health\nImp,100\nOrc,101\n" }
    local out = desk.run(1, "check scenario.lua --strict")
    contains(out, 'attribute "luck": luck starts at 5, but its max is 1')
    contains(out, 'archetype "Sage": mana starts at 51, but its max is 50')
    contains(out, 'units.csv:3: warning: archetype "Orc": health starts at 101')
    contains(out, 'scenario.lua:2: warning: fighter "Ann": health starts at -1, but its min is 0')
    contains(out, "0 mistakes, 4 warnings.")
  end)

  it("refuse an expect about an ability that could never deal a share", function()
    local rules = [[
effect "Zap" { instant = { { "health", add = -1 } } }
ability "Zap" { activate = function(cast) cast:apply("Zap", cast.target) end }]]
    local function check(code, who, more, more_rules)
      local claim = ('expect { "%s", ability = "Zap", damage_share = { max = 0.5 } }'):format(who)
      arena.write(FIGHTERS .. claim .. (more or ""), "", rules .. (more_rules or ""))
      return (desk.run(code, "check scenario.lua"))
    end
    local mate =
      ' fighter "Cy" { team = "Red", abilities = { "Zap" } } fighter "Di" { team = "Red" }'
    contains(check(1, "Di", mate), 'scenario.lua:4: expect: "Di" lacks "Zap"')
    check(0, "Red", mate)
    check(0, "Ann", ' at(1) { "Ann", apply = "Zap", target = "Bob" }')
    check(
      0,
      "Ann",
      "",
      [[ archetype "Wisp" { abilities = "Zap" }
ability "Call" { activate = function(cast) cast:summon("Wisp") end }]]
    )
  end)

  it("read a percentage as a hundredth", function()
    arena.write(FIGHTERS)
    assert.equal(0.4, desk.json(0, "run scenario.lua --set Jab.cooldown=20%").outcome.duration)
    local sweep = desk.json(0, "sim scenario.lua --runs 1 --sweep Jab.cooldown=10%..30%:10%")
    assert.same({ 0.1, 0.2, 0.3 }, sweep.axes[1].values)
    local tune = "tune scenario.lua --runs 2 --vary Jab.cooldown=10%..50% --until duration=0.6"
    assert.equal(0.3, desk.json(0, tune).value)
    desk.write { ["b.csv"] = "name;Jab.cooldown;notes\nA;12,5%;5%\nB;0,5;7%\n" }
    local builds =
      desk.json(0, "sim scenario.lua --runs 1 --builds b.csv --measure duration").builds
    assert.same(
      { 0.25, 1 },
      { builds[1].measures.duration.value, builds[2].measures.duration.value }
    )
    desk.write { ["b.csv"] = "name,Jab.cooldown\nA,1\nB,2\nC,x\n" }
    local err = errors(1, "sim scenario.lua --builds b.csv")
    contains(err, '"x" is not a number')
    assert.not_matches("pass {", err)
  end)

  it("set a fighter's own numbers, and blame the option for a wrong one", function()
    arena.write(FIGHTERS, "", 'load_rows("a.csv", { columns = { n = { type = "integer" } } })')
    desk.write { ["a.csv"] = "name;n\nImp;1\n" }
    assert.equal(5, desk.json(0, "run scenario.lua --set Bob.count=2").outcome.duration)
    assert.equal(6, desk.json(0, "run scenario.lua --set Ann.joins=4").outcome.duration)
    assert.equal(7, desk.json(0, "run scenario.lua --set Ann.speed=7").entities[1].attributes.speed)
    for typed, message in pairs {
      ["Bob.count=1.5"] = '--set Bob.count=1.5: "count" must be a whole number',
      ["Bob.helth=1"] = '--set Bob.helth=1: unknown attribute "helth" (did you mean "health"?)',
      ["Boxer.count=2"] = '--set Boxer.count=2: unknown attribute "count"',
      ["a.csv:Imp.n=12.5"] = '"12.5" is not a whole number',
    } do
      contains(errors(1, "run scenario.lua --set " .. typed), message)
    end
  end)

  it("leave the defeat itself, and time spent down, out of --why", function()
    arena.write(FIGHTERS .. [[
fighter "Cy" { archetype = "Boxer", team = "Bob", attributes = { health = 30 } }
at(1.5) { "Ann", apply = "Gag", target = "Bob" }]])
    desk.write {
      ["rules.lua"] = arena.edited("max = 100 }", 'max = 100, when_empty = "Out" }') .. [[
effect "Out" { duration = math.huge, blocks = {} }
effect "Gag" { duration = 9, blocks = {} }]],
    }
    local why = desk.json(0, "run scenario.lua --why").why
    assert.same({ { "Gag" }, {} }, { why.deaths[1].effects, why.deaths[2].effects })
    assert.same({ { effect = "Gag", seconds = 0.5 } }, why.fighters[2].blocked_by)
    assert.same({}, why.fighters[3].blocked_by)
    contains(
      desk.run(0, "run scenario.lua --why"),
      "Between casts, waited on cooldowns for 5s in all."
    )
  end)
end)

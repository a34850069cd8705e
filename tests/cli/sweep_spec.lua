local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local function refused(code, arguments, message)
  contains(select(2, desk.run(code, "sim scenario.lua --runs 1 " .. arguments)), message)
end

describe("gasket sim --sweep", function()
  before_each(desk.open)
  after_each(desk.close)

  it("varies a fighter down the rows and a rule across them", function()
    arena.write(arena.ONE_SIDED)
    local sweeps = "--sweep Bob.health=50,100 --sweep Jab.cooldown=1..2:0.5"
    local figures = desk.json(0, "sim scenario.lua --runs 2 --measure duration " .. sweeps)
    local lengths = {}
    for index, point in ipairs(figures.points) do
      lengths[index] = point.measures.duration.value
    end
    assert.same({ 4, 6, 8, 9, 13.5, 18 }, lengths)
    assert.same({ 100, 1.5 }, figures.points[5].values)
    assert.same({ value = 4.5, low = 4.5, high = 4.5, clear = true }, figures.points[5].change)
    assert.is_nil(figures.points[4].change)
    assert.equal(12.5, figures.points[1].measures["Ann.dps"].value)
    assert.equal(12.5, figures.points[1].measures["Bob.dtps"].value)
  end)

  it("gives at each point what --set gives, with any jobs and in parts", function()
    arena.write(arena.MIRROR)
    local sweep = "sim scenario.lua --sweep Bob.health=40,100 "
    local figures = desk.json(0, sweep .. "--runs 24 --jobs 2")
    local alone = desk.json(0, "sim scenario.lua --set Bob.health=40 --runs 24 --jobs 1")
    assert.same(alone.versions[1].teams[1].win_rate, figures.points[1].measures["Ann.wins"])
    assert.is_true(figures.points[2].change.clear and figures.points[2].change.high < 0)
    desk.write {
      ["a.json"] = desk.run(0, sweep .. "--seeds 1..9 --jobs 1 --json"),
      ["b.json"] = desk.run(0, sweep .. "--seeds 10..24 --jobs 1 --json"),
      ["c.json"] = desk.run(0, "sim scenario.lua --sweep Bob.health=41,100 --seeds 30..30 --json"),
    }
    assert.same(figures, (desk.json(0, "merge b.json a.json")))
    contains(select(2, desk.run(1, "merge a.json c.json")), "another question")
  end)

  it("calls a number that changes nothing identical, and stops at --within", function()
    arena.write(arena.MIRROR)
    local out = desk.run(
      0,
      "sim scenario.lua --sweep Bob.speed=0..0.3:0.1 --within 25 --jobs 1 --report r.html"
    )
    contains(out, "16 runs")
    assert.equal(3, select(2, out:gsub("0 pts  identical", "")))
    contains(desk.read "r.html", 'data-chart="[&quot;curve')
  end)

  it("names the variant that has script errors", function()
    local rules =
      'ability "Odd" { cooldown = 99, activate = function(c) assert(c.owner:get("speed") < 2) end }'
    arena.write(
      arena.ONE_SIDED
        .. 'fighter "Cy" { archetype = "Boxer", abilities = { "Odd" }, plan = { "Odd" } }',
      "time_limit = 1",
      rules
    )
    local figures, err = desk.json(1, "sim scenario.lua --runs 2 --sweep Cy.speed=1,2")
    assert.equal(1, #figures.errors)
    contains(err, '2 runs of "Cy.speed=2"')
  end)

  it("refuses what it cannot sweep", function()
    arena.write(arena.ONE_SIDED)
    refused(2, "--sweep Bob.health=9..1", "rising numbers")
    refused(2, "--sweep Bob.health=1..9:0", "rising numbers")
    refused(2, "--sweep Bob.health=1..1e9:1", "over 200 values")
    refused(2, "--sweep Bob.health=1..99:1 --sweep Ann.health=1..9", "over 500 points")
    refused(2, "--sweep Bob.health=1,2 --set Bob.health=3", "Bob.health is given twice")
    refused(2, "--sweep Bob.health=1,2 --compare rules.lua", "--compare")
    refused(2, "--measure duration", "--measure")
    refused(1, "--sweep Jab.cooldwn=1,2", '--sweep Jab.cooldwn=1: ability "Jab" has no')
    refused(1, "--sweep Bob.health=1,2 --measure Ann.win", 'did you mean "Ann.wins"')
  end)
end)

local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local TUNE = "tune scenario.lua --runs 2 "

describe("gasket tune", function()
  before_each(desk.open)
  after_each(desk.close)

  it("finds a whole number, or a fraction where none does", function()
    arena.write(arena.ONE_SIDED)
    assert.equal(7, desk.json(0, TUNE .. "--vary Jab.cooldown=1..12 --until duration=63").value)
    assert.equal(
      2.5,
      desk.json(0, TUNE .. "--vary Jab.cooldown=1..12 --until duration=22.5s").value
    )
  end)

  it("splits by seed, and merges to the value that one search finds", function()
    arena.write(arena.MIRROR)
    local line = "tune scenario.lua --jobs 1 --vary Bob.health=20..100:10 --until Ann.wins=75% "
    desk.sh(
      "gasket " .. line .. "--seeds 1..7 --json >a; gasket " .. line .. "--seeds 8..16 --json >b"
    )
    local merged, whole = desk.json(0, "merge a b"), desk.json(0, line .. "--runs 16")
    assert.same({ whole.value, whole.closest, 9 }, { merged.value, merged.closest, #merged.points })
    desk.write {
      c = desk.run(
        1,
        "tune scenario.lua --seeds 1..2 --vary Bob.health=20..22 --until duration=99 --json"
      ),
    }
    contains(desk.run(1, "merge c"), "No Bob.health from 20 to 22 gives duration=99s")
    desk.write { d = desk.run(0, line .. "--runs 16 --json") }
    contains(
      select(2, desk.run(1, "merge d")),
      "d: tune makes a part only when it is given --seeds"
    )
  end)

  it("finds the edge of a rate that falls, and --set confirms it", function()
    arena.write(arena.MIRROR)
    local figures = desk.json(
      0,
      "tune scenario.lua --runs 32 --jobs 1 --vary Bob.health=10..100 --until Ann.wins=70%"
    )
    assert.is_true(figures.low < figures.value and figures.value < figures.high)
    local alone =
      desk.json(0, "sim scenario.lua --runs 32 --jobs 1 --set Bob.health=" .. figures.value)
    local rate = alone.versions[1].teams[1].win_rate
    assert.same(rate, figures.closest.measures["Ann.wins"])
    assert.near(0.7, rate.value, 0.05)
  end)

  it("says when the goal is out of reach, or is jumped over", function()
    arena.write(arena.ONE_SIDED)
    local out = desk.run(1, TUNE .. "--vary Jab.cooldown=1..3 --until duration=90 --report r.html")
    contains(out, "No Jab.cooldown from 1 to 3 gives duration=90s")
    contains(out, "The closest: Jab.cooldown=3 gives 27s")
    contains(desk.read "r.html", "The closest")
    local figures = desk.json(1, TUNE .. "--vary Bob.health=10..100:1 --until duration=4.5")
    assert.is_nil(figures.value)
    assert.same({ 50, 51 }, { figures.jump[1].values[1], figures.jump[2].values[1] })
  end)

  it("refuses a goal or a range that is none", function()
    arena.write(arena.ONE_SIDED)
    for arguments, message in pairs {
      ["--vary Bob.health=1..9 --until Ann.wins=60"] = "like Party.wins=60%",
      ["--vary Bob.health=1..9 --until duration=5%"] = "like Party.wins=60%",
      ["--vary Bob.health=9 --until duration=5"] = "a rising range",
      ["--vary Bob.health=1..9"] = "--until",
    } do
      contains(select(2, desk.run(2, TUNE .. arguments)), message)
    end
    contains(select(2, desk.run(1, TUNE .. "--vary Bob.helth=1..9 --until duration=5")), '"health"')
  end)
end)

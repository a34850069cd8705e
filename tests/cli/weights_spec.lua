local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local RULES = [[
attribute "might" { base = 20 }
attribute "edge" { base = 0, max = 0.02 }
attribute "spare" {}
attribute "twice" { derive = { from = "might", scale = 2 } }
effect "Cut" { instant = function(fx)
  fx:change("health", -fx.source:get("might") / 10 - 100 * fx.source:get("edge"))
end }
ability "Slice" { cooldown = 1, applies = "Cut" }
]]
-- Four slices, at 0 to 3 seconds, in a fight of 3.2.
local FIGHTERS = [[
fighter "Ann" { archetype = "Boxer", attributes = { "might", "edge" },
  abilities = { "Slice" }, plan = { "Slice" } }
fighter "Bob" { archetype = "Boxer" }
]]

describe("gasket weights", function()
  before_each(function()
    desk.open()
    arena.write(FIGHTERS, "time_limit = 3.2", RULES)
  end)
  after_each(desk.close)

  it("divides by the step that bounds leave, and passes over who lacks a stat", function()
    local figures = desk.json(0, "weights scenario.lua --runs 2 --stats might,edge,mana")
    local might, edge = figures.weights[1], figures.weights[2]
    assert.equal(2, #figures.weights)
    assert.same(
      { "Ann", "might", 20, 2, 1 },
      { might.fighter, might.stat, might.base, might.step, might.point }
    )
    assert.near(0.4 / 3.2, might.worth.dps.value, 1e-9)
    assert.is_true(might.worth.dps.clear)
    assert.is_false(might.worth.wins.clear)
    assert.same({ 0.02, 0.01 }, { edge.step, edge.point })
    assert.near(4 / 3.2, edge.worth.dps.value, 1e-9)
    assert.same(
      { { fighter = "Ann", stat = "mana" }, { fighter = "Bob", stat = "mana" } },
      figures.skipped
    )
  end)

  it("tells a fraction that starts at 0 from points that do", function()
    local rules = [[
attribute "crit" {} attribute "haste" {} attribute "bonus" {} attribute "echoes" {}
effect "Stab" { instant = function(fx)
  local me = fx.source
  local size = (1 + me:get("bonus") / 100) * (1 + math.floor(me:get("echoes")))
  fx:change("health", -size * (math.random() < me:get("crit") and 2 or 1))
end }
ability "Lunge" { applies = "Stab",
  cooldown = function(fx) return 1 / (1 + fx.source:get("haste")) end }
]]
    local fighters = [[
fighter "Ann" { archetype = "Boxer", attributes = { "crit", "haste", "bonus", "echoes" },
  abilities = { "Lunge" }, plan = { "Lunge" } }
fighter "Bob" { archetype = "Boxer" }
]]
    arena.write(fighters, "time_limit = 25", rules)
    local function steps(arguments)
      local list = {}
      for index, weight in
        ipairs(desk.json(0, "weights scenario.lua --runs 1 " .. arguments).weights)
      do
        list[index] = weight.step
      end
      return list
    end
    assert.same({ 0.05, 0.05, 1, 1 }, steps "--stats crit,haste,bonus,echoes")
    assert.same({ 0.05, 0.05 }, steps "--stats bonus --set Bob.bonus=0.2")
    assert.same({ 1, 3 }, steps "--stats crit --set Bob.crit=30")
  end)

  it("starts from --set, takes a step down, and merges", function()
    local line = "weights scenario.lua --stats might=-10 --set Ann.might=40 --json --seeds "
    desk.write { a = desk.run(0, line .. "1..1"), b = desk.run(0, line .. "2..3") }
    local out = desk.squeeze(desk.run(0, "merge a b --report r.html"))
    assert.matches("dps 1 might 40 to 30 %+0%.1[23] .- clear", out)
    contains(desk.read "r.html", "What a point is worth to Ann")
  end)

  it("refuses what cannot be weighed", function()
    for stats, message in pairs {
      mihgt = 'did you mean "might"',
      spare = "no fighter has",
      twice = "is derived",
    } do
      contains(select(2, desk.run(1, "weights scenario.lua --stats " .. stats)), message)
    end
    desk.run(2, "weights scenario.lua --stats might,might")
    desk.run(2, "weights scenario.lua --stats might=0")
  end)
end)

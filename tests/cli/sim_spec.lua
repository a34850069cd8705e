local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

describe("gasket sim", function()
  before_each(desk.open)
  after_each(desk.close)

  it("reports wins, time to kill, damage by ability and uptime", function()
    arena.write [[
fighter "Ann" { archetype = "Boxer", plan = { "Jab", "Ignite" } }
fighter "Bob" { archetype = "Boxer" }
]]
    local out, err = desk.run(0, "sim scenario.lua --runs 10")
    assert.equal("", err)
    -- Eight jabs, and burns from 0.5 to 2.5 s and from 5.5 s to the end.
    contains(
      desk.squeeze(out),
      "Bout (10 runs, seeds 1..10)",
      "Ann 10 100.0% 72.2% to 100.0%",
      "Bob 0 0.0% 0.0% to 27.8%",
      "Bob 100.0% 7.5s",
      "Ann Jab 8.0 80.0 80.0% -",
      "Ignite 2.0 20.0 20.0% -",
      "Bob Burn 53.3%"
    )
  end)

  it("agrees with run on each seed, even when rules keep something in world.params", function()
    arena.write(
      arena.MIRROR,
      "",
      [[
on("spawned", function(e)
  if not world.params.seen then world.params.seen = true e:add_base("health", -50) end
end)]]
    )
    local wins, seconds = 0, 0
    for seed = 3, 8 do
      local outcome = desk.json(0, "run scenario.lua --quiet --seed " .. seed).outcome
      wins, seconds = wins + (outcome.winner == "Ann" and 1 or 0), seconds + outcome.duration
    end
    local version = desk.json(0, "sim scenario.lua --seeds 3..8").versions[1]
    assert.equal(wins, version.teams[1].wins)
    assert.near(seconds / 6, version.duration.mean.value, 1e-9)
  end)

  it("prints the same for any number of jobs", function()
    arena.write(arena.MIRROR)
    local alone = desk.run(0, "sim scenario.lua --runs 43 --json --jobs 1")
    for _, jobs in ipairs { 2, 3, 50 } do
      assert.equal(alone, (desk.run(0, "sim scenario.lua --runs 43 --json --jobs " .. jobs)))
    end
  end)

  it("gives the fighter who is listed first no edge", function()
    arena.write(arena.MIRROR:gsub("Wild Swing", "Jab") .. "")
    assert.near(
      0.5,
      desk.json(0, "sim scenario.lua --runs 200").versions[1].teams[1].win_rate.value,
      0.1
    )
  end)

  it("compares two versions on the same seeds", function()
    arena.write(arena.ONE_SIDED, "time_limit = 5")
    desk.write { ["strong.lua"] = arena.edited("add = -10", "add = -50") }
    contains(
      desk.squeeze((desk.run(0, "sim scenario.lua --runs 20 --compare strong.lua"))),
      "A: rules.lua",
      "(time up) 20 100.0%",
      "B: strong.lua",
      "Ann wins 0.0% 100.0% +100.0 pts",
      "fight length 5.0s 1.0s -4.0s -4.0 to -4.0 clear"
    )
    arena.write(arena.MIRROR)
    local same = desk.json(0, "sim scenario.lua --runs 20 --compare rules.lua")
    assert.same(same.versions[1], same.versions[2])
    assert.same({ value = 0, low = 0, high = 0 }, same.changes[1].duration)
  end)

  for _, jobs in ipairs { 1, 3 } do
    it("names the first seed with a script error, with " .. jobs .. " jobs", function()
      arena.write(arena.ONE_SIDED, "", 'on("spawned", function() error("broken") end)')
      local out, err = desk.run(1, "sim scenario.lua --seeds 5..30 --jobs " .. jobs)
      contains(out, "Win rates")
      contains(err, "script errors in 26 runs; the first, with --seed 5", "broken")
    end)

    it("stops at an error in the scenario's own code, with " .. jobs .. " jobs", function()
      arena.write(arena.ONE_SIDED .. 'at(1) { run = function() error("broken") end }')
      local _, err = desk.run(1, "sim scenario.lua --runs 100000 --jobs " .. jobs)
      contains(err, "scenario.lua:4: broken", "--seed 1\n")
    end)
  end
end)

describe("gasket merge", function()
  before_each(function()
    desk.open()
    arena.write(arena.MIRROR)
    desk.sh "gasket sim scenario.lua --seeds 1..13 --json >a.json"
  end)
  after_each(desk.close)

  it("makes of the parts what one sim prints", function()
    desk.sh "gasket sim scenario.lua --seeds 14..30 --json >b.json"
    assert.equal(
      desk.run(0, "sim scenario.lua --runs 30 --json"),
      (desk.run(0, "merge b.json a.json --json"))
    )
  end)

  it("refuses parts that overlap, differ or are damaged", function()
    local function refusal(part)
      desk.write { ["b.json"] = part }
      return (select(2, desk.run(1, "merge a.json b.json")))
    end
    contains(
      refusal(desk.run(0, "sim scenario.lua --seeds 13..14 --json")),
      "b.json: seed 13 is also in a.json"
    )
    contains(refusal(desk.read("a.json"):sub(1, 200)), "b.json: not what gasket sim --json prints")
    contains(
      refusal(desk.read("a.json"):gsub('"runs":13', '"runs":"x"')),
      "b.json: its totals are damaged"
    )
    desk.write { ["rules.lua"] = arena.edited("random(40)", "random(41)") }
    contains(
      refusal(desk.run(0, "sim scenario.lua --seeds 20..21 --json")),
      "b.json: played with another scenario or other rules"
    )
  end)
end)

describe("the totals behind sim", function()
  local statistics = require "gasket_cli.sim.statistics"

  local function near(low, high, estimate)
    assert.near(low, estimate.low, 0.0005)
    assert.near(high, estimate.high, 0.0005)
  end

  it("give Wilson's, Student's and the paired intervals", function()
    near(0.4038, 0.5962, statistics.rate(50, 100))
    -- 1 to 5, and 1 to 21, whose t values are 2.776 and 2.086.
    near(1.0371, 4.9629, statistics.mean({ count = 5, sum = 15, squares = 55 }, 1))
    near(8.1756, 13.8244, statistics.mean({ count = 21, sum = 231, squares = 3311 }, 1))
    -- (10 +- 1.96 * sqrt(31 - 100 / 102)) / 102
    near(-0.0072, 0.2033, statistics.paired_change(20, 10, 100))
    assert.same({ value = 4 }, statistics.mean({ count = 1, sum = 4, squares = 16 }, 1))
  end)

  it("do not grow with the number of runs", function()
    desk.open()
    finally(desk.close)
    arena.write(arena.MIRROR)
    local function size(runs)
      return #desk.run(0, "sim scenario.lua --json --runs " .. runs)
    end
    assert.is_true(size(400) < size(50) * 1.25)
  end)
end)

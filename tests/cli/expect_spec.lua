local arena = require "tests.cli.support.arena"
local desk = require "tests.cli.support.desk"

local function contains(text, ...)
  for _, fragment in ipairs { ... } do
    assert.matches(fragment, desk.squeeze(text), 1, true)
  end
end

local function verdicts(results)
  local list = {}
  for index, check in ipairs(results.scenarios[1].checks) do
    list[index] = check.verdict
  end
  return table.concat(list, " ")
end

describe("gasket test", function()
  before_each(desk.open)
  after_each(desk.close)

  it("measures wins, defeats, length and values at a moment", function()
    arena.write(arena.ONE_SIDED .. [[
expect { "Ann", wins = { 1, 1 }, defeated = { max = 0 }, duration = { 9, 9 } }
expect { "Bob", at = 2.5, attributes = { health = { 70, 70 } } }
expect { "Bob", at = 3, attributes = { health = { 60, 60 } } }
expect { "Bob", at = 20, attributes = { health = { 0, 0 } } }
expect { "Bob", attributes = { mana = { min = 50 } }, defeated = { min = 0.8 } }
]])
    local out = desk.run(0, "test scenario.lua --runs 20")
    contains(out, "5 Bob's health at 2.5s 70 70 to 70 70 to 70 ok", "8 passed, 0 failed.")
  end)

  it("measures a fighter's share of damage, and an ability's", function()
    -- Ann's Burn ticks at 1.5 and 2.5, and Cy jabs at 0, 1 and 2.
    arena.write(
      [[
fighter "Ann" { archetype = "Boxer", team = "Red", plan = { "Ignite" } }
fighter "Cy" { archetype = "Boxer", team = "Red", plan = { "Jab" } }
fighter "Bob" { archetype = "Boxer" }
expect { "Ann", damage_share = { 0.2, 0.3 } }
expect { "Red", ability = "Jab", damage_share = { max = 0.7 } }
expect { "Bob", ability = "Jab", damage_share = { max = 0.7 } }
]],
      "time_limit = 2.9"
    )
    local results = desk.json(1, "test scenario.lua --runs 20")
    assert.equal("passed failed failed", verdicts(results))
    local checks = results.scenarios[1].checks
    assert.same({ value = 0.25, low = 0.25, high = 0.25 }, checks[1].measured)
    assert.equal(0.75, checks[2].measured.value)
    assert.is_nil(checks[3].measured)
  end)

  it("gives sim's figures with any number of jobs, and changes no fight", function()
    arena.write(arena.MIRROR)
    local plain = desk.json(0, "sim scenario.lua --runs 40").versions[1]
    arena.write(arena.MIRROR .. [[
expect { "Ann", wins = { 0.1, 0.9 }, duration = { 1, 20 } }
expect { "Ann", at = 1.3, attributes = { health = { 20, 90 } } }
]])
    local results = desk.json(0, "test scenario.lua --runs 40 --jobs 1")
    assert.same(results, (desk.json(0, "test scenario.lua --runs 40 --jobs 2")))
    local checks = results.scenarios[1].checks
    assert.same(plain.teams[1].win_rate, checks[1].measured)
    assert.near(plain.duration.mean.low, checks[2].measured.low, 1e-9)
  end)

  it("splits by seed, and merges to the verdicts of one command", function()
    arena.write(arena.MIRROR .. [[
expect { "Ann", wins = { 0.1, 0.9 }, attributes = { health = { min = 90 } } }
expect { duration = { min = 50 } }
]])
    desk.write { ["torn.lua"] = 'scenario "Torn" { rules = "absent.lua" }' }
    local function test(arguments)
      return (desk.run(1, "test scenario.lua torn.lua --jobs 1 " .. arguments))
    end
    desk.write { a = test "--seeds 1..11 --json", b = test "--seeds 12..30 --json" }
    assert.equal(test "--runs 30 --junit whole.xml", (desk.run(1, "merge b a --junit parts.xml")))
    assert.equal(desk.read "whole.xml", desk.read "parts.xml")
    assert.equal(test "--runs 30 --json", (desk.run(1, "merge a b --json")))
    for problem, part in pairs {
      ["seed 11 is also in"] = test "--seeds 11..12 --json",
      ["c: played with another scenario"] = test "--seeds 40..41 --json --set Bob.health=9",
      ["c: tested other scenarios than a"] = desk.run(1, "test torn.lua --json"),
      ["c: answers another question"] = desk.run(0, "sim scenario.lua --seeds 40..41 --json"),
      ["c: its totals are damaged"] = desk.read("b"):gsub('"last":30', '"last":31'),
    } do
      desk.write { c = part }
      contains(select(2, desk.run(1, "merge a c")), problem)
    end
  end)

  it("merges sums that pass 64 bits", function()
    -- In millionths, each part's squares come to 6.25e18.
    arena.write(
      'fighter "Ann" { attributes = { speed = 500 } }\n'
        .. 'expect { "Ann", attributes = { speed = { 499, 501 } } }',
      "time_limit = 1"
    )
    for name, seeds in pairs { a = "1..25", b = "26..50" } do
      desk.write { [name] = desk.run(0, "test scenario.lua --json --seeds " .. seeds) }
    end
    local whole = desk.json(0, "test scenario.lua --runs 50")
    assert.same(whole, (desk.json(0, "merge a b")))
  end)

  it("writes a report, in which names stay text", function()
    arena.write(arena.ONE_SIDED .. 'expect { "Bob", wins = { min = 0.9 }, duration = { 9, 9 } }')
    desk.write { ["<b>.lua"] = "scenario" }
    desk.run(1, "test scenario.lua '<b>.lua' --runs 20 --report r.html")
    local page = desk.read("r.html"):match "<main>.*</main>"
    contains(
      page,
      "1 passed, 1 failed, 1 scenario with mistakes.",
      ">FAILED<",
      "<div>&lt;b&gt;.lua:"
    )
    assert.not_matches("<b>", page, 1, true)
  end)

  it("says when it cannot tell, which fails only with --strict", function()
    arena.write(arena.MIRROR .. 'expect { "Ann", wins = { 0.45, 0.55 } }')
    contains(desk.run(0, "test scenario.lua --runs 16"), "too few runs")
    assert.is_false(desk.json(1, "test scenario.lua --runs 16 --strict").ok)
    arena.write(arena.ONE_SIDED .. 'expect { "Ann", wins = { 1, 1 }, duration = { 8, 10 } }')
    assert.equal("too_few_runs too_few_runs", verdicts(desk.json(0, "test . --runs 3")))
  end)

  it("goes through a folder, past a broken scenario, and writes JUnit XML", function()
    arena.write(arena.ONE_SIDED)
    desk.sh "mkdir 'my fights' .hidden"
    local header = 'scenario "A <&> \\"B\\"\\1" { rules = "../rules.lua" }\n' .. arena.ONE_SIDED
    desk.write {
      [".hidden/a.lua"] = header .. "oops()",
      ["my fights/a.lua"] = header .. "oops()",
      ["my fights/b.lua"] = header
        .. 'expect { "Ann", wins = { min = 0.99 }, defeated = { 0, 0.5 }, duration = { 1, 2 } }',
    }
    local out, err = desk.run(1, "test . --runs 20 --junit out.xml")
    contains(out, "1 passed, 1 failed, 1 scenario with mistakes, 1 with too few runs")
    contains(err, 'my fights/a.lua:4: unknown name "oops"')
    contains(
      desk.read "out.xml",
      'tests="1" failures="0" errors="1"',
      'name="A &lt;&amp;&gt; &quot;B&quot;\\x01" tests="3" failures="1" errors="0" skipped="1"',
      '<failure message="measured 9s (95% interval 9s to 9s), expected 1s to 2s"/>'
    )
    contains(select(2, desk.run(1, "test . --junit rules.lua")), "will not write a JUnit report")
  end)

  it("fails when there is nothing to test, or a script has an error", function()
    arena.write(arena.ONE_SIDED)
    contains(select(2, desk.run(1, "test .")), ".: nothing to test")
    arena.write(
      arena.ONE_SIDED .. "expect { duration = { 9, 9 } }",
      "",
      'on("spawned", function() error("broken") end)'
    )
    contains(select(2, desk.run(1, "test . --runs 2")), "script errors in 2 runs")
  end)

  for entry, message in pairs {
    ['{ "Ann", wins = { 55, 65 } }'] = 'each end of "wins" must be a share from 0 to 1, not 55',
    ['{ "Ann", wins = 0.5 }'] = '"wins" must be a range',
    ["{ duration = { 9, 3 } }"] = '"duration" must have its lower end first',
    ["{ wins = { 0, 1 } }"] = "name whom it is about first",
    ['"Ann" { wins = { 0, 1 } }'] = "it takes one table",
    ['{ "Anne", wins = { 0, 1 } }'] = 'unknown fighter or team "Anne" (did you mean "Ann"?)',
    ['{ "Ann", damage_share = { 0, 1 } }'] = '"Ann" deals all of its team\'s damage',
    ['{ "Ann", attributes = { helth = { 0, 1 } } }'] = 'unknown attribute "helth"',
    ['{ "Ann", at = 400, attributes = { mana = { 0, 1 } } }'] = '"at" is past the time limit',
  } do
    it("refuses expect " .. entry, function()
      arena.write(arena.ONE_SIDED .. "expect " .. entry)
      contains(desk.run(1, "check scenario.lua"), "scenario.lua:4: expect: " .. message)
    end)
  end
end)

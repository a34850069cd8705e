local arena = require "tests.cli.support.arena"
local desk = require "tests.cli.support.desk"

local RULES = [[
ability "Doubt" { activate = function(cast) cast:wait(5.02) cast.owner:set_team("A") end }
]]

local function outcome(more, settings)
  local crowd = [[
fighter "Ann" { archetype = "Boxer", team = "A", count = 20 }
fighter "Bob" { archetype = "Boxer", team = "B", abilities = { "Doubt" } }
]]
  arena.write(crowd .. more, settings, RULES)
  return desk.json(0, "run scenario.lua").outcome
end

describe("a crowd in which nothing happens", function()
  before_each(desk.open)
  after_each(desk.close)

  it("finds a change of team at the next beat, whatever made it", function()
    local won = { reason = "last_standing", winner = "A", duration = 5.05 }
    assert.same(won, outcome 'at(0) { "Bob", cast = "Doubt" }')
    assert.same(
      won,
      outcome 'at(5.02) { run = function() fight.world:find("Bob"):set_team "A" end }'
    )
    assert.same(
      won,
      outcome [[fighter "Cy" { archetype = "Boxer", team = "A", think = 5.02, plan = {
        { "Jab", when = function(_, bob) if fight.world:time() > 5 then bob:set_team "A" end end },
      } }]]
    )
  end)

  it("still asks a `defeated` function at every beat", function()
    local defeated = 'defeated = function(e) return e.team == "B" and fight.world:time() > 2.01 end'
    assert.equal(
      2.05,
      outcome('fighter "Cy" { archetype = "Boxer", team = "A", count = 1000 }', defeated).duration
    )
  end)
end)

local tune = require "gasket_cli.balance.tune"

describe("tune's --until", function()
  it("takes spaces anywhere, and one unit at most", function()
    local spaced = " Red Team.wins =" .. (" "):rep(500) .. "60 % "
    assert.same({ measure = "Red Team.wins", target = 0.6 }, tune.parse_goal(spaced))
    assert.is_nil((tune.parse_goal "Red.wins=60%%"))
    assert.is_nil((tune.parse_goal "Red.wins=60s"))
  end)
end)

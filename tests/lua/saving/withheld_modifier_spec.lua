local gasket = require "gasket"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "power" { base = 10 }
  attribute "gold" { visible = "owner" }
  effect "Wage" { duration = 9, modifiers = { { "gold", add = { source = "power" } } } }
]]

describe("a live modifier of an attribute that a client may not see", function()
  it("is the same for one who watched its source change as for one who joins afterwards", function()
    local server, early, late = worlds.new(RULES), worlds.new(RULES), worlds.new(RULES)
    local master, feed, mirror = server:spawn(), server:feed(), early:mirror()
    server:spawn():apply("Wage", { source = master })
    assert(mirror:apply(feed:delta()))
    feed:acknowledge(mirror:received())
    master:set_base("power", 25)
    assert(mirror:apply(feed:delta()))
    assert(late:mirror():apply(server:feed():delta()))
    assert.same({}, gasket.diff(early:save(), late:save()))
  end)
end)

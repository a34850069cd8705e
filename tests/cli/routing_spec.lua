local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local RULES = [[
attribute "harm" { meta = true, on_change = function(e, harm)
  local soaked = math.max(math.min(harm, e:get("mana")), 0)
  e:add_base("mana", -soaked)
  e:add_base("health", soaked - harm)
  if e:has("Brittle") and e:get("health") == 0 then e:destroy() end
end }
effect "Zap" { instant = { { "harm", add = 70 } } }
effect "Volley" { instant = function(fx)
  for _ = 1, 3 do fx:change("harm", 80) end
end }
effect "Soothe" { instant = { { "harm", add = -25 } } }
]]

-- Bob has 100 health behind 50 mana.
local function write(actions, tags)
  arena.write(([[
fighter "Ann" { archetype = "Boxer", attributes = { "harm", health = 90 } }
fighter "Bob" { archetype = "Boxer", attributes = { "harm" }, tags = { %s } }
]]):format(tags or "") .. actions, 'damage = "harm", time_limit = 9', RULES)
end

local function totals()
  local rows = desk.json(0, "run scenario.lua").entities
  return { rows[1].damage, rows[1].overkill, rows[2].taken }
end

describe("damage through a meta attribute", function()
  before_each(desk.open)
  after_each(desk.close)

  local ZAPS = 'at(0) { "Ann", apply = "Zap", target = "Bob", every = 1 }'

  it("is overkill where no pool was left to take it", function()
    write(ZAPS)
    assert.same({ 150, 60, 150 }, totals())
    contains(
      desk.run(0, "run scenario.lua --record f.gkr"),
      "takes 10 from Ann's Zap (60 overkill)"
    )
    contains(desk.run(0, "replay f.gkr --damage harm"), "takes 10 from Ann's Zap (60 overkill)")
    assert.equal(60, desk.json(0, "sim scenario.lua --runs 2").versions[1].fighters[1].overkill)
  end)

  it("is shared out hit by hit when several land at once", function()
    write 'at(0) { "Ann", apply = "Volley", target = "Bob" }'
    assert.same({ 150, 90, 150 }, totals())
  end)

  it("is counted when it destroys its target", function()
    write(ZAPS, '"Brittle"')
    assert.same({ 150, 60, 150 }, totals())
  end)

  it("is overhealing when it is a loss that health has no room for", function()
    write 'at(0) { "Ann", apply = "Soothe" }'
    local ann = desk.json(0, "run scenario.lua").entities[1]
    assert.same({ 10, 15 }, { ann.healing, ann.overhealing })
  end)
end)

local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local RULES = [[
print "loaded"
attribute "wisdom" { base = 0 }
effect "Pray" { instant = function(fx) fx:change("health", fx.source:get("wisdom")) end }
effect "Regrow" { duration = 6, period = 3, tick = { { "health", add = 4 } } }
effect "Shell" { duration = 5, absorb = { "health", amount = 9 } }
effect "Sleep" { duration = 5, blocks = {} }
effect "Shift" { instant = { { "health", add = { param = "by" } } } }
effect "Dice" { instant = function(fx) fx:change("health", math.random(-2, 30)) end }
ability "Prayer" { cooldown = 9, activate = function(cast)
  cast:wait(1)
  cast:apply("Pray", cast.target)
end }
ability "Renew" { cooldown = 9, applies = "Regrow" }
ability "Ward" { cooldown = 9, applies = "Shell" }
ability "Lullaby" { cooldown = 9, applies = { "Cure", "Sleep" } }
ability "Tonic" { cooldown = 9, applies = "Dice" }
ability "Nudge" { cooldown = 9, activate = function(cast)
  cast:apply("Shift", cast.target, { params = { by = cast.params.by } })
end }
ability "Drain" { cooldown = 9, activate = function(cast)
  cast:apply("Wound", cast.target)
  cast:apply("Cure", cast.owner)
end }
ability "Salve" { cooldown = 9, applies = "Cure",
  can_activate = function(me, target) return me:relation(target) == "ally" end }
]]

local function write(plan, more)
  arena.write(([[
fighter "Ann" { archetype = "Boxer", team = "Red", attributes = { wisdom = 7 }, plan = { %s },
  abilities = { "Prayer", "Renew", "Ward", "Lullaby", "Tonic", "Nudge", "Drain", "Salve" } }
fighter "Cy" { archetype = "Boxer", team = "Red", attributes = { health = 20 } }
fighter "Bob" { archetype = "Boxer" }
]]):format(plan) .. (more or ""), "time_limit = 2", RULES)
end

local function targets()
  local list = {}
  for _, event in ipairs(desk.json(0, "run scenario.lua").events) do
    list[#list + 1] = event.kind == "cast" and event.ability .. " " .. event.target or nil
  end
  return list
end

describe("a step with no target, for an ability with none", function()
  before_each(desk.open)
  after_each(desk.close)

  it("goes to the weakest ally if it only heals or shields", function()
    write('"Prayer", "Renew", "Ward", "Salve"', 'at(0.5) { "Ann", cast = "Mend" }')
    assert.same({ "Prayer Cy", "Renew Cy", "Ward Cy", "Salve Cy", "Mend Cy" }, targets())
  end)

  it("goes to the enemy if it can do any harm, or if the step says so", function()
    write '"Lullaby", "Tonic", "Drain", { "Ward", target = "enemy" }'
    assert.same({ "Lullaby Bob", "Tonic Bob", "Drain Bob", "Ward Bob" }, targets())
  end)

  it("is judged with its params", function()
    write('{ "Nudge", params = { by = 5 } }')
    assert.same({ "Nudge Cy" }, targets())
    write '{ "Nudge", params = { by = -5 } }'
    assert.same({ "Nudge Bob" }, targets())
  end)

  it("counts as healing in every run, and is pointed out", function()
    write '"Prayer"'
    local figures = desk.json(0, "sim scenario.lua --runs 16 --jobs 2")
    assert.equal(7, figures.versions[1].fighters[1].healing)
    local out, err = desk.run(0, "check scenario.lua")
    contains(out .. err, 'scenario.lua:2: warning: "Prayer" names no target and only helps')
    assert.equal(1, select(2, desk.run(0, "run scenario.lua"):gsub("loaded", "")))
  end)
end)

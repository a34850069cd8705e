local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

local RULES = [[
attribute "haste" {}
effect "Dazed" { duration = 0.33, blocks = {} }
effect "Exposed" { duration = 9, grants = { "State.Exposed" } }
effect "Trickle" { duration = 9, period = 0.37, tick = { { "mana", add = 10 } } }
effect "Inspired" { duration = 9, abilities = { "Encore" } }
local function channel(cast) cast:wait(1.1 / (1 + cast.owner:get("haste") / 100)) end
ability "Chant" { tags = { "Spell" }, blocks = { "Spell" }, activate = channel }
ability "Hymn" { tags = { "Spell" }, blocks = { "Spell" }, activate = channel }
ability "Kick" { cooldown = 0.7 }
ability "Sweep" { global_cooldown = 0.6 }
ability "Poke" {}
ability "Encore" { cooldown = 9 }
ability "Lesson" { cooldown = 9 }
ability "Spend" { cost = { mana = 20 } }
ability "Taunt" { cooldown = 9, activate = function(cast)
  cast:wait(0.13)
  cast:apply("Exposed", cast.target)
end }
ability "Rally" { cooldown = 9, activate = function(cast)
  cast:wait(0.21)
  cast.target:set_cooldown("Kick", 0)
end }
ability "Brace" { target = "self", cooldown = 9 }
ability "Soothe" { target = "ally", cooldown = 9, applies = "Cure" }
]]

local function write(ann, seconds, others)
  local body = 'fighter "Ann" { archetype = "Boxer", team = "Red", %s }\n'
    .. 'fighter "Bob" { archetype = "Boxer" }\n%s'
  arena.write(body:format(ann, others or ""), "time_limit = " .. seconds, RULES)
end

local function casts(ability, field)
  local found = {}
  for _, event in ipairs(desk.json(0, "run scenario.lua").events) do
    if event.kind == "cast" and event.who == "Ann" and event.ability == ability then
      found[#found + 1] = field and event[field] or ("%g"):format(event.time)
    end
  end
  return table.concat(found, " ")
end

local function knows(...)
  local list = '{ "' .. table.concat({ ... }, '", "') .. '" }'
  return "abilities = " .. list .. ", plan = " .. list
end

describe("a plan", function()
  before_each(desk.open)
  after_each(desk.close)

  local FANS = 'fighter "Fan" { archetype = "Boxer", count = 20 }\n'
  for size, crowd in pairs { few = "", many = FANS } do
    describe("among " .. size, function()
      it("goes on as a cast ends, so that haste counts in full", function()
        write(knows "Chant" .. ", attributes = { haste = 25 }", 3, crowd)
        assert.equal("0 0.88 1.76 2.64", casts "Chant")
      end)

      it("goes on as a cooldown or the global one ends, on the fighter's own clock", function()
        write(knows "Kick", 2.2, crowd)
        assert.equal("0 0.7 1.4 2.1", casts "Kick")
        write(
          knows "Sweep",
          1,
          crowd .. 'at(0) { "Ann", run = function(me) me:set_time_scale(2) end }'
        )
        assert.equal("0 0.3 0.6 0.9", casts "Sweep")
      end)

      it("goes on as an effect ends or a cost can be paid", function()
        write(knows "Kick" .. ', effects = { "Dazed" }', 1, crowd)
        assert.equal("0.33", casts "Kick")
        write(knows "Spend" .. ', effects = { "Trickle" }, attributes = { mana = 0 }', 2, crowd)
        assert.equal("0.74 1.48", casts "Spend")
      end)

      it("goes on as the target gains a tag", function()
        local plan = 'plan = { { "Kick", when_target = "State.Exposed" }, "Taunt" }'
        write('abilities = { "Kick", "Taunt" }, ' .. plan, 0.5, crowd)
        assert.equal("0.13", casts "Kick")
      end)

      it("is paced by think where nothing else holds a step back", function()
        write(knows("Kick", "Poke") .. ", think = 0.5", 1.2, crowd)
        assert.equal("0 0.5 1", casts "Poke")
        assert.equal("0 0.7", casts "Kick")
      end)

      it("asks a function of the clock at each think", function()
        local late = "when = function() return fight.world:time() > 0.6 end"
        write('plan = { { "Jab", ' .. late .. " } }", 1, crowd)
        assert.equal("0.75", casts "Jab")
      end)
    end)
  end

  it("sees a change that has no notice", function()
    local pal = 'fighter "Pal" { team = "Red", abilities = { "Rally" },'
      .. ' plan = { { "Rally", target = "Ann" } } }'
    write(knows "Kick", 0.5, pal)
    assert.equal("0 0.21", casts "Kick")
  end)

  it("rolls a chance once in a think, however often it is looked at", function()
    local ticking = 'at(0) { say = "tick", every = 0.1 }'
    write('think = 1, abilities = { "Poke" }, plan = { { "Poke", chance = 0.25 } }', 399, ticking)
    local times = casts "Poke"
    assert.not_matches(".", times, 1, true)
    assert.near(100, select(2, times:gsub("%d+", "")), 30)
  end)

  it("gives a step with a chance its share of the casts that end between thinks", function()
    write('abilities = { "Hymn", "Chant" }, plan = { { "Hymn", chance = 0.5 }, "Chant" }', 440)
    assert.near(200, select(2, casts("Hymn"):gsub("[%d.]+", "")), 35)
  end)

  it("aims by the ability's target", function()
    local pal = 'fighter "Pal" { archetype = "Boxer", team = "Red", attributes = { health = 5 } }'
    write(
      'abilities = { "Brace", "Soothe" }, plan = { "Soothe", { "Brace", when = '
        .. "function(me, target) return me == target end } }",
      1,
      pal
    )
    assert.equal("Pal", casts("Soothe", "target"))
    assert.equal("0", casts "Brace")
  end)

  it("may not name an ability that the fighter can never have", function()
    write('plan = { "Jab", "Lesson" }', 1)
    contains(
      desk.run(1, "check scenario.lua"),
      'scenario.lua:2: fighter "Ann": its plan has "Lesson", which it lacks and nothing grants'
    )
    write('plan = { "Lesson" }', 1, 'at(0.3) { "Ann", run = function(me) me:grant("Lesson") end }')
    assert.equal("0.3", casts "Lesson")
    write('plan = { "Encore" }', 1, 'at(0.4) { "Ann", apply = "Inspired" }')
    assert.equal("0.4", casts "Encore")
    assert.not_matches("could not", (desk.run(0, "run scenario.lua")))
    write('plan = { "Encore" }', 1)
    contains(
      desk.run(0, "run scenario.lua"),
      "Ann could not cast Encore: it does not have it (once)."
    )
  end)

  it("counts each wait for a cost once", function()
    write(knows "Spend" .. ', effects = { "Trickle" }, attributes = { mana = 0 }', 2)
    contains(desk.run(0, "run scenario.lua -q"), "Ann could not cast Spend: no mana (3 times).")
    local said = "Ann could not cast Spend: no mana (3 times a fight)."
    contains(desk.run(0, "sim scenario.lua --runs 16 --jobs 2 --report r.html"), said)
    contains(desk.read "r.html", said)
    local counted = { { ability = "Spend", reason = "cost", attribute = "mana", count = 3 } }
    assert.same(counted, desk.json(0, "run scenario.lua").entities[1].refusals)
    assert.same(counted, desk.json(0, "sim scenario.lua --runs 2").versions[1].fighters[1].refusals)
  end)
end)

describe("what is wasted", function()
  before_each(desk.open)
  after_each(desk.close)

  it("includes a heal on an enemy, even one at full health", function()
    write('plan = { { "Mend", target = "enemy" } }', 1, 'at(0.5) { "Bob", apply = "Wound" }')
    local ann = desk.json(0, "run scenario.lua").entities[1]
    assert.same({ 0, 0, 10 }, { ann.healing, ann.overhealing, ann.enemy_healing })
    contains(
      desk.run(0, "sim scenario.lua --runs 2"),
      "Ann healed an enemy with Mend, by 10 a fight"
    )
    write('plan = { { "Mend", target = "enemy" } }', 1)
    contains(desk.run(0, "run scenario.lua -q"), "Ann healed an enemy with Mend, by 0,")
  end)

  it("is left out of the inspector's healing meter", function()
    write(
      'plan = { { "Mend", target = "enemy" } }',
      1,
      'at(0) { "Bob", apply = "Wound" }\nat(0.5) { "Bob", apply = "Wound" }\n'
        .. 'at(0.6) { "Bob", apply = "Cure" }'
    )
    local seen = require "tests.cli.support.inspection" { file = desk.folder .. "/scenario.lua" }
    local rows = seen:get("meters", { kind = "healing" }).rows
    assert.same({ 1, 10 }, { #rows, rows[1].total })
  end)

  it("is shown as overkill and overhealing in the log, the tables, JSON and reports", function()
    arena.write [[
fighter "Ann" { archetype = "Boxer", attributes = { health = 96 },
  plan = { { "Mend", target = "self" }, "Jab" } }
fighter "Bob" { archetype = "Boxer", attributes = { health = 13 } }
]]
    local log = desk.squeeze(desk.run(0, "run scenario.lua --report r.html"))
    contains(log, "heals 4 from Mend (11 overhealing)")
    contains(log, "gains nothing from Mend (15 overhealing)")
    contains(log, "takes 3 from Ann's Jab (7 overkill)")
    contains(log, "healing overkill overhealing effects\n Ann standing 100/100 50/50 13 0 4 7 26")
    contains(desk.read "r.html", "13 (100%), 7 overkill")
    contains(desk.read "r.html", "+4, 26 overhealing")
    local fight, cuts = desk.json(0, "run scenario.lua"), {}
    for _, event in ipairs(fight.events) do
      cuts[#cuts + 1] = event.overhealing or event.overkill and -event.overkill
    end
    assert.same({ 11, 15, -7 }, cuts)
    local ann = desk.json(0, "sim scenario.lua --runs 2").versions[1].fighters[1]
    assert.same({ 7, 26, 7 }, { ann.overkill, ann.overhealing, ann.abilities[1].overkill })
    contains(desk.squeeze(desk.run(0, "sim scenario.lua --runs 2")), "Jab 2.0 13.0 100.0% - 7.0 -")
  end)
end)

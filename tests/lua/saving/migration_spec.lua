local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

local OLD = [[
  attribute "health" { base = 100 }
  attribute "speed" { base = 10 }
  effect "Burn" { duration = 10, period = 1, stacking = { limit = 5 },
    tick = { { "health", add = -1 } }, modifiers = { { "speed", add = -1 } } }
  effect "Glow" { duration = math.huge, grants = { "State.Lit" } }
  effect "Gift" { duration = 30, modifiers = { { "health", add = { source = "speed" } } } }
  ability "Torch" { cooldown = 8, activate = function(cast) cast:hold "Glow" cast:wait(5) end }
  archetype "Orc" { attributes = { "health", "speed" }, abilities = { "Torch" }, tags = { "Old" } }
]]

-- The old rules with each piece of text replaced by the next.
local function edited(...)
  local rules, edits = OLD, { ... }
  for index = 1, #edits, 2 do
    local count
    rules, count = rules:gsub(edits[index]:gsub("%p", "%%%0"), edits[index + 1])
    assert(count > 0, edits[index])
  end
  return rules
end

describe("a save from older rules", function()
  local world, orc

  before_each(function()
    world = worlds.new(OLD)
    orc = world:spawn("Orc", { name = "orc" })
    orc:apply("Burn", { stacks = 4 })
    orc:set_modifier("boots", { "speed", add = 2 })
    assert(orc:activate "Torch")
    local giver = world:spawn("Orc", { attributes = { speed = 77 } })
    orc:apply("Gift", { source = giver })
    giver:destroy()
    world:update(2.5)
  end)

  local EDITS = {
    ["new numbers"] = edited("add = -1", "add = -2", "period = 1", "period = 2"),
    ["a new snapshot"] = edited(
      '"speed", add = -1',
      '"speed", add = { target = "speed", scale = -0.125, snapshot = true }'
    ),
    ["an ability that has lost its script"] = edited(
      "activate = function",
      "on_end = function",
      'cast:hold "Glow" cast:wait(5)',
      ""
    ),
    ["new defaults"] = edited("base = 100", "base = 300", "base = 10 ", "base = 30 "),
    ["a lower stack limit"] = edited("limit = 5", "limit = 2"),
    ["a timer for each stack"] = edited("limit = 5", 'duration = "independent"'),
    ["an effect that no longer ticks"] = edited(
      "period = 1,",
      "",
      'tick = { { "health", add = -1 } },',
      ""
    ),
    ["an effect that is now inhibited"] = edited(
      "duration = 10,",
      'duration = 10, active_when = "Dry",'
    ),
    ["an archetype that gained things"] = edited(
      '"health", "speed" }, abilities = { "Torch" }, tags = { "Old" } }',
      '"health", "speed", rage = 3 }, abilities = { "Torch", "Roar" }, tags = { "Old", "New" } }'
        .. ' attribute "rage" {} ability "Roar" {}'
    ),
    ["renamed definitions"] = edited(
      '"speed"',
      '"pace"',
      "base = 10 ",
      'base = 10, renamed_from = "speed" ',
      'effect "Burn" {',
      'effect "Blaze" { renamed_from = "Burn",',
      '"Torch"',
      '"Lamp"',
      "cooldown = 8",
      'cooldown = 8, renamed_from = "Torch"',
      '"Orc" {',
      '"Goblin" { renamed_from = "Orc",'
    ),
  }
  for name, rules in pairs(EDITS) do
    it("ends up as a reload does under " .. name, function()
      local fresh = helpers.moved(world, rules)
      assert(world:load_rules("rules.lua", rules))
      assert.equal(world:hash(), fresh:hash())
      world:update(20)
      fresh:update(20)
      assert.equal(world:hash(), fresh:hash())
    end)
  end

  it("follows a new default only where the base was still the old one", function()
    orc = helpers.moved(world, EDITS["new defaults"]):find "orc"
    assert.same({ 92, 30 }, { orc:base "health", orc:base "speed" })
  end)

  it("does not give back what the entity lost of its archetype", function()
    orc:remove_tag "Old"
    orc = helpers.moved(world, EDITS["an archetype that gained things"]):find "orc"
    assert.same({ "New", "State.Lit" }, orc:tags())
    assert.equal(3, orc:get "rage")
  end)

  it("follows a redirected tag", function()
    local rules = edited('{ "Old" }', "{}")
      .. 'tags { "State.Lit", "New", redirects = { Old = "New" } }'
    assert.same({ "New", "State.Lit" }, helpers.moved(world, rules):find("orc"):tags())
  end)

  it("starts a passive that the archetype has gained", function()
    local rules = edited('{ "Torch" }', '{ "Torch", "Thorns" }')
      .. 'ability "Thorns" { trigger = "granted", applies = { "Glow" } }'
    orc = helpers.moved(world, rules):find "orc"
    assert.equal(2, orc:tag_count "State.Lit")
  end)

  it("loses a cast whose script no longer matches its journal", function()
    local fresh = helpers.moved(world, edited('cast:hold "Glow"', 'cast:cue "Cue.Spark"'))
    local log = events.record(fresh, { "ability_ended" })
    fresh:update(5)
    worlds.reported(fresh, "Torch")
    assert.same({ "ability_ended Torch lost" }, log:take())
    assert.is_false(fresh:find("orc"):has "State.Lit")
  end)

  it("still opens when made after a reload took its archetype and a condition away", function()
    assert(world:load_rules("rules.lua", OLD .. 'condition "wet" (function() return true end)'))
    orc:set_modifier("mud", { "speed", add = -3, when = { condition = "wet" } })
    local rules = OLD:gsub('archetype "Orc".*', "")
    check.contains(select(2, worlds.new(rules):restore(world:save())), '"Orc"', '"wet"')
    assert(world:load_rules("rules.lua", rules))
    assert.equal(world:hash(), helpers.moved(world, rules):hash())
  end)

  it("is unchanged by a restore after an attribute was defined during play", function()
    world:spawn()
    world:define("attribute", "luck", { base = 7 })
    local hash = world:hash()
    assert(world:restore(world:save()))
    assert.equal(hash, world:hash())
  end)

  describe("that names definitions which are gone", function()
    local rules = [[
      attribute "health" { base = 100 }
      effect "Glow" { duration = math.huge, grants = { "State.Lit" } }
      archetype "Orc" { attributes = { "health" } }
    ]]

    it("is refused, naming each", function()
      local fresh = worlds.new(rules)
      local hash = fresh:hash()
      local report, message = fresh:restore(world:save())
      assert.is_nil(report)
      check.contains(message, 'attribute "speed"', 'effect "Burn"', 'ability "Torch"', "drop")
      assert.equal(hash, fresh:hash())
    end)

    it("can drop them, with what they held", function()
      local fresh, report = helpers.moved(world, rules, { missing = "drop" })
      check.contains(table.concat(report.warnings, "\n"), '"speed"', '"Burn"', '"Torch"')
      orc = fresh:find "orc"
      assert.same({ "health" }, orc:attributes())
      assert.same({}, events.names(orc:effects()))
      assert.same({}, orc:casts())
      assert.equal(92, orc:get "health")
    end)
  end)

  describe("whose archetype has gone", function()
    local rules = OLD:gsub('archetype "Orc".*', 'attribute "luck" {}')

    it("is refused, as is an entity's record", function()
      local fresh = worlds.new(rules)
      check.contains(select(2, fresh:restore(world:save())), 'archetype "Orc"', "drop")
      check.contains(select(2, fresh:import(orc:export())), 'archetype "Orc"')
      assert.same({}, fresh:entities())
    end)

    it("can drop it, and the entity keeps just what it had", function()
      local fresh, report = helpers.moved(world, rules, { missing = "drop" })
      check.contains(table.concat(report.warnings, "\n"), 'archetype "Orc"')
      for _, loaded in ipairs { fresh, (helpers.moved(fresh, rules)) } do
        orc = loaded:find "orc"
        assert.same({ "health", "speed" }, orc:attributes())
        assert.same({ "Old", "State.Lit" }, orc:tags())
        assert.same(
          { 92 + 77, 8, 5.5 },
          { orc:get "health", orc:get "speed", (orc:cooldown "Torch") }
        )
      end
    end)
  end)

  it("is refused where an attribute's values no longer fit its type", function()
    local before = worlds.new [[attribute "rank" { base = 3 }]]
    before:spawn(nil, { name = "orc" })
    local after = worlds.new [[attribute "rank" { type = "string", base = "low" }]]
    check.contains(select(2, after:restore(before:save())), 'attribute "rank"', "type")
    assert(after:restore(before:save(), { missing = "drop" }))
    assert.equal("low", after:find("orc"):get "rank")
  end)
end)

describe("an attribute saved under older rules", function()
  it("takes its default once it is no longer derived", function()
    local world = worlds.new [[attribute "might" { base = 10 }
      attribute "load" { derive = { from = "might", scale = 30 } }]]
    world:spawn(nil, { name = "ox" })
    local later = helpers.moved(world, [[attribute "might" {} attribute "load" { base = 250 }]])
    assert.equal(250, later:find("ox"):get "load")
  end)

  it("is not merged into another without a word", function()
    local world = worlds.new [[attribute "coins" { base = 4 } attribute "gems" {}]]
    world:spawn(nil, { name = "ox", attributes = { coins = 6, gems = 5 } })
    for rules, kept in pairs {
      ['attribute "wealth" { renamed_from = { "coins", "gems" } }'] = { "wealth", 6, "gems" },
      ['attribute "gems" { renamed_from = "coins" }'] = { "gems", 5, "coins" },
    } do
      check.contains(select(2, worlds.new(rules):restore(world:save())), kept[3], "as well")
      local later, report = helpers.moved(world, rules, { missing = "drop" })
      check.contains(report.warnings[1], kept[3])
      assert.equal(kept[2], later:find("ox"):get(kept[1]))
    end
  end)
end)

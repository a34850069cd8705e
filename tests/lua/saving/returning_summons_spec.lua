local gasket = require "gasket"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 1000 }
  attribute "armor" {}
  effect "Gash" { duration = 20, period = 1, tick = { { "health", add = -7 } },
    stacking = { by = "source", limit = 1 } }
  effect "Scald" { duration = math.huge, period = 1, tick = { { "health", add = -5 } } }
  effect "Steam" { duration = math.huge,
    aura = { effect = "Scald", linger = 2, area = { radius = 3, who = "enemy" } } }
  effect "Fury" { duration = math.huge,
    intercept_dealt = { health = function(_, amount) return 3 * amount end },
    on_dealt = function(fx) fx.target.params.procs = (fx.target.params.procs or 0) + 1 end }
  missile "Cloud" { speed = 0.01, range = 20, who = "ally" }
  archetype "Geyser" { effects = "Steam" }
  archetype "Snare" {}
  archetype "Hound" { attributes = { "health" } }
]]

local function new_world()
  local world = gasket.world()
  assert(world:load_rules("rules.lua", RULES))
  world:on("error", error)
  return world
end

describe("a summon with no name", function()
  local world, hero, foe
  before_each(function()
    world = new_world()
    hero = world:spawn(nil, { name = "hero", team = "a", position = { 0, 0 } })
    foe = world:spawn(nil, { name = "foe", team = "b", position = { 10, 0 } })
  end)

  local function find_both()
    hero, foe = world:find "hero", world:find "foe"
  end

  local function restore()
    local hash = world:hash()
    assert(world:restore(world:save()))
    assert.equal(hash, world:hash())
    find_both()
  end

  -- Takes out an entity or a list, and returns the function that brings it back.
  local function leave(who)
    local bytes
    if type(who) == "table" and who[1] then
      bytes = world:export(who)
      world:withdraw(who)
    else
      bytes = who:export()
      who:withdraw()
    end
    return function()
      local back = assert(world:import(bytes))
      find_both()
      return back
    end
  end

  local function lost()
    return 1000 - foe:get "health"
  end

  describe("stacks with what it left", function()
    local hound
    before_each(function()
      hound = hero:summon "Hound"
      foe:apply("Gash", { source = hound })
    end)

    local function assert_one_gash(source)
      assert.equal(source, foe:effects()[1].source)
      foe:apply("Gash", { source = source })
      world:update(1)
      assert.same({ 1, 7 }, { #foe:effects(), lost() })
    end

    it("when the victim returns", function()
      leave(foe)()
      assert_one_gash(hound)
    end)

    it("when it returns alone", function()
      assert_one_gash(leave(hound)())
    end)

    it("when both were away, across a save and a rollback", function()
      local foe_returns = leave(foe)
      restore()
      local snapshot = world:snapshot()
      hero:group()[2]:destroy()
      assert(world:rollback(snapshot))
      local hero_returns = leave(hero:group())
      foe_returns()
      restore()
      hero_returns()
      assert_one_gash(hero:group()[2])
      assert.equal(hero, foe:effects()[1].credit)
    end)

    it("but not with what its twin, its clone or a copy of it left", function()
      local others = { hero:summon "Hound", hound:clone(), (world:import(hound:export())) }
      for _, other in ipairs(others) do
        foe:apply("Gash", { source = other })
      end
      leave(foe)()
      table.insert(others, 1, hound)
      for i, source in ipairs(others) do
        foe:apply("Gash", { source = source })
        assert.equal(source, foe:effects()[i].source)
      end
      assert.equal(4, #foe:effects())
    end)
  end)

  it("is not taken for one with the same id and birthday in an earlier world", function()
    local function visit(hero_record)
      world = new_world()
      return assert(world:import(hero_record)):summon "Hound"
    end
    local first, victim = visit(hero:export()), foe:export()
    foe = assert(world:import(victim))
    foe:apply("Gash", { source = first })
    world:update(1)
    local id, wounded = first.id, foe:export()
    assert.equal(id, visit(first.owner:export()).id)
    assert.is_nil(assert(world:import(wounded)):effects()[1].source)
  end)

  it("finds its ledger entries and its own summons again", function()
    local hound = hero:summon "Hound"
    local pup = hound:summon "Hound"
    foe:set_modifier("bite", { "armor", add = -1, source = hound })
    hound = leave(hound)()
    assert.equal(hound, pup.owner)
    assert.equal(hero, foe:apply("Gash", { source = pup }).credit)
    assert.equal(hound, foe:modifiers("armor")[1].source)
  end)

  describe("acts for its owner after it is gone", function()
    local snare
    before_each(function()
      hero:apply "Fury"
      snare = hero:summon("Snare"):summon "Snare"
      foe:apply("Gash", { source = snare })
    end)

    local function assert_furious()
      restore()
      world:update(2)
      assert.same({ 42, 2 }, { lost(), hero.params.procs })
    end

    for _, name in ipairs { "hero", "foe" } do
      it("when the " .. name .. " returns", function()
        snare:destroy()
        leave(world:find(name))()
        assert_furious()
      end)
    end

    it("when it went while its owner was away", function()
      local returns = leave(hero)
      snare:destroy()
      returns()
      assert_furious()
    end)

    it("unless it had attributes", function()
      foe:effects()[1]:remove()
      local hound = hero:summon "Hound"
      foe:apply("Gash", { source = hound })
      hound:destroy()
      leave(hero)()
      world:update(2)
      assert.same({ 14 }, { lost(), hero.params.procs })
    end)
  end)

  for holder, start in pairs {
    ["a summon"] = function()
      hero:summon("Geyser", { position = { 10, 0 } })
    end,
    ["its owner"] = function()
      hero:move_to { 9, 0 }
      hero:apply "Steam"
    end,
    ["a missile"] = function()
      hero:launch("Cloud", { 30, 0 }, { from = { 10, 0 } }):apply "Steam"
    end,
  } do
    describe("renews what lingers of the aura of " .. holder, function()
      before_each(function()
        start()
        world:update(0.5)
      end)

      local function assert_one_scald()
        restore()
        world:update(3.5)
        assert.same({ 1, 20 }, { #foe:effects "Scald", lost() })
      end

      it("when the group returns", function()
        for _ = 1, 3 do
          leave(hero:group())()
          assert.equal(1, #foe:effects "Scald")
        end
        assert_one_scald()
      end)

      it("from the same source", function()
        local source = foe:effects()[1].source
        foe:move_to { 20, 0 }
        foe:move_to { 10, 0 }
        assert.equal(source, foe:effects()[1].source)
        assert_one_scald()
      end)

      it("when the victim stepped out, left, and is back in", function()
        foe:move_to { 20, 0 }
        leave { foe }()
        foe:move_to { 10, 0 }
        assert_one_scald()
      end)

      it("and lets it run out on one who has gone", function()
        local returns = leave(hero:group())
        foe:move_to { 20, 0 }
        returns()
        world:update(3)
        assert.same({ 0, 10 }, { #foe:effects "Scald", lost() })
      end)
    end)
  end

  it("keeps the ticks of an aura that returns in a record", function()
    local second = world:spawn(nil, { team = "b", position = { 11, 0 } })
    local geyser = hero:summon("Geyser", { position = { 10, 0 } })
    world:update(0.5)
    leave(geyser)()
    world:update(3.5)
    assert.same({ 20, 980 }, { lost(), second:get "health" })
  end)
end)

local gasket = require "gasket"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 1000 }
  attribute "power" { base = 100 }
  attribute "armor" {}
  effect "Hit" { tags = "Fire",
    instant = { { "health", add = { source = "power", scale = -0.1 } } } }
  effect "ByHook" { instant = { { "health", add = function(fx)
    return -(fx.source:get "power" + fx:read_source "power") / 10
  end } } }
  effect "Dot" { duration = 6, period = 1,
    tick = { { "health", add = { source = "power", scale = -0.1 } } } }
  effect "Glow" { duration = math.huge,
    modifiers = { { "armor", add = { source = "power", snapshot = false } } } }
  effect "Burn" { duration = math.huge, period = 1, tick = { { "health", add = -10 } } }
  effect "Flames" { duration = math.huge,
    aura = { effect = "Burn", area = { radius = 3, who = "enemy" } } }
  effect "Wrath" { duration = math.huge,
    intercept_dealt = { health = function(_, amount) return 2 * amount end },
    on_dealt = function(fx, hit)
      fx.target.params.procs = (fx.target.params.procs or 0) + 1
      fx.target.params.by = hit.source and hit.source.archetype
    end }
  effect "Once" { duration = math.huge, uses = { count = 1, on = "dealt" },
    intercept_dealt = { health = function(_, amount) return 3 * amount end } }
  effect "Brief" { duration = 9 }
  missile "Bolt" { speed = 10, range = 20, applies = "Hit" }
  missile "Balm" { speed = 10, range = 20, who = "ally", applies = "Hit" }
  missile "Egg" { speed = 10, who = "target",
    on_end = function(m) m:summon("Bare", { name = "hatched" }) end }
  ability "Shoot" { trigger = "granted", activate = function(cast)
    while true do
      cast:wait(1)
      cast:apply("Hit", world:find "foe")
    end
  end }
  ability "Strike" { target = "enemy", applies = "Hit" }
  archetype "Pool" { effects = "Flames" }
  archetype "Bare" {}
  archetype "Totem" { abilities = "Shoot" }
  archetype "Wolf" { attributes = { "health" }, effects = "Brief" }
]]

local function new_world()
  local world = gasket.world()
  assert(world:load_rules("rules.lua", RULES))
  world:on("error", error)
  return world
end

local function lost(e)
  return 1000 - e:get "health"
end

describe("a summon and its owner", function()
  local world, hero, foe
  before_each(function()
    world = new_world()
    hero = world:spawn(nil, { name = "hero", team = "a", position = { 0, 0 } })
    foe = world:spawn(nil, { name = "foe", team = "b", position = { 10, 0 } })
  end)

  local function restore()
    local hash = world:hash()
    assert(world:restore(world:save()))
    assert.equal(hash, world:hash())
    hero, foe = world:find "hero", world:find "foe"
  end

  for _, team in ipairs { "wild", false } do
    describe(team and "in a free-for-all" or "with no team", function()
      local pet, cub
      local others = team and "enemy" or "neutral"
      before_each(function()
        world:set_relation("wild", "wild", "enemy")
        hero:set_team(team or nil)
        foe:set_team(team or nil)
        pet = hero:summon(nil, { position = { 2, 0 } })
        cub = pet:summon(nil, { position = { 4, 0 } })
      end)

      it("are allies, down the chain", function()
        assert.same(
          { "ally", "ally", "ally", others },
          { hero:relation(pet), cub:relation(hero), pet:relation(cub), cub:relation(foe) }
        )
        assert.same({ hero, pet, cub }, world:select { around = hero, who = "ally" })
        assert.same({ foe }, world:select { around = cub, who = others, limit = 1 })
        hero:grant "Strike"
        assert.equal("target", select(2, hero:activate("Strike", { target = pet })))
      end)

      it("are allies to each other's missiles", function()
        hero:launch("Bolt", { 20, 0 })
        world:update(2)
        assert.same({ 0, 0, team and 10 or 0 }, { lost(pet), lost(cub), lost(foe) })
        hero:launch("Balm", { 20, 0 })
        world:update(2)
        assert.equal(10, lost(pet))
      end)

      it("are not once one has changed sides", function()
        pet:set_team "b"
        assert.equal(others, hero:relation(pet))
      end)
    end)
  end

  it("stay allies through a logout", function()
    world:set_relation("a", "a", "enemy")
    local pool = hero:summon "Pool"
    local cub = hero:summon(nil):summon(nil)
    local record = hero:export()
    hero:withdraw()
    hero = assert(world:import(record))
    world:update(2)
    assert.same({ 0, 0 }, { lost(hero), lost(cub) })
    assert.equal(hero, pool.owner)
    assert.equal(4, #hero:group())
    assert.equal(hero, hero:group()[1])
    restore()
    assert.equal(4, #assert(new_world():import(world:export(hero:group()))):group())
  end)

  it("deal as one, if the summon has no attributes", function()
    hero:apply "Wrath"
    hero:summon("Bare"):summon("Pool", { position = { 10, 0 }, duration = 4 })
    world:update(2)
    restore()
    world:update(3)
    assert.same({ 80, 4 }, { lost(foe), hero.params.procs })
    foe:apply("Hit", { source = hero:summon "Bare" })
    assert.same({ 100, "Bare" }, { lost(foe), hero.params.by })
  end)

  it("deal apart if it has some, or hits its owner", function()
    hero:apply "Wrath"
    foe:apply("Hit", { source = hero:summon "Wolf" })
    hero:apply("Hit", { source = hero:summon "Bare" })
    assert.same({ 10, 10 }, { lost(foe), lost(hero), hero.params.procs })
  end)

  it("spend the owner's uses", function()
    local trap = hero:summon "Bare"
    hero:apply "Once"
    foe:apply("Hit", { source = trap })
    foe:apply("Hit", { source = trap })
    assert.equal(40, lost(foe))
  end)

  it("still deal as one in what outlasts the summon", function()
    hero:set_base("power", 300)
    hero:apply "Wrath"
    local trap = hero:summon "Bare"
    foe:apply("Dot", { source = trap })
    foe:apply("Hit", { source = trap, delay = 1 })
    trap:launch("Bolt", foe)
    trap:destroy()
    world:update(0.5)
    restore()
    world:update(6)
    assert.same({ 8 * 60, 8 }, { lost(foe), hero.params.procs })
  end)

  it("share what the summon lacks, up to its last wait, at any step size", function()
    hero:set_base("power", 300)
    for _, steps in ipairs { 1, 20 } do
      local before, totem = lost(foe), hero:summon("Totem", { duration = 3 })
      for _ = 1, steps do
        world:update(5 / steps)
      end
      assert.equal(90, lost(foe) - before)
      assert.is_false(totem:valid())
    end
  end)

  it("share it in context, in functions and in live modifiers", function()
    local wolf = hero:summon "Wolf"
    foe:apply("Glow", { source = wolf })
    hero:set_base("power", 200)
    assert.equal(200, foe:get "armor")
    foe:apply("ByHook", { source = wolf })
    assert.equal(40, lost(foe))
    hero:set_modifier("ring", { "power", add = 100, context = "Fire" })
    foe:apply("Hit", { source = wolf })
    wolf:launch("Bolt", foe)
    world:update(2)
    assert.equal(100, lost(foe))
    wolf:add_attribute("power", 7)
    assert.equal(7, foe:get "armor")
  end)

  it("leave the summon the values of its summoning once the owner is gone", function()
    hero:set_base("power", 300)
    hero:summon("Totem", { duration = 2 })
    hero:launch("Egg", { 5, 0 })
    hero:destroy()
    world:update(1)
    restore()
    local renamed = RULES:gsub('"power"', '"might"')
      :gsub("base = 100", '%0, renamed_from = "power"')
    assert(world:load_rules("rules.lua", renamed))
    world:update(2)
    foe:apply("Hit", { source = world:find "hatched" })
    assert.equal(90, lost(foe))
  end)

  it("are both the clone's, with the time that is left and the loadout", function()
    local wolf = hero:summon("Wolf", { duration = 3 })
    world:update(1)
    local copy = wolf:clone()
    assert.same({ hero, 2, 1 }, { copy.owner, copy.remaining, #copy:effects() })
    assert.equal(3, #hero:group())
    assert.equal(math.huge, hero:summon("Wolf"):clone().remaining)
    world:update(2)
    assert.is_false(copy:valid())
  end)

  it("share the credit for what stayed behind, when the owner is back", function()
    local credits = {}
    foe:apply("Dot", { source = hero:summon(nil):summon(nil) })
    local group = hero:group()
    local bytes = world:export(group)
    world:withdraw(group)
    world:on("hit", function(hit)
      credits[#credits + 1] = hit.credit and hit.credit.name or "nobody"
    end)
    world:update(1)
    restore()
    assert(world:import(bytes))
    world:update(1)
    assert.same({ "nobody", "hero" }, credits)
  end)

  it("share the credit for a dot on one who logs out and in", function()
    foe:apply("Dot", { source = hero:summon(nil) })
    local record = foe:export()
    foe:withdraw()
    assert.equal(hero, assert(world:import(record)):effects()[1].credit)
  end)
end)

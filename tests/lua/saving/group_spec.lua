local gasket = require "gasket"
local check = require "tests.lua.support.check"
local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 1000 }
  attribute "power" { base = 10 }
  attribute "armor" {}
  effect "Cut" { instant = { { "health", add = { source = "power", scale = -1 } } } }
  effect "Rot" { duration = 6, period = 0.5, clock = "source", stacking = { by = "source" },
    tick = { { "health", add = { source = "power", scale = -0.5 } } } }
  effect "Bleed" { duration = 3, period = 1,
    stacking = { limit = 5, keep = "each", duration = "independent" },
    tick = { { "health", add = -1 } } }
  effect "Haste" { duration = 2.5, time_scale = 1.5 }
  effect "Glow" { duration = math.huge, modifiers = { { "armor", add = { source = "power" } } },
    on_remove = function(fx) fx.target.params.dimmed = true end }
  effect "Lamp" { duration = math.huge, aura = { effect = "Glow", area = { radius = 4 } } }
  effect "Ward" { duration = math.huge, modifiers = { { "armor", add = 5 } } }
  effect "Mark" { duration = 2 }
  archetype "Wolf" { attributes = { "health", "power", "armor" }, effects = { "Lamp" },
    abilities = { "Maul" } }
  missile "Bolt" { speed = 5, homing = true, who = "target", applies = { "Cut", "Rot" } }
  missile "Lance" { speed = 4, range = 20, pierce = 3, radius = 1, who = "any",
    applies = { "Cut" } }

  ability "Maul" { target = "any", cooldown = 1, activate = function(cast)
    for _ = 1, 6 do
      cast:wait(0.7)
      cast:apply("Bleed", cast.target)
    end
  end }
  ability "Hunt" { target = "any", cooldown = 3, cast_time = 0.25, activate = function(cast)
    local wolf = cast:summon("Wolf", { duration = 6 })
    local maul = wolf:activate("Maul", { target = cast.target })
    local mark = cast:apply("Mark", cast.target)
    cast:hold("Ward", wolf)
    cast.owner:apply "Haste"
    cast:launch("Lance", cast.target)
    local struck = { [wolf] = 0, [cast.target] = 0 }
    cast.owner.params.pack = { [wolf] = { prey = cast.target } }
    for _ = 1, 3 do
      cast:wait(0.4)
      cast:launch("Bolt", cast.target)
      mark:set_remaining(2)
      struck[cast.target] = struck[cast.target] + 1
    end
    local _, hit = cast:wait_any { hurt = { hit = "health", of = cast.target } }
    cast:wait_any { over = { ended = mark } }
    maul:cancel()
    cast:wait_any { gone = { ended = wolf } }
    cast.owner.params.knew = hit.source_id == hit.source.id
    cast.owner.params.struck = struck[cast.target]
  end }
  ability "Drain" { target = "any", target_cancel_when = "Safe",
    activate = function(cast)
      cast:hold("Ward", cast.target)
      cast:wait(10)
    end,
    on_end = function(cast) cast.owner.params.drained = true end }
  ability "Watch" { target = "any", activate = function(cast)
    cast:wait_any { gone = { ended = cast.target } }
    cast.owner.params.alone = not cast.target:valid()
  end }
]]

local function at(x, options)
  options = options or {}
  options.position = { x = x, y = 0 }
  return options
end

local function start_hunt()
  local home = worlds.new(RULES)
  home:spawn(nil, at(-900))
  local hero = home:spawn(nil, at(0, { name = "hero", abilities = { "Hunt", "Drain", "Watch" } }))
  local boar = home:spawn(nil, at(8, { name = "boar" }))
  assert(hero:activate("Hunt", { target = boar }))
  assert(hero:queue("Hunt", { target = boar, window = 10 }))
  return home, hero, boar
end

-- It has another clock, and other ids and ages.
local function crowded_world()
  local world = worlds.new(RULES)
  for place = 1, 40 do
    world:spawn(nil, at(500 + 10 * place)):apply "Lamp"
  end
  world:update(1234.5)
  return world
end

local function party(world)
  local list = world:find("hero"):group()
  list[#list + 1] = world:find "boar"
  return list
end

-- An empty world numbers any group from 1, so equal groups give equal saves.
local function renumbered(world)
  local empty = worlds.new(RULES)
  assert(empty:import(world:export(party(world))))
  return empty:save()
end

-- What is born after the move starts its `e:time()` at that of its world, and has a birth of
-- its own there.
local function differences(home, away, first_born)
  local found = {}
  for _, item in ipairs(assert(gasket.diff(renumbered(home), renumbered(away)))) do
    local is_newborn = (item.field == "lead" or item.field == "birth") and item.entity >= first_born
    found[#found + 1] = not is_newborn and item or nil
  end
  return found
end

local function log_hits(world)
  local log, start = {}, world:time()
  world:on("hit", function(hit)
    local when, source = world:time() - start, hit.source and hit.source.archetype
    log[#log + 1] = ("%.5f %s %s %s %s %g"):format(
      when,
      hit.effect,
      tostring(source),
      tostring(hit.credit.name),
      tostring(hit.target.name),
      hit.amount
    )
  end)
  return log
end

describe("a group", function()
  it("goes on in another world as it would have at home, whenever it is moved", function()
    for tenths = 1, 90, 4 do
      local home = start_hunt()
      home:update(tenths / 10)
      local away = crowded_world()
      assert(away:import(home:export(party(home))))
      local expected, heard = log_hits(home), log_hits(away)
      for _ = 1, 6 do
        home:update(2)
        away:update(2)
        assert.same(expected, heard)
        assert.same({}, differences(home, away, 3), "moved at " .. tenths / 10)
      end
      local params = away:find("hero").params
      assert.same({ 3, true }, { params.struck, params.knew })
      assert.is_true(#heard > 0)
    end
  end)

  it("ends the same after a move at every step, with ids that stay small", function()
    local home, _, boar = start_hunt()
    local zones = { (start_hunt()), crowded_world() }
    for step = 1, 120 do
      local from, to = zones[2 - step % 2], zones[1 + step % 2]
      local leaving = party(from)
      assert(to:import(from:export(leaving)))
      from:batch(function()
        for _, e in ipairs(leaving) do
          e:destroy()
        end
      end)
      to:update(0.1)
      home:update(0.1)
    end
    assert.equal(boar:get "health", zones[1]:find("boar"):get "health")
    assert.equal(3, zones[1]:find("hero").params.struck)
    assert.is_true(zones[1]:find("hero").id < 1000)
  end)

  it("keeps the order of a summon's end and an expiry that fall together", function()
    local function order_in(world)
      local log = {}
      world:on("effect_removed", function(_, reason)
        log[#log + 1] = reason
      end)
      world:update(2)
      return log
    end
    local home, away = worlds.new(RULES), worlds.new(RULES)
    for _ = 1, 50 do
      away:spawn()
    end
    local imp = home:spawn():summon(nil, { duration = 2 })
    imp:apply "Haste":remove()
    imp:apply "Mark"
    imp:apply "Mark"
    assert(away:import(home:export { imp }))
    assert.same({ "expired", "expired" }, order_in(home))
    assert.same({ "expired", "expired" }, order_in(away))
  end)

  it("gives its first entity, the new ids, and each entity's object", function()
    local home, hero, boar = start_hunt()
    home:update(0.3)
    local away, spawned = crowded_world(), {}
    away:on("spawned", function(e)
      spawned[#spawned + 1] = e.object
    end)
    local first, report = away:import(home:export { boar, hero, boar }, {
      object = function(_, name, old)
        return name .. old
      end,
    })
    assert.equal("boar", first.name)
    assert.same({ [hero.id] = away:find("hero").id, [boar.id] = first.id }, report.ids)
    assert.same({ "hero2", "boar3" }, spawned)
    local lobby = worlds.new(RULES)
    assert.same({ [3] = 1 }, select(2, lobby:import(boar:export())).ids)
    assert.equal("me", lobby:import(home:export(hero:group()), { object = "me" }).object)
  end)

  it("is listed by e:group, past an owner that has gone", function()
    local world = worlds.new(RULES)
    local hero, other = world:spawn(nil, at(0)), world:spawn(nil, at(9))
    local wolf, stray = hero:summon "Wolf", other:summon "Wolf"
    local cub = wolf:summon "Wolf"
    local bolt = cub:launch("Bolt", other)
    assert.same({ hero, wolf, cub, bolt }, hero:group())
    assert.same({ wolf, cub, bolt }, wolf:group())
    assert.same({ other, stray }, other:group())
    wolf:destroy()
    assert.same({ hero, cub, bolt }, hero:group())
  end)

  it(
    "changes nothing at home, and can be saved, rolled back and recorded where it lands",
    function()
      local home = start_hunt()
      home:update(1)
      local before, away = home:hash(), crowded_world()
      local recorder = not worlds.recording and away:record { hash_every = 0 }
      local snapshot, empty = away:snapshot(), away:hash()
      local bytes = home:export(party(home))
      assert.equal(before, home:hash())
      assert(away:import(bytes))
      assert(away:rollback(snapshot))
      assert.equal(empty, away:hash())
      assert(away:import(bytes))
      local restored = helpers.moved(away, RULES)
      away:update(9)
      restored:update(9)
      assert.equal(away:hash(), restored:hash())
      if recorder then
        assert.equal(away:hash(), worlds.replayed(recorder:bytes()).world:hash())
      end
    end
  )

  it("can drop a name that is taken, but for the first entity's", function()
    local home, away = worlds.new(), worlds.new()
    local ada = home:spawn(nil, { name = "ada" })
    ada:summon(nil, { name = "Tom" })
    ada:summon(nil, { name = "Rex" })
    local bytes, tom = home:export(ada:group()), away:spawn(nil, { name = "Tom" })
    local arrived, report = assert(away:import(bytes, { missing = "drop" }))
    assert.same({ 'the entity name "Tom" is already in use, and was dropped' }, report.warnings)
    local group = arrived:group()
    assert.same({ 3, nil, "Rex" }, { #group, group[2].name, group[3].name })
    assert.equal(tom, away:find "Tom")
    check.contains(select(2, away:import(bytes, { missing = "drop" })), '"ada" is already in use')
  end)

  it("is refused whole", function()
    local home, hero = start_hunt()
    home:update(1)
    local bytes, away = home:export(party(home)), crowded_world()
    away:spawn(nil, { name = "boar" })
    local before = away:hash()
    check.contains(select(2, away:import(bytes)), '"boar" is already in use')
    check.contains(select(2, away:import(helpers.damaged(bytes, 90))), "the group is damaged")
    check.contains(select(2, away:restore(bytes)), "but a Gasket group")
    check.contains(select(2, worlds.new():import(bytes)), "does not fit these rules")
    check.raises(function()
      away:import(bytes, { elapsed = 1 })
    end, "no elapsed time")
    assert.equal(before, away:hash())
    check.raises(function()
      home:export {}
    end, "at least one entity")
    check.raises(function()
      away:export { hero }
    end, "another world")
    local gone = home:spawn()
    gone:destroy()
    assert.has_error(function()
      home:export { hero, gone }
    end)
  end)

  describe("that leaves others behind", function()
    local home, away, hero, priest

    before_each(function()
      home, away = worlds.new(RULES), crowded_world()
      hero = home:spawn(nil, at(0, { abilities = { "Drain", "Watch" } }))
      priest = home:spawn(nil, at(3, { attributes = { power = 20 }, abilities = { "Drain" } }))
    end)

    local function move()
      return (assert(away:import(home:export(hero:group()))))
    end

    it("loses what they held on it, and its handlers hear of that", function()
      priest:apply "Lamp"
      priest:activate("Drain", { target = hero })
      assert.equal(25, hero:get "armor")
      local guest = move()
      assert.same({ 0, true }, { guest:get "armor", guest.params.dimmed })
    end)

    it("keeps its own share of what was held from both sides", function()
      local wolf = hero:summon "Wolf"
      priest:apply "Lamp"
      local guest = move()
      priest:destroy()
      assert.equal(hero:get "armor", guest:get "armor")
      assert.equal(wolf:get "power", guest:get "armor")
    end)

    it("keeps their effects, apart and at their last values", function()
      hero:apply("Rot", { source = priest })
      hero:apply("Rot", { source = home:spawn() })
      local guest = move()
      away:update(1)
      assert.equal(1000 - 2 * (10 + 5), guest:get "health")
      assert.equal(2, #guest:effects())
    end)

    it("gets the credit for what a summon that stayed had done to it", function()
      hero:apply("Rot", { source = hero:summon("Wolf", at(50)) })
      local guest = assert(away:import(home:export { hero }))
      assert.equal(guest, guest:effects()[1].credit)
    end)

    it("takes them for destroyed, and never for a stranger", function()
      hero:activate("Drain", { target = priest })
      hero:activate("Watch", { target = priest })
      hero.params.friends = { [priest] = 1, [home:spawn()] = 2 }
      hero:launch("Bolt", priest)
      local guest = move()
      assert.same({ true, true, 0 }, { guest.params.drained, guest.params.alone, #guest:casts() })
      assert.is_nil(guest:group()[2].target)
      for _ = 1, 10 do
        away:spawn()
      end
      local sum = 0
      for friend, number in pairs(gasket.copy(guest.params.friends)) do
        assert.is_false(friend:valid())
        sum = sum + number
      end
      assert.equal(3, sum)
    end)

    it("finds a source and an owner again by name", function()
      local lord = home:spawn(nil, at(0, { name = "lord" }))
      local wolf = lord:summon "Wolf"
      wolf:apply("Rot", { source = lord })
      wolf:summon "Wolf"
      local other = away:spawn(nil, { name = "lord" })
      local guest = assert(away:import(home:export(wolf:group())))
      assert.equal(other, guest.owner)
      assert.equal(other, guest:effects("Rot")[1].source)
      assert.equal(other, guest:apply("Mark", { source = guest:group()[2] }).credit)
    end)

    it("meets the auras of its new world at once", function()
      hero:summon "Wolf"
      local host = away:spawn(nil, at(1, { attributes = { power = 7 } }))
      away:spawn(nil, at(0)):apply "Lamp"
      local before = #host:effects()
      move()
      assert.equal(before + 1, #host:effects())
      assert.equal(20, away:entities()[43]:get "armor")
    end)
  end)
end)

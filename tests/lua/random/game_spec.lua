-- GASKET_TEST_SEEDS=200 makes this the long mode.
local gasket = require "gasket"
local events = require "tests.lua.support.events"
local game = require "tests.lua.random.game"
local random = require "tests.lua.support.random"
local worlds = require "tests.lua.support.worlds"

local TURNS, SEEDS = 250, tonumber(os.getenv "GASKET_TEST_SEEDS") or 2

local function new_world(seed)
  return game.load(worlds.new(nil, { seed = seed }))
end

local function play(world, seed, first, last)
  for turn = first, last do
    game.turn(world, seed, turn)
  end
  return world
end

local function assert_alike(plain, other, where)
  if plain:hash() ~= other:hash() then
    assert.same({}, gasket.diff(plain:save(), other:save()), where)
    assert.equal(plain:hash(), other:hash(), where)
  end
end

-- After some turns `upheaval` returns the world in which the twin goes on.
local function play_beside_a_twin(upheaval, pass)
  for seed = 1, SEEDS do
    local plain, twin, dice = new_world(seed), new_world(seed), random(seed)
    for turn = 1, TURNS do
      game.turn(plain, seed, turn)
      game.turn(twin, seed, turn, pass)
      if upheaval and dice:integer(1, 25) == 1 then
        twin = upheaval(twin, seed, dice)
      end
      assert_alike(plain, twin, ("seed %d, turn %d"):format(seed, turn))
    end
  end
end

describe("a random game of scripts, missiles, summons and groups", function()
  it("ends the same on every Lua version and machine", function()
    assert.equal("8ba98d77638bac9d", play(new_world(1), 1, 1, 1000):hash())
  end)

  it("reaches every ability, missile, summon and effect of its rules", function()
    local world, seen = new_world(1), {}
    world:on("spawned", function(e)
      seen[e.archetype] = true
    end)
    for _, kind in ipairs { "effect_applied", "ability_activated" } do
      world:on(kind, function(subject)
        seen[subject.name] = true
      end)
    end
    play(world, 1, 1, 1000)
    for _, kind in ipairs { "effect", "ability", "missile", "archetype" } do
      for _, definition in ipairs(world:definitions(kind)) do
        assert.is_true(seen[definition.name], definition.name)
      end
    end
  end)

  it("goes the same with listeners, tooltips and previews", function()
    play_beside_a_twin(function(world, _, dice)
      events.record(world)
      local all = world:entities()
      for _, e in ipairs(all) do
        for _, ability in ipairs(e:abilities()) do
          local options = { target = dice:pick(all), seconds = 1 }
          e:preview_ability(ability, options)
          options.seconds = nil
          e:why_not(ability, options)
          e:tooltip(ability, options)
        end
      end
      return world
    end)
  end)

  it("goes the same in steps of any size", function()
    play_beside_a_twin(nil, function(world, sixtieths)
      world:update(0)
      for _ = 1, sixtieths * 3 do
        world:update(1 / 180)
      end
    end)
  end)

  it("goes the same after a restore", function()
    play_beside_a_twin(function(world)
      local fresh = new_world()
      assert.same({ warnings = {}, lost = {} }, fresh:restore(world:save()))
      return fresh
    end)
  end)

  it("goes the same after a rollback", function()
    play_beside_a_twin(function(world, seed)
      local snapshot = world:snapshot()
      assert(play(world, seed + 1, 1, 10):rollback(snapshot))
      return world
    end)
  end)

  it("goes the same after a reload", function()
    local source = assert(io.open(game.RULES)):read "*a"
    play_beside_a_twin(function(world)
      source = source .. "-- edited\n"
      assert(world:load_rules(game.RULES, source))
      return world
    end)
  end)

  it("is followed by a mirror that plays on between packets", function()
    for seed = 1, SEEDS do
      local server, client = new_world(seed), new_world()
      local feed, mirror = server:feed { trusted = true }, client:mirror()
      mirror:set_max_lead(0)
      for turn = 1, TURNS do
        game.turn(server, seed, turn)
        assert(mirror:apply(feed:delta()))
        feed:acknowledge(mirror:received())
        assert_alike(server, client, ("seed %d, turn %d"):format(seed, turn))
        client:update(0.2)
      end
    end
  end)

  it("plays again from a recording that starts half way", function()
    for seed = 1, worlds.recording and 0 or SEEDS do
      local world = play(new_world(seed), seed, 1, 50)
      local recorder = assert(world:record { hash_every = 0 })
      local snapshot = play(world, seed, 51, 100):snapshot()
      assert(play(world, seed + 1, 1, 10):rollback(snapshot))
      assert(play(world, seed, 101, 150):restore(world:save()))
      play(world, seed, 151, TURNS)
      assert_alike(world, worlds.replayed(recorder:bytes()).world, "seed " .. seed)
    end
  end)
end)

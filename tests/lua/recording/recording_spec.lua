local arena = require "tests.lua.support.arena"
local check = require "tests.lua.support.check"
local gasket = require "gasket"
local scratch = require "tests.lua.support.scratch"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
effect "Burn" { duration = 4, period = 1, tick = { { "health", add = -3 } } }
ability "Bolt" { target = "any", activate = function(cast)
  cast:wait(1)
  cast:apply("Hit", cast.target, { params = { amount = host.roll(cast.owner) } })
  cast:wait(1)
  cast:apply("Burn", cast.target)
end }
]]

local function dice()
  local rolled = 0
  return {
    roll = function()
      rolled = rolled + 1
      return rolled * 7
    end,
  }
end

local function health_in(player, entity)
  return player:entity(entity.id):get "health"
end

-- Replays, and asserts that it ends as the game did.
local function ends_alike(world, recorder)
  local player = worlds.replayed(recorder:bytes())
  assert.equal(world:hash(), player.world:hash())
  return player
end

describe("a recording", function()
  it("replays with no host, from the middle of a cast", function()
    local world, hero, orc = arena.armed(RULES, dice())
    hero:activate("Bolt", { target = orc })
    world:update(0.5)
    local recorder = assert(world:record())
    world:update(2)
    hero:activate("Bolt", { target = orc })
    world:update(10)
    assert.equal(100 - 7 - 14 - 24, health_in(ends_alike(world, recorder), orc))
  end)

  it("names each of the host's outermost calls", function()
    local world, hero, orc = arena.armed(RULES, dice())
    local recorder = assert(world:record())
    hero:activate("Bolt", { target = orc })
    orc:get "health"
    world:update(3)
    orc:add_tag "Wet"
    local player = assert(gasket.replay(recorder:bytes()))
    assert.same(
      { "activate", "update", "add_tag", false },
      { player:step(), player:step(), player:step(), player:step() }
    )
  end)

  it("makes a listener's calls at the same notice", function()
    local world, hero, orc = arena.new(RULES)
    world:on("attribute", function(entity, name, value)
      if entity == orc and name == "health" and value == 94 then
        hero:set_base("total", world:time())
        arena.hit(orc, 50, hero)
      end
    end)
    local recorder = assert(world:record { hash_every = 0 })
    orc:apply "Burn"
    world:update(10)
    local seen = {}
    local player = worlds.replayed(recorder:bytes(), function(replay)
      replay:on("attribute", function(_, name, value)
        seen[#seen + 1] = name == "health" and value or nil
      end)
    end)
    assert.same({ 97, 94, 44, 41, 38 }, seen)
    assert.equal(2, player:entity(hero.id):get "total")
  end)

  it("has the host's fields, its objects, and what the rules asked as they loaded", function()
    local host = { difficulty = 2, weather = { rain = 3 } }
    function host.bonus()
      return 100
    end
    local world, _, orc = arena.new(
      [[
      local BONUS = host.bonus()
      ability "Read" { activate = function(cast)
        local body = cast.owner.object
        local sum = BONUS + host.difficulty + host.weather.rain + body.mass + body:height()
        for _, item in ipairs(body.bag) do sum = sum + item.weight end
        body.read = true
        cast.owner:add_base("total", sum + cast:once(function() return body.mass end))
      end }]],
      host
    )
    local body = { mass = 1000, bag = { { weight = 10 }, { weight = 20 } } }
    function body:height()
      return self.mass / 2
    end
    local giant = world:spawn(nil, { object = body })
    giant:grant "Read"
    local recorder = assert(world:record())
    giant:activate "Read"
    host.difficulty, host.weather.rain, body.mass = 5, 0, 2000
    giant:activate "Read"
    orc:add_tag "Watching"
    assert.is_true(body.read)
    assert.equal(2635 + 5135, ends_alike(world, recorder):entity(giant.id):get "total")
  end)

  it("has the answers of the host's methods", function()
    local map = { calls = 0 }
    function map:height(x)
      self.calls = self.calls + 1
      return x * self.calls
    end
    local world, hero = arena.armed(
      [[ability "Climb" { activate = function(cast)
        cast.owner:add_base("total", host.map:height(10) + host:floor())
      end }]],
      {
        map = map,
        floor = function(self)
          return self.map.calls
        end,
      }
    )
    local recorder = assert(world:record())
    hero:activate "Climb"
    hero:activate "Climb"
    assert.equal(33, ends_alike(world, recorder):entity(hero.id):get "total")
  end)

  it(
    "may start after a waiting script has used the host's namespaces, fields and objects",
    function()
      local host = { reach = 2, audio = { plays = 0 } }
      function host.audio.play()
        host.audio.plays = host.audio.plays + 1
      end
      local world = arena.new(
        [[ability "Swing" { activate = function(cast)
      local body, reach = cast.owner.object, host.reach
      local mass = body.mass
      host.audio.play()
      body.swings = body.swings + 1
      body:grunt()
      cast:wait(1)
      cast.owner:add_base("total", reach * mass)
    end }]],
        host
      )
      local body = { mass = 30, swings = 0, grunts = 0 }
      function body:grunt()
        self.grunts = self.grunts + 1
      end
      local ogre = world:spawn(nil, { object = body, abilities = "Swing" })
      ogre:activate "Swing"
      host.reach = 5
      local recorder = assert(world:record())
      world:update(1)
      assert.same({ 1, 1, 1 }, { host.audio.plays, body.swings, body.grunts })
      assert.equal(60, ends_alike(world, recorder):entity(ogre.id):get "total")
    end
  )

  it(
    "keeps which of the host's tables are the same, what it fills in and what it raises",
    function()
      local host = { Stance = { GUARD = { name = "guard" } } }
      local body = { sword = { edge = 1 } }
      function body:weapon()
        return self.sword
      end
      function host.stance()
        return host.Stance.GUARD
      end
      function host.overlap(query)
        query.found[1], query.found[2] = body, 5
        return 100
      end
      function host.fail()
        error { code = 1000 }
      end
      local world = arena.new(
        [[ability "Ask" { activate = function(cast)
      local body, found = cast.owner.object, {}
      local sum = host.overlap { found = found, from = body } + found[2]
      sum = sum + cast:once(function() return host.stance() == host.Stance.GUARD and 10 or 0 end)
      sum = sum + (body:weapon() == body.sword and 20 or 0) + (found[1] == body and 40 or 0)
      cast.owner:add_base("total", sum + select(2, pcall(host.fail)).code)
    end }]],
        host
      )
      local ogre = world:spawn(nil, { object = body, abilities = "Ask" })
      ogre:activate "Ask"
      local recorder = assert(world:record())
      ogre:activate "Ask"
      assert.equal(2 * 1175, ends_alike(world, recorder):entity(ogre.id):get "total")
    end
  )

  it("leaves the host's plain data plain, for journals and params", function()
    local host = { Stance = { GUARD = { bonus = 10 } } }
    function host.stance()
      return host.Stance.GUARD
    end
    local world = arena.new(
      [[ability "Keep" { activate = function(cast)
      local owner, stance = cast.owner, host.stance()
      local at = cast:once(function() return { owner.object.at } end)[1]
      owner.params.at = owner.object.at
      local stored = pcall(function() owner.params.aim = owner.object.aim end)
      cast:wait(1)
      owner:add_base("total", stance.bonus + at.x + owner.params.at.x + (stored and 100 or 0))
    end }]],
      host
    )
    local body = { at = { x = 3 }, aim = setmetatable({ x = 1 }, {}) }
    local ogre = world:spawn(nil, { object = body, abilities = "Keep" })
    local recorder = assert(world:record())
    ogre:activate "Keep"
    assert(world:rollback(world:snapshot()))
    world:update(1)
    assert.equal(16, ends_alike(world, recorder):entity(ogre.id):get "total")
  end)

  it("leaves out a restore that the host has failed", function()
    local world, _, orc = arena.new(RULES)
    local save, recorder = world:save(), assert(world:record())
    arena.hit(orc, 5)
    assert.is_nil(world:restore(save, { object = error }))
    assert.equal(95, health_in(ends_alike(world, recorder), orc))
  end)

  it("ends whole, with one error, at what it cannot hold", function()
    for cause, act in pairs {
      ["no text"] = function(world)
        world:define("attribute", "luck", {
          derive = function()
            return 1
          end,
        })
      end,
      ["a mirror"] = function(world)
        world:mirror()
      end,
    } do
      local world, _, orc = arena.new(RULES)
      local recorder = assert(world:record())
      arena.hit(orc, 5)
      act(world)
      worlds.reported(world, "the recording has stopped", cause)
      assert.equal(95, health_in(worlds.replayed(recorder:bytes()), orc))
    end
  end)

  it("has reloads, restores and rollbacks", function()
    local world, hero, orc = arena.armed(RULES, dice())
    local before = world:snapshot()
    local recorder = assert(world:record { hash_every = 0 })
    hero:activate("Bolt", { target = orc })
    world:update(1.5)
    local save, snapshot = world:save(), world:snapshot()
    assert(world:load_rules("rules.lua", arena.COMMON .. RULES:gsub("%-3", "-5")))
    world:update(3)
    assert(world:restore(save))
    world:update(3)
    assert(world:rollback(snapshot))
    world:update(10)
    assert.equal(100 - 7 - 20, health_in(ends_alike(world, recorder), orc))
    assert(world:rollback(before))
    arena.hit(orc, 1)
    assert.equal(99, health_in(ends_alike(world, recorder), orc))
  end)

  it("keeps the last seconds, and no more than twice as many", function()
    local world, _, orc = arena.new(RULES)
    local recorder = assert(world:record { keep = 10 })
    for _ = 1, 95 do
      orc:add_base("total", 1)
      world:update(1)
    end
    local start = assert(gasket.replay(recorder:bytes())).world:time()
    assert.is_true(start >= 75 and start <= 85, start)
    assert.equal(95, ends_alike(world, recorder):entity(orc.id):get "total")
  end)

  it("plays up to its last whole frame wherever it is cut, and on when the rest comes", function()
    local world, hero, orc = arena.armed(RULES, dice())
    local recorder = assert(world:record())
    local start = #recorder:bytes()
    hero:activate("Bolt", { target = orc })
    world:update(1)
    world:update(5)
    local bytes = recorder:bytes()
    for length = start, #bytes do
      local player = assert(gasket.replay(bytes:sub(1, length)))
      for _, more in ipairs { "", bytes:sub(length + 1) } do
        assert(player:add(more))
        while player:step() do
          assert.is_nil(player:status().differed)
        end
      end
      assert.equal(world:hash(), player.world:hash())
    end
    assert.is_true(assert(gasket.replay(bytes:sub(1, -2))):status().unread > 0)
  end)

  it("goes to a file, which is whole after every update", function()
    local world, _, orc = arena.new(RULES)
    local path = scratch()
    finally(function()
      os.remove(path)
    end)
    local recorder = assert(world:record { path = path })
    orc:apply "Burn"
    world:update(2)
    local file = assert(io.open(path, "rb"))
    assert.equal(94, health_in(worlds.replayed(file:read "*a"), orc))
    file:close()
    recorder:close()
  end)

  it("stops with one error when it cannot be written, and the game goes on", function()
    local world, _, orc = arena.new(RULES)
    local room = 3
    assert(world:record {
      write = function()
        room = room - 1
        return room > 0 or nil, room <= 0 and "No space left on device" or nil
      end,
    })
    orc:apply "Burn"
    for _ = 1, 10 do
      world:update(1)
    end
    worlds.reported(world, "the recording has stopped", "No space left on device")
    assert.equal(88, orc:get "health")
    assert(world:record())
  end)

  it("is refused for a function with no text, a second recorder or a bad path", function()
    local world = arena.new(RULES)
    check.contains(select(2, world:record { path = "/no/such/fight.gkr" }), "/no/such/fight.gkr")
    local recorder = assert(world:record())
    check.contains(select(2, world:record()), "already")
    recorder:close()
    world:define("ability", "Secret", { activate = function() end })
    check.contains(select(2, world:record()), '"Secret"', "no text")
  end)

  it("says so when bytes are not a recording, or are of a later version", function()
    local world = arena.new(RULES)
    check.contains(select(2, gasket.replay(world:save())), "recording")
    check.contains(select(2, gasket.replay "GSKR\2"), "format 2")
  end)

  it("gives its rules nothing from outside it", function()
    local world = arena.new 'ability "Spy" { activate = function() host.log(io, os, load) end }'
    local bytes = assert(world:record()):bytes()
    local player = assert(gasket.replay(bytes))
    local _, message = player:what_if { ["rules.lua"] = 'require "tests.lua.support.check"' }
    check.contains(message, "check.lua", "not in the recording")
  end)
end)

describe("a player", function()
  local function fight()
    local world, hero, orc = arena.armed(RULES, dice())
    local recorder = assert(world:record { hash_every = 0 })
    for _ = 1, 2 do
      hero:activate("Bolt", { target = orc })
      for _ = 1, 7 do
        world:update(1)
      end
    end
    return assert(gasket.replay(recorder:bytes())), orc
  end

  local function play(player, frames)
    for _ = 1, frames or player:status().frames - player:status().frame do
      assert(player:step())
    end
  end

  it("goes back and forward to bookmarks", function()
    local player, orc = fight()
    play(player, 2)
    local early = player:mark()
    play(player)
    local late, hash = player:mark(), player.world:hash()
    assert(player:seek(early))
    assert.equal(93, health_in(player, orc))
    assert(player:seek(late))
    assert.equal(hash, player.world:hash())
    assert(player:seek(early))
    play(player)
    assert.equal(hash, player.world:hash())
    assert.is_nil(player:status().differed)
  end)

  it("plays the same inputs and answers under other rules", function()
    local player, orc = fight()
    assert(player:what_if { ["rules.lua"] = arena.COMMON .. RULES:gsub("%-3", "-1") })
    play(player)
    assert.equal(100 - 7 - 14 - 8, health_in(player, orc))
    assert.is_nil(player:status().guessed)
  end)

  it("guesses from a restore on, under other rules", function()
    local world = arena.new(RULES)
    local recorder = assert(world:record())
    world:update(1)
    assert(world:restore(world:save()))
    local player = assert(gasket.replay(recorder:bytes()))
    assert(player:what_if {})
    play(player)
    assert.same({ 1, 3 }, { player:status().missing, player:status().guessed })
  end)

  it("counts an answer that it lacks, and guesses from there", function()
    local player = fight()
    player.world:on("error", function() end)
    assert(player:what_if {
      ["rules.lua"] = arena.COMMON .. RULES:gsub("roll%(cast.owner", "roll(cast.target"),
    })
    play(player)
    assert.same({ 2, 3 }, { player:status().missing, player:status().guessed })
  end)
end)

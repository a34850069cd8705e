local check = require "tests.lua.support.check"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
attribute "size" { base = 1 }
archetype "Guard" { team = "town", radius = 0.5 }
archetype "Captain" { extends = "Guard" }
archetype "Slime" { team = "wild", radius = "size", attributes = { "size" } }
effect "Swollen" { duration = 2, modifiers = { { "size", add = 3 } } }
effect "Frozen" { duration = 1, time_scale = 0 }
ability "Dash" { activate = function(cast)
  local x, y = cast.owner:position()
  cast.owner:glide(x + 6, y, 0, 0.5)
  cast:wait(0.5)
  cast.owner.params.landed = cast.owner:position()
end }
]]

describe("a body", function()
  local world, guard
  before_each(function()
    world = worlds.new(RULES)
    guard = world:spawn("Captain", { name = "guard", position = { 1, 2 }, abilities = "Dash" })
  end)

  it("has a position once it is given one", function()
    local ghost = world:spawn()
    assert.is_nil(ghost:position())
    assert.equal(math.huge, ghost:distance(guard))
    assert.same({}, world:select { around = ghost })
    assert.same({ guard }, world:select { around = guard })
    ghost:move_to { x = 4, y = 6 }
    assert.same({ 4, 6, 0 }, { ghost:position() })
    assert.equal(5, ghost:distance(guard))
    assert.equal(13, ghost:distance { 1, 2, 12 })
  end)

  it("takes its team and radius from its archetype, unless it has its own", function()
    local spy = world:spawn("Guard", { team = "wild", radius = 2 })
    assert.same({ "town", 0.5, "wild", 2 }, { guard.team, guard.radius, spy.team, spy.radius })
    local edited = RULES:gsub('"town", radius = 0.5', '"city", radius = 1')
    local save = world:save()
    assert(world:load_rules("rules.lua", edited))
    assert.same({ "city", 1, "wild", 2 }, { guard.team, guard.radius, spy.team, spy.radius })
    assert(world:restore(save))
    assert.same({ "city", 1 }, { world:find("guard").team, world:find("guard").radius })
  end)

  it("keeps them when its archetype goes", function()
    assert(world:load_rules("rules.lua", (RULES:gsub('archetype "Captain"[^\n]*', ""))))
    assert(world:restore(world:save(), { missing = "drop" }))
    assert.same({ "town", 0.5 }, { world:find("guard").team, world:find("guard").radius })
  end)

  it("grows with the attribute that is its radius", function()
    local slime = world:spawn("Slime", { position = { 6, 2 } })
    local function touches()
      return world:select({ around = guard, radius = 1, who = "enemy" })[1] == slime
    end
    assert.is_false(touches())
    slime:apply "Swollen"
    assert.is_true(touches())
    world:update(2)
    assert.is_false(touches())
  end)

  it("refuses coordinates that are not finite or are too far, and moves nobody", function()
    local other = world:spawn(nil, { position = { 0, 0 } })
    for _, wrong in ipairs { 0 / 0, math.huge, -1.1e12 } do
      for _, call in ipairs { guard.move_to, guard.face } do
        check.raises(function()
          call(guard, 1, wrong)
        end, "finite")
      end
      check.raises(function()
        world:move_all { { other, 5, 5 }, { guard, wrong, 0 } }
      end, "move 2", "finite")
      check.raises(function()
        world:spawn(nil, { position = { 0, 0, wrong } })
      end, "finite")
    end
    assert.same({ 0, 0, 0 }, { other:position() })
    assert.equal(2, #world:entities())
  end)

  it("moves with others in one call, from either kind of list", function()
    local other = world:spawn()
    world:move_all { guard, 3, 4, 5, other, 6, 7 }
    assert.same({ { 3, 4, 5 }, { 6, 7, 0 } }, { { guard:position() }, { other:position() } })
    world:move_all { { other, 1, 1, 1 }, { guard, 2, 2 } }
    assert.same({ { 2, 2, 0 }, { 1, 1, 1 } }, { { guard:position() }, { other:position() } })
    check.raises(function()
      world:move_all { guard, 1, 2, other, 3 }
    end, "move 2 must be")
    check.raises(function()
      world:move_all { [guard] = { 1, 2 } }
    end, "a list of moves")
  end)

  it("glides on its own clock, until it is moved", function()
    guard:glide(9, 2, 2)
    world:update(0.5)
    assert.equal(3, (guard:position()))
    guard:apply "Frozen"
    world:update(1.25)
    assert.equal(4, (guard:position()))
    guard:advance(0.25)
    assert.equal(5, (guard:position()))
    assert.same({ guard }, world:select { around = { 5.5, 2 }, radius = 0 })
    guard:move_to(0, 0)
    world:update(5)
    assert.same({ false, 0, 0, 0 }, { guard.gliding, guard:position() })
  end)

  it("goes on with a dash through a restore, a rollback, an import and a mirror", function()
    guard:activate "Dash"
    guard:face(0, 2)
    world:update(0.125)
    local snapshot, save, record = world:snapshot(), world:save(), guard:export()
    local client = worlds.new(RULES)
    assert(client:mirror():apply(world:feed():delta()))
    local other = worlds.new(RULES)
    assert(other:import(record))
    world:update(0.125)
    local hash = world:hash()
    assert(world:rollback(snapshot))
    local restored = worlds.new(RULES)
    assert(restored:restore(save))
    for _, each in ipairs { world, restored, other, client } do
      each:update(0.125)
      assert.same({ 4, 2, 0 }, { each:find("guard"):position() })
      assert.same({ 0, 1, 0 }, { each:find("guard"):facing() })
      assert.equal(1, #each:select { around = { 4, 2 }, radius = 0 })
    end
    assert.equal(hash, restored:hash())
    restored:update(1)
    assert.equal(7, restored:find("guard").params.landed)
  end)

  it("costs a feed nothing while it glides", function()
    local feed, mirror = world:feed(), worlds.new(RULES):mirror()
    local function packet_size()
      world:update(0.1)
      local packet = feed:delta()
      assert(mirror:apply(packet))
      feed:acknowledge(mirror:received())
      return #packet
    end
    packet_size()
    local idle = packet_size()
    guard:glide(100, 100, 10)
    assert.is_true(packet_size() > idle + 1)
    assert.is_true(packet_size() <= idle + 1)
  end)

  it("does not tell a client a hidden attribute by its radius", function()
    local hidden = RULES:gsub("base = 1", 'base = 1, visible = "server"')
    local server, client = worlds.new(hidden), worlds.new(hidden)
    server:spawn("Slime", { name = "slime", position = { 0, 0 }, attributes = { size = 7 } })
    assert(client:mirror():apply(server:feed():delta()))
    assert.equal(0, client:find("slime").radius)
  end)
end)

describe("teams", function()
  it("are enemies until they are said not to be, on a client too", function()
    local world, client = worlds.new(RULES), worlds.new(RULES)
    local feed, mirror = world:feed(), client:mirror()
    local a, b = world:spawn("Guard"), world:spawn("Guard")
    local slime, deer = world:spawn("Slime"), world:spawn()
    local function relations(of)
      local list = of:entities()
      return {
        list[1]:relation(list[2]),
        list[1]:relation(list[3]),
        list[3]:relation(list[1]),
        list[4]:relation(list[1]),
        list[4]:relation(list[4]),
      }
    end
    local function everywhere(expected)
      assert(mirror:apply(feed:delta()))
      feed:acknowledge(mirror:received())
      local restored = worlds.new(RULES)
      assert(restored:restore(world:save()))
      assert.equal(world:hash(), restored:hash())
      for _, each in ipairs { world, client, restored } do
        assert.same(expected, relations(each))
      end
    end
    everywhere { "ally", "enemy", "enemy", "neutral", "ally" }
    local hash = world:hash()
    world:set_relation("wild", "town", "neutral")
    world:set_relation("town", "town", "enemy")
    everywhere { "enemy", "neutral", "neutral", "neutral", "ally" }
    world:set_relation("town", "wild", "enemy")
    world:set_relation("town", "town", "ally")
    everywhere { "ally", "enemy", "enemy", "neutral", "ally" }
    assert.equal(hash, world:hash())
    a:set_team(nil)
    b:set_team "wild"
    deer:set_team(slime.team)
    everywhere { "neutral", "neutral", "neutral", "neutral", "ally" }
  end)
end)

describe("the hash", function()
  it("follows moves, and rests on where entities are and not on how they got there", function()
    local world = worlds.new(RULES)
    local a = world:spawn("Guard", { position = { 1, 2 } })
    local b = world:spawn("Guard", { position = { 3, 4 } })
    local start, snapshot, seen = world:hash(), world:snapshot(), {}
    for _, moves in ipairs {
      { a, 2, 1, b, 3, 4 },
      { a, 3, 4, b, 1, 2 },
      { a, 1, 2, 5, b, 3, 4 },
      { a, 1, 2, b, 3, 4 },
    } do
      world:move_all(moves)
      assert.is_nil(seen[world:hash()])
      seen[world:hash()] = true
      local restored = worlds.new(RULES)
      assert(restored:restore(world:save()))
      assert.equal(world:hash(), restored:hash())
    end
    assert.equal(start, world:hash())
    a:move_to(9, 9)
    assert.not_equal(start, world:hash())
    assert(world:rollback(snapshot))
    assert.equal(start, world:hash())
  end)
end)

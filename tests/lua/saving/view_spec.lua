-- A feed's view and budget, and what a packet leaves alone on a mirror.
local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local gasket = require "gasket"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" { pool = true, min = 0, max = 1000 }
  attribute "power" { base = 10 }
  attribute "armor" {}
  attribute "gold" { visible = "owner", base = 7 }
  attribute "rank" { derive = function(e) host.log(e.name) return e:get "power" end }
  effect "Slap" { instant = { { "health", add = -1 } } }
  effect "Burn" { duration = 60, period = 1, tick = { { "health", add = -5 } } }
  effect "Blessing" { duration = 60, modifiers = { { "armor", add = { source = "power" } } } }
  effect "Chains" { duration = math.huge, grants = "Bound" }
  ability "Bind" { activate = function(cast)
    cast:hold("Chains", cast.target)
    cast:wait(5)
  end }
]]

describe("a feed", function()
  local server, client, client_log, feed, mirror, crowd

  local function connect(options)
    if mirror then
      mirror:close()
    end
    feed, mirror = server:feed(options), client:mirror()
  end

  local function deliver(...)
    local packet = feed:delta(...)
    assert.is_true(mirror:apply(packet))
    assert.is_true(feed:acknowledge(mirror:received()))
    return packet
  end

  local function in_view()
    return table.concat(events.names(client:entities()), " ")
  end

  local function spawn(count)
    for index = 1, count do
      crowd[index] = server:spawn(nil, { name = "e" .. index, abilities = { "Bind" } })
    end
  end

  local function health(index)
    return client:find("e" .. index):get "health"
  end

  before_each(function()
    server, crowd, mirror = worlds.logged(RULES), {}, nil
    client, client_log = worlds.logged(RULES)
    connect()
  end)

  describe("keeps a view", function()
    before_each(function()
      spawn(4)
    end)

    it("of what is shown or owned, in the server's order", function()
      feed:show(crowd[4])
      feed:own(crowd[1])
      deliver()
      assert.equal("e1 e4", in_view())
      feed:show(crowd[2])
      feed:hide(crowd[1])
      server:spawn(nil, { name = "late" })
      deliver()
      assert.equal("e2 e4", in_view())
    end)

    it("of all but the hidden, until one is shown that was not", function()
      feed:hide(crowd[2])
      deliver()
      server:spawn(nil, { name = "late" })
      deliver()
      assert.equal("e1 e3 e4 late", in_view())
      feed:show(crowd[2])
      deliver()
      assert.equal("e1 e2 e3 e4 late", in_view())
      feed:show(crowd[3])
      deliver()
      assert.equal("e2 e3", in_view())
    end)

    it("that can start empty", function()
      connect { start_empty = true }
      deliver()
      assert.equal("", in_view())
    end)

    it("that a list replaces for one packet", function()
      feed:show(crowd[1])
      deliver { crowd[2], crowd[3] }
      assert.equal("e2 e3", in_view())
      deliver()
      assert.equal("e1", in_view())
    end)

    it("through a restore, and a rollback that brings one back", function()
      feed:show(crowd[1])
      feed:show(crowd[2])
      local snapshot = server:snapshot()
      crowd[1]:destroy()
      feed:hide(crowd[1])
      deliver()
      deliver()
      assert.equal("e2", in_view())
      assert(server:rollback(snapshot))
      deliver()
      assert(server:restore(server:save()))
      local log = events.record(client, { "hit" })
      server:find("e1"):apply "Slap"
      deliver()
      assert.equal("e1 e2", in_view())
      assert.same({ "hit e1 health -1 Slap" }, log:take())
    end)

    it("but not for an id that a rollback has given to another", function()
      local snapshot = server:snapshot()
      feed:show(server:spawn())
      deliver()
      assert(server:rollback(snapshot))
      server:spawn(nil, { name = "secret" })
      assert.is_nil(deliver():find "secret")
    end)

    for _, start_empty in ipairs { false, true } do
      it("where the later of hide and own wins, start_empty " .. tostring(start_empty), function()
        connect { start_empty = start_empty }
        feed:own(crowd[1])
        feed:hide(crowd[1])
        deliver()
        assert.is_nil(client:find "e1")
        feed:own(crowd[1])
        deliver()
        assert.equal(7, client:find("e1"):get "gold")
      end)
    end

    it("and never passes over a handle that a restore has outdated", function()
      crowd[2]:destroy()
      assert(server:restore(server:save()))
      for _, call in ipairs { "hide", "disown" } do
        check.raises(function()
          feed[call](feed, crowd[1])
        end, "before a restore")
        feed[call](feed, crowd[2])
      end
      check.raises(function()
        feed:delta { crowd[1] }
      end, "before a restore")
      assert.is_string(feed:delta { crowd[2] })
    end)

    it("and keeps one disowned after its end so, if a rollback brings it back", function()
      feed:own(crowd[1])
      deliver()
      local snapshot = server:snapshot()
      crowd[1]:destroy()
      feed:disown(crowd[1])
      assert(server:rollback(snapshot))
      deliver()
      assert.is_false(client:find("e1"):has_attribute "gold")
    end)

    it("and refuses what it cannot use", function()
      check.raises(function()
        feed:delta "100"
      end, "the budget must be a number")
      crowd[1]:destroy()
      check.raises(function()
        feed:show(crowd[1])
      end, "destroyed")
      check.raises(function()
        feed:delta(-1)
      end, "cannot be negative")
      check.raises(function()
        feed:delta(nil, "big")
      end, "the budget")
    end)
  end)

  describe("with a budget", function()
    before_each(function()
      spawn(40)
    end)

    it("brings a crowd in, packet by packet, however late they are acknowledged", function()
      for packet = 1, 200 do
        local bytes = feed:delta(500)
        assert.is_true(#bytes <= 500)
        assert.is_true(mirror:apply(bytes))
        feed:acknowledge(math.max(packet - 3, 0))
        assert.is_true(packet > 1 or #client:entities() < 10)
      end
      assert.equal(40, #client:entities())
    end)

    it("sends what has waited longest, and starves none while all keep changing", function()
      deliver()
      for index = 40, 1, -1 do
        crowd[index]:add_base("health", -1)
      end
      deliver(200)
      assert.same({ 999, 1000 }, { health(40), health(1) })
      for _ = 1, 60 do
        for _, e in ipairs(crowd) do
          e:add_base("health", -1)
        end
        assert.is_true(#deliver(crowd, 200) <= 200)
      end
      for index, e in ipairs(crowd) do
        assert.is_true(health(index) - e:get "health" < 20)
      end
    end)

    it("always sends what is owned, with the confirmation, and what has left", function()
      feed:own(crowd[40])
      deliver()
      feed:delta(0)
      for _, e in ipairs(crowd) do
        e:apply "Slap"
      end
      feed:hide(crowd[39])
      feed:confirm(1)
      deliver(0)
      assert.same({ 999, 1000, 1 }, { health(40), health(38), mirror:confirmed() })
      assert.is_nil(client:find "e39")
      feed:disown(crowd[40])
      deliver(0)
      assert.is_false(client:find("e40"):has_attribute "gold")
    end)

    it("takes nothing from a client for a 0 that comes late", function()
      deliver()
      local log = events.record(client, { "destroyed" })
      for _ = 1, 50 do
        feed:acknowledge(0)
        assert.is_true(#deliver(300) <= 300)
      end
      feed:acknowledge(0)
      for _ = 1, 40 do
        assert.is_true(mirror:apply(feed:delta(300)))
      end
      assert.same({}, log:take())
      assert.equal(40, #client:entities())
    end)

    it("starts again within it for a new mirror that keeps saying 0", function()
      deliver()
      mirror:close()
      client = worlds.logged(RULES)
      mirror = client:mirror()
      for packet = 1, 60 do
        feed:acknowledge(mirror:received())
        local bytes = feed:delta(300)
        assert.is_true(#bytes <= 300)
        assert.equal(packet > 8, mirror:apply(bytes) == true)
      end
      assert.equal(40, #client:entities())
    end)

    it("drops repeats when more happens than it carries, and nothing else", function()
      feed:own(crowd[1])
      deliver()
      local own_hits, alarms = 0, 0
      client:find("e1"):on("hit", function()
        own_hits = own_hits + 1
      end)
      client:on("event", function()
        alarms = alarms + 1
      end)
      for round = 1, 400 do
        for _, e in ipairs(crowd) do
          e:apply "Slap"
        end
        if round == 200 then
          crowd[20]:send "Event.Alarm"
        end
        assert.is_true(#deliver(600) <= 600)
      end
      assert.same({ 400, 1 }, { own_hits, alarms })
      for index in ipairs(crowd) do
        assert.is_true(health(index) <= 600 + 40)
      end
    end)

    it("sends one that can never fit, by itself", function()
      deliver(10)
      assert.equal("e1", in_view())
      assert(mirror:apply(feed:delta(10)))
      assert(mirror:apply(feed:delta(10)))
      assert.equal("e1 e2", in_view())
    end)

    it("holds an entity's notices until it goes, and loses none", function()
      deliver()
      local kinds = { "hit", "effect_applied", "effect_removed" }
      local sent, heard = events.record(server, kinds), events.record(client, kinds)
      client:on("hit", function(hit)
        assert.equal(999, hit.target:get "health")
      end)
      for _, e in ipairs(crowd) do
        e:apply "Slap"
        e:apply "Blessing"
      end
      for _ = 1, 40 do
        assert.is_true(#deliver(600) <= 600)
      end
      assert.same(sent:take(), heard:take())
    end)

    it("links an entity to its source and its holds when those come later", function()
      connect { trusted = true }
      crowd[1]:apply("Blessing", { source = crowd[39] })
      crowd[2]:activate("Bind", { target = crowd[40] })
      for _ = 1, 45 do
        deliver(0)
      end
      assert.equal(server:hash(), client:hash())
      client:update(6)
      assert.is_false(client:find("e40"):has "Bound")
    end)

    it("keeps the newest contents of a table that one left behind also holds", function()
      connect { trusted = true }
      feed:own(crowd[40])
      crowd[40].params.loot = { 1 }
      crowd[39].params.loot = crowd[40].params.loot
      deliver()
      crowd[1]:apply "Slap"
      feed:delta(0)
      crowd[40].params.loot[1] = 2
      for _ = 1, 3 do
        client:find("e39"):apply "Slap"
        assert(mirror:apply(feed:delta(0)))
        assert.same({ 2 }, gasket.copy(client:find("e40").params.loot))
      end
    end)

    it("never runs a client's clock backwards for the timers of one left behind", function()
      crowd[40]:apply "Burn"
      deliver()
      crowd[1]:apply "Slap"
      feed:delta(0)
      server:update(3.5)
      assert(mirror:apply(feed:delta(0)))
      local times = {}
      client:on("effect_ticked", function()
        times[#times + 1] = client:time()
      end)
      client:update(0.25)
      assert.same({ 3.5 }, times)
    end)
  end)

  it("makes a mirror work out again only what changed, or was predicted", function()
    spawn(100)
    feed:own(crowd[2])
    deliver()
    client_log:take()
    server:update(0.5)
    deliver()
    assert.same({}, client_log:take())
    crowd[1]:apply "Slap"
    client:find("e2"):apply "Slap"
    deliver()
    assert.same({ "e1", "e2" }, client_log:take())
    assert.same({ 999, 1000 }, { health(1), health(2) })
    deliver()
    assert.same({}, client_log:take())
  end)

  it("shares what it has encoded only with feeds that may see the same", function()
    spawn(2)
    local other, onlooker = server:feed(), worlds.logged(RULES)
    local following, sources = onlooker:mirror(), {}
    for _, world in ipairs { client, onlooker } do
      world:on("hit", function(hit)
        sources[#sources + 1] = hit.source and hit.source.name or "unknown"
      end)
    end
    other:show(crowd[1])
    feed:own(crowd[1])
    for _ = 1, 2 do
      crowd[1]:apply("Slap", { source = crowd[2] })
      deliver()
      assert(following:apply(other:delta()))
    end
    assert.same({ "e2", "unknown" }, sources)
    assert.is_true(client:find("e1"):has_attribute "gold")
    assert.is_false(onlooker:find("e1"):has_attribute "gold")
  end)

  for _, acknowledged in ipairs { 0, 1 } do
    it("stays small for a client that falls silent after packet " .. acknowledged, function()
      spawn(1)
      assert(mirror:apply(feed:delta()))
      feed:acknowledge(acknowledged)
      local packet
      for _ = 1, 1000 do
        local passer = server:spawn()
        packet = feed:delta()
        assert(mirror:apply(packet))
        passer:destroy()
      end
      assert.is_true(#packet < 400)
      deliver()
      deliver()
      assert.equal("e1", in_view())
    end)
  end

  it("loses no notice because another has stopped making packets", function()
    spawn(1)
    local stalled, heard = server:feed(), 0
    stalled:delta()
    deliver()
    client:on("event", function()
      heard = heard + 1
    end)
    for _ = 1, 14 do
      for _ = 1, 10000 do
        crowd[1]:send "Event.Step"
      end
      deliver()
    end
    assert.equal(140000, heard)
    assert(worlds.logged(RULES):mirror():apply(stalled:delta()))
  end)
end)

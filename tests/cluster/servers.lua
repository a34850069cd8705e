-- Crashes, retries, new rules and who may connect.
local support = dofile "tests/cluster/support.lua"
local Client = require "cluster.client"
local fio = require "fio"
local net_box = require "net.box"
local case, fails, meanwhile, same = support.case, support.fails, support.meanwhile, support.same
local eventually = support.eventually

support.run({ "a", "b", "c" }, function(rig)
  local client, cluster, players, gold = rig.client, rig.cluster, {}, {}
  for _, server in ipairs(rig.servers) do
    client:move_world(server .. "1", server)
    client:move_world(server .. "2", server)
    players[server] = client:login("on " .. server, server .. "1")
    players[server .. "2"] = client:login("also on " .. server, server .. "2")
  end
  for key in pairs(players) do
    gold[key] = 100
  end
  local function buy(key)
    gold[key] = gold[key] - 1
    same(gold[key], players[key]:act("buy", 1))
  end
  local function crash(server)
    local revive = rig:trap(server, "buy", 1, "after", server)
    local bought = meanwhile(buy, server)
    revive()
    bought()
  end

  case("an input acts once, if the server dies before or after it is in the log", function()
    for _, when in ipairs { "before", "after" } do
      buy "a"
      local revive = rig:trap("a", "buy", 1, when, "a")
      local bought = meanwhile(buy, "a")
      revive()
      bought()
    end
  end)

  case("an input acts once, if its answer is lost and the player has moved on", function()
    rig:probe("a", "lose", { operation = "act" })
    buy "a"
    client:move_player("on a", "b1")
    players.a.inputs = players.a.inputs - 1
    same(gold.a, players.a:act("buy", 1))
    players.a.inputs = players.a.inputs - 2
    fails("a later input", players.a.act, players.a, "buy", 1)
    client:move_player("on a", "a1")
  end)

  case("a new login shuts out the old one", function()
    local old = players.a
    players.a = client:login("on a", "c1")
    buy "a"
    same("a1", players.a.place.world)
    fails("logged in again", old.act, old, "buy", 1)
  end)

  case("an action that fails says why, and is not tried again", function()
    fails("not a price", players.a.act, players.a, "buy", -5)
    fails("fly: there is no such action", players.a.act, players.a, "fly")
    rig:probe("a", "lose", { operation = "act" })
    fails("unsendable: it was carried out", players.a.act, players.a, "unsendable")
    gold.a = gold.a + 1
    buy "a"
  end)

  case("plain data goes into params and comes back, and so does a reason", function()
    local ada = players.a
    local bag = { list = { 1, nil, 3 }, [7] = false, deep = { {} }, big = 2 ^ 50, text = "a\0b" }
    same(bag, ada:act("keep", bag))
    same(nil, getmetatable(ada:act("keep", bag).deep))
    same(false, ada:act("keep", false))
    same("nil", type(ada:act "keep"))
    same(ada:act("try", "Dig"), ada:watch():casts()[1].id)
    rig:probe("a", "lose", { operation = "act" })
    local cast, reason = ada:act("try", "Dig")
    same({ "nil", "string" }, { type(cast), type(reason) })
    ada:act "stop"
    bag.bag = bag
    fails("keep: its argument cannot be sent: a table holds itself", ada.act, ada, "keep", bag)
    fails("keep: its argument cannot be sent", ada.act, ada, "keep", { print })
    fails("unsupported Lua type", client.move_player, client, print, "a1")
    buy "a"
  end)

  local function await_checkpoint()
    local most = 0
    eventually(function()
      local rows = rig:probe("a", "look", { world = "a1" }).rows
      most = math.max(most, rows)
      return rows < most
    end)
  end

  case("checkpoints keep the log short, and a server comes back from them", function()
    await_checkpoint()
    rig:probe("a", "snapshot")
    buy "a"
    crash "a"
  end)

  case("a replay has the answers that the host gave at the time", function()
    local pid = cluster.processes.a.pid
    players.a:act("send", "Stamp")
    crash "a"
    same(pid, players.a:watch().params.stamp)
  end)

  case("play goes on without the router", function()
    cluster:kill "router"
    buy "a"
    same(gold.a, players.a:watch():get "gold")
    rig:start "router"
  end)

  case("a mirror follows its player through a crash, and sees no other's gold", function()
    same(gold.b, players.b:watch():get "gold")
    crash "b"
    same(gold.b, players.b:watch():get "gold")
    local world = players.b.world
    buy "b"
    same(gold.b, players.b:watch():get "gold")
    assert(world == players.b.world)
    client:move_player("also on b", "b1")
    players.b:act("approach", "also on b")
    players.b:watch()
    same(false, players.b.world:find("also on b"):has_attribute "gold")
    client:move_player("also on b", "b2")
  end)

  local wage = 10
  local function with_wage(amount)
    return { ["rules.lua"] = support.RULES:gsub("add = 10", "add = " .. amount) }
  end
  local function earn(key)
    gold[key] = gold[key] + wage
    same(gold[key], players[key]:act "wage")
  end
  local function expect_everywhere(edition)
    same(edition, client:status().edition)
    for _, server in ipairs(rig.servers) do
      eventually(function()
        return client:status(server).edition == edition
      end)
      earn(server)
      earn(server .. "2")
    end
  end

  case("rules that are wrong, or would cost players an attribute, reach no server", function()
    fails("rules.lua:", client.publish, client, with_wage "= 1")
    fails("not published", client.publish, client, { ["other.lua"] = support.RULES })
    fails("gold", client.publish, client, { ["rules.lua"] = support.RULES:gsub("gold", "coin") })
    local retyped = support.RULES
      :gsub('type = "integer", base = 100, min = 0', 'type = "string", base = ""')
      :gsub('"gold", add', '"health", add')
    fails("would lose", client.publish, client, { ["rules.lua"] = retyped })
    expect_everywhere(1)
  end)

  case("rules that lack a definition, or whose hooks fail, reach no server", function()
    local function refused(words, text, options)
      fails(words, client.publish, client, { ["rules.lua"] = text }, options)
    end
    refused(
      'would lose ability "Vigil"',
      (support.RULES:gsub(', "Vigil"', ""):match '^(.*)ability "Vigil"')
    )
    refused('would lose on "', (support.RULES:gsub('on%("event".-end%)', "")))
    local broken = 'attribute "luck" { derive = function(e) return e.params.charm.luck end }\n'
    refused('attribute "luck": derive', support.RULES .. broken, { force = true })
    refused(
      'attribute "luck": derive',
      support.RULES .. broken .. 'archetype "Cat" { attributes = { "luck" } }'
    )
    expect_everywhere(1)
  end)

  local edition = 1
  case("new rules reach every server, whoever is killed half way", function()
    for _, point in ipairs { { "router", "editions" }, { "b", "state" } } do
      for _, when in ipairs { "before", "after" } do
        local revive = rig:trap(point[1], point[2], 1, when, point[1])
        wage, edition = wage + 1, edition + 1
        local published = meanwhile(client.publish, client, with_wage(wage))
        revive()
        same(edition, published())
        expect_everywhere(edition)
      end
    end
  end)

  case("rules that the router never committed reach none", function()
    local hasty = Client.connect { router = cluster.router, password = cluster.password }
    hasty.patience = 0
    local revive = rig:trap("router", "editions", 1, "before", "router")
    fails("no answer in time", hasty.publish, hasty, with_wage(999))
    revive()
    expect_everywhere(edition)
  end)

  case("a server that was down has the new rules before it serves", function()
    cluster:kill "c"
    client:publish(with_wage(20))
    wage, edition = 21, client:publish(with_wage(21))
    local earned = meanwhile(earn, "c")
    rig:start "c"
    same(edition, rig:probe("c", "look").first_edition)
    earned()
    expect_everywhere(edition)
  end)

  case("nobody is handed to a server that has yet to hear of new rules", function()
    rig:probe("router", "lose", { operation = "follow", name = "c", times = 10 })
    wage, edition = 22, client:publish(with_wage(22))
    client:move_player("on a", "c1")
    earn "a"
    client:move_player("on a", "a1")
    expect_everywhere(edition)
  end)

  case("a replay uses the rules of each moment", function()
    rig:probe("c", "checkpoint", { seconds = 1e6 })
    client:move_world("c1", "a")
    client:move_world("c1", "c")
    for _ = 1, 2 do
      earn "c"
      wage = wage + 100
      edition = client:publish(with_wage(wage))
      expect_everywhere(edition)
    end
    crash "c"
    earn "c"
    players.c:watch()
    same(edition, players.c.edition.number)
  end)

  case("a cast that new rules leave on its old script stops no recovery or checkpoint", function()
    players.a:act("activate", "Vigil")
    players.c:act("activate", "Vigil")
    local files = with_wage(wage)
    files["rules.lua"] = files["rules.lua"]:gsub("local wolf =", 'cast:cue "Horn" %0')
    expect_everywhere(client:publish(files))
    crash "c"
    crash "c"
    await_checkpoint()
    crash "a"
    for _, key in ipairs { "a", "c" } do
      same(gold[key], players[key]:act("send", "Dawn"))
    end
  end)

  case("a rename needs no force, but to forget the old name does", function()
    local files = with_wage(wage)
    local function publish(text, options)
      return client:publish({ ["rules.lua"] = files["rules.lua"] .. text }, options)
    end
    local charmed = [[
      attribute "luck" { derive = function(e) return e.params.charm.luck end }
      archetype "Cat" { attributes = { "luck" }, params = { charm = { luck = 1 } } }
    ]]
    publish(charmed .. 'effect "Old" { duration = 1 }')
    publish(charmed .. 'effect "New" { duration = 1, renamed_from = "Old" }')
    fails('would lose effect "Old"', publish, charmed .. 'effect "New" { duration = 1 }')
    publish(
      'attribute "odd" { derive = function() error "no" end }',
      { force = true, trial = false }
    )
    expect_everywhere(publish("", { force = true }))
  end)

  case("mistaken requests name their cause", function()
    fails("no server has joined as d", client.move_world, client, "a1", "d")
    fails("no server has a world called z", client.move_player, client, "on a", "z")
    fails("the name of a player", client.login, client, 7, "a1")
    fails("the name is in use", client.login, client, "boar 1", "a1")
    fails("the name of a world", client.login, client, "new", nil)
    for _, name in ipairs { "typo", "boar 1" } do
      fails("no player called " .. name, client.move_player, client, name, "a1")
      fails("no player called " .. name, client.move_player, client, name, nil)
    end
    buy "a"
  end)

  case("a standby has all that was acknowledged, and takes over from a lost machine", function()
    rig:start("spare", { "standby", rig:address "a" })
    buy "a"
    crash "a"
    local revive = rig:trap("a", "buy", 1, "after", "a")
    local bought = meanwhile(buy, "a")
    revive(function()
      cluster:kill "spare"
      assert(fio.rmtree(cluster.dir .. "/a"))
      assert(fio.rename(cluster.dir .. "/spare", cluster.dir .. "/a"))
    end)
    bought()
  end)

  case(
    "a server answers nothing without its standby, and stops once that has taken over",
    function()
      rig:start("heir", { "standby", rig:address "b" })
      buy "b"
      cluster:kill "heir"
      local bought = meanwhile(buy, "b")
      rig:start("heir", { "server", "0", "b", cluster.router })
      bought()
      same(rig:address "heir", players.b.place.address)
      eventually(function()
        return cluster.processes.b:info().status.exit_code == 1
      end)
      cluster.processes.b:close()
      cluster.processes.b = nil
    end
  )

  case("the router's standby takes over", function()
    rig:start("deputy", { "standby", cluster.router })
    client:move_player("on a", "c2")
    cluster:kill "router"
    cluster:kill "deputy"
    assert(fio.rmtree(cluster.dir .. "/router"))
    assert(fio.rename(cluster.dir .. "/deputy", cluster.dir .. "/router"))
    rig:start "router"
    buy "a"
    same("c2", players.a.place.world)
  end)

  case("a guest and a wrong password get nothing", function()
    for _, name in ipairs { "router", "a" } do
      local guest = net_box.connect(rig:address(name))
      fails("denied", guest.call, guest, "cluster_call", { "status", { server = name } })
      same(nil, guest.space)
      fails("denied", guest.eval, guest, "return 1")
    end
    local stranger = Client.connect { router = cluster.router, password = "wrong" }
    fails("Incorrect password", stranger.status, stranger)
  end)
end)

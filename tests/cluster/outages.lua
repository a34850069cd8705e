-- Logins, servers that are down, and servers that are lost for good.
local support = dofile "tests/cluster/support.lua"
local fio = require "fio"
local case, fails, meanwhile, same = support.case, support.fails, support.meanwhile, support.same

support.run({ "a", "b" }, function(rig)
  local client, cluster = rig.client, rig.cluster
  client:move_world("town", "a")
  client:move_world("cave", "b")
  local ada, bob = client:login("ada", "cave"), client:login("bob", "cave")
  local function log_in(name, world)
    local session = client:login(name, world)
    return session, { session:act("send", "Nothing"), session.place.world }
  end
  local function expect_login(name, gold, world)
    local session, found = log_in(name, "town")
    same({ gold, world }, found)
    return session
  end

  case("a player logs in where she was, though her pet's name has been taken", function()
    ada:act("pet", "Tom")
    ada:act("buy", 10)
    client:move_player("ada", nil)
    bob:act("pet", "Tom")
    ada = expect_login("ada", 90, "cave")
    same({ ["b/cave"] = "bob, bob's wolf, Tom, ada, ada's wolf, ada's wolf" }, rig:census())
  end)

  case("or else in the given world, if her own name has", function()
    client:move_player("ada", nil)
    bob:act("spawn", "ada")
    ada = expect_login("ada", 90, "town")
  end)

  case("a move to or from a server that is down is refused, and play goes on", function()
    cluster:kill "b"
    fails("the server b is down", client.move_player, client, "ada", "cave")
    fails("the server b is down", client.move_player, client, "bob", "town")
    fails("the server b is down", client.move_world, client, "town", "b")
    fails("the server b is down", client.move_world, client, "new", "b")
    fails("the server b is down", client.login, client, "cy", "cave")
    same(80, ada:act("buy", 10))
    same(0, client:status().moves)
    rig:start "b"
    same(90, bob:act("buy", 10))
  end)

  local function lose_disk(server)
    assert(fio.rename(cluster.dir .. "/" .. server, cluster.dir .. "/lost"))
  end

  case("a server that is given up frees its worlds, its players and its name", function()
    fails("b is running", client.give_up, client, "b")
    fails("no server has joined as c", client.give_up, client, "c")
    client:move_player("bob", nil)
    bob = expect_login("bob", 90, "cave")
    bob:act("buy", 5)
    cluster:kill "b"
    lose_disk "b"
    local revive = rig:trap("router", "state", 1, "after", "router")
    local given_up = meanwhile(client.give_up, client, "b")
    revive()
    same({ worlds = { "cave" }, players = { "bob" } }, given_up())
    same({ worlds = { "cave" }, players = { "bob" } }, client:give_up "b")
    fails("bob is in no world", bob.act, bob, "buy", 1)
    bob = expect_login("bob", 90, "town")

    cluster:spawn("lost", { "server", "0", "b", cluster.router })
    fails("did not start", cluster.await, cluster, "lost")
    cluster:kill "lost"
    assert(fio.rmtree(cluster.dir .. "/lost"))
    rig:start "b"
    client:move_world("cave", "b")
  end)

  -- The server dies after it has answered the router's question.
  local function lose_during(commit, ...)
    local revive = rig:trap("router", "moves", commit, "after", "b")
    local hasty = setmetatable({ patience = 0 }, { __index = client })
    local moved = meanwhile(pcall, ...)
    revive(function()
      support.eventually(function()
        local _, cause = pcall(hasty.ask, hasty, "locate", { player = "ada" })
        return tostring(cause):find "waits for the server b"
      end)
      lose_disk "b"
      client:give_up "b"
      moved()
      assert(fio.rmtree(cluster.dir .. "/lost"))
    end)
    client:move_world("cave", "b")
  end
  local home = "bob, bob's wolf, Tom, ada, ada's wolf, ada's wolf"

  case("whoever was on the way to it goes back whole", function()
    lose_during(2, client.move_player, client, "ada", "cave")
    same(70, ada:act("buy", 10))
    lose_during(2, client.move_world, client, "town", "b")
    same(60, ada:act("buy", 10))
    same({ ["a/town"] = home }, rig:census())
  end)

  case("whoever was about to leave it is as she arrived", function()
    client:move_player("ada", "cave")
    ada:act("buy", 10)
    lose_during(1, client.move_player, client, "ada", "town")
    expect_login("ada", 60, "cave")
  end)
end)

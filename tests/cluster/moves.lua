-- Players and worlds move exactly once, whoever is killed and whenever.
local support = dofile "tests/cluster/support.lua"
local case, fails, meanwhile, same = support.case, support.fails, support.meanwhile, support.same

-- Every commit of a move: who makes it, in which space, and which of theirs it is.
local STEPS = {
  { "router", "moves", 1, "the intent" },
  { "source", "state", 1, "the departure" },
  { "router", "moves", 2, "the parcel" },
  { "target", "state", 1, "the arrival" },
  { "router", "moves", 3, "the new place" },
  { "source", "state", 2, "forgetting the parcel" },
  { "router", "moves", 4, "the end" },
}

support.run({ "a", "b" }, function(rig)
  local client, other = rig.client, { a = "b", b = "a" }
  client:move_world("on a", "a")
  client:move_world("on b", "b")
  local ada, gold, at = client:login("ada", "on a"), 100, "a"

  -- She is only there, with her wolf, her gold and one vigil, which still knows the wolf.
  local function expect_whole(place)
    same({ [place] = "ada, ada's wolf" }, rig:census())
    gold = gold + 10
    same(gold, ada:act("send", "Dawn"))
    ada:act("activate", "Vigil")
  end
  ada:act("activate", "Vigil")

  local function at_every_step(what, victims, move, place)
    for _, step in ipairs(STEPS) do
      case(("%s, with a kill at %s"):format(what, step[4]), function()
        for _, when in ipairs { "before", "after" } do
          for _, victim in ipairs(victims or { step[1] }) do
            local roles = { router = "router", source = at, target = other[at] }
            local revive = rig:trap(roles[step[1]], step[2], step[3], when, roles[victim])
            at = other[at]
            local moved = meanwhile(move)
            revive()
            moved()
            expect_whole(place())
          end
        end
      end)
    end
  end

  local function hand_over()
    client:move_player("ada", "on " .. at)
  end
  local function her_world()
    return at .. "/on " .. at
  end
  at_every_step("a hand-over", { "source", "target", "router" }, hand_over, her_world)

  case("a hand-over whose answers are lost", function()
    for _, loss in ipairs { { "depart" }, { "arrive", true }, { "forget" } } do
      rig:probe(loss[2] and other[at] or at, "lose", { operation = loss[1] })
      rig:probe("router", "lose", { operation = "move" })
      at = other[at]
      hand_over()
      expect_whole(her_world())
    end
  end)

  case("steps of old moves that turn up late", function()
    assert(rig:probe("a", "echo").count > 2 and rig:probe("b", "echo").count > 2)
    expect_whole(her_world())
  end)

  case("a logout, with the router killed meanwhile", function()
    client:move_player("ada", nil)
    same({}, rig:census())
    fails("ada is in no world", ada.watch, ada)
    rig.cluster:kill "router"
    rig:start "router"
    ada = client:login("ada", "on " .. at)
    expect_whole(her_world())
  end)

  case("a player who is refused goes back", function()
    client:move_world("haunt", other[at])
    client:login("bob", "haunt"):act("spawn", "ada")
    client:move_player("bob", nil)
    fails("cannot move ada", client.move_player, client, "ada", "haunt")
    expect_whole(her_world())
    local revive = rig:trap(at, "state", 2, "after", at)
    local refused = meanwhile(fails, "cannot move ada", client.move_player, client, "ada", "haunt")
    revive()
    refused()
    expect_whole(her_world())
  end)

  client:move_world("ark", at)
  client:move_player("ada", "ark")
  expect_whole(at .. "/ark")
  at_every_step("a world's move", nil, function()
    client:move_world("ark", at)
  end, function()
    same(0, rig:probe(other[at], "look", { world = "ark" }).rows)
    return at .. "/ark"
  end)

  case("a world waits for a player who is leaving it", function()
    rig:probe(at, "lose", { operation = "depart", name = "ada", times = 10 })
    local left = meanwhile(client.move_player, client, "ada", "on a")
    support.eventually(function()
      return client:status().moves > 0 or #rig:probe("a", "look").census["on a"] > 0
    end)
    client:move_world("ark", other[at])
    left()
    expect_whole "a/on a"
  end)

  case("moves of a player and her worlds at once", function()
    local jobs = {}
    for round = 1, 5 do
      local server = round % 2 == 0 and "a" or "b"
      table.insert(jobs, meanwhile(client.move_player, client, "ada", "on " .. server))
      table.insert(jobs, meanwhile(client.move_world, client, "ark", server))
      table.insert(jobs, meanwhile(client.move_player, client, "ada", "ark"))
    end
    for _ = 1, 20 do
      gold = gold - 1
      same(gold, ada:act("buy", 1))
    end
    for _, job in ipairs(jobs) do
      job()
    end
    client:move_world("ark", "a")
    client:move_player("ada", "ark")
    expect_whole "a/ark"
  end)
end)

-- A router, three servers, thirty worlds and twelve clients, through a hand-over, a crash, a
-- world's move and new rules.
--     tarantool demo.lua
local here = arg[0]:match "^(.-)[^/]*$"
package.path = here .. "?.lua;" .. package.path
local fiber = require "fiber"
local launch = require "launch"

local SERVERS, WORLDS, BOTS = { "east", "north", "west" }, 30, 11

launch(here .. "start.lua", SERVERS, function(cluster)
  local client, rules = cluster.client, assert(io.open(here .. "rules.lua")):read "*a"
  client:publish { ["rules.lua"] = rules }
  for number = 1, WORLDS do
    client:move_world("vale " .. number, SERVERS[(number - 1) % #SERVERS + 1])
  end
  print(("The router is at %s, and %d worlds are running."):format(cluster.router, WORLDS))

  local bots, is_over = {}, false
  for number = 1, BOTS do
    local session = client:login("bot " .. number, "vale " .. number % 6 + 1)
    bots[number] = fiber.new(function()
      while not is_over do
        if not session:watch():casts()[1] then
          session:act "hunt"
        end
      end
    end)
    bots[number]:set_joinable(true)
  end

  local ada = client:login("ada", "vale 1")
  local function report(event)
    local me = ada:watch()
    local doing = me:casts()[1] and "digging" or "idle"
    local line = "%-22s ada is in %s on %s, %s, with %d gold"
    print(line:format(event, ada.place.world, ada.place.server, doing, me:get "gold"))
  end
  local function finish_digging()
    repeat
      local me = ada:watch()
    until not me:casts()[1]
  end

  ada:act("buy", 30)
  ada:act "dig"
  report "She buys, and digs:"
  client:move_player("ada", "vale 2")
  report "A hand-over:"
  cluster:kill "north"
  cluster:spawn "north"
  report "north is killed:"
  client:move_world("vale 2", "west")
  finish_digging()
  report "Her world moves:"

  local edition = client:publish { ["rules.lua"] = rules:gsub("add = 10", "add = 50") }
  repeat
    ada:watch()
  until ada.edition.number == edition
  ada:act "dig"
  finish_digging()
  report "Wages rise to 50:"

  is_over = true
  for _, bot in ipairs(bots) do
    assert(bot:join())
  end
end)

-- What worlds, clients and moves cost, in CPU time of all of a process's threads.
--     tarantool bench.lua [SECONDS]
local here = arg[0]:match "^(.-)[^/]*$"
package.path = here .. "?.lua;" .. package.path
local clock = require "clock"
local fiber = require "fiber"
local launch = require "launch"

local SECONDS = tonumber(arg[1]) or 30
local HZ, WORLDS, CLIENTS, CLIENTS_IN_A_WORLD = 20, math.ceil(SECONDS * 5), 100, 10

launch(here .. "start.lua", { "east", "west" }, function(cluster)
  local client = cluster.client
  client:publish { ["rules.lua"] = assert(io.open(here .. "rules.lua")):read "*a" }

  ---@param server string
  ---@param work function
  ---@return number cpu
  ---@return integer ticks
  local function measure(server, work)
    local before = client:status(server)
    work()
    local after = client:status(server)
    return after.cpu - before.cpu, after.ticks - before.ticks
  end
  local function rest()
    fiber.sleep(SECONDS)
  end

  ---The servers' figure includes their ticks meanwhile, which are of two worlds at most.
  ---@param what string
  ---@param move fun(round: integer)
  local function time_moves(what, move)
    local times, count = {}, math.ceil(SECONDS * 10)
    local router, servers =
      client:status().cpu, client:status("east").cpu + client:status("west").cpu
    for round = 1, count do
      local start = clock.monotonic()
      move(round)
      times[round] = clock.monotonic() - start
    end
    router = client:status().cpu - router
    servers = client:status("east").cpu + client:status("west").cpu - servers
    table.sort(times)
    local line = "%s: %.2f ms of CPU in the router and %.2f in the servers; a median of %.1f ms"
    local median = times[math.ceil(count / 2)]
    print(line:format(what, router / count * 1e3, servers / count * 1e3, median * 1e3))
  end

  client:move_world("vale 1", "east")
  client:move_world("shore", "west")
  client:login("ada", "vale 1"):act "dig"
  time_moves("hand-over", function(round)
    client:move_player("ada", round % 2 == 1 and "shore" or "vale 1")
  end)
  client:move_player("ada", nil)
  time_moves("world move", function(round)
    client:move_world("shore", round % 2 == 1 and "east" or "west")
  end)
  client:move_world("shore", "west")

  for number = 1, WORLDS do
    client:move_world("vale " .. number, "east")
  end
  local cpu, ticks = measure("east", rest)
  local tick, entities = cpu / ticks, 0
  for _, world in pairs(client:status("east").worlds) do
    entities = entities + world.entities
  end
  local line = "%d entities in %d worlds: %.2f ms a tick, so %.0f entities a core"
  print(line:format(entities, WORLDS, tick * 1e3, entities / (tick * HZ)))

  cluster:kill "east"
  cluster:spawn "east"
  cluster:await "east"
  print(("recovery: %.1f s of CPU"):format(client:status("east").cpu))
  cluster:kill "east"

  -- Each client takes every packet that it can, and acts once in 20.
  for number = 1, CLIENTS / CLIENTS_IN_A_WORLD do
    client:move_world("town " .. number, "west")
  end
  cpu, ticks = measure("west", rest)
  tick = cpu / ticks
  local packets = 0
  for number = 1, CLIENTS do
    local session =
      client:login("bot " .. number, "town " .. math.ceil(number / CLIENTS_IN_A_WORLD))
    fiber.create(function()
      for seen = number, math.huge do
        session:watch()
        packets = packets + 1
        if seen % HZ == 0 then
          session:act "hunt"
        end
      end
    end)
  end
  packets = 0
  cpu, ticks = measure("west", rest)
  local each = (cpu - tick * ticks) / packets
  line = "%d clients, who got %.0f%% of ticks: %.0f us a packet, so %.0f clients a core"
  print(line:format(CLIENTS, packets / ticks / CLIENTS * 100, each * 1e6, 1 / (each * HZ)))
end)

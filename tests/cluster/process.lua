-- Runs examples/cluster/start.lua with a few more actions in the game, and lets a test look inside
-- the process, lose its answers, and have a process killed at any of its commits.
package.path = "examples/cluster/?.lua;" .. package.path
local ffi = require "ffi"
local game = require "game"
local json = require "json"
local node = require "cluster.node"
ffi.cdef "int kill(int pid, int signal);"

local dir = arg[1]
local worlds, opened_with, committed, heard = {}, {}, {}, {}
local trap, losing, first_edition

local function each_world(look)
  local found = {}
  for world_name, world in pairs(worlds) do
    local is_open = pcall(world.time, world)
    found[world_name] = is_open and look(world) or nil
  end
  return found
end

local function spring()
  local victim = trap.pid
  local file = assert(io.open(dir .. "/sprung", "w"))
  file:write(json.encode(committed))
  file:close()
  trap = nil
  ffi.C.kill(victim, 9)
end

-- Counts the commits that the trap is for.
local function reach(what)
  if trap and trap.on == what then
    trap.nth = trap.nth - 1
  end
end

local commit = node.commit
function node.commit(write)
  local is_due
  commit(function()
    write()
    is_due = trap and trap.nth == 0
    if is_due then
      trap.nth = -1
      if trap.when == "before" then
        spring()
      end
    end
  end)
  committed = each_world(function(world)
    return world:hash()
  end)
  if is_due and trap then
    spring()
  end
end

game.checkpoint, game.host = 1, { process_id = require("tarantool").pid }
function game.attach(world, world_name)
  worlds[world_name], opened_with[world_name] = world, world:hash()
end

local buy = game.actions.buy
function game.actions.buy(...)
  reach "buy"
  return buy(...)
end
function game.actions.activate(e, ability)
  assert(e:activate(ability, { target = e:group()[2] }))
end
function game.actions.send(e, event)
  e:send(event)
  return e:get "gold"
end
function game.actions.wage(e)
  e:apply "Wage"
  return e:get "gold"
end
function game.actions.spawn(_, entity_name, world)
  world:spawn("Boar", { name = entity_name })
end
function game.actions.approach(e, other, world)
  e:move_to(world:find(other):position())
end
function game.actions.unsendable(e)
  e:add_base("gold", 1)
  return print
end
function game.actions.keep(e, value)
  e.params.kept = value
  return e.params.kept
end
function game.actions.try(e, ability)
  return e:activate(ability)
end
function game.actions.stop(e)
  e:casts()[1]:cancel()
end
function game.actions.pet(e, name)
  e:summon("Wolf", { name = name })
end

local probes = {}

function probes.trap(request)
  trap = request
end

function probes.lose(request)
  losing = request
  losing.times = request.times or 1
end

function probes.checkpoint(request)
  game.checkpoint = request.seconds
end

function probes.snapshot()
  box.snapshot()
end

function probes.look(request)
  local parcels = 0
  for _, row in box.space.state:pairs() do
    parcels = parcels + (row[2].parcel and 1 or 0)
  end
  return {
    opened_with = opened_with,
    first_edition = first_edition,
    parcels = parcels,
    rows = box.space.log:count(request.world),
    census = each_world(function(world)
      local found = {}
      for _, e in ipairs(world:entities()) do
        if e.archetype ~= "Boar" then
          found[#found + 1] = e.name or (e.owner and e.owner.name or "nobody") .. "'s wolf"
        end
      end
      return found
    end),
  }
end

local serve = node.serve
function node.serve(handle)
  local edition = box.space.state:get "edition"
  first_edition = edition and edition[2].number
  for _, space in ipairs { "state", "moves", "editions" } do
    if box.space[space] then
      box.space[space]:on_replace(function()
        reach(space)
      end)
    end
  end
  -- As if each step of each move so far had been held up in the network until now.
  function probes.echo()
    for _, call in ipairs(heard) do
      pcall(handle, unpack(call))
    end
    return { count = #heard }
  end
  serve(function(operation, request)
    if probes[operation] then
      return probes[operation](request) or {}
    elseif request.ticket then
      table.insert(heard, { operation, request })
    end
    local answer, cause = handle(operation, request)
    local is_lost = answer and losing and losing.operation == operation and losing.times > 0
    if is_lost and (not losing.name or losing.name == request.name) then
      losing.times = losing.times - 1
      return nil, "the answer was lost"
    end
    return answer, cause
  end)
end

-- No other process can take this while it is down, as it could a port.
if arg[2] ~= "standby" then
  rawset(arg, 3, "unix/:" .. dir .. "/socket")
end
dofile "examples/cluster/start.lua"

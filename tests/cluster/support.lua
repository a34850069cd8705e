-- What the cluster's tests share. Run them with `tarantool`, from the top of the checkout.
package.path = "examples/cluster/?.lua;" .. package.path
local fiber = require "fiber"
local fio = require "fio"
local json = require "json"
local launch = require "launch"
local node = require "cluster.node"

local support = {}

local PATIENCE = 120

-- A vigil lasts until it is told to end, so it is in progress however slowly a test runs.
support.RULES = assert(io.open "examples/cluster/rules.lua")
  :read("*a")
  :gsub('{ "Maul", "Dig" }', '{ "Maul", "Dig", "Vigil" }') .. [[
on("event", "Stamp", function(e)
  e.params.stamp = host.process_id()
end)
ability "Vigil" {
  target = "any",
  activate = function(cast)
    local wolf = cast.target
    cast:wait_event "Dawn"
    if wolf.owner == cast.owner then
      cast:apply("Wage", cast.owner)
    end
  end,
}
]]

local function show(value)
  if type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = key .. " = " .. show(item)
  end
  table.sort(parts)
  return "{ " .. table.concat(parts, ", ") .. " }"
end

function support.same(expected, actual)
  if show(expected) ~= show(actual) then
    error(("expected %s, but got %s"):format(show(expected), show(actual)), 2)
  end
end

function support.fails(words, ...)
  local ok, message = pcall(...)
  if ok or not tostring(message):find(words, 1, true) then
    error(("expected a failure with %q, but got: %s"):format(words, tostring(message)), 2)
  end
end

function support.eventually(condition)
  local deadline = fiber.clock() + PATIENCE
  while not condition() do
    assert(fiber.clock() < deadline, "it never happened")
    fiber.sleep(0.005)
  end
end

-- Returns a function that waits for the results.
function support.meanwhile(...)
  local worker = fiber.new(...)
  worker:set_joinable(true)
  return function()
    local ok, result = worker:join()
    assert(ok, tostring(result))
    return result
  end
end

function support.case(name, body)
  body()
  print("ok " .. name)
end

local Rig = {}
Rig.__index = Rig

function Rig:address(name)
  return ("unix/:%s/%s/socket"):format(self.cluster.dir, name)
end

function Rig:probe(name, operation, request)
  return node.insist(PATIENCE, function()
    return node.call(self:address(name), self.cluster.password, operation, request or {})
  end)
end

function Rig:start(name, arguments)
  self.cluster:spawn(name, arguments)
  self.cluster:await(name)
end

-- Has `victim` killed just "before" or "after" the nth commit of `process` that involves `on`.
-- The function that is returned waits for that, and starts the victim again.
function Rig:trap(process, on, nth, when, victim)
  local cluster, path = self.cluster, ("%s/%s/sprung"):format(self.cluster.dir, process)
  local child = cluster.processes[victim]
  fio.unlink(path)
  self:probe(process, "trap", { on = on, nth = nth, when = when, pid = child.pid })
  return function(while_down)
    support.eventually(function()
      return child:info().status.state ~= "alive"
    end)
    support.same("SIGKILL", child:info().status.signame)
    local file = assert(io.open(path))
    local hashes = json.decode(file:read "*a")
    file:close()
    cluster:kill(victim)
    if while_down then
      while_down()
    end
    self:start(victim)
    if victim == process and victim ~= "router" then
      -- A world that has arrived since is not one that was recovered.
      local opened_with = self:probe(victim, "look").opened_with
      for world, hash in pairs(hashes) do
        support.same(hash, opened_with[world])
      end
    end
  end
end

-- Once no move is left: the players and pets of each world that has any, by "server/world".
function Rig:census()
  support.eventually(function()
    return self.client:status().moves == 0
  end)
  local census = {}
  for _, server in ipairs(self.servers) do
    local seen = self:probe(server, "look")
    support.same(0, seen.parcels)
    for world, names in pairs(seen.census) do
      census[server .. "/" .. world] = names[1] and table.concat(names, ", ")
    end
  end
  return census
end

function support.run(servers, body)
  launch("tests/cluster/process.lua", servers, function(cluster)
    cluster.client.patience = PATIENCE
    cluster.client:publish { ["rules.lua"] = support.RULES }
    body(setmetatable({ cluster = cluster, client = cluster.client, servers = servers }, Rig))
  end)
end

return support

-- For gateways and tools: the router's calls, and a session for each player. Every call repeats
-- until it is answered, and raises if it is refused or `patience` runs out.
local Edition = require "cluster.edition"
local data = require "cluster.data"
local gasket = require "gasket"
local node = require "cluster.node"

---@class cluster.Client
---@field router string
---@field password string
---@field patience number
---@field host? table For the rules in mirrors.
local Client = {}
Client.__index = Client

---@class cluster.Session
---@field client cluster.Client
---@field player string
---@field id integer
---@field inputs integer
---@field acting? boolean
---@field place? { world: string, server: string, address: string }
---@field edition? cluster.Edition
---@field feed? string
---@field world? gasket.World
---@field mirror? gasket.Mirror
local Session = {}
Session.__index = Session

---@param options { router: string, password: string, patience?: number, host?: table }
---@return cluster.Client
function Client.connect(options)
  return setmetatable({
    router = options.router,
    password = options.password,
    patience = options.patience or 60,
    host = options.host,
  }, Client)
end

---@param operation string
---@param request table
---@return table
function Client:ask(operation, request)
  return node.insist(self.patience, function()
    return node.call(self.router, self.password, operation, request)
  end)
end

---@param files table<string, string>
---@param options? { force?: boolean, trial?: boolean }
---@return integer edition
function Client:publish(files, options)
  options = options or {}
  local request = { files = files, force = options.force, trial = options.trial }
  return self:ask("publish", request).edition
end

---@param world string
---@param server string
function Client:move_world(world, server)
  self:ask("move", { kind = "world", name = world, to = server })
end

---@param player string
---@param world? string None logs the player out.
function Client:move_player(player, world)
  self:ask("move", { kind = "player", name = player, to = world })
end

---Forgets a server whose disk is lost, and its worlds. Its players are logged out, as they were
---when they last logged in or moved. A server with an empty folder may then take its name.
---@param server string
---@return { worlds: string[], players: string[] } lost
function Client:give_up(server)
  return self:ask("give_up", { server = server })
end

---@param server? string The router's, by default.
---@return table
function Client:status(server)
  if not server then
    return self:ask("status", {})
  end
  return node.insist(self.patience, function()
    local address = (self:status().servers[server] or {}).address
    if not address then
      return nil, server .. " is down"
    end
    return node.call(address, self.password, "status", { server = server })
  end)
end

---@param player string
---@param world string For a new player, or one who cannot go back to where they were.
---@return cluster.Session
function Client:login(player, world)
  self:ask("move", { kind = "player", name = player, to = world, is_login = true })
  local id = self:ask("session", {}).session
  return setmetatable({ client = self, player = player, id = id, inputs = 0 }, Session)
end

---Asks the player's server, and asks the router which that is only after a failure.
---@param operation string
---@param request table
---@return table
function Session:ask(operation, request)
  local client = self.client
  request.player = self.player
  return node.insist(client.patience, function()
    local place, cause, final = self.place, nil, nil
    if not place then
      place, cause, final = node.call(client.router, client.password, "locate", request)
    end
    local answer
    if place then
      request.world, request.server = place.world, place.server
      answer, cause, final = node.call(place.address, client.password, operation, request)
      cause = cause and not final and ("server %s: %s"):format(place.server, cause) or cause
    end
    self.place = (answer or final) and place or nil
    return answer, cause, final
  end)
end

---Runs one of the game's actions exactly once, and returns its results when that is in the log.
---@param action string
---@param arguments? any
---@return any ...
function Session:act(action, arguments)
  assert(not self.acting, "a session takes one action at a time")
  local is_data, bytes = pcall(data.pack, arguments)
  if not is_data then
    error(("%s: its argument cannot be sent: %s"):format(action, bytes), 0)
  end
  self.acting, self.inputs = true, self.inputs + 1
  local input = { session = self.id, number = self.inputs, action = action, arguments = bytes }
  local ok, outcome = pcall(self.ask, self, "act", input)
  self.acting = false
  if not ok or outcome.failure then
    error(ok and outcome.failure or outcome, 0)
  end
  return data.unpack(outcome.result)
end

---Waits for the next tick, and returns the player in `session.world`, a mirror. That is a new
---world whenever the feed is new, as after a move or a crash.
---@return gasket.Entity
function Session:watch()
  self.edition = self.edition or Edition.new(self.client.host)
  local answer = self:ask("watch", {
    feed = self.feed,
    received = self.mirror and self.mirror:received(),
    edition = self.edition.number,
  })
  if answer.feed ~= self.feed and self.world then
    self.world:close()
  end
  if answer.files then
    self.edition:adopt(answer.edition, answer.files)
  end
  if answer.feed ~= self.feed then
    self.feed, self.world = answer.feed, gasket.world { rules = self.edition.rules }
    self.mirror = self.world:mirror()
  end
  local applied, cause = self.mirror:apply(answer.packet)
  assert(applied ~= nil, cause)
  return assert(self.world:find(self.player))
end

return Client

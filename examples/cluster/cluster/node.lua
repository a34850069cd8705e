-- What the router and the servers share: Tarantool's set-up, commits, and calls between them.
local clock = require "clock"
local fiber = require "fiber"
local fio = require "fio"
local log = require "log"
local net_box = require "net.box"

local node = {}

local USER, ENTRY, PAUSE, ATTEMPT = "cluster", "cluster_call", 0.05, 10

---@class cluster.Options
---@field dir string Its log and snapshots.
---@field password string The same throughout the cluster.
---@field listen? string|integer A port is on loopback. By default, any that is free.
---@field game cluster.Game
---@field box? table More for `box.cfg`.

---Ends the process. What is in memory is ahead of the log, so nobody may be told of it.
---@param cause any
function node.die(cause)
  log.error("stopping: %s", tostring(cause))
  os.exit(1)
end

---Waits until the newest standby, if there is one, has all of the log. Synchronous spaces would do
---this, but Tarantool 2.6.0 lacks the fixes for their repeated and crossing confirmations.
local function await_standby()
  local info = box.info
  local id, lsn, standby = info.id, info.lsn, box.space._cluster.index.primary:max()[1]
  local warn_at = clock.monotonic() + 1
  while standby > id do
    -- A standby that is joining has its row before it is listed here.
    local vclock = ((info.replication[standby] or {}).downstream or {}).vclock or {}
    if (vclock[id] or 0) >= lsn then
      return
    elseif clock.monotonic() > warn_at then
      log.warn "waiting for the standby: start it again, or start a new one"
      warn_at = math.huge
    end
    fiber.sleep(0.001)
    standby = box.space._cluster.index.primary:max()[1]
  end
end

---Runs `write` as one transaction, and returns when that is in the log, and in the standby's.
---@param write function
function node.commit(write)
  local ok, cause = pcall(box.atomic, write)
  if not ok then
    node.die(cause)
  end
  await_standby()
end

---@param options { dir: string, password: string, box?: table }
---@param settings table
local function configure(options, settings)
  -- A standby's goes in a URI.
  assert(tostring(options.password or ""):find "^%w+$", "give a `password` of letters and digits")
  assert(fio.mktree(options.dir))
  settings.memtx_dir, settings.wal_dir, settings.vinyl_dir = options.dir, options.dir, options.dir
  settings.wal_mode = "fsync"
  settings.checkpoint_wal_threshold = 2 ^ 28
  settings.memtx_max_tuple_size = 2 ^ 30 -- a whole world is one row
  settings.net_msg_max = 2 ^ 15 -- each client has a call waiting for the next tick
  settings.feedback_enabled = false -- or Tarantool reports to its makers
  for key, value in pairs(options.box or {}) do
    settings[key] = value
  end
  box.cfg(settings)
end

---Keeps a copy of a server's or the router's folder. To take over, start that on this folder.
---@param options { dir: string, password: string, of: string, box?: table }
function node.stand_by(options)
  local source = ("%s:%s@%s"):format(USER, options.password, options.of)
  configure(options, { replication = source, read_only = true })
end

---@type fun(operation: string, request: table): table?, string?
local handle = function()
  return nil, "it is starting"
end

---Opens the storage, and listens.
---@param options cluster.Options
---@param spaces table<string, table> The parts of each one's key.
---@return string address
function node.open(options, spaces)
  configure(options, {})
  -- Unlike box.once, this is finished by the next start if it is killed half way.
  for name, parts in pairs(spaces) do
    local space = box.schema.space.create(name, { if_not_exists = true })
    space:create_index("key", { parts = parts, if_not_exists = true })
  end
  box.schema.func.create(ENTRY, { setuid = true, if_not_exists = true })
  box.schema.user.create(USER, { if_not_exists = true })
  box.schema.user.passwd(USER, options.password)
  box.schema.user.grant(USER, "execute", "function", ENTRY, { if_not_exists = true })
  box.schema.user.grant(USER, "execute", "role", "replication", { if_not_exists = true })
  box.schema.user.disable "guest"

  rawset(_G, ENTRY, function(operation, request)
    local ok, answer, cause = pcall(handle, operation, request)
    return ok and { answer = answer, cause = cause } or { cause = tostring(answer), final = true }
  end)
  local address = tostring(options.listen or 0):gsub("^%d+$", "127.0.0.1:%0")
  box.cfg { listen = address }
  -- Nothing may be done on the strength of a row that a crash kept from the standby.
  await_standby()
  return address:find ":0$" and box.info.listen or address
end

---The handler returns a table; or nil and a cause, for "ask again"; or it raises.
---@param handler fun(operation: string, request: table): table?, string?
function node.serve(handler)
  handle = handler
end

local connections = {}

---Asks once. Without an answer the request may have been carried out, or may be yet.
---@param address string
---@param password string
---@param operation string
---@param request table
---@param timeout? number
---@return table? answer
---@return string? cause
---@return boolean? final Asking again will not help.
function node.call(address, password, operation, request, timeout)
  local key = password .. "@" .. address
  local connection = connections[key]
    or net_box.connect(address, { user = USER, password = password, wait_connected = false })
  connections[key] = connection
  local arguments = { operation, request }
  local ok, reply =
    pcall(connection.call, connection, ENTRY, arguments, { timeout = timeout or ATTEMPT })
  if ok then
    return reply.answer, reply.cause, reply.final
  elseif not connection:is_connected() and connections[key] == connection then
    connections[key] = nil
    connection:close()
  end
  local cause = ("%s: %s"):format(address, tostring(reply))
  return nil, cause, (cause:find "Incorrect password" or cause:find "unsupported Lua type") ~= nil
end

---Repeats an attempt until it has an answer. It raises for a final cause, or when time is up.
---@param seconds number
---@param attempt fun(): table?, string?, boolean?
---@return table
function node.insist(seconds, attempt)
  local deadline, logged = clock.monotonic() + seconds, nil
  while true do
    local answer, cause, final = attempt()
    if answer then
      return answer
    elseif final or clock.monotonic() > deadline then
      error(final and cause or "no answer in time: " .. cause, 0)
    elseif seconds == math.huge and cause ~= logged then
      log.warn("waiting: %s", cause)
      logged = cause
    end
    fiber.sleep(PAUSE)
  end
end

return node

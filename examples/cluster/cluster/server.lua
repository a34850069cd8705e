-- A server. One fiber owns its worlds, and works in turns: it carries out the waiting requests,
-- ticks if that is due, commits all of it as one transaction, and only then answers.
local Edition = require "cluster.edition"
local Room = require "cluster.room"
local clock = require "clock"
local fiber = require "fiber"
local log = require "log"
local node = require "cluster.node"

---@class cluster.Game
---@field enter fun(world: gasket.World, player: string) Spawns a new player, with that name.
---@field actions table<string, fun(e: gasket.Entity, arguments: any, world: gasket.World): ...>
---@field populate? fun(world: gasket.World, name: string)
---@field attach? fun(world: gasket.World, name: string)
---@field tick? fun(world: gasket.World, name: string)
---@field view? fun(feed: gasket.Feed, e: gasket.Entity)
---@field host? table
---@field hz? number
---@field checkpoint? number

---@class cluster.ServerOptions: cluster.Options
---@field name string
---@field router string
---@field advertise? string Its address as others reach it, if that is not where it listens.

local server = {}

---@type cluster.Game, cluster.Edition, table<string, cluster.Room>
local game, edition, rooms = nil, nil, {}
-- What this turn will commit: rows of `state` by key, and the rooms that have recorded something.
local writes, touched = {}, {}
local requests, watchers, wake = {}, {}, fiber.cond()
local ticks, dropped = 0, 0

---@param key string
---@return table?
local function read(key)
  local row = box.space.state:get(key)
  return writes[key] or row and row[2]
end

---@param name string
---@return cluster.Room
local function touch(name)
  local room = rooms[name] or error(("the world %s is not on this server"):format(name), 0)
  touched[room] = true
  return room
end

-- How each kind of thing is taken out as a parcel, and put in from one or made new.
local take, put = {}, {}

function take.player(move)
  local world = touch(move.place).world
  local e = world:find(move.name)
  local group = e and e:group() or {}
  local parcel = e and world:export(group)
  world:withdraw(group)
  return parcel
end

function put.player(move)
  local world = touch(move.place).world
  if move.parcel then
    local e, report = world:import(move.parcel, { missing = "drop" })
    for _, warning in ipairs(e and report.warnings or {}) do
      log.warn("%s, in %s: %s", move.name, move.place, warning)
    end
    return e or error(report, 0)
  elseif world:find(move.name) then
    error("the name is in use in " .. move.place, 0)
  end
  local ok, cause = pcall(game.enter, world, move.name)
  local e = world:find(move.name)
  if e and not ok then
    world:withdraw(e:group())
  end
  return ok and e or error(cause or "`enter` must spawn an entity with the player's name", 0)
end

function take.world(move)
  local room = touch(move.name)
  local parcel = room.world:save()
  room:close()
  rooms[move.name] = nil
  return parcel
end

function put.world(move)
  rooms[move.name] = Room.open(move.name, game, edition.rules, move.parcel)
  touch(move.name)
end

---Takes a step of a move once. Tickets only rise, and the receipt of the last is kept for good,
---so a repeat gets the same receipt and a request that was long delayed does nothing.
---@param move { kind: string, name: string, ticket: integer, edition: integer }
---@param step fun(): string?
---@return table? receipt
---@return string? cause
local function once(move, step)
  local key = move.kind .. " " .. move.name
  local receipt = read(key)
  if receipt and receipt.ticket >= move.ticket then
    assert(receipt.ticket == move.ticket, "that move is over")
    return receipt
  elseif edition.number < move.edition then
    return nil, "the server has yet to get the new rules"
  end
  local ok, result = pcall(step)
  writes[key] = ok and { ticket = move.ticket, parcel = result }
    or { ticket = move.ticket, refused = tostring(result) }
  return writes[key]
end

local operations = {}

function operations.depart(move)
  return once(move, function()
    return take[move.kind](move)
  end)
end

function operations.arrive(move)
  return once(move, function()
    put[move.kind](move)
  end)
end

function operations.forget(move)
  local key = move.kind .. " " .. move.name
  if (read(key) or {}).ticket == move.ticket then
    writes[key] = { ticket = move.ticket }
  end
  return {}
end

---@param handle fun(e: gasket.Entity, request: table): table
---@return fun(request: table): table?, string?
local function for_player(handle)
  return function(request)
    local e = rooms[request.world] and rooms[request.world].world:find(request.player)
    if not e then
      return nil, ("%s is not in %s on this server"):format(request.player, request.world)
    end
    return handle(e, request)
  end
end

operations.act = for_player(function(e, input)
  return touch(input.world):act(e, input)
end)

operations.watch = for_player(function(e, request)
  local answer = rooms[request.world]:packet(e, request) --[[@as table]]
  if request.edition ~= edition.number then
    answer.edition, answer.files = edition.number, edition.files
  end
  return answer
end)

function operations.status()
  local worlds = setmetatable({}, { __serialize = "map" })
  for name, room in pairs(rooms) do
    local world = room.world
    worlds[name] = { time = world:time(), hash = world:hash(), entities = #world:entities() }
    touch(name)
  end
  local cpu = clock.proc()
  return { edition = edition.number, worlds = worlds, ticks = ticks, dropped = dropped, cpu = cpu }
end

---Every world's reload is in its recording, and in one transaction with the edition itself.
---@param published { number: integer, files: table<string, string> }
---@return table
local function adopt(published)
  local ok, cause = pcall(edition.adopt, edition, published.number, published.files)
  if not ok then
    node.die(("cannot run edition %d of the rules: %s"):format(published.number, cause))
  end
  writes.edition = { number = published.number, files = published.files }
  for name in pairs(rooms) do
    touch(name)
  end
  return {}
end

---@param list table[]
local function carry_out(list)
  for _, request in ipairs(list) do
    request.ok, request.answer, request.cause = pcall(request.handle, request.body)
  end
end

---@param list table[]
local function answer(list)
  for _, request in ipairs(list) do
    request.done:put(true)
  end
end

---@param step? number Seconds to tick by.
local function turn(step)
  local served, watching = requests, {}
  requests = {}
  carry_out(served)
  for room in pairs(touched) do
    if room.recorder then
      room.recorder:flush()
    end
  end
  if step then
    for _, room in pairs(rooms) do
      touched[room] = true
      room:tick(step)
    end
    watching, watchers, ticks = watchers, {}, ticks + 1
    carry_out(watching)
  end
  node.commit(function()
    for key, value in pairs(writes) do
      box.space.state:replace { key, value }
    end
    for room in pairs(touched) do
      room:store()
    end
  end)
  writes, touched = {}, {}
  answer(served)
  answer(watching)
end

local function run()
  local step = 1 / (game.hz or 20)
  local due = clock.monotonic() + step
  while true do
    wake:wait(requests[1] and 0 or math.max(0, due - clock.monotonic()))
    local late = clock.monotonic() - due
    if late >= 0 then
      -- Up to a second is made up for. Past that the worlds run slow; the step never changes.
      local skipped = late > 1 and math.floor(late / step) or 0
      due, dropped = due + (skipped + 1) * step, dropped + skipped
      turn(step)
    elseif requests[1] then
      turn()
    end
  end
end

---Has the worlds' fiber call `handle`, and returns once what it did is in the log.
---@param handle function
---@param body table
---@param at_tick? boolean
---@return table? answer
---@return string? cause
local function submit(handle, body, at_tick)
  local request = { handle = handle, body = body, done = fiber.channel(1) }
  table.insert(at_tick and watchers or requests, request)
  if not at_tick then
    wake:signal()
  end
  request.done:get()
  if not request.ok then
    error(request.answer, 0)
  end
  return request.answer, request.cause
end

local function recover()
  local stored = read "edition"
  if stored then
    edition:adopt(stored.number, stored.files)
  end
  local row = box.space.log.index.key:min()
  while row do
    local name = row[1]
    local ok, room = pcall(Room.recover, name, game, edition.rules)
    rooms[name] = ok and room or error(("cannot recover %s: %s"):format(name, room), 0)
    touch(name)
    row = box.space.log:select({ name }, { iterator = "GT", limit = 1 })[1]
  end
  turn()
end

---@param loop function It never returns.
local function keep_running(loop)
  fiber.create(function()
    node.die(select(2, xpcall(loop, debug.traceback)))
  end)
end

---Returns once the server is serving, which needs the router.
---@param options cluster.ServerOptions
---@return string address
function server.start(options)
  assert(type(options.name) == "string" and options.router, "give a `name` and a `router`")
  game, edition = options.game, Edition.new(options.game.host)
  local address =
    node.open(options, { state = { 1, "string" }, log = { 1, "string", 2, "unsigned" } })
  recover()

  local me = { name = options.name, storage = box.info.cluster.uuid, copy = box.info.id }
  local function next_edition()
    me.edition = edition.number
    return node.insist(math.huge, function()
      return node.call(options.router, options.password, "follow", me)
    end)
  end
  -- What was published while it was down comes before any tick or request.
  local published = next_edition()
  while published.files do
    adopt(published)
    turn()
    published = next_edition()
  end

  keep_running(run)
  node.serve(function(operation, request)
    if request.server ~= options.name then
      return nil, ("this is %s, not %s"):format(options.name, request.server)
    elseif operation == "ping" then
      return {}
    end
    local handle = operations[operation] or error("no such operation: " .. tostring(operation), 0)
    return submit(handle, request, operation == "watch")
  end)
  me.address = options.advertise or address
  keep_running(function()
    while true do
      published = next_edition()
      if published.files then
        submit(adopt, published)
      end
    end
  end)
  log.info("%s is serving at %s", options.name, address)
  return address
end

return server

-- The router knows where each world and player is, carries out moves, and publishes the rules.
-- It is on the path of no input and no packet.
local Edition = require "cluster.edition"
local clock = require "clock"
local fiber = require "fiber"
local node = require "cluster.node"

local router = {}

local POLL, PING = 5, 2

---@class cluster.Move
---@field id integer
---@field kind "player"|"world"
---@field name string
---@field from? string A player's world, or a world's server.
---@field to? string
---@field stage "depart"|"arrive"|"return"|"forget"
---@field parcel? string
---@field source? string The server that has a copy of the parcel.
---@field refused? string

---@type cluster.Options
local options
-- A row can be read before it is in the log, so these change only after a commit.
local published, publishing = 0, false
local moving, traffic = { player = {}, world = {} }, {}
-- What each server last said of itself.
local servers, started = {}, 0
-- The server that each move is waiting for.
local awaited = setmetatable({}, { __mode = "k" })
local changed, news = fiber.cond(), fiber.cond()

---@class cluster.Place
---@field at? string
---@field parcel? string A player's last, even while they play, in case their server is given up.
---@field last? string The world that a player was in.

---@param kind string
---@param name string
---@return cluster.Place
local function place_of(kind, name)
  local row = box.space.places:get { kind, name }
  return row and row[3] or {}
end

---Inside a transaction, gives a number that has never been given.
---@return integer
local function count()
  local row = box.space.state:get "count"
  return box.space.state:replace({ "count", (row and row[2] or 0) + 1 })[2]
end

---@param server string
---@return { worlds?: string[], players?: string[] }? lost Empty until its last move is over.
local function given_up(server)
  local row = box.space.state:get("server " .. server)
  return row and row[4]
end

---@param move cluster.Move
---@param place string
---@return string
local function server_at(move, place)
  return move.kind == "world" and place or assert(place_of("world", place).at)
end

-- A move has three tickets. It is forgotten under the one that it departed with.
local TICKETS = { depart = 0, forget = 0, arrive = 1, ["return"] = 2 }

---Has a server take the move's present step, however long it is down, unless it is given up.
---@param move cluster.Move
---@param server string
---@param operation string
---@param place? string
---@return table receipt
local function ask(move, server, operation, place)
  awaited[move] = server
  return node.insist(math.huge, function()
    if given_up(server) then
      return { refused = server .. " has been given up" }
    elseif not (servers[server] or {}).address then
      return nil, server .. " is down"
    end
    local receipt, cause = node.call(servers[server].address, options.password, operation, {
      server = server,
      edition = published,
      ticket = move.id * 3 + TICKETS[move.stage],
      kind = move.kind,
      name = move.name,
      place = place,
      parcel = move.parcel,
    })
    return receipt, cause
  end)
end

---@param move cluster.Move
---@param stage string
---@param place? table Where it has ended up.
local function advance(move, stage, place)
  move.stage = stage
  node.commit(function()
    if place then
      move.parcel = nil
      box.space.places:replace { move.kind, move.name, place }
    end
    box.space.moves:replace { move.id, move }
  end)
end

---@param move cluster.Move
---@param by integer
local function count_traffic(move, by)
  if move.kind == "player" then
    for _, world in pairs { move.from, move.to } do
      traffic[world] = (traffic[world] or 0) + by
    end
  end
end

---@param move cluster.Move
local function hold(move)
  moving[move.kind][move.name] = move
  count_traffic(move, 1)
end

---Goes on from whatever stage is in the log. Every step may be repeated.
---@param move cluster.Move
local function carry(move)
  -- Receipts stay with a server, so a world may not leave it in the middle of a player's move.
  while move.kind == "world" and move.stage == "depart" and (traffic[move.name] or 0) > 0 do
    changed:wait()
  end
  ---@param at? string
  ---@return cluster.Place
  local function place(at)
    local is_kept = move.kind == "player" or not at
    return { at = at, parcel = is_kept and move.parcel or nil, last = not at and move.from or nil }
  end
  if move.stage == "depart" then
    move.source = server_at(move, move.from)
    local receipt = ask(move, move.source, "depart", move.from)
    move.parcel, move.refused = receipt.parcel, receipt.refused
    advance(move, move.refused and "forget" or "arrive")
  end
  if move.stage == "arrive" and not move.to then
    advance(move, "forget", place())
  elseif move.stage == "arrive" then
    move.refused = ask(move, server_at(move, move.to), "arrive", move.to).refused
    advance(move, move.refused and "return" or "forget", not move.refused and place(move.to) or nil)
  end
  if move.stage == "return" then
    -- If it cannot go back either, it is kept here, as after a logout.
    local is_back = move.from and not ask(move, move.source, "arrive", move.from).refused
    advance(move, "forget", place(is_back and move.from or nil))
  end
  if moving[move.kind][move.name] == move then
    moving[move.kind][move.name] = nil
    count_traffic(move, -1)
    changed:broadcast()
  end
  if move.source then
    ask(move, move.source, "forget")
  end
  node.commit(function()
    box.space.moves:delete(move.id)
  end)
  changed:broadcast()
end

---@param move cluster.Move
local function start_carrying(move)
  fiber.new(function()
    local ok, cause = xpcall(carry, debug.traceback, move)
    return ok or node.die(cause)
  end)
end

---@param is_done fun(): any
---@return boolean
local function await(is_done)
  local deadline = fiber.clock() + POLL
  while not is_done() do
    if fiber.clock() >= deadline then
      return false
    end
    changed:wait(deadline - fiber.clock())
  end
  return true
end

---@param name any
---@param what string
local function expect_name(name, what)
  if type(name) ~= "string" or #name == 0 or #name > 255 then
    error(("the name of a %s must be a string of 1 to 255 bytes"):format(what), 0)
  end
end

---@param move cluster.Move
---@return string
local function on_the_way(move)
  local server = awaited[move]
  return move.name .. " is on the way" .. (server and ", and waits for the server " .. server or "")
end

---@param server string
---@return boolean? is_up Nil while it may be starting, or finding a router that has just started.
local function ping(server)
  local address = (servers[server] or {}).address
  if given_up(server) then
    return false
  elseif not address then
    if servers[server] or fiber.clock() < started + POLL then
      return nil
    end
    return false
  end
  -- The first may go down a connection to a process that has since been replaced.
  for _ = 1, 2 do
    if node.call(address, options.password, "ping", { server = server }, PING) then
      return true
    end
  end
  return false
end

---@param kind string
---@param name string
---@param to? string
---@return cluster.Move?
local function in_the_way(kind, name, to)
  return moving[kind][name]
    or kind == "player" and (moving.world[to] or moving.world[place_of(kind, name).at])
    or nil
end

local operations = {}

---It says where a thing is to be, so a repeat does no harm.
function operations.move(request)
  local kind, name, to = request.kind, request.name, request.to
  assert(moving[kind], "only players and worlds move")
  expect_name(name, kind)
  assert(published > 0, "publish the rules first")
  if to or kind == "world" or request.is_login then
    expect_name(to, kind == "world" and "server" or "world")
  end
  local other, place
  await(function()
    place = place_of(kind, name)
    to = request.is_login and place.last and place_of("world", place.last).at and place.last
      or request.to
    other = in_the_way(kind, name, to)
    return not other
  end)
  if other then
    return nil, on_the_way(other)
  elseif kind == "world" and not box.space.state:get("server " .. to) then
    error("no server has joined as " .. to, 0)
  elseif kind == "player" and not (request.is_login or next(place)) then
    error("no player called " .. name .. " has logged in", 0)
  elseif place.at == to or (request.is_login and place.at) then
    return {}
  end
  -- Nothing sets out unless both servers answer. A logout waits, so that it is not forgotten.
  for _, where in pairs { to, place.at } do
    local server = kind == "world" and where or place_of("world", where).at
    if not server then
      error("no server has a world called " .. where, 0)
    end
    local is_up = not to or ping(server)
    if is_up == nil then
      return nil, "the server " .. server .. " has yet to report"
    elseif not is_up then
      error(("cannot move %s: the server %s is down"):format(name, server), 0)
    end
  end
  local is_gone = kind == "player" and to and not place_of("world", to).at
  if is_gone or in_the_way(kind, name, to) or place_of(kind, name).at ~= place.at then
    return nil, name .. " is waiting for another move"
  end

  local stage = place.at and "depart" or "arrive"
  ---@type cluster.Move
  local move = {
    id = 0,
    kind = kind,
    name = name,
    from = place.at,
    to = to,
    stage = stage,
    parcel = not place.at and place_of(kind, name).parcel or nil,
  }
  hold(move)
  node.commit(function()
    move.id = count()
    box.space.moves:insert { move.id, move }
  end)
  start_carrying(move)
  if not await(function()
    return moving[kind][name] ~= move
  end) then
    return nil, on_the_way(move)
  elseif move.refused and to ~= request.to then
    -- Her last world has refused her, and is no longer noted.
    return nil, move.refused
  elseif move.refused then
    error(("cannot move %s: %s"):format(name, move.refused), 0)
  end
  return {}
end

function operations.locate(request)
  expect_name(request.player, "player")
  local world = place_of("player", request.player).at
  local move = in_the_way("player", request.player)
  if move then
    return nil, on_the_way(move)
  elseif not world then
    error(request.player .. " is in no world", 0)
  end
  local server = place_of("world", world).at or error("no server has " .. world, 0)
  local address = (servers[server] or {}).address
  if not address then
    return nil, server .. " is down"
  end
  return { world = world, server = server, address = address }
end

function operations.session()
  local answer = {}
  node.commit(function()
    answer.session = count()
  end)
  return answer
end

---Raises unless every world could take these files, whatever is in it. A server that is down
---cannot be asked, and must have no cause to refuse them later.
---@param files table<string, string>
---@param request { force?: boolean, trial?: boolean }
---@return cluster.Outline
local function check(files, request)
  local edition = Edition.new(options.game.host)
  if published > 0 then
    edition:adopt(published, box.space.editions:get(published)[2].files)
  end
  edition:adopt(published + 1, files)
  local failure = request.trial ~= false and edition:try()
  if failure then
    error("the rules fail in a trial world, with one of each archetype: " .. failure, 0)
  end
  -- A player who has logged out may be from any earlier edition.
  for number = request.force and 0 or published, 1, -1 do
    local earlier = box.space.editions:get(number)[2]
    local loss = edition:loses(earlier.outline)
    if loss then
      error(("it takes `force`, as players of edition %d would lose %s"):format(number, loss), 0)
    elseif earlier.force then
      break
    end
  end
  return edition:outline()
end

---The one commit here is the decision. The servers then fetch the edition.
function operations.publish(request)
  local files, last = request.files, box.space.editions:get(published)
  assert(type(files) == "table", "the files must be a table of texts by path")
  local is_same = last ~= nil
  for _, pair in ipairs(last and { { files, last[2].files }, { last[2].files, files } } or {}) do
    for path, text in pairs(pair[1]) do
      is_same = is_same and pair[2][path] == text
    end
  end
  if publishing then
    return nil, "other rules are being published"
  elseif not is_same then
    publishing = true
    local ok, result = pcall(check, files, request)
    if ok then
      local edition = { files = files, outline = result, force = request.force }
      node.commit(function()
        box.space.editions:insert { published + 1, edition }
      end)
      published = published + 1
      news:broadcast()
    end
    publishing = false
    return ok and { edition = published } or error(result, 0)
  end
  return { edition = published }
end

---A server says where it is, and gets the edition after its own. Once it has an address, it waits.
function operations.follow(request)
  local key = "server " .. request.name
  local known = box.space.state:get(key)
  local lost = given_up(request.name)
  if lost and known[2] == request.storage then
    error(request.name .. " has been given up: start it on an empty folder", 0)
  elseif lost and not lost.worlds then
    return nil, request.name .. " is still being given up"
  elseif lost then
    known = nil
  end
  if known and known[2] ~= request.storage then
    error(
      request.name .. " has joined before, with other storage: if that is lost, call give_up",
      0
    )
  elseif known and known[3] > request.copy then
    error(request.name .. " has been replaced by its standby", 0)
  elseif not known or known[3] < request.copy then
    node.commit(function()
      box.space.state:replace { key, request.storage, request.copy }
    end)
  end
  servers[request.name] = { address = request.address, edition = request.edition }
  if request.address and request.edition == published then
    news:wait(POLL)
  end
  if request.edition >= published then
    return {}
  end
  local number = request.edition == 0 and published or request.edition + 1
  return { number = number, files = box.space.editions:get(number)[2].files }
end

---@param server string
---@return boolean
local function has_moves(server)
  for _, row in box.space.moves:pairs() do
    local move = row[2]
    for _, where in pairs { move.from, move.to } do
      local at = move.kind == "world" and where or place_of("world", where).at
      if at == server or move.source == server then
        return true
      end
    end
  end
  return false
end

---Inside a transaction, takes a server's worlds and their players off the map.
---@param server string
---@return { worlds: string[], players: string[] }
local function clear_places(server)
  local lost, is_lost = { worlds = {}, players = {} }, {}
  for _, row in box.space.places:pairs { "world" } do
    if row[3].at == server then
      is_lost[row[2]] = true
      table.insert(lost.worlds, row[2])
    end
  end
  for _, row in box.space.places:pairs { "player" } do
    lost.players[#lost.players + 1] = is_lost[row[3].at] and row[2] or nil
  end
  for _, world in ipairs(lost.worlds) do
    box.space.places:delete { "world", world }
  end
  for _, player in ipairs(lost.players) do
    local place = place_of("player", player)
    box.space.places:replace { "player", player, { parcel = place.parcel, last = place.at } }
  end
  return lost
end

---One commit has the server refuse every step, so its moves end. Another forgets what it had.
function operations.give_up(request)
  local server = request.server
  expect_name(server, "server")
  local key = "server " .. server
  if not box.space.state:get(key) then
    error("no server has joined as " .. server, 0)
  elseif not given_up(server) then
    local is_up = ping(server)
    if is_up then
      error(server .. " is running: move its worlds off it, and stop it", 0)
    elseif is_up == nil and fiber.clock() < started + POLL then
      return nil, "the server " .. server .. " has yet to report"
    end
    servers[server] = nil
    node.commit(function()
      box.space.state:update(key, { { "=", 4, given_up(server) or {} } })
    end)
  end
  if not await(function()
    return not has_moves(server)
  end) then
    return nil, "a move to or from " .. server .. " waits for another server"
  end
  local lost = given_up(server)
  node.commit(function()
    if lost and not lost.worlds then
      lost = clear_places(server)
      box.space.state:update(key, { { "=", 4, lost } })
    end
  end)
  return lost
end

function operations.status()
  local moves = box.space.moves:len()
  return { edition = published, servers = servers, moves = moves, cpu = clock.proc() }
end

---@param given cluster.Options
---@return string address
function router.start(given)
  options = given
  local address = node.open(options, {
    state = { 1, "string" },
    places = { 1, "string", 2, "string" },
    moves = { 1, "unsigned" },
    editions = { 1, "unsigned" },
  })
  published, started = box.space.editions:len(), fiber.clock()
  for _, row in ipairs(box.space.moves:select()) do
    local move = row[2]
    if move.stage ~= "forget" then
      hold(move)
    end
    start_carrying(move)
  end
  node.serve(function(operation, request)
    local handle = operations[operation] or error("no such operation: " .. tostring(operation), 0)
    return handle(request)
  end)
  return address
end

return router

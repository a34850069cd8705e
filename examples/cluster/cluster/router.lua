-- The router knows where each world and player is, carries out moves, and publishes the rules.
-- It is on the path of no input and no packet.
local Edition = require "cluster.edition"
local clock = require "clock"
local fiber = require "fiber"
local node = require "cluster.node"

local router = {}

local POLL = 5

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
local servers = {}
local changed, news = fiber.cond(), fiber.cond()

---@param kind string
---@param name string
---@return { at?: string, parcel?: string }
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

---@param move cluster.Move
---@param place string
---@return string
local function server_at(move, place)
  return move.kind == "world" and place or assert(place_of("world", place).at)
end

-- A move has three tickets. It is forgotten under the one that it departed with.
local TICKETS = { depart = 0, forget = 0, arrive = 1, ["return"] = 2 }

---Has a server take the move's present step, however long that server is down.
---@param move cluster.Move
---@param server string
---@param operation string
---@param place? string
---@return table receipt
local function ask(move, server, operation, place)
  return node.insist(math.huge, function()
    if not (servers[server] or {}).address then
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
  local home = { at = move.from }
  if move.stage == "depart" then
    move.source = server_at(move, move.from)
    local receipt = ask(move, move.source, "depart", move.from)
    move.parcel, move.refused = receipt.parcel, receipt.refused
    advance(move, move.refused and "forget" or "arrive", move.refused and home)
  end
  if move.stage == "arrive" and not move.to then
    advance(move, "forget", { parcel = move.parcel })
  elseif move.stage == "arrive" then
    move.refused = ask(move, server_at(move, move.to), "arrive", move.to).refused
    advance(
      move,
      move.refused and "return" or "forget",
      not move.refused and { at = move.to } or nil
    )
  end
  if move.stage == "return" then
    -- If it cannot go back either, it is kept here, as after a logout.
    local is_back = move.from and not ask(move, move.source, "arrive", move.from).refused
    advance(move, "forget", is_back and home or { parcel = move.parcel })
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

local operations = {}

---It says where a thing is to be, so a repeat does no harm.
function operations.move(request)
  local kind, name, to = request.kind, request.name, request.to
  assert(moving[kind], "only players and worlds move")
  expect_name(name, kind)
  assert(published > 0, "publish the rules first")
  if to or kind == "world" then
    expect_name(to, kind == "world" and "server" or "world")
  end
  local is_free = await(function()
    local held_up = kind == "player" and (moving.world[to] or moving.world[place_of(kind, name).at])
    return not (moving[kind][name] or held_up)
  end)
  local place = place_of(kind, name)
  if not is_free then
    return nil, name .. " is waiting for another move"
  elseif kind == "world" and not box.space.state:get("server " .. to) then
    error("no server has joined as " .. to, 0)
  elseif place.at == to or (request.unless_placed and place.at) then
    return {}
  end
  for _, world in pairs(kind == "player" and { place.at, to } or {}) do
    if not place_of("world", world).at then
      error("no server has a world called " .. world, 0)
    end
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
    parcel = place.parcel,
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
    return nil, name .. " is still on the way"
  elseif move.refused then
    error(("cannot move %s: %s"):format(name, move.refused), 0)
  end
  return {}
end

function operations.locate(request)
  expect_name(request.player, "player")
  local world = place_of("player", request.player).at
  if moving.player[request.player] or moving.world[world] then
    return nil, request.player .. " is on the way"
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
---@param force? boolean
---@return string sample
local function check(files, force)
  local edition = Edition.new(options.game.host)
  if published > 0 then
    edition:adopt(published, box.space.editions:get(published)[2].files)
  end
  edition:adopt(published + 1, files)
  -- A player who has logged out may be from any earlier edition.
  for number = force and 0 or published, 1, -1 do
    local earlier = box.space.editions:get(number)[2]
    local cause = edition:loses(earlier.sample)
    if cause then
      error(("players of edition %d would lose attributes: %s"):format(number, cause), 0)
    elseif earlier.force then
      break
    end
  end
  return edition:sample()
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
    local ok, result = pcall(check, files, request.force)
    if ok then
      local edition = { files = files, sample = result, force = request.force }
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
  if known and known[2] ~= request.storage then
    error(request.name .. " has joined before, with other storage", 0)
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
  published = box.space.editions:len()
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

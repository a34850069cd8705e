-- One world on a server, with its recording in the space `log`, and its clients' feeds.
-- A recording starts with a save and the rules, so a checkpoint is just a new recording.
local data = require "cluster.data"
local digest = require "digest"
local gasket = require "gasket"
local log = require "log"
local msgpack = require "msgpack"
local uuid = require "uuid"

-- In seconds, and in intervals between checkpoints.
local IDLE_FEED, CHECKPOINT, GRACE = 10, 30, 4

---@class cluster.Room
---@field name string
---@field game cluster.Game
---@field rules gasket.Rules
---@field world gasket.World
---@field recorder? gasket.Recorder
---@field pieces string[] What is recorded and not yet stored.
---@field rows integer How many of the log's rows belong to this recording.
---@field checkpoint_at? number
---@field feeds table<string, { id: string, feed: gasket.Feed, e: gasket.Entity, used: number }>
local Room = {}
Room.__index = Room

---@param name string
---@param game cluster.Game
---@param rules gasket.Rules
---@param save? string
---@return cluster.Room
function Room.open(name, game, rules, save)
  local self = setmetatable({ name = name, game = game, rules = rules }, Room)
  self:load(save)
  return self
end

---@param save? string
function Room:load(save)
  local name, game = self.name, self.game
  local world = gasket.world { rules = self.rules, seed = digest.crc32(uuid.bin()) }
  world:on("error", function(message)
    log.error("%s: %s", name, message)
  end)
  self.world, self.feeds = world, {}
  local ok, cause = pcall(function()
    if save then
      assert(world:restore(save, { missing = "drop" }))
    elseif game.populate then
      game.populate(world, name)
    end
    if game.attach then
      game.attach(world, name)
    end
    self:checkpoint()
  end)
  if not ok then
    world:close()
    error(cause, 0)
  end
end

---Plays the stored recording, which has the rules of each moment in it.
---@param name string
---@param game cluster.Game
---@param rules gasket.Rules Those in force at its end.
---@return cluster.Room
function Room.recover(name, game, rules)
  local pieces = {}
  for _, row in box.space.log:pairs { name } do
    pieces[#pieces + 1] = row[3]
  end
  local player = assert(gasket.replay(table.concat(pieces)))
  repeat
    local call, damage = player:step()
    assert(call ~= nil, damage)
  until not call
  local status = player:status()
  local wrong = status.differed or status.guessed
  assert(not wrong, ("its replay goes astray at frame %s"):format(wrong))
  local save = player.world:save()
  player.world:close()
  return Room.open(name, game, rules, save)
end

function Room:checkpoint()
  if self.recorder then
    self.recorder:close()
  end
  self.pieces, self.rows = {}, 0
  local function write(bytes)
    table.insert(self.pieces, bytes)
  end
  self.recorder = assert(self.world:record { write = write, hash_every = 1 })
  -- At random, so that the rooms do not all fall due in one tick.
  local wait = (self.game.checkpoint or CHECKPOINT) * (0.5 + math.random() / 2)
  self.checkpoint_at = self.world:time() + wait
end

---Inside a transaction, adds what has been recorded. A closed room's rows go.
function Room:store()
  if self.rows == 0 then
    for _, row in ipairs(box.space.log:select { self.name }) do
      box.space.log:delete { self.name, row[2] }
    end
  end
  if self.recorder then
    assert(self.pieces[1], self.name .. " is no longer being recorded")
    self.rows = self.rows + 1
    box.space.log:insert { self.name, self.rows, table.concat(self.pieces) }
    self.pieces = {}
  end
end

function Room:close()
  self.world:close()
  self.recorder, self.rows = nil, 0
end

---A recording that starts while a cast cannot be saved would not play, so such a cast is given time
---to end. Then it is lost, as in a save, or the log would grow without limit.
function Room:checkpoint_if_due()
  local overdue = self.world:time() - self.checkpoint_at
  if overdue >= 0 and not self.world:unreplayable()[1] then
    self:checkpoint()
  elseif overdue >= GRACE * (self.game.checkpoint or CHECKPOINT) then
    local save = self.world:save()
    self:close()
    self:load(save)
  end
end

---@param step number
function Room:tick(step)
  self:checkpoint_if_due()
  local world = self.world
  local ok, cause = true, nil
  if self.game.tick then
    ok, cause = pcall(self.game.tick, world, self.name)
  end
  local updated, limit = pcall(world.update, world, step)
  if not (ok and updated) then
    log.error("%s: %s", self.name, tostring(cause or limit))
    self.recorder:flush()
  end
  local now = world:time()
  for id, watcher in pairs(self.feeds) do
    if now - watcher.used > IDLE_FEED then
      watcher.feed:close()
      self.feeds[id] = nil
    end
  end
end

---Carries out an input, unless it has been. The last one is noted in the player's params, so the
---note is logged in the same row as its effects, and goes wherever the player goes.
---@param e gasket.Entity
---@param input { session: integer, number: integer, action: string, arguments: string }
---@return table outcome
function Room:act(e, input)
  local note = e.params.last_input
  local last = note and msgpack.decode(note) or { session = 0 }
  if input.session < last.session then
    error(e.name .. " has logged in again", 0)
  elseif input.session == last.session and input.number <= last.number then
    assert(input.number == last.number, "a later input has been carried out")
    return last
  end
  local outcome = { session = input.session, number = input.number }
  local function note_outcome()
    note = msgpack.encode(outcome)
    if e:valid() then
      e.params.last_input = note
    end
  end
  local function note_result(...)
    outcome.result = data.pack(...)
    note_outcome()
  end
  local function finish(ok, ...)
    local cause = ...
    if ok then
      ok, cause = pcall(note_result, ...)
      cause = ("it was carried out, but its result cannot be sent: %s"):format(cause)
    end
    if not ok then
      outcome.result, outcome.failure = nil, ("%s: %s"):format(input.action, cause):sub(1, 4096)
      note_outcome()
    end
  end
  finish(pcall(function()
    local action = self.game.actions[input.action] or error("there is no such action", 0)
    return action(e, data.unpack(input.arguments), self.world)
  end))
  return outcome
end

---@param e gasket.Entity
---@param request { feed?: string, received?: integer }
---@return { feed: string, packet: string }
function Room:packet(e, request)
  local watcher = self.feeds[request.feed]
  if watcher and watcher.e == e then
    watcher.feed:acknowledge(request.received)
  else
    watcher = { id = uuid.bin(), feed = self.world:feed(), e = e, used = 0 }
    self.feeds[watcher.id] = watcher
    watcher.feed:own(e)
    if self.game.view then
      self.game.view(watcher.feed, e)
    end
  end
  watcher.used = self.world:time()
  return { feed = watcher.id, packet = watcher.feed:delta() }
end

return Room

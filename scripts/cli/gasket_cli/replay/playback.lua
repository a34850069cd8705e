-- A replay in the shape of a fight, so that it has the simulator's log, totals and report.
local new_recorder = require("gasket_cli.fight.recorder")
local new_stats = require("gasket_cli.fight.stats")
local readings = require("gasket_cli.fight.readings")
local rules = require("gasket_cli.base.rules")
local surveys = require("gasket_cli.replay.survey")

---Whoever is nobody's summon or missile is a fighter.
---@class gasket_cli.Playback: gasket_cli.Fight
---@field player gasket.Player
---@field survey gasket_cli.Survey
---@field start number the world's time at the first frame that stands
---@field team_numbers table<string, integer>
---@field suspects gasket_cli.Actor[] those whose health has changed
---@field history? gasket_cli.History
local Playback = { is_spent = readings.is_spent, shown_attributes = readings.shown_attributes }
Playback.__index = Playback

---@param actor gasket_cli.Actor
---@param entity gasket.Entity
---@return gasket_cli.Actor fighter the same one after a restore, whose handles are new
function Playback:enlist(actor, entity)
  local fighter = self.by_name[actor.name]
  if not fighter then
    local team = entity:valid() and entity.team or actor.name
    if not self.team_numbers[team] then
      table.insert(self.teams, team)
      self.team_numbers[team] = #self.teams
    end
    fighter = actor
    fighter.entry = { kind = "fighter", fields = {}, file = self.rules_path, line = 0 }
    fighter.team, fighter.team_number = team, self.team_numbers[team]
    self.by_name[fighter.name], self.fighters[#self.fighters + 1] = fighter, fighter
    if self.history then
      self.history:follow(fighter)
    end
  end
  fighter.entity = entity
  return fighter
end

---@param quietly? boolean
function Playback:examine_suspects(quietly)
  local suspects = self.suspects
  self.suspects = {}
  for _, fighter in ipairs(suspects) do
    local entity, was = assert(fighter.entity), fighter.standing
    fighter.standing = entity:valid() and not self:is_spent(entity)
    if was ~= nil and was ~= fighter.standing and entity:valid() and not quietly then
      self.recorder:emit({ kind = fighter.standing and "revived" or "defeated", who = fighter })
    end
  end
end

---For when the world has changed with no notice.
function Playback:take_stock()
  self.recorder.definitions = {}
  self.health = self.world:definition("attribute", self.scenario.settings.health)
  for _, entity in ipairs(self.world:entities()) do
    local actor = assert(self.recorder:actor(entity))
    self.suspects[#self.suspects + 1] = actor.entry and self:enlist(actor, entity) or nil
  end
  self:examine_suspects(true)
end

---Tells of those who are there before the recording is.
function Playback:introduce()
  for _, entity in ipairs(self.world:entities()) do
    self.recorder:about("spawned", entity, {
      archetype = entity.archetype,
      position = rules.position(entity),
      owner = self.recorder:actor(entity.owner),
      missile = entity.missile,
    })
    for _, fx in ipairs(entity:effects()) do
      self.recorder:effect(fx, "effect_applied")
    end
  end
end

---Totals and charts count from the start of the recording.
---@param event gasket_cli.Event
function Playback:count(event)
  local time = event.time
  event.time = math.max(time - self.start, 0)
  self.stats:count(event)
  if self.history then
    self.history:add(event)
  end
  event.time = time
end

---@param listener fun(event: gasket_cli.Event)
function Playback:listen(listener)
  local recorder = new_recorder(self.world, {}, function(event)
    listener(event)
    local who = event.who
    local bears = event.kind == "hit" or event.kind == "spawned" or event.kind:find("^effect")
    if who and who.entry and (bears or event.attribute == self.scenario.settings.health) then
      table.insert(self.suspects, who)
      if event.kind == "hit" or event.kind == "spawned" then
        self:examine_suspects()
      end
    end
  end, true, self.scenario.settings)
  local find_actor = recorder.actor
  function recorder.actor(_, entity)
    local is_new = entity ~= nil and not recorder.actors[entity]
    local actor = find_actor(recorder, entity)
    if entity and is_new and actor and not (actor.owner or actor.missile) then
      actor = self:enlist(actor, entity)
      recorder.actors[entity] = actor
    end
    return actor
  end
  self.recorder = recorder
end

---Those who have gone without a blow, such as pickups, would crowd the table.
function Playback:finish()
  local duration, fighters = self.world:time() - self.start, {}
  self.stats:finish(duration)
  self.outcome = { reason = "recording", duration = duration }
  for _, fighter in ipairs(self.fighters) do
    local stats, is_there = self.stats:of(fighter), assert(fighter.entity):valid()
    fighter.state = not is_there and "gone" or nil
    if is_there or stats.damage + stats.healing + stats.taken > 0 then
      fighters[#fighters + 1] = fighter
    else
      self.stats.actors[fighter.name] = nil
    end
  end
  self.fighters = fighters
end

---@param listener? fun(event: gasket_cli.Event) gets what is later taken back too
---@return gasket_cli.Outcome
function Playback:play(listener)
  local moments, at, frame = self.survey.moments, 1, 1
  self:listen(function(event)
    while moments[at + 1] and moments[at + 1].frame <= frame do
      at = at + 1
    end
    event.frame, event.undone = frame, not (moments[at].same or moments[at]).stands or nil
    if not event.undone or event.kind == "error" then
      self:count(event)
    end
    if listener then
      listener(event)
    end
  end)
  self.survey.reel:play(self.player, function(played, call)
    if call == "start" and played == 1 or call == "reload" or surveys.goes_back(call) then
      self:take_stock()
    end
    if played == 1 then
      self:introduce()
    elseif surveys.goes_back(call) then
      local how = call == "restore" and "A save is restored." or "The game rolls back."
      self.recorder:emit({ kind = "say", text = how })
    end
    self:examine_suspects()
    frame = played + 1
  end)
  self:finish()
  return self.outcome
end

---@param survey gasket_cli.Survey
---@param options { health?: string, damage?: string, hide?: string[] }
---@return gasket_cli.Playback
return function(survey, options)
  local player = survey.reel:start()
  local settings = { health = options.health or "health", damage = options.damage }
  local hidden = {}
  for _, name in ipairs(options.hide or {}) do
    hidden[name] = true
  end
  return setmetatable({
    player = player,
    survey = survey,
    rules_path = survey.reel.path,
    world = player.world,
    start = survey.standing[1].time,
    scenario = { title = survey.reel.path, settings = settings },
    stats = new_stats(settings),
    fighters = {},
    by_name = {},
    teams = {},
    team_numbers = {},
    suspects = {},
    hidden = hidden,
  }, Playback)
end

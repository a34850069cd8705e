-- One seeded playing of a scenario: its world, its fighters and its statistics.
local aim_helpful = require("gasket_cli.scenario.helpful")
local expect = require("gasket_cli.scenario.expect")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local idleness = require("gasket_cli.fight.idleness")
local link = require("gasket_cli.scenario.link")
local load_scenario = require("gasket_cli.scenario.load")
local new_probes = require("gasket_cli.fight.probes")
local new_ranks = require("gasket_cli.fight.ranks")
local new_recorder = require("gasket_cli.fight.recorder")
local new_referee = require("gasket_cli.fight.referee")
local new_scouts = require("gasket_cli.fight.scouting")
local new_stats = require("gasket_cli.fight.stats")
local overrides = require("gasket_cli.base.overrides")
local readings = require("gasket_cli.fight.readings")
local recordings = require("gasket_cli.base.recordings")
local rules = require("gasket_cli.base.rules")
local schema = require("gasket_cli.scenario.schema")

---@class gasket_cli.Fight
---@field is_recorded? boolean
---@field scenario gasket_cli.Scenario
---@field seed integer
---@field rules_path string
---@field world gasket.World
---@field warnings gasket_cli.Mistake[]
---@field skipped gasket_cli.Mistake[]
---@field fighters gasket_cli.Actor[]
---@field walkers gasket_cli.Actor[] those of them who have a speed
---@field ranks gasket_cli.Ranks
---@field attention gasket_cli.Attention
---@field scouts gasket_cli.Scouts
---@field weighs? boolean whether anything is aimed at the weakest
---@field by_name table<string, gasket_cli.Actor>
---@field teams string[]
---@field health? table the definition of the attribute that counts as health
---@field hidden table<string, boolean> names that the log and the reports leave out
---@field recorder gasket_cli.Recorder
---@field checks gasket_cli.Check[] what its scenario expects
---@field probes gasket_cli.Probes
---@field stats gasket_cli.Stats
---@field outcome gasket_cli.Outcome
---@field set? string[] what --set changed
---@field rule_overrides gasket_cli.Override[] those that are not about fighters
---@field overrides? gasket_cli.Override[] all of them
---@field understudy fun(set?: gasket_cli.Override[]): gasket_cli.Fight a copy to try things on
---@field note? string what a report says of it, in place of its seed and rules
local Fight = { is_spent = readings.is_spent, shown_attributes = readings.shown_attributes }
Fight.__index = Fight

local DEFAULT_SEED = 1

---The fighters still standing on one side of an entity. One on no team has only enemies.
---@param side "enemies"|"allies" allies leave out the entity itself
---@param entity gasket.Entity
---@return gasket.Entity[]
function Fight:standing(side, entity)
  local team, found = self:team_of(entity), {}
  local may_have_peace = side == "enemies" and entity:valid() and entity.team
  for _, fighter in ipairs(self.fighters) do
    local other = fighter.entity --[[@as gasket.Entity]]
    local wanted = (fighter.side ~= team) == (side == "enemies") and other ~= entity
    if wanted and fighter.standing and other:valid() then
      local at_peace = may_have_peace and entity:relation(other) ~= "enemy"
      found[#found + 1] = not at_peace and other or nil
    end
  end
  return found
end

---@param entity gasket.Entity|nil
---@return string|nil
function Fight:team_of(entity)
  return entity and (self.recorder:actor(entity).side or entity:valid() and entity.team) or nil
end

---@param entity gasket.Entity
---@return number share of its maximum, or the health itself where there is none
function Fight:health_share(entity)
  if not self.health then
    return 1
  end
  local maximum = rules.bound(self.health, entity, "max")
  return entity:get(self.health.name) / (maximum and maximum > 0 and maximum or 1)
end

---Forgets who is standing, and where each is heading.
function Fight:reset_fighters()
  self.walkers = {}
  for _, fighter in ipairs(self.fighters) do
    fighter.standing, fighter.side = nil, fighter.team
    if fighter.entry.fields.speed then
      fighter.legs, self.walkers[#self.walkers + 1] = { range = 0, stride = 0 }, fighter
    end
  end
  self.ranks, self.scouts = new_ranks(self.fighters), new_scouts(self)
end

---Starts to count what happens.
---@param listener? fun(event: gasket_cli.Event)
function Fight:listen(listener)
  local stats = new_stats(self.scenario.settings)
  self.stats, self.probes = stats, new_probes(self.checks)
  self.recorder = new_recorder(self.world, self.by_name, function(event)
    stats:count(event)
    if listener then
      listener(event)
    end
  end, listener ~= nil, self.scenario.settings)
end

---@param listener? fun(event: gasket_cli.Event)
---@param record? string a file to record it in
---@return gasket_cli.Outcome
function Fight:play(listener, record)
  local close = recordings.start(self.world, record)
  self:listen(listener)
  local outcome, problem = failure.catch(function()
    return new_referee(self):run()
  end)
  close()
  self.outcome = outcome or error(problem, 0)
  self.stats:finish(self.outcome.duration)
  self.probes:finish()
  for _, fighter in ipairs(self.fighters) do
    idleness.set(self, fighter, false)
  end
  return self.outcome
end

---The global `fight` of a scenario file.
---@param fight gasket_cli.Fight
---@return table
local function scripts_view(fight)
  local view = {}
  local function define(name, fn)
    view[name] = function(self, ...)
      if self ~= view then
        error(("write fight:%s(...), with a colon"):format(name), 2)
      elseif not fight.recorder then
        error("the fight has not begun; use it inside a function", 2)
      end
      return fn(...)
    end
  end
  for _, side in ipairs({ "enemies", "allies" }) do
    define(side, function(entity)
      assert(type(entity) == "userdata", "fight:" .. side .. " needs an entity")
      return fight:standing(side, entity)
    end)
  end
  define("team", function(entity)
    return fight:team_of(entity)
  end)
  define("say", function(words)
    fight.recorder:emit({ kind = "say", text = tostring(words) })
  end)
  return view
end

---@param fight gasket_cli.Fight
---@return table
local function scenario_environment(fight)
  local environment = rawget(gasket, "_private").library(gasket.world())
  environment.fight = scripts_view(fight)
  environment.math.random = function(...)
    if not fight.recorder then
      error("random numbers come from the fight; use them inside a function", 2)
    end
    return fight.world:random(...)
  end
  return environment
end

---@param fight gasket_cli.Fight
---@return table<string, boolean>
local function hidden_names(fight)
  local hidden = {}
  for _, name in ipairs(fight.scenario.settings.hide or {}) do
    hidden[name] = true
  end
  return hidden
end

---Rules that call their health something else would make every fight a silent draw.
---@param fight gasket_cli.Fight
local function warn_if_nobody_can_lose(fight)
  local scenario = fight.scenario
  local settings = scenario.settings
  if #fight.teams > 1 and not (fight.health or settings.defeated or settings.ends_when) then
    table.insert(fight.warnings, {
      file = scenario.path,
      line = scenario.header.line,
      message = 'the rules have no attribute "health", so no hit can defeat anyone; name theirs '
        .. 'with health = "...", or set defeated or ends_when',
    })
  end
end

---@param fight gasket_cli.Fight
---@param sources gasket_cli.Sources
---@param host table|nil
---@param loaded? table<string, gasket.Rules> by path and overrides, for fights to share
local function open_world(fight, sources, host, loaded)
  local path = fight.rules_path
  local key = path .. "\0" .. table.concat(overrides.typed(fight.rule_overrides) or {}, "\0")
  local shared = loaded and loaded[key]
  fight.warnings, fight.skipped = {}, {}
  if loaded and not shared then
    shared = gasket.rules({ read = sources.read, host = host })
    rules.load(shared, path, fight.rule_overrides)
    loaded[key] = shared
  end
  fight.world =
    gasket.world({ seed = fight.seed, read = sources.read, host = host, rules = shared })
  if not shared then
    fight.warnings, fight.skipped = rules.load(fight.world, path, fight.rule_overrides)
  end
end

---Loads a scenario afresh, so that none of its variables outlives a run. Rule files have none.
---@param path string
---@param sources gasket_cli.Sources
---@param options table with any of seed, rules, host, set, record, loaded and edit
---@return gasket_cli.Fight
local function prepare(path, sources, options)
  local fight = setmetatable({ by_name = {} }, Fight)
  local environment = scenario_environment(fight)
  fight.scenario = load_scenario(path, sources, environment)
  local settings = fight.scenario.settings
  fight.seed = math.floor(options.seed or settings.seed or DEFAULT_SEED)
  fight.rules_path = options.rules or files.beside(path, settings.rules)
  local readable, cause = sources.read(fight.rules_path)
  if not readable and not options.rules then
    fight.scenario:complainer(fight.scenario.header)(
      "cannot read " .. fight.rules_path .. ": " .. cause,
      "rules"
    )
    fight.scenario:raise_mistakes()
  end
  if options.edit then
    options.edit(fight.scenario)
  end
  local entries = fight.scenario:all("fighter")
  fight.set = overrides.typed(options.set)
  fight.rule_overrides = overrides.for_rules(options.set, entries)
  overrides.refuse_recording(fight.rule_overrides, options.record)
  open_world(fight, sources, options.host or settings.host, options.loaded)
  overrides.apply_to_fighters(options.set, entries, fight.world, schema.fighter)
  environment.fight.world = fight.world
  fight.fighters, fight.teams = link.roster(fight.scenario, fight.world)
  fight.weighs = link.check(fight.scenario, fight.world, fight.fighters, sources)
  local time_limit = settings.time_limit or schema.DEFAULT_TIME_LIMIT
  fight.checks = expect.checks(fight.scenario, fight.world, fight.fighters, time_limit, sources)
  fight.scenario:raise_mistakes()
  for _, fighter in ipairs(fight.fighters) do
    fight.by_name[fighter.name] = fighter
  end
  fight:reset_fighters()
  fight.health = fight.world:definition("attribute", settings.health or "health")
  warn_if_nobody_can_lose(fight)
  fight.hidden = hidden_names(fight)
  return fight
end

---@param path string
---@param sources gasket_cli.Sources
---@param options table as for `prepare`
---@return gasket_cli.Fight
return function(path, sources, options)
  local fight = prepare(path, sources, options)
  local function understudy(set)
    local rules_path, host, edit = options.rules, options.host, options.edit
    return prepare(
      path,
      sources,
      { seed = DEFAULT_SEED, rules = rules_path, host = host, set = set, edit = edit }
    )
  end
  aim_helpful(fight, sources, function()
    return understudy(options.set)
  end)
  fight.understudy, fight.overrides = understudy, options.set
  return fight
end

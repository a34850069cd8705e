-- A scenario's fight under the prompt. It goes on whenever time passes.
local files = require("gasket_cli.base.files")
local new_fight = require("gasket_cli.fight.fight")
local new_referee = require("gasket_cli.fight.referee")
local remember = require("gasket_cli.play.memory")
local result = require("gasket_cli.fight.result")
local terminal = require("gasket_cli.base.terminal")

---@class gasket_cli.Bout
---@field fight gasket_cli.Fight
---@field referee? gasket_cli.Referee nil once what it knew of the world is out of date
---@field hash? string the world's, when the fight last stopped
---@field ended? number when the fight last ended
---@field running? boolean
---@field catching_up? boolean whether the events are old news
local Bout = {}
Bout.__index = Bout

---For when the world has been restored, or its rules have changed.
function Bout:forget()
  local fight = self.fight
  self.referee = nil
  fight.health = fight.world:definition("attribute", fight.scenario.settings.health or "health")
end

---@return fun() put_back for after the world has been rolled back to this moment
function Bout:remember()
  local put_back, map = remember(self, self.fight.scenario.path), self.fight.scouts.map
  local markers = map and map:snapshot()
  return function()
    put_back()
    if map and markers then
      assert(map:rollback(markers))
    end
  end
end

---Lets the fight go on, and announces its end.
---@param seconds number|nil by default, to the end
---@param stops? fun(): boolean asked after each instant
function Bout:run(seconds, stops)
  local referee, world = self.referee, self.fight.world
  -- An error or Ctrl-C leaves it half way through an instant.
  self.referee, self.running = nil, true
  if not referee then
    self.catching_up = true
    referee = new_referee(self.fight)
    referee:catch_up()
    self.catching_up = false
  elseif self.hash and self.hash ~= world:hash() then
    referee.disturbed = true
  end
  local start = referee.now
  local outcome = not referee.outcome and referee:run(seconds, stops)
  -- A world that was restored to after the end finds that end again at once.
  if outcome and not (referee.now == start and outcome.duration > (self.ended or math.huge)) then
    self.ended = outcome.duration
    terminal.print(terminal.paint("bold", result.verdict(outcome)))
  end
  self.referee, self.hash, self.running = referee, world:hash(), false
end

---Plays from the start to a moment.
---@param moment gasket_cli.Moment
---@param has_come fun(): boolean for a moment that is an event
---@return boolean reached
function Bout:open(moment, has_come)
  self.referee = new_referee(self.fight)
  self:run(moment.seconds, has_come)
  if moment.is then
    return has_come()
  end
  local outcome = self.referee.outcome
  return not outcome or outcome.duration >= (moment.seconds or 0)
end

---@param seconds number
function Bout:wait(seconds)
  local world = self.fight.world
  local goal = world:time() + seconds
  self:run(seconds)
  if self.referee.outcome then
    world:update(math.max(goal - world:time(), 0))
  end
end

---@param options table the command line's
---@param host table|nil
---@return gasket_cli.Bout
return function(options, host)
  local sources, is_loaded = files.sources(), false
  local remembering = sources.read
  -- A reload must see the files as they are by then.
  function sources.read(path)
    return (is_loaded and files.read or remembering)(path)
  end
  local fight = new_fight(
    options.rules,
    sources,
    { seed = options.seed, set = options.set, record = options.record, host = host }
  )
  is_loaded = true
  return setmetatable({ fight = fight }, Bout)
end

-- The world behind the prompt: its log, its undo history and its reloads.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local load_host = require("gasket_cli.scenario.host")
local moment_of = require("gasket_cli.play.moment")
local new_bout = require("gasket_cli.play.bout")
local new_log = require("gasket_cli.view.log")
local new_recorder = require("gasket_cli.fight.recorder")
local overrides = require("gasket_cli.base.overrides")
local recordings = require("gasket_cli.base.recordings")
local rules = require("gasket_cli.base.rules")
local starts = require("gasket_cli.scenario.starts")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

---A moment to go back to.
---@class gasket_cli.Mark
---@field snapshot gasket.Snapshot
---@field put_back? fun() what the fight knew
---@field edits integer

---@class gasket_cli.Session
---@field world gasket.World
---@field recorder gasket_cli.Recorder
---@field log gasket_cli.Log
---@field past { line: string, mark: gasket_cli.Mark }[]
---@field saved table<string, gasket_cli.Mark|nil> by the bytes that `save` wrote
---@field edits integer how many have been loaded
---@field failed boolean whether anything has gone wrong
---@field broken? string why the edited rules do not load
---@field stop_recording fun()
---@field bout? gasket_cli.Bout a scenario's fight
---@field done? boolean
local Session = {}
Session.__index = Session

Session.UNDO_DEPTH = 200

---@return string[] names of every entity, oldest first
function Session:entity_names()
  local names = {}
  for index, entity in ipairs(self.world:entities()) do
    names[index] = self.recorder:actor(entity).name
  end
  return names
end

---@param name string
---@return gasket.Entity
function Session:entity(name)
  local id = tonumber(name:match("#(%d+)$") or "")
  local entity = self.world:find(name) or (id and self.world:entity(id))
  if not entity then
    failure.raise(failure.unknown("entity", name, self:entity_names()))
  end
  return entity --[[@as gasket.Entity]]
end

---@param report table
local function print_warnings(report)
  terminal.mistakes("stderr", rules.warnings({ warnings = report.warnings or {} }), true)
end

---For when the world or its rules are not those that the fight knew.
function Session:forget()
  self.recorder.definitions = {}
  if self.bout then
    self.bout:forget()
  end
end

---Takes in edits to the rule files. A mistake is shown once, and the old rules go on.
---@param force? boolean
---@return boolean changed
function Session:reload(force)
  self.recorder.definitions = {}
  local report, message, mistakes = self.world:reload({ force = force })
  if report == nil and (message ~= self.broken or force ~= nil) then
    terminal.mistakes("stderr", mistakes or { failure.parse(message) })
    terminal.print("The edit was not loaded; the old rules are still running.")
  end
  self.broken = report == nil and message or nil
  if report then
    self.edits = self.edits + 1
    self:forget()
    local parts = {}
    for _, what in ipairs({ "added", "changed", "removed" }) do
      parts[#parts + 1] = report[what][1] and what .. " " .. table.concat(report[what], ", ")
    end
    terminal.print(
      terminal.paint("green", "Reloaded")
        .. text.clean(parts[1] and ": " .. table.concat(parts, "; ") or "")
        .. "."
    )
    print_warnings(report)
  end
  return report ~= false
end

---@return gasket_cli.Mark
function Session:mark()
  local put_back = self.bout and self.bout:remember()
  return { snapshot = self.world:snapshot(), put_back = put_back, edits = self.edits }
end

---@param mark gasket_cli.Mark
---@param file? string that it was saved in
function Session:go_back(mark, file)
  local report, message =
    self.world:rollback(mark.snapshot, { missing = not file and "drop" or nil })
  if not report then
    return failure.raise(tostring(message), file)
  elseif mark.put_back then
    mark.put_back()
  end
  if mark.edits ~= self.edits then
    self:forget()
  end
  print_warnings(report)
end

---@return string bytes
function Session:save()
  local bytes = assert(self.world:save())
  self.saved[bytes] = self.bout and self:mark()
  return bytes
end

---@param bytes string
---@param file string where they came from
function Session:load(bytes, file)
  local mark = self.saved[bytes]
  if mark then
    return self:go_back(mark, file)
  end
  local report, message = self.world:restore(bytes)
  if not report then
    return failure.raise(tostring(message), file)
  end
  self:forget()
  print_warnings(report)
end

---@param seconds number
function Session:wait(seconds)
  if self.bout then
    self.bout:wait(seconds)
  else
    self.world:update(seconds)
  end
end

---Runs a command so that it can be undone, if it changes anything.
---@param line string
---@param change function
function Session:undoably(line, change)
  local hash, mark = self.world:hash(), self:mark()
  local ok, problem = pcall(change)
  if self.world:hash() ~= hash then
    self.past[#self.past + 1] = { line = line, mark = mark }
    if #self.past > self.UNDO_DEPTH then
      table.remove(self.past, 1)
    end
  end
  if not ok then
    error(problem, 0)
  end
end

---@param event gasket_cli.Event
function Session:hear(event)
  local bout = self.bout or {}
  self.failed = self.failed or event.kind == "error"
  -- The cast command gives a refusal's reasons in full.
  if (event.kind ~= "cast_refused" or bout.running) and not bout.catching_up then
    self.log:write(event)
  end
end

---@param world gasket.World
---@param bout? gasket_cli.Bout
---@return gasket_cli.Session
local function new_session(world, bout)
  local session = { world = world, bout = bout, past = {}, saved = {}, edits = 0, failed = false }
  return setmetatable(session, Session)
end

---@param options table the command line's
---@return gasket_cli.Session
local function open_scenario(options)
  local bout = new_bout(options, load_host(options.host))
  local fight, typed, has_come = bout.fight, options["until"] or "0", false
  local moment, settings = moment_of(typed, fight), fight.scenario.settings
  terminal.mistakes("stderr", starts.warnings(fight), true)
  local session = new_session(fight.world, bout)
  session.stop_recording = recordings.start(fight.world, options.record)
  session.log = new_log(fight.world, {
    health = settings.health,
    damage = settings.damage,
    hidden = fight.hidden,
    verbose = options.verbose,
    fighters = fight.fighters,
  })
  fight:listen(function(event)
    has_come = has_come or moment.is and moment.is(event) or false
    session:hear(event)
  end)
  session.recorder = fight.recorder
  local reached = bout:open(moment, function()
    return has_come
  end)
  if not reached then
    session.failed = true
    terminal.mistakes("stderr", { { message = ('the fight ended before "%s"'):format(typed) } })
  end
  return session
end

---@param options table the command line's
---@return gasket_cli.Session
return function(options)
  if rules.is_scenario(files.must_read(options.rules)) then
    return open_scenario(options)
  elseif options["until"] then
    failure.usage("--until needs a scenario, and " .. options.rules .. " is not one")
  end
  overrides.refuse_recording(options.set, options.record)
  local host = load_host(options.host)
  local world = gasket.world({ seed = options.seed or 1, read = files.read, host = host })
  terminal.mistakes("stderr", rules.load(world, options.rules, options.set), true)
  local session = new_session(world)
  session.stop_recording = recordings.start(world, options.record)
  session.log = new_log(world, { verbose = options.verbose })
  session.recorder = new_recorder(world, {}, function(event)
    session:hear(event)
  end, true)
  return session
end

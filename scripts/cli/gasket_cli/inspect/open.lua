-- Makes a recording of whatever is to be inspected.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local new_feed = require("gasket_cli.inspect.feed")
local new_fight = require("gasket_cli.fight.fight")
local note_defeats = require("gasket_cli.inspect.defeats")
local rules = require("gasket_cli.base.rules")

---@class gasket_cli.Inspected
---@field kind "recording"|"save"|"scenario"
---@field feed gasket_cli.Feed
---@field health string
---@field damage? string a meta attribute whose gains are damage
---@field defeats? gasket_cli.Defeats for a scenario that has `defeated`
---@field rules? string where the recorded rules are now
---@field warnings gasket_cli.Mistake[]

---@param world gasket.World
---@param path string
---@return gasket.Recorder
local function record(world, path)
  local recorder, message = world:record()
  return recorder or failure.raise(tostring(message), path) --[[@as gasket.Recorder]]
end

---@param options table
---@return string bytes
---@return gasket_cli.Mistake[] warnings
local function record_save(options)
  if not options.rules then
    failure.usage("a save does not hold its rules; name them with --rules RULES.lua")
  end
  local world = gasket.world({ read = files.read })
  local warnings = rules.load(world, options.rules)
  local report, message = world:restore(files.must_read(options.file))
  if not report then
    failure.raise(tostring(message), options.file)
  end
  local bytes = record(world, options.file):bytes()
  world:close()
  return bytes, warnings
end

---@param options table
---@return string bytes
---@return gasket_cli.Mistake[] warnings
---@return table settings
---@return gasket_cli.Defeats|nil
local function record_scenario(options)
  local fight = new_fight(options.file, files.sources(), options)
  local recorder = record(fight.world, options.file)
  fight.is_recorded = true
  local settings, defeats = fight.scenario.settings, nil
  if settings.defeated and not options.health then
    defeats = note_defeats(fight, settings.health or "health", options.damage or settings.damage)
  else
    fight:play()
  end
  local bytes = recorder:bytes()
  fight.world:close()
  return bytes, fight.warnings, settings, defeats
end

---@param options table
---@return gasket_cli.Inspected
return function(options)
  local feed = new_feed(options.file)
  local start, kind, bytes, warnings, settings = feed:read(0, 5), "recording", nil, {}, {}
  local defeats
  if start == "GSKTW" then
    kind, bytes, warnings = "save", record_save(options)
  elseif not start:find("^GSKR") then
    if not rules.is_scenario(files.must_read(options.file)) then
      failure.raise(
        start == "" and "it is empty" or "it is not a recording, a save or a scenario",
        options.file
      )
    end
    kind, bytes, warnings, settings, defeats = "scenario", record_scenario(options)
  end
  if options.seed and kind ~= "scenario" then
    failure.usage("--seed is for a scenario, and this is a " .. kind)
  end
  return {
    kind = kind,
    feed = bytes and new_feed(options.file, bytes) or feed,
    health = options.health or settings.health or "health",
    damage = options.damage or settings.damage,
    defeats = defeats,
    rules = kind == "recording" and options.rules or nil,
    warnings = warnings,
  }
end

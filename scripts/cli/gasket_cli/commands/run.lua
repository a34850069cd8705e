-- gasket run: plays a scenario once, or again at every change.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local html = require("gasket_cli.report.html")
local json = require("gasket_cli.base.json")
local new_fight = require("gasket_cli.fight.fight")
local new_history = require("gasket_cli.report.history")
local new_log = require("gasket_cli.view.log")
local new_recap = require("gasket_cli.fight.recap")
local output = require("gasket_cli.base.output")
local overrides = require("gasket_cli.base.overrides")
local pages = require("gasket_cli.report.pages")
local platform = require("gasket_cli.base.platform")
local result = require("gasket_cli.fight.result")
local starts = require("gasket_cli.scenario.starts")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local view_ending = require("gasket_cli.view.ending")
local view_failure = require("gasket_cli.view.failure")
local view_recap = require("gasket_cli.view.recap")
local writing = require("gasket_cli.base.writing")

local POLL_SECONDS, SETTLE_SECONDS = 0.2, 0.05

---@param fight gasket_cli.Fight
---@param options table
---@return gasket_cli.Log|nil
local function start_log(fight, options)
  if options.json then
    return nil
  end
  terminal.print(
    terminal.paint("bold", text.clean(fight.scenario.title))
      .. ("  (seed %s%s)"):format(text.number(fight.seed), overrides.caption(fight.set))
  )
  if not options.quiet then
    terminal.print()
  end
  local settings = fight.scenario.settings
  return new_log(fight.world, {
    health = settings.health,
    damage = settings.damage,
    hidden = fight.hidden,
    verbose = options.verbose,
    fighters = fight.fighters,
  })
end

---@param options table
---@param sources gasket_cli.Sources
---@return integer exit_code
local function play(options, sources)
  local fight = new_fight(options.scenario, sources, options)
  terminal.mistakes("stderr", starts.warnings(fight), true)
  local log, history, events = start_log(fight, options), options.report and new_history(fight), {}
  local recap = options.why and new_recap(fight)
  fight:play(function(event)
    if recap then
      recap:add(event)
    end
    if not log then
      events[#events + 1] = result.event(event)
    elseif not options.quiet or event.kind == "error" then
      log:write(event)
    end
    if history then
      history:add(event)
    end
  end, options.record)
  local outcome = result.of(fight)
  outcome.why = recap and recap:result() or nil
  if log then
    view_ending(fight, outcome)
  end
  local passages = recap and view_recap.passages(outcome) or {}
  if log then
    view_recap.print(passages)
  end
  if history then
    writing.write(options.report, html.REPORT, pages.run(fight, history, passages))
  end
  if not log then
    outcome.events = not options.quiet and events or nil
    json.print(outcome)
  end
  return outcome.error_count > 0 and failure.EXIT_MISTAKE or 0
end

---Waits for an edit, then for the editor to finish writing.
---@param sources gasket_cli.Sources
---@return string path
local function wait_for_change(sources)
  local path = sources:changed()
  while not path do
    platform.sleep(POLL_SECONDS)
    path = sources:changed()
  end
  repeat
    local latest = files.sources()
    latest.read(path)
    platform.sleep(SETTLE_SECONDS)
  until not latest:changed()
  return path
end

---@param options table
local function watch(options)
  while true do
    local sources = files.sources()
    local _, problem = failure.catch(function()
      return play(options, sources)
    end)
    if problem then
      view_failure(problem, options)
    end
    output.flush()
    local count = text.count(#text.sorted_keys(sources.texts), "file")
    io.stderr:write(
      "\n",
      terminal.paint("dim", "Watching " .. count .. "; Ctrl-C stops.", "stderr"),
      "\n"
    )
    -- The collector cannot see how much memory the finished world holds.
    collectgarbage()
    local path = wait_for_change(sources)
    local clear = terminal.is_capable("stdout") and terminal.is_capable("stderr") and "\27[H\27[2J"
      or "\n"
    io.stderr:write(clear, text.clean(path), " changed.\n\n")
  end
end

---@param options table
---@return integer exit_code
return function(options)
  if options.watch then
    watch(options)
  end
  return play(options, files.sources())
end

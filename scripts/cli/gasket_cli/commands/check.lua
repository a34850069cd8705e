-- gasket check: every mistake in one pass, then the likely slips.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local inspect = require("gasket_cli.check.inspection")
local json = require("gasket_cli.base.json")
local load_host = require("gasket_cli.scenario.host")
local new_fight = require("gasket_cli.fight.fight")
local rules = require("gasket_cli.base.rules")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local unset_globals = require("gasket_cli.check.globals")

---Raises a file's mistakes.
---@param path string
---@param skipped gasket_cli.Mistake[][] gains the rows that are switched off
---@param host table|nil
---@return gasket_cli.Mistake[][] warnings
local function check_file(path, skipped, host)
  local sources, extra_tags = files.sources(), {}
  if not rules.is_scenario(files.must_read(path, sources.read)) then
    local world = gasket.world({ read = sources.read, host = host })
    local warnings, rows = rules.load(world, path)
    skipped[#skipped + 1] = rows
    return { warnings, inspect(world, sources, extra_tags), unset_globals(world, sources) }
  end
  local fight = new_fight(path, sources, { host = host })
  skipped[#skipped + 1] = fight.skipped
  for _, entry in ipairs(fight.scenario:all("fighter")) do
    for _, tag in ipairs(entry.fields.tags or {}) do
      extra_tags[#extra_tags + 1] = tag
    end
  end
  return {
    fight.warnings,
    inspect(fight.world, sources, extra_tags, fight.scenario:all("fighter")),
    unset_globals(fight.world, sources, fight.scenario),
  }
end

---@param lists gasket_cli.Mistake[][]
---@return gasket_cli.Mistake[] joined in order of place, each once
local function join(lists)
  local joined, seen = {}, {}
  for _, list in ipairs(lists) do
    for _, mistake in ipairs(list) do
      local line = failure.place(mistake) .. mistake.message
      joined[#joined + 1] = not seen[line] and mistake or nil
      seen[line] = true
    end
  end
  return failure.sort(joined)
end

---@param options table
---@return integer exit_code
return function(options)
  local mistake_lists, warning_lists, skipped_lists = {}, {}, {}
  for index, path in ipairs(options.files) do
    local found, problem = failure.catch(function()
      return join(check_file(path, skipped_lists, load_host(options.host)))
    end)
    mistake_lists[index], warning_lists[index] = problem and problem.mistakes or {}, found or {}
  end
  local mistakes, warnings, skipped = join(mistake_lists), join(warning_lists), join(skipped_lists)
  local ok = #mistakes == 0 and not (options.strict and #warnings > 0)
  if options.json then
    json.print({ ok = ok, mistakes = mistakes, warnings = warnings, skipped = skipped })
  else
    for _, row in ipairs(skipped) do
      terminal.print(text.clean(failure.place(row) .. "skipped: " .. row.message))
    end
    terminal.mistakes("stdout", mistakes)
    terminal.mistakes("stdout", warnings, true)
    local verdict = text.count(#mistakes, "mistake")
      .. ", "
      .. text.count(#warnings, "warning")
      .. "."
    terminal.print(terminal.paint(ok and "green" or "red", verdict))
  end
  return ok and 0 or failure.EXIT_MISTAKE
end

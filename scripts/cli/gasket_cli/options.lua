-- The command line.
local argparse = require("argparse")
local axis = require("gasket_cli.balance.axis")
local failure = require("gasket_cli.base.failure")
local overrides = require("gasket_cli.base.overrides")
local schema = require("gasket_cli.scenario.schema")
local text = require("gasket_cli.base.text")
local tune = require("gasket_cli.balance.tune")
local weights = require("gasket_cli.balance.weights")

local options = {}

local MOST_JOBS = 256
-- Versions are named by letter, from B on.
local MOST_COMPARED = 25

---@param flag string
---@param low integer
---@param high integer
---@return fun(word: string): integer|nil, string|nil
local function whole_number(flag, low, high)
  return function(word)
    local number = word:find("^%d+$") and tonumber(word)
    if number and number >= low and number <= high then
      return math.floor(number)
    end
    return nil,
      ("%s must be a whole number from %s to %s, not '%s'"):format(
        flag,
        low,
        text.number(high),
        word
      )
  end
end

local to_seed = whole_number("--seed", 0, schema.LARGEST_SEED)

---@param word string
---@return { first: integer, last: integer }|nil
---@return string|nil message
local function to_range(word)
  local from, to = word:match("^(%d+)%.%.(%d+)$")
  local first, last = to_seed(from or ""), to_seed(to or "")
  if first and last and first <= last then
    return { first = first, last = last }
  end
  return nil, ("--seeds must be a rising range such as 1..500, not '%s'"):format(word)
end

---@param word string
---@return number|nil
---@return string|nil message
local function to_points(word)
  local points = tonumber(word:match("^([%d.]+)%%?$") or "")
  if points and points >= 0.1 and points <= 50 then
    return points
  end
  return nil, ("--within must be percentage points from 0.1 to 50, not '%s'"):format(word)
end

---@param command table
local function add_outputs(command)
  command:flag("--json", "Print the result as JSON.")
  command:option("--report", "Also write a page of charts."):argname("FILE.html")
end

---@param command table
local function add_set(command)
  local set = command:option("--set", "Change a number, as in Dragon.power=55; repeatable.")
  set:argname("NAME.FIELD=N"):count("*"):convert(overrides.parse)
end

---@param command table
local function add_scenario(command)
  add_set(command)
  command:argument("scenario", "The scenario file."):argname("SCENARIO.lua")
  command
    :option("--rules", "Use these rules, not the ones the scenario names.")
    :argname("RULES.lua")
end

---@param command table
---@param description string
---@return table option
local function add_seed(command, description)
  return command:option("--seed", description):argname("N"):convert(to_seed)
end

---@param command table
local function add_record(command)
  command:option("--record", "Also write a recording, for replay and diff."):argname("FILE.gkr")
end

---@param command table
local function add_host(command)
  command:option("--host", "A file that returns stand-ins for the engine."):argname("HOST.lua")
end

---@param command table
local function add_detail(command)
  command:mutex(
    command:flag("-q --quiet", "Leave out the log."),
    command:flag("-v --verbose", "Log tags, events, cues and every attribute too.")
  )
end

---@param parser table
local function add_run(parser)
  local run = parser:command("run", "Play a scenario and print its combat log.")
  add_scenario(run)
  add_seed(run, "The seed (default: the scenario's, or 1).")
  run:flag("--watch", "Play it again whenever one of its files changes.")
  run:flag("--why", "Recap each defeat, and what each fighter could not do.")
  add_detail(run)
  add_outputs(run)
  add_record(run)
end

---@param parser table
local function add_replay_and_diff(parser)
  local replay = parser:command("replay", "Play a recording and print its combat log.")
  replay:argument("recording", "What world:record or --record wrote."):argname("FILE.gkr")
  replay
    :option("--rules", "Play the same inputs under an edited file, or a folder of them.")
    :argname("NEW")
  replay:option("--health", "The attribute that is health (default: health)."):argname("NAME")
  replay:option("--damage", "A meta attribute whose gains are damage."):argname("NAME")
  replay:option("--hide", "Leave a definition out of the log."):argname("NAME"):count("*")
  add_detail(replay)
  add_outputs(replay)

  local diff = parser:command("diff", "Find where two saves or two recordings first differ.")
  diff:argument("a", "A save or a recording."):argname("A")
  diff:argument("b", "Another of the same kind."):argname("B")
  diff:flag("--json", "Print the differences as JSON.")
end

---@param command table
---@return table option --seeds
local function add_runs(command)
  local runs = command:option("--runs", "How many fights (default: 1000)."):argname("N")
  runs:convert(whole_number("--runs", 1, schema.LARGEST_SEED))
  local seed = add_seed(command, "The first seed (default: the scenario's, or 1).")
  local seeds = command:option("--seeds", "Play exactly these seeds, as one part of a batch.")
  seeds:argname("FIRST..LAST"):convert(to_range)
  command:mutex(runs, seeds):mutex(seed, seeds)
  local jobs = command:option("--jobs", "How many processes (default: one for each core).")
  jobs:argname("N"):convert(whole_number("--jobs", 1, MOST_JOBS))
  return seeds
end

---@param command table
---@return table option --seeds
local function add_batch(command)
  add_scenario(command)
  return add_runs(command)
end

---@param command table
local function add_verdicts(command)
  command:flag("--strict", "Fail a test when there are too few runs to tell, too.")
  command:option("--junit", "Also write a test's results as JUnit XML."):argname("FILE.xml")
end

---@param parser table
local function add_tune(parser)
  local command = parser:command("tune", "Find the number that gives a win rate or a length.")
  add_batch(command)
  local vary = command:option("--vary", "The number and its range, as in Dragon.power=40..70.")
  vary:argname("NAME.FIELD=A..B"):count(1):convert(function(word)
    local message = "--vary takes a rising range, as in Dragon.power=40..70, not '%s'"
    return axis.range(word), message:format(word)
  end)
  local goal = command:option("--until", "The goal, as in Party.wins=60% or duration=90.")
  goal:argname("MEASURE=N"):count(1):convert(tune.parse_goal)
  add_outputs(command)
end

---@param parser table
local function add_weights(parser)
  local command = parser:command("weights", "Say what a point of each attribute is worth.")
  add_batch(command)
  local stats = command:option("--stats", "The attributes, as in power,crit or power=5,crit=0.1.")
  stats:argname("NAME,..."):count(1):convert(weights.parse_stats)
  add_outputs(command)
end

---@param parser table
local function add_sim(parser)
  local sim = parser:command("sim", "Play a scenario many times and report the balance.")
  local seeds = add_batch(sim)
  local within = sim:option("--within", "Stop once win rates are known to this many points.")
  within:argname("POINTS"):convert(to_points)
  sim:mutex(within, seeds)
  local compare = sim:option("--compare", "Play the same seeds under these rules too; repeatable.")
  compare:argname("RULES.lua"):count("0-" .. MOST_COMPARED)
  local sweep = sim:option("--sweep", "Play each value of a number; twice for a heat map.")
  sweep:argname("NAME.FIELD=A..B"):count("0-2"):convert(axis.parse)
  local builds = sim:option("--builds", "Rank the variants in a sheet's rows."):argname("FILE.csv")
  local matrix = sim:flag("--matrix", "Play every archetype against every other.")
  sim:option("--archetypes", "Only these, for --matrix."):argname("NAME,...")
  sim:mutex(compare, sweep, builds, matrix)
  sim:option("--measure", "What to show of variants, such as Mage.dps."):argname("NAME")
  sim:option("--variants"):hidden(true)
  sim:option("--worker"):args(2):convert(tonumber):hidden(true)
  add_outputs(sim)

  local merge = parser:command("merge", "Join the --json results of several seed ranges.")
  merge:argument("parts", "What sim, tune, weights or test printed."):argname("PART.json"):args("+")
  add_verdicts(merge)
  add_outputs(merge)
end

---@param parser table
local function add_new(parser)
  local new = parser:command("new", "Start a project: rules, a sheet, a scenario, editor settings.")
  new:argument("folder", "Where to put it."):argname("FOLDER")
end

---@param parser table
local function add_bake(parser)
  local bake = parser:command("bake", "Write rules and their sheets as one file, for shipping.")
  bake:argument("rules", "The rule file that the game loads."):argname("RULES.lua")
  bake:option("-o --output", "The file to write."):argname("FILE.lua"):count(1)
  add_host(bake)
end

---@param parser table
local function add_test(parser)
  local test = parser:command("test", "Play scenarios many times and judge what they expect.")
  test:argument("paths", "A scenario, or a folder of them."):argname("FILE-OR-FOLDER"):args("+")
  add_runs(test)
  add_set(test)
  add_verdicts(test)
  add_outputs(test)
end

---@param parser table
local function add_check_and_play(parser)
  local check = parser:command("check", "List the mistakes and likely slips in rules.")
  check
    :argument("files", "A rule file, or a scenario with its rules.")
    :argname("RULES.lua")
    :args("+")
  add_host(check)
  check:flag("--strict", "Fail on warnings too.")
  check:flag("--json", "Print the findings as JSON.")

  local play = parser:command("play", "Try rules at a prompt; type help there.")
  play:argument("rules", "A rule file, or a scenario."):argname("FILE.lua")
  add_seed(play, "The seed (default: a scenario's, or 1).")
  play:option("--until", 'Where to stop in a scenario: 12s, "Tank defeated"...'):argname("MOMENT")
  play:flag("-v --verbose", "Log tags, events, cues and every attribute too.")
  add_host(play)
  add_set(play)
  add_record(play)
end

---@param parser table
local function add_inspect(parser)
  local inspect = parser:command("inspect", "Look inside a fight in the browser.")
  inspect:argument("file", "A recording, a save or a scenario."):argname("FILE")
  inspect
    :option("--rules", "A save's or a scenario's rules; for a recording, the ones to watch.")
    :argname("RULES.lua")
  add_seed(inspect, "A scenario's seed (default: its own, or 1).")
  inspect:option("--health", "The attribute that counts as health."):argname("NAME")
  inspect:option("--damage", "A meta attribute whose gains count as damage."):argname("NAME")
  local port = inspect:option("--port", "The port to serve on (default: any that is free).")
  port:argname("N"):convert(whole_number("--port", 0, 65535))
  inspect:flag("--no-open", "Only print the link; do not start a browser.")
end

---By default argparse keeps the last of a repeated option, and drops the rest.
---@param parser table
local function refuse_repeats(parser)
  for _, command in ipairs(parser._commands) do
    for _, option in ipairs(command._options) do
      option:overwrite(option._maxargs == 0)
    end
  end
end

---@param parsed table sim's options
---@return string|nil question what it asks about variants
local function question_of(parsed)
  local question = parsed.sweep[1] and "sweep" or parsed.builds and "builds" or nil
  if parsed.measure and not question then
    failure.usage("--measure goes with --sweep or --builds")
  elseif parsed.archetypes and not parsed.matrix then
    failure.usage("--archetypes goes with --matrix")
  end
  return parsed.matrix and "matrix" or question
end

---Reads the command line. --help and --version print and exit.
---@param arg string[]
---@return table
function options.parse(arg)
  local parser =
    argparse("gasket", "Check, play and balance Gasket rules without starting the game.")
  parser:command_target("command"):usage_max_width(80):help_max_width(80)
  parser:epilog(
    "Exit codes: 0 done, 1 a mistake, a script error or a difference, 2 a bad command line."
  )
  parser:flag("--version", "Show the version and exit."):action(function()
    io.stdout:write("gasket ", require("gasket").version, "\n")
    os.exit(0)
  end)
  add_new(parser)
  add_run(parser)
  add_check_and_play(parser)
  add_sim(parser)
  add_tune(parser)
  add_weights(parser)
  add_test(parser)
  add_replay_and_diff(parser)
  add_inspect(parser)
  add_bake(parser)
  refuse_repeats(parser)
  local ok, parsed = parser:pparse(arg)
  if not ok then
    local known = {}
    for _, command in ipairs(parser._commands) do
      known[command._name] = true
    end
    failure.usage(
      ("%s\nTry 'gasket %s--help'."):format(parsed, known[arg[1]] and arg[1] .. " " or "")
    )
  end
  local seen = {}
  for _, override in ipairs(parsed.set or {}) do
    local key = (override.scope and override.scope .. ":" or "") .. override.key
    seen[key] = not seen[key] or failure.usage("--set gives " .. key .. " twice")
  end
  parsed.question = parsed.command == "sim" and question_of(parsed) or nil
  return parsed
end

return options

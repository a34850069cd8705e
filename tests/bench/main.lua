-- main.lua FLOORS_MODULE [--quick]: the benchmarks from Lua, run from the top of the checkout.
package.path = "tests/bench/?.lua;" .. package.path
local floors = assert(package.loadlib(arg[1], "luaopen_floors"))()
local auras = require "auras"
local fight = require "fight"
local games = require "games"
local loading = require "loading"
local measure = require "measure"
local missiles = require "missiles"
local places = require "places"
local plain_raid = require "raid.plain"
local raid = require "raid.game"
local reloading = require "reloading"
local watchdog = require "watchdog"
local workloads = require "workloads"

measure.quick = arg[2] == "--quick"

local function with(workload, ...)
  local make, kind = ...
  return function()
    return workload(make, kind)
  end
end

local function heading(first, second, third)
  print(("\n%-34s %12s %12s %10s"):format(first, "Gasket", second, third))
end

local function row(name, ours, theirs, ratio)
  print(("%-34s %12.1f %12.1f %9.2fx"):format(name, ours, theirs, ratio))
end

local function against_plain(name, per)
  local ours, theirs = measure.side_by_side(
    with(workloads[name], workloads.gasket),
    with(workloads[name], workloads.plain)
  )
  row(name, ours / per, theirs / per, theirs / ours)
end

local function against_floor(name, workload, per, floor, calls)
  local ours, least = measure.side_by_side(workload, floor)
  row(name, ours / per, least * calls, ours / per / (least * calls))
end

local function method_call()
  return workloads.reads_of(floors.box())
end

local function method_call_past_fields()
  return workloads.reads_of(floors.box_with_fields())
end

local function protected_call()
  local box = floors.box()
  return function(count)
    floors.pcalls(function(argument)
      argument:get("health", -5)
    end, box, count)
  end
end

local function resume_and_yield()
  local thread = coroutine.create(function()
    while true do
      floors.yield()
    end
  end)
  return function(count)
    floors.resumes(thread, count)
  end
end

local size = workloads.size()
local jit = rawget(_G, "jit")
heading("From " .. (jit and "LuaJIT" or _VERSION) .. ", ns", "plain Lua", "faster by")
against_plain("idle", 1)
against_plain("dots", 1)
against_plain("storm", size)
against_plain("churn", 1)
against_plain("hit", 1)
for _, name in ipairs { "select", "move_all" } do
  local ours, theirs = measure.side_by_side(
    with(places[name], places.gasket, size),
    with(places[name], places.plain, size)
  )
  local per = name == "select" and 1 or size
  row(name, ours / per, theirs / per, theirs / ours)
end
local flown, flown_plainly = measure.side_by_side(
  with(missiles.fly, missiles.gasket, size),
  with(missiles.fly, missiles.plain, size)
)
row("missile", flown / size, flown_plainly / size, flown_plainly / flown)
local by_area, by_script =
  measure.side_by_side(with(auras.crowd, "area", size), with(auras.crowd, "targets", size))
row("auras, beside `targets`", by_area / size, by_script / size, by_script / by_area)

heading("Against the least it could cost", "floor", "slower by")
local scripted_storm = with(workloads.storm, workloads.gasket, "ScriptedStorm")
against_floor(
  "churn / four method calls",
  with(workloads.churn, workloads.gasket),
  1,
  method_call,
  4
)
against_floor("hit / a method call", with(workloads.hit, workloads.gasket), 1, method_call, 1)
against_floor("read / a method call", workloads.read, 1, method_call, 1)
if not jit then
  against_floor("  an empty method, past fields", method_call_past_fields, 1, method_call, 1)
end
against_floor("scripted tick / pcall and method", scripted_storm, size, protected_call, 1)
against_floor("wait / resume and yield", workloads.waits, workloads.CHANNELS, resume_and_yield, 1)
against_floor(
  "reload, per definition / Lua alone",
  reloading.gasket,
  1000,
  reloading.lua_alone,
  1 / 1000
)

local files, definitions = measure.quick and 20 or 500, measure.quick and 20 or 1000
local many, few =
  measure.side_by_side(with(loading.files, files), with(loading.files, math.floor(files / 10)))
heading("Loading", "against", "ratio")
row("a file of many / of a tenth", many / files, few * 10 / files, many / few / 10)
local shared, alone = loading.shared(definitions), loading.alone(definitions)
local further, whole =
  measure.side_by_side(with(loading.worlds, shared), with(loading.worlds, alone))
row("a further world / a whole load", further, whole, whole / further)
further, whole = loading.bytes(shared, 100), loading.bytes(alone, 2)
row("  the same, in Lua's bytes", further, whole, whole / further)

heading("The watchdog", "without", "slower by")
for _, case in ipairs(watchdog.BODIES) do
  local counted, free =
    with(watchdog.workload, case[2], true), with(watchdog.workload, case[2], false)
  against_floor(case[1], counted, 1, free, 1)
end

local run_ticks = scripted_storm()
run_ticks(2)
print(("\nLua garbage of a scripted tick: %.1f bytes"):format(measure.garbage(run_ticks, 1) / size))

local COLUMNS = "%-20s %10s %10s %10s %14s %14s %12s"
print()
print(
  COLUMNS:format(
    "Games, ms",
    "median",
    "worst",
    "plain Lua",
    "garbage, KB",
    "roll back 8",
    "against 8"
  )
)

local function report(name, new_game, entities, new_plain)
  local game = games.warmed_up(new_game, entities)
  local plain = new_plain and games.warmed_up(new_plain, entities)
  local times = games.time_steps { game, plain }
  if plain then
    games.expect_alike(game, plain)
  end
  local garbage, rolled_back, played = games.garbage(game), games.time_rollback(game)
  local cells = {}
  for index, number in ipairs {
    times[1].median,
    times[1].worst,
    plain and times[2].median or false,
    garbage / 1000,
    rolled_back,
    rolled_back / played,
  } do
    cells[index] = number and ("%.2f"):format(number) or "-"
  end
  measure.expect(game.totals.error, nil, "the first error")
  print(
    COLUMNS:format(
      name .. " of " .. entities,
      cells[1],
      cells[2],
      cells[3],
      cells[4],
      cells[5],
      cells[6]
    )
  )
end

for _, entities in ipairs(measure.quick and { 240 } or { 1000, 10000 }) do
  report("Raid", raid, entities, plain_raid)
  report("Mixed fight", fight, entities)
end

local recording, raiders = os.tmpname(), measure.quick and 240 or 1000
for _, case in ipairs { { "raid", raid }, { "mixed fight", fight } } do
  local recorded, unrecorded = games.warmed_up(case[2], raiders), games.warmed_up(case[2], raiders)
  local recorder = assert(recorded.world:record { path = recording })
  local times = games.time_steps { recorded, unrecorded }
  recorder:close()
  print(
    ("A step of the %s, recorded to a file: %.2fx"):format(
      case[1],
      times[1].median / times[2].median
    )
  )
end
os.remove(recording)

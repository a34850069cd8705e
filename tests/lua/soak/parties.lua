-- Plays the random game for as many rounds as the argument says, with a mirror and a recording, and
-- prints what play.lua does after each.
local gasket = require "gasket"
local game = require "tests.lua.random.game"
local report = require "tests.lua.soak.report"

local TURNS = 300

-- LuaJIT goes on finding new code to compile for longer than this plays, which would hide a leak.
if jit then
  jit.off()
end

local world, client = game.load(gasket.world()), game.load(gasket.world())
local feed, mirror = world:feed(), client:mirror()
local recorder, deaths, turn = assert(world:record { keep = 10 }), 0, 0
world:on("error", report.fail)
world:on("destroyed", function()
  deaths = deaths + 1
end)

local function play(turns)
  for _ = 1, turns do
    turn = turn + 1
    game.turn(world, 1, turn)
    assert(mirror:apply(feed:delta()))
    feed:acknowledge(mirror:received())
  end
end

for _ = 1, tonumber(arg[1]) do
  play(TURNS)
  local snapshot = world:snapshot()
  play(10)
  assert(world:rollback(snapshot))
  local hero = world:entities()[1]
  hero:preview_ability("Volley", { point = { 0, 0 }, free = true })
  report.print(world, deaths)
end
recorder:close()

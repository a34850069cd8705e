-- Plays as many hours as the argument says, and prints after each: the deaths so far, the size of a
-- save in bytes, and the KiB that Lua and the whole process hold.
local gasket = require "gasket"
local report = require "tests.lua.soak.report"

local FIGHTERS, STEP = 4, 5
local RULES = assert(io.open "tests/lua/soak/rules.lua"):read "*a"

-- Names, keys and strings never repeat, so that keeping any of them shows.
local serial, deaths, reloads = 0, 0, 0
local function unique(word)
  serial = serial + 1
  return ("%s %d"):format(word, serial)
end

local world = gasket.world {
  host = {
    shout = function()
      return unique "shout"
    end,
  },
  read = function()
    return (RULES:gsub("DAMAGE = 10", ("DAMAGE = 10.%06d"):format(reloads)))
  end,
}
assert(world:load_rules "rules.lua")
world:on("error", report.fail)
world:on("destroyed", function()
  deaths = deaths + 1
end)

local function recruit()
  local object = { hurts = 0 }
  local e = world:spawn("Fighter", { name = unique "fighter", object = object })
  object.entity = e
  e:set_base("title", unique "title")
  e:set_modifier(unique "gift", { "power", add = 1, duration = 30 })
  -- Never cancelled: it must go with its entity.
  e:on("attribute", "health", function()
    object.hurts = object.hurts + 1
  end)
end

local function play(seconds)
  for _ = 1, seconds / STEP do
    for _ = #world:entities() + 1, FIGHTERS do
      recruit()
    end
    world:update(STEP)
  end
end

local function play_ten_minutes()
  play(600)
  local snapshot = world:snapshot()
  play(60)
  assert(world:rollback(snapshot))
  reloads = reloads + 1
  assert(world:reload())
end

for _ = 1, tonumber(arg[1]) do
  for _ = 1, 6 do
    play_ten_minutes()
    collectgarbage()
  end
  report.print(world, deaths)
end

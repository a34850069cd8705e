-- The course of the game is one more script. Since it is a cast, saves and rewinds take it along.
local boons = require "loot"

local HEART_CHANCE = 0.12

---@param wave integer
---@return string[] archetypes
local function line_up(wave)
  local counts = {
    Imp = 4 + 2 * wave,
    Spitter = math.floor(wave * 0.7),
    Brute = math.floor(wave / 2),
    Shaman = math.floor(wave / 3),
    Warlord = wave % 5 == 0 and wave / 5 or 0,
  }
  local names = {}
  for name, count in pairs(counts) do
    for _ = 1, math.min(count, 30) do
      table.insert(names, math.random(#names + 1), name)
    end
  end
  return names
end

---@param cast gasket.Cast
local function offer_boons(cast)
  local first = math.random(#boons)
  for place = -1, 1 do
    host.place(world:spawn(boons[(first + place) % #boons + 1]), place * 190, -90)
  end
  cast:cue("Cue.Banner", { text = "Choose a boon" })
  cast:wait(0.8) -- time to step off one that appeared underfoot
  for _, offer in ipairs(world:entities("Boon")) do
    cast:apply("Bestows", offer)
  end
  cast:wait_event("Event.Chosen")
end

archetype "Director" { tags = "Automatic", attributes = { "wave", "score" }, abilities = "Wave" }

-- One cast is one wave. If an edit cuts it short, the engine starts the same wave again.
ability "Wave" {
  cooldown = 3,
  activate = function(cast)
    local wave = cast.owner:get("wave")
    cast:cue("Cue.Banner", { text = "Wave " .. wave })
    cast:wait(1.5)
    for _, name in ipairs(line_up(wave)) do
      cast:wait(2 / (wave + 3))
      host.place(world:spawn(name, { level = wave }), host.edge(math.random()))
    end
    cast:wait_event("Event.Cleared")
    cast:wait(0.6)
    offer_boons(cast)
    cast.owner:add_base("wave", 1)
  end,
  on_end = function()
    for _, offer in ipairs(world:entities("Boon")) do
      offer:destroy()
    end
  end,
}

on("tag", "State.Dead", function(e, _, present)
  local director, hero = assert(world:find("director")), assert(world:find("hero"))
  if e == hero then
    director:cancel()
  elseif present then
    director:add_base("score", e:get("bounty"))
    hero:send("Event.Kill")
    if math.random() < HEART_CHANCE then
      host.place(world:spawn("Heart"), host.position(e))
    end
    e:destroy()
    if #world:entities("Unit.Monster") == 0 then
      director:send("Event.Cleared")
    end
  end
end)

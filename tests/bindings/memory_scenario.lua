-- The steps in which test_memory.c makes Lua's allocator fail, and the check that follows.
local gasket = require "gasket"

local RULES = [[
attribute "power" { base = 20 }
attribute "might" { derive = function(e) return e:get("power") * 2 end }
attribute "health" { pool = true, min = 0, max = 100,
  on_change = function(e, new, old, cause) if cause and new < 90 then e:add_tag("Hurt") end end }
effect "Dot" { duration = 9, period = 1, tags = { "Fire" },
  tick = function(fx) fx:change("health", -fx.params.bite) end }
effect "Shield" { duration = 9, modifiers = { { "power", add = 1 } },
  intercept = { health = function(fx, amount, hit) return hit:has("Fire") and 0 or nil end } }
ability "Jab" { activate = function(cast)
  local roll = host.roll().sides[1] + math.random(2)
  local shield = cast:hold("Shield")
  cast.params.rolls = { { roll } }
  local first = gasket.copy(cast.params.rolls[1])
  table.insert(cast.owner.params.log, table.remove(cast.params.rolls))
  for i = 1, 2 do first[2] = { i, host.sound() } cast:wait(0.5) end
  local payload = cast:wait_event("Go")
  world:batch(function() cast.params.left = shield.remaining end)
  cast:wait(1)
  cast:apply("Dot", cast.target, { params = { bite = first[1] + payload.params.extra + BONUS } })
end }
archetype "Hero" { attributes = { "power", "might", "health" }, abilities = { "Jab" },
  params = { log = {} } }
]]
RULES = RULES
  .. [[
missile "Dart" { speed = 9, on_hit = function(m) m:summon("Hero", { duration = 1 }) end }
ability "Throw" { values = { darts = 1 }, description = "{darts}", activate = function(cast)
  local dart = cast:launch("Dart", cast:select({ radius = 9, who = "enemy" })[1])
  cast:wait_any { landed = { ended = dart }, timeout = cast:get("darts") }
end }
]]
local OLD, NEW = RULES:gsub("BONUS", "1"), (RULES:gsub("BONUS", "2"))

local host = {
  sound = function()
    return print
  end,
  roll = function()
    return { sides = { 3 } }
  end,
}

local function find(world)
  return world:find "hero", world:find "foe"
end

local FURTHER = [[
LUCK = 3
attribute "luck" { derive = function() return LUCK + host.roll().sides[1] end }
]]

local scenario = {}
local shared, room

local function play_shared()
  assert(shared:load_rules("luck.lua", FURTHER))
  room = room or gasket.world { rules = shared }
  assert(room:reload() ~= nil)
  assert(room:spawn():get "luck" == 6)
end

local function throw(world)
  local thrower = assert(world:spawn("Hero", { team = "us", position = { 0, 0 } }))
  assert(world:spawn("Hero", { team = "them", position = { 3, 0 } }))
  assert(thrower:tooltip "Throw" == "1")
  assert(thrower:activate("Throw", { free = true }))
  assert(world:import(assert(world:export(assert(thrower:group())))))
  world:update(0.5)
end

function scenario.new_world()
  shared, room = gasket.rules { host = host }, nil
  return gasket.world { seed = 1, host = host }
end

function scenario.play(world)
  assert(world:load_rules("rules.lua", OLD))
  local hero = assert(world:spawn("Hero", { name = "hero", object = {} }))
  local foe = assert(world:spawn("Hero", { name = "foe" }))
  foe:on("hit", function(hit)
    return hit.params.bite
  end)
  assert(foe:apply("Dot", { source = hero, params = { bite = 4 } }))
  assert(hero:activate("Jab", { target = foe, params = { note = "first" } }))
  world:update(1)
  assert(hero:send("Go", { params = { extra = 1 } }))
  world.params.seen = { [foe] = gasket.copy(hero.params) }
  local snapshot = assert(world:snapshot())
  world:update(2)
  assert(world:rollback(snapshot))
  assert(world:load_rules("rules.lua", NEW))
  assert(world:restore(assert(world:save())))
  world:update(3)
  hero, foe = find(world)
  assert(hero:destroy())
  throw(world)
  assert(world:load_rules("luck.lua", FURTHER))
  play_shared()
  return tostring(foe:explain "health") .. world:hash()
end

-- Whatever became of the world, it must still load, play, save and restore.
function scenario.check(world)
  assert(world:load_rules("rules.lua", NEW))
  assert(world:load_rules("luck.lua", FURTHER))
  play_shared()
  world:update(20)
  for _, entity in ipairs(world:entities()) do
    entity:destroy()
  end
  local hero = world:spawn("Hero", { name = "hero" })
  assert(hero:activate("Jab", { target = world:spawn("Hero", { name = "foe" }) }))
  world:update(1)
  local hash = world:hash()
  assert(world:restore(world:save()))
  assert(world:hash() == hash)
  local restored, foe = find(world)
  assert(restored:get "might" == 42)
  restored:send("Go", { params = { extra = 1 } })
  world:update(2)
  assert(foe:get "health" == 93 or foe:get "health" == 92)
end

return scenario

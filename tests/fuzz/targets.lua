-- What each fuzz target does with bytes whose checksum is right. Anything that raises is a find.
local gasket = require "gasket"
local showcase = require "tests.lua.saving.showcase"

local function new_world()
  local world = gasket.world { seed = 9 }
  assert(world:load_rules "tests/fixtures/everything.lua")
  world:on("error", function() end)
  return world
end

local world, twin = new_world(), new_world()
local scene = showcase(world):snapshot()
local scene_hash, first_packet = world:hash(), world:feed({ trusted = true }):delta()

local function read_everything(e)
  for _, attribute in ipairs(e:attributes()) do
    tostring(e:explain(attribute, { tags = { "Market" } }))
  end
  for _, ability in ipairs(e:abilities()) do
    e:cooldown(ability)
  end
  return e:tags(), e:modifiers(), gasket.copy(e.params), e:export()
end

local function copies_exactly()
  assert(twin:restore(world:save()))
  return world:hash() == twin:hash()
end

-- Whatever was accepted must be a world like any other: it reads, plays, saves and empties.
local function exercise()
  for _, e in ipairs(world:entities()) do
    read_everything(e)
  end
  assert(copies_exactly(), "a loaded world changes when it is saved and restored")
  if world:time() < 1e9 then
    assert(world:rollback(world:snapshot()))
    world:update(2)
    twin:update(2)
    assert(world:hash() == twin:hash(), "a loaded world and its copy play differently")
  end
  for _, e in ipairs(world:entities()) do
    pcall(e.destroy, e)
  end
end

local function judge(accepted, message, hash)
  if accepted then
    exercise()
  else
    assert(accepted == false or #message > 0, "a refusal has no cause")
    assert(world:hash() == hash, "a refusal changed the world")
  end
  return accepted
end

local targets = { first_packet = first_packet, sheet = require "tests.fuzz.sheet" }
targets.recording = require "tests.fuzz.recording"

function targets.save(bytes)
  assert(world:rollback(scene))
  local report, message = world:restore(bytes, { missing = "drop" })
  return judge(report, message, scene_hash)
end

function targets.record(bytes)
  assert(world:rollback(scene))
  world:find("knight"):destroy()
  world:update(0)
  local hash = world:hash()
  local entity, message = world:import(bytes, { missing = "drop", elapsed = 1 })
  return judge(entity, message, hash)
end

function targets.group(bytes)
  assert(world:rollback(scene))
  for _, e in ipairs(world:entities()) do
    if e.name then
      e:destroy()
    end
  end
  world:spawn "Knight"
  world:update(0)
  local hash = world:hash()
  local entity, message = world:import(bytes, { missing = "drop" })
  return judge(entity, message, hash)
end

-- stylua: ignore
local KINDS = {
  "attribute", "tag", "spawned", "destroyed", "hit", "effect_applied", "effect_ticked",
  "effect_stacked", "effect_removed", "effect_refused", "ability_activated", "ability_ended",
  "ability_refused", "event", "cue",
}
for _, kind in ipairs(KINDS) do
  world:on(kind, function(subject, _, _, _, _)
    return subject.name
  end)
end

function targets.packet(bytes)
  local mirror = world:mirror { missing = "drop" }
  assert(mirror:apply(first_packet))
  mirror:predict(function()
    local knight = world:find "knight"
    return knight and knight:activate("Fireball", { target = knight })
  end)
  world:update(0.25)
  local hash = world:hash()
  local applied, message = mirror:apply(bytes)
  mirror:close()
  if applied then
    -- A mirror takes the server's word for what hooks gave, which only a restore asks again.
    world:update(world:time() < 1e9 and 0.5 or 0)
    assert(world:restore(world:save()))
  end
  return judge(applied, message, hash)
end

return targets

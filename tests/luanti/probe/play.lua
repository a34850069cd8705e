-- A new player, in a new world.
local t = ...
local equal, contains, step, speed = t.equal, t.contains, t.step, t.speed
local world = gasket.world
local player, e, last_hit, armor
local changes, deaths = 0, {}

core.register_on_player_hpchange(function(_, change)
  if armor then
    return armor(change)
  end
  return change
end, true)
core.register_on_player_hpchange(function()
  changes = changes + 1
end)
core.register_on_dieplayer(function(_, reason)
  deaths[#deaths + 1] = reason
end)
core.register_on_respawnplayer(function()
  return true
end)
world:on("hit", function(hit)
  last_hit = hit.target == e and hit or last_hit
end)

local function hurt(entity, by, source)
  entity:apply("Hurt", { source = source, params = { by = by } })
end

local function punch(puncher, damage)
  player:punch(puncher, 10, { full_punch_interval = 1, damage_groups = { fleshy = damage } })
end

local function health_is(exact, shown)
  step()
  equal(exact, e:get "health")
  equal(shown or exact, player:get_hp())
end

local function new_rat()
  local rat = core.add_entity(vector.new(1, 1, 0), "probe:rat")
  return rat, gasket.attach(rat)
end

local function modifiers_combine()
  player:get_inventory():add_item("main", "gasket_boots:boots")
  step()
  equal(1, t.drink(player, "swiftness"))
  equal(2, t.drink(player, "swiftness"))
  t.drink(player, "feather")
  e:apply "Vigor"
  equal(1.5, speed())
  equal(1.1, player:get_physics_override().jump)
  equal(0.5, player:get_physics_override().gravity)
  equal(36, player:get_properties().hp_max)
  equal("Marching boots\nSwiftness 1:00\nFeather 1:00\nVigor 1:00", t.hud(player))
  player:set_hp(36)
  health_is(36)
  e:remove_effects "Vigor"
  health_is(24)
  equal(24, player:get_properties().hp_max)
end

local function other_mods_write_directly()
  player:set_physics_override { speed = 2 }
  equal(3, speed())
  player:set_physics_override { speed = 0 }
  equal(0, speed())
  player:set_physics_override { speed = 3 }
  equal(3, speed())
  player:set_physics_override { speed = 1 }
  equal(1.5, speed())
  player:set_properties { hp_max = 40 }
  player:set_hp(40)
  health_is(40)
  equal(44, player:get_properties().hp_max)
  local ward = e:apply "Ward"
  player:set_properties { hp_max = 20 }
  health_is(24)
  equal(3, ward.absorb)
  ward:remove()
end

local function other_mods_change_what_they_read()
  local function scale(by)
    player:set_physics_override { speed = player:get_physics_override().speed * by }
  end
  local function edit(value)
    local physics = player:get_physics_override()
    physics.speed = value or physics.speed * 2
    player:set_physics_override(physics)
  end
  scale(1.3)
  equal(1.95, speed())
  e:set_modifier("mud", { "speed", multiply = 0.5 })
  equal(0.975, speed())
  scale(2)
  scale(1 / 1.3)
  equal(1.5, speed())
  scale(0.5)
  e:remove_modifiers "mud"
  equal(1.5, speed())
  equal(nil, tostring(e:explain "speed"):find "other mods")
  -- By chance, the default.
  scale(1 / 1.5)
  equal(1, speed())
  scale(1.5)
  equal(1.5, speed())
  scale(0)
  equal(0, speed())
  edit(1.5)
  equal(1.5, speed())
  edit()
  equal(3, speed())
  edit(1)
  equal(1.5, speed())
  edit(1)
  equal(1.5, speed())

  for _, case in ipairs { { 2, 26 }, { 3, 29 }, { -5, 24 }, { -4, 20 }, { 4, 24 } } do
    player:set_properties { hp_max = player:get_properties().hp_max + case[1] }
    step()
    equal(case[2], e:get "max_health")
    equal(case[2], player:get_properties().hp_max)
    player:set_hp(case[2])
    health_is(case[2])
  end
end

local function health_goes_both_ways()
  local rat, rat_entity = new_rat()
  changes = 0
  hurt(e, 2.5)
  health_is(21.5, 22)
  health_is(21.5, 22)
  equal(1, changes)
  player:set_hp(23)
  health_is(23)
  equal(true, last_hit:has "Heal.SetHp")
  hurt(e, -0.5)
  step()
  player:set_hp(22)
  health_is(22)
  hurt(e, -0.5)
  health_is(22.5, 23)

  e:apply "Ward"
  e:apply "Thorns"
  punch(rat, 5)
  equal(21, player:get_hp())
  equal(rat_entity, last_hit.source)
  health_is(20.5, 21)
  equal(8, rat:get_hp())
  e:remove_effects "Thorns"

  e:apply "Tough"
  for _ = 1, 6 do
    punch(rat, 1)
  end
  health_is(19)
  e:remove_effects "Tough"

  armor = function(change)
    return change / 2
  end
  punch(rat, 4)
  health_is(17)
  hurt(e, 2)
  health_is(15)
  armor = function()
    return -1, true
  end
  punch(rat, 9)
  health_is(14)
  hurt(e, 5)
  health_is(13)
  armor = nil

  assert(world:load_rules("probe/tags.lua", 'tags { "State.Dead", "Lasting", "Damage.Fall" }'))
  player:set_hp(12)
  health_is(12)
  assert(world:load_rules("probe/tags.lua", "-- None.", { force = true }))
  player:set_hp(13)

  player:set_armor_groups { immortal = 1 }
  step()
  hurt(e, 100)
  player:set_hp(1)
  health_is(13)
  player:set_armor_groups { fleshy = 100 }

  rat:set_hp(5)
  step()
  equal(5, rat_entity:get "health")
  hurt(rat_entity, 1.5)
  step()
  rat:set_hp(5)
  step()
  equal(5, rat_entity:get "health")
  hurt(rat_entity, 5)
  step()
  step()
  equal(nil, rat:get_pos())
  equal(false, rat_entity:valid())
end

local function the_map_hurts()
  core.set_node(vector.new(0, 1, 0), { name = "probe:embers" })
  t.wait_for(function()
    return last_hit:has "Damage.NodeDamage"
  end)
  core.remove_node(vector.new(0, 1, 0))
  equal("probe:embers", last_hit.params.node)
  health_is(10)

  -- The client works out the fall, and Feather soaks it up.
  player:set_pos(vector.new(0, 30, 0))
  e:set_modifier("lead", { "gravity", override = 8 })
  t.wait_for(function()
    return last_hit:has "Damage.Fall"
  end)
  e:remove_modifiers "lead"
  equal(true, last_hit.absorbed > 0)
  health_is(10)
end

local function death_and_respawn()
  local rat, rat_entity = new_rat()
  e:apply "Poison"
  e:apply "Curse"
  hurt(e, 50, rat_entity)
  health_is(0)
  equal(1, #deaths)
  equal(rat, deaths[1].object)
  equal("Marching boots\nCurse 1:40", t.hud(player))
  hurt(e, -5)
  health_is(0)
  e:apply "Poison"
  player:respawn()
  health_is(24)
  equal("Marching boots\nCurse", t.hud(player):match "^(.*) [%d:]+$")
  equal(false, e:has "State.Dead")
  equal(true, e:cooldown "Drink Swiftness" > 0)

  punch(rat, 99)
  equal(2, #deaths)
  e:apply "Poison"
  equal(rat_entity, e:effects("Dead")[1].source)
  player:set_hp(7)
  health_is(7)
  equal(0, #e:effects "Poison")
  equal(false, e:has "State.Dead")
  rat:remove()
end

local function positions_follow()
  local rat, rat_entity = new_rat()
  rat:set_pos(vector.new(3, 2, 1))
  step()
  equal("3 2 1", table.concat({ rat_entity:position() }, " "))
  equal(vector.distance(player:get_pos(), rat:get_pos()), e:distance(rat_entity))
  rat_entity:glide(5, 2, 1, 0.2)
  t.wait_for(function()
    return not rat_entity.gliding
  end)
  equal(5, rat:get_pos().x)
  e:move_to(2, 0.5, 2)
  step()
  equal(2, player:get_pos().z)
  rat:remove()
end

local function text_stays_text()
  local curse = e:effects("Curse")[1]
  curse.params.title = core.colorize("red", "%s") .. "\nRed"
  step()
  contains("\n (c@red)%s (c@#ffffff) Red 1:", t.hud(player))
  curse.params.title = "x" .. ("é"):rep(40000)
  for _ = 1, 20 do
    e:apply "Poison"
  end
  step()
  contains("\nx" .. ("é"):rep(29) .. "... 1:", t.hud(player))
  contains("Poison 1:40\nand 10 more", t.hud(player))
  e:remove_effects "Poison"
  e:remove_effects "Curse"
end

local function commands()
  contains("speed of ann: 1 +20% (Boots) = 1.2", t.say "/gasket_explain speed")
  contains("needs the gasket privilege", t.say "/gasket_explain gold")
  contains("needs the gasket privilege", t.say "/gasket_explain speed bob")
  contains("missing privileges", t.say "/gasket_reload")
  core.set_player_privs(t.NAME, { gasket = true, interact = true })
  contains("gold of ann: 0", t.say "/gasket_explain gold")
  contains('did you mean "gold"', t.say "/gasket_explain glod")
  contains("bob is not online", t.say "/gasket_explain speed bob")
  contains("No rule file has changed", t.say "/gasket_reload")

  -- Mods cannot write to their folders in play, so the test's script edits the file.
  local function edit(request, answer)
    core.safe_file_write(core.get_worldpath() .. "/edit", request)
    t.wait_for(function()
      return t.say("/gasket_reload"):find(answer, 1, true)
    end)
  end
  edit("s/percent = 20/percnt = 20/", "gasket_boots/rules.lua:3:")
  equal(1.2, speed())
  edit("s/percnt = 20/percent = 40/", 'changed: effect "Boots"')
  equal(1.4, speed())
end

local function nothing_insecure_is_handed_on()
  equal(nil, core.request_insecure_environment())
  core.safe_file_write(core.get_worldpath() .. "/private.csv", "name\nsecret\n")
  for _, path in ipairs {
    core.get_worldpath() .. "/private.csv",
    "../../../../world/private.csv",
    "..\\..\\..\\..\\world\\private.csv",
  } do
    local _, problem = world:load_rules("probe/bad.lua", ("load_rows %q"):format(path))
    contains("outside the mods' folders", problem)
  end
  contains("outside the mods' folders", select(2, world:load_rules "probe/../../../../world/x.lua"))
  local libraries = "assert(not (io or os or package or debug or core or getfenv or loadstring))"
  assert(world:load_rules("probe/libraries.lua", libraries))
  for _, fn in ipairs { gasket.entity, gasket.register_rules, world.load_rules, world.spawn } do
    equal(true, getfenv(fn) == _G)
  end
  contains("while a mod loads", select(2, pcall(gasket.register_rules, "rules.lua")))
end

local function logging_out()
  e:set_cooldown("Drink Swiftness", 0)
  t.drink(player, "swiftness")
  e:set_base("gold", 12)
  e.params.quest = { stage = 3, note = "a\0b\255" }
  player:set_hp(24)
  hurt(e, 0.5)
  local old, left = e, e:effects("Swiftness")[1].remaining
  player, e = t.log_out_and_in()
  equal(false, old:valid())
  equal(1, #world:entities())
  health_is(23.5, 24)
  equal(1.7, speed())
  equal(true, math.abs(left - e:effects("Swiftness")[1].remaining) < 5)
  contains("Swiftness", t.hud(player))
  -- Only the shutdown can save these.
  e:set_base("gold", 13)
  world.params.season = "winter"
end

local function mobs_are_kept()
  local farmer = world:spawn()
  local function graze(kind, x)
    local mob = core.add_entity(vector.new(x, 1, 0), "probe:" .. kind)
    gasket.entity(mob):apply("Fat", { source = farmer })
    step()
    return mob, gasket.entity(mob)
  end
  -- The engine unloads what is far from every player.
  local stray, stray_entity = graze("cow", 1)
  stray:set_pos(vector.new(500, 1, 0))
  t.wait_for(function()
    return not stray_entity:valid()
  end)
  equal(0, farmer:get "gold")
  graze("cow", 1):remove()
  step()
  equal(1, farmer:get "gold")

  local rat = core.add_entity(vector.new(1, 1, 0), "probe:rat")
  equal("", gasket.record(rat))
  equal(10, gasket.attach(rat, "damaged"):get "health")
  rat:remove()

  local cow, goat = graze("cow", 2), graze("goat", 3)
  cow:set_hp(36)
  step()
  table.insert(core.registered_on_shutdown, 1, function()
    goat:set_hp(33)
  end)
end

return function()
  player, e = t.player()
  local ready
  core.emerge_area(vector.new(-8, -8, -8), vector.new(8, 40, 8), function(_, _, left)
    ready = left == 0
  end)
  t.wait_for(function()
    return ready
  end)
  for x = -4, 4 do
    for z = -4, 4 do
      core.set_node(vector.new(x, 0, z), { name = "probe:floor" })
    end
  end
  player:set_pos(vector.new(0, 0.5, 0))
  health_is(20)
  modifiers_combine()
  other_mods_write_directly()
  other_mods_change_what_they_read()
  health_goes_both_ways()
  the_map_hurts()
  death_and_respawn()
  positions_follow()
  text_stays_text()
  commands()
  nothing_insecure_is_handed_on()
  logging_out()
  mobs_are_kept()
end

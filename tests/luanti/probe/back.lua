-- With gasket_potions back, and then with outdated and damaged records.
local t = ...
local equal = t.equal

-- Stands for damage on the disk, so it must come after Gasket has saved.
local function come_back_with(record)
  return t.log_out_and_in(function(player)
    player:get_meta():set_string("gasket:record", record)
  end)
end

return function()
  local player, e = t.player()
  equal(15, e:get "gold")
  equal(1.7, player:get_physics_override().speed)
  equal(2, t.drink(player, "swiftness"))

  assert(gasket.world:load_rules("probe/old.lua", 'effect "Retired" { duration = 50 }'))
  e:apply "Retired"
  local outdated = core.encode_base64(e:export())
  assert(gasket.world:load_rules("probe/old.lua", "-- Deleted.", { force = true }))
  player, e = come_back_with(outdated)
  equal(15, e:get "gold")
  equal(outdated, player:get_meta():get_string "gasket:record_kept_1")

  local cut = core.encode_base64(e:export():sub(1, -10))
  player, e = come_back_with(cut)
  equal(0, e:get "gold")
  equal(9, e:get "health")
  player:set_hp(0)
  player, e = come_back_with "not a record!"
  equal(true, e:has "State.Dead")
  equal(cut, player:get_meta():get_string "gasket:record_kept_2")
  equal("not a record!", player:get_meta():get_string "gasket:record_kept_3")
  player:respawn()
  equal(false, e:has "State.Dead")

  player:set_physics_override { speed = 2 }
  player:set_hp(5)
  t.step()
  e:destroy()
  t.step()
  t.step()
  equal(5, gasket.entity(player):get "health")
  equal(2.8, player:get_physics_override().speed)
end

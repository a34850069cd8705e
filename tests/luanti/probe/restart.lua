-- After a shutdown with the player online. This session ends with the server killed.
local t = ...
local equal = t.equal

return function()
  local player, e = t.player()
  equal("winter", gasket.world.params.season)
  equal(13, e:get "gold")
  equal(23.5, e:get "health")
  equal(24, player:get_hp())
  equal(1.7, player:get_physics_override().speed)
  equal(3, e.params.quest.stage)
  equal("a\0b\255", e.params.quest.note)
  equal(2, t.drink(player, "swiftness"))

  for kind, hp in pairs { cow = 36, goat = 33 } do
    local mob = t.wait_for(function()
      return t.mobs(kind)[1]
    end)
    t.step()
    equal(hp, mob:get_hp())
    equal(40, mob:get_properties().hp_max)
    equal(1, #gasket.entity(mob):effects "Fat")
    mob:remove()
  end

  e:set_base("gold", 14)
  local meta = player:get_meta()
  local record = meta:get_string "gasket:record"
  t.wait_for(function()
    return meta:get_string "gasket:record" ~= record
  end)
  player:set_hp(9)
  -- The engine does not save a player for a change of health alone.
  meta:set_int("probe:touched", 1)
  local written = gasket.world:time() + 0.5
  t.wait_for(function()
    return gasket.world:time() > written
  end)
  return "stay"
end

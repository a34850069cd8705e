-- After the crash, and with gasket_potions taken out.
local t = ...
local equal = t.equal

return function()
  local player, e = t.player()
  equal(1, #gasket.world:entities())
  equal(14, e:get "gold")
  equal(9, e:get "health")
  equal(1.4, player:get_physics_override().speed)
  equal("Marching boots", t.hud(player))
  equal(nil, (e:activate "Drink Vigor"))
  equal(false, player:get_meta():contains "gasket:record_kept_1")
  e:set_base("gold", 15)
end

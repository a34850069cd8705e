local gasket = gasket --[[@as luanti.Api]]
gasket.register_rules "rules.lua"

core.register_craftitem("gasket_boots:boots", {
  description = "Marching boots",
  inventory_image = "[combine:16x16^[noalpha^[colorize:#8b5a2b:255",
  stack_max = 1,
})

core.register_globalstep(function()
  for _, player in ipairs(core.get_connected_players()) do
    local entity = gasket.entity(player)
    local carried = player:get_inventory():contains_item("main", "gasket_boots:boots")
    if entity and not carried then
      entity:remove_effects "Boots"
    elseif entity and not entity:effects("Boots")[1] then
      entity:apply "Boots"
    end
  end
end)

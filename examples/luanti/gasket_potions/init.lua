local gasket = gasket --[[@as luanti.Api]]
gasket.register_rules "rules.lua"

for name, color in pairs { Swiftness = "#3fa7d6", Feather = "#eeeeee", Vigor = "#d63f4c" } do
  core.register_craftitem("gasket_potions:" .. name:lower(), {
    description = name .. " potion",
    inventory_image = ("[combine:16x16^[noalpha^[colorize:%s:255"):format(color),
    on_use = function(stack, user)
      local entity, ability = gasket.entity(user), "Drink " .. name
      if not entity then
        return stack
      end
      entity:grant(ability, { key = "potion" })
      local refusal = entity:why_not(ability)[1]
      if refusal then
        core.chat_send_player(user:get_player_name(), refusal.message)
      elseif entity:activate(ability) then
        stack:take_item()
      end
      return stack
    end,
  })
end

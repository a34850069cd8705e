effect "Swiftness" {
  duration = 60,
  stacking = { limit = 1 },
  modifiers = { { "speed", percent = 30 } },
}

effect "Feather" {
  duration = 60,
  stacking = { limit = 1 },
  modifiers = { { "gravity", multiply = 0.5 } },
  absorb = { "health", amount = 100, context = "Damage.Fall" },
}

effect "Vigor" {
  duration = 60,
  stacking = { limit = 1 },
  modifiers = { { "max_health", percent = 50 } },
  period = 5,
  tick = { { "health", add = 1 } },
}

for _, name in ipairs { "Swiftness", "Feather", "Vigor" } do
  ability("Drink " .. name) { cooldown = 90, applies = name }
end

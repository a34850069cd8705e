effect "Boots" {
  duration = math.huge,
  modifiers = { { "speed", percent = 20 }, { "jump", percent = 10 }, { "max_health", add = 4 } },
  data = { title = "Marching boots" },
}

attribute "gold" { type = "integer" }
effect "Poison" { duration = 100, period = 1000, tick = { { "health", add = -1 } } }
effect "Hurt" { instant = { { "health", add = { param = "by", scale = -1 } } } }
effect "Ward" { duration = 100, absorb = { "health", amount = 3 } }
effect "Curse" { duration = 100, tags = "Lasting", stacking = {} }
effect "Tough" {
  duration = math.huge,
  intercept = {
    health = function(_, amount, hit)
      return hit:has "Damage.Punch" and amount / 4 or amount
    end,
  },
}
effect "Thorns" {
  duration = math.huge,
  on_taken = function(fx, hit)
    if hit.source ~= fx.target then
      hit.source:apply("Hurt", { source = fx.target, params = { by = 2 } })
    end
  end,
}
effect "Fat" {
  duration = 1000,
  modifiers = { { "max_health", add = 10 } },
  on_remove = function(fx)
    if fx.source then
      fx.source:add_base("gold", 1)
    end
  end,
}

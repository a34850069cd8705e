-- At no health an entity dies: its casts stop, its buffs and debuffs go, and nothing reaches it.
-- Five seconds later it is back in full, and cannot be hurt for a moment.
require "common"

---@return number
local function nothing()
  return 0
end

effect "Dead" {
  duration = 5,
  grants = { "State.Dead" },
  cancels = {},
  blocks = {},
  immunity = {},
  on_apply = function(fx)
    fx.target:clear_temporary { except = { name = "Dead" } }
    fx.target:send("Died", { source = fx.source })
  end,
  on_remove = function(fx, reason)
    if reason == "expired" then
      fx.target:apply("Respawn")
    end
  end,
  -- An endless regeneration outlasts death, and must not heal the corpse.
  intercept_gain = { health = nothing },
}

effect "Respawn" {
  duration = 2,
  -- The pools' bounds turn these into "full".
  instant = { { "health", override = 1e9 }, { "mana", override = 1e9 } },
  intercept = { health = nothing },
}

on("attribute", "health", function(e, _, health, _, cause)
  if health == 0 and e:valid() then
    e:apply("Dead", { source = cause and cause.source })
  end
end)

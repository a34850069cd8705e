-- Damage, the states that it leaves, and the helpers that spells and attacks share.
local combat = {}

---Takes `amount` off the target's health, less its armor.
---@param fx gasket.Effect
---@param amount number
local function harm(fx, amount)
  fx:change("health", -math.ceil(amount * 100 / (100 + fx.target:get("armor"))))
end

---Deals the param `factor` times the source's power.
---@param fx gasket.Effect
local function strike(fx)
  local critical = math.random(100) <= fx.source:get("crit") or fx.target:has("State.Frozen")
  fx.params.critical = critical
  harm(fx, fx.source:get("power") * fx.params.factor * (critical and 2 or 1))
end

effect "Fire" { instant = strike, cues = "Cue.Number", data = { color = "#ffb454" } }
effect "Frost" { instant = strike, cues = "Cue.Number", data = { color = "#8fdcff" } }
effect "Shock" { instant = strike, cues = "Cue.Number", data = { color = "#ffee70" } }
effect "Wound" { instant = strike, cues = "Cue.Number", data = { color = "#ff5c6c" } }

effect "Burn" {
  duration = 3,
  period = 0.75,
  stacking = { limit = 5 },
  grants = "State.Burning",
  tick = { { "health", add = { source = "power", scale = -0.1 } } },
  cues = "Cue.Number",
  data = { icon = "flame", color = "#ff8438", text = "Loses health for each stack." },
}

effect "Frozen" {
  duration = 2.2,
  stacking = { limit = 1 },
  tags = "Debuff.Control",
  grants = "State.Frozen",
  cancels = {},
  blocks = {},
  modifiers = { { "speed", override = 0 } },
  data = { icon = "snowflake", color = "#8fdcff", text = "Every blow is critical." },
}

effect "Stunned" {
  duration = 0.7,
  stacking = { limit = 1 },
  tags = "Debuff.Control",
  grants = "State.Stunned",
  cancels = {},
  blocks = {},
  modifiers = { { "speed", multiply = 0.2 } },
  data = { icon = "star", color = "#ffd75e", text = "Cannot act." },
}

effect "Dead" {
  duration = math.huge,
  stacking = { limit = 1 },
  grants = "State.Dead",
  immunity = {},
  cancels = {},
  blocks = {},
  modifiers = { { "speed", override = 0 } },
}

-- Ends its holder when the time is up.
effect "Fleeting" {
  duration = { param = "seconds", default = 1.5 },
  on_remove = function(fx, reason)
    if reason == "expired" then
      fx.target:destroy()
    end
  end,
}

effect "Casting" {
  duration = math.huge,
  grants = "State.Casting",
  modifiers = { { "speed", percent = -50 } },
}

---Slows the caster for a while. The engine draws the bar, and the warning circle if the cast has a
---`radius`, from params, so both come back with a save or a rewind.
---@param cast gasket.Cast
---@param seconds number
function combat.wind_up(cast, seconds)
  cast.params.began, cast.params.seconds = world:time(), seconds
  cast:hold("Casting", cast.owner)
  cast:wait(seconds)
end

---Sets off a blast at the cast's `x`, `y` and `radius`, and returns who is caught in it.
---@param cast gasket.Cast
---@param side string
---@return gasket.Entity[]
function combat.blast(cast, side)
  local x, y, radius = cast.params.x, cast.params.y, cast.params.radius
  cast:cue("Cue.Blast", { x = x, y = y, radius = radius })
  return host.within(x, y, radius, side)
end

---Launches an entity from the caster. It has a `power` of its own, so that it lands in full after
---the caster has died.
---@param cast gasket.Cast
---@param missile string An archetype.
---@param angle number
function combat.shoot(cast, missile, angle)
  local stats = { power = cast.owner:get("power"), crit = cast.owner:get("crit") }
  local x, y = host.position(cast.owner)
  host.place(world:spawn(missile, { attributes = stats }), x, y, angle)
end

---Defines an effect that runs `react` when one of `side` touches its holder, then ends the holder.
---@param name string
---@param side string
---@param react fun(toucher: gasket.Entity, holder: gasket.Entity)
function combat.on_touch(name, side, react)
  effect(name) {
    duration = math.huge,
    grants = "Sensor",
    on_event = {
      ["Event.Touch"] = function(fx, touch)
        if touch.source:has { all = { side }, none = { "State.Dead" } } then
          react(touch.source, fx.target)
          fx.target:destroy()
        end
      end,
    },
  }
end

return combat

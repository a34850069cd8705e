local events = require("tests.lua.support.events")
local project = require("tests.lua.rules.support.project")
local random = require("tests.lua.support.random")

local DEFINITIONS = {
  'attribute "power" { base = 20 }',
  'attribute "most" { derive = function(e) return 1000 + e:get("power") * 10 end }',
  'attribute "health" { pool = true, min = 0, max = "most", on_max_change = "ratio" }',
  'attribute "mana" { pool = true, min = 0, max = 100 }',
  'attribute "speed" { base = 100, calculate = "sequential" }',
  [[effect "Burn" { duration = 4, period = 0.7, stacking = { limit = 3, duration = "independent" },
    tick = { { "health", add = { source = "power", scale = -0.25, snapshot = true } } },
    modifiers = { { "speed", percent = -10 } } }]],
  [[effect "Regen" { duration = math.huge, period = 1, active_when = { none = "Stunned" },
    tick = function(fx) fx:change("mana", math.random(5, 15)) end }]],
  'effect "Stun" { duration = 0.8, chance = 0.6, grants = "Stunned", cancels = {} }',
  [[effect "Rage" { duration = 3,
    modifiers = { { "power", add = { target = "mana", scale = 0.1 } } } }]],
  [[effect "Shield" { duration = 5, intercept = { health = function(fx, amount)
    fx.params.taken = (fx.params.taken or 0) + 1
    if fx.params.taken == 3 then fx:remove() end
    return amount / 2
  end } }]],
  [[ability "Volley" { cost = { mana = 20 }, cooldown = 2, charges = 2, reactivate = "parallel",
    activate = function(cast)
      cast:hold("Rage")
      for _ = 1, math.random(1, 3) do
        pcall(cast.wait, cast, math.random())
        cast:apply("Burn", cast.target)
      end
      if cast:wait_event("Shout", 1) then cast:apply("Stun", cast.target) end
    end }]],
  'ability "Guard" { cooldown = 3, applies = "Shield" }',
  [[archetype "Unit" { attributes = { "health", "mana", "speed", "power" },
    abilities = { "Volley", "Guard" }, effects = "Regen" }]],
  'adjust("duration", function(value) return value * 1.25 end)',
  'on("effect_stacked", "Burn", function(fx) fx.source:send("Shout") end)',
}

local ACTIONS = {
  function(e, other)
    e:activate("Volley", { target = other })
  end,
  function(e)
    e:activate("Guard")
  end,
  function(e, other)
    other:apply("Stun", { source = e })
  end,
  function(e)
    e:set_modifier("potion", { "power", percent = 50, duration = 1.5 })
  end,
}

-- The same rules in another order, split another way between two files.
local function rewrite(files, editor)
  local parts = { { 'require "more"' }, { "-- Version " .. editor:integer(1, 1e9) } }
  for _, definition in ipairs(DEFINITIONS) do
    local part = editor:pick(parts)
    table.insert(part, editor:integer(1, #part + 1), definition)
  end
  files["rules.lua"], files["more.lua"] =
    table.concat(parts[1], "\n"), table.concat(parts[2], "\n\n")
  return files
end

local function play(seed, reloading)
  local player, editor = random(seed), random(seed + 1000)
  local rules = project.loaded(rewrite({}, editor), { seed = seed })
  local world, log, hashes = rules.world, events.record(rules.world), {}
  local units = { world:spawn("Unit"), world:spawn("Unit"), world:spawn("Unit") }
  for step = 1, 120 do
    player:pick(ACTIONS)(player:pick(units), player:pick(units))
    world:update(player:integer(0, 8) / 10)
    if reloading and editor:integer(1, 4) == 1 then
      rewrite(rules.files, editor)
      assert.equal("no definition changed", tostring(rules:reload()))
    end
    hashes[step] = world:hash()
  end
  return log:take(), hashes
end

describe("reloading equivalent rules at random moments", function()
  for seed = 1, 6 do
    it("changes no event and no state, with seed " .. seed, function()
      local lines, hashes = play(seed, false)
      local reloaded_lines, reloaded_hashes = play(seed, true)
      assert.is_true(#lines > 200)
      assert.same(lines, reloaded_lines)
      assert.same(hashes, reloaded_hashes)
    end)
  end
end)

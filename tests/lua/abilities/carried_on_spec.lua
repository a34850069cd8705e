local worlds = require "tests.lua.support.worlds"

local RULES = [[
attribute "health" { pool = true, min = 0, max = 1000 }
attribute "power" { base = 100 }
attribute "haste" { base = 1 }
effect "Sting" { instant = { { "health", add = { source = "power", scale = -0.2 } } } }

effect "Rot" { duration = 6, final_tick = "partial",
  tick = { { "health", add = { source = "power", scale = -0.1 } } },
  period = { fn = function(fx) return 2 / fx.source:get "haste" end, snapshot = false } }
effect "Fury" { duration = 3, modifiers = { { "haste", percent = 100 }, { "power", add = 100 } } }
effect "Focus" { duration = 9, uses = { on = "activated" }, modifiers = { { "power", add = 0 } } }
ability "Hex" { target = "enemy", applies = "Rot" }
missile "Dart" { speed = math.huge, applies = "Rot" }

effect "Burst" { instant = function(fx) fx:change("health", -fx:get "damage") end }
effect "Fuse" { duration = 1, on_remove = function(fx)
  fx.target:apply("Sting", { source = fx })
  fx.target:apply("Burst", { source = fx })
end }
ability "Bomb" { tags = "Fire", target = "enemy", values = { damage = { curve = { 1, 7 } } },
  applies = "Fuse" }

ability "Grudge" { activate = function(cast)
  local _, hit = cast:wait_any { hurt = { hit = "health" } }
  local at_first = hit.source and hit.source.name
  cast:wait(2)
  local later = hit.credit and hit.credit.name
  cast:wait(2)
  cast.owner.params.grudge = tostring(at_first) .. " " .. tostring(later)
end }

ability "Drain" { target = "enemy", activate = function(cast)
  for _ = 1, 6 do
    cast:wait(1)
    cast:apply("Sting", cast.target)
  end
  cast.owner.params.drained = true
end }
]]

describe("what goes on after it began", function()
  local world, witch, ogre
  local function restore()
    assert(world:restore(world:save()))
    witch, ogre = world:find "witch", world:find "ogre"
  end

  before_each(function()
    world = worlds.new(RULES)
    witch = world:spawn(nil, { name = "witch", team = "red", position = { 0, 0 } })
    ogre = world:spawn(nil, { name = "ogre", team = "blue", position = { 5, 0 } })
  end)

  for how, start in pairs {
    ["a missile"] = function()
      witch:launch("Dart", ogre)
    end,
    ["a cast that spent a buff"] = function()
      witch:apply "Focus"
      witch:activate("Hex", { target = ogre, free = true })
    end,
  } do
    it("follows haste in a live period, and keeps the power of " .. how, function()
      witch:apply "Fury"
      start()
      world:update(2)
      restore()
      world:update(9)
      -- Three ticks in Fury's 3 s, and one and a half in the rest.
      assert.near(1000 - 4.5 * 20, ogre:get "health", 1e-3)
    end)
  end

  it("gives a follow-up the ability, its tags, its values and its level", function()
    local abilities = {}
    world:on("hit", function(hit)
      abilities[#abilities + 1] = hit.ability
    end)
    witch:set_modifier("talent", { "power", percent = 50, context = "Fire" })
    witch:activate("Bomb", { target = ogre, free = true, level = 2 })
    world:update(1)
    assert.same({ 1000 - 30 - 7, { "Bomb", "Bomb" } }, { ogre:get "health", abilities })
  end)

  it("has no source in a hit that is kept past that one's end", function()
    local kept
    world:on("hit", function(hit)
      kept = hit
    end)
    ogre:activate("Grudge", { free = true })
    ogre:apply("Sting", { source = witch })
    local id = witch.id
    assert.equal(witch, kept.credit)
    witch:destroy()
    assert.same({ nil, nil, id }, { kept.source, kept.credit, kept.source_id })
    for _ = 1, 4 do
      restore()
      world:update(1)
    end
    assert.equal("witch nil", ogre.params.grudge)
  end)

  for _, restores in ipairs { false, true } do
    it("finishes the round of a loop that an edit has shortened " .. tostring(restores), function()
      witch:activate("Drain", { target = ogre, free = true })
      world:update(4.5)
      assert(world:load_rules("rules.lua", (RULES:gsub("1, 6 do", "1, 3 do"))))
      if restores then
        restore()
      end
      world:update(9)
      assert.same({ 900, true }, { ogre:get "health", witch.params.drained })
    end)
  end
end)

local helpers = require "tests.lua.saving.helpers"
local worlds = require "tests.lua.support.worlds"

describe("an imported entity", function()
  local RULES = [[
    attribute "max_health" { base = 100 }
    attribute "health" { pool = true, max = "max_health" }
    attribute "gold" {}
    effect "Tough" { duration = math.huge, modifiers = { { "max_health", add = 50 } } }
    effect "Amulet" { duration = math.huge, abilities = { "Hide", "Dowry" } }
    local function hold(cast) cast:hold "Tough" cast:wait(math.huge) end
    ability "Hide" { trigger = "granted", activate = hold }
    ability "Stance" { trigger = { tag_present = "Bear" }, activate = hold }
    ability "Dowry" { trigger = "granted",
      activate = function(cast) cast.owner:add_base("gold", 10) end }
  ]]

  for how, loadout in pairs {
    ["on being granted"] = { abilities = { "Hide", "Dowry" } },
    ["by a tag"] = { abilities = { "Stance", "Dowry" }, tags = { "Bear" } },
    ["through an effect"] = { effects = { "Amulet" } },
  } do
    it("has a passive that started " .. how .. " again, but not one that finished", function()
      local e = worlds.new(RULES):spawn(nil, loadout)
      e:set_base("health", 140)
      for _ = 1, 3 do
        e = assert(worlds.new(RULES):import(e:export()))
        assert.same(
          { 1, 150, 140, 10 },
          { #e:casts(), e:get "max_health", e:get "health", e:get "gold" }
        )
      end
    end)
  end

  it("loses the health that its passives no longer make room for", function()
    local e = worlds.new(RULES):spawn(nil, { abilities = { "Hide" } })
    e:set_base("health", 140)
    e = assert(worlds.new((RULES:gsub("add = 50", "add = 20"))):import(e:export()))
    assert.equal(120, e:base "health")
  end)
end)

describe("a restore under newer rules, like a reload,", function()
  local function rules(trigger, charm)
    return ([[ability "Watch" { %s activate = function(cast) cast:wait(math.huge) end }
      effect "Charm" { duration = 9, %s }]]):format(trigger, charm)
  end
  local GRANTED, TAGGED = 'trigger = "granted",', 'trigger = { tag_present = "Lit" },'

  for what, case in pairs {
    ["an ability that became one"] = { rules("", ""), rules(GRANTED, ""), "Watch" },
    ["one that an effect gained"] = { rules(GRANTED, ""), rules(GRANTED, 'abilities = "Watch"') },
    ["one whose tag an effect gained"] = {
      rules(TAGGED, ""),
      rules(TAGGED, 'grants = "Lit"'),
      "Watch",
    },
  } do
    it("starts a passive: " .. what, function()
      local world = worlds.new(case[1])
      local e = world:spawn(nil, { abilities = { case[3] }, effects = { "Charm" } })
      assert.equal(0, #e:casts())
      local restored = helpers.moved(world, case[2])
      assert(world:load_rules("rules.lua", case[2]))
      assert.same({ 1, 1 }, { #e:casts(), #restored:entity(e.id):casts() })
      assert.equal(1, #helpers.moved(restored, case[2]):entity(e.id):casts())
    end)
  end
end)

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

describe("a passive that starts again at an import", function()
  local RULES = [[
    attribute "max_health" { base = 100 }
    attribute "health" { pool = true, max = "max_health",
      before_change = function(e, new, old) return e:has "Cursed" and old or new end }
    attribute "mana" { base = 50 }
    attribute "count" {}
    local function tally(cast) cast.owner:add_base("count", 1) end
    local function hold(cast) cast:hold "Form" cast:wait(math.huge) end
    effect "Form" { duration = math.huge, grants = { "Bear" }, abilities = { "Gift" },
      modifiers = { { "max_health", add = 100 } } }
    effect "Paid" { instant = { { "count", add = 100 } } }
    effect "Fur" { duration = 50, remove_when = { none = { "Bear" } } }
    effect "Claws" { duration = 50, active_when = "Bear",
      period = 9, on_resume = "tick", tick = { { "count", add = 1000 } } }
    ability "Shift" { trigger = "granted", activate = hold }
    ability "Mend" { trigger = "granted",
      activate = function(cast) cast.owner:add_base("health", 1) cast:wait(math.huge) end }
    ability "Dear" { trigger = "granted", cost = { mana = 50 }, cooldown = 30,
      applies = { "Paid" }, activate = hold }
    ability "Gift" { trigger = "granted", activate = tally }
    ability "Roar" { trigger = { tag_added = "Bear" }, activate = tally }
    ability "Growl" { trigger = { tag_present = "Bear" }, activate = tally }
  ]]
  local function spawn(...)
    return worlds.new(RULES):spawn(nil, { abilities = { ... } })
  end
  local function moved(e)
    return assert(worlds.new(RULES):import(e:export()))
  end

  it("keeps the health that it makes room for, though another heals first", function()
    local e = spawn("Mend", "Shift")
    e:set_base("health", 190)
    assert.equal(191, moved(e):get "health")
  end)

  it("does not put the kept health through before_change", function()
    local e = spawn "Shift"
    e:set_base("health", 190)
    e:add_tag "Cursed"
    assert.equal(190, moved(e):get "health")
  end)

  it("does not trip the conditions that rest on its tags", function()
    local e = spawn "Shift"
    e:apply "Fur"
    e:apply "Claws"
    local after = moved(e)
    assert.same({ 1, true }, { #after:effects "Fur", after:effects("Claws")[1].active })
    assert.equal(e:get "count", after:get "count")
  end)

  it("trips them if its tags do not come back", function()
    local e = spawn "Shift"
    e:apply "Fur"
    e:apply "Claws"
    e = assert(worlds.new((RULES:gsub('grants = { "Bear" },', ""))):import(e:export()))
    assert.same({ 0, false }, { #e:effects "Fur", e:effects("Claws")[1].active })
  end)

  it("is not stopped by its cost or cooldown, and repeats neither those nor `applies`", function()
    local e = moved(spawn "Dear")
    assert.same({ 1, 0, 101 }, { #e:casts(), e:get "mana", e:get "count" })
    assert.equal(30, (e:cooldown "Dear"))
  end)

  it("does not set off again what its tags and grants had set off", function()
    local e = spawn("Roar", "Growl", "Shift")
    assert.equal(3, e:get "count")
    e = moved(moved(e))
    assert.equal(3, e:get "count")
    e:revoke "Shift"
    e:grant "Shift"
    assert.equal(6, e:get "count")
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
    ["one that an effect lends"] = {
      rules("", 'abilities = "Watch"'),
      rules(GRANTED, 'abilities = "Watch"'),
    },
    ["one that now follows another tag"] = {
      rules('trigger = { tag_present = "Dark" },', 'grants = "Lit"'),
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

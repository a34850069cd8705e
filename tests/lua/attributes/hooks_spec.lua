local worlds = require "tests.lua.support.worlds"

describe("a calculator", function()
  it("named sequential takes one modifier after another", function()
    local e = worlds.new('attribute "attack" { base = 100, calculate = "sequential" }'):spawn()
    for priority, expected in pairs { [10] = 170, [0] = 180 } do
      e:set_modifier("rage", { "attack", multiply = 1.5, priority = priority })
      e:set_modifier("sword", { "attack", add = 20, priority = 10 - priority })
      assert.equal(expected, e:get "attack")
    end
  end)

  it("can sort modifiers into zones by key", function()
    local world = worlds.new [[
      calculator "by_prefix" (function(base, modifiers)
        local zones = { Equip = 1, Skill = 1 }
        for _, m in ipairs(modifiers) do
          local zone = m.key:match("^(%a+)_")
          if zone then zones[zone] = zones[zone] * m.value else base = base + m.value end
        end
        return base * zones.Equip * zones.Skill
      end)
      attribute "attack" { base = 100, calculate = "by_prefix" }
    ]]
    local e = world:spawn()
    e:set_modifier("flat", { "attack", add = 10 })
    for key, factor in pairs { Equip_Sword = 1.1, Equip_Ring = 1.1, Skill_Rage = 1.2 } do
      e:set_modifier(key, { "attack", multiply = factor })
    end
    assert.near(159.72, e:get "attack", 1e-9)
  end)

  it("gets the modifiers that count, an entry for each operation, in order", function()
    local world, log = worlds.logged [[
      attribute "attack" { base = 5, max = 50, calculate = function(base, modifiers, e)
        if not e:has("Ready") then return base end
        for _, m in ipairs(modifiers) do
          host.log(m.key, m.op, m.value, m.stage, m.priority, m.group)
        end
        return 99
      end }
      effect "Rage" { duration = 1, modifiers = { { "attack", add = 1, percent = 2 } } }
    ]]
    local e = world:spawn()
    e:set_modifier("late", { "attack", add = 3, stage = 1, group = "g" })
    e:set_modifier("weak", { "attack", add = 2, stage = 1, group = "g" })
    e:set_modifier("idle", { "attack", add = 4, when = "Never" })
    e:apply "Rage"
    e:set_modifier("first", { "attack", max = 6, priority = 1 })
    e:add_tag "Ready"
    assert.same(
      { "first max 6 0 1 nil", "Rage add 1 0 0 nil", "Rage percent 2 0 0 nil", "late add 3 1 0 g" },
      log:take()
    )
    assert.equal(50, e:get "attack")
  end)

  it("can be chosen for one archetype and its heirs", function()
    local world = worlds.new [[
      attribute "attack" { base = 10 }
      calculator "double" (function(base) return base * 2 end)
      archetype "Grunt" { attributes = { "attack" } }
      archetype "Boss" { extends = "Grunt", calculate = { attack = "double" } }
      archetype "King" { extends = "Boss" }
    ]]
    for archetype, attack in pairs { Grunt = 10, Boss = 20, King = 20 } do
      assert.equal(attack, world:spawn(archetype):get "attack")
    end
  end)
end)

describe("a tracked hook that fails", function()
  for _, field in ipairs { "derive", "calculate", "before_change" } do
    for fault, code in pairs {
      ["raises"] = 'error("broken")',
      ["returns NaN"] = "return 0 / 0",
      ["returns a string"] = 'return "many"',
      ["changes the world"] = 'e:add_tag("Changed") return 7',
      ["draws a random number"] = "return math.random(7, 8)",
    } do
      it(("keeps the last good value when %s %s"):format(field, fault), function()
        local world = worlds.new(([[
          local function hook(first, _, third)
            local e = type(first) == "number" and third or first
            if e:get("input") == 2 then %s end
            return e:get("input")
          end
          attribute "input" { base = 1 }
          attribute "output" { %s = hook }
        ]]):format(code, field))
        local e = world:spawn()
        e:set_base("input", 2)
        worlds.reported(world, "output", "rules.lua:")
        assert.same({ 2, 1, {} }, { e:get "input", e:get "output", e:tags() })
        e:set_base("input", 3)
        assert.equal(3, e:get "output")
      end)
    end
  end
end)

describe("before_change", function()
  it("sees a pool's new base, and bounds still apply", function()
    local world, log = worlds.logged [[
      attribute "health" { pool = true, min = 0, max = 100, before_change = function(e, new, old)
        if not e:has("Ready") then return new end
        host.log(new, old)
        return old + (new - old) * 2
      end }
    ]]
    local e = world:spawn()
    e:add_tag "Ready"
    log:take()
    e:add_base("health", -10)
    assert.same({ "90 100" }, log:take())
    assert.same({ 80, 80 }, { e:get "health", e:base "health" })
    e:add_base("health", 15)
    assert.equal(100, e:get "health")
  end)

  it("sees any other attribute's computed value", function()
    local world = worlds.new [[
      attribute "speed" { base = 10, max = 50,
        before_change = function(e, new) return new - new % 10 end }
    ]]
    local e = world:spawn()
    e:set_modifier("boots", { "speed", add = 17 })
    assert.same({ 20, 10 }, { e:get "speed", e:base "speed" })
    e:set_base("speed", 100)
    assert.equal(50, e:get "speed")
  end)
end)

describe("on_change", function()
  local world, log, e
  before_each(function()
    world, log = worlds.logged [[
      local function note(e, new, old, cause)
        host.log(new, old, cause and cause.effect, cause and cause.amount)
      end
      attribute "health" { pool = true, min = 0, max = 100, on_change = note }
      attribute "damage" { meta = true, on_change = note }
      effect "Combo" { instant = { { "health", add = -1 }, { "health", add = -2 } } }
      effect "Flurry" { instant = { { "damage", add = 5 }, { "damage", add = 5 } } }
    ]]
    e = world:spawn()
    log:take()
  end)

  it("gets one net change, with the last hit as its cause", function()
    e:apply "Combo"
    e:set_base("health", 50)
    e:set_base("health", 50)
    assert.same({ "97 100 Combo -2", "50 97 nil nil" }, log:take())
  end)

  it("gets every change of a meta attribute by itself, from 0", function()
    e:apply "Flurry"
    e:add_base("damage", 3)
    assert.same({ "5 0 Flurry 5", "5 0 Flurry 5", "3 0 nil nil" }, log:take())
    assert.same({ 0, 0 }, { e:get "damage", e:base "damage" })
  end)
end)

describe("a bound field", function()
  local world, object, e
  before_each(function()
    world = worlds.new [[
      attribute "attack" {
        get = function(e) return e.object.attack end,
        set = function(e, value) e.object.attack = value end,
      }
    ]]
    object = { attack = 100 }
    e = world:spawn(nil, { object = object })
  end)

  it("shows modifiers to the host and keeps the host's own changes", function()
    assert.equal(100, e:base "attack")
    e:set_modifier("weapon", { "attack", add = 100 })
    assert.equal(200, object.attack)
    object.attack = object.attack - 30
    e:remove_modifiers "weapon"
    assert.same({ 70, 70 }, { object.attack, e:base "attack" })
  end)

  it("takes in the host's change once, when it is next read", function()
    e:set_modifier("weapon", { "attack", add = 100 })
    object.attack = 170
    assert.same({ 170, 170, 70 }, { e:get "attack", e:get "attack", e:base "attack" })
  end)

  it("is written when a timer changes it", function()
    e:set_modifier("potion", { "attack", add = 5, duration = 1 })
    object.attack = object.attack + 1
    world:update(1)
    assert.equal(101, object.attack)
  end)
end)

local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

describe("the ledger", function()
  local world, e
  before_each(function()
    world = worlds.new [[
      attribute "attack" { base = 100 }
      attribute "crit" {}
      condition "critical" (function(e, fx, params) return e:get("crit") >= params.least end)
      effect "Rage" { duration = 5, tags = { "Buff" }, modifiers = { { "attack", add = 1 } } }
      effect "Curse" { duration = 5, tags = { "Debuff" } }
      effect "Trait" { duration = math.huge }
      effect "Tired" { duration = 5, grants = { "Cooldown.Kick" } }
      ability "Kick" { cooldown = "Tired" }
      ability "Punch" { cooldown = 5 }
    ]]
    e = world:spawn()
  end)

  it("ends a timed bonus on time and keeps the rest", function()
    e:set_base("attack", 20)
    e:set_modifier("sword", { "attack", add = 5 })
    e:set_modifier("potion", { "attack", percent = 20, duration = 10 })
    world:update(9.999)
    assert.equal(30, e:get "attack")
    world:update(0.001)
    assert.same({ 25, 20 }, { e:get "attack", e:base "attack" })
  end)

  it("replaces an entry that is set again, and removes it once", function()
    for _ = 1, 3 do
      e:set_modifier("weapon", { "attack", add = 100 })
    end
    assert.equal(200, e:get "attack")
    e:set_modifier("weapon", { "attack", add = 80 })
    assert.equal(180, e:get "attack")
    assert.equal(1, e:remove_modifiers "weapon")
    assert.equal(0, e:remove_modifiers "weapon")
    assert.equal(100, e:get "attack")
  end)

  it("drops the timer of an entry that is replaced", function()
    e:set_modifier("weapon", { "attack", add = 1, duration = 1 })
    e:set_modifier("weapon", { "attack", add = 2 })
    world:update(5)
    assert.equal(102, e:get "attack")
  end)

  it("shares no entry between entities, or with the caller's table", function()
    local other, modifier = world:spawn(), { "attack", add = 100 }
    e:set_modifier("weapon", modifier)
    other:set_modifier("weapon", modifier)
    modifier.add = 1
    e:remove_modifiers "weapon"
    assert.same({ 100, 200 }, { e:get "attack", other:get "attack" })
  end)

  it("replaces everything under a key in one step", function()
    e:set_modifiers("weapon", { { "attack", add = 5 }, { "crit", add = 10 } })
    local log = events.record(e, { "attribute" })
    e:set_modifiers("weapon", { { "attack", add = 2 } })
    assert.same({ "attribute #1 attack 102 105", "attribute #1 crit 0 10" }, log:take())
    e:set_modifiers("weapon", {})
    assert.equal(100, e:get "attack")
  end)

  it("keeps the old entries when one of the new is bad", function()
    e:set_modifiers("weapon", { { "crit", add = 10 } })
    check.raises(function()
      e:set_modifiers("weapon", { { "attack", add = 2 }, { "crot", add = 1 } })
    end, "crot")
    assert.same({ 100, 10 }, { e:get "attack", e:get "crit" })
  end)

  it("removes by key and attribute, or everything, but never an effect's modifiers", function()
    e:set_modifier("weapon", { "attack", add = 5 })
    e:set_modifier("weapon", { "crit", add = 5 })
    e:set_modifier("ring", { "crit", add = 1 })
    e:apply "Rage"
    assert.equal(1, e:remove_modifiers("weapon", "crit"))
    assert.same({ 106, 1 }, { e:get "attack", e:get "crit" })
    assert.equal(0, e:remove_modifiers "Rage")
    assert.equal(2, e:remove_modifiers())
    assert.same({ 101, 0 }, { e:get "attack", e:get "crit" })
  end)

  it("lists entries by stage, priority and age, with whether they count", function()
    e:set_modifier("late", { "attack", multiply = 2, stage = 1, group = "g" })
    e:apply "Rage"
    e:set_modifier("idle", { "attack", add = 3, when = "Brave" })
    e:set_modifier("first", { "attack", percent = 10, priority = 5 })
    local lines = {}
    for index, m in ipairs(e:modifiers "attack") do
      lines[index] = events.line(m.key, m.op, m.value, m.stage, m.priority, m.group, m.active)
    end
    assert.same({
      "first percent 10 0 5 nil true",
      "Rage add 1 0 0 nil true",
      "idle add 3 0 0 nil false",
      "late multiply 2 1 0 g true",
    }, lines)
  end)

  it("takes a named condition with params", function()
    e:set_modifier(
      "edge",
      { "attack", add = 1, when = { condition = "critical", params = { least = 5 } } }
    )
    assert.equal(100, e:get "attack")
    e:set_base("crit", 5)
    assert.equal(101, e:get "attack")
  end)

  it("takes no bare functions, since it is saved", function()
    local function one()
      return 1
    end
    for _, modifier in ipairs {
      { "attack", add = one },
      { "attack", add = { fn = one } },
      { "attack", add = 1, when = one },
    } do
      check.raises(function()
        e:set_modifier("key", modifier)
      end, "function")
    end
    assert.same({}, e:modifiers "attack")
  end)

  it("names what is wrong with a modifier", function()
    for fragment, modifier in pairs {
      percnt = { "attack", percnt = 1 },
      stage = { "attack", add = 1, stage = 0.5 },
      duration = { "attack", add = 1, duration = -1 },
      attribute = { add = 1 },
      attack = { "attack" },
    } do
      check.raises(function()
        e:set_modifier("key", modifier)
      end, fragment)
    end
    assert.same({}, e:modifiers "attack")
  end)

  it("clears timed modifiers and finite effects, but not cooldowns", function()
    e:set_modifier("potion", { "attack", add = 10, duration = 5 })
    e:set_modifier("weapon", { "attack", add = 5 })
    e:apply "Rage"
    e:apply "Trait"
    for _, name in ipairs { "Kick", "Punch" } do
      e:grant(name)
      assert(e:activate(name))
    end
    e:clear_temporary()
    assert.equal(105, e:get "attack")
    assert.same({ "Trait", "Tired" }, events.names(e:effects()))
    assert.same({ 5, 5 }, { (e:cooldown "Kick"), (e:cooldown "Punch") })
  end)

  it("spares what clear_temporary is told to", function()
    e:apply "Rage"
    e:apply "Curse"
    e:clear_temporary { except = { tags = "Debuff" } }
    assert.same({ "Curse" }, events.names(e:effects()))
  end)
end)

local arena = require "tests.lua.support.arena"
local check = require "tests.lua.support.check"
local events = require "tests.lua.support.events"
local worlds = require "tests.lua.support.worlds"

describe("tags", function()
  local world, e
  before_each(function()
    world, e = arena.new 'effect "Stun" { duration = 5, grants = { "State.Stun" } }'
  end)

  it("match their parents by whole parts", function()
    e:add_tag "State.Stun"
    assert.same(
      { true, false, true },
      { e:has "State", e:has_exact "State", e:has_exact "State.Stun" }
    )
    for _, query in ipairs {
      "State.Stunned",
      "State.Stun.Hard",
      "Stun",
      { any = { "State.Root", "State.Slow" } },
    } do
      assert.is_false(e:has(query))
    end
  end)

  it("are counted for each grant, with one event at each end", function()
    local log = events.record(e, { "tag" })
    e:apply "Stun"
    world:update(2)
    e:apply("Stun", { duration = 8 })
    for _, step in ipairs { { 1, 2 }, { 3, 1 }, { 4, 0 } } do
      world:update(step[1])
      assert.equal(step[2], e:tag_count "State.Stun")
    end
    assert.same({ "tag hero State.Stun true", "tag hero State.Stun false" }, log:take())
  end)

  it(
    "are removed one count at a time, and only where add_tag or the archetype gave them",
    function()
      e = world:spawn(nil, { tags = { "State.Stun" }, effects = { "Stun" } })
      e:add_tag "State.Stun"
      e:remove_tag "State"
      for _, count in ipairs { 2, 1, 1 } do
        e:remove_tag "State.Stun"
        assert.equal(count, e:tag_count "State")
      end
      world:update(5)
      e:add_tag "State.Stun"
      assert.equal(1, e:tag_count "State.Stun")
    end
  )

  it("are heard by a named listener with the tags below them", function()
    local log = events.log()
    e:on("tag", "State", log.add)
    for _, call in ipairs { "add_tag", "remove_tag" } do
      e[call](e, "State.Stun")
      e[call](e, "State.Root")
      e[call](e, "Other")
    end
    assert.same({ "hero State true", "hero State false" }, log:take())
  end)

  it("answer queries of all, any and none, nested", function()
    e:add_tag "B"
    e:add_tag "A"
    assert.same({ "A", "B" }, e:tags())
    for query, holds in pairs {
      [{}] = true,
      [{ "A", "B" }] = true,
      [{ "A", "C" }] = false,
      [{ any = { "C", "B" } }] = true,
      [{ none = { "C", "B" } }] = false,
      [{ all = { "A" }, any = { "B" }, none = { "C" } }] = true,
      [{ none = { { "A", "C" } } }] = true,
      [{ any = { "C", { none = { "A" } } } }] = false,
    } do
      assert.equal(holds, e:has(query))
    end
  end)

  it("raise when a tag or a query is malformed", function()
    for _, tag in ipairs { "", "A..B", ".A", "A.", 5 } do
      assert.has_error(function()
        e:add_tag(tag)
      end)
    end
    local endless = {}
    endless[1] = endless
    for _, query in ipairs { { nome = { "A" } }, { 5 }, endless } do
      assert.has_error(function()
        e:has(query)
      end)
    end
    assert.same({}, e:tags())
  end)

  it("must be on the list once rules declare one", function()
    local rules = 'tags { "State.Stun" }\n'
    local unit = worlds.new(rules):spawn()
    unit:add_tag "State.Stun"
    assert.is_true(unit:has "State")
    for _, call in ipairs { "add_tag", "has", "send", "tag_count" } do
      check.raises(function()
        unit[call](unit, "State.Stnu")
      end, "State.Stnu", "State.Stun")
    end
    worlds.rejects(rules .. 'effect "Bad" { requires = "State.Stnu" }', "rules.lua:2", "State.Stun")
  end)

  it("cannot be left off a list that is declared during play", function()
    local fresh = worlds.new()
    local unit = fresh:spawn(nil, { tags = { "Wet" } })
    check.raises(function()
      fresh:define("tags", { "Dry" })
    end, "entity 1", '"Wet"')
    assert.is_true(unit:remove_tag "Wet")
    assert.is_true(fresh:define("tags", { "Dry" }))
  end)

  it("can be asked about in a query of up to 10,000 parts", function()
    local unit, query = worlds.new():spawn(), {}
    for index = 1, 9999 do
      query[index] = "Wet"
    end
    assert.is_false(unit:has(query))
    query[10000] = "Wet"
    check.raises(function()
      unit:has(query)
    end, "10000 parts")
  end)
end)

describe("a named condition", function()
  it("gets the entity, the effect and its params", function()
    local _, hero, orc, log = arena.new [[
      condition "below" (function(e, fx, params)
        host.log(e, fx.name, fx.source, params.health)
        return e:get("health") < params.health
      end)
      effect "Execute" { requires = { condition = "below", params = { health = 30 } } }
    ]]
    check.refused("requires", orc:apply("Execute", { source = hero }))
    assert.same({ "orc Execute hero 30" }, log:take())
    orc:set_base("health", 29)
    assert.is_true(orc:apply "Execute")
  end)
end)

local check = require("tests.lua.support.check")
local project = require("tests.lua.rules.support.project")
local worlds = require("tests.lua.support.worlds")

local evaluate = project.evaluate

describe("a rule file's library", function()
  it("lacks what reaches outside the game", function()
    local found = evaluate([[
      return io or os or debug or package or load or loadstring or loadfile or dofile or coroutine
        or collectgarbage or setfenv or getfenv or jit or string.dump or getmetatable("")
        or getmetatable(world) or "nothing"]])
    assert.same({ "nothing" }, found)
    project.new("os.exit()"):fails({ "rules.lua:1:", "rule files have no os" })
  end)

  it("is a copy, which neither the host nor another world sees changed", function()
    local floor, upper = math.floor, string.upper
    evaluate("math.floor, string.upper, table.concat, leaked, _G.also_leaked = 1, 2, 3, 4, 5")
    assert.equal(floor, math.floor)
    assert.equal(upper, string.upper)
    assert.is_nil(rawget(_G, "leaked") or rawget(_G, "also_leaked"))
    assert.same({ 1, "A" }, evaluate('return math.floor(1.5), ("a"):upper(), leaked'))
  end)

  it("has unpack under both names", function()
    assert.same(
      { 1, 2, 3 },
      evaluate("return unpack { 1 }, table.unpack { 2 }, table.pack(1, nil, 3).n")
    )
  end)

  it("lets a definition inherit fields through __index", function()
    local rules =
      'effect "E" (setmetatable({ chance = 1 }, { __index = { duration = 3, chance = 0 } }))'
    assert.equal(3, worlds.new(rules):spawn():apply("E").remaining)
    project
      .new('effect "E" { tags = setmetatable({}, { __index = tostring }) }')
      :fails({ "tags can only inherit" })
  end)

  it("blames the rule file for a failure inside it", function()
    project.new('\ntable.sort { 1, "a" }'):fails({ "rules.lua:2: attempt to compare" })
  end)

  it("has metatables, but no finalizers", function()
    assert.same({ 1 }, evaluate("return setmetatable({}, { __index = { a = 1 } }).a"))
    project.new("setmetatable({}, { __gc = print })"):fails({ "rules.lua:1:", "__gc" })
  end)

  it("draws math.random from the world", function()
    local rules = project.loaded(
      'on("spawned", function() host.keep(math.random(1000), math.random()) end)',
      { seed = 7 }
    )
    rules.world:spawn()
    local twin = worlds.new(nil, { seed = 7 })
    assert.same({ twin:random(1000), twin:random() }, rules.kept)
    project.new("math.randomseed(1)"):fails({ "rules.lua:1:", "seed" })
  end)

  it("sorts stably", function()
    local sorted = evaluate([[
      local list = {}
      for id = 1, 301 do list[id] = { id = id, rank = id * 7 % 3 } end
      table.sort(list, function(a, b) return a.rank < b.rank end)
      return list]])[1]
    assert.equal(301, #sorted)
    for at = 2, #sorted do
      local a, b = sorted[at - 1], sorted[at]
      assert.is_true(a.rank < b.rank or (a.rank == b.rank and a.id < b.id))
    end
    assert.same(
      { { "B", "a", "b" } },
      evaluate('local t = { "b", "B", "a" } table.sort(t) return t')
    )
  end)
end)

for name, loop in pairs({ pairs = "pairs(t)", next = "next, t" }) do
  describe(name .. " in a rule file", function()
    it("goes through numbers, then strings, then booleans, in order", function()
      local keys = evaluate(([[
        local t = { "x", "y", b = 1, a = false, B = 1,
          [10] = 1, [-1.5] = 1, [true] = 1, [false] = 1 }
        for key in %s do host.keep(key) end]]):format(loop))
      assert.same({ -1.5, 1, 2, 10, "B", "a", "b", false, true }, keys)
    end)

    it("allows clearing keys and nesting on the way", function()
      local seen = evaluate(([[
        local t = { a = 1, b = 2, c = 3, d = 4 }
        for key in %s do
          t[key], t.b = nil, nil
          for inner in %s do host.keep(key .. inner) end
        end
        for key in %s do host.keep(key) end]]):format(loop, loop, loop))
      assert.same({ "ac", "ad", "cd" }, seen)
    end)

    it("goes through a large table within the watchdog's budget", function()
      local code = "local t, n = {}, 0 for i = 1, 20000 do t['k' .. i] = 1 end "
        .. "for _ in %s do n = n + 1 end return n"
      assert.same({ 20000 }, evaluate(code:format(loop)))
    end)

    it("goes through entities oldest first", function()
      local rules = project.loaded(([[
        on("event", function()
          local t = {}
          for _, e in ipairs(world:entities()) do t[e] = true end
          for e in %s do host.keep(e.id) end
        end)]]):format(loop))
      local ids = {}
      for index = 1, 20 do
        ids[index] = rules.world:spawn().id
      end
      rules.world:entity(ids[1]):send("Go")
      assert.same(ids, rules.kept)
    end)

    it("goes through params", function()
      local rules = project.loaded(([[
        ability "A" { activate = function(cast)
          local t = cast.params
          for key, value in %s do host.keep(key, value) end
        end }]]):format(loop))
      assert(
        rules.world:spawn(nil, { abilities = { "A" } }):activate("A", { params = { b = 2, a = 1 } })
      )
      assert.same({ "a", 1, "b", 2 }, rules.kept)
    end)
  end)
end

describe("pcall in a rule file", function()
  it("passes arguments, results and errors", function()
    assert.same({ true, 2, 1 }, evaluate("return pcall(function(a, b) return b, a end, 1, 2)"))
    assert.same({ false, { 7 } }, evaluate("return pcall(error, { 7 })"))
    assert.same(
      { false, "x!" },
      evaluate('return xpcall(error, function(m) return m .. "!" end, "x", 0)')
    )
  end)

  it("can wait", function()
    local rules = project.loaded([[
      ability "A" { activate = function(cast)
        host.keep(pcall(function()
          host.keep(xpcall(function() cast:wait(1) return world:time() end, print))
          cast:wait(1)
          error("late", 0)
        end))
        host.keep(world:time())
      end }]])
    assert(rules.world:spawn(nil, { abilities = { "A" } }):activate("A"))
    rules.world:update(3)
    assert.same({ true, 1, false, "late", 2 }, rules.kept)
  end)

  it("does not swallow the watchdog", function()
    for _, call in ipairs({ "pcall(spin)", "xpcall(spin, spin)" }) do
      project
        .new(
          "local function spin() while true do end end while true do " .. call .. " end",
          { budget = 1e5 }
        )
        :fails({ "rules.lua:1:" })
    end
  end)
end)

describe("a rule file's text", function()
  local RULES =
    'attribute "生命" { base = 5 }\narchetype "兵" {\nattributes = { "生命" }, tags = { "状态.眩晕" } }\n'

  for name, text in pairs({
    ["Chinese names"] = RULES,
    ["a byte-order mark"] = "\239\187\191" .. RULES,
    ["CRLF line ends"] = RULES:gsub("\n", "\r\n"),
    ["a #! line"] = "#!/usr/bin/env gasket\n" .. RULES,
  }) do
    it("loads with " .. name, function()
      local soldier = project.loaded(text).world:spawn("兵")
      assert.equal(5, soldier:get("生命"))
      assert.is_true(soldier:has("状态"))
    end)
  end

  it("has the right line numbers with CRLF", function()
    project
      .new('\239\187\191ability "A" {\r\n\r\n  cooldwn = 3 }\r\n')
      :fails({ "rules.lua:3:", '"cooldown"' })
  end)

  it("cannot be compiled Lua", function()
    project.new(string.dump(function() end)):fails({ "rules.lua", "must be text" })
  end)

  it("can give definitions in any order", function()
    local world = project.loaded([[
      archetype "Orc" { attributes = { "health" } }
      attribute "health" { pool = true, max = "most" }
      attribute "most" { base = 30 }]]).world
    assert.equal(30, world:spawn("Orc"):get("health"))
  end)
end)

describe("require in a rule file", function()
  it("reads from the entry file's folder, once, and returns the file's value", function()
    local rules = project.new({
      ["game/main.lua"] = [[
        host.keep(require "spells.fire", require "shared", require "spells/fire")]],
      ["game/spells/fire.lua"] = 'host.keep(...) require "shared" return 5',
      ["game/shared.lua"] = 'effect "Once" {}',
    })
    assert(rules.world:load_rules("game/main.lua"))
    assert.same({ "spells.fire", 5, true, 5 }, rules.kept)
    assert.same(
      { "game/main.lua", "game/shared.lua", "game/spells/fire.lua" },
      rules.world:rule_files()
    )
  end)

  it("refuses names that are paths", function()
    project.new('require "../secret"'):fails({ "rules.lua:1:", '"spells.fire"' })
    project.new('require "fire.lua"'):fails({ "rules.lua:1:", '"spells.fire"' })
  end)

  it("gives only files that have loaded once play has begun", function()
    local rules = project.loaded({
      ["rules.lua"] = [[require "a" on("spawned", function()
        host.keep((require "a")) require "b" end)]],
      ["a.lua"] = "return 1",
      ["b.lua"] = "return 2",
    })
    rules.world:spawn()
    assert.same({ 1 }, rules.kept)
    worlds.reported(rules.world, "rules.lua:2:", '"b"', "while rule files load")
  end)
end)

describe("top-level code", function()
  for _, call in ipairs({
    "world:spawn()",
    "world:update(1)",
    "math.random()",
    'world:on("spawned", print)',
    "world:reload()",
    'world:load_rules("other.lua", "")',
    'world:define("effect", "E", {})',
  }) do
    it("only defines, and cannot call " .. call, function()
      local rules = project.new("\n" .. call)
      local before = rules.world:hash()
      rules:fails({ "rules.lua:2:" })
      assert.equal(before, rules.world:hash())
    end)
  end

  it("is the only place for definers", function()
    local world = project.loaded('on("spawned", function() effect "Late" {} end)').world
    world:spawn()
    worlds.reported(world, "rules.lua:1:", "world:define")
  end)

  it("is stopped when it never ends, in a required file too", function()
    project
      .new({ ["rules.lua"] = 'require "a"', ["a.lua"] = "\nwhile true do end" }, { budget = 1e5 })
      :fails({ "a.lua:2:" })
  end)

  it("is not charged for the checking of its definitions", function()
    local items = ('{ "a", add = 1 },'):rep(2000)
    project.loaded(
      'attribute "a" {} effect "E" { instant = { ' .. items .. " } }",
      { budget = 50000 }
    )
  end)

  it("can go on using a table that it has defined something from", function()
    local world =
      project.loaded('local t = {} for i = 1, 2 do t.base = i attribute("a" .. i)(t) end').world
    assert.equal(1, world:spawn():get("a1"))
  end)
end)

describe("loading", function()
  it("is refused in a handler", function()
    local world = project.loaded('on("spawned", function() world:reload() end)').world
    world:spawn()
    worlds.reported(world, "rules.lua:1:", "not allowed")
  end)

  it("is refused in a batch", function()
    local world = project.loaded("").world
    world:batch(function()
      check.raises(function()
        world:load_rules("more.lua", "")
      end, "not allowed")
    end)
  end)
end)

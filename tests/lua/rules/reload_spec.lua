local check = require("tests.lua.support.check")
local project = require("tests.lua.rules.support.project")
local scratch = require "tests.lua.support.scratch"
local worlds = require("tests.lua.support.worlds")

local BURN = [[
local DAMAGE = 5
attribute "health" { base = 100 }
effect "Burn" { duration = 10, period = 1, tick = function(fx) fx:change("health", -DAMAGE) end }
]]

local function burning(files)
  local rules = project.loaded(files or BURN)
  local orc = rules.world:spawn()
  return rules, orc, assert(orc:apply("Burn"))
end

describe("a reload", function()
  for path, files in pairs({
    ["rules.lua"] = { ["rules.lua"] = BURN },
    ["damage.lua"] = {
      ["rules.lua"] = BURN:gsub("= 5", '= require "damage"'),
      ["damage.lua"] = "return 5",
    },
  }) do
    it("gives a running effect the new constant from " .. path, function()
      local rules, orc, burn = burning(files)
      rules.world:update(4)
      rules:edit("5", "8", path):reload()
      rules.world:update(5.5)
      assert.is_true(burn:valid())
      rules.world:update(0.5)
      assert.is_false(burn:valid())
      assert.equal(100 - 68, orc:get("health"))
    end)
  end

  it("replaces the rule files' listeners and keeps the host's", function()
    local rules = project.loaded('on("event", "Ping", function() host.keep(0) end)')
    local e, heard = rules.world:spawn(), 0
    rules.world:on("event", function()
      heard = heard + 1
    end)
    for version = 1, 10 do
      rules:edit(("(%d)"):format(version - 1), ("(%d)"):format(version)):reload()
      e:send("Ping")
    end
    rules.files["rules.lua"] = "-- No listener."
    rules:reload()
    e:send("Ping")
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 }, rules.kept)
    assert.equal(11, heard)
  end)

  it("moves a waiting cast to the new script, and takes its cost once", function()
    local rules = project.loaded([[
      attribute "health" { base = 100 } attribute "mana" { base = 100 }
      effect "Hit" { instant = { { "health", add = { param = "amount", scale = -1 } } } }
      ability "Bolt" { cost = { mana = 30 }, activate = function(cast)
        cast:wait(2)
        cast:apply("Hit", cast.owner, { params = { amount = 10 } })
      end }]])
    local mage = rules.world:spawn(nil, { abilities = { "Bolt" } })
    assert(mage:activate("Bolt"))
    rules.world:update(1)
    rules:edit("amount = 10", "amount = 25"):reload()
    rules.world:update(0.5)
    assert.equal(100, mage:get("health"))
    rules.world:update(0.5)
    assert.same({ 75, 70 }, { mage:get("health"), mage:get("mana") })
  end)

  it("resets file-level locals and globals", function()
    local rules =
      project.loaded('local n = 1 g = (g or 0) + 1 on("spawned", function() host.keep(n, g) end)')
    rules.world:spawn()
    rules:edit("n = 1", "n = 2"):reload()
    rules.world:spawn()
    assert.same({ 1, 1, 2, 1 }, rules.kept)
  end)

  it("only reads when no text has changed", function()
    local rules = project.loaded({ ["rules.lua"] = 'host.keep("ran") require "a"', ["a.lua"] = "" })
    assert.is_false(rules.world:reload())
    assert.same({ "ran" }, rules.kept)
    assert.is_false(worlds.new():reload())
  end)

  it("stops watching a file that is no longer required", function()
    local rules = project.loaded({ ["rules.lua"] = 'require "a" --', ["a.lua"] = "" })
    rules:edit('require "a"', ""):reload()
    rules.files["a.lua"] = nil
    assert.is_false(rules.world:reload())
  end)

  it("keeps memory flat", function()
    local rules = burning()
    local function kilobytes_after(count)
      for version = 1, count do
        rules.files["rules.lua"] = BURN:gsub("= 5", "= " .. version)
          .. (version % 10 == 5 and "}" or "")
        assert.equal(version % 10 ~= 5, rules.world:reload() ~= nil)
      end
      for _ = 1, 4 do
        collectgarbage()
      end
      return collectgarbage("count")
    end
    -- Compiled traces are the VM's memory, not Gasket's.
    if jit then
      jit.off()
      jit.flush()
      finally(jit.on)
    end
    -- A leak shows in both stretches; Lua doubling its table of strings shows in one.
    local warm, middle, last = kilobytes_after(50), kilobytes_after(500), kilobytes_after(500)
    local growth = math.min(middle - warm, last - middle)
    assert.is_true(growth < 16, growth .. " KiB more")
  end)
end)

describe("a reload that fails", function()
  local CHANGED = BURN:gsub("= 5", "= 50")
  for name, case in pairs({
    ["an error after a change"] = { CHANGED .. 'error("boom")', "rules.lua:4: boom" },
    ["a syntax error"] = { CHANGED .. "effect = = 1", "rules.lua:4:" },
    ["a missing required file"] = {
      CHANGED .. 'require "gone"',
      'rules.lua:4: cannot read "gone.lua"',
    },
    ["a missing entry file"] = { nil, "rules.lua: cannot read" },
    ["an empty file"] = { "", "rules.lua: the file is empty" },
    ["a file of only a byte-order mark and space"] = { "\239\187\191 \r\n", "is empty" },
    ["a file cut inside a definition"] = { CHANGED:sub(1, -20), "rules.lua:3:" },
    ["a file cut after a name"] = { CHANGED:match('^.*"Burn"'), 'rules.lua:3: effect "Burn"' },
    ["a require cycle"] = { CHANGED .. 'require "rules"', "rules.lua:4: require cycle" },
    ["a duplicate"] = { CHANGED .. 'effect "Burn" {}', "rules.lua:4:" },
    ["an unknown name"] = { CHANGED .. 'ability "A" { applies = "Bunr" }', '"Bunr"' },
  }) do
    it("leaves the old rules running after " .. name, function()
      local rules, orc = burning()
      local hash, definition = rules.world:hash(), rules.world:definition("effect", "Burn")
      rules.files["rules.lua"] = case[1]
      rules:reload_fails({ case[2] })
      assert.equal(hash, rules.world:hash())
      assert.equal(definition, rules.world:definition("effect", "Burn"))
      rules.world:update(1)
      assert.equal(95, orc:get("health"))
      rules.files["rules.lua"] = CHANGED
      rules:reload()
      rules.world:update(1)
      assert.equal(45, orc:get("health"))
    end)
  end

  it("is repeated without running anything until a file changes", function()
    local rules = project.loaded("-- Nothing yet.")
    rules.files["rules.lua"] = 'host.keep("ran") require "new"'
    rules:reload_fails({ '"new.lua"' })
    rules:reload_fails({ '"new.lua"' })
    assert.same({ "ran" }, rules.kept)
    assert.same({ "new.lua", "rules.lua" }, rules.world:rule_files())
    rules.files["new.lua"] = 'effect "New" {}'
    assert.same({ 'effect "New"' }, rules:reload().added)
  end)

  it("is forgotten when the edit is undone", function()
    local rules = burning()
    rules:edit("local", "loca"):reload_fails({ "rules.lua:1:" })
    assert.is_false(rules:edit("loca", "local").world:reload())
  end)

  it("is tried again once the host has defined what it lacked", function()
    local rules = project.loaded("--")
    rules:edit("--", 'ability "A" { applies = "Gift" }'):reload_fails({ '"Gift"' })
    rules.world:define("effect", "Gift", {})
    assert.same({ 'ability "A"' }, rules:reload().added)
  end)
end)

describe("load_rules", function()
  it("replaces what was loaded under the same name", function()
    local rules, orc = burning()
    assert.same(
      { 'effect "Burn"' },
      rules.world:load_rules("rules.lua", (BURN:gsub("= 5", "= 7"))).changed
    )
    assert.is_false(rules.world:reload())
    rules.world:update(1)
    assert.equal(93, orc:get("health"))
  end)

  it("adds a file of another name without running the first again", function()
    local rules = project.loaded({
      ["rules.lua"] = 'host.keep("first") require "common"',
      ["common.lua"] = 'effect "Common" {}',
      ["mod.lua"] = 'require "common" ability "Mod" { applies = "Common" }',
    })
    assert.same({ 'ability "Mod"' }, assert(rules.world:load_rules("mod.lua")).added)
    assert.same({ "first" }, rules.kept)
    local report = rules:edit("applies", "cooldown = 1, applies", "mod.lua"):reload()
    assert.equal('changed: ability "Mod"', tostring(report))
  end)

  it("keeps nothing of a further file that fails", function()
    local rules = project.loaded({
      ["rules.lua"] = 'LEVEL = 1 on("spawned", function() host.keep(LEVEL) end)',
      ["part.lua"] = 'effect "Part" {}',
    })
    assert.is_nil(rules.world:load_rules("mod.lua", 'LEVEL = 2 require "part" error("no")'))
    rules.world:spawn()
    assert.same({ 1 }, rules.kept)
    assert.is_false(rules.world:reload())
    assert.same({ 'effect "Part"' }, rules.world:load_rules("mod.lua", 'require "part"').added)
  end)

  it("forgets the globals of a failed file however it wrote them", function()
    local rules = project.loaded({
      ["rules.lua"] = 'A, B = 1, 1 on("spawned", function() host.keep(A + B + (C or 0)) end)',
    })
    assert.is_nil(rules.world:load_rules("mod.lua", '_G.A = 5 rawset(_G, "B", 5) _G.C = 5 error()'))
    rules.world:spawn()
    assert.same({ 2 }, rules.kept)
  end)

  it("seals what a further file puts in an earlier one's tables and variables", function()
    local world = require("gasket").world()
    assert(world:load_rules(
      "a.lua",
      [[
      local kept
      SPELLS = {}
      function keep(value) kept = value end
      on("spawned", function() SPELLS.fire.power = 1 end)
      on("spawned", function() kept.power = 1 end)
    ]]
    ))
    assert(world:load_rules("b.lua", "SPELLS.fire = {} keep {}"))
    local refused = 0
    world:on("error", function(message)
      refused = refused + (message:find "cannot change" and 1 or 0)
    end)
    world:spawn()
    assert.equal(2, refused)
  end)

  it("works out again the values that rest on a global which a further file sets", function()
    local rules = project.loaded({
      ["rules.lua"] = 'attribute "luck" { derive = function() return LUCK or 1 end }',
    })
    local e = rules.world:spawn()
    assert(rules.world:load_rules("mod.lua", "LUCK = 7"))
    assert.equal(7, e:get("luck"))
  end)

  it("reports of a further file only the labels that are new", function()
    local rules = project.loaded({ ["rules.lua"] = 'tags { "A" } on("spawned", print)' })
    local text = 'tags { "A", "B" } on("spawned", print) effect "E" {}'
    local report = rules.world:load_rules("mod.lua", text)
    assert.same({ 'effect "E"', 'tag "B"' }, report.added)
    assert.same({ 'on "spawned"' }, report.changed)
  end)

  it("reads from disk by default", function()
    local path, world = scratch(), worlds.new()
    local file = assert(io.open(path, "wb"))
    file:write((" "):rep(40000), 'effect "Disk" {}')
    file:close()
    assert.same({ 'effect "Disk"' }, world:load_rules(path).added)
    os.remove(path)
    check.contains(select(2, world:reload()), path .. ": cannot read")
    check.contains(select(2, world:load_rules("tests")), "tests: cannot read")
  end)

  it("refuses a file past the size limit", function()
    project
      .new((" "):rep(64 * 1024 * 1024 + 1))
      :fails({ "rules.lua: cannot read", "limit of 64 MiB" })
  end)

  it("reports a read function that raises or returns something else", function()
    local function message_with(read)
      return select(2, worlds.new(nil, { read = read }):load_rules("a.lua"))
    end
    check.contains(
      message_with(function()
        error("disk on fire")
      end),
      "a.lua: cannot read",
      "disk on fire"
    )
    check.contains(
      message_with(function()
        return {}
      end),
      "must return a string"
    )
  end)
end)

describe("an archetype that is deleted and put back", function()
  it("gives its entities their abilities and endless effects again, and nothing twice", function()
    local gold = 'attribute "gold" {} attribute "luck" {}\n'
    local whole = gold
      .. [[
ability "Mine" {}
effect "Purse" { instant = { { "gold", add = 5 } } }
effect "Charm" { duration = math.huge, modifiers = { { "luck", add = 1 } } }
archetype "Hero" { attributes = { "gold", "luck" }, abilities = "Mine",
  effects = { "Purse", "Charm" } }
]]
    local world = require("gasket").world()
    assert(world:load_rules("rules.lua", whole))
    local hero = world:spawn "Hero"
    assert(world:load_rules("rules.lua", 'attribute "spare" {} ' .. gold))
    world:reload { force = true }
    assert.same({ 0, {} }, { hero:get "luck", hero:abilities() })
    assert(world:load_rules("rules.lua", whole))
    assert.same({ 5, 1, true }, { hero:get "gold", hero:get "luck", hero:can_activate "Mine" })
  end)
end)

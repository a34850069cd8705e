local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"
local gasket = require "gasket"

local RULES = arena.RULES
  .. [[
ability "Gambit" { activate = function(cast) cast.owner:add_base("health", -host.roll(6)) end }
ability "Call" { activate = function() world:spawn("Boxer") end }
]]

-- Records a host's game in a file, with rules that are not on the desk. Returns its last hash.
local function record(name, game, files, options)
  files = files or { ["game/rules/main.lua"] = RULES }
  local world = gasket.world {
    read = function(path)
      return files[path]
    end,
    host = {
      roll = function()
        return 4
      end,
    },
  }
  local recorder = assert(world:record(options))
  assert(world:load_rules "game/rules/main.lua")
  local ann = world:spawn("Boxer", { name = "Ann", abilities = { "Gambit", "Call" } })
  game(world, ann, world:spawn("Boxer", { name = "Bob" }))
  desk.write { [name] = recorder:bytes() }
  return world:hash()
end

local function jabs(count, steps)
  return function(world, ann, bob)
    for _ = 1, count do
      ann:activate("Jab", { target = bob })
      for _ = 1, steps or 1 do
        world:update(1 / (steps or 1))
      end
    end
  end
end

local function health_of(outcome, place)
  return outcome.entities[place].attributes.health
end

describe("gasket replay", function()
  before_each(desk.open)
  after_each(desk.close)

  it("prints the log that gasket run printed as it recorded", function()
    arena.write(arena.MIRROR)
    local ran = desk.run(0, "run scenario.lua --record fight.gkr")
    desk.sh "rm rules.lua scenario.lua"
    local replayed = desk.run(0, "replay fight.gkr")
    local log = "\n\n(.-)\n\n[^\n]*\n\n(.-effects\n[^\n]*\n[^\n]*)"
    assert.same({ ran:match(log) }, { replayed:match(log) })
    contains(replayed, "is defeated", "hashes agree")
  end)

  it("plays what was typed at gasket play, and counts nothing that was undone", function()
    desk.write { ["rules.lua"] = arena.RULES }
    local typed = "spawn Boxer Ann\nspawn Boxer Bob\ncast Ann Jab Bob\nundo\ncast Ann Jab Bob\n"
    desk.run(0, "play rules.lua --record typed.gkr", typed .. "save a\ncast Bob Jab Ann\nload a\n")
    local outcome = desk.json(0, "replay typed.gkr")
    assert.same({ 90, 10 }, { health_of(outcome, 2), outcome.entities[1].damage })
    contains(desk.run(0, "replay typed.gkr"), "The game rolls back.", "A save is restored.")
  end)

  it("will not record over another kind of file, and says when the disk is full", function()
    arena.write(arena.ONE_SIDED)
    contains(select(2, desk.run(1, "run scenario.lua --record rules.lua")), "will not write")
    assert.equal(arena.RULES, desk.read "rules.lua")
    contains(select(2, desk.run(1, "run scenario.lua --record /dev/full")), "No space left")
  end)

  it("gives the game's last hash in JSON", function()
    local hash = record("a.gkr", jabs(3))
    local outcome = desk.json(0, "replay a.gkr")
    assert.same({ hash, 3, 70 }, { outcome.hash, outcome.time, health_of(outcome, 2) })
  end)

  it("marks what a rollback took back, and leaves it out of the totals", function()
    record("a.gkr", function(world, ann, bob)
      local snapshot = world:snapshot()
      jabs(3)(world, ann, bob)
      world:rollback(snapshot)
      jabs(1)(world, ann, bob)
    end)
    local outcome, undone = desk.json(0, "replay a.gkr"), {}
    for _, event in ipairs(outcome.events) do
      undone[#undone + 1] = event.kind == "hit" and tostring(event.undone) or nil
    end
    assert.same({ "true", "true", "true", "nil" }, undone)
    assert.equal(10, outcome.entities[1].damage)
  end)

  it("logs a refusal once, until the ability is cast", function()
    record("a.gkr", function(world, ann, bob)
      for _ = 1, 8 do
        ann:activate("Jab", { target = bob })
        world:update(0.25)
      end
    end)
    assert.equal(2, select(2, desk.run(0, "replay a.gkr"):gsub("cannot cast", "")))
    assert.equal(6, select(2, desk.run(0, "replay a.gkr -v"):gsub("cannot cast", "")))
  end)

  it("warns of a file that is cut short, and plays what is whole", function()
    record("a.gkr", jabs(3))
    desk.write { ["cut.gkr"] = desk.read("a.gkr"):sub(1, -14), ["stub.gkr"] = "GSKR\1\2" }
    local outcome, err = desk.json(0, "replay cut.gkr")
    contains(err, "cut.gkr: warning", "cut short")
    assert.equal(2, outcome.time)
    contains(select(2, desk.run(1, "replay stub.gkr")), "stub.gkr", "cut short")
  end)

  it("names the frame whose hash differs", function()
    record("a.gkr", jabs(3), nil, { hash_every = 0 })
    desk.write { ["b.gkr"] = desk.read("a.gkr"):gsub("add = %-10", "add = -11") }
    local _, err = desk.run(1, "replay b.gkr")
    contains(err, "b.gkr: the hash at frame 6 differs")
    contains(select(2, desk.run(1, "diff b.gkr b.gkr")), "frame 6")
  end)

  it("keeps names as text, in the terminal and in the report", function()
    record("a.gkr", function(world, ann)
      jabs(2)(world, ann, world:spawn("Boxer", { name = "<b>\27[2J" }))
      jabs(1)(world, ann, world:spawn "Boxer")
    end)
    record("b.gkr", jabs(2))
    local out = desk.run(0, "replay a.gkr --report a.html") .. desk.run(1, "diff a.gkr b.gkr")
    assert.is_nil(out:find "\27")
    contains(out, "<b>\\x1B[2J")
    assert.is_nil(desk.read("a.html"):find "<b>[\27\\]")
    contains(desk.read "a.html", "&lt;b&gt;", "Boxer#4", "Damage by ability", "hashes agree")
  end)

  describe("--rules", function()
    it("says where the two first differ and how they end", function()
      record("a.gkr", jabs(3))
      desk.write { ["harder.lua"] = RULES:gsub("add = %-10", "add = -25") }
      contains(
        desk.squeeze((desk.run(0, "replay a.gkr --rules harder.lua"))),
        "with harder.lua in place of game/rules/main.lua",
        "first differ at frame 5 (activate, 0s)",
        'Bob attribute "health" base 90 75',
        "Bob standing 70/100",
        "Bob standing 25/100"
      )
      local outcome = desk.json(0, "replay a.gkr --rules harder.lua")
      assert.same({ 25, 70 }, { health_of(outcome, 2), health_of(outcome.recorded, 2) })
      assert.is_nil(outcome.guessed)
    end)

    it("takes a folder or any one file, with what they include and their sheets", function()
      local files = {
        ["game/rules/main.lua"] = 'require "parts.boxing" require "parts.more"',
        ["game/rules/parts/more.lua"] = "-- Nothing yet.",
        ["game/rules/parts/boxing.lua"] = 'local HARM = load_rows("harm.csv")[1].amount\n'
          .. RULES:gsub("add = %-10", "add = -HARM"),
        ["game/rules/harm.csv"] = "name,amount\njab,10\n",
      }
      record("a.gkr", jabs(1), files)
      desk.sh "mkdir -p new/rules/parts"
      desk.write {
        ["new/rules/parts/boxing.lua"] = files["game/rules/parts/boxing.lua"]:gsub(
          "HARM }",
          "HARM * 2 }"
        ),
        ["new/rules/harm.csv"] = "name,amount\njab,7\n",
      }
      for _, path in ipairs {
        "new",
        "new/rules/",
        "new/rules/harm.csv",
        "new/rules/parts/boxing.lua",
      } do
        assert.equal(86, health_of(desk.json(0, "replay a.gkr --rules " .. path), 2), path)
      end
      desk.sh "mkdir empty"
      contains(
        select(2, desk.run(1, "replay a.gkr --rules empty")),
        "none of the recording's files"
      )
    end)

    it("reads nothing above the folder that it is given", function()
      record("a.gkr", jabs(1))
      desk.sh "mkdir new"
      desk.write { ["new/main.lua"] = RULES .. 'load_rows "../own.csv"', ["own.csv"] = "a\n1\n" }
      contains(
        select(2, desk.run(1, "replay a.gkr --rules new")),
        "new/main.lua:",
        "not in the recording"
      )
    end)

    it("counts a missing answer and a gone entity, and guesses from the first", function()
      record("a.gkr", function(world, ann)
        world:update(1)
        ann:activate "Gambit"
        ann:activate "Call"
        world:entity(3):add_tag "Late"
      end)
      desk.write {
        ["main.lua"] = RULES:gsub("roll%(6%)", "roll(8)"):gsub('world:spawn%("Boxer"%)', ""),
      }
      local outcome = desk.json(0, "replay a.gkr --rules main.lua")
      assert.same({ 2, 6 }, { outcome.missing, outcome.guessed })
      contains(desk.run(0, "replay a.gkr --rules main.lua"), "From frame 6 on this is a guess")
    end)

    it("says so when they are the same rules", function()
      record("a.gkr", jabs(3))
      desk.write { ["main.lua"] = RULES }
      local out, err = desk.run(0, "replay a.gkr --rules main.lua")
      contains(out .. err, "make no difference", "the rules that were recorded")
    end)
  end)
end)

describe("gasket diff", function()
  before_each(desk.open)
  after_each(desk.close)

  it("names the entity and field of two saves, with no rules", function()
    desk.write { ["rules.lua"] = arena.RULES }
    desk.run(0, "play rules.lua", "spawn Boxer Ann\nsave a.save\napply Ann Wound\nsave b.save\n")
    desk.sh "rm rules.lua; head -c 30 b.save > cut.save"
    contains(
      desk.squeeze((desk.run(1, "diff a.save b.save"))),
      'Ann attribute "health" base 100 90'
    )
    contains(desk.run(0, "diff a.save a.save"), "the same")
    contains(select(2, desk.run(1, "diff a.save cut.save")), "cut.save: the save is cut short")
    record("a.gkr", jabs(1))
    contains(select(2, desk.run(2, "diff a.save a.gkr")), "two of a kind")
  end)

  it("names the first frame of two recordings, though they come together again", function()
    for name, health in pairs { ["a.gkr"] = 50, ["b.gkr"] = 51 } do
      record(name, function(world, ann, bob)
        jabs(2)(world, ann, bob)
        bob:set_base("health", health)
        bob:set_base("health", 1)
      end)
    end
    contains(desk.run(1, "diff a.gkr b.gkr"), "first differ at frame 9 (set_base, 2s)")
    assert.same(
      { { entity = 2, name = "Bob", field = 'attribute "health" base', a = "50", b = "51" } },
      desk.json(1, "diff a.gkr b.gkr").differences
    )
  end)

  it("names a call that only one made", function()
    record("a.gkr", jabs(2))
    record("b.gkr", function(world, ann, bob)
      jabs(1)(world, ann, bob)
      world:update(1)
    end)
    local verdict = desk.json(1, "diff a.gkr b.gkr")
    assert.same({ "activate", 1, 1 }, { verdict.a.call, verdict.a.time, verdict.b.time })
  end)

  it("sees one game through other steps and through rollbacks", function()
    record("a.gkr", jabs(3))
    record("b.gkr", function(world, ann, bob)
      local snapshot = world:snapshot()
      bob:destroy()
      world:update(2)
      world:rollback(snapshot)
      jabs(3, 4)(world, ann, bob)
    end)
    contains(desk.run(0, "diff a.gkr b.gkr"), "agree from 0s to 3s.")
  end)

  it("says when one only has more of the game", function()
    record("a.gkr", jabs(9))
    record("b.gkr", jabs(8), nil, { keep = 2 })
    contains(desk.run(1, "diff b.gkr a.gkr"), "to 8s, but a.gkr starts earlier, and a.gkr goes on")
  end)
end)

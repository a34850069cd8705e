local arena = require "tests.cli.support.arena"
local desk = require "tests.cli.support.desk"

local function play(code, options, input)
  local out, err = desk.run(code, "play scenario.lua " .. options, input)
  return desk.squeeze(out .. err)
end

local function contains(text, ...)
  for _, fragment in ipairs { ... } do
    assert.matches(fragment, text, 1, true)
  end
end

local function log_of(out)
  local lines = {}
  for line in out:gmatch "[^\n]+" do
    lines[#lines + 1] = line:match "^ %d+%.%d%d .*"
  end
  return lines
end

describe("gasket play on a scenario", function()
  before_each(function()
    desk.open()
    arena.write(arena.ONE_SIDED)
  end)
  after_each(desk.close)

  it("stops at a time, a cast, an effect or a defeat", function()
    contains(play(0, "", "show Bob\n"), "0s> show Bob", "health 90/100")
    contains(play(0, "--until 2.5s", "show Bob\n"), "2.5s> show Bob", "health 70/100")
    contains(play(0, "--until 'Bob defeated'", "show\n"), "Ann wins after 9s.", "9s> show")
    arena.write(arena.ONE_SIDED .. 'at(2.2) { "Bob", cast = "Ignite" }')
    contains(play(0, "--until 'Bob casts Ignite'", "show\n"), "2.2s> show")
    contains(play(0, "--until 'Ann gains Burn'", "show\n"), "2.7s> show")
  end)

  it("goes on with the fight that run plays", function()
    local line = desk.DUEL .. " --seed 2"
    local run = log_of(desk.squeeze(desk.run(0, "run " .. line)))
    local input = ("wait 0.33\nshow\nwait 1\n"):rep(5) .. "wait 30\n"
    local played = log_of(desk.squeeze(desk.run(0, "play " .. line .. " --until 3.1", input)))
    assert.is_true(#run > 40)
    for index, event in ipairs(run) do
      assert.equal(event, played[index])
    end
  end)

  it("lets commands and --set change the fight", function()
    contains(play(0, "--until 2.5", "set Bob health 15\nwait 9\n"), "Ann wins after 4s.")
    contains(play(0, "--until 2.5", "set Ann health 0\nwait 1\n"), "Bob wins after 2.5s.")
    contains(play(0, "--until end --set Bob.health=20", ""), "Ann wins after 1s.")
  end)

  it("takes the fight up again after an undo or a load", function()
    arena.write(arena.ONE_SIDED .. [[
fighter "Cy" { archetype = "Boxer", team = "Ann", joins = 4, plan = { "Jab" } }
at(1) { say = "tick", every = 2 }
]])
    local out = play(0, "--until 2.5", "wait 9\nundo\nwait 2\nsave a\nwait 9\nload a\nwait 9\n")
    local function count(pattern)
      return select(2, out:gsub(pattern, ""))
    end
    assert.same({ 3, 2, 1, 2, 3 }, {
      count "Ann wins after [67]s",
      count "Cy enters",
      count "1.00 tick",
      count "3.00 tick",
      count "5.00 tick",
    })
  end)

  describe("plays the same fight again", function()
    local function assert_repeats(arguments, before, back)
      local input = before .. "list\nwait 3\nshow\n" .. back .. "list\nwait 3\nshow\n"
      local out = desk.run(0, "play " .. arguments, input)
      local first, second = out:match "(> list\n.-> show\n).*(> list\n.-> show\n)"
      assert.is_true(#log_of(desk.squeeze(first)) > 3)
      assert.equal(first, second)
    end

    it("after an undo", function()
      for _, moment in ipairs { "0", "1.3" } do
        assert_repeats(desk.DUEL .. " --until " .. moment, "", "undo\n")
      end
    end)

    it("after an undo of another file's load", function()
      desk.run(0, "play " .. desk.DUEL .. " --seed 5 --until 2", "save other\n")
      assert_repeats(desk.DUEL, "wait 1.1\n", "load other\nwait 1\nundo\nundo\nundo\n")
    end)

    it("after a load of what it saved", function()
      assert_repeats(desk.DUEL, "wait 1.1\nsave mine\n", "load mine\n")
    end)

    it("in a crowd that walks and falls, with the scenario's variables", function()
      arena.write [[
for i = 1, 40 do
  fighter("F" .. i) {
    archetype = "Boxer", team = i % 2 == 0 and "Even" or "Odd", position = { i % 7, i % 5 },
    speed = 1, attributes = { health = 2 * i }, plan = { { "Jab", range = 1, chance = 0.7 } },
  }
end
local rounds, calls = 0, {}
at(0) { every = 1, run = function()
  rounds, calls[#calls + 1] = rounds + 1, true
  fight:say(rounds .. " and " .. #calls)
end }
]]
      assert_repeats("scenario.lua --until 1.52", "", "undo\n")
    end)
  end)

  it("goes on under edited rules, and ends once", function()
    desk.write { ["strong.lua"] = arena.edited("add = -10", "add = -35") }
    local out = desk.sh [[
: >out; { for _ in $(seq 600); do grep -q 70/100 out && break; sleep 0.05; done
  cp strong.lua rules.lua
  printf 'wait 9\nwait 1\nundo\nwait 1\n'; } |
  gasket play scenario.lua --until 2.5 >out 2>&1; cat out]]
    contains(out, "Reloaded", "Ann wins after 4s.")
    assert.equal(1, select(2, out:gsub("wins", "")))
  end)

  it("says when the moment never comes, or makes no sense", function()
    contains(play(1, "--until 'Ann defeated'", ""), 'the fight ended before "Ann defeated"')
    contains(play(1, "--until 60", ""), 'the fight ended before "60"')
    contains(play(1, "--until 'Bobb defeated'", ""), 'unknown fighter "Bobb" (did you mean "Bob"?)')
    contains(play(1, "--until 'Bob casts Jib'", ""), 'unknown ability "Jib"')
    contains(play(2, "--until soon", ""), "--until must be like")
    contains(select(2, desk.run(2, "play rules.lua --until 3")), "--until needs a scenario")
  end)
end)

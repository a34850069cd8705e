-- Whatever the command is given, it does its work or names a mistake, and never shows a traceback.
local damage = require "tests.fuzz.damage"
local desk = require "tests.cli.support.desk"
local dkjson = require "dkjson"
local failure = require "gasket_cli.base.failure"
local files = require "gasket_cli.base.files"
local inspect = require "tests.cli.support.inspection"
local merge = require "gasket_cli.commands.merge"
local moment = require "gasket_cli.play.moment"
local new_fight = require "gasket_cli.fight.fight"
local new_server = require "gasket_cli.inspect.server"
local options = require "gasket_cli.options"
local output = require "gasket_cli.base.output"
local site = require "gasket_cli.inspect.site"
local text = require "gasket_cli.base.text"
local uv = require "luv"

local DUEL = "examples/duel/scenario.lua"

local function succeeds(fn)
  return not select(2, failure.catch(fn))
end

describe("a damaged command line", function()
  local OPTIONS = {
    { "run", "--seed", "12" },
    { "sim", "--runs", "100" },
    { "sim", "--seeds", "1..20" },
    { "sim", "--jobs", "2" },
    { "sim", "--sweep", "Knight.health=50..60:2.5" },
    { "sim", "--sweep", "units.csv:Orc.armor=1,2,5%" },
    { "tune", "--vary", "Knight.health=50..90", "--until=duration=9" },
    { "tune", "--until", "Knight.wins=60%", "--vary=Knight.health=50..90" },
    { "weights", "--stats", "power=5,armor" },
    { "inspect", "--port", "8080" },
  }

  it("is read or refused", function()
    damage.rounds(150, function(dice)
      local option = dice:pick(OPTIONS)
      local word = option[2] .. "=" .. damage.text(dice, option[3])
      return { option[1], DUEL, word, option[4] }, word
    end, function(words)
      return succeeds(function()
        return options.parse(words)
      end)
    end)
  end)

  it("has its --set applied or refused", function()
    local SETS = { "Brom.level=2", "fighter:Aria.count=2", "ability:Fireball.cost.mana=5%" }
    damage.rounds(40, function(dice)
      return damage.text(dice, dice:pick(SETS))
    end, function(typed)
      return succeeds(function()
        local parsed = options.parse { "run", DUEL, "--set=" .. typed }
        new_fight(DUEL, files.sources(), parsed).world:close()
      end)
    end)
  end)

  it("has its --until found or refused", function()
    local fight = new_fight(DUEL, files.sources(), {})
    local MOMENTS = { "12.5s", "Brom is defeated", "Aria casts Fireball", "Brom gains Burn" }
    damage.rounds(300, function(dice)
      return damage.text(dice, dice:pick(MOMENTS))
    end, function(typed)
      return succeeds(function()
        return moment(typed, fight)
      end)
    end)
  end)
end)

describe("a damaged part of a batch", function()
  local write = output.write
  before_each(function()
    desk.open()
    output.write = function() end
  end)
  after_each(function()
    output.write = write
    desk.close()
  end)

  local VALUES = { {}, { {} }, "x", true, -1, 0, 0.5, 1e308, 2 ^ 63, dkjson.null }

  -- Damage to the text would seldom get past dkjson.
  local function damage_member(dice, value)
    local keys = text.sorted_keys(value)
    local key = dice:pick(keys)
    if type(value[key]) == "table" and next(value[key]) and dice:integer(1, 5) > 1 then
      return key .. "." .. damage_member(dice, value[key])
    end
    value[key] = dice:pick(VALUES)
    return key .. " = " .. dkjson.encode(value[key])
  end

  for _, command in ipairs { "sim", "sim --sweep Brom.level=1,2", "sim --matrix", "test" } do
    it("is merged or refused: " .. command, function()
      desk.write {
        ["scenario.lua"] = files
          .must_read(DUEL)
          :gsub("rules.lua", desk.ROOT .. "/examples/duel/%0")
          .. "\nexpect { duration = { 0, 900 } }",
      }
      local line = "gasket " .. command .. " scenario.lua --jobs 1 --json 2>stderr --seeds "
      local first, second = desk.sh(line .. "1..2"), desk.sh(line .. "3..4")
      assert.matches('"batch"', first, desk.read "stderr")
      desk.write { first = first }
      damage.rounds(40, function(dice)
        local batch = dkjson.decode(second).batch
        local change = damage_member(dice, batch)
        desk.write { second = dkjson.encode { batch = batch } }
        local words = { "merge", desk.folder .. "/second" }
        words[3] = dice:pick { desk.folder .. "/first", false } or nil
        words[#words + 1] = dice:pick { "--json", false } or nil
        return words, change .. " in " .. table.concat(words, " ")
      end, function(words)
        return succeeds(function()
          return merge(options.parse(words))
        end)
      end)
    end)
  end
end)

describe("a damaged request to the inspector", function()
  it("is answered or refused", function()
    local session, routes = inspect({ file = DUEL }).session, {}
    local server = new_server(0, function(request)
      return site(session, request)
    end)
    finally(function()
      uv.walk(uv.close)
      uv.run()
    end)
    local declared = files.must_read "scripts/cli/gasket_cli/inspect/page/api.d.ts"
    for name in declared:gmatch "api/[%l-]+" do
      routes[#routes + 1] = name
    end
    assert.is_true(#routes > 10)
    local FIELDS = "id=1 frame=9 t=1.5 from=0 to=5 event=3 near=4 step=-1 offset=2 limit=5 "
      .. "points=9 buckets=4 seconds=3 q=fire+ar%69a kinds=damage,cast attribute=health "
      .. "file=examples/duel/rules.lua"
    damage.rounds(300, function(dice)
      local asked = FIELDS:gsub("(%w+=)(%S+) ?", function(name, value)
        local choice = dice:integer(1, 12)
        return choice < 3 and ""
          or name .. (choice == 3 and damage.text(dice, value) or value) .. "&"
      end)
      local head = "GET /TOKEN/%s?%s HTTP/1.1\r\nHost: localhost:80\r\n"
      head = head:format(dice:pick(routes), asked)
      return dice:integer(1, 4) == 1 and damage.text(dice, head) or head
    end, function(head)
      local status, _, body = server:answer((head:gsub("TOKEN", server.token)))
      assert(status < 500, body)
      return status == 200
    end)
  end)
end)

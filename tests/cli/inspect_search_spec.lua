local desk = require "tests.cli.support.desk"
local gasket = require "gasket"
local inspect = require "tests.cli.support.inspection"

describe("a long search of the inspector's log", function()
  before_each(desk.open)
  after_each(desk.close)

  it("gives way to other requests, and goes on where it stopped", function()
    local world = gasket.world()
    assert(world:load_rules(
      "rules.lua",
      [[
      attribute "health" { pool = true, min = 0, max = 1000 }
      effect "Cut" { instant = { { "health", add = -1 } } }
      effect "Mend" { instant = { { "health", add = 1 } } }
    ]]
    ))
    local recorder = assert(world:record())
    local orc, elf = world:spawn(nil, { name = "orc" }), world:spawn(nil, { name = "elf" })
    for _ = 1, 100 do
      orc:apply("Cut", { source = elf })
      orc:apply "Mend"
      orc:apply "Cut"
      world:update(0.1)
    end
    desk.write { fight = recorder:bytes() }
    local seen = inspect { file = desk.folder .. "/fight" }
    function seen.session.now()
      seen.clock = seen.clock + 1
      return seen.clock
    end
    local totals, unfinished = {}, 0
    repeat
      for _, words in ipairs { "elf", "orc" } do
        local status, reply = seen:request("log", { id = orc.id, q = words, kinds = "damage" })
        unfinished, totals[words] = unfinished + (status == 202 and 1 or 0), reply.total
      end
    until totals.elf and totals.orc or unfinished > 100
    assert.is_true(unfinished > 4)
    assert.same({ elf = 100, orc = 200 }, totals)
  end)
end)

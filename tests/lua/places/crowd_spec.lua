-- A missile that starts inside a crowd hits the nearest centre first, and then the lowest id.
local random = require "tests.lua.support.random"
local worlds = require "tests.lua.support.worlds"

local RULES = [[
  attribute "health" {}
  missile "Lance" { speed = 1, radius = 3, range = 1, pierce = math.huge,
    where = { none = { "Hidden" } }, on_hit = function(_, victim) host.hit(victim) end }
]]

local function distance_squared(e)
  local x, y = e:position()
  return x * x + y * y
end

local function next_victim(world, struck)
  local best
  for _, e in ipairs(world:entities { none = { "Hidden" } }) do
    if e.team == "them" and not struck[e.id] then
      best = best and distance_squared(best) <= distance_squared(e) and best or e
    end
  end
  return best
end

describe("a piercing missile in a crowd", function()
  for seed = 1, 4 do
    it("keeps its order while its hits kill, hide, move and add others: seed " .. seed, function()
      local dice, struck, count, world = random(seed), {}, 0, nil
      local function spawn()
        local position = { dice:integer(0, 2), dice:integer(0, 1) }
        world:spawn(nil, { team = dice:pick { "us", "them", "them" }, position = position })
      end
      local CHANGES = {
        spawn,
        function(e)
          e:move_to(0, 0)
        end,
        function(e)
          e:set_team "them"
        end,
      }
      for _ = 1, 4 do
        CHANGES[#CHANGES + 1] = function(e)
          e:destroy()
        end
        CHANGES[#CHANGES + 1] = function(e)
          e:add_tag "Hidden"
        end
        CHANGES[#CHANGES + 1] = function()
          local hidden = world:entities("Hidden")[1]
          return hidden and hidden:remove_tag "Hidden"
        end
      end
      local function hit(victim)
        assert.equal(next_victim(world, struck), victim)
        struck[victim.id], count = true, count + 1
        local other = dice:pick(world:entities())
        if other.id > 1 and not other.missile and dice:integer(1, 3) == 1 then
          dice:pick(CHANGES)(other)
        end
      end
      world = worlds.new(RULES, { host = { hit = hit } })
      local lancer = world:spawn(nil, { team = "us", position = { 0, 0 } })
      for _ = 1, 150 do
        spawn()
      end
      lancer:launch("Lance", { 1, 0 })
      world:update(0.1)
      assert.is_nil(next_victim(world, struck))
      assert.is_true(count > 70)
    end)
  end
end)

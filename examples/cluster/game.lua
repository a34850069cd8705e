-- The game's own part of a server.
local BOARS, SIDE, SIGHT = 40, 100, 25

---@param world gasket.World
---@return number[]
local function somewhere(world)
  return { world:random(SIDE), world:random(SIDE) }
end

---@param world gasket.World
---@param e gasket.Entity
local function roam_and_maul(world, e)
  e:glide(somewhere(world), 10)
  e:activate("Maul", { target = world:find("boar " .. world:random(BOARS)) })
end

---@type cluster.Game
return {
  populate = function(world)
    for number = 1, BOARS do
      world:spawn("Boar", { name = "boar " .. number, position = somewhere(world) })
    end
  end,

  -- Each boar acts about every two seconds.
  tick = function(world)
    roam_and_maul(world, assert(world:find("boar " .. world:random(BOARS))))
  end,

  enter = function(world, player)
    world:spawn("Hunter", { name = player, position = somewhere(world) }):summon "Wolf"
  end,

  view = function(feed, e)
    feed:follow(e, SIGHT)
  end,

  actions = {
    hunt = function(e, _, world)
      roam_and_maul(world, e)
    end,
    dig = function(e)
      return e:activate "Dig" ~= nil
    end,
    buy = function(e, price)
      assert(price > 0 and price <= e:get "gold", "that is not a price that you can pay")
      e:add_base("gold", -price)
      return e:get "gold"
    end,
  },
}

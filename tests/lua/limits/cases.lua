-- Each limit, and how to reach it. `try(n, e, world)` must work with n at `limit` and be refused at
-- one more, by an error, a reported error or `nil, message` that has `says` in it.
-- A case with no `limit` is only refused.
local function nested(depth)
  local query = "A"
  for _ = 1, depth do
    query = { all = { query } }
  end
  return query
end

local function filled(count, key, value)
  local map = {}
  for index = 1, count do
    map[key and key .. index or index] = value
  end
  return map
end

local function name(length)
  return ("n"):rep(length)
end

local cases = {}

local function case(title, limit, says, try)
  cases[#cases + 1] = { title = title, limit = limit, says = says, try = try }
end

case("a definition's name", 255, "255", function(n, _, world)
  return world:define("effect", name(n), {})
end)
case("a tag's name", 255, "255", function(n, e)
  return e:add_tag(name(n))
end)
case("an entity's name", 255, "255", function(n, _, world)
  return world:spawn(nil, { name = name(n) })
end)
case("a ledger key", 255, "255", function(n, e)
  return e:set_modifier(name(n), { "total", add = 1 })
end)
case("a param's name", 255, "255", function(n, e)
  return e:apply("Mark", { params = { [name(n)] = 1 } })
end)
case("tables in one value for params", 32, "32", function(n, e)
  local value = true
  for _ = 1, n do
    value = { value }
  end
  return e:apply("Mark", { params = { deep = value } })
end)
case("entries in one value for params", nil, "1000000", function(_, e)
  return e:apply("Mark", { params = { wide = filled(1000, nil, filled(1000, nil, 0)) } })
end)
case("a tag's parts", 16, "16", function(n, e)
  return e:add_tag("A" .. (".A"):rep(n - 1))
end)
case("things that one wait is for", 64, "64", function(n, e, world)
  world:define("ability", "Listen", {
    activate = function(cast)
      cast:wait_any(filled(n, "key", { event = "Go" }))
    end,
  })
  return e:activate("Listen", { free = true })
end)
case("keyed grants", 1024, "1024", function(n, e)
  for index = 1, n do
    e:grant("Flutter", { key = "key" .. index })
  end
  return true
end)
case("the name of a value", 200, "200", function(n, _, world)
  return world:define("ability", "Named", { values = { [name(n)] = 1 } })
end)
case("magnitudes inside one another", 8, "8", function(n, _, world)
  local amount = { source = "total" }
  for _ = 2, n do
    amount = { source = "total", scale = amount }
  end
  return world:define("effect", "Deep", { instant = { { "total", add = amount } } })
end)
case("a coordinate", 1e12, "1000000000000", function(n, e)
  return e:move_to(n, 0)
end)
case("a radius", 1e12, "radius", function(n, _, world)
  return world:spawn(nil, { radius = n })
end)
case("relations between teams", 10000, "10000", function(n, _, world)
  for index = 1, n do
    world:set_relation("us", "team" .. index, "ally")
  end
  return true
end)
case("a recharge rate", 1000, "1000", function(n, _, world)
  return world:define("ability", "Quick", { cooldown = 1, recharge_rate = n })
end)
case("a query's nesting", 16, "16", function(n, e)
  return not e:has(nested(n - 1))
end)
case("a query's nesting in a definition", 16, "16", function(n, _, world)
  return world:define("effect", "Deep" .. n, { requires = nested(n - 1) })
end)
case("a query's parts", 10000, "10000", function(n, e)
  return not e:has(filled(n - 1, nil, "A"))
end)
case("a string attribute", 1048576, "1048576", function(n, e)
  return e:set_base("motto", name(n))
end)
case("a string param", 1048576, "1048576", function(n, e)
  return e:send("Ping", { params = { text = name(n) } })
end)
case("params given at once", 1024, "1024", function(n, e)
  return e:apply("Mark", { params = filled(n, "key", 1) })
end)
case("params written one by one", 1024, "1024", function(n, e)
  local fx = e:apply "Mark"
  for index = 1, n do
    fx.params["key" .. index] = index
  end
  return true
end)
case("stacks given at once", 1000000, "1000000", function(n, e)
  return e:apply("Stack", { stacks = n })
end)
case("stacks with a timer each", 10000, "10000", function(n, e)
  return e:apply("Timed", { stacks = n })
end)
case("charges", 1000000, "1000000", function(n, _, world)
  return world:define("ability", "Many" .. n, { cooldown = 1, charges = n })
end)
case("an effect's operations", 65535, "65535", function(n, _, world)
  return world:define("effect", "Long" .. n, { instant = filled(n, nil, { "total", add = 1 }) })
end)
case("a duration", 4000000000, "4000000000", function(n, e)
  return e:apply("Mark", { duration = n })
end)
case("the clock", 4000000000, "4000000000", function(n, _, world)
  world:update(n - world:time())
  return true
end)
case("a time scale", 1000, "1000", function(n, e)
  return e:set_time_scale(n)
end)
case("a chain's depth", 10000, "10000", function(n, e)
  return e:set_base("countdown", n)
end)
-- The world has one entity, which adds 10.
case("one run's changes", 100010, "100010", function(n, e)
  return e:send("Work", { params = { count = n } })
end)
case("a chain of requires", 50, "50", function(n, _, world)
  return world:load_rules("first.lua", ('require "link%d"'):format(n - 1))
end)
case("a period of a microsecond for an hour", nil, '"Buzz"', function(_, e, world)
  e:apply "Buzz"
  world:update(3600)
end)
case("a wait of a microsecond for an hour", nil, '"Flutter"', function(_, e, world)
  e:activate "Flutter"
  world:update(3600)
end)
case("a scripted tick of a microsecond for an hour", nil, '"Whine"', function(_, e)
  e:apply "Whine"
  e:advance(3600)
end)
case("an endless loop", nil, "10000000", function(_, e)
  return e:send "Spin"
end)
case("runaway memory", nil, "256 MiB", function(_, e)
  return e:send "Swell"
end)
case("the size of a rule file", nil, "64 MiB", function(_, _, world)
  return world:load_rules("huge.lua")
end)

return cases

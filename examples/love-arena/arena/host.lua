-- What rule files see as `host`. Each function returns only numbers, entities and lists of them:
-- a cast can journal those, and so can be saved, rewound and reloaded half way through.
local field = require "arena.field"

---Stops a bad number at the rule that made it, before it reaches a body.
---@param ... any
local function check_numbers(...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) ~= "number" or value - value ~= 0 then
      error("expected a finite number, got " .. tostring(value), 3)
    end
  end
end

---@param game arena.Game
---@return table<string, function>
return function(game)
  local host = { edge = field.edge }

  ---@param e gasket.Entity
  ---@return arena.Body
  local function body_of(e)
    return game.bodies[e.id] or error(tostring(e) .. " is not on the field: use host.place", 3)
  end

  ---Puts an entity on the field. Unless it is a Unit, it goes straight on at its `speed`.
  function host.place(e, x, y, angle)
    check_numbers(x, y, angle or 0)
    game.bodies[e.id] = field.body(x, y, angle or 0)
  end

  function host.position(e)
    local body = body_of(e)
    return body.x, body.y
  end

  function host.angle(e, x, y)
    return field.angle(body_of(e), x, y)
  end

  ---The space between two entities' edges.
  function host.gap(a, b)
    return field.distance(body_of(a), host.position(b)) - a:get("size") - b:get("size")
  end

  ---The entities that match a query and reach into a circle, nearest first.
  function host.within(x, y, radius, query)
    local found, distances = {}, {}
    for e, body in game:placed(query) do
      distances[e] = field.distance(body, x, y) - e:get("size")
      found[#found + 1] = distances[e] <= radius and e or nil
    end
    table.sort(found, function(a, b)
      return distances[a] < distances[b] or (distances[a] == distances[b] and a.id < b.id)
    end)
    return found
  end

  function host.move_toward(e, x, y, most)
    check_numbers(x, y, most)
    local body = body_of(e)
    field.move(body, field.angle(body, x, y), math.min(most, field.distance(body, x, y)))
    field.confine(body, e:get("size"))
  end

  ---Knocks an entity away from a point.
  function host.push(e, x, y, distance)
    check_numbers(x, y, distance)
    local body = body_of(e)
    local toward = field.angle(body, x, y)
    body.push_x, body.push_y = -math.cos(toward) * distance, -math.sin(toward) * distance
  end

  return host
end

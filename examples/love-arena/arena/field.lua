-- Where things are: the state that Gasket leaves to the engine. It is plain data keyed by entity
-- id, with no handles in it, so it can be stored beside a save or a snapshot.
local field = {}

-- The floor is centred on 0, 0.
field.HALF_WIDTH, field.HALF_HEIGHT = 610, 268

---@class arena.Body
---@field x number
---@field y number
---@field angle number Where it faces.
---@field push_x number What is left of a knock-back.
---@field push_y number

---@alias arena.Bodies table<integer, arena.Body>

---@param x number
---@param y number
---@param angle number
---@return arena.Body
function field.body(x, y, angle)
  return { x = x, y = y, angle = angle, push_x = 0, push_y = 0 }
end

---@param body arena.Body
---@param x number
---@param y number
---@return number
function field.distance(body, x, y)
  return math.sqrt((x - body.x) ^ 2 + (y - body.y) ^ 2)
end

---@param body arena.Body
---@param x number
---@param y number
---@return number
function field.angle(body, x, y)
  ---@diagnostic disable-next-line: deprecated
  return math.atan2(y - body.y, x - body.x)
end

---@param body arena.Body
---@param angle number
---@param distance number
function field.move(body, angle, distance)
  body.x = body.x + math.cos(angle) * distance
  body.y = body.y + math.sin(angle) * distance
end

---@param body arena.Body
---@param size number
function field.confine(body, size)
  body.x = math.max(size - field.HALF_WIDTH, math.min(field.HALF_WIDTH - size, body.x))
  body.y = math.max(size - field.HALF_HEIGHT, math.min(field.HALF_HEIGHT - size, body.y))
end

---A point on the wall.
---@param share number How far round, from 0 to 1.
---@return number x
---@return number y
function field.edge(share)
  local x, y = math.cos(share * 2 * math.pi), math.sin(share * 2 * math.pi)
  local longer = math.max(math.abs(x), math.abs(y))
  return x / longer * field.HALF_WIDTH, y / longer * field.HALF_HEIGHT
end

return field

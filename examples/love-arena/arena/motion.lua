-- Moves bodies. How fast and how big they are, and what a touch does, is for the rules to say.
local field = require "arena.field"

local motion = {}

local PUSH_RATE = 12 -- the share of a knock-back spent in a second
local ELBOW_ROOM = 9 -- keeps a crowd of monsters readable

---@param game arena.Game
---@param hero gasket.Entity
---@param intent arena.Intent
---@param dt number
local function steer_hero(game, hero, intent, dt)
  local body = game.bodies[hero.id]
  body.angle = field.angle(body, intent.x, intent.y)
  if intent.right ~= 0 or intent.down ~= 0 then
    local heading = field.angle(body, body.x + intent.right, body.y + intent.down)
    field.move(body, heading, hero:get("speed") * dt)
  end
end

---@param game arena.Game
---@param hero gasket.Entity
---@param dt number
local function steer_monsters(game, hero, dt)
  local goal = game.bodies[hero.id]
  for monster, body in game:placed("Unit.Monster") do
    body.angle = field.angle(body, goal.x, goal.y)
    local near_enough = monster:get("reach") + monster:get("size") + hero:get("size")
    if field.distance(body, goal.x, goal.y) > near_enough then
      field.move(body, body.angle, monster:get("speed") * dt)
    end
  end
end

---Spends knock-backs, and keeps units out of each other and inside the walls.
---@param game arena.Game
---@param dt number
local function jostle(game, dt)
  local bodies, sizes = {}, {}
  for unit, body in game:placed("Unit") do
    local size = unit:get("size") + (unit:has("Unit.Monster") and ELBOW_ROOM or 0)
    local dx, dy = body.push_x * PUSH_RATE * dt, body.push_y * PUSH_RATE * dt
    body.x, body.push_x = body.x + dx, body.push_x - dx
    body.y, body.push_y = body.y + dy, body.push_y - dy
    for index, other in ipairs(bodies) do
      local overlap = size + sizes[index] - field.distance(body, other.x, other.y)
      if overlap > 0 then
        local angle = field.angle(body, other.x, other.y)
        field.move(body, angle, -overlap / 2)
        field.move(other, angle, overlap / 2)
      end
    end
    field.confine(body, size)
    bodies[#bodies + 1], sizes[#sizes + 1] = body, size
  end
end

---@param game arena.Game
---@param dt number
local function move_sensors(game, dt)
  for sensor, body in game:placed("Sensor") do
    field.move(body, body.angle, sensor:get("speed") * dt)
    for _, unit in ipairs(game.host.within(body.x, body.y, sensor:get("size"), "Unit")) do
      -- Handlers run before `send` returns, and may destroy anything.
      if sensor:valid() and unit:valid() then
        sensor:send("Event.Touch", { source = unit })
      end
    end
    local past_wall = math.abs(body.x) > field.HALF_WIDTH or math.abs(body.y) > field.HALF_HEIGHT
    if past_wall and sensor:valid() then
      sensor:destroy()
    end
  end
end

---@param game arena.Game
---@param hero gasket.Entity
---@param intent arena.Intent
---@param dt number
function motion.step(game, hero, intent, dt)
  steer_hero(game, hero, intent, dt)
  steer_monsters(game, hero, dt)
  jostle(game, dt)
  move_sensors(game, dt)
end

return motion

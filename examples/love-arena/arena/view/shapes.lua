-- The figures that an archetype's `data.shape` can name. Each is drawn at 0, 0 with a radius of 10.
local icons = require "arena.view.icons"
local paint = require "arena.view.paint"

local graphics = love.graphics
local BONE = { 0.93, 0.88, 0.76 }

---@type table<string, fun(look: arena.Look, angle: number)>
local shapes = {}

---@param angle number
---@param color arena.Color
---@param y number
local function eyes(angle, color, y)
  local x = math.cos(angle) * 2.4
  y = y + math.sin(angle) * 1.4
  paint.color(color)
  for side = -1, 1, 2 do
    graphics.polygon("fill", x + side, y + 1.2, x + side * 5, y - 1.6, x + side * 4.4, y + 2)
  end
end

---@param color arena.Color
local function round_body(color)
  paint.color(color, 1, 0.6)
  graphics.circle("fill", 0, 0, 10, 28)
  paint.color(color)
  graphics.circle("fill", -0.4, -1.3, 8.6, 28)
end

---@param spread number
---@param height number
local function horns(spread, height)
  paint.color(BONE)
  for side = -1, 1, 2 do
    graphics.polygon("fill", side * 3, -8, side * spread, -height, side * 8.5, -4)
  end
end

function shapes.imp(look, angle)
  paint.color(look.color, 1, 0.5)
  for side = -1, 1, 2 do
    graphics.polygon("fill", side * 7, -2, side * 17, -8, side * 15, 4, side * 7, 5)
  end
  horns(8, 15)
  round_body(look.color)
  eyes(angle, paint.GOLD, -1)
end

function shapes.eye(look, angle)
  paint.color(look.color, 1, 0.5)
  for leg = 0, 4 do
    graphics.circle("fill", math.cos(leg * 0.6 + 0.37) * 10, math.sin(leg * 0.6 + 0.37) * 9, 3, 12)
  end
  round_body(look.color)
  paint.color(paint.WHITE)
  graphics.circle("fill", 0, -1.5, 5.4, 20)
  paint.color(paint.BLACK)
  graphics.ellipse("fill", math.cos(angle) * 2.4, math.sin(angle) * 1.6 - 1.5, 1.7, 3.2, 16)
end

function shapes.brute(look, angle)
  paint.color(look.color, 1, 0.7)
  graphics.circle("fill", -10.5, 3.5, 4.2, 16)
  graphics.circle("fill", 10.5, 3.5, 4.2, 16)
  horns(12, 12)
  round_body(look.color)
  eyes(angle, paint.BLACK, -3)
  graphics.rectangle("fill", -4.5, 2.6, 9, 2.2, 1)
  paint.color(BONE)
  graphics.polygon("fill", -4.6, 4.8, -3.8, 0.6, -2.4, 4.8)
  graphics.polygon("fill", 4.6, 4.8, 3.8, 0.6, 2.4, 4.8)
end

function shapes.mage(look, angle)
  local x, y = math.cos(angle) * 15, math.sin(angle) * 13
  paint.color(look.color, 1, 0.7)
  graphics.polygon("fill", -5, -2, 5, -2, 9.5, 10, 0, 12, -9.5, 10)
  paint.color(BONE)
  graphics.circle("fill", 0, -2, 5.6, 20)
  paint.color(paint.BLACK)
  graphics.circle("fill", x * 0.12 - 2, -0.8, 0.95, 8)
  graphics.circle("fill", x * 0.12 + 2, -0.8, 0.95, 8)
  paint.color(look.color)
  graphics.ellipse("fill", 0, -5.5, 11, 3, 24)
  graphics.polygon("fill", -6, -6, 2.5, -19, 6, -6)
  paint.color(paint.GOLD)
  graphics.polygon("fill", -5.6, -6.6, -4.4, -8.4, 5.4, -8.4, 5.8, -6.6)
  paint.glow(x, y, 13, look.color, 1)
  paint.color(paint.WHITE)
  graphics.circle("fill", x, y, 2.2, 12)
end

function shapes.missile(look, angle)
  graphics.rotate(angle)
  for step = 0, 5 do
    paint.glow(-step * 11, 0, 34 - step * 4.5, look.color, 0.9 - step * 0.1)
  end
  paint.color(look.color)
  graphics.circle("fill", 0, 0, 8, 24)
  paint.glow(1, 0, 14, paint.WHITE, 1)
end

function shapes.pickup(look)
  paint.glow(0, 0, 34, look.color, 0.5)
  icons.draw(look, 0, 0, 8)
end

return shapes

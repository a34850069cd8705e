-- The pictures that a definition's `data.icon` can name, each drawn between -10 and 10.
local paint = require "arena.view.paint"

local graphics = love.graphics
local icons = {}

---Fills an outline that need not be convex.
---@param points number[]
local function fill(points)
  for _, triangle in ipairs(love.math.triangulate(points)) do
    graphics.polygon("fill", triangle)
  end
end

---@type table<string, fun(color: arena.Color)>
local pictures = {}

function pictures.flame()
  fill { 1, -10, 3, -4, 7, 1, 7, 5, 4, 9, -3, 9, -7, 5, -7, 0, -5, -5, -3, -2, -2, -7 }
  paint.color(paint.GOLD)
  fill { 0, 0, 3.5, 5, 2, 9, -2, 9, -3, 5 }
end

function pictures.snowflake()
  for _ = 1, 6 do
    graphics.rotate(math.pi / 3)
    graphics.line(0, 0, 0, -10)
    graphics.line(-3, -8, 0, -5.5, 3, -8)
  end
end

function pictures.meteor()
  fill { -8, -1, 3, -10, 1, -5, 10, -10, 5, -1, 10, -3, 1, 8 }
  paint.color(paint.GOLD)
  graphics.circle("fill", -3.5, 3.5, 5.8, 20)
end

---@param color arena.Color
function pictures.shield(color)
  fill { 0, -10, 8, -7, 8, 1, 5, 6.5, 0, 10, -5, 6.5, -8, 1, -8, -7 }
  paint.color(color, 1, 0.55)
  fill { 0, -7.5, 6, -5.3, 6, 0.5, 3.6, 5, 0, 7.5 }
end

function pictures.lightning()
  fill { 4, -10, 1.5, -2.5, 7, -2.5, -4, 10, -1.5, 2, -7, 2 }
end

function pictures.chevrons()
  fill { -9, -8, -4, -8, 2, 0, -4, 8, -9, 8, -3, 0 }
  fill { -1, -8, 4, -8, 10, 0, 4, 8, -1, 8, 5, 0 }
end

function pictures.drop()
  fill { 0, -10, 5.7, 0, -5.7, 0 }
  graphics.circle("fill", 0, 3, 6.5, 20)
end

function pictures.heart()
  graphics.circle("fill", -4.3, -3, 5, 20)
  graphics.circle("fill", 4.3, -3, 5, 20)
  fill { -8.2, 0.2, 0, -2, 8.2, 0.2, 0, 9 }
end

function pictures.star()
  for _ = 1, 5 do
    graphics.rotate(2 * math.pi / 5)
    fill { 0, -10, 2.7, -3.6, 0, 0, -2.7, -3.6 }
  end
end

function pictures.sword()
  graphics.rotate(math.pi / 4)
  fill { 0, -13, 2.5, -9, 2.5, 4, -2.5, 4, -2.5, -9 }
  graphics.rectangle("fill", -6, 4, 12, 2.2)
  graphics.rectangle("fill", -1.3, 6, 2.6, 6)
end

function pictures.hourglass()
  fill { -7, -9, 7, -9, 0, 1 }
  fill { -7, 9, 7, 9, 0, -1 }
end

---@param look arena.Look
---@param x number
---@param y number
---@param radius number
function icons.draw(look, x, y, radius)
  graphics.push("all")
  graphics.translate(x, y)
  graphics.scale(radius / 10)
  graphics.setLineStyle("rough")
  graphics.setLineWidth(1.5)
  paint.color(look.color)
  local picture = pictures[look.icon] or pictures.star
  picture(look.color)
  graphics.pop()
end

---An icon on a square of its own colour.
---@param look arena.Look
---@param x number
---@param y number
---@param half number Half of the square's side.
function icons.tile(look, x, y, half)
  paint.color(look.color, 1, 0.2)
  graphics.rectangle("fill", x - half, y - half, 2 * half, 2 * half, half / 5)
  paint.color(look.color, 1, 0.65)
  graphics.setLineWidth(half > 10 and 1.5 or 1)
  graphics.rectangle("line", x - half, y - half, 2 * half, 2 * half, half / 5)
  icons.draw(look, x, y, half * 0.68)
end

return icons

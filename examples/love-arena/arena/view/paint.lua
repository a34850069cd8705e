-- The palette and the few strokes that everything is drawn with.
local utf8 = require "utf8"

local graphics = love.graphics
local paint = {}

paint.WIDTH, paint.HEIGHT = 1280, 720
paint.CENTER_X, paint.CENTER_Y = 640, 340 -- where the floor's 0, 0 is on the screen

paint.BLACK = { 0.035, 0.04, 0.07 }
paint.PANEL = { 0.075, 0.085, 0.135 }
paint.EDGE = { 0.23, 0.26, 0.38 }
paint.DIM = { 0.58, 0.62, 0.75 }
paint.WHITE = { 0.94, 0.95, 1 }
paint.GOLD = { 1, 0.84, 0.42 }
paint.RED = { 0.93, 0.29, 0.37 }
paint.GREEN = { 0.36, 0.82, 0.5 }
paint.BLUE = { 0.33, 0.56, 1 }

local SHADOW, OUTLINE = { { 1, 1 } }, { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 2, 2 } }

local fonts, halo = {}, nil

---@param color arena.Color
---@param alpha? number
---@param brightness? number
function paint.color(color, alpha, brightness)
  local scale = brightness or 1
  graphics.setColor(color[1] * scale, color[2] * scale, color[3] * scale, alpha or 1)
end

---@param size integer
---@return table font
local function font(size)
  fonts[size] = fonts[size] or graphics.newFont(size)
  return fonts[size]
end

---LÖVE refuses text that is not UTF-8, and an error message can quote any bytes.
---@param text string
---@return string
local function printable(text)
  return utf8.len(text) and text or (text:gsub("[\128-\255]", "?"))
end

---@class arena.TextStyle
---@field align? "left"|"center"|"right" Which part of the text `x` marks.
---@field width? number Where lines wrap.
---@field alpha? number
---@field outlined? boolean For text over a busy picture.

---@param text string
---@param x number
---@param y number
---@param size integer
---@param color arena.Color
---@param style? arena.TextStyle
function paint.text(text, x, y, size, color, style)
  style = style or {}
  local align, width = style.align or "left", style.width or 1000
  local left = math.floor(x - width * ({ left = 0, center = 0.5, right = 1 })[align])
  text, y = printable(text), math.floor(y)
  graphics.setFont(font(size))
  paint.color(paint.BLACK, (style.alpha or 1) * 0.9)
  for _, offset in ipairs(style.outlined and OUTLINE or SHADOW) do
    graphics.printf(text, left + offset[1], y + offset[2], width, align)
  end
  paint.color(color, style.alpha)
  graphics.printf(text, left, y, width, align)
end

---@param text string
---@param size integer
---@param width number
---@return number height
function paint.text_height(text, size, width)
  local _, lines = font(size):getWrap(printable(text), width)
  return #lines * font(size):getHeight()
end

---@param value any
---@return string
function paint.number(value)
  return type(value) == "number" and ("%.1f"):format(value):gsub("%.0$", "") or tostring(value)
end

---A soft light.
---@param x number
---@param y number
---@param radius number
---@param color arena.Color
---@param alpha number
function paint.glow(x, y, radius, color, alpha)
  if not halo then
    local pixels = love.image.newImageData(128, 128)
    pixels:mapPixel(function(column, row)
      return 1, 1, 1, math.max(0, 1 - math.sqrt((column - 63.5) ^ 2 + (row - 63.5) ^ 2) / 64) ^ 2
    end)
    halo = graphics.newImage(pixels)
  end
  graphics.setBlendMode("add")
  paint.color(color, alpha)
  graphics.draw(halo, x, y, 0, radius / 64, radius / 64, 64, 64)
  graphics.setBlendMode("alpha")
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param edge? arena.Color
function paint.panel(x, y, width, height, edge)
  paint.color(paint.PANEL, 0.94)
  graphics.rectangle("fill", x, y, width, height, 6)
  paint.color(edge or paint.EDGE)
  graphics.setLineWidth(1.5)
  graphics.rectangle("line", x, y, width, height, 6)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param share number
---@param color arena.Color
function paint.bar(x, y, width, height, share, color)
  local filled = width * (share > 0 and math.min(share, 1) or 0)
  paint.color(paint.BLACK)
  graphics.rectangle("fill", x - 1, y - 1, width + 2, height + 2)
  paint.color(color, 1, 0.25)
  graphics.rectangle("fill", x, y, width, height)
  paint.color(color, 1, 0.85)
  graphics.rectangle("fill", x, y, filled, height)
  paint.color(color)
  graphics.rectangle("fill", x, y, filled, height / 2)
end

---Darkens the last `share` of a square, clockwise from the top, like the hand of a clock.
---@param x number Its centre.
---@param y number
---@param half number Half of its side.
---@param share number
---@param alpha number
function paint.sweep(x, y, half, share, alpha)
  graphics.stencil(function()
    graphics.rectangle("fill", x - half, y - half, 2 * half, 2 * half, 5)
  end)
  graphics.setStencilTest("greater", 0)
  paint.color(paint.BLACK, alpha)
  graphics.arc("fill", x, y, half * 2, (1.5 - 2 * share) * math.pi, 1.5 * math.pi, 24)
  graphics.setStencilTest()
end

return paint

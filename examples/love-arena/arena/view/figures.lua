-- Everything that stands on the floor. It is all read afresh from the world on each frame, so
-- nothing here needs to hear of a load, a rewind or a reload.
local buffs = require "arena.view.buffs"
local looks = require "arena.looks"
local paint = require "arena.view.paint"
local shapes = require "arena.view.shapes"

local graphics = love.graphics
local figures = {}

local ICE, EMBER, WARD = looks.color("#8fdcff"), looks.color("#ff8438"), looks.color("#7cf0c5")

---Goes through an entity's casts that are winding up.
---@param world gasket.World
---@param e gasket.Entity
---@param visit fun(params: gasket.Params, progress: number, look: arena.Look)
local function each_wind_up(world, e, visit)
  for _, cast in ipairs(e:casts()) do
    local params = cast.params
    if params.began then
      local progress = math.min(1, (world:time() - params.began) / params.seconds)
      visit(params, progress, looks.of(world, "ability", cast.name))
    end
  end
end

---@param params gasket.Params
---@param progress number
---@param look arena.Look
local function draw_warning(params, progress, look)
  if params.radius then
    paint.color(look.color, 0.12)
    graphics.circle("fill", params.x, params.y, params.radius, 64)
    graphics.circle("fill", params.x, params.y, params.radius * progress, 64)
    paint.color(look.color, 0.8)
    graphics.setLineWidth(2)
    graphics.circle("line", params.x, params.y, params.radius, 64)
  end
end

---An ability with a `shape` drops it on the point that it is aimed at.
---@param params gasket.Params
---@param progress number
---@param look arena.Look
local function draw_falling(params, progress, look)
  if params.radius and shapes[look.shape] then
    local height = 700 * (1 - progress ^ 1.5)
    graphics.push()
    graphics.translate(params.x + height / 2, params.y - height)
    graphics.scale(2.4)
    shapes[look.shape](look, math.pi - math.atan(2))
    graphics.pop()
  end
end

---@param x number
---@param y number
---@param radius number
---@param color arena.Color
---@param sides integer
local function draw_shell(x, y, radius, color, sides)
  paint.color(color, 0.28)
  graphics.circle("fill", x, y, radius, sides)
  paint.color(color, 0.9)
  graphics.setLineWidth(1.5)
  graphics.circle("line", x, y, radius, sides)
end

---@param world gasket.World
---@param e gasket.Entity
---@param body arena.Body
local function draw_figure(world, e, body)
  local look, size = looks.of(world, "archetype", e.archetype), e:get("size")
  local still = look.shape == "missile" or e:has { any = { "State.Frozen", "State.Dead" } }
  local bob = still and 0 or math.sin(world:time() * 8 + e.id) * 1.5
  if e:has("Unit") then
    paint.color(paint.BLACK, 0.5)
    graphics.ellipse("fill", body.x, body.y + size, size * 1.1, size * 0.38)
  end
  if e:has("Unit.Hero") then
    paint.glow(body.x, body.y, 150, look.color, 0.25)
  elseif e:has("State.Burning") then
    paint.glow(body.x, body.y, size * 3.4 + bob * 3, EMBER, 0.75)
  end
  graphics.push()
  graphics.translate(body.x, body.y + bob)
  graphics.scale(size / 10)
  graphics.rotate(e:has("State.Dead") and math.pi / 2 or 0)
  local shape = shapes[look.shape] or shapes.eye
  shape(look, body.angle)
  graphics.pop()
  if e:has("State.Frozen") then
    draw_shell(body.x, body.y, size * 1.5, ICE, 6)
  elseif e:has("State.Warded") then
    draw_shell(body.x, body.y - 3, size * 2, WARD, 40)
  end
end

---@param world gasket.World
---@param e gasket.Entity
---@param body arena.Body
local function draw_labels(world, e, body)
  local size, text = e:get("size"), looks.of(world, "archetype", e.archetype).text
  if text then
    paint.text(e.archetype or "", body.x, body.y + size + 6, 16, paint.WHITE, { align = "center" })
    paint.text(text, body.x, body.y + size + 26, 12, paint.DIM, { align = "center" })
  end
  if not e:has("Unit") then
    return
  end
  local left, top, width = body.x - size - 5, body.y - size * 1.3 - 15, size * 2 + 10
  local hero, share = e:has("Unit.Hero"), e:get("health") / e:get("max_health")
  paint.bar(left, top, width, 4, share, hero and paint.GREEN or paint.RED)
  if not hero then
    buffs.draw_small(world, e, body.x, top - 11)
  end
  each_wind_up(world, e, function(_, progress)
    paint.bar(left, body.y + size + 10, width, 3, progress, paint.GOLD)
  end)
  each_wind_up(world, e, draw_falling)
end

---@param game arena.Game
function figures.draw(game)
  local rows = {}
  for e, body in game:placed() do
    rows[#rows + 1] = { e = e, body = body }
    each_wind_up(game.world, e, draw_warning)
  end
  table.sort(rows, function(a, b)
    return a.body.y < b.body.y
  end)
  for _, draw in ipairs { draw_figure, draw_labels } do
    for _, row in ipairs(rows) do
      draw(game.world, row.e, row.body)
    end
  end
end

return figures

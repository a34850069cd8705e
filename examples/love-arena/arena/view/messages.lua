-- What is written over the game: mistakes in the rules, notices, and why play has stopped.
local paint = require "arena.view.paint"

local messages = {}

local LEFT, TOP, WIDTH = 44, 86, 700
local CENTERED = { align = "center" }
local MOST_LINES, MOST_BYTES = 5, 700

---@param text string
---@return string
local function shorten(text)
  local lines = {}
  for line in text:sub(1, MOST_BYTES):gmatch("[^\n]+") do
    lines[#lines + 1] = line:gsub("\t", "    ")
  end
  local cut = #lines > MOST_LINES or #text > MOST_BYTES
  return table.concat(lines, "\n", 1, math.min(#lines, MOST_LINES)) .. (cut and "\n..." or "")
end

---@param top number
---@param title string
---@param text string
---@param color arena.Color
---@return number bottom
local function draw_box(top, title, text, color)
  text = shorten(text)
  local height = text == "" and 36 or paint.text_height(text, 14, WIDTH - 28) + 44
  paint.panel(LEFT, top, text == "" and 150 or WIDTH, height, color)
  paint.text(title, LEFT + 14, top + 9, 15, color)
  paint.text(text, LEFT + 14, top + 33, 14, paint.WHITE, { width = WIDTH - 28 })
  return top + height + 8
end

---@param app arena.App
local function draw_state(app)
  local hero, x = app.game:hero(), paint.CENTER_X
  if app.rewinding then
    paint.color(paint.BLUE, 0.1)
    love.graphics.rectangle("fill", 0, 0, paint.WIDTH, paint.HEIGHT)
    paint.text("« Rewinding", x, 20, 24, paint.WHITE, CENTERED)
  elseif hero and hero:has("State.Dead") then
    paint.panel(x - 230, 150, 460, 104, paint.RED)
    paint.text("You fell", x, 164, 38, paint.RED, CENTERED)
    paint.text(
      "Hold R to rewind, F9 to load, Enter to start over",
      x,
      218,
      15,
      paint.WHITE,
      CENTERED
    )
  elseif app.paused then
    paint.text("Paused", x, 20, 24, paint.WHITE, CENTERED)
  end
end

---@param app arena.App
function messages.draw(app)
  local top = TOP
  if app.mistake then
    local title = app.game.loaded and "Not reloaded: the old rules are still running"
      or "The game starts when the rules load"
    top = draw_box(top, title, app.mistake, paint.RED)
  end
  if app.fault then
    top = draw_box(top, app.fault.title, app.fault.text, paint.GOLD)
  end
  if app.notice then
    draw_box(top, app.notice.title, app.notice.text, paint.GREEN)
  end
  app.attempt(draw_state, app)
end

return messages

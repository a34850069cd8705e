-- A progress bar on standard error, when that is a terminal.
local platform = require("gasket_cli.base.platform")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")

local WIDTH, REDRAW_SECONDS = 30, 0.1

---@param total number
---@return fun(done: number|nil) show nil wipes the bar
return function(total)
  local started, drawn = platform.now(), -math.huge
  return function(done)
    local now = platform.now()
    if not terminal.is_capable("stderr") or (done and now - drawn < REDRAW_SECONDS) then
      return
    end
    drawn = now
    io.stderr:write("\r\27[K")
    if done then
      local filled = math.floor(WIDTH * done / total)
      local left = text.number(math.ceil((now - started) * (total - done) / done))
      io.stderr:write(
        ("[%s%s] %s/%s, %ss left"):format(
          ("#"):rep(filled),
          ("."):rep(WIDTH - filled),
          text.number(done),
          text.number(total),
          left
        )
      )
    end
  end
end

-- gasket inspect: serves the inspector for a recording, a save or a scenario.
local new_server = require("gasket_cli.inspect.server")
local new_session = require("gasket_cli.inspect.session")
local open = require("gasket_cli.inspect.open")
local output = require("gasket_cli.base.output")
local platform = require("gasket_cli.base.platform")
local site = require("gasket_cli.inspect.site")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local uv = require("luv")

---@param link string
local function open_browser(link)
  local program = os.getenv("BROWSER")
    or platform.is_windows and "explorer"
    or uv.os_uname().sysname == "Darwin" and "open"
    or "xdg-open"
  local child
  child = uv.spawn(program, { args = { link }, detached = true }, function()
    child:close()
  end)
  if not child then
    io.stderr:write(("Cannot start %s; open the link yourself.\n"):format(text.clean(program)))
  end
end

---@param options table
---@return integer exit_code
return function(options)
  -- A rule's print would be heard again at every seek.
  rawset(_G, "print", function() end)
  local inspected = open(options)
  terminal.mistakes("stderr", inspected.warnings, true)
  local session = new_session(inspected, platform.now)
  local server = new_server(options.port or 0, function(request)
    return site(session, request)
  end)
  terminal.print(("Inspecting %s at %s"):format(text.clean(options.file), server.link))
  terminal.print(terminal.paint("dim", "Ctrl-C stops."))
  output.flush()
  if not options.no_open then
    open_browser(server.link)
  end
  server.run(function()
    return session:work()
  end)
  return 0
end

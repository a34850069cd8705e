-- A small HTTP server for one browser on the same machine. It takes GET, and nothing with a body.
local failure = require("gasket_cli.base.failure")
local platform = require("gasket_cli.base.platform")
local uv = require("luv")

---@class gasket_cli.Request
---@field path string after the token and its slash
---@field query table<string, string>

---@alias gasket_cli.Handler fun(request: gasket_cli.Request): integer, string, string

---@class gasket_cli.Server
---@field token string
---@field link string
---@field handle gasket_cli.Handler
local Server = {}
Server.__index = Server

local ADDRESS, BACKLOG, TOKEN_BYTES = "127.0.0.1", 128, 16
local LONGEST_HEAD, PATIENCE_MS, TICK_MS = 65536, 30000, 100

-- A page from elsewhere can point its own name at this address, but cannot take these names.
local HOSTS = { [ADDRESS] = true, localhost = true }

local REASONS = {
  [200] = "OK",
  [202] = "Accepted",
  [400] = "Bad Request",
  [403] = "Forbidden",
  [404] = "Not Found",
  [405] = "Method Not Allowed",
  [431] = "Request Header Fields Too Large",
  [500] = "Internal Server Error",
}

local HEAD = table.concat({
  "HTTP/1.1 %d %s",
  "Content-Type: %s; charset=utf-8",
  "Content-Length: %d",
  "Allow: GET",
  "Connection: close",
  "Cache-Control: no-store",
  "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    .. "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    .. "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy: same-origin",
  "Referrer-Policy: no-referrer",
  "X-Content-Type-Options: nosniff",
  "\r\n",
}, "\r\n")

---@param word string
---@return string
local function unescape(word)
  return (
    word:gsub("%+", " "):gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end)
  )
end

---@param head string
---@return integer status
---@return string type
---@return string body
function Server:answer(head)
  local method, path, search = head:match("^(%u+) (/[^ ?]*)%??([^ ]*) HTTP/1%.[01]\r\n")
  local host = head:lower():match("\r\nhost:[ \t]*([^ \t\r]*)") or ""
  local token, rest = (path or ""):match("^/([^/]*)/(.*)$")
  if not method then
    return 400, "text/plain", "This is not an HTTP request.\n"
  elseif not HOSTS[host:gsub(":%d+$", "")] then
    return 403, "text/plain", "The inspector answers only to 127.0.0.1 and localhost.\n"
  elseif token ~= self.token then
    return 403, "text/plain", "Open the whole link that gasket inspect printed.\n"
  elseif method ~= "GET" then
    return 405, "text/plain", "The inspector takes only GET.\n"
  end
  local query = {}
  for pair in search:gmatch("[^&]+") do
    local name, value = pair:match("^([^=]*)=?(.*)$")
    query[unescape(name)] = unescape(value)
  end
  return self.handle({ path = rest, query = query })
end

---@param client any
function Server:attend(client)
  local received, timer = "", uv.new_timer()
  local function close()
    if not client:is_closing() then
      client:close()
      timer:close()
    end
  end
  local function reply(status, kind, body)
    client:read_stop()
    timer:stop()
    if not client:write({ HEAD:format(status, REASONS[status], kind, #body), body }, close) then
      close()
    end
  end
  timer:start(PATIENCE_MS, 0, close)
  client:read_start(function(_, bytes)
    if not bytes then
      return close()
    end
    received = received .. bytes
    local ending = received:find("\r\n\r\n", 1, true)
    if (ending or #received) > LONGEST_HEAD then
      reply(431, "text/plain", "The request is too long.\n")
    elseif ending then
      reply(self:answer(received:sub(1, ending + 1)))
    end
  end)
end

---Answers requests until Ctrl-C, and between them calls `work`, which says whether it has more.
---@param work fun(): boolean
function Server.run(work)
  local stopped = false
  -- In place of the interpreter's own handler, whose error the rules could catch.
  uv.new_signal():start("sigint", function()
    stopped = true
  end)
  -- A browser that hangs up would otherwise end the process.
  if not platform.is_windows then
    uv.new_signal():start("sigpipe", function() end)
  end
  uv.new_timer():start(TICK_MS, TICK_MS, function() end)
  while not stopped do
    local has_more = work()
    uv.run(has_more and "nowait" or "once")
    -- A request takes one turn to accept and one to read.
    uv.run("nowait")
  end
end

---@param port integer 0 for any that is free
---@param handle gasket_cli.Handler
---@return gasket_cli.Server
return function(port, handle)
  local token = assert(uv.random(TOKEN_BYTES)):gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end)
  local server = setmetatable({ token = token, handle = handle, link = "" }, Server)
  local listener = uv.new_tcp()
  local ok, problem = listener:bind(ADDRESS, port)
  if ok then
    ok, problem = listener:listen(BACKLOG, function()
      local client = uv.new_tcp()
      if listener:accept(client) then
        server:attend(client)
      else
        client:close()
      end
    end)
  end
  if not ok then
    failure.raise(("cannot listen on port %d: %s"):format(port, (problem:gsub("^%u+: ", ""))))
  end
  server.link = ("http://%s:%d/%s/"):format(ADDRESS, listener:getsockname().port, token)
  return server
end

-- Runs a router and servers as child processes, in a temporary folder, for as long as a function.
local Client = require "cluster.client"
local digest = require "digest"
local fiber = require "fiber"
local fio = require "fio"
local popen = require "popen"

---@class cluster.Launch
---@field script string
---@field dir string
---@field password string
---@field router? string Its address.
---@field processes table<string, any>
---@field client cluster.Client
local Launch = {}
Launch.__index = Launch

---Starts "router" or a server, or starts it again, and returns at once.
---@param name string
---@param arguments? string[] For the script, after the folder.
function Launch:spawn(name, arguments)
  arguments = arguments
    or name == "router" and { "router", self.router or "0" }
    or { "server", "0", name, self.router }
  local command = { arg[-1], self.script, self.dir .. "/" .. name }
  for _, argument in ipairs(arguments) do
    table.insert(command, argument)
  end
  local env = rawget(os, "environ")()
  env.CLUSTER_PASSWORD = self.password
  self.processes[name] = assert(popen.new(command, { env = env, stdout = popen.opts.PIPE }))
end

---@param name string
---@return string address
function Launch:await(name)
  local line = self.processes[name]:read { timeout = 120 }
  return line and line:match "%S+" or error(name .. " did not start", 0)
end

---With SIGKILL.
---@param name string
function Launch:kill(name)
  local process = self.processes[name]
  self.processes[name] = nil
  process:kill()
  while process:info().status.state == popen.state.ALIVE do
    fiber.sleep(0.005)
  end
  process:close()
end

---@param script string As start.lua.
---@param servers string[]
---@param body fun(launch: cluster.Launch)
return function(script, servers, body)
  local self = setmetatable({ script = script, dir = fio.tempdir(), processes = {} }, Launch)
  self.password = digest.sha1_hex(digest.urandom(20))
  local ok, failure = xpcall(function()
    self:spawn "router"
    self.router = self:await "router"
    self.client = Client.connect { router = self.router, password = self.password }
    for _, name in ipairs(servers) do
      self:spawn(name)
    end
    for _, name in ipairs(servers) do
      self:await(name)
    end
    body(self)
  end, debug.traceback)
  for name in pairs(self.processes) do
    self:kill(name)
  end
  if ok then
    fio.rmtree(self.dir)
  else
    io.stderr:write(tostring(failure), "\nThe logs are in ", self.dir, "\n")
  end
  os.exit(ok and 0 or 1)
end

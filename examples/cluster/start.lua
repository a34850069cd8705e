-- One process of the cluster. It prints its address when it is ready, and logs to DIR/log.txt.
local USAGE = [[
usage: CLUSTER_PASSWORD=... tarantool start.lua DIR router LISTEN
                                                DIR server LISTEN NAME ROUTER
                                                DIR standby OF]]
package.path = arg[0]:match "^(.-)[^/]*$" .. "?.lua;" .. package.path

local dir, role, password = arg[1], arg[2], os.getenv "CLUSTER_PASSWORD"
if not password or #arg ~= ({ router = 3, server = 5, standby = 3 })[role] then
  io.stderr:write(USAGE, "\n")
  os.exit(2)
end

local options = { dir = dir, password = password, box = { log = dir .. "/log.txt" } }
if role == "standby" then
  options.of = arg[3]
  require("cluster.node").stand_by(options)
  print(options.of)
else
  options.listen, options.name, options.router = arg[3], arg[4], arg[5]
  options.game = require "game"
  print(require("cluster." .. role).start(options))
end
io.stdout:flush()

local check = require "tests.lua.support.check"

describe("the replication example", function()
  local it_with_sockets = pcall(require, "socket") and it or pending

  it_with_sockets("ends with two client processes agreeing with the server", function()
    local lua = os.getenv "GASKET_TEST_LUA" or "lua"
    local process = assert(io.popen(("%q examples/replication/main.lua 2>&1"):format(lua)))
    local output = process:read "*a"
    process:close()
    check.contains(output, "both clients agree with the server")
    assert.is_true(tonumber(output:match "server: the ogre has (%d+)") < 1000, output)
  end)
end)

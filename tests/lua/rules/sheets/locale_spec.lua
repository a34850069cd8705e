local child = require "tests.lua.support.child"

local FIXTURE = "tests/lua/rules/sheets/fixtures/in_locale.lua"

local function in_turkish()
  if child.on_windows then
    return child.lua(FIXTURE, "Turkish_Turkey.1254")
  end
  local pipe = assert(io.popen(([[
    exec 2>&1
    folder=$(mktemp -d)
    LD_PRELOAD= localedef -i tr_TR -f ISO-8859-9 "$folder/host"
    LOCPATH=$folder "$GASKET_TEST_LUA" %s host
    rm -r "$folder"]]):format(FIXTURE)))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

describe("a sheet in a Turkish host, with decimal commas and no lower case for I", function()
  it("reads as it does anywhere", function()
    assert.equal('7\ttrue\ttrue\ttrue\ttag "Red"\nmay be 1.25 or 1250\n', in_turkish())
  end)
end)

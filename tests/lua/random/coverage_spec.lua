-- The random tester of tests/stress must keep up with the API. This goes by names alone.
local page = require "tests.lua.support.page"

local function tester_source()
  local texts = {}
  for name in page.read("tests/stress/CMakeLists.txt"):gmatch "[%w_]+%.c%f[%W]" do
    texts[#texts + 1] = name ~= "invariants.c" and page.read("tests/stress/" .. name) or nil
  end
  return table.concat(texts)
end

describe("the random tester", function()
  local source = tester_source()

  it("makes every call by which a host changes a world", function()
    local calls, unused = 0, {}
    for name in page.read("core/api/inputs.h"):gmatch "X%(%d+, ([%w_]+)" do
      calls = calls + 1
      unused[#unused + 1] = not source:find("gk_" .. name .. "%f[^%w_]") and name or nil
    end
    assert.is_true(calls > 60)
    -- Other calls make these two, for bound fields.
    assert.same({ "poll_before_read", "poll_before_copy" }, unused)
  end)

  it("sets every field of every kind of definition", function()
    local fields, unused = 0, {}
    for member in page.read("core/rules/fields.h"):gmatch '%u+%("[%w_]+", ([%w_.]+),' do
      fields = fields + 1
      unused[#unused + 1] = not source:find("%." .. member .. "%f[^%w_]") and member or nil
    end
    assert.is_true(fields > 100)
    -- A bound field is the host's, and so outside the state that the tester compares.
    assert.same({ "get", "set" }, unused)
  end)
end)

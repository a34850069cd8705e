local cases = require "tests.lua.limits.cases"
local check = require "tests.lua.support.check"
local child = require "tests.lua.support.child"
local page = require "tests.lua.support.page"

local CAPS = { megabytes = 600, seconds = 20 }

describe("a limit", function()
  for index, case in ipairs(cases) do
    it("is kept with a quick, clear refusal: " .. case.title, function()
      check.contains(child.run(CAPS, "tests/lua/limits/reach.lua", index), case.says)
    end)
  end

  it("is in the manual", function()
    local manual = page.read("docs/limits.md"):gsub(",", "")
    for _, case in ipairs(cases) do
      if case.limit then
        assert.matches(("%%D%.0f%%D"):format(case.limit), manual)
      end
    end
  end)
end)

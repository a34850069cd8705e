local check = require "tests.lua.support.check"
local page = require "tests.lua.support.page"

describe("the manual", function()
  local paths = page.list "README.md docs/*.md"

  it("has pages to run", function()
    assert.is_true(#paths > 1)
  end)

  for _, path in ipairs(paths) do
    it("prints what " .. path .. " says it does", function()
      local stated, printed = page.run(path, assert(page.read(path)))
      for place, text in pairs(stated) do
        assert.equal(text, printed[place], place)
      end
    end)
  end
end)

describe("running a page", function()
  local function run(...)
    return page.run("page.md", "```lua\n" .. table.concat({ ... }, "\n```\n```lua\n") .. "\n```")
  end

  it("carries locals from block to block, and notices wrong output", function()
    local stated, printed = run("local half = 2 / 1", "print(half, 2.05) --> 3")
    assert.same({ ["page.md:5"] = "3" }, stated)
    assert.same({ ["page.md:5"] = "2 2.05" }, printed)
  end)

  it("gathers the lines that one statement prints", function()
    local stated, printed = run "local function two() print(1) print(2) end\ntwo() --> 1\n--> 2"
    assert.same({ ["page.md:3"] = "1\n2" }, stated)
    assert.same(stated, printed)
  end)

  it("names the page's line in an error", function()
    check.raises(function()
      run("local x = 1", "error(x .. ' broke')")
    end, "page.md:5: 1 broke")
  end)

  it("compiles rule files that nothing loads", function()
    check.raises(function()
      run "-- rules.lua\neffect 'Burn' {"
    end, "page.md:")
  end)
end)

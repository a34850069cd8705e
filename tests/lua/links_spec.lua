local page = require "tests.lua.support.page"
local uv = require "luv"

local function prose(text)
  return (text:gsub("```.-```", ""))
end

-- The anchors that GitHub gives a page's headings. A repeated heading gets a number.
local function anchors(text)
  local found, uses = {}, {}
  for heading in ("\n" .. prose(text)):gmatch "\n#+ ([^\r\n]+)" do
    local anchor = heading:gsub("Ö", "ö"):gsub("[A-Z]", string.lower)
    anchor = anchor:gsub("[^%w _\128-\255-]", ""):gsub(" ", "-")
    found[uses[anchor] and anchor .. "-" .. uses[anchor] or anchor] = true
    uses[anchor] = (uses[anchor] or 0) + 1
  end
  return found
end

local function links(text)
  return prose(text):gsub("`[^`\n]*`", ""):gmatch "%]%(([^)%s]+)%)"
end

local function broken_links(path, text)
  local broken = {}
  for link in links(text) do
    local file, anchor = link:match "^([^#]*)#?(.*)$"
    local target = file == "" and path or (path:match "^.*/" or "") .. file
    local resolves = link:find "^https://"
      or uv.fs_stat(target) and (anchor == "" or anchors(assert(page.read(target)))[anchor])
    broken[#broken + 1] = not resolves and link or nil
  end
  return broken
end

describe("links", function()
  for _, path in ipairs(page.list "README.md docs/*.md examples/*/README.md") do
    it("in " .. path .. " lead to a file and a heading", function()
      assert.same({}, broken_links(path, assert(page.read(path))))
    end)
  end

  it("in the README reach every page of the manual", function()
    local linked = {}
    for link in links(assert(page.read "README.md")) do
      linked[link] = true
    end
    for _, path in ipairs(page.list "docs/*.md") do
      assert.is_true(linked[path], path)
    end
  end)

  it("are found broken when the file or the heading is missing", function()
    local text = "[a](nowhere.md) [b](effects.md#stacking) [`c`](effects.md#misses) `[d](code)`"
    assert.same({ "nowhere.md", "effects.md#misses" }, broken_links("docs/tools.md", text))
  end)
end)

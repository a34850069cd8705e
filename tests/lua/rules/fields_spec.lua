-- The headers, the core's tables of fields, the core's code and the schema must agree. The schema
-- checks its own notes as it loads.
local files = require("reference.files")
local core = require("gasket.schema.core")
local shapes = require("gasket")._private.native.vocabulary().shapes
local page = require("tests.lua.support.page")

local function without_comments(path)
  return (files.read(path):gsub("/%*.-%*/", ""))
end

local listed = {}
for _, shape in pairs(shapes) do
  for _, field in ipairs(shape) do
    listed[field.member] = true
  end
end

describe("the tables of fields", function()
  it("have a row for every member of a definition and its parts", function()
    local structs = {}
    for _, header in ipairs({ "rules.h", "types.h" }) do
      local text = without_comments("core/include/gasket/" .. header)
      for name, body in text:gmatch("typedef struct ([%w_]+) (%b{})") do
        structs[name] = {}
        local bare = body:gsub("const ", ""):gsub("struct ", "")
        for type, names in bare:gmatch("([%w_]+) ([^;]+);") do
          for member in names:gmatch("[%w_]+") do
            structs[name][member] = type
          end
        end
      end
    end
    local opened = {}
    for path in pairs(listed) do
      opened[path:match("^[^.]*")], opened[path:match("(.*)%.")] = true, true
    end
    local missing, checked = {}, 0
    local function walk(struct, path)
      for member, type in pairs(structs[struct]) do
        local inner = path .. "." .. member
        checked = checked + 1
        if opened[inner] then
          walk(type, inner)
        elseif not listed[inner] and member ~= "defaulted" and inner ~= "gk_filter.source_id" then
          missing[#missing + 1] = inner
        end
      end
    end
    for struct in pairs(structs) do
      if opened[struct] then
        walk(struct, struct)
      end
    end
    assert.same({}, missing)
    assert.is_true(checked > 150)
  end)

  it("have no row that the core never reads", function()
    local used = {}
    for _, path in ipairs(page.list("core/*/*.c core/*/*.h")) do
      for member in page.read(path):gsub("\n *ROW[^\n]*", ""):gmatch("[.>]([%a_][%w_]*)") do
        used[member] = true
      end
    end
    local unread = {}
    for path in pairs(listed) do
      unread[#unread + 1] = not used[path:match("[^.]*$")] and path or nil
    end
    assert.same({}, unread)
  end)

  it("are inherited by archetypes, as far as they are a loadout's", function()
    local text, count = without_comments("core/rules/link_archetype.c"), 0
    for path in pairs(listed) do
      local member = path:match("^gk_archetype_def%.loadout%.([%w_]+)")
      count = count + (member and 1 or 0)
      assert.truthy(not member or text:find("parent%->%a+%." .. member), path)
    end
    assert.is_true(count > 0)
  end)
end)

describe("the schema", function()
  it("refuses to leave a field out, or to describe one that the core lacks", function()
    local ability, level = core.note("name", "Which."), core.note("level", "How high.")
    assert.error_matches(function()
      core.record("gk_grant", "Grant", "A grant.", { ability })
    end, 'no note on "level" of gk_grant')
    assert.error_matches(function()
      core.record("gk_grant", "Grant", "A grant.", { ability, level, core.note("rank", "Which.") })
    end, 'gk_grant has no row for "rank"')
  end)
end)

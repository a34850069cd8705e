-- A world whose files are in a table, so that a spec can edit them and reload.
local assert = require("luassert")
local check = require("tests.lua.support.check")
local worlds = require("tests.lua.support.worlds")

local Project = {}
Project.__index = Project

-- Asserts that a load failed with one line for each list of fragments, and returns the mistakes.
local function failed(expected, report, message, mistakes)
  assert.is_nil(report, "the rules loaded")
  local lines = {}
  for line in message:gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  assert.equal(#expected, #lines, message)
  for index, fragments in ipairs(expected) do
    for _, fragment in ipairs(fragments) do
      check.contains(lines[index], fragment)
    end
  end
  return mistakes
end

-- Loads "rules.lua", and returns the report.
function Project:load()
  return (assert(self.world:load_rules("rules.lua")))
end

function Project:fails(...)
  return failed({ ... }, self.world:load_rules("rules.lua"))
end

function Project:reload()
  return (assert(self.world:reload()))
end

function Project:reload_fails(...)
  return failed({ ... }, self.world:reload())
end

-- Replaces plain text, which must be there, in a file.
function Project:edit(old, new, path)
  local text = self.files[path or "rules.lua"]
  local first, last = text:find(old, 1, true)
  assert(first, "the file lacks " .. old)
  self.files[path or "rules.lua"] = text:sub(1, first - 1) .. new .. text:sub(last + 1)
  return self
end

local project = {}

-- `files` is texts by path, or the text of "rules.lua". Rules can call `host.keep(...)`, which adds
-- its arguments to `kept`.
function project.new(files, options)
  local self = setmetatable({ kept = {} }, Project)
  self.files = type(files) == "string" and { ["rules.lua"] = files } or files
  options = options or {}
  options.host = options.host or {}
  function options.host.keep(...)
    for index = 1, select("#", ...) do
      self.kept[#self.kept + 1] = (select(index, ...))
    end
  end
  function options.read(path)
    return self.files[path], "no such file"
  end
  self.world = worlds.new(nil, options)
  return self
end

function project.loaded(files, options)
  local self = project.new(files, options)
  self:load()
  return self
end

-- What some top-level code returns.
function project.evaluate(code)
  return project.loaded("host.keep((function()\n" .. code .. "\nend)())").kept
end

return project

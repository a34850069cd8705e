-- Writes the schema as annotations for the Lua language server.
local kinds = require("gasket.schema.kinds")
local options = require("gasket.schema.options")
local shapes = require("reference.shapes")

local editor_types = {}

local WIDTH = 100
local HEADING = "---@meta\n\n"
  .. "-- Generated from bindings/lua/gasket/schema by scripts/dev/reference/generate.lua."
  .. "\n-- luacheck: no max comment line length"

---@param name string
---@param shape gasket.Shape
---@return string
local function alias(name, shape)
  local line = ("---@alias gasket.%s %s"):format(name, shapes.expand(shape))
  if #line <= WIDTH then
    return line
  end
  local lines = { "---@alias gasket." .. name }
  for _, option in ipairs(shape.options or {}) do
    lines[#lines + 1] = "---| " .. shapes.type_of(option)
  end
  for _, choice in ipairs(shape.choices or {}) do
    lines[#lines + 1] = ('---| "%s"'):format(choice)
  end
  return table.concat(lines, "\n")
end

---@param shape gasket.Shape
---@return string
local function declaration(shape)
  if not shape.fields then
    return "---" .. shape.doc .. "\n" .. alias(shape.title or "", shape)
  end
  local lines = { "---" .. shape.doc, "---@class gasket." .. shape.title }
  for _, row in ipairs(shapes.rows(shape)) do
    lines[#lines + 1] = "---" .. row.doc
    -- A leading `public` is read as the field's scope.
    local scope = row.key:find "^public%??$" and "public " or ""
    lines[#lines + 1] = ("---@field %s%s %s"):format(scope, row.key, row.type)
  end
  return table.concat(lines, "\n")
end

---@param titled gasket.Shape[]
---@return string[] blocks
local function declarations(titled)
  local blocks = { HEADING }
  for _, shape in ipairs(titled) do
    blocks[#blocks + 1] = declaration(shape)
  end
  return blocks
end

---@param schema gasket.KindSchema
---@return string
local function definer(schema)
  local body, doc = shapes.type_of(schema.body), "---" .. (schema.doc or schema.body.doc) .. "\n"
  if schema.kind == "tags" then
    return doc .. "---@param list " .. body .. "\nfunction tags(list) end"
  elseif schema.kind == "on" then
    return doc
      .. "---@param kind gasket.Notice\n---@param name string\n---@param listener function\n"
      .. "---@overload fun(kind: gasket.Notice, listener: function)\n"
      .. "function on(kind, name, listener) end"
  end
  local subject = schema.subject and shapes.type_of(schema.subject) or "string"
  local fields = schema.body.signature and "fn" or "fields"
  return doc
    .. ("---@param name %s\n---@param %s? %s\n"):format(subject, fields, body)
    .. ("---@return fun(%s: %s)\n"):format(fields, body)
    .. ("function %s(name, %s) end"):format(schema.kind, fields)
end

---@return string
function editor_types.fields()
  return table.concat(declarations(shapes.of_definitions()), "\n\n") .. "\n"
end

---@return string
function editor_types.definers()
  local blocks, names = { HEADING }, {}
  for index, schema in ipairs(kinds.list) do
    names[index] = schema.kind
  end
  blocks[2] = alias("Kind", { form = "choice", choices = names })
  blocks[3] = alias("Notice", kinds.by_name.on.subject)
  for _, schema in ipairs(kinds.list) do
    blocks[#blocks + 1] = definer(schema)
  end
  return table.concat(blocks, "\n\n") .. "\n"
end

---@return string
function editor_types.options()
  local roots = {
    options.world,
    options.rules,
    options.record,
    options.replay,
    options.reload,
    options.archetypes,
    options.rows,
    options.column,
    options.sheet,
  }
  return table.concat(declarations(roots), "\n\n") .. "\n"
end

return editor_types

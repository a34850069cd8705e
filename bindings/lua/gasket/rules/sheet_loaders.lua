-- What load_archetypes, load_curves, load_rows and load_tags do.
local Grid = require "gasket.sheets.grid"
local baked = require "gasket.rules.baked"
local checks = require "gasket.sheets.checks"
local encoding = require "gasket.text.encoding"
local entries = require "gasket.rules.entry"
local option_shapes = require "gasket.schema.options"
local parse_sheet = require("gasket.sheets.layout")
local paths = require "gasket.text.paths"
local read_archetypes = require "gasket.sheets.archetypes"
local read_curves = require "gasket.sheets.curves"
local read_rows = require "gasket.sheets.rows"
local tags = require "gasket.sheets.tags"
local words = require "gasket.text.words"

local REMEDY = 'save it as "CSV UTF-8", or name its encoding, as in { encoding = "windows-1252" }'

---@class gasket.SheetLoader
---@field options gasket.Shape
---@field run fun(load: gasket.Load, source: string|gasket.Grid, path: string, options: any): table?

---@param load gasket.Load
---@param path string
---@return gasket.SheetDefine
local function definer(load, path)
  local list = load.entries
  return function(kind, name, line, fields)
    load:define(entries.new(kind, name, path, line), fields, list)
  end
end

---@param units gasket.Unit[]
---@return gasket.Entry[]
local function attributes_in(units)
  local attributes = {}
  for _, unit in ipairs(units) do
    for _, entry in ipairs(unit.entries) do
      attributes[#attributes + 1] = entry.kind == "attribute" and entry or nil
    end
  end
  return attributes
end

local loaders = {}

---@type table<string, gasket.SheetLoader>
loaders.by_name = {
  load_archetypes = {
    options = option_shapes.archetypes,
    run = function(load, source, path, options)
      local sheet, define =
        load:edited(parse_sheet(source, path, options, load)), definer(load, path)
      -- The attributes may be defined further on, unless a broken file was to define them.
      table.insert(load.afterwards, function(units)
        if sheet and not load.stopped then
          read_archetypes(sheet, define, options, attributes_in(units))
        end
      end)
    end,
  },
  load_curves = {
    options = option_shapes.sheet,
    run = function(load, source, path, options)
      local sheet = load:edited(parse_sheet(source, path, options, load, true))
      if sheet then
        read_curves(sheet, definer(load, path))
      end
    end,
  },
  load_rows = {
    options = option_shapes.rows,
    run = function(load, source, path, options)
      local sheet = load:edited(parse_sheet(source, path, options, load))
      if not sheet then
        return load:give_up()
      end
      local rows, rules = read_rows(sheet, options)
      table.insert(load.last_checks, function(units)
        checks.names(sheet, rules, units)
      end)
      return not sheet.failed and rows or load:give_up()
    end,
  },
  load_tags = {
    options = option_shapes.sheet,
    run = function(load, source, path, options)
      if type(source) == "string" and tags.is_ini(source, path) then
        local list = load.entries
        table.insert(load.afterwards, function(units)
          tags.drop_stale_redirects(list, path, units, load.warnings)
        end)
        return tags.from_ini(source, path, definer(load, path), load.mistakes)
      end
      local sheet = load:edited(parse_sheet(source, path, options, load))
      if sheet then
        tags.from_sheet(sheet, definer(load, path))
      end
    end,
  },
}

---@param load gasket.Load
---@param path string
---@param wanted? string The sheet's name.
---@param file string Where it was asked for.
---@param line? integer
---@return gasket.Grid?
local function read_grid(load, path, wanted, file, line)
  local cells = load.baked and load.baked.sheets[baked.sheet_key(path, wanted)]
  local source = cells or load:bytes(path, file, line)
  if not source then
    return nil
  end
  local read = cells and baked.grid_of or require "gasket.sheets.xlsx.workbook"
  local grid, cause = Grid.attempt(read, source, wanted)
  return grid or load.mistakes:add_fatal(path, nil, cause or "")
end

---@param load gasket.Load
---@param loader gasket.SheetLoader
---@param name string A path, from the entry file's folder unless it is absolute.
---@param options table
---@param file string Where it was asked for.
---@param line? integer
---@return table? rows
function loaders.run(load, loader, name, options, file, line)
  local path, encoded_as, problem =
    paths.join(load.folder, name), encoding.named(options.encoding or "utf-8")
  local is_workbook, source = words.lower(path):find "%.xls[xm]$", nil
  if options.sheet and not is_workbook then
    problem = ("the option `sheet` is for .xlsx workbooks, and %s is not one"):format(
      words.quote(name)
    )
  end
  if problem then
    load.mistakes:add_fatal(file, line, problem)
  elseif is_workbook then
    source = read_grid(load, path, options.sheet, file, line)
  else
    source = load:read(path, file, line, encoded_as, REMEDY)
  end
  if not source then
    return load:give_up()
  end
  return loader.run(load, source, path, options)
end

return loaders

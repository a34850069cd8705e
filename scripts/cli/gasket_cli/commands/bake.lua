-- gasket bake: rules and their sheets as one file, for shipping.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local gasket = require("gasket")
local load_host = require("gasket_cli.scenario.host")
local rules = require("gasket_cli.base.rules")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local writing = require("gasket_cli.base.writing")

local private = rawget(gasket, "_private")
local baked = private.baked

---@type gasket_cli.FileKind
local BAKED = { noun = "baked rule file", recognises = baked.is }

---@param options table
---@return integer exit_code
return function(options)
  writing.check(options.output, BAKED)
  local sources, workbooks = files.sources(), {}
  if baked.is(files.must_read(options.rules, sources.read)) then
    failure.raise("these rules are baked already; bake the originals", options.rules)
  end
  local world = gasket.world({ read = sources.read, host = load_host(options.host) })
  local contents = { entry = options.rules, files = {}, sheets = {} }
  private.set_editor(world, {
    definition = function(_, _, body)
      return body
    end,
    sheet = function(sheet)
      if sheet.grid then
        workbooks[sheet.path] = true
        contents.sheets[baked.sheet_key(sheet.path, sheet.options.sheet)] =
          baked.cells_of(sheet.grid)
      end
    end,
  })
  terminal.mistakes("stderr", rules.load(world, options.rules), true)
  local paths = world:rule_files()
  for _, path in ipairs(paths) do
    contents.files[path] = not workbooks[path] and sources.texts[path] or nil
  end
  local content = baked.write(contents)
  if #content > private.MOST_FILE_BYTES then
    failure.raise("baked, these rules would be past the size limit of a rule file", options.rules)
  end
  writing.write(options.output, BAKED, content)
  terminal.print(
    text.clean(("Baked %s into %s."):format(text.count(#paths, "file"), options.output))
  )
  return 0
end

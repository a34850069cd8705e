-- gasket new: starts a project.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local json = require("gasket_cli.base.json")
local starter = require("gasket_cli.scenario.starter")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local uv = require("luv")
local writing = require("gasket_cli.base.writing")

---@type gasket_cli.FileKind
local STARTER = {
  noun = "new project's file",
  recognises = function()
    return false
  end,
}

---@param arg table the interpreter's
---@return string|nil folder of the editor types: an install's, a checkout's or a rock's
local function find_types(arg)
  local own = disk.with_slashes(debug.getinfo(1, "S").source):match("^@(.*)/commands/") or "."
  local rock = disk.split(arg[0]) .. "../bindings/types"
  for _, folder in ipairs({ own .. "/../types", own .. "/../../../bindings/types", rock }) do
    if disk.kind(folder .. "/scenario.lua") == "file" then
      return uv.fs_realpath(folder)
    end
  end
  return nil
end

---@param options table
---@param arg table
---@return integer exit_code
return function(options, arg)
  if options.folder == "" then
    failure.usage("the folder needs a name")
  end
  local folder, types = disk.as_folder(options.folder), find_types(arg)
  local settings = json.encode({ ["workspace.library"] = { types } }) .. "\n"
  local files = { { name = ".luarc.json", about = "completion in your editor", text = settings } }
  for index, file in ipairs(starter) do
    table.insert(files, index, file)
  end
  for _, file in ipairs(files) do
    if uv.fs_lstat(folder .. file.name) then
      failure.raise("it is already there, so nothing was written", folder .. file.name)
    end
  end
  local cause = disk.make_folder(folder)
  if cause then
    failure.raise("cannot make the folder: " .. cause, options.folder)
  end
  local rows = { { "file", "holds" } }
  for index, file in ipairs(files) do
    writing.write(folder .. file.name, STARTER, file.text)
    rows[index + 1] = { file.name, file.about }
  end
  terminal.print(("Started a project in %s."):format(text.clean(options.folder)))
  terminal.table("ll", rows)
  terminal.print("From that folder, try: gasket run scenario.lua --why")
  if not types then
    local message = "cannot find Gasket's editor types; add their folder to workspace.library"
    terminal.mistakes("stderr", { { file = folder .. ".luarc.json", message = message } }, true)
  end
  return 0
end

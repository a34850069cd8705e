-- One load: runs rule files and collects their definitions and mistakes. It changes no world.
local absent_globals = require "gasket.sandbox.absent"
local Mistakes = require "gasket.rules.mistakes"
local baked = require "gasket.rules.baked"
local compile = require "gasket.sandbox.compile"
local encoding = require "gasket.text.encoding"
local entries = require "gasket.rules.entry"
local native = require "gasket.native"
local places = require "gasket.rules.places"
local seal = require "gasket.sandbox.seal"
local sessions = require "gasket.rules.session"
local load_records = require "gasket.rules.load_record"
local words = require "gasket.text.words"

---@class gasket.Load
---@field world gasket.World
---@field session gasket.Session
---@field mistakes gasket.Mistakes
---@field warnings gasket.Mistakes
---@field skipped gasket.Mistakes The rows of sheets that are switched off.
---@field folder string Where the running entry file is, with its closing slash.
---@field entries gasket.Entry[] Those of the running entry file and of what it loads.
---@field shared any[] The functions and data in the entries.
---@field unfinished table<gasket.Entry, boolean> Those that have a name and no body yet.
---@field afterwards function[] Work that needs every definition; each gets them all.
---@field last_checks function[] Like those, after them, if no definition may be missing.
---@field baked? gasket.Baked What the running entry file holds, if it is baked.
---@field reads table<string, integer> How often each file has been asked for.
---@field writes gasket.Writes
---@field installed boolean Whether the world has taken its definitions.
---@field stopped? boolean Whether a Lua file failed to run to its end.
---@field private state gasket.RuleState
---@field private chain string[] The files that are running, outermost first.
---@field private unset table<string, gasket.Mistake> The first read of each global that was nil.
---@field private stand_ins integer How many empty tables have stood in for files that failed.
local Load = {}
Load.__index = Load

local MOST_READS = 1000
local LONGEST_CHAIN = 50

---@param world gasket.World
---@param state gasket.RuleState
---@param session gasket.Session
---@return gasket.Load
function Load.new(world, state, session)
  local self = setmetatable({ world = world, state = state, session = session }, Load)
  self.mistakes, self.warnings = Mistakes.new(session.scripts), Mistakes.new()
  self.skipped, self.installed = Mistakes.new(), false
  self.shared, self.afterwards, self.last_checks, self.reads = {}, {}, {}, {}
  self.writes = { names = {}, tables = {}, files = {}, asked = {} }
  self.chain, self.unset, self.unfinished, self.stand_ins = {}, {}, {}, 0
  return self
end

---The rule-file code that is running.
---@return string file
---@return integer? line
function Load:place()
  local file, line = places.running(self.session.scripts)
  return file or self.chain[#self.chain], line
end

---Checks a definition and keeps it.
---@param entry gasket.Entry
---@param body any
---@param list gasket.Entry[]
function Load:define(entry, body, list)
  if self.state.editor then
    body = self.state.editor.definition(entry.kind, entry.name, body)
  end
  if entries.fill(entry, body, self.mistakes, self.shared) then
    list[#list + 1] = entry
  end
end

---@param sheet gasket.Sheet?
---@return gasket.Sheet?
function Load:edited(sheet)
  if sheet and self.state.editor then
    self.state.editor.sheet(sheet)
  end
  return sheet
end

---What a rule file goes on with when a file that it asked for has failed, so that one load finds
---the mistakes of every file.
---@return table
function Load:give_up()
  self.stand_ins = self.stand_ins + 1
  return {}
end

---@param text? string
---@return boolean
local function is_blank(text)
  return not (text and text:find "[^ \t-\r]")
end

---A file's bytes. If there are none to be had, the mistake is noted.
---@param path string
---@param file? string Where it was asked for.
---@param line? integer
---@return string?
function Load:bytes(path, file, line)
  self.writes.files[path] = self.writes.files[path] or sessions.file(self.session, path)
  self.reads[path] = (self.reads[path] or 0) + 1
  if self.reads[path] > MOST_READS then
    error(("%s is loaded more than %d times"):format(words.quote(path), MOST_READS), 0)
  end
  local unit = self.session.units[path]
  ---@type string|false|nil, string?
  local bytes, problem = unit and unit.source or self.session.bytes[path], nil
  if self.baked then
    bytes, problem = self.baked.files[path], "it was not loaded when the rules were baked"
  elseif not bytes then
    bytes, problem = self.state.read(path)
    self.session.bytes[path] = bytes or false
  end
  if not bytes then
    local what = file and '"' .. path .. '"' or "the file"
    return self.mistakes:add_fatal(file or path, line, ("cannot read %s: %s"):format(what, problem))
  end
  return bytes
end

---A file's text. If there is none to be had, the mistake is noted.
---@param path string
---@param file? string Where it was asked for.
---@param line? integer
---@param encoded_as? string The encoding of a file that has no byte-order mark.
---@param remedy? string What to do about a file in another.
---@return string?
function Load:read(path, file, line, encoded_as, remedy)
  local bytes = self:bytes(path, file, line)
  if not bytes then
    return nil
  end
  local text, damage, at = encoding.decode(bytes, encoded_as, remedy)
  local running = self.state.session
  local before = running and (running.scripts[path] or running.bytes[path])
  if text and before and is_blank(text) and not is_blank(encoding.decode(before, encoded_as)) then
    text, damage =
      nil, "the file is empty, perhaps half-written (if it is meant to be, leave a comment in it)"
  end
  return text or self.mistakes:add_fatal(path, at, damage or "")
end

---Notes an error that stopped a file.
---@private
---@param problem any
---@param path string
---@param line? integer
function Load:add_error(problem, path, line)
  local message = type(problem) == "string" and problem or "raised " .. words.describe(problem)
  message = message:gsub("^%[gasket%][%w._]*:%d+: ", "")
  local file, at, cause =
    places.of_error(message:gsub("\nstack traceback:.*", ""), self.session.scripts, path)
  local global = cause:match "global '([%w_]+)'"
  if global and rawget(self.session.environment, global) == nil then
    local absent = absent_globals[global] and " (rule files have no " .. global .. ")"
    cause = cause .. (absent or words.suggest(words.nearest(global, self.session.environment)))
  end
  self.mistakes:add_fatal(file or path, at or line, cause)
end

---@private
---@param path string
---@param file? string
---@param line? integer
---@return function?
function Load:compile(path, file, line)
  local text = self:read(path, file, line)
  if not text then
    return nil
  end
  local session, running = self.session, self.state.session
  local known = running and running.scripts[path] == text and running.code[path] or nil
  session.scripts[path] = text
  local chunk, code = compile.rules(text, path, session.environment, self.state.runtime, known)
  session.code[path] = chunk and code
  return chunk or self:add_error(code, path)
end

---@private
---@param path string
---@param chunk function
---@param name string
---@return boolean ok
---@return any result
function Load:execute(path, chunk, name)
  local stand_ins, file, line = self.stand_ins, nil, nil
  self.chain[#self.chain + 1] = path
  local ok, result = xpcall(function()
    return (chunk(name))
  end, function(problem)
    file, line = places.running(self.session.scripts)
    return problem
  end)
  if not ok and native.must_propagate(self.world) then
    error(result, 0)
  end
  self.chain[#self.chain] = nil
  -- An error after that most likely comes of using a stand-in.
  if not ok and stand_ins == self.stand_ins then
    native.unguarded(self.world, self.add_error, self, result, file or path, line)
  end
  return ok, result
end

---@private
---@param path string
---@return string? problem
function Load:check_chain(path)
  for index, running in ipairs(self.chain) do
    if running == path then
      return ("require cycle: %s -> %s"):format(table.concat(self.chain, " -> ", index), path)
    end
  end
  return self.chain[LONGEST_CHAIN]
    and ("require goes more than %d files deep"):format(LONGEST_CHAIN)
end

---Runs a file, unless it has run.
---@param path string
---@param name string
---@param file? string Where it was asked for.
---@param line? integer
---@return any
function Load:require(path, name, file, line)
  local modules = self.session.modules
  if modules[path] ~= nil then
    return modules[path]
  end
  local problem, ok, result = self:check_chain(path), false, nil
  if problem then
    self.mistakes:add_fatal(file or path, line, problem)
  elseif not self.reads[path] then
    local chunk = native.unguarded(self.world, self.compile, self, path, file, line)
    if chunk then
      ok, result = self:execute(path, chunk, name)
    end
  end
  if not ok then
    self.stopped = true
    return self:give_up()
  end
  modules[path] = result == nil or result
  return modules[path]
end

---A misspelt constant is nil, and a field that is nil looks as if it had never been written.
---@private
function Load:warn_of_unset_globals()
  local environment = self.session.environment
  for name, read in pairs(self.unset) do
    if rawget(environment, name) == nil then
      local hint = words.suggest(words.nearest(name, environment))
      self.warnings:add(
        read.file,
        read.line,
        ("the global %s is nil%s"):format(words.quote(name), hint)
      )
    end
  end
end

---The file to run for an entry file: itself, or if it is baked, the one that it was made from.
---@private
---@param path string
---@return string?
function Load:open(path)
  if self.reads[path] or self.session.modules[path] ~= nil then
    return path
  end
  local bytes = self:bytes(path)
  self.reads[path] = nil
  if not (bytes and baked.is(bytes)) then
    return bytes and path
  end
  local rules, problem = baked.read(bytes)
  self.baked = rules
  for file, content in pairs(rules and rules.files or {}) do
    local running = self.session.scripts[file]
    if running and running ~= encoding.decode(content) then
      local clash = "it holds %s, and another file has been loaded by that path"
      self.mistakes:add_fatal(path, nil, clash:format(words.quote(file)))
    end
  end
  return rules and rules.entry or self.mistakes:add_fatal(path, nil, problem or "")
end

---@private
---@param unit gasket.Unit
function Load:run_unit(unit)
  self.baked = nil
  local path = self:open(unit.path --[[@as string]])
  if not path then
    self.stopped = true
    return
  end
  self.folder, self.entries, self.chain = path:match "^.*[/\\]" or "", unit.entries, {}
  local runtime, outer = self.state.runtime, self.state.runtime.loading
  runtime.loading = self.writes
  local called, ok, problem = pcall(native.run_rules, self.world, self.require, self, path, path)
  runtime.loading = outer
  if not called then
    error(ok, 0)
  end
  if not ok then
    self.stopped = true
    self:add_error(problem, self.chain[#self.chain] or path)
  end
  for entry in pairs(self.unfinished) do
    -- An error among its fields also leaves a definition without them.
    if not self.mistakes.incomplete then
      self.mistakes:add_in(entry, "nothing follows the name (is the file half-written?)")
      unit.entries[#unit.entries + 1] = entries.fill(entry, nil, Mistakes.new()) and entry or nil
    end
  end
  self.unfinished = {}
end

---Runs entry files, filling in each one's `entries`.
---@param units gasket.Unit[] Every unit of the world to be.
---@param fresh gasket.Unit[] Those to run.
function Load:run(units, fresh)
  local session = self.session
  for _, unit in ipairs(fresh) do
    session.units[unit.path] = unit
  end
  local watcher = {}
  function watcher.__index(_, name)
    if type(name) == "string" and not absent_globals[name] and not self.unset[name] then
      local file, line = self:place()
      self.unset[name] = { file = file, line = line, message = name }
    end
  end
  if not getmetatable(session.environment) then
    setmetatable(session.environment, watcher)
  end
  session.load = self
  for _, unit in ipairs(fresh) do
    self:run_unit(unit)
  end
  session.load = nil
  if getmetatable(session.environment) == watcher then
    setmetatable(session.environment, nil)
  end
  self:warn_of_unset_globals()
  for _, work in ipairs(self.afterwards) do
    work(units)
  end
  for _, check in ipairs(self.mistakes.incomplete and {} or self.last_checks) do
    check(units)
  end
  seal(self.state.runtime, load_records.update(session, self.writes, self.shared))
  for _, unit in ipairs(fresh) do
    for _, entry in ipairs(unit.entries) do
      entry.load_record = session.load_record
    end
  end
end

return Load

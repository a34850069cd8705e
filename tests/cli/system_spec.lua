-- The command's dealings with the operating system. No shell is used, so this runs on Windows too.
local contains = require("tests.lua.support.check").contains
local dkjson = require "dkjson"
local uv = require "luv"

local COMMAND = assert(uv.fs_realpath(uv.os_getenv "GASKET_COMMAND"))
local SLASH = package.config:sub(1, 1)
-- No code page has all of these letters, and a shell would misread the rest.
local GAME = "Zoë's Игра 水 & %PATH%"

local top

local function native(path)
  return (path:gsub("/", SLASH))
end

local function read(path)
  local file = assert(uv.fs_open(top .. "/" .. path, "r", 0))
  local content = assert(uv.fs_read(file, uv.fs_fstat(file).size))
  uv.fs_close(file)
  return content
end

local function write(path, content)
  local file = assert(uv.fs_open(top .. "/" .. path, "w", tonumber("644", 8)))
  assert(uv.fs_write(file, content))
  uv.fs_close(file)
end

local function names_in(folder)
  local names = {}
  for name in uv.fs_scandir_next, assert(uv.fs_scandir(folder)) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

local function remove(path)
  if uv.fs_lstat(path).type ~= "directory" then
    return assert(uv.fs_unlink(path))
  end
  for _, name in ipairs(names_in(path)) do
    remove(path .. "/" .. name)
  end
  assert(uv.fs_rmdir(path))
end

local function await(is_done, what)
  for _ = 1, 6000 do
    uv.run "nowait"
    if is_done() then
      return
    end
    uv.sleep(10)
  end
  error(("gave up waiting for %s in\n%s"):format(what, read "printed"), 2)
end

local function await_text(pattern)
  await(function()
    return read("printed"):find(pattern)
  end, pattern)
  return read("printed"):match(pattern)
end

-- Starts the command. Returns a function that waits for its exit code, and one that ends it.
local function start(arguments)
  local printed, code, process = assert(uv.fs_open(top .. "/printed", "w", tonumber("644", 8)))
  local options = { args = arguments, cwd = top, stdio = { nil, printed, printed } }
  process = assert(uv.spawn(COMMAND, options, function(status)
    code = status
    process:close()
  end))
  uv.fs_close(printed)
  local function finish()
    await(function()
      return code
    end, "its end")
    return code
  end
  return finish, function()
    return code or process:kill "sigkill" and finish()
  end
end

local function gasket(code, ...)
  assert.equal(code, start { ... }(), read "printed")
  return read "printed"
end

describe("in a folder with spaces and foreign letters, the command", function()
  local scenario = native(GAME .. "/scenario.lua")

  before_each(function()
    top = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. SLASH .. "gasket-XXXXXX"))
    gasket(0, "new", GAME)
  end)
  after_each(function()
    remove(top)
  end)

  it("starts a project, and finds the editor types", function()
    local made = { ".luarc.json", "rules.lua", "scenario.lua", "spells.csv" }
    assert.same(made, names_in(top .. "/" .. GAME))
    local types = dkjson.decode(read(GAME .. "/.luarc.json"))["workspace.library"][1]
    assert.is_table(uv.fs_stat(types .. "/scenario.lua"))
    contains(gasket(1, "new", native(GAME .. "/")), "it is already there")
    gasket(0, "new", native(top .. "/é/deeper/"))
    assert.same(made, names_in(top .. "/é/deeper"))
  end)

  it("plays the same fight from a relative path and an absolute one", function()
    local log = gasket(0, "run", scenario)
    contains(log, "wins after")
    assert.not_matches("\r", log)
    assert.equal(log, gasket(0, "run", top .. SLASH .. scenario))
    local absolute = ("%q"):format(native(top .. "/" .. GAME .. "/rules.lua")):gsub("%%", "%%%%")
    assert(uv.fs_mkdir(top .. "/apart", tonumber("755", 8)))
    write("apart/é.lua", (read(scenario):gsub('"rules%.lua"', absolute)))
    assert.equal(log, gasket(0, "run", native "apart/é.lua"))
  end)

  it("names a missing file or a folder as it was typed", function()
    contains(gasket(1, "run", "нет.lua"), "нет.lua: cannot read it: No such file")
    contains(gasket(1, "run", GAME), GAME .. ": cannot read it: Is a directory")
  end)

  it("gets the same figures from workers as by itself", function()
    for _, words in ipairs { { "sim" }, { "sim", "--sweep=spells.csv:Slash.scale=1,2" } } do
      local function figures(jobs)
        return gasket(0, words[1], scenario, "--runs=17", "--json", "--jobs=" .. jobs, words[2])
      end
      local alone = figures(1)
      assert.is_table((dkjson.decode(alone)))
      assert.equal(alone, figures(3))
    end
  end)

  it("finds the scenarios under a folder, but none that is hidden", function()
    gasket(0, "new", native(GAME .. "/é"))
    gasket(0, "new", native(GAME .. "/.old"))
    start { "test", native(GAME .. "/"), "--runs=2", "--json" }()
    local found = {}
    for index, suite in ipairs(dkjson.decode(read "printed").scenarios) do
      found[index] = suite.file
    end
    assert.same({ GAME .. "/scenario.lua", GAME .. "/é/scenario.lua" }, found)
  end)

  it("replaces a report, and leaves no draft", function()
    local report = native(GAME .. "/отчёт.html")
    gasket(0, "run", scenario, "-q", "--seed=1", "--report", report)
    local first = read(report)
    gasket(0, "run", scenario, "-q", "--seed=2", "--report", report)
    assert.matches("^<!doctype.*</html>\n$", read(report))
    assert.not_equal(first, read(report))
    assert.equal(5, #names_in(top .. "/" .. GAME))
    contains(gasket(1, "run", scenario, "--report", scenario), "will not write a report")
    contains(gasket(1, "run", scenario, "--report", native "none/a.html"), "no such folder")
  end)

  it("records a fight, and replays it under edited rules", function()
    gasket(0, "run", scenario, "-q", "--record", "бой.gkr")
    gasket(0, "replay", "бой.gkr")
    write(GAME .. "/spells.csv", (read(GAME .. "/spells.csv"):gsub("Claw,enemy,1", "Claw,enemy,9")))
    start { "replay", "бой.gkr", "--rules", native(GAME .. "/") }()
    contains(read "printed", GAME .. "/spells.csv")
  end)

  it("plays again when a watched file changes", function()
    local _, stop = start { "run", scenario, "-q", "--watch" }
    finally(stop)
    await_text "Party wins.*Watching 3 files"
    write(GAME .. "/spells.csv", (read(GAME .. "/spells.csv"):gsub("Claw,enemy,1", "Claw,enemy,9")))
    contains(await_text "\n([^\n]*) changed%..*Dragon wins.*Watching", "水 & %PATH%")
  end)

  it("serves the inspector", function()
    local _, stop = start { "inspect", scenario, "--no-open" }
    finally(stop)
    local port, token = await_text "http://127%.0%.0%.1:(%d+)/(%x+)/"
    for path, expected in pairs { [""] = "<!doctype", ["api/status"] = "application/json" } do
      local client, answer, has_ended = uv.new_tcp(), "", false
      client:connect("127.0.0.1", tonumber(port), function()
        client:write(
          ("GET /%s/%s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\n\r\n"):format(token, path, port)
        )
        client:read_start(function(_, bytes)
          answer, has_ended = answer .. (bytes or ""), not bytes
        end)
      end)
      await(function()
        return has_ended
      end, "an answer")
      client:close()
      assert.matches("^HTTP/1.1 200", answer)
      contains(answer, expected)
    end
  end)
end)

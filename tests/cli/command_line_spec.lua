local arena = require "tests.cli.support.arena"
local contains = require("tests.lua.support.check").contains
local desk = require "tests.cli.support.desk"

describe("the command line", function()
  before_each(desk.open)
  after_each(desk.close)

  it("prints the module's version", function()
    assert.equal("gasket " .. require("gasket").version .. "\n", (desk.run(0, "--version")))
  end)

  it("has help for every command", function()
    local overview = desk.run(0, "--help")
    for _, command in ipairs { "run", "check", "play", "sim", "merge" } do
      contains(overview, "   " .. command .. " ")
      contains(desk.run(0, command .. " --help"), "Usage: gasket " .. command)
    end
  end)

  for arguments, complaint in pairs {
    [""] = "a command is required",
    ["rnu x.lua"] = "Did you mean 'run'?",
    ["run"] = "missing argument",
    ["run x.lua --seeed 1"] = "Did you mean '--seed'?",
    ["run x.lua --seed 1.5"] = "--seed must be a whole number",
    ["run x.lua --seed 99999999999999999999"] = "--seed must be a whole number",
    ["sim x.lua --runs 0"] = "--runs must be a whole number from 1",
    ["sim x.lua --jobs 1000"] = "--jobs must be a whole number from 1 to 256",
    ["sim x.lua --seeds 9..3"] = "--seeds must be a rising range",
    ["sim x.lua --seeds 1..3 --runs 2"] = "can not be used together",
    ["sim scenario.lua --seed 4294967295 --runs 2"] = "the last seed would be past",
  } do
    it("exits with 2 for: gasket " .. arguments, function()
      arena.write(arena.ONE_SIDED)
      local out, err = desk.run(2, arguments)
      assert.equal("", out)
      contains(err, complaint)
    end)
  end

  for _, command in ipairs { "run", "check", "play", "sim", "merge" } do
    it("names a missing file or a folder given to " .. command, function()
      contains(
        table.concat { desk.run(1, command .. " absent.lua") },
        "absent.lua: cannot read it: No such file"
      )
      contains(table.concat { desk.run(1, command .. " .") }, ".: cannot read it: Is a directory")
    end)
  end

  it("takes no library from the current folder", function()
    arena.write(arena.ONE_SIDED)
    for _, library in ipairs { "luv", "argparse", "dkjson", "readline", "gasket" } do
      desk.write { [library .. ".lua"] = 'io.stderr:write("loaded ", ..., "\\n")' }
    end
    assert.equal("", select(2, desk.run(0, "run scenario.lua")))
  end)

  for _, arguments in ipairs {
    "run scenario.lua",
    "run scenario.lua --json",
    "sim scenario.lua --runs 2",
  } do
    it("fails when the disk is full for: gasket " .. arguments, function()
      arena.write(arena.ONE_SIDED)
      assert.equal(
        "gasket: cannot write the output: No space left on device\n1",
        desk.sh("gasket " .. arguments .. " 2>&1 >/dev/full; echo $?")
      )
    end)
  end

  it("finds the rules beside the scenario, whatever the folder is called", function()
    arena.write(arena.ONE_SIDED)
    desk.sh [[mkdir 'a $b'\''c' && mv *.lua 'a $b'\''c']]
    local figures = desk.json(0, "sim --runs 20 --jobs 2 " .. desk.quote "a $b'c/scenario.lua")
    assert.equal(20, figures.versions[1].teams[1].wins)
  end)
end)

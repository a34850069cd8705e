-- Runs the console blocks of the manual's pages on the command. A line "..." stands for any lines.
local desk = require "tests.cli.support.desk"

local function read_page(path)
  local file = assert(io.open(path, "rb"))
  local page = file:read "*a"
  file:close()
  return page
end

local function commands_of(page)
  local commands = {}
  for block in page:gmatch "```console\n(.-)```" do
    for line in block:gmatch "(.-)\n" do
      local last = commands[#commands]
      if line:find "^%$ " then
        commands[#commands + 1] = { line = line:sub(3), input = "", output = "" }
      else
        local typed = line:match "^[%d.]+s> (.*)"
        last.input = last.input .. (typed and typed .. "\n" or "")
        last.output = last.output .. line .. "\n"
      end
    end
  end
  return commands
end

local function as_pattern(output)
  return "^" .. ("\n" .. output):gsub("%p", "%%%0"):gsub("\n%%%.%%%.%%%.\n", "\n.*") .. "$"
end

describe("the manual", function()
  before_each(desk.open)
  after_each(desk.close)

  for _, path in ipairs {
    "docs/tutorial.md",
    "docs/tools.md",
    "docs/scenarios.md",
    "docs/fights.md",
    "docs/balance-tutorial.md",
    "docs/replays.md",
    "docs/balance.md",
    "docs/expectations.md",
  } do
    it("shows in " .. path .. " what the commands really print", function()
      local page = read_page(path)
      desk.sh(
        "mkdir examples && cp -r " .. desk.quote(desk.ROOT .. "/examples/duel") .. " examples"
      )
      if path == "docs/balance-tutorial.md" then
        desk.sh("cp " .. desk.quote(desk.ROOT .. "/examples/raid") .. "/* .")
      end
      for source, name in page:gmatch "```lua\n(%-%- (%S+)\n.-)```" do
        desk.write { [name] = source }
      end
      for name, sheet in page:gmatch "```csv (%S+)\n(.-)```" do
        desk.write { [name] = sheet }
      end
      local commands = commands_of(page)
      assert.equal(select(2, page:gsub("\n%$ ", "")), #commands)
      assert.is_true(#commands > 0)
      for _, command in ipairs(commands) do
        desk.write { stdin = command.input }
        desk.sh("(" .. command.line .. ") <stdin >stdout 2>&1")
        local output = desk.read "stdout"
        assert(
          ("\n" .. output):find(as_pattern(command.output)),
          command.line .. " printed\n" .. output
        )
      end
    end)
  end
end)

-- Runs the code of one page of the manual.
--
-- A `lua` block that starts with `-- name.lua`, or a block fenced as `csv name.csv`, is a file that
-- the page's worlds can read from then on. A block fenced as `lua skip` is only compiled. The other
-- `lua` blocks are one program, in which `--> text` states what its line prints.
local gasket = require "gasket"
local worlds = require "tests.lua.support.worlds"

local page = {}

local function compile(code, name, environment)
  if setfenv then
    local chunk = assert(loadstring(code, name))
    return setfenv(chunk, environment or {})
  end
  return assert(load(code, name, "t", environment))
end

-- The paths that match some patterns, in which * stands for any part of a name.
function page.list(patterns)
  local uv, paths = require "luv", {}
  local function match(folder, rest)
    local step, after = rest:match "^([^/]+)/?(.*)$"
    local pattern = "^" .. step:gsub("[.-]", "%%%0"):gsub("%*", ".*") .. "$"
    local listing = uv.fs_scandir("./" .. folder)
    for name in listing and uv.fs_scandir_next or next, listing or {} do
      if name:find(pattern) and after == "" then
        paths[#paths + 1] = folder .. name
      elseif name:find(pattern) then
        match(folder .. name .. "/", after)
      end
    end
  end
  for pattern in patterns:gmatch "%S+" do
    match("", pattern)
  end
  table.sort(paths)
  assert(paths[1], "nothing matches " .. patterns)
  return paths
end

function page.read(path)
  local file, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local text = file:read "*a"
  file:close()
  return text
end

local function find_blocks(text)
  local blocks, block, number = {}, nil, 0
  for line in (text .. "\n"):gmatch "(.-)\r?\n" do
    number = number + 1
    local language, label = line:match "^%s*```(%S*)%s*(%S*)"
    if block and language then
      blocks[#blocks + 1], block = block, nil
    elseif block then
      block[#block + 1] = line
    elseif language then
      block = { language = language, label = label, fence = number }
    end
  end
  assert(not block, "a code block is never closed")
  return blocks
end

local function file_name(block)
  if block.language == "lua" then
    return (block[1] or ""):match "^%-%- (%S+%.lua)%f[%W]"
  end
  return block.label:match "^%S+%.%a+$"
end

-- Puts a host block's lines where they stand on the page, so that errors name the page's lines.
local function add_host_block(program, block)
  local printing
  for index, line in ipairs(block) do
    local number = block.fence + index
    local code, output = line:match "^(.-)%-%->(.*)$"
    program.lines[number] = line
    if code and code:find "%S" then
      printing = { output }
      program.expected[number] = printing
    elseif code then
      assert(printing, ("line %d: the arrow follows no line that prints"):format(number))
      printing[#printing + 1] = output
    else
      printing = nil
    end
  end
end

local function assemble(path, blocks)
  local program = { lines = {}, expected = {} }
  for index, block in ipairs(blocks) do
    for number = #program.lines + 1, block.fence + #block do
      program.lines[number] = ""
    end
    block.name, block.text = file_name(block), table.concat(block, "\n") .. "\n"
    if block.language == "lua" then
      compile(("\n"):rep(block.fence) .. block.text, "@" .. path)
    end
    if block.name then
      program.lines[block.fence] = ("write_block(%d);"):format(index)
    elseif block.language == "lua" and block.label ~= "skip" then
      add_host_block(program, block)
    end
  end
  program.code = table.concat(program.lines, "\n")
  return program
end

-- The library as a page sees it: its worlds read the page's files, and must report no error
-- unless the page listens for errors itself.
local function library_for(files, hears_errors)
  local function read(path)
    local text = files[(path:gsub("^%./", ""))]
    if text then
      return text
    end
    return page.read(path)
  end
  local library = setmetatable({}, { __index = gasket })
  function library.world(options)
    options = options or {}
    options.read = options.read or read
    local world = gasket.world(options)
    return hears_errors and world or worlds.watch(world)
  end
  function library.rules(options)
    options = options or {}
    options.read = options.read or read
    return gasket.rules(options)
  end
  return library
end

-- The innermost line of the page that is running on a thread and has an arrow.
local function arrow_line(thread, source, expected)
  for level = 0, math.huge do
    local frame = debug.getinfo(thread, level, "Sl")
    if not frame or (frame.source == source and expected[frame.currentline]) then
      return frame and frame.currentline
    end
  end
end

-- Spacing, and whether a whole number prints with ".0", are not the page's business.
local function normalise(lines)
  local text = table.concat(lines, "\n"):gsub("(%d)%.0%f[^%w]", "%1")
  return (text:gsub("[ \t]+", " "):gsub(" ?\n ?", "\n"):match "^%s*(.-)%s*$")
end

local function printed_line(...)
  local words = {}
  for index = 1, select("#", ...) do
    words[index] = tostring((select(index, ...)))
  end
  return table.concat(words, " ")
end

local function environment_with(library)
  local environment = setmetatable({}, { __index = _G })
  function environment.require(name)
    return name == "gasket" and library or require(name)
  end
  return environment
end

-- Runs a Lua file as a program with these arguments, and returns the lines that it prints.
function page.run_program(path, ...)
  local environment, lines = environment_with(library_for {}), {}
  environment.arg = { [0] = path, ... }
  function environment.print(...)
    lines[#lines + 1] = printed_line(...)
  end
  compile(assert(page.read(path)), "@" .. path, environment)()
  return lines
end

-- Runs a page's text. Returns what it states and what it printed, each as { ["path:line"] = text }.
function page.run(path, text)
  local blocks = find_blocks(text)
  local program, files, output = assemble(path, blocks), {}, {}
  local environment = environment_with(library_for(files, program.code:find ':on%("error"'))
  function environment.write_block(index)
    files[blocks[index].name] = blocks[index].text
  end
  -- Listeners run on threads of their own, from which the page's must be within reach.
  local thread = coroutine.create(compile(program.code, "@" .. path, environment))
  function environment.print(...)
    local number = arrow_line(coroutine.running(), "@" .. path, program.expected)
      or arrow_line(thread, "@" .. path, program.expected)
    if number then
      output[number] = output[number] or {}
      table.insert(output[number], printed_line(...))
    end
  end
  assert(coroutine.resume(thread))

  local stated, printed = {}, {}
  for number, lines in pairs(program.expected) do
    local place = ("%s:%d"):format(path, number)
    stated[place], printed[place] = normalise(lines), normalise(output[number] or {})
  end
  return stated, printed
end

return page

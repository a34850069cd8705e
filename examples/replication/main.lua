-- Starts a server and two clients as separate processes, and checks that they end in one state.
-- It needs LuaSocket and dkjson.
--     lua main.lua [SEED]
local here = arg[0]:match "^(.-)[^/\\]*$"
local interpreter, seed = arg[-1], tonumber(arg[1]) or 1

local function quoted(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

local function start(script, ...)
  local words = { quoted(interpreter), quoted(here .. script) }
  for _, word in ipairs { ... } do
    words[#words + 1] = quoted(word)
  end
  return assert(io.popen(table.concat(words, " ")))
end

local server = start("server.lua", seed)
local port = assert(server:read "*l", "the server did not start")
local processes = {
  server,
  start("client.lua", seed + 1, port, "ada"),
  start("client.lua", seed + 2, port, "bea"),
}

local hashes = {}
for index, process in ipairs(processes) do
  local line = assert(process:read "*l", "a process ended early")
  process:close()
  print(line)
  hashes[index] = line:match "^%x+"
end
assert(hashes[1] == hashes[2] and hashes[1] == hashes[3], "a client disagrees with the server")
print "both clients agree with the server"

local desk = require "tests.cli.support.desk"

-- Debian has none for Lua 5.5.
local has_socket, socket = pcall(require, "socket")

describe("gasket inspect", function()
  local port, token

  local function start(arguments, browser)
    desk.write { browser = '#!/bin/sh\necho "$1" >opened\n' }
    local line = ("BROWSER=%s %s inspect %s"):format(
      browser or "./browser",
      desk.quote(desk.COMMAND),
      arguments
    )
    desk.sh "chmod +x browser"
    desk.sh("{ { " .. line .. " & echo $! >pid; wait $!; echo $? >code; } >log 2>&1 & }")
    local link = desk.eventually(function()
      return (desk.read "log" or ""):match "http://%S+/\n"
    end, function()
      return "the link in: " .. tostring(desk.read "log")
    end)
    port, token = link:match "^http://127%.0%.0%.1:(%d+)/(%x+)/"
    return link
  end

  local function stop()
    desk.sh "kill -INT $(cat pid)"
    port = nil
    return desk.eventually(function()
      return tonumber(desk.read "code" or "")
    end, function()
      return "it to stop"
    end)
  end

  local function send(request)
    local client = assert(socket.connect("127.0.0.1", port))
    client:settimeout(60)
    client:send(request)
    local reply, _, partial = client:receive "*a"
    client:close()
    return tonumber((reply or partial):match "^HTTP/1.1 (%d+)"), reply or partial
  end

  local function get(path, host, method)
    host = host or "127.0.0.1:" .. port
    return send(("%s %s HTTP/1.1\r\nHost: %s\r\n\r\n"):format(method or "GET", path, host))
  end

  before_each(desk.open)

  after_each(function()
    if port then
      stop()
    end
    desk.close()
  end)

  it("refuses what it cannot open", function()
    desk.write {
      ["rules.lua"] = 'attribute "health" {}',
      empty = "",
      save = "GSKTW",
      later = "GSKR\9",
    }
    for arguments, case in pairs {
      ["rules.lua"] = { 1, "not a recording, a save or a scenario" },
      ["absent.gkr"] = { 1, "absent.gkr: .*cannot read it" },
      ["empty"] = { 1, "it is empty" },
      ["later"] = { 1, "format 9" },
      ["save"] = { 2, "%-%-rules" },
      ["later --seed 1"] = { 2, "for a scenario" },
    } do
      local _, err = desk.run(case[1], "inspect --no-open " .. arguments)
      assert.matches(case[2], err)
    end
  end)

  it("names the library that it lacks", function()
    desk.write { ["luv.lua"] = 'error "not installed"' }
    local said = desk.sh(("LUA_PATH=%s/?.lua';;' gasket inspect x 2>&1"):format(desk.folder))
    assert.matches("needs the Lua library luv", said)
  end)

  local served = has_socket and it or pending

  served("opens its link in a browser, answers there, and stops at Ctrl-C", function()
    local link = start(desk.DUEL)
    desk.eventually(function()
      return desk.read "opened" == link
    end, function()
      return "the browser"
    end)
    local status, reply = get("/" .. token .. "/api/entities?frame=9&q=%4Dage+aria")
    assert.equal(200, status)
    assert.matches("Content%-Security%-Policy: default%-src 'none'", reply)
    desk.eventually(function()
      return select(2, get("/" .. token .. "/api/entities?q=%4Dage+aria")):find '"total":1'
    end, function()
      return "the mage"
    end)
    local _, err = desk.run(1, "inspect --no-open --port " .. port .. " " .. desk.DUEL)
    assert.matches("port " .. port .. ": address already in use", err)
    assert.equal(0, stop())
  end)

  served("serves its page, and keeps what the rules print off the terminal", function()
    desk.write {
      ["rules.lua"] = 'print "chatter" archetype "A" {}',
      ["fight.lua"] = 'scenario "S" { rules = "rules.lua", time_limit = 1 }\n'
        .. 'fighter "F" { archetype = "A" }',
    }
    start "--no-open fight.lua"
    assert.matches("Content%-Type: text/html.*<script", (select(2, get("/" .. token .. "/"))))
    assert.not_matches("chatter", desk.read "log")
  end)

  served("answers only a GET with its token and its own host name, for its own files", function()
    start("--no-open " .. desk.DUEL)
    local base = "/" .. token .. "/"
    assert.equal(32, #token)
    assert.equal(200, (get(base .. "api/status", "localhost:" .. port)))
    assert.equal(403, (get "/api/status"))
    assert.equal(403, (get("/" .. token:sub(2) .. "/api/status")))
    assert.equal(403, (get(base .. "api/status", "localhost.example:" .. port)))
    assert.equal(403, (send("GET " .. base .. "api/status HTTP/1.0\r\n\r\n")))
    assert.equal(405, (get(base .. "api/status", nil, "POST")))
    assert.equal(400, (send "hello\r\n\r\n"))
    assert.equal(431, (send(("x"):rep(65537))))
    desk.write { ["private.js"] = "private" }
    local outside = desk.folder .. "/private.js"
    local upwards = "a/" .. ("../"):rep(20) .. outside
    for _, path in ipairs { "../site.lua", "api.d.ts", outside, upwards } do
      assert.equal(404, (get(base .. path)))
    end
    assert.is_nil(desk.read "opened")
  end)

  served("goes on after a browser that hangs up, or that cannot be started", function()
    start(desk.DUEL, "./absent")
    local idle = assert(socket.connect("127.0.0.1", port))
    for _ = 1, 10 do
      local client = assert(socket.connect("127.0.0.1", port))
      client:send(("GET /%s/api/log HTTP/1.1\r\nHost: localhost\r\n\r\n"):format(token))
      client:close()
    end
    assert.equal(200, (get("/" .. token .. "/api/status")))
    assert.matches("open the link yourself", desk.read "log")
    idle:close()
  end)
end)

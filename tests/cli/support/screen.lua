-- A real terminal, in a tmux server of its own, with a shell in the scratch folder.
local desk = require "tests.cli.support.desk"

local screen = {}

local function tmux(arguments)
  return desk.sh("tmux -f /dev/null -S tmux.socket " .. arguments .. " 2>&1")
end

function screen.open()
  local path = desk.quote(desk.COMMAND:match "^(.*)/" .. ":" .. os.getenv "PATH")
  local shell = "env -u NO_COLOR -u GASKET_HISTORY -u ENV PS1='$ ' HOME=\"$PWD\" PATH="
    .. path
    .. " sh"
  assert(tmux("new-session -d -x 120 -y 100 " .. desk.quote(shell)) == "", "cannot start tmux")
end

function screen.close()
  tmux "kill-server"
end

function screen.type(text)
  tmux("send-keys -l " .. desk.quote(text))
end

function screen.press(keys)
  tmux("send-keys " .. keys)
end

function screen.enter(line)
  screen.type(line)
  screen.press "Enter"
end

-- What is on the screen, with colour codes if asked.
function screen.text(coloured)
  return tmux("capture-pane -p" .. (coloured and " -e" or ""))
end

-- Waits until some text is on the screen, and returns the screen.
function screen.await(fragment)
  return desk.eventually(function()
    local text = desk.squeeze(screen.text())
    return text:find(fragment, 1, true) and text
  end, function()
    return fragment .. " in\n" .. screen.text()
  end)
end

return screen

-- A UDP socket on loopback that behaves like a bad network: by a seed, it drops, repeats and delays
-- what is sent. A message is a line of JSON, then perhaps a Gasket packet.
local json = require "dkjson"
local socket = require "socket"

local LOOPBACK = "127.0.0.1"
local LOSS, REPEATS, LONGEST_DELAY = 0.2, 0.1, 0.08

---@class example.Network
---@field udp any
---@field dice any
---@field delayed { due: number, port: integer, text: string }[]
local Network = {}
Network.__index = Network

---@param seed integer
---@return example.Network
function Network.open(seed)
  local udp = assert(socket.udp())
  assert(udp:setsockname(LOOPBACK, 0))
  udp:settimeout(0)
  local dice = require("gasket").world { seed = seed }
  return setmetatable({ udp = udp, dice = dice, delayed = {} }, Network)
end

---@return integer
function Network:port()
  return (select(2, self.udp:getsockname()))
end

---@param port integer
---@param head table
---@param packet? string
function Network:send(port, head, packet)
  local roll = self.dice:random()
  local copies = roll < LOSS and 0 or roll < LOSS + REPEATS and 2 or 1
  for _ = 1, copies do
    table.insert(self.delayed, {
      due = socket.gettime() + self.dice:random() * LONGEST_DELAY,
      port = port,
      text = json.encode(head) .. "\n" .. (packet or ""),
    })
  end
end

---Waits, and then lets go of what has been delayed long enough.
---@param seconds number
function Network:wait(seconds)
  socket.sleep(seconds)
  for index = #self.delayed, 1, -1 do
    local message = self.delayed[index]
    if message.due <= socket.gettime() then
      self.udp:sendto(message.text, LOOPBACK, message.port)
      table.remove(self.delayed, index)
    end
  end
end

---An iterator over what has arrived: the sender's port, the head and the packet.
---@return fun(): integer?, table, string
function Network:arrivals()
  return function()
    local text, _, port = self.udp:receivefrom()
    local head, packet = (text or "{}\n"):match "^(.-)\n(.*)$"
    return text and port,
      json.decode(head), --[[@as table]]
      packet
  end
end

return Network

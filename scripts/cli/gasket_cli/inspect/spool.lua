-- Lines that wait in a temporary file, so that a long recording's index takes little memory.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local uv = require("luv")

---@class gasket_cli.Block
---@field at? integer where it is in the file
---@field size? integer
---@field lines? string[] until then
---@field from number the time of its first line
---@field to number and of its last

---@class gasket_cli.Spool
---@field file integer a descriptor
---@field size integer
---@field problem? string why something could not be written
local Spool = {}
Spool.__index = Spool

local SMALLEST_BLOCK, LARGEST_BLOCK = 32, 1024

---Moves a block's lines to the file. If that is full, they stay where they are.
---@param block gasket_cli.Block|nil
function Spool:seal(block)
  if not (block and block.lines) or self.problem then
    return
  end
  local bytes = table.concat(block.lines)
  local written, message = uv.fs_write(self.file, bytes, self.size)
  if written == #bytes then
    block.at, block.size, block.lines = self.size, #bytes, nil
    self.size = self.size + #bytes
  else
    self.problem = disk.cause(message or "the disk is full")
  end
end

---Adds a line to a list of blocks. Most lists are short, so their first blocks are small.
---@param blocks gasket_cli.Block[]
---@param line string with its newline
---@param t number
---@return gasket_cli.Block
function Spool:add(blocks, line, t)
  local count = #blocks
  local block = blocks[count]
  local lines = block and block.lines
  if not lines or #lines >= LARGEST_BLOCK or #lines >= SMALLEST_BLOCK + count then
    self:seal(block)
    lines = {}
    block = { lines = lines, from = t, to = t }
    blocks[count + 1] = block
  end
  lines[#lines + 1], block.to = line, t
  return block
end

---@param block gasket_cli.Block
---@return string
function Spool:text(block)
  if block.lines then
    return table.concat(block.lines)
  end
  return assert(uv.fs_read(self.file, block.size, block.at))
end

function Spool:close()
  uv.fs_close(self.file)
  -- The number may now be given to another file.
  self.file = -1
end

---@return gasket_cli.Spool
return function()
  local file, path = disk.temporary_file()
  if not file then
    failure.raise("cannot make a temporary file: " .. path)
  end
  uv.fs_unlink(path)
  return setmetatable({ file = file, size = 0 }, Spool)
end

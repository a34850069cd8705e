-- Reading files, and remembering what was read.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local text = require("gasket_cli.base.text")

local files = {}

local LARGEST_FILE = 256 * 1024 * 1024
local BLOCK = 1024 * 1024

---@param path string
---@param message string|nil from the io library, which may start with the path
---@return string
function files.cause(path, message)
  message = message or "unknown error"
  return message:sub(1, #path + 2) == path .. ": " and message:sub(#path + 3) or message
end

---@param path string
---@return string|nil content
---@return string|nil cause
function files.read(path)
  local file, message = io.open(path, "rb")
  if not file then
    -- Windows says of a folder only that permission is denied.
    return nil, disk.kind(path) == "directory" and "Is a directory" or files.cause(path, message)
  end
  local blocks = {}
  repeat
    local block
    block, message = file:read(BLOCK)
    blocks[#blocks + 1] = block
    if #blocks * BLOCK > LARGEST_FILE then
      block, message = nil, "larger than 256 MiB"
    end
  until not block
  file:close()
  if message then
    return nil, message
  end
  return table.concat(blocks)
end

---@param path string
---@param read? fun(path: string): string|nil, string|nil
---@return string
function files.must_read(path, read)
  local content, message = (read or files.read)(path)
  if not content then
    failure.raise("cannot read it: " .. message, path)
  end
  return content --[[@as string]]
end

---A path as written in another file.
---@param file string
---@param path string
---@return string
function files.beside(file, path)
  return disk.is_absolute(path) and path or disk.split(file) .. path
end

---Each file as it was when first read, so that many runs see one version.
---@class gasket_cli.Sources
---@field texts table<string, string|false> false for a file that could not be read
---@field read fun(path: string): string|nil, string|nil
local Sources = {}
Sources.__index = Sources

---@return gasket_cli.Sources
function files.sources()
  local texts, causes = {}, {}
  local function read(path)
    if texts[path] == nil then
      local content, message = files.read(path)
      texts[path], causes[path] = content or false, message
    end
    return texts[path] or nil, causes[path]
  end
  return setmetatable({ texts = texts, read = read }, Sources)
end

---The Lua that a file holds: its own, or what was baked into it.
---@param path string
---@return table<string, string> scripts by path
function Sources:scripts(path)
  local baked, content = rawget(require("gasket"), "_private").baked, self.texts[path] or ""
  local rules, scripts = baked.is(content) and baked.read(content), {}
  for name, script in pairs(rules and rules.files or { [path] = self.texts[path] }) do
    scripts[name] = name:find("%.lua$") and script or nil
  end
  return scripts
end

---@return string|nil path the first file that is no longer as it was read
function Sources:changed()
  for _, path in ipairs(text.sorted_keys(self.texts)) do
    if (files.read(path) or false) ~= self.texts[path] then
      return path
    end
  end
  return nil
end

---A checksum of the contents, wherever the files are kept.
---@return string
function Sources:fingerprint()
  local total = 0
  for _, content in pairs(self.texts) do
    local sum = 0
    for index = 1, content and #content or 0 do
      sum = (
        sum * 257 + (content --[[@as string]]):byte(index)
      ) % 2147483647
    end
    total = (total + sum) % 2147483647
  end
  return ("%08x"):format(total)
end

return files

-- Writing a file, never at the cost of one that is there.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local output = require("gasket_cli.base.output")
local uv = require("luv")

local writing = {}

---What the command writes. A file may replace only one of its own kind.
---@class gasket_cli.FileKind
---@field noun string
---@field recognises fun(start: string, path: string): boolean given a file's first bytes

local START_SIZE = 1024

---@param path string
---@param message string|nil
local function cannot_write(path, message)
  failure.raise("cannot write it: " .. (message or "unknown error"), path)
end

---@param path string
---@param mode "wb"|"ab"
---@param content string
---@return string|nil cause nil on success
local function put(path, mode, content)
  local file, message = io.open(path, mode)
  if not file then
    return files.cause(path, message)
  end
  local _, unwritten = file:write(content)
  local _, unclosed = file:close()
  return unwritten or unclosed
end

---A device, a pipe or an open descriptor: it has no contents to replace, and a read could block.
---@param path string
---@return boolean
local function is_stream(path)
  local kind = disk.kind(path)
  return path:find("^/dev/std%l+$") ~= nil
    or path:find("^/dev/fd/%d+$") ~= nil
    or path:find("^/proc/self/fd/%d+$") ~= nil
    or kind == "char"
    or kind == "fifo"
end

---@param path string
---@param kind gasket_cli.FileKind
local function check_file(path, kind)
  local found = disk.kind(path)
  if not found then
    local has_folder = disk.kind(disk.split(path) .. ".") == "directory"
    return not has_folder and cannot_write(path, "there is no such folder")
  elseif found == "directory" then
    return cannot_write(path, "Is a directory")
  end
  local file, message = io.open(path, "r+b")
  if not file then
    return cannot_write(path, files.cause(path, message))
  end
  local start, unread = file:read(START_SIZE)
  file:close()
  if unread then
    cannot_write(path, unread)
  elseif start and not kind.recognises(start, path) then
    local refusal = "will not write a %s over this file, which is not one; name another file"
    failure.raise(refusal:format(kind.noun), path)
  end
end

---Raises if `write` would refuse the path, so that it is known before the work is done.
---@param path string
---@param kind gasket_cli.FileKind
function writing.check(path, kind)
  if not is_stream(path) then
    check_file(path, kind)
  end
end

---For a file that a rename would cut off from its other names, or cannot replace.
---@param path string
---@param draft string already written, which shows that the content fits
---@param content string
---@return string|nil cause
local function overwrite(path, draft, content)
  local old, unread = files.read(path)
  if not old then
    return unread
  end
  os.remove(draft)
  local cause = put(path, "wb", content)
  if cause then
    put(path, "wb", old)
  end
  return cause
end

---@param path string not a symbolic link
---@param draft string a free name on the same file system
---@param content string
---@return string|nil cause
local function replace(path, draft, content)
  local cause, old = put(draft, "wb", content), uv.fs_stat(path)
  local can_rename = not old
    or old.nlink <= 1 and uv.fs_chown(draft, old.uid, old.gid) and uv.fs_chmod(draft, old.mode)
  if cause or can_rename and uv.fs_rename(draft, path) then
    return cause
  end
  return overwrite(path, draft, content)
end

---Writes a file whole, or raises and leaves the old one.
---@param path string
---@param kind gasket_cli.FileKind
---@param content string
function writing.write(path, kind, content)
  if is_stream(path) then
    output.flush()
    local cause = put(path, "ab", content)
    return cause and cannot_write(path, cause)
  end
  check_file(path, kind)
  local target = disk.follow_links(path)
  if not (target and disk.kind(disk.split(target) .. ".")) then
    return cannot_write(path, "it is a link that leads nowhere")
  end
  local folder, message = uv.fs_mkdtemp(disk.split(target) .. ".gasket-XXXXXX")
  if not folder then
    return cannot_write(path, disk.cause(message))
  end
  local draft = folder .. "/draft"
  local finished, cause = pcall(replace, target, draft, content)
  os.remove(draft)
  uv.fs_rmdir(folder)
  if not finished then
    error(cause, 0)
  elseif cause then
    cannot_write(path, cause)
  end
end

return writing

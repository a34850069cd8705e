-- Paths, folders and links, through luv.
local platform = require("gasket_cli.base.platform")
local uv = require("luv")

local disk = {}

local MOST_LINKS = 40

---luv's "ENOENT: no such file or directory: path", in the words of the io library.
---@param message string|nil
---@return string
function disk.cause(message)
  message = message or "unknown error"
  return ((message:match("^[%u%d_]+: ([^:]*)") or message):gsub("^%l", string.upper))
end

---@param path string
---@return string path in which only "/" parts the steps
function disk.with_slashes(path)
  return platform.is_windows and (path:gsub("\\", "/")) or path
end

---@param path string
---@return string folder empty, or with its closing slash
---@return string name
function disk.split(path)
  local folder = disk.with_slashes(path):match("^.*/")
    or platform.is_windows and path:match("^%a:")
    or ""
  return folder, path:sub(#folder + 1)
end

---@param path string
---@return boolean
function disk.is_absolute(path)
  return disk.with_slashes(path):find("^/") ~= nil
    or platform.is_windows and path:find("^%a:") ~= nil
end

---@param path string of a folder
---@return string path to which a name can be added
function disk.as_folder(path)
  return (disk.with_slashes(path):gsub("/*$", "/", 1))
end

---@param path string
---@return string|nil kind at the end of any links: "file", "directory", "char", "fifo" and so on
function disk.kind(path)
  return (uv.fs_stat(path) or {}).type
end

---The file that a write would reach, whether or not it is there yet.
---@param path string
---@return string|nil path nil if the links go round
function disk.follow_links(path)
  for _ = 1, MOST_LINKS do
    local target = uv.fs_readlink(path)
    if not target then
      return path
    end
    path = disk.is_absolute(target) and target or disk.split(path) .. target
  end
  return nil
end

---Makes a folder, and those above it.
---@param folder string with its closing slash
---@return string|nil cause nil on success
function disk.make_folder(folder)
  if folder == "" or disk.kind(folder) == "directory" then
    return nil
  end
  local above = disk.split((folder:gsub("/+$", "")))
  local cause = above ~= folder and disk.make_folder(above)
  if cause then
    return cause
  end
  local _, message = uv.fs_mkdir(folder, tonumber("777", 8))
  return disk.kind(folder) ~= "directory" and disk.cause(message) or nil
end

---Visits the files in and under a folder. It leaves out what is hidden, and enters no link.
---@param folder string empty, or with its closing slash
---@param visit fun(path: string)
---@return string|nil cause why it, or a folder in it, could not be listed
function disk.walk(folder, visit)
  local listing, message = uv.fs_scandir(folder == "" and "." or folder)
  if not listing then
    return disk.cause(message)
  end
  for name in uv.fs_scandir_next, listing do
    local path = folder .. name
    if name:sub(1, 1) ~= "." then
      if (uv.fs_lstat(path) or {}).type ~= "directory" then
        visit(path)
      else
        local cause = disk.walk(path .. "/", visit)
        if cause then
          return cause
        end
      end
    end
  end
  return nil
end

---Makes a file in the system's temporary folder. The caller closes and removes it.
---@return integer|nil descriptor
---@return string path or else the cause
function disk.temporary_file()
  local descriptor, path = uv.fs_mkstemp(uv.os_tmpdir() .. "/gasket-XXXXXX")
  return descriptor, descriptor and path or disk.cause(path)
end

return disk

-- Makes an empty file and returns its path. On Windows, os.tmpname's is at the top of the drive.
return function()
  local uv = require "luv"
  local file, path = assert(uv.fs_mkstemp(uv.os_tmpdir() .. "/gasket-XXXXXX"))
  uv.fs_close(file)
  return path
end

-- What a soak tells its spec.
local report = {}

local function resident_kib()
  local status = assert(io.open "/proc/self/status")
  local kib = status:read("*a"):match "VmRSS:%s*(%d+)"
  status:close()
  return kib
end

function report.fail(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

-- Restores the world from its save, and prints a line of figures.
function report.print(world, deaths)
  local saved = world:save()
  assert(world:restore(saved))
  collectgarbage()
  collectgarbage()
  local line = "deaths=%d save_bytes=%d lua_kib=%.0f process_kib=%s"
  print(line:format(deaths, #saved, collectgarbage "count", resident_kib()))
end

return report

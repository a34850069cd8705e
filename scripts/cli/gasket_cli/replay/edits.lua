-- Lays edited rules on this machine over a recording's, whose paths are those of another.
local disk = require("gasket_cli.base.disk")
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local kinds = require("gasket_cli.base.kinds")
local text = require("gasket_cli.base.text")

---@class gasket_cli.Edits
---@field read fun(path: string): string|nil for `player:what_if`; nil leaves the recorded text
---@field on_disk fun(path: string): string|nil where a recorded path is looked for
---@field changed { recorded: string, path: string }[] the recorded files whose text is now another

---@param path string
---@return string
local function with_slashes(path)
  return (path:gsub("\\", "/"))
end

---@param path string
---@return string folder empty, or with its closing slash
local function folder_of(path)
  return with_slashes(path):match("^.*/") or ""
end

---A recording is somebody else's file, so it may not lead out of the folder or to what is hidden.
---@param path string
---@param folder string
---@return string|nil rest
local function below(path, folder)
  path = with_slashes(path)
  local rest = path:sub(1, #folder) == folder and path:sub(#folder + 1)
  return rest and not ("/" .. rest):find("/[./]") and rest or nil
end

---@param a string
---@param b string
---@return integer count of the steps that both paths end with
local function shared_steps(a, b)
  local count, tail = 0, ""
  b = "/" .. with_slashes(b)
  for step in with_slashes(a):reverse():gmatch("[^/]+") do
    tail = "/" .. step:reverse() .. tail
    count = count + (b:sub(-#tail) == tail and 1 or 0)
  end
  return count
end

---@param a string
---@param b string
---@return integer count of the lines with a word that both texts have
local function shared_lines(a, b)
  local lines, count = {}, 0
  for line in a:gmatch("[^\r\n]+") do
    lines[line] = line:find("%w%W+%w") and true
  end
  for line in b:gmatch("[^\r\n]+") do
    count, lines[line] = count + (lines[line] and 1 or 0), nil
  end
  return count
end

---@param candidates string[]
---@param score fun(candidate: string): number
---@return string[] best none if no score is above 0
local function best_of(candidates, score)
  local best, highest = {}, 0
  for _, candidate in ipairs(candidates) do
    local points = score(candidate)
    if points > highest then
      best, highest = {}, points
    end
    best[#best + 1] = points == highest and points > 0 and candidate or nil
  end
  return best
end

---The recorded file that an edited one stands for: by its name, else its text, else the main one.
---@param recorded table<string, string>
---@param entries string[]
---@param path string
---@param content string
---@return string
local function counterpart(recorded, entries, path, content)
  local all = text.sorted_keys(recorded)
  local named = best_of(all, function(candidate)
    return shared_steps(candidate, path)
  end)
  local alike = best_of(named[1] and named or all, function(candidate)
    return shared_lines(recorded[candidate], content)
  end)
  local found = alike[1] and alike or named[1] and named or path:find("%.lua$") and entries or {}
  if #found ~= 1 then
    local message =
      "cannot tell which of the recording's files this stands for; name it as one of: "
    failure.raise(message .. table.concat(found[1] and found or all, ", "), path)
  end
  return found[1]
end

---Goes up from a pair of files while their folders have the same names, as far as an entry's.
---@param stands_for string
---@param path string
---@param entries string[]
---@return string recorded_folder
---@return string folder
local function folders_of_file(stands_for, path, entries)
  local theirs, ours, is_top = folder_of(stands_for), folder_of(path), {}
  for _, entry in ipairs(entries) do
    is_top[folder_of(entry)] = true
  end
  while not is_top[theirs] and shared_steps(theirs, ours:sub(1, -2)) > 0 do
    theirs, ours = folder_of(theirs:sub(1, -2)), folder_of(ours:sub(1, -2))
  end
  return theirs, ours
end

---The recorded folder that has the most files in common with this one.
---@param recorded table<string, string>
---@param folder string
---@param read fun(path: string): string|nil
---@return string
local function matching_folder(recorded, folder, read)
  local all, folders = text.sorted_keys(recorded), { [""] = true }
  for _, path in ipairs(all) do
    for after in with_slashes(path):gmatch("/()") do
      folders[with_slashes(path):sub(1, after - 1)] = true
    end
  end
  local best = best_of(text.sorted_keys(folders), function(theirs)
    local count = 0
    for _, path in ipairs(all) do
      local rest = below(path, theirs)
      count = count + (rest and read(folder .. rest) and 1 or 0)
    end
    return count
  end)
  if not best[1] then
    failure.raise("it has none of the recording's files: " .. table.concat(all, ", "), folder)
  end
  return best[1]
end

---Raises if the file or folder cannot be read, or matches nothing.
---@param player gasket.Player
---@param path string an edited rule file or sheet, or a folder of them
---@param read? fun(path: string): string|nil, string|nil such as that of `files.sources()`
---@return gasket_cli.Edits
return function(player, path, read)
  read = read or files.read
  local recorded, entries = player:files()
  local stands_for, theirs, ours
  if disk.kind(path) == "directory" then
    ours = disk.as_folder(path)
    theirs = matching_folder(recorded, ours, read)
  else
    stands_for = counterpart(recorded, entries, path, files.must_read(path, read))
    if stands_for:find("%.lua$") then
      kinds.expect(path, read(path), "a rule file")
    end
    theirs, ours = folders_of_file(stands_for, path, entries)
  end
  local edits = { changed = {} }
  function edits.on_disk(wanted)
    local rest = below(wanted, theirs)
    return wanted == stands_for and path or rest and ours .. rest
  end
  function edits.read(wanted)
    local place = edits.on_disk(wanted)
    return place and (read(place))
  end
  for _, name in ipairs(text.sorted_keys(recorded)) do
    if (edits.read(name) or recorded[name]) ~= recorded[name] then
      table.insert(edits.changed, { recorded = name, path = edits.on_disk(name) })
    end
  end
  return edits
end

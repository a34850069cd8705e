-- Compiles a rule file's text in an environment, on any Lua version.
local setfenv, loadstring = rawget(_G, "setfenv"), rawget(_G, "loadstring")
local jit = rawget(_G, "jit")

---@param text string
---@param name string
---@param environment table
---@return function? chunk
---@return string? problem
local function load_text(text, name, environment)
  if not (setfenv and loadstring) then
    return load(text, name, "t", environment)
  end
  local chunk, problem = loadstring(text, name)
  return chunk and setfenv(chunk, environment), problem
end

---@param text string
---@param path string
---@param environment table
---@param watched boolean Whether the watchdog must be able to stop it.
---@return function? chunk
---@return string? problem
return function(text, path, environment, watched)
  text = text:sub(1, 1) == "#" and text:gsub("^[^\n]*", "") or text
  if text:byte() == 27 then
    return nil, "the file is compiled Lua; rule files must be text"
  end
  local chunk, problem = load_text(text, "@" .. path, environment)
  if chunk and text:find("const", 1, true) then
    -- Lua folds <const> locals into the code that uses them, where a reload cannot see them change.
    local plain, count = text:gsub("(local +[%w_, ]+)< *const *>( *=)", "%1%2")
    chunk = count > 0 and load_text(plain, "@" .. path, environment) or chunk
  end
  if chunk and jit and watched then
    -- LuaJIT does not count instructions in compiled code.
    jit.off(chunk, true)
  end
  return chunk, problem
end

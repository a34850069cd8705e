-- Notes all that a fight holds outside its world, so that it can be put back: what is due, what
-- each fighter has in mind, and the scenario's own variables. It follows every table and names
-- none, so that nothing which a fight learns to keep can be left out.

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in next, original do
    copy[key] = value
  end
  return copy
end

---@param fn function
---@return table values by index
---@return integer count
local function upvalues_of(fn)
  local values, count = {}, 0
  while debug.getupvalue(fn, count + 1) do
    count = count + 1
    values[count] = select(2, debug.getupvalue(fn, count))
  end
  return values, count
end

---@param root table
---@param path string the scenario, whose functions' variables are followed too
---@return fun() put_back which may be called any number of times
return function(root, path)
  local contents, counts, seen, pending = {}, {}, { [root] = true }, { root }
  local function reach(value)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not seen[value] then
      seen[value] = true
      if kind == "table" or debug.getinfo(value, "S").source == "@" .. path then
        pending[#pending + 1] = value
      end
    end
  end
  while pending[1] do
    local holder = table.remove(pending)
    if type(holder) == "table" then
      contents[holder] = copy_of(holder)
    else
      contents[holder], counts[holder] = upvalues_of(holder)
    end
    for key, value in next, contents[holder] do
      reach(key)
      reach(value)
    end
  end
  return function()
    for holder, values in next, contents do
      if counts[holder] then
        for index = 1, counts[holder] do
          debug.setupvalue(holder, index, values[index])
        end
      else
        for key in next, holder do
          rawset(holder, key, values[key])
        end
        for key, value in next, values do
          rawset(holder, key, value)
        end
      end
    end
  end
end

-- The loader's pass over a rule file. It adds calls to the world's runtime, `_gk`, which count for
-- the watchdog, refuse writes to what the file made while it loaded, and fold the loops that wait.
-- Nothing moves to another line.
local native = require "gasket.native"
local parse = require "gasket.text.parser"
local words = require "gasket.text.words"

local STEP = " _gk[1] = _gk[1] - 1 if _gk[1] < 0 then _gk.refill() end "

-- A folded journal counts the loops that might wait, so these two sets can never change.
local NEVER_WAIT = words.set {
  "assert",
  "error",
  "host",
  "ipairs",
  "math",
  "next",
  "pairs",
  "print",
  "select",
  "string",
  "table",
  "tonumber",
  "tostring",
  "type",
  "unpack",
}
local QUICK_METHODS = words.set {
  "add_base",
  "add_tag",
  "apply",
  "base",
  "cue",
  "format",
  "get",
  "has",
  "hold",
  "remove_tag",
  "send",
  "set_base",
  "valid",
}

-- Library functions that may refuse. A tail call would lose the line that they must name.
local CHECKED = words.set {
  "concat",
  "insert",
  "move",
  "rawset",
  "remove",
  "rep",
  "setmetatable",
  "sort",
}

-- Strings get their methods from the host's library, where nothing is capped.
local CAPPED_METHODS = words.set { "gsub", "rep" }

---The variables that a loop's head passes on, those that it may set back first.
---@param loop gasket.Loop
---@return string[] names
---@return integer settable
---@return string labels What a fold calls them. A `for` loop's own go by their place.
local function variables_of(loop)
  local names, others, labels, rest = {}, {}, {}, nil
  for index, name in ipairs(loop.names) do
    names[index], labels[index] = name, index
  end
  for _, variable in ipairs(loop.uses) do
    if variable.name == "..." then
      rest = variable.name
    elseif variable.owner.depth > 0 then
      table.insert(loop.assigns[variable] and names or others, variable.name)
    end
  end
  local settable = #names
  for _, name in ipairs(others) do
    names[#names + 1] = name
  end
  for index = #labels + 1, #names do
    labels[index] = names[index]
  end
  names[#names + 1] = rest
  return names, settable, table.concat(labels, " ")
end

---@param loop gasket.Loop
---@return boolean
local function hides_its_counter(loop)
  for index = 2, #loop.names do
    if loop.names[index] == loop.names[1] then
      return true
    end
  end
  return false
end

---@param text string[]
---@param calls gasket.Call[]
---@return string names Of the methods whose results are never used.
local function procedures_among(text, calls)
  local used, names = {}, {}
  for _, call in ipairs(calls) do
    local name = text[call.opening - 1]
    used[name] = used[name] or not call.is_statement
  end
  for name, is_used in pairs(used) do
    names[#names + 1] = not is_used and name or nil
  end
  return table.concat(names, " ")
end

---@param tokens gasket.Tokens
---@param calls gasket.Call[]
---@return string sites Of the calls whose results are not used, each as " line:name ".
local function statements_among(tokens, calls)
  local used, sites = {}, {}
  for _, call in ipairs(calls) do
    local name = tokens.text[call.opening - 1]
    -- Versions of Lua differ on which of its lines a call is on.
    for line = tokens.line[call.first], name:find "^[A-Za-z_]" and tokens.line[call.opening] or 0 do
      local site = line .. ":" .. name
      used[site] = used[site] or not call.is_statement
    end
  end
  for site, is_used in pairs(used) do
    sites[#sites + 1] = not is_used and site or nil
  end
  return " " .. table.concat(sites, " ") .. " "
end

---Whether it is an `fx:change` with options whose entity is worked out, and so may be a source
---that has gone. Only the text tells that from a `nil` which keeps the entity's place.
---@param text string[]
---@param call gasket.Call
---@return boolean
local function names_whom_to_change(text, call)
  if not (call.is_method and text[call.opening - 1] == "change" and call.arguments == 4) then
    return false
  end
  for at = call.opening + 2, call.last - 2 do
    if text[at - 1] == "," and text[at] == "nil" and text[at + 1] == "," then
      return false
    end
  end
  return true
end

---@param source string
---@param folds boolean Whether to prepare loops for folding, which takes a few locals for each.
---@return string
local function rewrite(source, folds)
  local tokens = native.tokens(source)
  local text, before, after, instead, edited = tokens.text, {}, {}, {}, {}
  local captured, may_wait, calls, method_calls, visit = {}, {}, {}, {}, {}
  local closes, parameters = false, ""

  ---@param at integer
  local function touch(at)
    if not before[at] then
      before[at], after[at], edited[#edited + 1] = "", "", at
    end
  end

  ---@param at integer
  ---@param code string
  local function prepend(at, code)
    touch(at)
    before[at] = " " .. code .. before[at]
  end

  ---@param at integer
  ---@param code string
  local function append(at, code)
    touch(at)
    after[at] = after[at] .. code
  end

  ---@param at integer
  ---@param code string
  local function replace(at, code)
    touch(at)
    instead[at] = code
  end

  ---@param first integer
  ---@param last integer
  ---@param name string
  local function pass_through(first, last, name)
    prepend(first, "_gk." .. name .. "(")
    append(last, ")")
  end

  function visit.body(fn)
    append(fn.opening, STEP)
    if captured[fn] then
      append(fn.opening, ("local _gk_loaded%d = _gk.loading "):format(fn.depth))
    end
    if fn.rest then
      append(fn.opening, ("_gk.made(%s); "):format(fn.rest))
    end
  end

  ---@param statement integer
  ---@param holder string
  ---@param key string
  local function check_field(statement, holder, key)
    local check = "if _gk.sealed[%s] then _gk.write(%s, %s) end "
    prepend(statement, check:format(holder, holder, key))
  end

  function visit.write(fn, statement, target)
    local first, key, variable = target.first, target.key, target.variable
    local name = text[first]
    -- The top level may write anywhere, but a further file has to tell what it has written to.
    if fn.depth == 0 and variable and not key and not target.environment then
      return
    elseif target.environment then
      check_field(statement, "_ENV", '"' .. name .. '"')
    elseif key and text[key] ~= "[" and (key == first + 1 or text[statement] == "function") then
      check_field(statement, table.concat(text, "", first, key - 1), '"' .. text[key + 1] .. '"')
    elseif key then
      local what = key == first + 1 and (variable and "local" or "global") or "field"
      local is_named = key == first + 1 or text[key - 2] == "."
      prepend(first, "_gk.open(")
      append(key - 1, is_named and (", \"%s '%s'\")"):format(what, text[key - 1]) or ")")
    elseif not variable or variable.owner.depth == 0 then
      prepend(statement, ('_gk.assign("%s"); '):format(name))
    elseif variable.owner ~= fn then
      captured[variable.owner] = true
      local check = 'if _gk_loaded%d then _gk.assign("%s") end '
      prepend(statement, check:format(variable.owner.depth, name))
    end
  end

  function visit.call(fn, call)
    local name, loop = text[call.opening - 1], fn.loop
    local never = not call.variable and NEVER_WAIT[text[call.first]]
    while loop and loop.owner == fn and not never do
      local is_quick = call.is_method and QUICK_METHODS[name] and loop.names[1]
      may_wait[loop] = may_wait[loop] or not is_quick
      loop = loop.outer
    end
    calls[#calls + 1] = fn.depth > 0 and call or nil
    method_calls[#method_calls + 1] = call.is_method and call or nil
    if name == "format" then
      pass_through(call.first, call.last, "formatted")
    elseif call.is_method and CAPPED_METHODS[name] then
      pass_through(call.first, call.opening - 3, "capped")
    elseif names_whom_to_change(text, call) then
      prepend(call.last, ", true")
    end
  end

  function visit.tail_call(call)
    if CHECKED[text[call.opening - 1]] then
      pass_through(call.first, call.last, "pass")
    end
  end

  function visit.constructor(fn, first, last, is_argument)
    if fn.depth > 0 then
      prepend(first, "_gk.made")
      if is_argument then
        append(first - 1, "(")
        append(last, ")")
      end
    end
  end

  function visit.join(first, last)
    prepend(first, "(_gk.joined(")
    append(last, "))")
  end

  function visit.power(first, operator, last)
    prepend(first, "(_gk.power(")
    replace(operator, ",")
    append(last, "))")
  end

  function visit.jump(at)
    prepend(at, STEP)
  end

  -- Lua builds such a local into the code that uses it, where a reload cannot see it change.
  function visit.constant(first)
    for at = first, first + 2 do
      replace(at, " ")
    end
  end

  -- Having a `...` costs a function one of its 200 locals.
  function visit.rest(fn)
    parameters = fn.depth == 0 and "..." or parameters
  end

  function visit.closing()
    closes = true
  end

  function visit.bracket_follows(last)
    append(last, ";")
  end

  ---`for i = a, b do` has to show its limit and step, so it keeps them in locals.
  ---@param loop gasket.Loop
  ---@param entry string
  local function open_count(loop, entry)
    replace(loop.first, "do local")
    replace(loop.first + 1, "_gk_from, _gk_to, _gk_by")
    append(loop.opening - 1, loop.values == 2 and ", 1" or "")
    local header = "%s, _gk_to, _gk_by) for %s = _gk_from, _gk_to, _gk_by "
    prepend(loop.opening, header:format(entry, loop.names[1]))
  end

  ---@param loop gasket.Loop
  local function prepare_folding(loop)
    local names, settable, labels = variables_of(loop)
    local entry = ('local _gk_loop = _gk[2] and _gk.enter("%s", "%s", %d'):format(
      loop.kind,
      labels,
      settable
    )
    if loop.kind == "count" then
      open_count(loop, entry)
    else
      prepend(loop.first, "do " .. entry .. ") ")
    end
    if loop.kind == "each" then
      prepend(loop.first + 2 * #loop.names + 1, "_gk.iterate(_gk_loop, ")
      append(loop.opening - 1, ")")
    end
    local counter, set = loop.names[1], table.concat(names, ", ", 1, settable)
    table.insert(names, 1, "_gk_loop")
    append(
      loop.opening,
      ("%sif _gk_loop then %s_gk.head(%s)%s end "):format(
        counter and ("local %s = %s "):format(counter, counter) or "",
        settable > 0 and set .. " = " or "",
        table.concat(names, ", "),
        loop.kind == "count" and (" if not %s then break end"):format(counter) or ""
      )
    )
    append(loop.last, " end ")
  end

  function visit.loop(loop)
    local iterator = loop.kind == "each" and text[loop.first + 2 * #loop.names + 1]
    append(loop.opening, STEP)
    if iterator and not NEVER_WAIT[iterator] then
      may_wait[loop] = true
    end
    if folds and may_wait[loop] and loop.owner.depth > 0 and not hides_its_counter(loop) then
      prepare_folding(loop)
    end
  end

  parse(tokens, visit)
  table.sort(edited)
  local opening = 'local _gk = ... _gk.note_procedures "%s" %s return function(%s) '
  opening = opening:format(
    procedures_among(text, method_calls),
    closes and "_gk.expect_closing()" or "",
    parameters
  )
  local parts, from = { opening }, 1
  for index, at in ipairs(edited) do
    local start = tokens.start[at]
    parts[index + 1] = source:sub(from, start - 1)
      .. before[at]
      .. (instead[at] or text[at])
      .. after[at]
    from = start + #text[at]
  end
  parts[#parts + 1] = source:sub(from) .. '\nend, "' .. statements_among(tokens, calls) .. '"'
  return table.concat(parts)
end

-- LuaJIT would compile its closures anew for each text, and keep every text alive.
return native.interpreted(rewrite, true)

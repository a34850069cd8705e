-- Parses Lua 5.1 to 5.5 and LuaJIT, resolves each name to its variable, and tells a visitor what it
-- finds, innermost first. It builds no tree, and takes only text that the VM has accepted.
-- Places are indexes of tokens.
local native = require "gasket.native"
local words = require "gasket.text.words"

---@class gasket.Function
---@field depth integer 0 for the file's top level.
---@field opening integer The bracket that ends its parameters.
---@field loop? gasket.Loop Its innermost open loop.
---@field rest? string The name that Lua 5.5 lets it give to its `...`.

---@class gasket.Variable
---@field name string
---@field owner gasket.Function
---@field at integer Where its scope begins.
---@field hides? gasket.Variable
---@field is_global? boolean Declared with Lua 5.5's `global`.

---@class gasket.Loop
---@field kind "while"|"repeat"|"count"|"each"
---@field owner gasket.Function
---@field first integer
---@field inside integer Where the part that runs in every round begins.
---@field opening integer Its `do` or `repeat`.
---@field last integer
---@field names string[] The variables of a `for`.
---@field values integer How many expressions its `for` has.
---@field uses gasket.Variable[] The variables from outside it that it mentions.
---@field assigns table<gasket.Variable, boolean> For each of those, whether it assigns to it.
---@field outer? gasket.Loop The loop around it, perhaps in another function.

---What is assigned to: a name, or else a field of the expression that ends before `key`.
---@class gasket.Target
---@field first integer
---@field last integer
---@field variable? gasket.Variable The local that it starts with.
---@field key? integer Its last `.`, `:` or `[`.
---@field environment? gasket.Variable A local `_ENV` that holds the name.

---@class gasket.Call
---@field arguments? integer How many are written.
---@field first integer
---@field variable? gasket.Variable The local that it starts with.
---@field opening integer Where its arguments begin.
---@field last integer
---@field is_method boolean
---@field is_statement? boolean Set once it has been visited.

---@class gasket.Visitor
---@field body fun(fn: gasket.Function)
---@field loop fun(loop: gasket.Loop)
---@field write fun(fn: gasket.Function, statement: integer, target: gasket.Target)
---@field call fun(fn: gasket.Function, call: gasket.Call)
---@field tail_call fun(call: gasket.Call)
---@field constructor fun(fn: gasket.Function, first: integer, last: integer, is_argument?: boolean)
---@field join fun(first: integer, last: integer) A whole chain of `..`.
---@field power fun(first: integer, operator: integer, last: integer)
---@field jump fun(at: integer)
---@field constant fun(first: integer) A local's `<const>`.
---@field rest fun(fn: gasket.Function) It uses its `...`.
---@field global? fun(fn: gasket.Function, at: integer) A name that is no local's.
---@field closing fun() A local is `<close>`.
---@field bracket_follows fun(last: integer) A statement ends here, and the next starts with `(`.

local OR, JOIN, UNARY, POWER = 1, 9, 12, 14
local PRECEDENCE = { ["or"] = OR, [".."] = JOIN, ["^"] = POWER }
for level, operators in pairs {
  [2] = "and",
  [3] = "< > <= >= ~= ==",
  [4] = "|",
  [5] = "~",
  [6] = "&",
  [7] = "<< >>",
  [10] = "+ -",
  [11] = "* / // %",
} do
  for operator in operators:gmatch "[^ ]+" do
    PRECEDENCE[operator] = level
  end
end

local PREFIXES = words.set { "not", "-", "#", "~" }
local CONSTANTS = words.set { "nil", "true", "false" }
local ENDS_BLOCK = words.set { "end", "else", "elseif", "until", "" }

local byte = string.byte

---@param token string
---@return boolean
local function is_word(token)
  local first = byte(token) or 0
  return first > 127 or first == 95 or (first > 96 and first < 123) or (first > 64 and first < 91)
end

---@param token string
---@return boolean
local function is_string(token)
  local first = byte(token)
  return first == 34 or first == 39 or (first == 91 and token ~= "[")
end

---@param tokens gasket.Tokens
---@param visit gasket.Visitor
local function parse(tokens, visit)
  local text, close, at = tokens.text, tokens.close, 1
  local visible, declared = {}, {}
  ---@type gasket.Function, gasket.Loop?
  local fn, innermost = { depth = 0, opening = 0 }, nil
  local expression, statement, block
  local next_code = 0
  text[#text + 1] = ""

  ---@param token string
  local function expect(token)
    if text[at] ~= token then
      error({ line = tokens.line[at], token = text[at] }, 0)
    end
    at = at + 1
  end

  ---@param token string
  ---@return boolean
  local function accept(token)
    if text[at] ~= token then
      return false
    end
    at = at + 1
    return true
  end

  ---@param name string
  ---@param is_global? boolean
  local function declare(name, is_global)
    local variable =
      { name = name, owner = fn, at = at, hides = visible[name], is_global = is_global }
    visible[name], declared[#declared + 1] = variable, variable
  end

  ---@param count integer How many variables stay.
  local function leave_scope(count)
    for index = #declared, count + 1, -1 do
      visible[declared[index].name], declared[index] = declared[index].hides, nil
    end
  end

  ---@param variable gasket.Variable
  ---@param assigns boolean
  local function note_use(variable, assigns)
    local loop = innermost
    while loop and loop.inside >= variable.at do
      if loop.assigns[variable] == nil then
        loop.uses[#loop.uses + 1] = variable
      end
      loop.assigns[variable] = assigns or loop.assigns[variable] or false
      loop = loop.outer
    end
  end

  ---@param name string
  ---@return gasket.Variable?
  local function resolve(name)
    local variable = visible[name]
    variable = variable and not variable.is_global and variable or nil
    if variable or visible._ENV then
      note_use(variable or visible._ENV, false)
    elseif visit.global then
      visit.global(fn, at)
    end
    return variable
  end

  ---@return integer count
  ---@return gasket.Call? call If the last expression is only a call.
  local function expressions()
    local count, call = 1, expression(0)
    while accept "," do
      count, call = count + 1, expression(0)
    end
    return count, call
  end

  ---@param is_method? boolean
  local function function_body(is_method)
    local outer, count = fn, #declared
    fn = { depth = outer.depth + 1, opening = close[at] }
    if is_method then
      declare "self"
    end
    for index = at + 1, fn.opening - 1 do
      if text[index] ~= "," then
        declare(text[index])
        fn.rest = text[index - 1] == "..." and text[index] or nil
      end
    end
    at = fn.opening + 1
    block()
    expect "end"
    leave_scope(count)
    visit.body(fn)
    fn = outer
  end

  ---Most of a rule file is tables of data at its top level, with nothing in them to visit.
  ---@return boolean
  local function skip_data()
    if next_code < at then
      next_code = at
      local token = text[at]
      while token ~= "function" and token ~= "^" and token ~= "" do
        next_code = next_code + 1
        token = text[next_code]
      end
    end
    if next_code < close[at] then
      return false
    end
    at = close[at] + 1
    return true
  end

  ---@param is_argument? boolean
  local function constructor(is_argument)
    if fn.depth == 0 and skip_data() then
      return
    end
    local first = at
    at = at + 1
    while text[at] ~= "}" do
      if accept "[" then
        expression(0)
        at = at + 2
      elseif text[at + 1] == "=" then
        at = at + 2
      end
      expression(0)
      if not (accept "," or accept ";") then
        break
      end
    end
    expect "}"
    visit.constructor(fn, first, at - 1, is_argument)
  end

  ---@return integer count
  local function arguments()
    local count = 1
    if text[at] == "{" then
      constructor(true)
    elseif accept "(" then
      count = text[at] ~= ")" and expressions() or 0
      expect ")"
    else
      at = at + 1
    end
    return count
  end

  ---A name or a bracket, and the fields and calls after it.
  ---@return gasket.Call? call If it ends with one.
  ---@return gasket.Variable? variable
  ---@return integer? key
  local function suffixed()
    local first, variable, key, call = at, nil, nil, nil
    if accept "(" then
      expression(0)
      expect ")"
    else
      variable = resolve(text[at])
      expect(is_word(text[at]) and text[at] or "a name")
    end
    while true do
      local token = text[at]
      if token == "." then
        key, call, at = at, nil, at + 2
      elseif token == "[" then
        key, call, at = at, nil, at + 1
        expression(0)
        expect "]"
      elseif token == "(" or token == ":" or token == "{" or is_string(token) then
        at = token == ":" and at + 2 or at
        call = { first = first, variable = variable, opening = at, is_method = token == ":" }
        call.arguments = arguments()
        call.last = at - 1
        visit.call(fn, call)
      else
        return call, variable, key
      end
    end
  end

  ---@param limit integer Takes the operators that bind more tightly than this.
  ---@return gasket.Call? call If the expression is only a call.
  function expression(limit)
    local first, token, call = at, text[at], nil
    if PREFIXES[token] then
      at = at + 1
      expression(UNARY)
    elseif token == "{" then
      constructor()
    elseif token == "function" then
      at = at + 1
      function_body()
    elseif token == "(" or (is_word(token) and not CONSTANTS[token]) then
      call = suffixed()
    else
      if token == "..." then
        resolve(token)
        visit.rest(fn)
      end
      at = at + 1
    end
    local level = PRECEDENCE[text[at]]
    while level and level > limit do
      local operator = at
      repeat
        at = at + 1
        expression(level == POWER and level - 1 or level)
      until level ~= JOIN or text[at] ~= ".."
      if level == JOIN then
        visit.join(first, at - 1)
      elseif level == POWER then
        visit.power(first, operator, at - 1)
      end
      level, call = PRECEDENCE[text[at]], nil
    end
    return call
  end

  ---@param start integer Of the statement.
  ---@param first integer
  ---@param variable? gasket.Variable
  ---@param key? integer
  local function write(start, first, variable, key)
    if variable and not key then
      note_use(variable, true)
    end
    local target = { first = first, last = at - 1, variable = variable, key = key }
    target.environment = not (variable or key) and visible._ENV or nil
    visit.write(fn, start, target)
  end

  local function call_or_assignment()
    local start = at
    local call, variable, key = suffixed()
    if call then
      call.is_statement = true
      return
    end
    write(start, start, variable, key)
    while accept "," do
      local first = at
      write(start, first, select(2, suffixed()))
    end
    expect "="
    expressions()
  end

  local function statements()
    local first = at
    while not ENDS_BLOCK[text[at]] do
      if text[at] == "(" and at > first and text[at - 1] ~= ";" then
        visit.bracket_follows(at - 1)
      end
      statement(text[at])
    end
  end

  ---@param kind string
  ---@param first integer
  ---@return gasket.Loop
  local function open_loop(kind, first)
    innermost = {
      kind = kind,
      owner = fn,
      first = first,
      inside = at,
      outer = innermost,
      opening = at,
      last = at,
      values = 0,
      names = {},
      uses = {},
      assigns = {},
    }
    fn.loop = innermost
    return innermost
  end

  ---@param loop gasket.Loop
  local function close_loop(loop)
    loop.last, innermost = at - 1, loop.outer
    fn.loop = innermost and innermost.owner == fn and innermost or nil
    visit.loop(loop)
  end

  ---@param loop gasket.Loop
  local function loop_body(loop)
    local count = #declared
    loop.opening = at
    expect "do"
    for _, name in ipairs(loop.names) do
      declare(name)
    end
    block()
    expect "end"
    leave_scope(count)
    close_loop(loop)
  end

  ---@param is_global? boolean
  local function declaration(is_global)
    if accept "function" then
      local start = at - 2
      at = at + 1
      declare(text[at - 1], is_global)
      if is_global then
        write(start, at - 1)
      end
      return function_body()
    end
    local function attribute()
      if text[at] == "<" then
        if text[at + 1] == "const" and not is_global then
          visit.constant(at)
        elseif text[at + 1] == "close" then
          visit.closing()
        end
        at = at + 3
      end
    end
    local start, places = at - 1, {}
    attribute()
    repeat
      places[#places + 1], at = at, at + 1
      attribute()
    until not accept ","
    if accept "=" then
      if is_global then
        write(start, places[1])
      end
      expressions()
    end
    for _, place in ipairs(places) do
      declare(text[place], is_global)
    end
  end

  ---@type table<string, fun(first: integer)>
  local after_keyword = {}

  after_keyword[";"] = function() end
  after_keyword["break"] = after_keyword[";"]
  after_keyword["::"] = function()
    at = at + 2
  end
  after_keyword["local"] = function()
    declaration()
  end
  after_keyword["do"] = function()
    block()
    expect "end"
  end
  after_keyword["if"] = function()
    repeat
      expression(0)
      expect "then"
      block()
    until not accept "elseif"
    if accept "else" then
      block()
    end
    expect "end"
  end
  after_keyword["while"] = function(first)
    local loop = open_loop("while", first)
    expression(0)
    loop_body(loop)
  end
  after_keyword["repeat"] = function(first)
    local loop, count = open_loop("repeat", first), #declared
    loop.opening = first
    statements()
    expect "until"
    expression(0)
    leave_scope(count)
    close_loop(loop)
  end
  after_keyword["for"] = function(first)
    local names = {}
    repeat
      names[#names + 1], at = text[at], at + 1
    until not accept ","
    local kind = text[at] == "=" and "count" or "each"
    at = at + 1
    local values = expressions()
    local loop = open_loop(kind, first)
    loop.names, loop.values = names, values
    loop_body(loop)
  end
  after_keyword["function"] = function(first)
    local variable, key = resolve(text[at]), nil
    at = at + 1
    while text[at] ~= "(" do
      key, at = at, at + 2
    end
    write(first, first + 1, variable, key)
    function_body(key and text[key] == ":")
  end
  after_keyword["return"] = function()
    if not ENDS_BLOCK[text[at]] and text[at] ~= ";" then
      local count, call = expressions()
      if call and count == 1 then
        visit.tail_call(call)
      end
    end
  end

  ---@param token string
  function statement(token)
    local following = text[at + 1]
    -- Where these two are not keywords they are names, which no other word can follow.
    if token == "goto" and is_word(following) then
      visit.jump(at)
      at = at + 2
    elseif token == "global" and (is_word(following) or following == "<" or following == "*") then
      at = at + 1
      declaration(true)
    elseif after_keyword[token] then
      at = at + 1
      after_keyword[token](at - 1)
    else
      call_or_assignment()
    end
  end

  function block()
    local count = #declared
    statements()
    leave_scope(count)
  end

  block()
  expect ""
end

-- LuaJIT would compile its closures anew for each text, and keep every text alive.
return native.interpreted(parse, true)

-- The prompt's commands. A usage line also says how arguments are read and completed.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local inspect = require("gasket_cli.play.inspect")
local rules = require("gasket_cli.base.rules")
local terminal = require("gasket_cli.base.terminal")
local text = require("gasket_cli.base.text")
local writing = require("gasket_cli.base.writing")

local clean = text.clean

---@type gasket_cli.FileKind
local SAVE = {
  noun = "save",
  recognises = function(start)
    return start:find("^GSKTW") ~= nil
  end,
}

---@alias gasket_cli.Obey fun(session: gasket_cli.Session, arguments: table, named: table)

---@class gasket_cli.PlayCommand
---@field name string
---@field slots string[] such as "WHO" or "[TARGET]"
---@field takes_pairs boolean whether name=value words may follow
---@field usage string
---@field summary string
---@field undoable boolean
---@field run gasket_cli.Obey

---@type gasket_cli.PlayCommand[]
local commands = {}

---@param undoable boolean
---@return fun(usage: string, summary: string, run: gasket_cli.Obey)
local function definer(undoable)
  return function(usage, summary, run)
    local slots = {}
    for slot in usage:gmatch(" (%[?%u+%]?)") do
      slots[#slots + 1] = slot
    end
    commands[#commands + 1] = {
      name = usage:match("^%l+"),
      slots = slots,
      takes_pairs = usage:find("=") ~= nil,
      usage = usage,
      summary = summary,
      undoable = undoable,
      run = run,
    }
  end
end
local action, query = definer(true), definer(false)

action(
  "spawn ARCHETYPE [NAME] [POINT] [attribute=base]",
  "add an entity",
  function(session, arguments, named)
    local name, number = arguments.NAME or text.lower(arguments.ARCHETYPE), 1
    while not arguments.NAME and session.world:find(name) do
      number = number + 1
      name = text.lower(arguments.ARCHETYPE) .. number
    end
    local options = { name = name, position = arguments.POINT, attributes = named }
    for _, option in ipairs({ "level", "team" }) do
      if not session.world:definition("attribute", option) then
        options[option], named[option] = named[option], nil
      end
    end
    options.team = options.team and tostring(options.team)
    session.world:spawn(arguments.ARCHETYPE, options)
  end
)

action(
  "cast WHO ABILITY [TARGET] [POINT] [param=value]",
  "activate an ability",
  function(_, arguments, named)
    local cast, reason, details = arguments.WHO:activate(
      arguments.ABILITY,
      { target = arguments.TARGET, point = arguments.POINT, params = named }
    )
    if not cast then
      terminal.print(clean(("Refused (%s): %s"):format(reason, table.concat(details or {}, "; "))))
    end
  end
)

action(
  "apply WHO EFFECT [SOURCE] [param=value]",
  "put an effect on an entity",
  function(_, arguments, named)
    local applied, reason =
      arguments.WHO:apply(arguments.EFFECT, { source = arguments.SOURCE, params = named })
    if not applied then
      terminal.print(("Refused (%s)."):format(reason))
    end
  end
)

action("remove WHO EFFECT", "dispel an effect", function(_, arguments)
  if arguments.WHO:remove_effects({ name = arguments.EFFECT }) == 0 then
    terminal.print("There was none.")
  end
end)

action("set WHO ATTRIBUTE VALUE", "set an attribute's base", function(_, arguments)
  arguments.WHO:set_base(arguments.ATTRIBUTE, arguments.VALUE)
  terminal.print(
    ("%s is now %s."):format(
      clean(arguments.ATTRIBUTE),
      text.value(arguments.WHO:get(arguments.ATTRIBUTE))
    )
  )
end)

action("grant WHO ABILITY", "give an ability", function(_, arguments)
  arguments.WHO:grant(arguments.ABILITY)
end)

action("tag WHO TAG", "add a tag", function(_, arguments)
  arguments.WHO:add_tag(arguments.TAG)
end)

action("untag WHO TAG", "take an added tag away", function(_, arguments)
  arguments.WHO:remove_tag(arguments.TAG)
end)

action("send WHO TAG [param=value]", "raise a game event", function(_, arguments, named)
  arguments.WHO:send(arguments.TAG, { params = named })
end)

action("move WHO POINT [SECONDS]", "put it at x,y, or glide it there", function(_, arguments)
  if arguments.SECONDS then
    arguments.WHO:glide(arguments.POINT, arguments.SECONDS)
  else
    arguments.WHO:move_to(arguments.POINT)
  end
end)

action("face WHO POINT", "turn it to the direction x,y", function(_, arguments)
  arguments.WHO:face(arguments.POINT)
end)

action("team WHO [TEAM]", "put it on a team, or on none", function(_, arguments)
  arguments.WHO:set_team(arguments.TEAM)
end)

action("destroy WHO", "remove an entity", function(_, arguments)
  arguments.WHO:destroy()
end)

action("wait [SECONDS]", "let time pass (default: 1)", function(session, arguments)
  session:wait(arguments.SECONDS or 1)
end)

query("show [WHO]", "describe one entity, or all", function(session, arguments)
  local entities = arguments.WHO and { arguments.WHO } or session.world:entities()
  for _, entity in ipairs(entities) do
    inspect(session, entity)
  end
  if #entities == 0 then
    terminal.print("Nobody is here yet; try spawn.")
  end
end)

query("explain WHO ATTRIBUTE", "say where a value comes from", function(_, arguments)
  terminal.print(table.concat(text.lines(arguments.WHO:explain(arguments.ATTRIBUTE)), "\n"))
end)

query("list", "name what the rules define", function(session)
  for _, kind in ipairs({ "archetype", "ability", "missile", "effect", "attribute" }) do
    local names = rules.names(session.world, kind)
    if names[1] or kind ~= "missile" then
      terminal.print(terminal.paint("dim", text.pad(kind, 11)) .. clean(table.concat(names, ", ")))
    end
  end
end)

query("undo", "take back the last change", function(session)
  local last = session.past[#session.past]
  if not last then
    failure.raise("there is nothing to undo")
  end
  session:go_back(last.mark)
  session.past[#session.past] = nil
  terminal.print("Undid " .. clean(last.line) .. ".")
end)

query("save FILE", "write the world to a file", function(session, arguments)
  writing.write(arguments.FILE, SAVE, session:save())
  terminal.print("Saved " .. clean(arguments.FILE) .. ".")
end)

action("load FILE", "go back to a saved world", function(session, arguments)
  session:load(files.must_read(arguments.FILE), arguments.FILE)
  terminal.print(
    ("Loaded %s, at %ss."):format(clean(arguments.FILE), text.number(session.world:time()))
  )
end)

query("reload [force=true]", "load edits that were refused", function(session, _, named)
  if not session:reload(named.force == true) then
    terminal.print("The rules are up to date.")
  end
end)

query("help", "show this", function()
  local rows = { { "command", "" } }
  for index, command in ipairs(commands) do
    rows[index + 1] = { command.usage, command.summary }
  end
  terminal.table("", rows)
  terminal.print(
    'Quote a name with spaces: "Frost Bolt". Edits to the rules load before each command.'
  )
end)

query("quit", "leave (or Ctrl-D)", function(session)
  session.done = true
end)

return commands

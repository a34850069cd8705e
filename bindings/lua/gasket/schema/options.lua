-- The option tables of the calls that are written in Lua.
local shape = require "gasket.schema.shape"

local field = shape.field

local options = {}

local read = field(
  "read",
  shape.fn "fun(path: string): string?, string?",
  "Returns a file's bytes, or nil and a message. The default uses `io.open`."
)
local host = field("host", shape.any, "A table of the engine's functions: `host` in rule files.")
local budget = field(
  "budget",
  shape.either(shape.number, shape.boolean),
  "Steps that rule code may take at a stretch (10 million), or false for no watchdog."
)

options.world = shape.record("WorldOptions", "How a world is set up.", {
  field("seed", shape.number, "A whole number that starts the generator. 0 by default."),
  field("rules", shape.any, "A `gasket.Rules` to run. Its options are the defaults of these."),
  read,
  host,
  budget,
  field(
    "max_chain_depth",
    shape.integer(1, 1000000000),
    "How deep handlers may go in setting one another off (10,000)."
  ),
  field(
    "max_chain_changes",
    shape.integer(1, 1000000000),
    "How many changes they may make while they do (100,000)."
  ),
  field(
    "check_rollback",
    shape.boolean,
    "Rolls back and repeats every update in a copy, and reports what did not repeat."
  ),
})

options.rules = shape.record("RulesOptions", "How shared rules are loaded.", { read, host, budget })

options.record = shape.record("RecordOptions", "Where a recording goes: by default, to memory.", {
  field("path", shape.string, "A file to write."),
  field("write", shape.fn "fun(bytes: string): any", "Gets it piece by piece."),
  field("keep", shape.number, "Seconds to keep in memory: the last so many, or up to twice that."),
  field("hash_every", shape.number, "Seconds between hashes (10), or 0 for one at every update."),
})

options.replay = shape.record("ReplayOptions", "How a recording is played.", { budget })

options.reload = shape.record("ReloadOptions", "How rules are replaced.", {
  field("force", shape.boolean, "Removes or retypes attributes even if they are in use."),
})

local decimal = field("decimal", shape.choice(".", ","), "The decimal mark, if it is in doubt.")
local separator =
  field("separator", shape.choice(",", ";", "\t", "|"), "What parts cells, if it is in doubt.")
local header = field("header", shape.integer(1, 1000000), "The header's row, if it is in doubt.")
local encoding = field(
  "encoding",
  shape.name,
  'The encoding of a file with no byte-order mark, such as `"gbk"`. UTF-8 by default.'
)
local headings = shape.list(shape.name, "string")
local text = field("text", headings, "Columns to read as text, such as codes made of digits.")

local sheet = field("sheet", shape.name, "Which sheet of a workbook, if it has several.")

-- stylua: ignore
local column_type = shape.choice(
  "number", "integer", "percent", "boolean", "text",
  "ability", "archetype", "attribute", "condition", "curve", "effect", "missile"
)

options.column = shape.record("ColumnRule", "What `load_rows` asks of a column's cells.", {
  field("type", column_type, "What they hold: a value, or the name of a definition of that kind."),
  field("required", shape.boolean, "None may be empty."),
  field("unique", shape.boolean, "No two may be the same."),
  field("min", shape.number, "The least number allowed."),
  field("max", shape.number, "The greatest number allowed."),
  field("one_of", shape.list(shape.either(shape.string, shape.number)), "The values allowed."),
})

options.rows = shape.record("RowOptions", "How `load_rows` reads a sheet.", {
  sheet,
  field("key", shape.name, "The column that names the rows: each has a value, and its own."),
  field("columns", shape.map(shape.name, options.column), "Checks of columns, by heading."),
  text,
  decimal,
  separator,
  header,
  encoding,
})

options.archetypes = shape.record("ArchetypeSheetOptions", "How `load_archetypes` reads a sheet.", {
  sheet,
  field("extends", shape.name, "The archetype that rows build on, unless they name their own."),
  field("data", headings, "Columns of numbers that are not attributes, to keep in `data`."),
  text,
  decimal,
  separator,
  header,
  encoding,
})

options.sheet = shape.record("SheetOptions", "How `load_curves` and `load_tags` read a sheet.", {
  sheet,
  decimal,
  separator,
  header,
  encoding,
})

return options

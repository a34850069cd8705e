-- The sections of a save, as docs/save-format.md lists them, in the words of a comparison.
--
-- A field is `name:type`, and a uint if it has no type; `?n` is there only with that flag. A `key`
-- tells a section from its siblings, and `_` stands for the section itself. What follows the fields
-- is more sections, unless `rest` says otherwise. A section that is missing here is still compared,
-- as bytes.

---@class gasket.SectionLayout
---@field [1] string Its name.
---@field [2]? string Its fields.
---@field rest? "params"|"names"|"journal"|"query"|"entities"|"relations"|"entries"
---@field flags? string[] From the lowest bit.
---@field choices? string[] From 0.
---@field rule? string The kind of definition that its key names.
---@field minor? boolean It differs as a result of nearly anything.
---@field within? table<integer, gasket.SectionLayout|string> Another layout or name, by parent.

local POINT = "x:value y:value z:value"
local TIMER = "deadline:time length:time serial:age"
local CLOCK = "rate:rate anchor:lead"

-- stylua: ignore
---@type table<integer, gasket.SectionLayout>
return {
  [2] = { "", "time:time last_id:age last_serial:age" },
  [4] = { "random state", "_:word" },
  [6] = { "archetype", "name:key attributes:names abilities:names tags:names effects:names",
    minor = true },
  [8] = { "entity", "id archetype:text name:text level:value " .. CLOCK },
  [10] = { "attribute", "name:key default_base:boolean base:value value:reading" },
  [12] = { "tag", "name:key count" },
  [14] = { "ability", "name:key flags:flags level:value spent_charges", rule = "ability",
    flags = { "granted", "triggered", "running", "paid", "unstarted", "interrupted" } },
  [16] = { "ledger entry",
    "serial:age key:key attribute:key source:entity stage:int priority:int group:text" },
  [18] = { "effect", "serial:age name:key flags:flags source:entity level:value stacks",
    rule = "effect",
    flags = { "active", "cooldown", "held", "timed by stack", "from a loadout", "prepared" } },
  [20] = { "cast",
    "serial:age ability:key flags:flags source:entity target:entity level:value waits_finished",
    rule = "ability",
    flags = { "committed", "not replayable", "follows its tag", "returned", "set up", "casting",
      "free" } },
  [22] = { "ratio", "base:value old_maximum:value maximum:value" },
  [24] = { "before_change", "new:value old:value" },
  [26] = { "timer", TIMER, within = { [14] = "cooldown", [18] = "expiry", [20] = "wait",
    [122] = "global cooldown", [124] = "window", [140] = "glide", [150] = "life" } },
  [28] = { "tick", TIMER },
  [30] = { "aura timer", TIMER },
  [32] = { "modifier", "attribute:key operation:choice off:boolean amount:value",
    choices = { "add", "percent", "multiply", "override", "min", "max" } },
  [34] = { "read", "attribute:text of_source:boolean part:choice scale:value offset:value",
    choices = { "value", "base", "bonus" } },
  [36] = { "condition", rest = "query" },
  [38] = { "condition", "defined:boolean name:text", rest = "params" },
  [40] = { "context", rest = "query" },
  [42] = { "param", rest = "params" },
  [44] = { "snapshot", rest = "params" },
  [46] = { "tags", rest = "names" },
  [48] = { "key", "_:text" },
  [50] = { "ability", "_:text" },
  [52] = { "hold", "effect:age stacks order:age level:value" },
  [54] = { "awaited event", "_:text" },
  [56] = { "journal", rest = "journal" },
  [66] = { "set-up", "applications reused cast:age when" },
  [68] = { "first level", "_:value" },
  [70] = { "own level", "_:boolean" },
  [72] = { "source's name", "_:word" },
  [74] = { "shield", "_:value" },
  [76] = { "remainder", "entity:entity attribute:key fraction:value" },
  [78] = { "destroyed source", "_:entity" },
  [82] = { "uses", "_" },
  [88] = { "stack of", "_:age" },
  [92] = { "param", rest = "params" },
  [94] = { "params", rest = "names" },
  [96] = { "shot", "serial:age name:key source:entity level:value stacks", rule = "effect" },
  [98] = { "duration", "_:duration" },
  [100] = { "server's last serial", "_:age" },
  [102] = { "withheld", "_" },
  [104] = { "privacy", "_:flags", flags = { "secret", "withheld" } },
  [110] = { "time scale", "_:rate", within = { [18] = { "time scale", "_:value" } } },
  [111] = { "lead", "_:lead" },
  [112] = { "clock", CLOCK },
  [114] = { "stage", "_:int" },
  [120] = { "awaited", "key:key kind:choice name:text of:entity serial:age",
    choices = { "event", "hit", "gain", "condition", "end" } },
  [122] = { "input" },
  [124] = { "queued", "ability:key free:boolean source:entity target:entity level:value" },
  [126] = { "grant", rest = "params" },
  [130] = { "fixed", "number:value scale:value offset:value" },
  [132] = { "scale" },
  [134] = { "offset" },
  [140] = { "", "body:flags position_x:value?1 position_y:value?1 position_z:value?1",
    flags = { "position", "own team", "own radius" } },
  [142] = { "facing", POINT },
  [144] = { "team", "_:text" },
  [146] = { "radius", "_:value attribute:text" },
  [148] = { "destination", POINT },
  [150] = { "", "owner:entity credit:entity" },
  [152] = { "missile", "name:key flags:flags target:entity pierces_left speed:value "
    .. "aim_x:value aim_y:value aim_z:value searched:value?2",
    rule = "missile", flags = { "has a range", "swept", "at a hit" } },
  [154] = { "cargo", "effect:key", rest = "params" },
  [156] = { "passed", "count", rest = "entities" },
  [157] = { "birth", "_:word" },
  [159] = { "credit's name", "_:word" },
  [160] = { "relation of", rest = "relations" },
  [162] = { "first of the group", "_:entity" },
  [164] = { "outside hold", "effect:age stacks order:age level:value" },
  [170] = { "ability value", "_:text",
    within = { [16] = { "ability value", "name:text attribute:text ability:text" } } },
  [172] = { "ability tags", rest = "query" },
  [174] = { "recharge", "most_charges rate:value rest:lead length:time" },
  [176] = { "kept modifier", rest = "params" },
  [180] = { "point", POINT },
}

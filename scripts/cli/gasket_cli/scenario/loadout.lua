-- What a fighter's entry gives its entity, as the options of a spawn.

---@param fields table
---@return table options
return function(fields)
  return {
    level = fields.level,
    attributes = fields.attributes,
    tags = fields.tags,
    abilities = fields.abilities,
    effects = fields.effects,
  }
end

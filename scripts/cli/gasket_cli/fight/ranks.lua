-- The fighters still standing, in file order. It finds the nth or the weakest on either side of a
-- team in logarithmic time, from a binary tree over the fighters' numbers: one for all of them, and
-- a sparse one for each team.

---@class gasket_cli.RankTree
---@field counts table<integer, integer> by node, where the children of n are 2n and 2n + 1
---@field stale table<gasket_cli.Actor, boolean|nil> those whom the next two may have wrong
---@field weakest table<integer, gasket_cli.Actor|nil>
---@field rivals table<integer, gasket_cli.Actor|nil> the weakest who is not on that one's side

---@class gasket_cli.Ranks
---@field fighters gasket_cli.Actor[]
---@field leaves integer
---@field all gasket_cli.RankTree
---@field teams table<string, gasket_cli.RankTree>
---@field sides table<gasket_cli.Actor, string|nil> of those who are in the trees
---@field firsts table<string, gasket_cli.Actor|nil> each side's first enemy, once it is asked for
---@field shares table<gasket_cli.Actor, number|nil>
local Ranks = {}
Ranks.__index = Ranks

---@return gasket_cli.RankTree
local function new_tree()
  return { counts = {}, stale = {}, weakest = {}, rivals = {} }
end

---@param a gasket_cli.Actor|nil
---@param b gasket_cli.Actor|nil
---@return gasket_cli.Actor|nil
function Ranks:weaker(a, b)
  if not (a and b) then
    return a or b
  end
  local x, y = self.shares[a], self.shares[b]
  return (x < y or (x == y and a.number < b.number)) and a or b
end

---@param tree gasket_cli.RankTree
---@param node integer
---@param side string|nil
---@return gasket_cli.Actor|nil
function Ranks:weakest_outside(tree, node, side)
  local weakest = tree.weakest[node]
  if weakest and self.sides[weakest] == side then
    return tree.rivals[node]
  end
  return weakest
end

---Counts a fighter into a tree or out of it.
---@param tree gasket_cli.RankTree
---@param fighter gasket_cli.Actor
---@param change integer
function Ranks:enrol(tree, fighter, change)
  local counts, node = tree.counts, self.leaves + fighter.number - 1
  while node >= 1 do
    counts[node], node = (counts[node] or 0) + change, math.floor(node / 2)
  end
  tree.stale[fighter] = true
end

---Health changes far more often than the weakest is asked for, so this waits until then.
---@param tree gasket_cli.RankTree
function Ranks:mend(tree)
  local weakest, nodes = tree.weakest, {}
  for fighter in pairs(tree.stale) do
    local leaf = self.leaves + fighter.number - 1
    weakest[leaf], tree.stale[fighter] = tree.counts[leaf] > 0 and fighter or nil, nil
    nodes[math.floor(leaf / 2)] = true
  end
  -- A level at a time, so that no node is weighed before its children.
  while not nodes[0] do
    local parents = {}
    for node in pairs(nodes) do
      local left = 2 * node
      weakest[node] = self:weaker(weakest[left], weakest[left + 1])
      if tree == self.all then
        local side = self.sides[weakest[node]]
        tree.rivals[node] = self:weaker(
          self:weakest_outside(tree, left, side),
          self:weakest_outside(tree, left + 1, side)
        )
      end
      parents[math.floor(node / 2)] = true
    end
    nodes = parents
  end
end

---@param fighter gasket_cli.Actor
---@param side string|nil nil for one who is not standing
---@param share number|nil of its health
function Ranks:set(fighter, side, share)
  local old = self.sides[fighter]
  if old ~= side then
    self.firsts = {}
    if old then
      self:enrol(self.teams[old], fighter, -1)
    end
    if side then
      self.teams[side] = self.teams[side] or new_tree()
      self:enrol(self.teams[side], fighter, 1)
    end
    self:enrol(self.all, fighter, (side and 1 or 0) - (old and 1 or 0))
  elseif side and self.shares[fighter] ~= share then
    self.teams[side].stale[fighter], self.all.stale[fighter] = true, true
  end
  self.sides[fighter], self.shares[fighter] = side, share
end

---@param whom gasket_cli.Side
---@param me gasket_cli.Actor one who is standing
---@param node? integer the root by default
---@param holds_me? boolean whether `me` is below that node
---@return integer
function Ranks:count(whom, me, node, holds_me)
  local own = self.teams[me.side].counts[node or 1] or 0
  if whom == "enemies" then
    return (self.all.counts[node or 1] or 0) - own
  end
  return whom == "allies" and (holds_me or not node) and own - 1 or own
end

---@param whom gasket_cli.Side
---@param me gasket_cli.Actor one who is standing
---@param n integer
---@return gasket_cli.Actor|nil
function Ranks:nth(whom, me, n)
  if n > self:count(whom, me) then
    return nil
  end
  local node, first, width = 1, 1, self.leaves
  while width > 1 do
    node, width = 2 * node, math.floor(width / 2)
    local before = self:count(whom, me, node, me.number >= first and me.number < first + width)
    if n > before then
      node, first, n = node + 1, first + width, n - before
    end
  end
  return self.fighters[first]
end

---@param me gasket_cli.Actor one who is standing
---@return gasket_cli.Actor|nil
function Ranks:first_enemy(me)
  local first = self.firsts[me.side] or self:nth("enemies", me, 1)
  self.firsts[me.side] = first
  return first
end

---@param whom "enemies"|"team"
---@param me gasket_cli.Actor one who is standing
---@return gasket_cli.Actor|nil
function Ranks:weakest(whom, me)
  local tree = whom == "enemies" and self.all or self.teams[me.side]
  if next(tree.stale) then
    self:mend(tree)
  end
  if whom == "enemies" then
    return self:weakest_outside(tree, 1, me.side)
  end
  return tree.weakest[1]
end

---@param fighters gasket_cli.Actor[]
---@return gasket_cli.Ranks
return function(fighters)
  local leaves = 1
  while leaves < #fighters do
    leaves = 2 * leaves
  end
  return setmetatable({
    fighters = fighters,
    leaves = leaves,
    all = new_tree(),
    teams = {},
    sides = {},
    firsts = {},
    shares = {},
  }, Ranks)
end

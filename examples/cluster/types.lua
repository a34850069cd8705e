---@meta
-- Tarantool's global, for the type checker.

---@type any
box = nil

---@meta
-- As much of Luanti's API as the type check needs.

---@type table<string, any>
core = {}

---@alias luanti.Object any An ObjectRef.
---@alias luanti.Store any A MetaDataRef.
---@alias luanti.Vector { x: number, y: number, z: number }

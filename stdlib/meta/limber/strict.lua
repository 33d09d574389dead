---@meta limber.strict

---Lets a library written in Lua refuse misspelt names as the built-in constructors do.
local strict = {}

---Raises unless every field of `options` is among `valid`.
---@param constructor string The name to blame.
---@param options table
---@param valid string[]
function strict.fields(constructor, options, valid) end

---Makes reading a name that the table lacks raise.
---@generic T: table
---@param kind string What its names are of.
---@param names T
---@return T
function strict.table(kind, names) end

return strict

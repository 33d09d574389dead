---@meta limber.strict

---Lets a library written in Lua refuse misspelt names as the built-in constructors do.
local strict = {}

---Raises an error unless every field of `options` is among `valid`.
---@param constructor string The name that the error gives.
---@param options table
---@param valid string[]
function strict.fields(constructor, options, valid) end

---Makes it an error to read a name that the table lacks.
---@generic T: table
---@param kind string What the error calls the table's entries, such as "preset".
---@param names T
---@return T
function strict.table(kind, names) end

return strict

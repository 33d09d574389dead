---@meta limber.reuse

---Lets a library of figures skip work that would not be seen.
---@class limber.Reuse
---@field coarseness number A factor on the size of triangles: over 1 when all pictures are for a platform of small emotes. Set it to 1 before you require the humanoid to keep its full detail.
local reuse = {}

---Returns `build(options)`. The library's own figures are kept from an earlier load with equal options. A `build` of yours always runs.
---@generic T: table
---@param options T
---@param build fun(options: T): limber.Figure
---@return limber.Figure
function reuse.figure(options, build) end

return reuse

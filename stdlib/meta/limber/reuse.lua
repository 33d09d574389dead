---@meta limber.reuse

---Lets the standard library skip work: building a figure again, or finer than it will be seen.
---@class limber.Reuse
---@field coarseness number A factor on the size of triangles: over 1 when all pictures are for a platform of small emotes.
local reuse = {}

---Returns `build(options)`, or what an earlier load built from equal options. A `build` of your own is always run.
---@generic T: table
---@param options T
---@param build fun(options: T): limber.Figure
---@return limber.Figure
function reuse.figure(options, build) end

return reuse

---@meta limber.reuse

---Lets a preview skip building a figure of the standard library again.
local reuse = {}

---Returns `build(options)`, or what an earlier load built from equal options. A `build` of your own is always run.
---@generic T: table
---@param options T
---@param build fun(options: T): limber.Figure
---@return limber.Figure
function reuse.figure(options, build) end

return reuse

---@meta limber.gait

local gait = {}

---@class limber.Manner: limber.Strict
---@field bounce? limber.AnimatedNumber A factor on the bob of the hips.
---@field lean? limber.AnimatedNumber Degrees forward.
---@field sway? limber.AnimatedNumber A factor on the hips' sway and turn.
---@field arms? limber.AnimatedNumber A factor on the arms' swing.
---@field step_height? limber.AnimatedNumber A factor.

---@class (exact) limber.StrideOptions: limber.Manner
---@field speed? limber.AnimatedNumber Meters a second; by default what suits the legs.
---@field stride? limber.AnimatedNumber A factor on the length of a stride.
---@field run? limber.AnimatedNumber From 0 for walking to 1 for running.
---@field duty? number The share of a cycle that each foot is down.
---@field phases? table<string, number> When in the cycle each leg lands, from 0 to 1.
---@field path? limber.Path The route to follow, in the actor's own space.

---A walk along +z or a path, on any legs.
---@param options limber.StrideOptions
---@return limber.Clip
function gait.walk(options) end

---A run; on four legs, a trot.
---@param options limber.StrideOptions
---@return limber.Clip
function gait.run(options) end

---@class (exact) limber.JumpOptions: limber.Strict
---@field height? number Meters.
---@field distance? number Meters forward.
---@field crouch? number Leg lengths that the hips sink.
---@field lean? limber.AnimatedNumber
---@field arms? limber.AnimatedNumber
---@field step_height? limber.AnimatedNumber A factor on the tuck of the knees.

---One jump, from crouch to landing.
---@param options limber.JumpOptions
---@return limber.Clip
function gait.jump(options) end

---@class (exact) limber.Footstep: limber.Strict
---@field [1] number When the foot lands.
---@field [2] string The leg.
---@field [3] limber.Point Where its ankle lands; the height is the ground's.
---@field turn? number Degrees to its left.
---@field swing? number Seconds in the air.

---@class (exact) limber.StepsOptions: limber.Manner
---@field [integer] limber.Footstep
---@field swing? number Seconds in the air for each step; 0.36 by default.

---A walk through given footsteps.
---@param options limber.StepsOptions
---@return limber.Clip
function gait.steps(options) end

return gait

---@meta

---A table with no fields but those listed. The language server would let a misspelt one pass without this.
---@class limber.Strict
---@field [string] "no such field"

---A CSS color: "#ff8800", "tomato", "transparent".
---@alias limber.Color string

---Meters along x (the figure's left), y (up) and z (its front).
---@alias limber.Point number[]|limber.vec3

---Degrees about the fixed x, then y, then z; or a quaternion.
---@alias limber.Rotation number[]|limber.vec3|limber.quat

---@alias limber.EaseName "linear"|"step"|"ease"|"in"|"out"|"in_out"|"in_sine"|"out_sine"|"in_out_sine"|"in_quad"|"out_quad"|"in_out_quad"|"in_cubic"|"out_cubic"|"in_out_cubic"|"in_quart"|"out_quart"|"in_out_quart"|"in_quint"|"out_quint"|"in_out_quint"|"in_expo"|"out_expo"|"in_out_expo"|"in_circ"|"out_circ"|"in_out_circ"|"in_back"|"out_back"|"in_out_back"|"in_elastic"|"out_elastic"|"in_out_elastic"|"in_bounce"|"out_bounce"|"in_out_bounce"

---A name, the four numbers of a CSS Bézier, or a function from 0 to 1.
---@alias limber.Ease limber.EaseName|string|number[]|fun(share: number): number

---@alias limber.Interpolation "linear"|"step"|"spline"|"hermite"|"bezier"|"slerp"|"nlerp"|"squad"

---@class (exact) limber.Key: limber.Strict
---@field [1] number The time in seconds.
---@field [2] any The value.
---@field ease? limber.Ease Shapes the segment that leaves this key.
---@field tangent? number|limber.Point Change per second, on both sides.
---@field in_tangent? number|limber.Point
---@field out_tangent? number|limber.Point
---@field handle? "flat"|"auto"|[number, any] `{ seconds, change }` reaches forward, and is mirrored behind.
---@field in_handle? "flat"|"auto"|[number, any] Its seconds are negative.
---@field out_handle? "flat"|"auto"|[number, any]

---@class (exact) limber.Keys: limber.Strict
---@field [integer] limber.Key
---@field interpolate? limber.Interpolation
---@field ease? limber.Ease Retimes the whole list.
---@field closed? boolean The last key is the first again, so a spline is smooth across the join.

---Keys of expressions or sockets.
---@class (exact) limber.NameKeys: limber.Strict
---@field [integer] [number, string|false]
---@field fade? number Seconds of cross-fade before each.

---@alias limber.AnimatedNumber number|limber.Keys|limber.Spring|fun(t: number): number
---@alias limber.AnimatedPoint limber.Point|limber.Keys|limber.Spring|fun(t: number): limber.Point
---@alias limber.AnimatedRotation limber.Rotation|limber.Keys|limber.Spring|fun(t: number): limber.Rotation
---@alias limber.AnimatedScale number|limber.Point|limber.Keys|limber.Spring|fun(t: number): number|limber.Point
---@alias limber.AnimatedText string|limber.Keys|limber.Spring|fun(t: number): string
---@alias limber.AnimatedName string|limber.NameKeys|fun(t: number): string
---@alias limber.AnimatedBoolean boolean|limber.Keys|fun(t: number): boolean

---One time in seconds, or a pair for fading in and out.
---@alias limber.Fade number|number[]

---An ease as a function that can be called.
---@param shape limber.Ease
---@return fun(share: number): number
function ease(shape) end

---The color that is a share of the way from one to another.
---@param from limber.Color
---@param to limber.Color
---@param share number
---@return limber.Color
function mix(from, to, share) end

---@class (exact) limber.NoiseOptions: limber.Strict
---@field seed? number
---@field frequency? number How many bumps it has in a second; 1 by default.
---@field amplitude? number 1 by default.
---@field octaves? integer Layers of finer detail; 1 by default.
---@field period? number Seconds after which it repeats exactly.

---Smooth seeded noise: a function of time, or of x and z.
---@param options limber.NoiseOptions
---@return fun(x: number, y?: number): number
function noise(options) end

---@class (exact) limber.ParamOptions: limber.Strict
---@field min? number
---@field max? number
---@field step? number
---@field choices? (string|number)[]

---A value that `--set NAME=VALUE` can change.
---@param name string
---@param default number|string|boolean
---@param options? limber.ParamOptions
---@return any
function param(name, default, options) end

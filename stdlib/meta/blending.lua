---@meta

---@class (exact) limber.BlendPoint: limber.Strict
---@field [1] number|number[] Its place: x, or { x, y }.
---@field [2] limber.Clip
---@field phase? number The share of its cycle that lines up with the others'.

---@class (exact) limber.BlendOptions: limber.Strict
---@field [integer] limber.BlendPoint
---@field x limber.AnimatedNumber
---@field y? limber.AnimatedNumber

---Mixes looping clips by one or two parameters, in step with each other.
---@param options limber.BlendOptions
---@return limber.Clip
function blend(options) end

---@alias limber.Condition boolean|string|number|{ above?: number, below?: number }

---@class (exact) limber.Transition: limber.Strict
---@field from? string|string[] By default, every other state.
---@field to string
---@field when? table<string, limber.Condition> Inputs and what each must be.
---@field after? number|"end" The least stay in the state. With no `when`, it is `"end"`.
---@field fade? number

---@class (exact) limber.StatesOptions: limber.Strict
---@field [integer] limber.Transition The first that applies is taken.
---@field clips table<string, limber.Clip> The states, by name.
---@field first string
---@field inputs? table<string, limber.AnimatedNumber|limber.AnimatedBoolean|limber.AnimatedText>
---@field fade? number Seconds, for transitions that give none.

---A state machine with cross-fades.
---@param options limber.StatesOptions
---@return limber.Clip
function states(options) end

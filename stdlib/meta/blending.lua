---@meta

---@class (exact) limber.BlendPoint: limber.Strict
---@field [1] number|number[] Its place: x, or { x, y }.
---@field [2] limber.Clip
---@field phase? number The share of its cycle that lines up with the others'.

---@class (exact) limber.BlendOptions: limber.Strict
---@field [integer] limber.BlendPoint The clips and their places.
---@field x limber.AnimatedNumber The parameter.
---@field y? limber.AnimatedNumber A second one, if places are pairs.

---Mixes looping clips by one or two parameters, in step with each other.
---@param options limber.BlendOptions
---@return limber.Clip
function blend(options) end

---@alias limber.Condition boolean|string|number|{ above?: number, below?: number }

---@class (exact) limber.Transition: limber.Strict
---@field from? string|string[] By default, every other state.
---@field to string The next state.
---@field when? table<string, limber.Condition> Inputs and what each must be.
---@field after? number|"end" The least stay in the state. With no `when`, it is `"end"`.
---@field fade? number Seconds of cross-fade.

---@class (exact) limber.StatesOptions: limber.Strict
---@field [integer] limber.Transition The first that applies is taken.
---@field clips table<string, limber.Clip> The states, by name.
---@field first string The state that it starts in.
---@field inputs? table<string, limber.AnimatedNumber|limber.AnimatedBoolean|limber.AnimatedText> What transitions look at, by name.
---@field fade? number Seconds, for transitions that give none.

---A state machine with cross-fades.
---@param options limber.StatesOptions
---@return limber.Clip
function states(options) end

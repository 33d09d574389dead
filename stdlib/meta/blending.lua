---@meta

---@class (exact) limber.BlendPoint: limber.Strict
---@field [1] number|number[] The clip's place: x, or { x, y }.
---@field [2] limber.Clip
---@field phase? number The point in its cycle, from 0 to 1, that lines up with the other clips.

---@class (exact) limber.BlendOptions: limber.Strict
---@field [integer] limber.BlendPoint The clips and their places.
---@field x limber.AnimatedNumber The parameter that chooses the mix.
---@field y? limber.AnimatedNumber A second parameter, if places are pairs.

---Mixes looping clips by one or two parameters, in step with each other.
---@param options limber.BlendOptions
---@return limber.Clip
function blend(options) end

---@alias limber.Condition boolean|string|number|{ above?: number, below?: number }

---@class (exact) limber.Transition: limber.Strict
---@field from? string|string[] The states that it leads from; by default, every other state.
---@field to string The next state.
---@field when? table<string, limber.Condition> The condition that each of these inputs must meet.
---@field after? number|"end" The least seconds to stay in the state. With no `when`, the default is `"end"`.
---@field fade? number Seconds of cross-fade.

---@class (exact) limber.StatesOptions: limber.Strict
---@field [integer] limber.Transition The transitions. The first that applies is taken.
---@field clips table<string, limber.Clip> The states, by name.
---@field first string The state that it starts in.
---@field inputs? table<string, limber.AnimatedNumber|limber.AnimatedBoolean|limber.AnimatedText> What `when` tests.
---@field fade? number Seconds of cross-fade, for transitions that give none.

---A state machine with cross-fades.
---@param options limber.StatesOptions
---@return limber.Clip
function states(options) end

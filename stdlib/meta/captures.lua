---@meta

---@class (exact) limber.ImportOptions: limber.RigOptions
---@field facing? "+z"|"-z"|"+x"|"-x" The way that a model faces in its file. It is turned to face +z, with its clips.
---@field height? number The height that a model is scaled to.
---@field roles? table<string, string> The joint for each humanoid role that Limber misses or guesses wrongly.
---@field shot? string Of a `.poses.lua` file, the shot whose poses are taken.
---@field actor? string Of such a file, the actor whose poses are taken.
---@field cutout? boolean|string Removes a picture's background: true finds it, and a file's name gives a mask.

---What `import` returns: a figure, or a clip if the file is a .take.json or a .poses.lua.
---@class limber.Imported: limber.Figure, limber.Clip

---Reads a glTF, FBX, OBJ, VRM or BVH file, a skeleton sheet, a drawing, a take or poses. The path is relative to the script.
---@param path string
---@param options? limber.ImportOptions
---@return limber.Imported
function import(path, options) end

---@class (exact) limber.RetargetOptions: limber.Playback
---@field [1] limber.Clip
---@field from limber.Figure The humanoid or the animal that the clip was made for.
---@field to? limber.Figure The figure that will play it. Give this to have it checked at once.
---@field avoid? boolean Keeps arms out of the body and hands out of the floor. `false` keeps their directions exactly.

---Fits one humanoid's motion to any other, or one animal's to another with as many legs, with its feet planted.
---@param options limber.RetargetOptions
---@return limber.Clip
function retarget(options) end

---@class (exact) limber.CaptureChannels: limber.Strict
---@field rx? limber.AnimatedNumber
---@field ry? limber.AnimatedNumber
---@field rz? limber.AnimatedNumber
---@field x? limber.AnimatedNumber
---@field y? limber.AnimatedNumber
---@field z? limber.AnimatedNumber

---Its fields apply in this order.
---@class (exact) limber.CleanOptions: limber.Strict
---@field [1] limber.Clip
---@field trim? { start?: number, stop?: number } The span to keep; by default, all but a leading T-pose.
---@field smooth? number Seconds of blur: 0.02 takes out jitter.
---@field loop? boolean|"find" `true` makes the end meet the start; `"find"` first cuts out the best cycle.
---@field shortest? number The shortest cycle that `"find"` may choose, in seconds.
---@field root_motion? boolean Turns travel over the ground into root motion, which `in_place` removes.
---@field replace? table<string, limber.CaptureChannels> Values that take the place of a joint's channels.
---@field offset? table<string, limber.CaptureChannels> Values that are added to a joint's channels.
---@field reduce? number Drops keys while joints stay within this many degrees.

---Cleans up a capture.
---@param options limber.CleanOptions
---@return limber.Clip
function clean(options) end

---@class (exact) limber.FixOptions: limber.Playback
---@field [1] limber.Clip
---@field waive? limber.Rule[] Faults that are meant, and are left as they are.

---Mends what `check` finds in a clip, for the figure that plays it. A sound clip is left as it is. `loop` closes it too.
---@param options limber.FixOptions
---@return limber.Clip
function fix(options) end

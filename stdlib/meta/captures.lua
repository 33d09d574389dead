---@meta

---@class (exact) limber.ImportOptions: limber.Strict
---@field roles? table<string, string> Humanoid roles and the joints that have them, where the guess is wrong.

---A figure; or from a .take.json, a clip.
---@class limber.Imported: limber.Figure, limber.Clip

---Reads a .glb, .gltf, .bvh, a .json skeleton sheet, a drawing or a take. The path is relative to the script.
---@param path string
---@param options? limber.ImportOptions
---@return limber.Imported
function import(path, options) end

---@class (exact) limber.RetargetOptions: limber.Playback
---@field [1] limber.Clip
---@field from limber.Figure The humanoid that the clip was made for.
---@field to? limber.Figure The humanoid that will play it, to have it checked at once.
---@field avoid? boolean Keeps arms out of the body and hands out of the floor. `false` keeps their directions exactly.

---One humanoid's motion on any other, upright, scaled to its legs, with its feet planted.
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
---@field trim? { start?: number, stop?: number } By default, all but a leading T-pose.
---@field smooth? number Seconds of blur: 0.02 takes out jitter.
---@field loop? boolean|"find" `true` makes the end meet the start; `"find"` first cuts out the best cycle.
---@field shortest? number The least seconds of a cycle that is found.
---@field root_motion? boolean Makes the way over the ground travel, which `in_place` removes.
---@field replace? table<string, limber.CaptureChannels> Values that take the place of a joint's channels.
---@field offset? table<string, limber.CaptureChannels> Values that add to them.
---@field reduce? number Drops keys while joints stay within this many degrees.

---Cleans up a capture.
---@param options limber.CleanOptions
---@return limber.Clip
function clean(options) end

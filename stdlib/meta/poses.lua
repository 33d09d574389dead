---@meta

---What `NAME.poses.lua` returns. The preview writes it, and it is loaded with `NAME.lua`.
---@class (exact) limber.PoseFile: limber.Strict
---@field [integer] limber.StoredPose
---@field version 1|2

---@class (exact) limber.StoredPose: limber.Strict
---@field shot string
---@field actor string
---@field time number
---@field fade? number Seconds over which the figure goes into it and out again; 0.25 by default.
---@field ease? limber.Ease How it goes on to the next pose; by default it starts and stops gently.
---@field pose limber.Pose As in an emote. Version 1 has only `rx`, `ry`, `rz` and `stretch`.

---@meta

---What `NAME.poses.lua` returns. The preview writes it, and it is loaded with `NAME.lua`.
---@class (exact) limber.PoseFile: limber.Strict
---@field [integer] limber.StoredPose
---@field version 1

---@class (exact) limber.StoredPose: limber.Strict
---@field shot string
---@field actor string
---@field time number
---@field fade? number Seconds over which a moving figure goes into it and out again; 0.25 by default.
---@field pose table<string, limber.StoredAngles> By joint or limb.

---The numbers that an emote would give the same joint or limb.
---@class (exact) limber.StoredAngles: limber.Strict
---@field rx? number
---@field ry? number
---@field rz? number
---@field stretch? number Folds a limb: 0 is fully bent, and 1 is straight.

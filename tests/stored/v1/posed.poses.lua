-- Poses dragged in `limber preview`, loaded with the script of the same name.
-- Change the numbers freely; the next drag writes this file again and keeps only them.

---@type limber.PoseFile
return {
  version = 1,
  {
    shot = "pose",
    actor = "hero",
    time = 1,
    fade = 0.25,
    pose = {
      arm_L = { rx = 0, ry = 0, rz = 90, stretch = 0.8 },
      head = { rx = 10, ry = 0, rz = 0 },
    },
  },
}

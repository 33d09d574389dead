-- Motion baked out for other programs. This makes the capture that capture.lua plays:
--   limber export examples/performer.lua -o examples/art/strut.bvh

local gait = require "limber.gait"

-- A skeleton whose joints have the humanoid names is a humanoid.
local joints = {
  { "pelvis", offset = { 0, 0.8, 0 } },
  { "chest", parent = "pelvis", offset = { 0, 0.22, 0 } },
  { "head", parent = "chest", offset = { 0, 0.26, 0 } },
  { "crown", parent = "head", offset = { 0, 0.16, 0 } },
}
for side, x in pairs { _L = 1, _R = -1 } do
  for _, joint in ipairs {
    { "shoulder" .. side, parent = "chest", offset = { 0.17 * x, 0.16, 0 } },
    { "elbow" .. side, parent = "shoulder" .. side, offset = { 0.25 * x, 0, 0 } },
    { "wrist" .. side, parent = "elbow" .. side, offset = { 0.22 * x, 0, 0 } },
    { "hip" .. side, parent = "pelvis", offset = { 0.09 * x, 0, 0 } },
    { "knee" .. side, parent = "hip" .. side, offset = { 0, -0.38, 0 } },
    { "ankle" .. side, parent = "knee" .. side, offset = { 0, -0.37, 0 } },
    { "toe" .. side, parent = "ankle" .. side, offset = { 0, -0.05, 0.13 } },
  } do
    joints[#joints + 1] = joint
  end
end

shot {
  duration = 2.5,
  fps = 60,
  background = "#e9e1ff",
  actor {
    name = "performer",
    figure = skeleton(joints),
    play = gait.walk { speed = 1.2, sway = 1.8, arms = 1.5, lean = -4 },
  },
}

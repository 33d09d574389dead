-- Whole-body IK: the hips, the knees and the spine help a hand that cannot reach. The feet stay where they are.

local humanoid = require "limber.humanoid"

local hero = humanoid { preset = "juno" }

-- `locate` gives a joint's place, so the targets suit a figure of any size.
local rest = locate { "wrist_R", figure = hero, time = 0 }
local size = locate({ "shoulder_R", figure = hero, time = 0 }).y
local low, aside = vec3(-0.2, 0.2, 0.4) * size, vec3(-0.7, 0.85, 0.2) * size

shot {
  loop = true,
  camera = { yaw = -50, pitch = 8 },
  overlays = { "targets" },
  ground {},
  actor {
    figure = hero,
    ik = {
      {
        limb = "arm_R",
        target = { { 0, rest }, { 1, low }, { 1.3, low }, { 2.4, aside }, { 3.2, rest }, interpolate = "bezier" },
        whole_body = true,
      },
    },
  },
}

-- Two-bone IK: the hand follows the ball, and points at it when it is out of reach. The head watches.

local humanoid = require "limber.humanoid"

local function orbit(t)
  local angle = 2 * math.pi * t / 3
  return { -0.47 - 0.14 * math.cos(angle), 0.6 + 0.16 * math.sin(angle), 0.16 }
end

shot {
  duration = 3,
  camera = { yaw = -10, pitch = 8 },
  overlays = { "reach" },
  waive = { "out_of_reach" },
  ground {},
  prop { name = "ball", shape = sphere { radius = 0.05, color = "#ff5d5d", shine = 1 }, position = orbit },
  actor {
    figure = humanoid {},
    play = emote { poses = { { 0, { hand_R = "open", face = "happy" } } } },
    ik = {
      { limb = "arm_R", target = { "ball", offset = { 0.12, -0.02, -0.06 } }, pole = { -0.3, 0, -0.3 }, soften = true },
      { look = "head", from = "neck", target = "ball", weight = 0.4 },
    },
  },
}

-- One foot is frozen on a step, position and orientation, while the body moves over it.

local humanoid = require "limber.humanoid"

local stretch = emote {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.35, { leg_L = { y = 0.55, z = 0.15 }, body = { sway = -0.1, lift = -0.03 } } },
    { 0.7, { leg_L = { y = 0.36, z = 0.55 }, body = { lift = -0.04 } } },
    { 1.3, { leg_L = { y = 0.36, z = 0.55 }, body = { lift = -0.04 } } },
  },
  ping_pong = true,
}

local lean = emote {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.4, { body = { lunge = 0.35, tilt = 14, turn = 20 }, arm_LR = { rz = 70 }, face = "determined" } },
    { 0.8, { body = { lunge = -0.1, tilt = -6, turn = -25 }, arm_LR = { rz = 50 }, face = "happy" } },
    { 1.2, {} },
  },
}

shot {
  camera = { yaw = 62, pitch = 10 },
  ground {},
  prop { shape = box { size = { 0.4, 0.15, 0.26 }, round = 0.02, color = "#c9a27a" }, position = { 0.08, 0.075, 0.33 } },
  actor {
    figure = humanoid {},
    play = stretch,
    layers = { { lean, start = 0.7 } },
    ik = { { limb = "leg_L", freeze = true, start = 0.7, stop = 1.9 } },
  },
}

-- Wearing a hat, and picking up a flower and putting it back.

local humanoid = require "limber.humanoid"

local hat = {
  cylinder { at = { 0, 0.03, 0 }, length = 0.025, radius = 0.24, color = "#5a5fc4" },
  cylinder { at = { 0, 0.12, 0 }, length = 0.18, radius = { 0.15, 0.165 }, color = "#5a5fc4" },
  cylinder { at = { 0, 0.065, 0 }, length = 0.045, radius = 0.158, color = "#ff7eb0" },
}
local flower = { cylinder { at = { 0, 0.03, 0 }, length = 0.24, radius = 0.011, color = "#43b581" } }
for petal = 1, 6 do
  flower[#flower + 1] = sphere {
    at = quat({ 0, 0, 1 }, 60 * petal):rotate { 0.052, 0, 0 } + { 0, 0.18, 0 },
    radius = 0.03,
    color = "white",
  }
end
flower[#flower + 1] = sphere { at = { 0, 0.18, 0.015 }, radius = 0.034, color = "#ffd23f" }

local admire = emote {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.8, { hand_R = "grip", head = { ry = -25, rx = 10 }, face = "smile" } },
    {
      1.5,
      { arm_R = { rx = -78, ry = 38, stretch = 0.7 }, hand_R = "grip", head = { ry = -12, rz = 8 }, face = "love" },
    },
    {
      1.9,
      { arm_R = { rx = -82, ry = 38, stretch = 0.7 }, hand_R = "grip", head = { ry = -12, rz = 10 }, face = "love" },
    },
  },
  ping_pong = true,
}

shot {
  camera = { yaw = -8, pitch = 10 },
  ground {},
  prop { name = "hat", shape = hat },
  prop { name = "flower", shape = flower, position = { -0.32, 0.56, 0.25 } },
  prop {
    shape = cylinder { length = 0.48, radius = { 0.09, 0.06 }, color = "#52c7f2" },
    position = { -0.32, 0.24, 0.25 },
  },
  actor {
    figure = humanoid { preset = "bruno", ears = "none" },
    play = admire,
    hold = { { "hat", at = "hat", offset = { 0, -0.05, 0 } }, { "flower", at = "palm_R", start = 0.8, stop = 3 } },
    ik = {
      {
        limb = "arm_R",
        target = { "flower", offset = { 0.01, 0, -0.06 } },
        weight = { interpolate = "bezier", { 0.1, 0 }, { 0.8, 1 }, { 1.4, 0 }, { 2.4, 0 }, { 3, 1 }, { 3.7, 0 } },
      },
    },
  },
}

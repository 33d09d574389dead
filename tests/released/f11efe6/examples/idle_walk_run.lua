-- One parameter takes a figure from standing to a walk, to a run, and back. The feet never slide.

local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

local idle = emote {
  loop = true,
  poses = {
    { 0, {}, ease = "in_out" },
    { 1, { body = { lift = -0.03 }, head = { rx = 4 } }, ease = "in_out" },
    { 2, {} },
  },
}

shot {
  background = "#d7ecff",
  camera = { yaw = 60 },
  ground {},
  actor {
    name = "pip",
    figure = humanoid {},
    play = blend {
      x = { { 0.5, 0 }, { 1.3, 0.7 }, { 2.6, 0.7 }, { 3.6, 2 }, { 5, 2 }, { 6.5, 0 }, { 7.5, 0 } },
      { 0, idle },
      { 0.7, gait.walk { speed = 0.7 } },
      { 2, gait.run { speed = 2 } },
    },
  },
}

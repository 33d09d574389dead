-- Motion baked out for other programs. This makes the capture that capture.lua plays:
--   limber export examples/performer.lua -o examples/art/strut.bvh

local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

shot {
  duration = 2.5,
  fps = 30,
  background = "#e9e1ff",
  actor {
    name = "performer",
    figure = humanoid { legs = 2, arms = 1.6, torso = 1.5, head = 0.7 },
    play = gait.walk { speed = 1.3, sway = 2, arms = 1.6, lean = -4 },
  },
}

-- A walk from standing to standing, along a curve and over hills.

local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

local speed = param("speed", 0.8, { min = 0.2, max = 1.5 })

shot {
  background = "#d7ecff",
  camera = { yaw = -48, pitch = 14, margin = 0.14 },
  ground {
    size = 9,
    height = function(x, z) return 0.13 * math.sin(2.1 * z) + 0.06 * math.sin(2.5 * x) end,
  },
  actor {
    name = "pip",
    figure = humanoid {},
    play = gait.walk {
      speed = { { 0.2, 0 }, { 1, speed }, { 4.5, speed }, { 5.2, 0 } },
      path = path { { 0, 0, -1.5 }, { 0.1, 0, -0.3 }, { 0.9, 0, 0.8 }, { 2.5, 0, 1.6 } },
    },
  },
}

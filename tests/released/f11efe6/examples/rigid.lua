-- Rigid bodies: a walker pushes through a wall, a ball is thrown, a chain swings, and a figure goes limp.

local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

local COLORS = { "#ff5d5d", "#ffc233", "#4d7cf0", "#5fd6a8" }
local pip = humanoid {}

local function wall(z)
  local boxes = {}
  for row = 0, 3 do
    for column = 0, 3 - row do
      local shape = box { size = 0.22, round = 0.015, color = COLORS[(row + column) % #COLORS + 1] }
      boxes[#boxes + 1] = rigid { shape = shape, position = { 0.24 * (column + row / 2 - 1.5), 0.11 + 0.22 * row, z } }
    end
  end
  return boxes
end

shot {
  name = "push",
  duration = 3,
  camera = { yaw = 50, pitch = 16, follow = false },
  ground { size = 12 },
  actor { figure = pip, play = gait.walk {} },
  wall(0.8),
}

local throw = emote {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.5, { arm_R = { rx = 55 }, body = { tilt = 8 } } },
    { 0.72, { arm_R = { rx = -115 }, body = { tilt = -5 } } },
    { 1.4, {} },
  },
}

shot {
  name = "throw",
  duration = 2.4,
  camera = { yaw = -60, pitch = 14, follow = false },
  ground { size = 12 },
  rigid { name = "ball", shape = sphere { radius = 0.08, color = "#ff7eb0" }, mass = 3, restitution = 0.4, drag = 1.2 },
  actor { figure = pip, play = throw, hold = { { "ball", at = "palm_R", stop = 0.61 } } },
  wall(1.4),
}

local chain = {}
for link = 1, 6 do
  chain[link] = rigid {
    name = "link" .. link,
    shape = capsule { length = 0.1, radius = 0.035, rotation = { 0, 0, 90 }, color = COLORS[link % #COLORS + 1] },
    position = { 0.16 * link - 0.08, 1.2, 0 },
    joints = { { kind = "hinge", to = link > 1 and "link" .. link - 1 or nil, at = { 0.16 * (link - 1), 1.2, 0 } } },
  }
end
shot { name = "chain", camera = "front", chain }

shot {
  name = "ragdoll",
  duration = 2.6,
  camera = { yaw = 60, pitch = 16, follow = false },
  ground { size = 12 },
  actor { figure = humanoid { preset = "clover" }, play = gait.run {}, ragdoll = { start = 0.6, push = { 0, 1, 0.5 } } },
}

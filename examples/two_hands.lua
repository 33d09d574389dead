-- A prop in two hands: the right hand carries the staff, and the left reaches for it wherever it has been carried.

local humanoid = require "limber.humanoid"

local staff = cylinder { at = { 0.14, 0, 0 }, length = 0.9, radius = 0.016, rotation = { 0, 0, 90 }, color = "#a9744f" }

-- The hand reaches forward with its palm down, and rocks.
local function rocking(t)
  return quat({ 0, 0, 1 }, 18 * math.sin(math.pi * t)) * quat({ 1, 0, 0 }, -90) * quat({ 0, 1, 0 }, 90)
end

shot {
  duration = 2,
  loop = true,
  camera = { yaw = -20 },
  ground {},
  prop { name = "staff", shape = staff },
  actor {
    figure = humanoid { preset = "juno" },
    play = emote { poses = { { 0, { hand_L = "grip", face = "determined" } } } },
    hold = { { "staff", at = "palm_R" } },
    ik = {
      { limb = "arm_R", target = { -0.14, 0.68, 0.2 }, rotation = rocking },
      { limb = "arm_L", target = { "staff", held = true, offset = { 0.28, -0.05, -0.03 } }, rotation = { 0, 90, 180 } },
    },
  },
}

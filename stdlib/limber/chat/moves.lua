-- Chat emotes of the whole body, which show as much of it as they need to be told apart.

local loop = require "limber.chat.loop"

local moves = {}

moves.idle = loop {
  face = "neutral",
  beats = 1,
  pose = { body = { squash = -0.012 }, head = { rz = 2 }, ear_LR = { rz = -7 } },
  other = { body = { squash = 0.012 }, head = { rx = 2, rz = -2 }, ear_LR = { rz = 0 } },
}

moves.jump = loop {
  face = "joy",
  pose = {
    body = { lift = 0.5 },
    arm_LR = { rx = -25, rz = 120, swivel = -50, stretch = 0.9, reach = 1.15 },
    leg_LR = { rx = 5, rz = 38, stretch = 0.85 },
    hand_LR = "open",
    head = { rx = -8 },
    whole_body = { y = 0.3 },
  },
  other = {
    body = { lift = -0.15, squash = 0.12 },
    arm_LR = { rz = 60, reach = 1 },
    leg_LR = { rx = 0, rz = 8, stretch = 0.7 },
    ear_LR = { rz = -30 },
    whole_body = { y = 0 },
  },
  show = { "pelvis" },
  marks = {
    { symbol = "arrow", at = { 1.35, -2 }, size = 1.1, grow = 0.2, turn = -90, behind = true, only = "handed" },
    { symbol = "arrow", at = { -1.35, -2 }, size = 1.1, grow = 0.2, turn = -90, behind = true, only = "handed" },
  },
}

---One arm to the sky and the hips out to that side; `x` is 1 for its left and -1 for its right.
---@param x number
---@return limber.Pose
local function disco(x)
  local up, down = x > 0 and "_L" or "_R", x > 0 and "_R" or "_L"
  return {
    ["arm" .. up] = { rx = -25, rz = 132, swivel = -70, stretch = 0.85, reach = 1.2 },
    ["hand" .. up] = "point",
    ["arm" .. down] = { rx = -10, rz = 28, swivel = 70, stretch = 0.5, reach = 1 },
    ["hand" .. down] = "fist",
    body = { sway = 0.12 * x, roll = 7 * x, turn = 8 * x },
    head = { rz = 5 * x, rx = -6 },
  }
end

moves.dance = loop {
  face = "joy",
  beats = 1,
  pose = disco(-1),
  other = disco(1),
  show = { "chest" },
  marks = {
    { symbol = "note", at = { 1.15, 0.7 }, size = 1.2, grow = 0.6, turn = { -12, 10 } },
    { symbol = "note", at = { -1.15, -1.2 }, size = 0.9, grow = 1.2, turn = { 12, -10 }, color = "#ff8ad0" },
  },
}

moves.kick = loop {
  face = "shout",
  turn = 58,
  pose = {
    leg_R = { rx = -95, stretch = 1, reach = 1.25 },
    ankle_R = { rx = 22, scale = 1.4 },
    arm_R = { rx = 38, rz = 45, stretch = 0.8 },
    arm_L = { rx = -60, rz = 45, stretch = 0.5 },
    hand_LR = "fist",
    body = { tilt = -24, sway = 0.08 },
    head = { rx = 14, ry = -25 },
    whole_body = { rz = 20 },
  },
  other = {
    leg_R = { rx = -55, stretch = 0.45, reach = 1 },
    ankle_R = { scale = 1 },
    body = { tilt = -14 },
    whole_body = { rz = -4 },
  },
  show = { "pelvis" },
  marks = {
    { prop = "ball", on = "toe_R", at = { 0.9, 0.1 }, to = { 0.75, -0.7 }, size = 1.1, grow = 1, turn = { 0, 90 } },
  },
}

moves.sit = loop {
  face = "content",
  beats = 1,
  turn = 58,
  pose = {
    -- A lift of -1 is as low as any figure can go: the floor stops it.
    body = { lift = -1, tilt = -6 },
    leg_LR = { rx = -86, ry = 8, stretch = 0.97 },
    ankle_LR = { rx = 20 },
    tail = { rx = 35 },
    arm_LR = { rx = -45, rz = 14, stretch = 0.8 },
    head = { rz = 6, ry = -32 },
    whole_body = { scale = { 1.1, 0.85, 1 } },
  },
  other = { head = { rz = -6 }, ankle_LR = { rz = 20 } },
  show = { "pelvis" },
}

moves.sleep = loop {
  face = "asleep",
  beats = 1,
  pose = { head = { rx = 8, rz = 20 }, ear_L = { rz = -20 }, ear_R = { rz = 45 }, whole_body = { rz = 14 } },
  other = { head = { rx = 0, rz = 16 }, body = { squash = -0.025 }, ear_R = { rz = 25 } },
  marks = {
    { symbol = "z", at = { 0.72, 0.72 }, size = 1.05, grow = 0.8, turn = -10 },
    { symbol = "z", at = { 0.95, -0.15 }, size = 0.6, grow = 1.2, turn = 10 },
  },
}

return moves

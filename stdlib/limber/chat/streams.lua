-- Chat emotes of a stream.

local loop = require "limber.chat.loop"

local streams = {}

streams.hype = loop {
  face = "laugh",
  beats = 3,
  pose = {
    arm_LR = { rx = -50, rz = 115, swivel = -60, stretch = 0.65, reach = 1.15 },
    hand_LR = "fist",
    head = { rx = -8 },
  },
  other = { arm_LR = { rz = 98, stretch = 0.5 }, head = { rx = 3 }, body = { squash = 0.04 }, ear_LR = { rz = -25 } },
  marks = { { words = "HYPE", at = { 0, -0.98 }, size = 2.6, grow = 0.92, color = "#ffd84d", turn = 4, height = 0.5 } },
}

streams.gg = loop {
  face = "wink",
  pose = { head = { rz = -10, rx = -4 } },
  other = { head = { rz = -5, rx = 2 } },
  marks = { { words = "GG", at = { 0.3, -0.85 }, size = 1.8, grow = 0.92, color = "#ffd84d", turn = 6, height = 0.6 } },
}

streams.lurk = loop {
  face = "unsure",
  beats = 1,
  pose = { head = { ry = 14 }, ear_LR = { rz = -25 }, whole_body = { x = 0.03 } },
  other = { head = { ry = -14 }, whole_body = { x = -0.03 } },
  marks = {
    { prop = "wall", at = { 0, -1.2 }, size = 3.6, grow = 1, overflows = true },
    { prop = "wall", at = { 0, -2.6 }, size = 3.6, grow = 1, overflows = true },
  },
}

streams.sip = loop {
  face = "calm",
  beats = 1,
  pose = {
    arm_L = { touch = "chin", x = 0.45, y = -0.1, z = 0.1, swivel = 10, rx = -60 },
    hand_L = "grip",
    head = { rx = -5, rz = 5 },
  },
  other = { head = { rx = -11 } },
  marks = { { prop = "cup", at = { 0.3, -0.85 }, to = { 0.3, -0.72 }, size = 1.4, grow = 1, turn = { 10, 24 } } },
}

streams.popcorn = loop {
  face = "surprised",
  pose = {
    arm_R = { touch = "chin", x = 0.25, y = -0.05, z = 0.12, swivel = 10, rx = -60 },
    hand_R = "grip",
    head = { ry = -6 },
  },
  other = { arm_R = { x = 0.1, y = -0.4 }, head = { rx = 3 }, body = { squash = 0.02 } },
  marks = {
    { prop = "popcorn", at = { 0.68, -0.62 }, size = 1.55, grow = 1, turn = { -8, -4 } },
    { prop = "kernel", at = { -0.1, -0.55 }, to = { 0.4, -0.3 }, size = 0.32, grow = 1 },
  },
}

streams.salute = loop {
  face = "determined",
  beats = 1,
  pose = {
    arm_R = { rx = -45, rz = 128, swivel = -85, stretch = 0.72, reach = 1.25 },
    wrist_R = { rx = -45, scale = 1.3 },
    hand_R = "open",
    head = { rx = -4 },
    body = { squash = -0.02 },
  },
  other = { head = { rx = -7 }, body = { squash = 0.01 } },
  show = { "wrist_R" },
  marks = {
    { prop = "cap", at = { 0.08, 0.8 }, size = 1.9, grow = 1, turn = -6, height = 0.55 },
    { prop = "hand", at = { -0.85, 0.4 }, size = 1.1, grow = 1, turn = { -62, -56 }, only = "handless" },
  },
}

streams.sign = loop {
  face = "happy",
  pose = { arm_R = { rx = -55, rz = 80, swivel = -60, stretch = 0.55 }, hand_R = "grip", head = { rz = -8 } },
  other = { arm_R = { rz = 90 }, head = { rz = -4 } },
  marks = {
    { prop = "sign", words = "HI!", at = { -0.95, 0.15 }, to = { -0.95, 0.27 }, size = 2, grow = 1, turn = { 6, 1 } },
  },
}

return streams

-- Chat emotes that say something with the hands and head. A picture with no hands is lent gloves.

local loop = require "limber.chat.loop"

local gestures = {}

gestures.wave = loop {
  face = "joy",
  pose = {
    arm_R = { rx = -25, rz = 122, swivel = -80, stretch = 0.7, reach = 1.2 },
    wrist_R = { rx = 4, scale = 1.6 },
    hand_R = "open",
    head = { rz = -9 },
    whole_body = { rz = -5 },
  },
  other = { arm_R = { rz = 114 }, wrist_R = { rx = 28 }, head = { rz = -6 }, whole_body = { rz = 3 } },
  show = { "wrist_R" },
  marks = {
    {
      prop = "hand",
      at = { -1, 0.35 },
      to = { -1.12, 0.25 },
      size = 1.2,
      grow = 1,
      turn = { -5, 30 },
      only = "handless",
    },
  },
}

gestures.nod = loop {
  face = "content",
  pose = { head = { rx = 12 }, ear_LR = { rx = 22 }, whole_body = { scale = { 1.03, 0.94, 1 } } },
  other = { head = { rx = -12 }, ear_LR = { rx = -14 }, whole_body = { scale = { 0.98, 1.03, 1 } } },
  marks = { { symbol = "check", at = { 0.65, 0.7 }, size = 1.25 } },
}

gestures.shake = loop {
  face = "displeased",
  pose = { head = { ry = -24, rz = 3 }, whole_body = { x = -0.04 } },
  other = { head = { ry = 24, rz = -3 }, whole_body = { x = 0.04 } },
  marks = { { symbol = "cross", at = { 0.7, 0.72 }, size = 1.1 } },
}

gestures.clap = loop {
  face = "joy",
  beats = 3,
  pose = {
    arm_LR = { touch = "clap", x = 0.22, y = 0.28, z = 0.1, rx = -60, swivel = 20 },
    wrist_LR = { rx = -35, scale = 1.6 },
    hand_LR = "open",
    head = { rx = -8 },
  },
  other = { arm_LR = { x = 0.75, y = 0.3, z = -0.1 }, head = { rx = -12 }, ear_LR = { rz = -12 } },
  show = { "wrist_L", "wrist_R" },
  marks = {
    {
      prop = "hand",
      at = { 0.22, -0.85 },
      to = { 0.75, -0.85 },
      size = 1.1,
      grow = 1,
      turn = { 15, -20 },
      only = "handless",
    },
    {
      prop = "hand",
      at = { -0.22, -0.85 },
      to = { -0.75, -0.85 },
      size = 1.1,
      grow = 1,
      turn = { -15, 20 },
      flip = true,
      only = "handless",
    },
    { symbol = "sparkle", at = { -0.95, -0.85 }, size = 0.7, grow = 0.1 },
    { symbol = "sparkle", at = { 0.95, -0.85 }, size = 0.7, grow = 0.1 },
  },
}

gestures.thumbs_up = loop {
  face = "wink",
  pose = {
    arm_R = { rx = -70, rz = 20, stretch = 0.5 },
    hand_R = "fist",
    head = { rz = -10 },
    whole_body = { rz = -5 },
  },
  other = { head = { rz = -7, rx = 4 }, whole_body = { scale = 1.03 } },
  -- No hand of a figure's own would read at this size.
  marks = { { symbol = "thumb", at = { -0.8, -0.62 }, size = 1.45, turn = { 0, 10 } } },
}

gestures.point = loop {
  face = "determined",
  pose = {
    arm_R = { rx = -80, ry = 40, stretch = 0.5 },
    hand_R = "fist",
    head = { ry = -20, rz = -5 },
    whole_body = { rz = 6 },
  },
  other = { head = { ry = -24 }, whole_body = { rz = 9 } },
  marks = { { prop = "pointing_hand", at = { -0.95, -0.7 }, to = { -0.75, -0.7 }, size = 1.6, grow = 1 } },
}

gestures.shrug = loop {
  face = "unsure",
  beats = 1,
  pose = {
    shoulder_LR = { y = 0.05 },
    arm_LR = { rx = -25, rz = 88, swivel = -78, stretch = 0.4 },
    wrist_LR = { ry = 80, rz = 0, rx = 35, scale = 1.3 },
    hand_LR = "open",
    head = { rz = 14, rx = -3 },
    whole_body = { rz = 8, scale = { 1.04, 0.94, 1 } },
    ear_LR = { rz = -22 },
  },
  other = { shoulder_LR = { y = 0.01 }, arm_LR = { rz = 74 }, head = { rz = 8 }, whole_body = { rz = 3, scale = 1 } },
  show = { "wrist_L", "wrist_R" },
  marks = {
    { prop = "hand", at = { 1.15, -0.45 }, to = { 1.15, -0.7 }, size = 0.95, grow = 1, turn = -65, only = "handless" },
    {
      prop = "hand",
      at = { -1.15, -0.45 },
      to = { -1.15, -0.7 },
      size = 0.95,
      grow = 1,
      turn = 65,
      flip = true,
      only = "handless",
    },
  },
}

gestures.bow = loop {
  face = "calm",
  beats = 1,
  turn = 62,
  pose = {
    body = { tilt = 42, lunge = -0.16 },
    spine = { rx = 12 },
    head = { rx = -6 },
    arm_LR = { rx = 12, rz = 8, stretch = 0.95 },
    ear_LR = { rx = 25 },
    whole_body = { rx = 20, scale = { 1.04, 0.82, 1 } },
  },
  other = { body = { tilt = 24 }, ear_LR = { rx = 0 }, whole_body = { rx = 5, scale = 1 } },
  show = { "pelvis" },
}

gestures.think = loop {
  face = "thinking",
  pose = {
    arm_R = { touch = "chin", x = 0.14, y = -0.1, z = 0.08, swivel = 10, rx = -60 },
    wrist_R = { scale = 1.3 },
    hand_R = "point",
    head = { rz = 12, rx = -6, ry = 6 },
    ear_L = { rz = -25 },
  },
  other = { head = { rz = 15, rx = -8 } },
  marks = { { symbol = "question", at = { 0.78, 0.68 }, size = 1.15, turn = { -14, 0 } } },
}

return gestures

-- Chat emotes of feeling. The face fills the frame, and the hands may leave it.

local loop = require "limber.chat.loop"

local feelings = {}

feelings.cheer = loop {
  face = "joy",
  pose = {
    arm_LR = { rx = -50, rz = 120, swivel = -60, stretch = 0.72, reach = 1.2 },
    hand_LR = "fist",
    head = { rx = -8 },
    body = { squash = -0.02 },
  },
  other = {
    arm_LR = { rz = 100, stretch = 0.5, reach = 1 },
    head = { rx = 2 },
    body = { squash = 0.03 },
    ear_LR = { rz = -20 },
  },
  confetti = true,
}

feelings.laugh = loop {
  face = "laugh",
  beats = 3,
  pose = {
    arm_LR = { touch = "belly", x = 0.2, y = -0.14, swivel = 60 },
    head = { rx = -10, rz = 12 },
    whole_body = { rz = 10 },
  },
  other = { head = { rx = -2, rz = 9 }, body = { squash = 0.025 }, ear_LR = { rz = -18 } },
  marks = {
    { symbol = "ha", at = { 0.62, 0.78 }, size = 1.1, turn = -12 },
    { symbol = "tear", at = { -0.88, -0.42 }, to = { -0.95, -0.5 }, size = 0.55, turn = -55 },
    { symbol = "tear", at = { 0.85, -0.15 }, to = { 0.92, -0.22 }, size = 0.55, turn = 70 },
  },
}

feelings.love = loop {
  face = "love",
  beats = 1,
  pose = { arm_LR = { touch = "cheek", rx = -70, swivel = -10 }, hand_LR = "open", head = { rz = -7 } },
  other = { head = { rz = 7 }, ear_LR = { rz = -12 } },
  marks = {
    { symbol = "heart", at = { 0.78, 0.78 }, size = 0.9, grow = 0.65, turn = -15 },
    { symbol = "heart", at = { -0.82, 0.82 }, size = 0.6, grow = 1.35, turn = 15 },
  },
}

feelings.cry = loop {
  face = "cry",
  beats = 3,
  pose = {
    arm_LR = { touch = "cheek", x = 0.06, y = -0.25, z = 0.12, rx = -70, swivel = 0 },
    hand_LR = "fist",
    head = { rx = -8 },
    ear_LR = { rz = -40 },
  },
  other = { head = { rx = -2, rz = 3 }, body = { squash = 0.025 }, ear_LR = { rz = -55 } },
  marks = {
    { symbol = "tear", at = { -0.92, -0.3 }, to = { -0.95, -0.6 }, size = 0.6, turn = { -40, -15 } },
    { symbol = "tear", at = { 0.92, -0.3 }, to = { 0.95, -0.6 }, size = 0.6, turn = { 40, 15 } },
  },
}

feelings.angry = loop {
  face = "angry",
  beats = 4,
  pose = {
    arm_LR = { rx = -50, rz = 88, swivel = -60, stretch = 0.42 },
    hand_LR = "fist",
    head = { rx = 3, rz = 2.5 },
    ear_LR = { rz = -35 },
  },
  other = { head = { rz = -2.5 } },
  marks = { { symbol = "anger", at = { 0.68, 0.72 }, size = 1 } },
}

feelings.facepalm = loop {
  face = "weary",
  beats = 1,
  pose = {
    arm_R = { touch = "eye", x = -0.12, y = 0.14, rx = -90, swivel = 0, reach = 1.2 },
    wrist_R = { scale = 1.7 },
    hand_R = "open",
    head = { rx = 10, ry = -5 },
    ear_LR = { rz = -35 },
    whole_body = { rx = 14, scale = { 1.05, 0.92, 1 } },
  },
  other = { head = { ry = 7 } },
  marks = {
    { prop = "hand", at = { -0.25, 0.05 }, to = { -0.1, 0.05 }, size = 1.5, grow = 1, turn = -22, only = "handless" },
    { symbol = "tear", at = { 0.85, 0.55 }, to = { 0.85, 0.42 }, size = 0.6, grow = 1 },
  },
}

feelings.shock = loop {
  face = "surprised",
  beats = 4,
  pose = {
    arm_LR = { touch = "cheek", rx = -70, swivel = -10 },
    hand_LR = "open",
    body = { squash = -0.03 },
    head = { rz = 1.5 },
  },
  other = { head = { rz = -1.5 } },
  marks = { { symbol = "exclamation", at = { 0.8, 0.68 }, size = 1.05, turn = -14 } },
}

return feelings

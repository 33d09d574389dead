-- Emotes that show how the figure feels.

local stock = require "limber.emotes.stock"
local with = require("limber.acting").with

local feelings = {}

do
  local gather = {
    body = { lift = -0.16, tilt = 8, squash = 0.06 },
    arm_LR = { rx = -40, rz = 35, swivel = -20, stretch = 0.35 },
    hand_LR = "fist",
    head = { rx = 6 },
    ear_LR = { rz = -25 },
  }
  local hooray = {
    body = { lift = 0.1, tilt = -6, squash = -0.06 },
    whole_body = { y = 0.14 },
    arm_LR = { rx = -14, rz = 132, swivel = -70, stretch = 0.92, reach = 1.3 },
    hand_LR = "fist",
    head = { rx = -12 },
  }
  local pump = with(hooray, {
    body = { lift = -0.1, tilt = 0, squash = 0.04 },
    whole_body = { y = 0 },
    arm_LR = { rz = 104, stretch = 0.5, reach = 1.1 },
    head = { rx = -2 },
    ear_LR = { rz = -20 },
  })
  feelings.cheer = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.7, stop = 1.14 },
    events = { { 0.4, "confetti" } },
    face = { { 0, "neutral" }, { 0.16, "determined" }, { 0.4, "joy" }, { 1.6, "smile" }, { 1.88, "neutral" } },
    poses = {
      { 0, {} },
      { 0.24, gather },
      { 0.48, with(hooray, { body = { roll = 4 } }) },
      { 0.7, pump },
      { 0.92, with(hooray, { body = { roll = -4 } }) },
      { 1.14, pump },
      { 1.36, hooray },
      { 1.7, { body = { lift = -0.06, squash = 0.03 }, arm_LR = { rz = 14 }, head = { rx = 4 } } },
      { 1.92, {} },
    },
  }
end

do
  local ha = {
    arm_LR = { touch = "belly", x = 0.2, y = -0.14, swivel = 60 },
    body = { tilt = -11, lunge = 0.05, squash = -0.035, roll = 3 },
    head = { rx = -16 },
    shoulder_LR = { y = 0.02 },
  }
  local breath = with(ha, {
    body = { tilt = -6, lift = -0.05, squash = 0.035 },
    head = { rx = -8 },
    shoulder_LR = { y = 0 },
    ear_LR = { rz = -18 },
  })
  feelings.laugh = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.54, stop = 0.78 },
    poster = 0.66,
    face = { { 0, "neutral" }, { 0.12, "content" }, { 0.34, "laugh" }, { 1.62, "content" }, { 1.94, "neutral" } },
    poses = {
      { 0, {} },
      { 0.2, { body = { tilt = 8, lift = -0.04 }, head = { rx = 10 }, arm_LR = { rx = -20, stretch = 0.6 } } },
      { 0.42, ha },
      { 0.54, breath },
      { 0.66, ha },
      { 0.78, breath },
      { 0.9, ha },
      { 1.06, with(breath, { body = { tilt = 8, lunge = -0.04, roll = -4 }, head = { rx = 0 } }) },
      { 1.18, with(ha, { body = { tilt = 5, lunge = -0.04, roll = -5 }, head = { rx = -8 } }) },
      { 1.3, with(breath, { body = { tilt = 12, lunge = -0.06, roll = -5 }, head = { rx = 2 } }) },
      { 1.44, with(ha, { body = { tilt = 6, lunge = -0.04, roll = -3 }, head = { rx = -6 } }) },
      { 1.78, { body = { tilt = -2 }, head = { rx = -2 } } },
      { 2, {} },
    },
  }
end

do
  local smitten = { arm_LR = { touch = "cheek", rx = -70, swivel = -10 }, hand_LR = "open", body = { squash = -0.02 } }
  local left = with(
    smitten,
    { body = { roll = -7, sway = 0.04, turn = 7 }, head = { rz = -9 }, ear_R = { rz = 20 }, tail = { ry = 25 } }
  )
  local right = with(
    smitten,
    { body = { roll = 7, sway = -0.04, turn = -7 }, head = { rz = 9 }, ear_L = { rz = -20 }, tail = { ry = -25 } }
  )
  feelings.love = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.8, stop = 1.44 },
    face = { { 0, "neutral" }, { 0.14, "surprised" }, { 0.38, "love" }, { 1.7, "content" }, { 1.95, "neutral" } },
    poses = {
      { 0, {} },
      { 0.18, { body = { lift = -0.06, squash = 0.05 }, arm_LR = { rx = -15, stretch = 0.7 } } },
      { 0.48, with(left, { body = { squash = -0.06 } }) },
      { 0.8, right },
      { 1.12, left },
      { 1.44, right },
      { 1.82, { body = { roll = -1.5 }, arm_LR = { rx = 4 } } },
      { 2, {} },
    },
  }
end

do
  local wail = {
    arm_LR = { touch = "cheek", x = 0.06, y = 0, z = 0.12, rx = -70, swivel = 0 },
    hand_LR = "fist",
    body = { tilt = -5, squash = -0.03 },
    head = { rx = -14, rz = 4 },
    shoulder_LR = { y = 0.025 },
    ear_LR = { rz = -40 },
  }
  local sob = with(wail, {
    arm_LR = { y = -0.1 },
    body = { tilt = 1, lift = -0.05, squash = 0.04 },
    head = { rx = -5, rz = -4 },
    shoulder_LR = { y = 0 },
    ear_LR = { rz = -55 },
  })
  feelings.cry = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.72, stop = 1.02 },
    events = {
      { 0.5, "tear" },
      { 0.65, "tear" },
      { 0.8, "tear" },
      { 0.95, "tear" },
      { 1.1, "tear" },
      { 1.25, "tear" },
      { 1.4, "tear" },
    },
    face = { { 0, "neutral" }, { 0.1, "sad" }, { 0.46, "cry" }, { 1.66, "sad" }, { 1.97, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.3,
        {
          head = { rx = 16 },
          body = { tilt = 5, lift = -0.04 },
          arm_LR = { rx = -20, stretch = 0.6 },
          ear_LR = { rz = -30 },
        },
      },
      { 0.57, wail },
      { 0.72, sob },
      { 0.87, wail },
      { 1.02, sob },
      { 1.17, wail },
      { 1.32, sob },
      { 1.46, wail },
      { 1.78, { head = { rx = 8 }, body = { tilt = 3 }, ear_LR = { rz = -20 } } },
      { 2, {} },
    },
  }
end

do
  local fuming = {
    arm_LR = { rx = -20, rz = 88, swivel = -72, stretch = 0.45 },
    wrist_LR = { scale = 1.2, rx = -15 },
    hand_LR = "fist",
    shoulder_LR = { y = 0.025 },
    body = { tilt = 9, lift = -0.09, squash = 0.04 },
    head = { rx = -2 },
    ear_LR = { rz = -35 },
  }
  local knee_up = with(fuming, {
    leg_R = { y = 0.36, z = 0.12 },
    arm_LR = { rz = 118, stretch = 0.6 },
    body = { tilt = -3, lift = -0.01, roll = -7, sway = 0.08, squash = -0.05 },
    head = { rx = -8 },
  })
  local stomp = with(fuming, { arm_LR = { rz = 70, stretch = 0.55 }, body = { tilt = 9, lift = -0.12, squash = 0.07 } })
  local left, right =
    with(fuming, { body = { roll = -2.5 }, head = { rz = 3 } }),
    with(fuming, { body = { roll = 2.5 }, head = { rz = -3 } })
  feelings.angry = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.96, stop = 1.12 },
    poster = 0.96,
    face = { { 0, "neutral" }, { 0.14, "angry" }, { 0.58, "shout" }, { 0.92, "angry" }, { 1.9, "neutral" } },
    poses = {
      { 0, {} },
      { 0.16, { body = { lift = -0.05, tilt = 4 }, hand_LR = "fist", arm_LR = { stretch = 0.7 } } },
      { 0.48, knee_up },
      { 0.62, stomp },
      { 0.8, left },
      { 0.88, right },
      { 0.96, left },
      { 1.04, right },
      { 1.12, left },
      { 1.2, right },
      { 1.28, left },
      { 1.4, fuming },
      { 1.74, { body = { tilt = -2 }, hand_LR = "fist", head = { rx = -3 } } },
      { 1.96, {} },
    },
  }
end

do
  local why = {
    arm_R = { touch = "eye", x = -0.12, y = 0.14, rx = -90, swivel = 0, reach = 1.2 },
    wrist_R = { scale = 1.35 },
    hand_R = "open",
    arm_L = { rx = -8, rz = 14, stretch = 0.97 },
    body = { tilt = 5, lift = -0.03 },
    head = { rx = 14 },
    ear_LR = { rz = -35 },
    whole_body = { rx = 18, scale = { 1.08, 0.88, 1 } },
  }
  feelings.facepalm = stock {
    owns = { "arm_R" },
    sustain = { start = 0.84, stop = 1.4 },
    poster = 1.1,
    face = { { 0, "neutral" }, { 0.12, "unsure" }, { 0.48, "weary" }, { 1.72, "unsure" }, { 1.96, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.32,
        { arm_R = { rx = -85, ry = 25, stretch = 0.7 }, hand_R = "open", body = { tilt = -5 }, head = { rx = -9 } },
      },
      { 0.48, with(why, { head = { rx = 2 }, body = { tilt = -2, squash = 0.04 } }) },
      { 0.84, with(why, { head = { ry = -9 } }) },
      { 1.12, with(why, { head = { ry = 7 } }) },
      { 1.4, with(why, { head = { ry = -9 } }) },
      { 1.8, { arm_R = { rx = 4 }, head = { rx = 4 } } },
      { 2, {} },
    },
  }
end

do
  local frozen = {
    arm_LR = { rx = -35, rz = 108, swivel = -75, stretch = 0.5, reach = 1.1 },
    hand_LR = "open",
    body = { tilt = -9, lunge = -0.05, lift = -0.04 },
    head = { rx = 2 },
  }
  feelings.shock = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.8, stop = 1.2 },
    face = { { 0, "neutral" }, { 0.12, "calm" }, { 0.3, "surprised" }, { 1.62, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.2,
        {
          body = { lift = -0.1, squash = 0.12 },
          head = { rx = 10 },
          arm_LR = { stretch = 0.7 },
          ear_LR = { rz = -35 },
        },
      },
      { 0.38, with(frozen, { body = { lift = 0.08, squash = -0.1 }, arm_LR = { rz = 124, stretch = 0.7 } }) },
      { 0.6, with(frozen, { body = { lift = -0.1, squash = 0.05 }, arm_LR = { rz = 100 } }) },
      { 0.8, frozen },
      { 1.2, frozen },
      { 1.54, { body = { tilt = 2 }, arm_LR = { rz = 14 } } },
      { 1.72, {} },
    },
  }
end

return feelings

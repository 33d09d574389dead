-- Emotes that say something with the hands and head.

local stock = require "limber.emotes.stock"
local with = require("limber.acting").with

local gestures = {}

---A fist on the hip, with daylight inside the elbow.
local ON_HIP = { touch = "waist", x = 0.2, y = -0.1, swivel = 85 }

do
  -- `swivel` turns the elbow under, and with it the palm to the front.
  local hello = {
    arm_R = { rx = -25, rz = 118, swivel = -80, stretch = 0.7, reach = 1.2 },
    wrist_R = { scale = 1.25 },
    hand_R = "open",
    body = { roll = -5 },
    head = { rz = -9 },
  }
  local out = with(hello, {
    arm_R = { rz = 112, stretch = 0.76 },
    wrist_R = { rx = 26 },
    body = { roll = -3 },
    ear_LR = { rz = -8 },
    whole_body = { rz = 20 },
  })
  local back = with(
    hello,
    { arm_R = { rz = 132, stretch = 0.66 }, wrist_R = { rx = -20 }, body = { roll = -7 }, whole_body = { rz = -6 } }
  )
  gestures.wave = stock {
    owns = { "arm_R" },
    sustain = { start = 0.58, stop = 0.94 },
    poster = 0.78,
    face = { { 0, "neutral" }, { 0.2, "happy" }, { 0.55, "joy" }, { 1.4, "smile" }, { 1.78, "neutral" } },
    poses = {
      { 0, {} },
      { 0.12, { arm_R = { rx = 8, rz = 10 }, body = { roll = 3, lift = -0.03 }, head = { rx = 4 } } },
      { 0.27, { arm_R = { rx = -50, rz = 55, swivel = -40, stretch = 0.4 }, hand_R = "open" } },
      { 0.42, back },
      { 0.58, out },
      { 0.76, back },
      { 0.94, out },
      { 1.12, back },
      { 1.3, out },
      { 1.47, { arm_R = { rx = -40, rz = 55, swivel = -40, stretch = 0.45 } } },
      { 1.66, { arm_R = { rz = 12 }, body = { roll = 1.5, lift = -0.015 }, head = { rz = 2 } } },
      { 1.84, {} },
    },
  }
end

do
  local up = {
    head = { rx = -15 },
    chest = { rx = -4 },
    body = { squash = -0.02 },
    ear_LR = { rx = -14 },
    whole_body = { scale = { 0.98, 1.04, 1 } },
  }
  local down = {
    head = { rx = 17 },
    body = { tilt = 3, lift = -0.03 },
    ear_LR = { rx = 22 },
    whole_body = { scale = { 1.04, 0.92, 1 } },
  }
  gestures.nod = stock {
    sustain = { start = 0.4, stop = 0.8 },
    poster = 0.74,
    face = { { 0, "neutral" }, { 0.15, "smile" }, { 0.34, "content" }, { 1.3, "smile" }, { 1.55, "neutral" } },
    poses = {
      { 0, {} },
      { 0.2, up },
      { 0.4, down },
      { 0.6, up },
      { 0.8, down },
      { 1.0, with(up, { head = { rx = -10 } }) },
      { 1.18, with(down, { head = { rx = 11 } }) },
      { 1.4, { head = { rx = -3 } } },
      { 1.6, {} },
    },
  }
end

do
  local no = { body = { tilt = -3 }, arm_LR = ON_HIP, hand_LR = "fist" }
  local left =
    with(no, { head = { ry = 36, rz = -3 }, chest = { ry = 7 }, whole_body = { x = 0.05 }, ear_LR = { rz = -12 } })
  local right = with(no, { head = { ry = -36, rz = 3 }, chest = { ry = -7 }, whole_body = { x = -0.05 } })
  gestures.shake = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.5, stop = 0.9 },
    face = { { 0, "neutral" }, { 0.18, "displeased" }, { 1.55, "neutral" } },
    poses = {
      { 0, {} },
      { 0.1, { head = { ry = -7 }, body = { tilt = 2 } } },
      { 0.3, left },
      { 0.5, right },
      { 0.7, left },
      { 0.9, right },
      { 1.1, with(left, { head = { ry = 24 } }) },
      { 1.36, { head = { ry = -7 }, arm_LR = { rx = 4 } } },
      { 1.6, {} },
    },
  }
end

do
  local apart = {
    arm_LR = { touch = "clap", x = 0.8, y = 0.3, z = -0.2, rx = -60, swivel = 20 },
    wrist_LR = { rx = -35, scale = 1.25 },
    hand_LR = "open",
    body = { squash = -0.02 },
    head = { rx = -6, rz = 4 },
    whole_body = { scale = { 1.14, 0.92, 1 } },
  }
  local together = with(apart, {
    arm_LR = { x = 0.04, y = 0.1, z = 0 },
    body = { squash = 0.025, lift = -0.03 },
    head = { rx = 1 },
    whole_body = { scale = { 0.8, 1.14, 1 } },
    ear_LR = { rz = -12 },
  })
  gestures.clap = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.68, stop = 0.96 },
    poster = 0.77,
    face = { { 0, "neutral" }, { 0.18, "happy" }, { 0.48, "joy" }, { 1.55, "smile" }, { 1.8, "neutral" } },
    poses = {
      { 0, {} },
      { 0.1, { arm_LR = { rx = 8 }, body = { lift = -0.02 } } },
      { 0.38, apart },
      { 0.52, together },
      { 0.68, apart },
      { 0.8, together },
      { 0.96, apart },
      { 1.08, together },
      { 1.24, apart },
      { 1.36, together },
      { 1.68, { arm_LR = { rx = 5 }, head = { rx = 2 } } },
      { 1.88, {} },
    },
  }
end

do
  local good = {
    arm_R = { rx = -80, ry = 52, rz = 0, stretch = 0.66 },
    wrist_R = { rx = 28, rz = -28, scale = 1.45 },
    hand_R = "thumbs_up",
    arm_L = ON_HIP,
    hand_L = "fist",
    body = { roll = -5, turn = 6 },
    whole_body = { scale = 1.08 },
    head = { rz = -10 },
  }
  gestures.thumbs_up = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.76, stop = 1.3 },
    poster = 0.9,
    face = { { 0, "neutral" }, { 0.18, "smile" }, { 0.48, "wink" }, { 1.5, "smile" }, { 1.78, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.26,
        {
          arm_R = { rx = -25, stretch = 0.4 },
          hand_R = "fist",
          body = { turn = -14, lift = -0.05 },
          head = { rx = 6 },
        },
      },
      {
        0.46,
        with(good, {
          arm_R = { rx = -90, stretch = 0.72 },
          wrist_R = { scale = 1.55 },
          body = { squash = -0.04 },
          ear_LR = { rz = -18 },
        }),
      },
      { 0.62, with(good, { arm_R = { rx = -76 } }) },
      { 0.76, good },
      { 1.3, good },
      { 1.64, { arm_R = { rx = 6 }, body = { roll = 1 } } },
      { 1.84, {} },
    },
  }
end

do
  local there = {
    arm_R = { rx = -98, ry = 58, rz = 0, stretch = 0.95 },
    wrist_R = { scale = 1.4 },
    hand_R = "point",
    arm_L = ON_HIP,
    hand_L = "fist",
    body = { roll = 6, turn = -10 },
    whole_body = { rz = 14, ry = -20, scale = { 0.94, 1.08, 1 } },
    head = { ry = -18, rz = -6 },
  }
  gestures.point = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.74, stop = 1.25 },
    poster = 0.8,
    face = { { 0, "neutral" }, { 0.2, "determined" }, { 0.48, "happy" }, { 1.7, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.28,
        {
          arm_R = { rx = -80, ry = 25, stretch = 0.35 },
          hand_R = "point",
          body = { roll = -6, turn = 10, lift = -0.03 },
        },
      },
      { 0.44, with(there, { arm_R = { ry = 64, reach = 1.12 }, body = { roll = 10 }, ear_LR = { rz = -15 } }) },
      { 0.6, with(there, { arm_R = { ry = 55 }, body = { roll = 5 } }) },
      { 0.74, there },
      { 1.25, there },
      { 1.58, { arm_R = { rx = 6 }, body = { roll = -1 } } },
      { 1.76, {} },
    },
  }
end

do
  local dunno = {
    shoulder_LR = { y = 0.045 },
    arm_LR = { rx = -16, rz = 78, swivel = -78, stretch = 0.46, reach = 1.05 },
    wrist_LR = { ry = 80, rz = 0, rx = 45 },
    hand_LR = "open",
    neck = { rz = 4 },
    head = { rz = 13, rx = -3 },
    body = { roll = -3, squash = -0.02 },
    whole_body = { scale = { 1.14, 0.86, 1 } },
    ear_LR = { rz = -22 },
  }
  gestures.shrug = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.78, stop = 1.25 },
    face = { { 0, "neutral" }, { 0.36, "unsure" }, { 1.72, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.18,
        { shoulder_LR = { y = -0.012 }, arm_LR = { rx = -10, rz = 12 }, head = { rx = 6 }, body = { lift = -0.03 } },
      },
      { 0.46, with(dunno, { shoulder_LR = { y = 0.06 }, arm_LR = { rz = 86 }, body = { squash = -0.05 } }) },
      { 0.64, with(dunno, { arm_LR = { rz = 75 } }) },
      { 0.78, dunno },
      { 1.25, dunno },
      { 1.58, { shoulder_LR = { y = -0.012 }, arm_LR = { rz = 14 }, head = { rx = 4 }, body = { lift = -0.015 } } },
      { 1.8, {} },
    },
  }
end

do
  local low = {
    body = { tilt = 33, lunge = -0.16 },
    spine = { rx = 12 },
    whole_body = { rx = 20, scale = { 1.04, 0.82, 1 } },
    head = { rx = -12 },
    arm_R = { touch = "heart", y = -0.22, swivel = 60 },
    arm_L = { rx = 38, rz = 22, stretch = 0.85 },
    hand_LR = "open",
    ear_LR = { rx = 25 },
  }
  gestures.bow = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.92, stop = 1.2 },
    face = { { 0, "neutral" }, { 0.2, "smile" }, { 0.5, "calm" }, { 1.6, "smile" }, { 1.92, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.28,
        {
          body = { tilt = -7, squash = -0.03 },
          head = { rx = -8 },
          arm_R = { rx = -45, rz = 50, stretch = 0.7 },
          hand_R = "open",
        },
      },
      { 0.72, with(low, { body = { tilt = 39 }, head = { rx = -7 } }) },
      { 0.92, low },
      { 1.2, low },
      { 1.7, { body = { tilt = -3 }, head = { rx = -3 }, arm_R = { rx = -8 } } },
      { 1.96, {} },
    },
  }
end

do
  local hmm = {
    arm_R = { touch = "chin", x = 0.14, y = -0.1, z = 0.08, swivel = 10, rx = -60 },
    hand_R = "point",
    arm_L = ON_HIP,
    hand_L = "fist",
    head = { rz = 12, rx = -8, ry = 8 },
    body = { roll = -3, sway = -0.04 },
    ear_L = { rz = -25 },
  }
  local tap = with(hmm, { head = { rz = 15, rx = -10 }, arm_R = { y = -0.1 } })
  gestures.think = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.78, stop = 1.22 },
    face = { { 0, "neutral" }, { 0.3, "thinking" }, { 1.85, "neutral" } },
    poses = {
      { 0, {} },
      { 0.14, { head = { rx = 6, rz = -3 }, arm_R = { rx = 6 } } },
      { 0.56, tap },
      { 0.78, hmm },
      { 1.0, tap },
      { 1.22, hmm },
      { 1.42, tap },
      { 1.8, { head = { rz = -2 }, arm_R = { rx = 4 } } },
      { 2, {} },
    },
  }
end

return gestures

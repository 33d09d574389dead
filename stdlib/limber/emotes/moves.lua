-- Emotes of the whole body.

local stock = require "limber.emotes.stock"
local with = require("limber.acting").with

local moves = {}

do
  local out = { body = { squash = 0.012, roll = 1, sway = -0.015 }, head = { rx = 2, rz = -2 }, tail = { ry = -15 } }
  local breath = {
    body = { squash = -0.016, roll = -1, sway = 0.015 },
    chest = { rx = -3 },
    head = { rx = -1, rz = 2 },
    arm_LR = { rx = -4, stretch = 0.82 },
    ear_LR = { rz = -7 },
    tail = { ry = 15 },
  }
  moves.idle = stock {
    loop = true,
    face = { { 0, "neutral" } },
    poses = { { 0, out }, { 0.9, breath }, { 2, out } },
  }
end

do
  local crouch = {
    body = { lift = -0.3, tilt = 16, squash = 0.1 },
    arm_LR = { rx = 45, rz = 24, stretch = 0.8 },
    hand_LR = "fist",
    head = { rx = -6 },
    ear_LR = { rz = -20 },
  }
  local rising = {
    body = { lift = 0.45, tilt = -3, squash = -0.12 },
    arm_LR = { rx = -25, rz = 105, swivel = -50, stretch = 0.9 },
    hand_LR = "open",
    head = { rx = -8 },
    ear_LR = { rz = -35 },
  }
  local top = with(rising, {
    body = { lift = 0.8, squash = 0 },
    arm_LR = { rz = 124, reach = 1.15 },
    leg_LR = { rx = 12, rz = 22, stretch = 0.5 },
    ear_LR = { rz = 0 },
  })
  moves.jump = stock {
    face = { { 0, "neutral" }, { 0.16, "determined" }, { 0.48, "joy" }, { 1.2, "smile" }, { 1.5, "neutral" } },
    poses = {
      { 0, {} },
      { 0.32, crouch },
      { 0.5, rising },
      { 0.68, top },
      { 0.86, with(rising, { body = { lift = 0.4, squash = -0.07 }, arm_LR = { rz = 118 }, ear_LR = { rz = 10 } }) },
      { 1.02, with(crouch, { body = { lift = -0.24, tilt = 10, squash = 0.14 }, arm_LR = { rx = -15, rz = 50 } }) },
      { 1.28, { body = { squash = -0.03 }, arm_LR = { rz = 14 }, head = { rx = -3 } } },
      { 1.52, {} },
    },
  }
end

do
  ---One arm to the sky and the hips out to that side; `x` is 1 for its left and -1 for its right.
  ---@param x number
  ---@return limber.Pose
  local function disco(x)
    local up, down = x > 0 and "_L" or "_R", x > 0 and "_R" or "_L"
    return {
      ["arm" .. up] = { rx = -15, rz = 128, swivel = -70, stretch = 0.95, reach = 1.2 },
      ["hand" .. up] = "point",
      ["arm" .. down] = { rx = -10, rz = 28, swivel = 70, stretch = 0.5 },
      ["hand" .. down] = "fist",
      ["leg" .. down] = { x = 0.12, y = 0.16 },
      body = { sway = 0.14 * x, roll = 8 * x, turn = 10 * x, squash = -0.03 },
      head = { rz = 5 * x, ry = 8 * x, rx = -6 },
      tail = { ry = 30 * x },
    }
  end
  local beat = {
    body = { lift = -0.17, tilt = 6, squash = 0.05 },
    arm_LR = { rx = -45, rz = 30, stretch = 0.4 },
    hand_LR = "fist",
    head = { rx = 6 },
    ear_LR = { rz = -25 },
  }
  local twist = with(
    beat,
    { body = { lift = -0.03, squash = -0.03, tilt = 0 }, arm_LR = { rz = 60 }, head = { rx = -4 }, ear_LR = { rz = 0 } }
  )
  moves.dance = stock {
    loop = true,
    owns = { "arm_LR" },
    face = { { 0, "joy" }, { 0.98, "happy" }, { 1.86, "joy" } },
    poses = {
      { 0, beat },
      { 0.24, disco(1) },
      { 0.48, beat },
      { 0.72, disco(-1) },
      { 0.96, beat },
      {
        1.2,
        with(twist, {
          body = { turn = 28, sway = -0.12, roll = -7 },
          head = { ry = -18 },
          arm_L = { rx = 10 },
          arm_R = { rx = -85 },
        }),
      },
      { 1.44, beat },
      {
        1.68,
        with(twist, {
          body = { turn = -28, sway = 0.12, roll = 7 },
          head = { ry = 18 },
          arm_R = { rx = 10 },
          arm_L = { rx = -85 },
        }),
      },
      { 1.92, beat },
    },
  }
end

do
  local guard =
    { arm_LR = { rx = -35, rz = 30, stretch = 0.48 }, hand_LR = "fist", body = { lift = -0.07, sway = 0.08 } }
  local wind_up = with(guard, {
    leg_R = { rx = 30, stretch = 0.32, y = 0.4 },
    ankle_R = { rx = -45 },
    body = { tilt = 13, turn = -12 },
    head = { rx = -8 },
    whole_body = { rz = 14, x = 0.1 },
  })
  local strike = with(guard, {
    leg_R = { rx = -84, stretch = 1, reach = 1.15 },
    ankle_R = { rx = 22, scale = 1.15 },
    arm_R = { rx = 38, rz = 45, stretch = 0.8 },
    arm_L = { rx = -60, rz = 45, stretch = 0.5 },
    body = { tilt = -26, turn = 10, lift = -0.02 },
    head = { rx = 15 },
    ear_LR = { rx = -30 },
    whole_body = { rz = -32, x = -0.3, y = 0.12 },
  })
  moves.kick = stock {
    owns = { "leg_R" },
    face = { { 0, "neutral" }, { 0.16, "determined" }, { 0.52, "shout" }, { 1.05, "determined" }, { 1.48, "neutral" } },
    poses = {
      { 0, {} },
      { 0.16, with(guard, { leg_R = { y = 0.25 } }) },
      { 0.4, wind_up },
      {
        0.54,
        with(
          strike,
          { leg_R = { rx = -45, stretch = 0.35, reach = 1 }, arm_R = { rx = 0, stretch = 0.55 }, body = { tilt = -4 } }
        ),
      },
      { 0.64, with(strike, { leg_R = { rx = -94, reach = 1.3 } }) },
      { 0.76, strike },
      { 0.9, with(strike, { leg_R = { rx = -70, stretch = 0.85, reach = 1.05 }, body = { tilt = -20 } }) },
      { 1.1, with(guard, { leg_R = { rx = -40, stretch = 0.45, y = 0.4 }, body = { tilt = -3 } }) },
      { 1.22, with(guard, { leg_R = { y = 0.2 } }) },
      { 1.36, { body = { lift = -0.06, tilt = 3 }, arm_LR = { stretch = 0.75 } } },
      { 1.52, {} },
    },
  }
end

do
  -- A lift of -1 is as low as any figure can go: the floor stops it.
  local seated = {
    body = { lift = -1, tilt = -8 },
    leg_LR = { rx = -86, ry = 20, stretch = 0.97 },
    ankle_LR = { rx = 20 },
    tail = { rx = 35 },
    arm_LR = { rx = -30, rz = 68, swivel = -40, stretch = 0.75 },
    head = { rx = 4, rz = 7 },
  }
  local crouch = { body = { lift = -0.22, tilt = 14 }, arm_LR = { rx = -35, stretch = 0.8 } }
  local tucked = {
    body = { lift = -0.12 },
    leg_LR = { rx = -62, y = 0.3, ry = 10, stretch = 0.45 },
    tail = { rx = 35 },
    arm_LR = { rx = -30, rz = 95 },
    hand_LR = "open",
  }
  moves.sit = stock {
    sustain = { start = 0.8, stop = 1.28 },
    poster = 0.85,
    face = { { 0, "neutral" }, { 0.3, "happy" }, { 0.58, "content" }, { 1.45, "smile" }, { 1.96, "neutral" } },
    poses = {
      { 0, {} },
      { 0.14, crouch },
      { 0.26, { body = { lift = 0.1, squash = -0.05 }, arm_LR = { rx = -30, rz = 60 } } },
      { 0.38, tucked },
      {
        0.58,
        with(
          seated,
          { body = { squash = 0.12 }, leg_LR = { rx = -100 }, arm_LR = { rz = 100 }, ear_LR = { rz = -35 } }
        ),
      },
      { 0.8, seated },
      { 1.04, with(seated, { head = { rz = -7 }, ankle_LR = { rz = 20 } }) },
      { 1.28, seated },
      { 1.38, with(seated, { body = { tilt = 4, squash = 0.08 }, leg_LR = { rx = -100 }, arm_LR = { rz = 90 } }) },
      { 1.56, tucked },
      { 1.68, { body = { lift = 0.12, squash = -0.04 }, arm_LR = { rz = 55 } } },
      { 1.82, with(crouch, { body = { lift = -0.14, tilt = 8 } }) },
      { 2, {} },
    },
  }
end

do
  local slumped = {
    body = { tilt = 5, roll = 6, lift = -0.05, squash = 0.035 },
    head = { rx = 12, rz = 20 },
    arm_LR = { rx = -10, rz = 14, stretch = 0.95 },
    ear_L = { rz = -20 },
    ear_R = { rz = 45 },
  }
  local snore = with(slumped, {
    body = { tilt = -2, roll = 4, lift = -0.01, squash = -0.035 },
    head = { rx = -4, rz = 14 },
    shoulder_LR = { y = 0.018 },
    arm_LR = { rx = 0, rz = 22 },
    ear_R = { rz = 25 },
  })
  moves.sleep = stock {
    loop = true,
    face = { { 0, "calm" }, { 0.35, "asleep" }, { 1.5, "calm" } },
    poses = { { 0, slumped }, { 1.0, snore }, { 1.7, with(slumped, { head = { rx = 15 } }) }, { 2, slumped } },
  }
end

return moves

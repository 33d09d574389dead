-- Emotes of a stream's chat. Most bring a prop, which shows when the emote is an actor's `play`.

local props = require "limber.props"
local staging = require "limber.staging"
local stock = require "limber.emotes.stock"
local with = require("limber.acting").with

local streams = {}

---A prop that pops into the right hand and out again. A figure with no hands has it float at `resting`.
---@param subject limber.Subject
---@param emote limber.Clip
---@param figure limber.Figure|limber.TextOptions
---@param held { size: number, rise: number, resting: number[], hand?: string, turn?: fun(t: number): number } In half widths of the head.
---@return limber.Thing
local function in_hand(subject, emote, figure, held)
  local radius, seconds = subject.radius[1], emote.duration
  local size = held.size * math.max(radius, 0.4 * (subject.arm or 0))
  local palm = subject.arm and staging.follow(subject, held.hand or "palm_R", emote)
  return staging.prop(subject, seconds, figure, function(share)
    local x, y = subject.head[1] + held.resting[1] * radius, subject.head[2] + held.resting[2] * radius
    local z = subject.front + 0.05
    if palm then
      x, y, z = palm(share * seconds)
    end
    local shown = size * staging.swell((share - 0.06) / 0.86, 0.12)
    local ahead = (subject.is_flat and subject.arm or 0) + 0.25 * radius + (type(figure) == "table" and 0.01 or 0)
    return x, y + held.rise * shown, shown, held.turn and held.turn(share * seconds), z + ahead
  end)
end

do
  local up = {
    arm_LR = { rx = -20, rz = 125, swivel = -70, stretch = 0.8, reach = 1.2 },
    hand_LR = "fist",
    body = { squash = -0.05, tilt = -4 },
    head = { rx = -10 },
    whole_body = { y = 0.1 },
  }
  local down = with(up, {
    arm_LR = { rz = 98, stretch = 0.5, reach = 1.05 },
    body = { lift = -0.12, squash = 0.06, tilt = 5 },
    head = { rx = 5 },
    ear_LR = { rz = -25 },
    whole_body = { y = 0 },
  })
  streams.hype = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.6, stop = 0.96 },
    poster = 0.78,
    face = { { 0, "neutral" }, { 0.16, "determined" }, { 0.4, "laugh" }, { 1.5, "happy" }, { 1.8, "neutral" } },
    poses = {
      { 0, {} },
      { 0.18, { body = { lift = -0.1, tilt = 6 }, arm_LR = { rx = -35, rz = 40, stretch = 0.45 }, hand_LR = "fist" } },
      { 0.42, with(up, { body = { roll = 5 } }) },
      { 0.6, down },
      { 0.78, with(up, { body = { roll = -5 } }) },
      { 0.96, down },
      { 1.14, with(up, { body = { roll = 5 } }) },
      { 1.32, down },
      { 1.66, { arm_LR = { rz = 14 }, body = { lift = -0.03 } } },
      { 1.88, {} },
    },
  }
end

do
  local peace = {
    arm_R = { rx = -30, rz = 108, swivel = -80, stretch = 0.55, reach = 1.1 },
    wrist_R = { scale = 1.3 },
    hand_R = "peace",
    body = { roll = -4 },
    head = { rz = -10 },
    whole_body = { rz = 8 },
  }
  streams.gg = stock {
    owns = { "arm_R" },
    sustain = { start = 0.72, stop = 1.24 },
    poster = 0.9,
    face = { { 0, "neutral" }, { 0.2, "smile" }, { 0.48, "wink" }, { 1.5, "smile" }, { 1.8, "neutral" } },
    poses = {
      { 0, {} },
      { 0.24, { arm_R = { rx = -45, rz = 45, swivel = -40, stretch = 0.45 }, body = { lift = -0.04 } } },
      { 0.48, with(peace, { arm_R = { rz = 116 }, body = { squash = -0.04 } }) },
      { 0.72, peace },
      { 0.98, with(peace, { head = { rz = -13 }, body = { roll = -6 } }) },
      { 1.24, peace },
      { 1.5, { arm_R = { rx = -35, rz = 45, swivel = -40, stretch = 0.5 } } },
      { 1.84, {} },
    },
    stage = function(subject)
      local radius = math.max(subject.radius[1], 0.4 * (subject.arm or 0))
      local at =
        { subject.head[1] + (subject.arm and 1.5 or 0.6) * radius, subject.head[2] + 0.8 * radius, subject.front }
      local size = { { 0.3, 0, ease = "out_back" }, { 0.5, 1 }, { 1.45, 1, ease = "in_back" }, { 1.65, 0 } }
      return {
        text {
          subject.words or "GG",
          position = at,
          size = (subject.arm and 1.1 or 0.7) * radius,
          color = "#ffd84d",
          rz = -10,
          scale = size,
        },
      }
    end,
  }
end

do
  local low = {
    body = { lift = -0.3, tilt = 6 },
    arm_LR = { rx = -60, rz = 20, stretch = 0.45 },
    hand_LR = "grip",
    head = { rx = -4 },
    ear_LR = { rz = -25 },
  }
  local left, right = with(low, { head = { ry = 24 } }), with(low, { head = { ry = -24 } })
  streams.lurk = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.64, stop = 1.44 },
    poster = 0.64,
    face = { { 0, "neutral" }, { 0.3, "unsure" }, { 1.8, "neutral" } },
    poses = {
      { 0, {} },
      { 0.36, low },
      { 0.64, left },
      { 1.04, right },
      { 1.44, left },
      { 1.78, { body = { lift = -0.03 } } },
      { 2, {} },
    },
    stage = function(subject)
      -- A wall that comes up to the nose.
      local floor, nose = -subject.origin[2] / subject.size, subject.head[2] - 0.55 * subject.radius[2]
      local height = nose - floor - (subject.arm and 0.3 * subject.figure.leg_length / subject.size or 0)
      local width = math.max(1.25, 1.2 * height)
      local bricks, rows = props.figure "wall", {}
      local count = math.max(1, math.floor(height / (0.4 * width) + 0.5))
      for row = 1, count do
        rows[row] = staging.prop(subject, 2, bricks, function(share)
          local grown = staging.swell((share - 0.02) / 0.96, 0.16)
          return subject.head[1], floor + height * grown * (row - 0.5) / count, width * grown, 0
        end, { stretch = height / count / (0.4 * width) })
      end
      return rows
    end,
  }
end

do
  local holding = { arm_R = { touch = "heart", x = 0.1, y = -0.05, z = 0.3, swivel = 20 }, hand_R = "grip" }
  local sipping = {
    arm_R = { touch = "chin", x = 0.2, y = -0.05, z = 0.15, swivel = 10, rx = -60 },
    hand_R = "grip",
    head = { rx = -8, rz = 4 },
    body = { tilt = -3 },
    whole_body = { rz = -5 },
  }
  streams.sip = stock {
    owns = { "arm_R" },
    sustain = { start = 0.76, stop = 1.24 },
    poster = 0.9,
    face = { { 0, "neutral" }, { 0.3, "smile" }, { 0.64, "calm" }, { 1.4, "content" }, { 1.9, "neutral" } },
    poses = {
      { 0, {} },
      { 0.36, holding },
      { 0.76, sipping },
      { 1, with(sipping, { head = { rx = -12 }, body = { squash = -0.02 } }) },
      { 1.24, sipping },
      { 1.6, holding },
      { 2, {} },
    },
    stage = function(subject)
      local function tip(t) return -22 * staging.swell((t - 0.5) / 1, 0.35) end
      return {
        in_hand(
          subject,
          streams.sip,
          props.figure "cup",
          { size = 0.95, rise = 0.1, resting = { -0.3, -0.65 }, turn = tip }
        ),
      }
    end,
  }
end

do
  local dip = {
    arm_L = { touch = "belly", x = 0, y = 0.05, z = 0.3, swivel = 30 },
    -- Going from the heart to the chin would throw a stout figure's elbow over its belly.
    arm_R = { touch = "chin", x = 0.1, y = -0.3, z = 0.3, swivel = 10, rx = -60 },
    hand_LR = "grip",
  }
  local bite = with(dip, {
    arm_R = { touch = "chin", x = 0.15, y = -0.05, z = 0.12, swivel = 10, rx = -60 },
    head = { rx = 4 },
    body = { squash = 0.025 },
  })
  streams.popcorn = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.66, stop = 1.18 },
    poster = 0.66,
    face = {
      { 0, "neutral" },
      { 0.3, "surprised" },
      { 0.8, "smile" },
      { 1.05, "surprised" },
      { 1.35, "content" },
      { 1.9, "neutral" },
    },
    poses = { { 0, {} }, { 0.4, dip }, { 0.66, bite }, { 0.92, dip }, { 1.18, bite }, { 1.5, dip }, { 1.96, {} } },
    stage = function(subject)
      local bucket = { size = 1.15, rise = 0.15, resting = { 0.35, -0.75 }, hand = "palm_L" }
      return { in_hand(subject, streams.popcorn, props.figure "popcorn", bucket) }
    end,
  }
end

do
  local attention = {
    arm_R = { rx = -45, rz = 128, swivel = -85, stretch = 0.62, reach = 1.25 },
    wrist_R = { rx = -40, scale = 1.2 },
    hand_R = "open",
    arm_L = { rz = 8, stretch = 0.98 },
    body = { tilt = -3, squash = -0.03 },
    head = { rx = -4 },
    whole_body = { scale = { 0.96, 1.06, 1 } },
  }
  streams.salute = stock {
    owns = { "arm_LR" },
    sustain = { start = 0.76, stop = 1.3 },
    poster = 0.9,
    face = { { 0, "neutral" }, { 0.3, "determined" }, { 1.7, "neutral" } },
    poses = {
      { 0, {} },
      {
        0.26,
        { arm_R = { rx = -30, rz = 75, swivel = -50, stretch = 0.6 }, hand_R = "open", body = { lift = -0.04 } },
      },
      { 0.56, with(attention, { body = { squash = -0.05 } }) },
      { 0.76, attention },
      { 1.3, attention },
      { 1.62, { arm_R = { rx = -20, rz = 70, swivel = -50, stretch = 0.8 }, hand_R = "open" } },
      { 1.96, {} },
    },
  }
end

do
  local aloft = {
    arm_R = { rx = -25, rz = 100, swivel = -75, stretch = 0.7, reach = 1.2 },
    hand_R = "grip",
    body = { roll = -4 },
    head = { rz = -6 },
  }
  local higher = with(aloft, { arm_R = { rz = 116, stretch = 0.8 }, body = { squash = -0.03, roll = -6 } })
  streams.sign = stock {
    owns = { "arm_R" },
    sustain = { start = 0.72, stop = 1.2 },
    poster = 0.96,
    face = { { 0, "neutral" }, { 0.3, "happy" }, { 1.5, "smile" }, { 1.85, "neutral" } },
    poses = {
      { 0, {} },
      { 0.24, { arm_R = { rx = -45, rz = 45, swivel = -40, stretch = 0.45 }, hand_R = "grip" } },
      { 0.48, higher },
      { 0.72, aloft },
      { 0.96, higher },
      { 1.2, aloft },
      { 1.54, { arm_R = { rx = -35, rz = 45, swivel = -40, stretch = 0.5 } } },
      { 1.92, {} },
    },
    stage = function(subject)
      local words = props.sign_words(subject.words or "HI!")
      return {
        in_hand(subject, streams.sign, props.figure "sign", { size = 1.9, rise = 0.35, resting = { -0.8, -0.4 } }),
        in_hand(subject, streams.sign, words, { size = 1.9, rise = 0.5, resting = { -0.8, -0.4 } }),
      }
    end,
  }
end

return streams

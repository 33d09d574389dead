-- Memes that need nothing but their subject. It turns and squashes about the middle of the square's bottom edge.

local meme = require "limber.memes.meme"
local squash = require("limber.acting").squash

local moves = {}

local TAU = 2 * math.pi
local MIDDLE = { 0, 0, 0 }
---Hides what sinks below the square.
local FLOOR = { "box", at = { 0, 1 }, size = 3 }

moves.bounce = meme {
  seconds = 0.64,
  face = "joy",
  poster = 0.32,
  stage = function()
    return {
      position = {
        { 0, { 0, 0, 0 } },
        { 0.08, { 0, 0, 0 }, ease = "out_quad" },
        { 0.32, { 0, 0.2, 0 }, ease = "in_quad" },
        { 0.56, { 0, 0, 0 } },
      },
      scale = {
        ease = "in_out_sine",
        { 0, squash(0.3) * 0.8 },
        { 0.12, squash(-0.14) * 0.8 },
        { 0.32, squash(0.03) * 0.8 },
        { 0.54, squash(-0.12) * 0.8 },
        { 0.64, squash(0.3) * 0.8 },
      },
    }
  end,
}

moves.intensifies = meme {
  seconds = 0.32,
  face = "angry",
  stage = function()
    local shakes = { { 2, 1 }, { -2, -2 }, { 1, 2 }, { -1, -1 }, { 2, -2 }, { -2, 1 }, { 1, -1 }, { -1, 2 } }
    local position = { interpolate = "step" }
    shakes[#shakes + 1] = shakes[1]
    for frame, shake in ipairs(shakes) do
      position[frame] = { 0.04 * (frame - 1), { 0.013 * shake[1], 0.011 * shake[2], 0 } }
    end
    return { pivot = MIDDLE, scale = 1.08, position = position, finish = { saturation = 1.25 } }
  end,
}

moves.jam = meme {
  seconds = 0.96,
  face = "content",
  poses = {
    { 0, { head = { rx = -10 } } },
    { 0.2, { head = { rx = 14 } } },
    { 0.48, { head = { rx = -10 } } },
    { 0.68, { head = { rx = 14 } } },
    { 0.96, { head = { rx = -10 } } },
  },
  stage = function(_, seconds)
    ---1 on the beat, which it drops into quickly and leaves slowly.
    local function beat(t)
      local share = 2 * t / seconds % 1
      return share < 0.4 and ease "in_quad"(share / 0.4) or 1 - ease "out_sine"((share - 0.4) / 0.6)
    end
    return {
      scale = function(t) return squash(0.2 * beat(t) - 0.04) * 0.88 end,
      rz = function(t) return 9 * math.sin(TAU * t / seconds) end,
    }
  end,
}

moves.jelly = meme {
  seconds = 0.8,
  face = "surprised",
  stage = function(_, seconds)
    return {
      scale = 0.88,
      warp = function(x, y, t)
        local phase, height = TAU * t / seconds, math.max(y + 0.5, 0)
        return x + 0.075 * math.min(2 * height, 1) * math.sin(7 * y - phase),
          y + 0.035 * height * math.sin(5 * x + 2 * phase)
      end,
    }
  end,
}

moves.melt = meme {
  seconds = 2,
  face = { { 0, "smile" }, { 0.7, "weary" }, { 1.85, "smile" } },
  poster = 0.95,
  stage = function()
    ---It sags slowly, lies as a puddle, and springs back.
    local function melted(t)
      if t < 1.6 then return ease "in_out_sine"(math.max(0, math.min(1, (t - 0.1) / 1.3))) end
      return 1 - ease "out_back"(math.min(1, (t - 1.6) / 0.32))
    end
    return {
      scale = 0.86,
      finish = { mask = FLOOR },
      warp = function(x, y, t)
        local amount, height = melted(t), math.max(y + 0.5, 0)
        -- Some columns run down ahead of the others, and the bottom spreads out.
        local drip = 0.5 + 0.3 * math.sin(19 * x + 1) + 0.2 * math.sin(8 * x)
        local left = 1 - 0.5 * amount ^ 2 - amount * (0.62 - 0.36 * amount) * drip
        local spread = 1 + 0.5 * amount * math.exp(-9 * height)
        return x / spread, height / left - 0.5 + 0.1 * amount * math.exp(-14 * height)
      end,
    }
  end,
}

moves.party = meme {
  seconds = 0.8,
  face = "joy",
  stage = function(_, seconds)
    local function phase(t) return TAU * t / seconds end
    return {
      -- The head goes round in a circle, as the party parrot's does.
      rz = function(t) return 13 * math.sin(phase(t)) end,
      scale = function(t) return squash(0.07 - 0.12 * math.cos(phase(t))) * 0.88 end,
      finish = {
        hue = function(t) return 360 * t / seconds end,
        saturation = 1.6,
        -- Gray has no hue to turn, so the border carries the colors for it.
        border = {
          width = 0.025,
          color = function(t) return ("oklch(0.75 0.2 %d)"):format(math.floor(360 * t / seconds)) end,
        },
      },
    }
  end,
}

moves.peek = meme {
  seconds = 2.4,
  face = { { 0, "neutral" }, { 1.5, "surprised" }, { 2.2, "neutral" } },
  poses = {
    { 0, {} },
    { 0.7, { head = { ry = 22 } } },
    { 1.15, { head = { ry = -22 } } },
    { 1.5, {} },
    { 2.4, {} },
  },
  poster = 0.5,
  stage = function(subject)
    -- It comes up until its eyes clear the edge.
    local eyes = subject.eyes
    local up, down = { 0, math.min(0, 0.3 * eyes[3] - 0.42 - eyes[2]), 0 }, { 0, -0.6 - subject.top, 0 }
    return {
      finish = { mask = FLOOR },
      position = {
        { 0, down },
        { 0.08, down, ease = "out_back" },
        { 0.5, up },
        { 1.9, up, ease = "in_back" },
        { 2.25, down },
      },
      rz = { ease = "in_out_sine", { 0.45, 0 }, { 0.75, -7 }, { 0.9, -7 }, { 1.2, 7 }, { 1.35, 7 }, { 1.6, 0 } },
    }
  end,
}

moves.roll = meme {
  seconds = 1.2,
  face = "laugh",
  stage = function(subject, seconds)
    return {
      pivot = MIDDLE,
      scale = subject.arm and 1 or 0.88,
      rz = { { 0, 0 }, { seconds, -360 } },
      -- A body would sweep the corners like the hand of a clock.
      finish = { mask = subject.arm and "circle" or false },
    }
  end,
}

moves.spin = meme {
  seconds = 1.2,
  face = "happy",
  stage = function(_, seconds)
    -- Slow face on and quick edge on, where a picture has nothing to show.
    return { ry = function(t) return 360 * t / seconds - 16 * math.sin(2 * TAU * t / seconds) end, scale = 0.96 }
  end,
}

moves.wide = meme {
  seconds = 1.6,
  face = "content",
  poster = 0.8,
  stage = function()
    local usual, wide = { 0.66, 0.66, 0.66 }, { 1.2, 0.56, 0.66 }
    return {
      scale = {
        { 0, usual },
        { 0.15, usual, ease = "out_back" },
        { 0.6, wide },
        { 1.25, wide, ease = "in_out_back" },
        { 1.6, usual },
      },
    }
  end,
}

moves.wiggle = meme {
  seconds = 0.56,
  face = "happy",
  stage = function(_, seconds)
    -- The top trails the bottom, as on a dancing blob.
    return {
      scale = function(t) return squash(0.05 * math.cos(2 * TAU * t / seconds)) * 0.86 end,
      warp = function(x, y, t)
        local height = math.max(y + 0.5, 0)
        return x - 0.15 * height * math.sin(TAU * t / seconds - 1.6 * height), y
      end,
    }
  end,
}

moves.zoom = meme {
  seconds = 1.6,
  face = { { 0, "neutral" }, { 0.5, "surprised" }, { 1.45, "neutral" } },
  poster = 0.9,
  stage = function(subject)
    -- In on the eyes, in two jolts.
    local eyes = subject.eyes
    local close = math.min(3.5, math.max(1.7, 0.56 / eyes[3]))
    ---@param far any
    ---@param halfway any
    ---@param near any
    local function jolts(far, halfway, near)
      return {
        ease = "out_expo",
        { 0.2, far },
        { 0.44, halfway },
        { 0.52, halfway },
        { 0.76, near },
        { 1.3, near, ease = "in_out_cubic" },
        { 1.6, far },
      }
    end
    return {
      pivot = { eyes[1], eyes[2], 0 },
      scale = jolts(1, (1 + close) / 2, close),
      position = jolts(MIDDLE, { -eyes[1] / 2, (0.08 - eyes[2]) / 2, 0 }, { -eyes[1], 0.08 - eyes[2], 0 }),
    }
  end,
}

return moves

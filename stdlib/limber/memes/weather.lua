-- Memes in which many small things go on around the subject.

local meme = require "limber.memes.meme"
local props = require "limber.props"
local squash = require("limber.acting").squash
local staging = require "limber.staging"
local symbols = require "limber.symbols"

local weather = {}

local TAU = 2 * math.pi
local random, swell = staging.random, staging.swell

weather.fire = meme {
  seconds = 0.8,
  face = "shout",
  stage = function(subject, seconds)
    local flame, flames = props.figure "flame", {}
    ---A flame that flickers on its own root.
    local function add(x, root, size, behind)
      local index = #flames + 1
      flames[index] = staging.prop(subject, seconds, flame, function(share)
        local own = size * (1 + 0.13 * math.sin(TAU * (2 * share + random(index, 1))))
        return x, root + 0.47 * own * 1.25, own, 7 * math.sin(TAU * (share + random(index, 2)))
      end, { behind = behind, flip = index % 2 == 0, stretch = 1.25 })
    end
    for _, tall in ipairs { { -0.3, -0.42, 0.6 }, { 0.3, -0.42, 0.62 }, { -0.14, -0.3, 0.58 }, { 0.12, -0.32, 0.6 } } do
      add(tall[1], tall[2], tall[3], true)
    end
    for x = -0.4, 0.41, 0.2 do
      add(x, -0.58, 0.2 + 0.3 * math.abs(x), false)
    end
    return {
      scale = function(t) return squash(0.03 * math.sin(2 * TAU * t / seconds)) * 0.8 end,
      tint = "#ffe2c8",
      flames,
    }
  end,
}

weather.rain = meme {
  seconds = 0.8,
  face = "sad",
  stage = function(subject, seconds)
    local function drop(age, index)
      return 0.78 * (random(index, 0) - 0.5) - 0.04 * age, 0.3 - 0.85 * age, 0.1 * swell(age, 0.1), 0
    end
    local function cloud(share) return 0.015 * math.sin(TAU * share), 0.33, 0.94, 0 end
    return {
      scale = function(t) return squash(0.05 + 0.02 * math.sin(TAU * t / seconds)) * 0.78 end,
      tint = "#d0dcff",
      staging.crowd(subject, seconds, symbols.figure "tear", 11, drop, function() return { stretch = 1.4 } end),
      staging.prop(subject, seconds, props.figure "cloud", cloud, { stretch = 0.62 }),
    }
  end,
}

weather.sparkle = meme {
  seconds = 1.2,
  face = "joy",
  stage = function(subject, seconds)
    local function glint(age, index)
      local angle, size = 2.4 * index, 0.22 + 0.14 * random(index, 1)
      local out = 0.56 - size / 2
      return out * math.cos(angle), out * math.sin(angle), size * swell(age, 0.5), 40 * (age - 0.5)
    end
    return {
      scale = function(t) return squash(0.02 * math.sin(TAU * t / seconds)) * 0.92 end,
      finish = { glow = { width = 0.04, color = "#fff3a8" } },
      staging.crowd(subject, seconds, symbols.figure "sparkle", 7, glint),
    }
  end,
}

weather.hearts = meme {
  seconds = 1.2,
  face = "love",
  stage = function(subject, seconds)
    local function heart(age, index)
      local side = index % 2 * 2 - 1
      return side * (0.35 + 0.03 * math.sin(6 * age + index)),
        0.7 * age - 0.3,
        (0.22 + 0.1 * random(index, 1)) * swell(age, 0.25),
        -12 * side
    end
    return {
      scale = 0.88,
      rz = function(t) return 5 * math.sin(TAU * t / seconds) end,
      staging.crowd(subject, seconds, symbols.figure "heart", 6, heart),
    }
  end,
}

weather.dizzy = meme {
  seconds = 1.2,
  face = "weary",
  stage = function(subject, seconds)
    local size, star = 0.84, symbols.figure "star"
    local ring = (subject.top + 0.5) * size - 0.53
    ---The stars on the near half of their ring, or on the far half.
    local function half(is_far)
      return staging.crowd(subject, seconds, star, 4, function(age)
        local sine = math.sin(TAU * age)
        if (sine > 0) ~= is_far then return nil end
        return 0.37 * math.cos(TAU * age),
          ring + 0.08 * sine + 0.04 * math.cos(TAU * age),
          0.22 - 0.04 * sine,
          216 * age
      end, function() return { behind = is_far } end)
    end
    return {
      scale = function(t) return squash(0.04 * math.cos(TAU * t / seconds)) * size end,
      rz = function(t) return 8 * math.sin(TAU * t / seconds) end,
      half(true),
      half(false),
    }
  end,
}

return weather

-- Memes in which something is done to the subject.

local meme = require "limber.memes.meme"
local props = require "limber.props"
local squash = require("limber.acting").squash
local staging = require "limber.staging"
local symbols = require "limber.symbols"

local scenes = {}

local TAU = 2 * math.pi

---How far a share is from one mark to another, from 0 to 1.
---@param share number
---@param from number
---@param to number
---@return number
local function between(share, from, to) return math.max(0, math.min(1, (share - from) / (to - from))) end

---Where a height on the subject comes to, when it is scaled about the bottom of the square.
---@param y number
---@param scale number
---@return number
local function scaled(y, scale) return (y + 0.5) * scale - 0.5 end

scenes.petpet = meme {
  seconds = 0.4,
  face = "content",
  stage = function(subject, seconds)
    local function press(share) return 0.5 - 0.5 * math.cos(TAU * share) end
    local function shape(share) return squash(0.28 * press(share)) * 0.8 end
    local function hand(share)
      return -0.1 + 0.02 * press(share), scaled(subject.top, shape(share)[2]) + 0.03, 0.9, 4 - 9 * press(share)
    end
    return {
      position = { 0.04, 0, 0 },
      scale = function(t) return shape(t / seconds) end,
      staging.prop(subject, seconds, props.figure "petting_hand", hand),
    }
  end,
}

scenes.bonk = meme {
  seconds = 0.96,
  face = { { 0, "surprised" }, { 0.36, "cry" }, { 0.85, "surprised" } },
  poster = 0.4,
  stage = function(subject, seconds)
    local size, hit = 0.78, 0.375
    local function dent(share) return share < hit and 0 or 0.42 * (1 - ease "out_elastic"(between(share, 0.5, 1))) end
    local top = scaled(subject.top, size * (1 - dent(hit)))
    -- The bat turns about its grip, at the left edge.
    local function bat(share)
      local raised = share < hit and 1 - ease "in_back"(between(share, 0.12, hit))
        or ease "in_out_sine"(between(share, 0.5, 1))
      local angle = math.rad(-4 + 62 * raised)
      return -0.56 + 0.42 * math.cos(angle), top + 0.07 + 0.42 * math.sin(angle), 0.88, math.deg(angle)
    end
    local function impact(share)
      if share < hit or share > 0.62 then return nil end
      return 0.2, top + 0.14, 0.3 + 0.25 * staging.swell(between(share, hit - 0.05, 0.62), 0.4), 20
    end
    return {
      position = { 0.06, 0, 0 },
      scale = function(t) return squash(dent(t / seconds)) * size end,
      staging.prop(subject, seconds, props.figure "burst", impact, { behind = true }),
      staging.prop(subject, seconds, props.figure "bat", bat),
    }
  end,
}

scenes.deal_with_it = meme {
  seconds = 2.4,
  face = { { 0, "neutral" }, { 0.95, "smile" }, { 2.35, "neutral" } },
  poster = 1.5,
  stage = function(subject, seconds)
    local eyes = subject.eyes
    local function glasses(share)
      local above = 1 - between(share, 0.02, 0.38) + ease "in_back"(between(share, 0.88, 1))
      return eyes[1], eyes[2] + (0.75 - eyes[2]) * above, 2.25 * eyes[3], 0
    end
    return {
      staging.prop(subject, seconds, props.figure "glasses", glasses),
      text {
        { { 1, subject.words or "DEAL WITH IT" }, { 2.16, "" } },
        position = { 0, -0.39, subject.front + 1 },
        width = 1,
        size = 0.26,
      },
    }
  end,
}

scenes.explode = meme {
  seconds = 2,
  face = { { 0, "surprised" }, { 0.45, "shout" }, { 1.5, "weary" }, { 1.95, "surprised" } },
  poster = 0.6,
  stage = function(subject, seconds)
    local bang = 0.36
    local function blast(share)
      if share < bang or share > 0.6 then return nil end
      local age = between(share, bang, 0.6)
      return 0, 0, 1.12 * ease "out_expo"(0.15 + age) * (1 - ease "in_cubic"(between(age, 0.5, 1))), 30 * age
    end
    local cloud, smoke = props.figure "kernel", {}
    for puff = 1, 8 do
      local angle, size = TAU * puff / 8, 0.3 + 0.16 * staging.random(puff, 1)
      smoke[puff] = staging.prop(subject, seconds, cloud, function(share)
        if share < 0.42 or share > 0.78 then return nil end
        local age = between(share, 0.42, 0.78)
        local out = 0.12 + 0.24 * ease "out_cubic"(age)
        return out * math.cos(angle),
          out * math.sin(angle) + 0.05 * age,
          size * staging.swell(age, 0.5),
          70 * age + 45 * puff
      end, { tint = "#a49cc0" })
    end
    return {
      -- It swells from the middle, is gone in the blast, and pops back.
      pivot = { 0, 0, 0 },
      scale = {
        { 0, 0.86 },
        { 0.2, 0.86, ease = "in_quad" },
        { 0.76, 1 },
        { 0.8, 0 },
        { 1.5, 0, ease = "out_back" },
        { 1.85, 0.86 },
      },
      warp = function(x, y, t)
        local pressure = t < 0.8 and ease "in_quad"(between(t, 0.1, 0.72)) or 0
        local shrink = 1 - 0.62 * pressure * math.exp(-7 * (x * x + y * y))
        return x * shrink + 0.012 * pressure * math.sin(70 * t), y * shrink
      end,
      smoke,
      staging.prop(subject, seconds, props.figure "burst", blast),
    }
  end,
}

scenes.lasers = meme {
  seconds = 0.8,
  face = "determined",
  stage = function(subject, seconds)
    local eyes, flare, flares = subject.eyes, props.figure "flare", {}
    for index, side in ipairs { -0.5, 0.5 } do
      flares[index] = staging.prop(subject, seconds, flare, function(share)
        local size = math.max(0.5, 2.2 * eyes[3]) * (1 + 0.16 * math.cos(2 * TAU * share))
        return eyes[1] + side * eyes[3], eyes[2], size, 12 + 7 * math.sin(TAU * share)
      end)
    end
    return { tint = "#ffc4bc", finish = { glow = { width = 0.05, color = "#ff3020" } }, flares }
  end,
}

scenes.crown = meme {
  seconds = 1.2,
  face = "content",
  stage = function(subject, seconds)
    local size = 0.76
    local function height(share) return size * (1 + 0.03 * math.sin(TAU * share)) end
    local function crown(share)
      return subject.head[1] * size + 0.03, scaled(subject.top, height(share - 0.08)) + 0.06, 0.48, -9
    end
    local function glint(age, index)
      return ({ -0.3, 0.33, -0.12 })[index], ({ 0.3, 0.36, 0.42 })[index], 0.22 * staging.swell(age, 0.5), 0
    end
    return {
      scale = function(t) return { size, height(t / seconds), size } end,
      staging.prop(subject, seconds, props.figure "crown", crown),
      staging.crowd(subject, seconds, symbols.figure "sparkle", 3, glint),
    }
  end,
}

scenes.dead = meme {
  seconds = 1.6,
  face = "asleep",
  stage = function(subject, seconds)
    local size = 0.8
    local function float(share) return 0.025 + 0.025 * math.sin(TAU * share) end
    local function halo(share)
      return subject.head[1] * size, scaled(subject.top, size) + 0.07 + float(share - 0.1), 0.5, -6
    end
    local eyes, cross, crosses = subject.eyes, symbols.figure("cross", "#2b1d3a"), {}
    for index, side in ipairs { -0.5, 0.5 } do
      crosses[index] = staging.prop(
        subject,
        seconds,
        cross,
        function(share)
          return size * (eyes[1] + side * eyes[3]), scaled(eyes[2], size) + float(share), 0.62 * size * eyes[3], 0
        end
      )
    end
    return {
      scale = size,
      position = function(t) return { 0, float(t / seconds), 0 } end,
      finish = { saturation = 0.1, brightness = 0.88 },
      staging.prop(subject, seconds, props.figure "halo", halo),
      crosses,
    }
  end,
}

return scenes

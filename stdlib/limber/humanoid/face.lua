-- The face: flat features laid on the skull, each a strip of quads with a blend shape for every look.
-- Coordinates are shares of the skull's radii from its center: x to the figure's left, y up.

local eyes = require "limber.humanoid.eyes"
local surface = require "limber.humanoid.surface"

local face = {}

---Named settings of the dials that the features below declare.
---@type table<string, table<string, number>>
face.expressions = {
  neutral = {},
  smile = { smile = 1, brow_up = 0.2 },
  happy = { grin = 1, brow_up = 0.6, blush = 0.3 },
  joy = { happy = 1, grin = 1, brow_up = 0.8, blush = 0.5 },
  content = { happy = 1, smile = 1, brow_up = 0.4, blush = 0.4 },
  laugh = { squeeze = 1, laugh = 1, brow_up = 0.7, blush = 0.7 },
  wink = { wink = 1, grin = 1, brow_quirk = 0.5, blush = 0.3 },
  love = { hearts = 1, grin = 1, brow_up = 0.8, blush = 1 },
  surprised = { wide = 1, oh = 1, brow_up = 1 },
  sad = { sad = 1, frown = 1, brow_sad = 1 },
  cry = { blink = 1, wail = 1, brow_sad = 1, tears = 1, blush = 0.6 },
  angry = { glare = 1, grit = 1, brow_angry = 1, blush = 1 },
  determined = { glare = 0.7, smile = 1, brow_angry = 0.8 },
  shout = { glare = 1, wail = 0.9, brow_angry = 1 },
  displeased = { blink = 1, frown = 1, brow_angry = 0.5 },
  weary = { blink = 1, frown = 0.7, brow_sad = 0.8 },
  unsure = { droop = 1, smirk = 1, brow_sad = 0.6, brow_up = 0.6 },
  thinking = { smirk = 1, brow_quirk = 1, gaze_x = 1, gaze_y = 1 },
  calm = { blink = 1, smile = 0.4 },
  asleep = { blink = 1, oh = 0.55, brow_sad = 0.3 },
}

local INK, WHITE, TONGUE, MOUTH = "#2b1d3a", "#ffffff", "#ff8296", "#7a2140"
local COLUMNS, ROWS = 2 * surface.steps(8), 2
---Meters between a feature and the one under it.
local LAYER = 0.0016

---A shape, as its lower and upper edge at each `s` from -1 to 1: x, y, x, y.
---@alias limber.Strip fun(s: number): number, number, number, number

---Where a lid comes down to, at an x.
---@alias limber.Lid fun(x: number): number

---@param s number
---@return number
local function round(s) return math.sqrt(1 - s * s) end

---@param x number
---@param y number
---@param width number
---@param height number
---@param lid? limber.Lid
---@return limber.Strip
local function oval(x, y, width, height, lid)
  return function(s)
    local across, half = x + width * s, height * round(s)
    local ceiling = lid and lid(across) or 1
    return across, math.min(y - half, ceiling), across, math.min(y + half, ceiling)
  end
end

---@param x number
---@param y number
---@return limber.Strip
local function nothing(x, y)
  return function() return x, y, x, y end
end

---A line with round ends, whose middle is `bow` above them and whose outer end is `slope` above its middle.
---@param x number
---@param y number
---@param width number
---@param bow number
---@param slope number
---@param weight number
---@return limber.Strip
local function stroke(x, y, width, bow, slope, weight)
  return function(s)
    local along = math.max(-1, math.min(1, s * (1 + weight / width)))
    local cap = (s * (1 + weight / width) - along) * width
    local rise = slope - 2 * bow * along
    local length = math.sqrt(width * width + rise * rise)
    local ahead_x, ahead_y = width / length, rise / length
    local half = math.sqrt(math.max(weight * weight - cap * cap, 0))
    local mx, my = x + width * along + ahead_x * cap, y + bow * (1 - along * along) + slope * along + ahead_y * cap
    return mx + ahead_y * half, my - ahead_x * half, mx - ahead_y * half, my + ahead_x * half
  end
end

---An open mouth, whose lips are `top` above and `bottom` below its corners; or the band of it between two shares
---of its height.
---@param y number
---@param width number
---@param top number
---@param bottom number
---@param band? number[] The lower and upper share, and the share of the width.
---@return limber.Strip
local function opening(y, width, top, bottom, band)
  band = band or { 0, 1, 1 }
  return function(s)
    local across = s * band[3]
    local low, high = y - bottom * round(across), y + top * round(across)
    local middle, half = (band[1] + band[2]) / 2, (band[2] - band[1]) / 2 * (band[3] < 1 and round(s) or 1)
    return width * across, low + (high - low) * (middle - half), width * across, low + (high - low) * (middle + half)
  end
end

---@param x number
---@param y number
---@param size number
---@return limber.Strip
local function heart(x, y, size)
  return function(s)
    local out = math.abs(s)
    local top = 0.3 + 0.55 * round(1.85 * out - 0.85)
    return x + size * s, y + size * (0.3 - 1.4 * (1 - out) ^ 0.72), x + size * s, y + size * top
  end
end

---A feature: its usual shape, and in order the dials that change it. A look replaces those before it; a nudge adds.
---@class limber.Feature
---@field name string
---@field color limber.Color
---@field layer integer
---@field shape limber.Strip
---@field looks? [string, limber.Strip][]
---@field nudges? [string, limber.Strip][]

---@param strip limber.Strip
---@param right number
---@param up number
---@return limber.Strip
local function moved(strip, right, up)
  return function(s)
    local x1, y1, x2, y2 = strip(s)
    return x1 + right, y1 + up, x2 + right, y2 + up
  end
end

local EYE_X, EYE_Y = 0.4, -0.17

---@type [string, limber.Lid][]
local LIDS = {
  { "droop", function() return EYE_Y + 0.07 end },
  { "sad", function(x) return EYE_Y + 0.14 - 0.55 * (x - EYE_X) end },
  { "glare", function(x) return EYE_Y + 0.07 + 0.6 * (x - EYE_X) end },
}

---One of the ovals that make an open eye.
---@param side number
---@param shape limber.EyeShape
---@param feature { name: string, color: limber.Color, layer: integer }
---@param usual number[] Its offset from the eye's middle, and its radii.
---@param wide number[] The same, with the eye wide open.
---@param closed? table<string, limber.Strip> What it becomes as the eye closes; by default, nothing.
---@return limber.Feature
local function eye_part(side, shape, feature, usual, wide, closed)
  local function at(place, lid) return oval(EYE_X + place[1], EYE_Y + place[2], place[3], place[4], lid) end
  local function under(lid)
    local place = { usual[1] * shape.width, usual[2] * shape.height, usual[3] * shape.width, usual[4] * shape.height }
    -- What lies on the eye stays under the line of a resting lid.
    local rest = feature.layer > 2 and 0.04 or 0
    return at(
      place,
      lid or shape.lid and function(x) return EYE_Y + shape.lid[1] - rest + shape.lid[2] * (x - EYE_X) end
    )
  end
  local looks = { { "wide", at(wide) } }
  for _, lid in ipairs(LIDS) do
    looks[#looks + 1] = { lid[1], under(lid[2]) }
  end
  for _, dial in ipairs { "blink", "happy", "squeeze", "hearts", side > 0 and "wink" or nil } do
    looks[#looks + 1] = { dial, closed and closed[dial] or nothing(EYE_X, EYE_Y - 0.06) }
  end
  local nudges = { { "gaze_x", moved(under(), 0.085 * side, 0) }, { "gaze_y", moved(under(), 0, 0.075) } }
  return {
    name = feature.name,
    color = feature.color,
    layer = feature.layer,
    shape = under(),
    looks = looks,
    nudges = nudges,
  }
end

---A flick at the outer corner of an eye, which follows the lid as it closes.
---@param side number
---@param shape limber.EyeShape
---@return limber.Feature
local function lashes(side, shape)
  local function flick(x, y) return stroke(EYE_X + x + 0.04, EYE_Y + y, 0.05, -0.012, 0.03, 0.024) end
  local open, low = flick(0.125 * shape.width, shape.lid and 0.135 or 0.13), flick(0.135, -0.01)
  local looks = {
    { "wide", flick(0.17, 0.16) },
    { "droop", flick(0.13, 0.06) },
    { "sad", flick(0.13, 0.05) },
    { "blink", low },
    { "happy", low },
  }
  for _, dial in ipairs { "squeeze", "hearts", side > 0 and "wink" or nil } do
    looks[#looks + 1] = { dial, dial == "wink" and low or nothing(EYE_X, EYE_Y) }
  end
  local nudges = { { "gaze_x", moved(open, 0.085 * side, 0) }, { "gaze_y", moved(open, 0, 0.075) } }
  return { name = "eyes", color = INK, layer = 2, shape = open, looks = looks, nudges = nudges }
end

local FRECKLES = { { 0.3, -0.45 }, { 0.41, -0.49 }, { 0.5, -0.43 }, { 0.56, -0.52 }, { 0.66, -0.44 } }

---The features of the left side, which `side` of -1 mirrors.
---@param character limber.Character
---@param side number
---@return limber.Feature[]
local function half_face(character, side)
  local colors, arch = character.colors, stroke(EYE_X, EYE_Y - 0.06, 0.135, 0.15, 0, 0.04)
  local closed = {
    blink = stroke(EYE_X, EYE_Y - 0.02, 0.14, -0.075, 0, 0.036),
    happy = arch,
    wink = arch,
    squeeze = function(s)
      local x, y = EYE_X - 0.09 + 0.24 * math.abs(s), EYE_Y + 0.14 * s
      local half = 0.07 * round(s ^ 9)
      return x - half, y, x + half, y
    end,
  }
  local shape, style = eyes.shapes[character.eyes], eyes.brows[character.brows]
  local function brow(up, slope, bow)
    return stroke(
      EYE_X + 0.01,
      0.16 + up,
      0.1 * style.length,
      bow * style.bow,
      slope + style.slope,
      0.027 * style.weight
    )
  end
  local blush = mix(colors.skin, "#ff5c7a", 0.42)
  local features = {
    {
      name = "blush",
      color = blush,
      layer = 0,
      shape = oval(0.6, -0.46, 0.095, 0.055),
      nudges = { { "blush", oval(0.58, -0.45, 0.165, 0.095) } },
    },
    {
      name = "tears",
      color = "#6fd0ff",
      layer = 1,
      shape = nothing(EYE_X, EYE_Y - 0.08),
      looks = {
        {
          "tears",
          function(s)
            local x, y = EYE_X + 0.035 + 0.035 * s, EYE_Y - 0.37 - 0.29 * s
            local half = (0.105 + 0.01 * math.sin(7 * s)) * round(s ^ 15)
            return x - half, y, x + half, y
          end,
        },
      },
    },
    eye_part(
      side,
      shape,
      { name = "eyes", color = INK, layer = 2 },
      { 0, 0, 0.145, 0.215 },
      { 0, 0.02, 0.2, 0.26 },
      closed
    ),
    eye_part(
      side,
      shape,
      { name = "irises", color = shape.is_plain and INK or colors.eyes, layer = 3 },
      { 0, -0.105, 0.088, 0.07 },
      { 0, -0.1, 0, 0 }
    ),
    eye_part(
      side,
      shape,
      { name = "glints", color = WHITE, layer = 4 },
      { -0.042 * side, 0.085, 0.056, 0.068 },
      { 0, 0.02, 0.168, 0.226 }
    ),
    eye_part(side, shape, { name = "pupils", color = INK, layer = 5 }, { 0, 0, 0, 0 }, { -0.015, 0.02, 0.07, 0.095 }),
    {
      name = "hearts",
      color = "#ff2e63",
      layer = 5,
      shape = nothing(EYE_X, EYE_Y),
      looks = { { "hearts", heart(EYE_X, EYE_Y + 0.03, 0.24) } },
    },
    {
      name = "brows",
      color = colors.brows or INK,
      layer = 6,
      shape = brow(0, -0.008, 0.022),
      nudges = {
        { "brow_up", brow(0.075, -0.015, 0.04) },
        { "brow_sad", brow(-0.01, -0.06, -0.012) },
        { "brow_angry", stroke(EYE_X - 0.02, -0.015, 0.16, 0, 0.1, 0.04 * math.sqrt(style.weight)) },
        { "brow_quirk", side > 0 and brow(0.11, -0.02, 0.045) or brow(-0.015, 0.03, 0) },
      },
    },
  }
  if shape.has_lashes then features[#features + 1] = lashes(side, shape) end
  local freckle = colors.freckles or mix(colors.skin, "#7a3414", 0.55)
  for _, at in ipairs(character.freckles and FRECKLES or {}) do
    features[#features + 1] =
      { name = "freckles", color = freckle, layer = 1, shape = oval(at[1], at[2], 0.019, 0.021) }
  end
  return features
end

local MOUTH_Y = -0.5

---The height of each open mouth's corners, its half width, and how far its lips are above and below them.
---@type [string, number, number, number, number][]
local OPEN_MOUTHS = {
  { "oh", -0.57, 0.095, 0.115, 0.115 },
  { "grin", -0.45, 0.19, 0.012, 0.25 },
  { "laugh", -0.41, 0.26, 0.025, 0.37 },
  { "wail", -0.7, 0.235, 0.3, 0.07 },
  { "grit", -0.62, 0.24, 0.14, 0.05 },
}

---@return limber.Feature[]
local function mouth()
  local shut = nothing(0, MOUTH_Y - 0.05)
  local lips = {
    { "smile", stroke(0, MOUTH_Y + 0.02, 0.17, -0.1, 0, 0.027) },
    { "flat", stroke(0, MOUTH_Y - 0.05, 0.11, 0, 0, 0.026) },
    { "smirk", stroke(0.04, MOUTH_Y - 0.05, 0.11, 0.02, 0.035, 0.026) },
    { "frown", stroke(0, MOUTH_Y - 0.1, 0.13, 0.08, 0, 0.027) },
  }
  local inside, tongue = {}, {}
  for index, open in ipairs(OPEN_MOUTHS) do
    local dial, y, width, top, bottom = table.unpack(open)
    local inner = { y, width - 0.035, top - 0.03, bottom - 0.03 }
    lips[#lips + 1] = { dial, opening(y, width, top, bottom) }
    inside[index] = { dial, dial == "grit" and shut or opening(inner[1], inner[2], inner[3], inner[4]) }
    tongue[index] =
      { dial, dial == "grit" and shut or opening(inner[1], inner[2], inner[3], inner[4], { 0, 0.5, 0.72 }) }
  end
  return {
    { name = "mouth", color = INK, layer = 2, shape = stroke(0, MOUTH_Y, 0.105, -0.055, 0, 0.025), looks = lips },
    { name = "mouth", color = MOUTH, layer = 3, shape = shut, looks = inside },
    { name = "mouth", color = TONGUE, layer = 4, shape = shut, looks = tongue },
    {
      name = "mouth",
      color = WHITE,
      layer = 4,
      shape = shut,
      looks = { { "grit", opening(-0.615, 0.195, 0.1, 0.022) } },
    },
  }
end

---@type integer[][]
local QUADS = {}
for column = 0, COLUMNS - 1 do
  for row = 1, ROWS do
    local corner = column * (ROWS + 1) + row
    QUADS[#QUADS + 1] = { corner, corner + ROWS + 1, corner + ROWS + 2, corner + 1 }
  end
end

---Columns crowd toward the ends, where outlines curve most.
---@type number[]
local STOPS = {}
for column = 0, COLUMNS do
  STOPS[column + 1] = -math.cos(math.pi * column / COLUMNS)
end

---@param feature limber.Feature
---@param skull limber.Skull
---@param side number
---@return limber.Shape
local function lay_on(skull, feature, side)
  local center, radius, lift = skull.center, skull.radius, (0.003 + feature.layer * LAYER) * skull.size
  local width, height, depth, sqrt = radius[1] + lift, radius[2] + lift, radius[3] + lift, math.sqrt
  local function vertices(strip)
    local numbers, last = {}, 0
    for column = 1, #STOPS do
      local x1, y1, x2, y2 = strip(STOPS[column])
      for row = 0, ROWS do
        local x, y = x1 + (x2 - x1) * row / ROWS, y1 + (y2 - y1) * row / ROWS
        local squared = 1 - x * x - y * y
        numbers[last + 1] = side * x * width
        numbers[last + 2] = center[2] + y * height
        numbers[last + 3] = center[3] + (squared > 0 and sqrt(squared) * depth or 0)
        last = last + 3
      end
    end
    return numbers
  end
  local morphs = {}
  for _, look in ipairs(feature.looks or {}) do
    morphs[#morphs + 1] = { look[1], vertices(look[2]), replace = true }
  end
  for _, nudge in ipairs(feature.nudges or {}) do
    morphs[#morphs + 1] = { nudge[1], vertices(nudge[2]) }
  end
  return mesh {
    name = feature.name,
    joint = "head",
    vertices = vertices(feature.shape),
    faces = QUADS,
    morphs = morphs,
    color = feature.color,
    unlit = true,
    outline = false,
    smooth = false,
    double_sided = true,
  }
end

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
function face.add(figure, character, skull)
  local middle = mouth()
  if character.muzzle then
    table.insert(
      middle,
      { name = "muzzle", color = character.colors.trim, layer = 1, shape = oval(0, -0.52, 0.3, 0.28) }
    )
    table.insert(middle, { name = "nose", color = INK, layer = 5, shape = opening(-0.31, 0.065, 0.025, 0.06) })
  end
  for _, half in ipairs { { 1, half_face(character, 1) }, { -1, half_face(character, -1) }, { 1, middle } } do
    for _, feature in ipairs(half[2]) do
      table.insert(figure.body, lay_on(skull, feature, half[1]))
    end
  end
end

return face

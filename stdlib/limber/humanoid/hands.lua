-- Big hands with three fingers and a thumb, and the shapes that they make.
-- They hang fingers down, palms toward the thighs, thumbs forward. Numbers here are the left hand's.

local body = require "limber.humanoid.body"
local surface = require "limber.humanoid.surface"

local hands = {}

---Each finger's knuckle in the wrist's space, and the vector along each of its two bones.
---@type [string, limber.Point, limber.Point][]
local FINGERS = {
  { "thumb", { -0.008, -0.035, 0.04 }, { -0.006, -0.012, 0.029 } },
  { "index", { 0, -0.08, 0.037 }, { 0, -0.027, 0.008 } },
  { "middle", { 0, -0.086, -0.002 }, { 0, -0.029, 0 } },
  { "little", { 0, -0.078, -0.04 }, { 0, -0.024, -0.008 } },
}
local FINGER_RADIUS = 0.0205
---Degrees that each finger joint is curled at rest, so that an idle hand is not a paddle.
local AT_REST = 24

local TUCKED, UP = { 25, -62, -25 }, { -26, 0, 0 }

---The thumb's rotation, and how far each other finger curls, in degrees a joint.
---@type table<string, { thumb: limber.Point, index: number, middle: number, little: number }>
local SHAPES = {
  open = { thumb = { -10, 0, 0 }, index = -8, middle = -8, little = -8 },
  grip = { thumb = { 15, -45, -10 }, index = 55, middle = 58, little = 60 },
  fist = { thumb = TUCKED, index = 88, middle = 88, little = 88 },
  point = { thumb = TUCKED, index = -4, middle = 88, little = 88 },
  peace = { thumb = TUCKED, index = -6, middle = -6, little = 88 },
  thumbs_up = { thumb = UP, index = 88, middle = 88, little = 88 },
}

---@param side string
---@param x number
---@return table<string, table<string, limber.Point>>
local function expressions(side, x)
  local looks = {}
  for name, shape in pairs(SHAPES) do
    ---@type table<string, limber.Point>
    local look = { ["thumb" .. side] = vec3(shape.thumb) * { 1, x, x } }
    for _, finger in ipairs { "index", "middle", "little" } do
      look[finger .. side] = { 0, 0, (AT_REST - shape[finger]) * x }
      look[finger .. "_tip" .. side] = { 0, 0, (AT_REST - shape[finger]) * x }
    end
    looks[name] = look
  end
  -- A thumb held up has to read from across the room.
  looks.thumbs_up["thumb_tip" .. side] = { -12, 0, 0 }
  return looks
end

---@param figure limber.SkeletonOptions
---@param character limber.Character
function hands.add(figure, character)
  local color, shade = character.colors.skin, body.skin_shade(character)
  body.both(function(side, x)
    local wrist = "wrist" .. side
    -- Each bone is a capsule of its own, so that a curled finger keeps its girth and has a line beside it.
    local function flesh(make, options)
      options.name, options.color, options.shade, options.outline = "hand" .. side, color, shade, 0.8
      options.sides = surface.steps(16)
      table.insert(figure.body, make(options))
    end
    flesh(box, { joint = wrist, at = { 0, -0.052, 0 }, size = { 0.056, 0.1, 0.112 }, round = 0.0275 })
    flesh(capsule, { joint = wrist, to = { 0, -0.03, 0 }, radius = { 0.033, 0.029 } })
    for _, finger in ipairs(FINGERS) do
      local knuckle, tip, bone = finger[1] .. side, finger[1] .. "_tip" .. side, vec3(finger[3]) * { x, 1, 1 }
      local is_thumb = finger[1] == "thumb"
      local curl = vec3(0, 0, is_thumb and 0 or -AT_REST * x)
      figure[#figure + 1] = { knuckle, parent = wrist, offset = vec3(finger[2]) * { x, 1, 1 }, rotation = curl }
      figure[#figure + 1] = { tip, parent = knuckle, offset = bone, rotation = curl }
      flesh(capsule, { joint = knuckle, radius = { (is_thumb and 1.25 or 1.1) * FINGER_RADIUS, FINGER_RADIUS } })
      flesh(capsule, {
        joint = tip,
        to = bone * { 1, 1, is_thumb and 0.85 or 0 },
        radius = { FINGER_RADIUS, 0.95 * FINGER_RADIUS },
      })
    end
    figure.expressions["hand" .. side] = expressions(side, x)
  end)
end

return hands

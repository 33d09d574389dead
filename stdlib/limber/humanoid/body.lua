-- The character's skeleton, its smooth body with the clothes melted in, its shoes and its tail.
-- At rest it stands straight with its arms down. The ankles and toes lie on the soles.

local arms = require "limber.humanoid.arms"
local chest = require "limber.humanoid.chest"
local outfits = require "limber.humanoid.outfits"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local body = {}

local LEG, ARM, FOOT = 0.42, 0.335, 0.115

---The color of skin in shade: warmer than the light's own shade, which would look bruised.
---@param character limber.Character
---@return limber.Color
function body.skin_shade(character) return mix(character.colors.skin, "#b8456e", 0.24) end

---Calls a function for the left side, then the right, with the joints' suffix and the sign of x.
---@param make fun(side: string, x: number): limber.Shapes?
---@return limber.Shapes
function body.both(make) return { make("_L", 1), make("_R", -1) } end

local both = body.both

---Where a joint is in the figure at rest. None of those above it may be turned.
---@param figure limber.SkeletonOptions
---@param name string?
---@return limber.vec3
function body.place(figure, name)
  for _, joint in ipairs(figure) do
    if joint[1] == name then return body.place(figure, joint.parent) + joint.offset end
  end
  return vec3(0, 0, 0)
end

---@class limber.Build
---@field arm number The length of each arm bone.
---@field leg number The length of each leg bone.
---@field foot number A factor on shoes and shins: very short legs get smaller ones, or they could not bend.
---@field wide number
---@field tall number
---@field colors table<string, limber.Color>
---@field skin_shade limber.Color

---@type table<string, fun(figure: limber.SkeletonOptions, character: limber.Character)>
body.tails = strict.table("tail", {
  none = function() end,
  puff = function(figure, character)
    local puff = sphere { name = "tail", at = { 0, 0, -0.03 }, radius = 0.062, color = character.colors.trim }
    figure[#figure + 1] = { "tail", parent = "pelvis", offset = { 0, 0.01, -0.115 * character.girth }, shape = puff }
  end,
  cat = function(figure, character)
    local offsets =
      { { 0, 0, -0.09 }, { 0.08, -0.04, -0.08 }, { 0.11, 0, -0.02 }, { 0.07, 0.08, 0 }, { 0.03, 0.09, 0 } }
    local fur, parent = {}, "pelvis"
    for index, offset in ipairs(offsets) do
      local name = index == 1 and "tail" or "tail_" .. index
      figure[#figure + 1], parent = { name, parent = parent, offset = offset }, name
      if index < #offsets then fur[index] = capsule { joint = name, radius = 0.03 + 0.003 * index } end
    end
    local tip = sphere { joint = parent, radius = 0.07, paint = true, color = character.colors.trim }
    table.insert(
      figure.body,
      skin {
        name = "tail",
        color = character.colors.skin,
        shade = body.skin_shade(character),
        detail = surface.detail(0.018),
        fur,
        tip,
      }
    )
  end,
})

---@param side string
---@param build limber.Build
---@return limber.Shape
local function shoe(side, build)
  local size = build.foot
  return skin {
    name = "shoe" .. side,
    joint = "ankle" .. side,
    color = build.colors.shoes,
    detail = surface.detail(0.0145 * size),
    -- The sole is flat from ankle to toe and rounds off beyond them, so that it rolls over both.
    box { at = vec3(0, 0.044, FOOT / 2) * size, size = vec3(0.128, 0.088, FOOT + 0.084) * size, round = 0.042 * size },
    ellipsoid { at = vec3(0, 0.078, 0.022) * size, radius = vec3(0.062, 0.052, 0.07) * size, blend = 0.03 * size },
    box { at = { 0, 0, 0.06 }, size = { 0.3, 0.056 * size, 0.4 }, paint = true, color = build.colors.trim },
  }
end

---@param figure limber.SkeletonOptions
---@param character limber.Character
function body.add(figure, character)
  local colors, wide, tall = character.colors, character.girth, character.torso
  ---@type limber.Build
  local build = {
    arm = ARM * character.arms / 2,
    leg = LEG * character.legs / 2,
    foot = math.min(1, character.legs / 0.85),
    wide = wide,
    tall = tall,
    colors = colors,
    skin_shade = body.skin_shade(character),
  }
  ---@type limber.Joint[]
  local joints = {
    { "pelvis", offset = { 0, 2 * build.leg + 0.03, 0 } },
    { "spine", parent = "pelvis", offset = { 0, 0.07 * tall, 0 } },
    { "chest", parent = "spine", offset = { 0, 0.1 * tall, 0 } },
    { "neck", parent = "chest", offset = { 0, 0.115 * tall, 0 } },
    { "head", parent = "neck", offset = { 0, 0.03, 0 } },
  }
  table.move(joints, 1, #joints, 1, figure)
  both(function(side, x)
    -- The skin is made with the legs spread, so that they do not melt into each other.
    ---@type limber.Joint[]
    local limbs = {
      {
        "shoulder" .. side,
        parent = "chest",
        offset = { 0.13 * wide ^ 0.8 * x, 0.048 * tall, 0 },
      },
      { "elbow" .. side, parent = "shoulder" .. side, offset = { 0, -build.arm, 0 } },
      { "wrist" .. side, parent = "elbow" .. side, offset = { 0, -build.arm, 0 } },
      { "hip" .. side, parent = "pelvis", offset = { 0.078 * wide ^ 0.8 * x, -0.03, 0 }, bind = { 0, 0, 12 * x } },
      { "knee" .. side, parent = "hip" .. side, offset = { 0, -build.leg, 0 } },
      { "ankle" .. side, parent = "knee" .. side, offset = { 0, -build.leg, 0 } },
      { "toe" .. side, parent = "ankle" .. side, offset = { 0, 0, FOOT * build.foot } },
    }
    table.move(limbs, 1, #limbs, #figure + 1, figure)
    table.insert(figure.body, shoe(side, build))
  end)

  local tone, shade, outfit = colors.skin, build.skin_shade, outfits[character.outfit](build)
  table.insert(
    figure.body,
    skin {
      name = "body",
      color = colors.top,
      detail = surface.detail(0.0165),
      ellipsoid { joint = "pelvis", at = { 0, 0.01, 0 }, radius = { 0.14 * wide, 0.095, 0.112 * wide } },
      ellipsoid { joint = "spine", at = { 0, 0.02, 0 }, radius = { 0.138 * wide, 0.11 * tall, 0.122 * wide } },
      ellipsoid { joint = "chest", at = { 0, 0.015, 0 }, radius = { 0.128 * wide, 0.1 * tall, 0.108 * wide } },
      capsule { joint = "neck", radius = 0.05, color = tone, shade = shade, blend = 0.01 },
      both(function(side, x)
        local thick = build.foot
        local ankle = { 0, 0.095 * thick - build.leg, 0 }
        return {
          capsule {
            joint = "chest",
            from = { 0, 0.05 * tall, 0 },
            to = { 0.118 * wide ^ 0.8 * x, 0.046 * tall, 0 },
            radius = { 0.055, 0.042 },
            blend = 0.03,
          },
          capsule { joint = "hip" .. side, radius = { 0.058, 0.051 * thick }, color = tone, shade = shade, blend = 0.01 },
          capsule {
            joint = "knee" .. side,
            to = ankle,
            radius = { 0.051 * thick, 0.042 * thick },
            color = tone,
            shade = shade,
          },
        }
      end),
      outfit.shapes,
      not character.emblem and character.neckwear == "none" and outfit.badge or {},
    }
  )
  table.insert(figure.body, {
    both(function(side) return arms.shapes(side, body.place(figure, "shoulder" .. side), build, outfit.sleeve) end),
    outfit.over or {},
    chest.shapes(character, build, body.place(figure, "chest")),
  })
  body.tails[character.tail](figure, character)
end

return body

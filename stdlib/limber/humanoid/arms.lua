-- Arms and sleeves. Each bone is a capsule, so shoulders and elbows are balls that neither pinch nor bulge. A thinner
-- tube runs inside them, and shows only in the gaps when an arm is lengthened.

local surface = require "limber.humanoid.surface"

local arms = {}

---@class limber.Sleeve
---@field length number In arm bones: 0 for none, up to 1 for a short one, and 2 to the wrist.
---@field flare? number A factor on its radius at the end.
---@field cuff? limber.Color

local SKIN_RADIUS, SLEEVE_RADIUS = 0.041, 0.051

---Its rings crowd at each joint and share its turn, so that dual quaternions fan them round it.
---@param side string
---@param shoulder limber.Point
---@param bone number Meters.
---@param radii number[] At the elbow and the wrist.
---@return limber.Surface
local function inner_tube(side, shoulder, bone, radii)
  local joints, rings, tube = { "shoulder" .. side, "elbow" .. side, "wrist" .. side }, {}, surface.new()
  for index, radius in ipairs(radii) do
    for step = 0, 3 do
      local weights = { [joints[index]] = 1 - step / 3, [joints[index + 1]] = step / 3 }
      rings[#rings + 1] = { 0.84 * radius, -index * bone - 0.001 * step, weights }
    end
  end
  table.insert(rings, 1, { rings[1][1], 0, rings[1][3] })
  tube:lathe(rings, 10, function(x, y, z) return x + shoulder[1], y + shoulder[2], z + shoulder[3] end)
  return tube
end

---@param side string
---@param shoulder limber.Point Where it is in the figure.
---@param build limber.Build
---@param sleeve limber.Sleeve
---@return limber.Shapes
function arms.shapes(side, shoulder, build, sleeve)
  local colors, bone, is_long, flare = build.colors, build.arm, sleeve.length == 2, sleeve.flare or 1
  local radius, last = SKIN_RADIUS, 0.035
  ---@type limber.Color, limber.Color?
  local color, shade = colors.skin, build.skin_shade
  if is_long then
    radius, last, color, shade = SLEEVE_RADIUS, 0.047 * flare, colors.top, nil
  end
  local function turned(joint, rings, tint, dark)
    local piece = surface.new()
    piece:lathe(rings, 20)
    return piece:mesh { name = "body", joint = joint .. side, color = tint, shade = dark }
  end
  local function rounded(top, rings) return table.move(rings, 1, #rings, 7, surface.arc(top, top, 90, 0, 5)) end
  local shapes = {
    capsule {
      name = "body",
      joint = "shoulder" .. side,
      radius = radius,
      sides = surface.steps(20),
      color = color,
      shade = shade,
    },
    turned(
      "elbow",
      rounded(radius, { { last, 0.022 - bone }, { 0.8 * last, 0.004 - bone }, { 0.001, -0.01 - bone } }),
      color,
      shade
    ),
    inner_tube(side, shoulder, bone, { radius, math.min(last, 0.04) }):mesh {
      name = "body",
      color = color,
      shade = shade,
      skinning = "dual_quaternion",
    },
  }
  if sleeve.cuff then
    shapes[4] = torus {
      name = "body",
      joint = "wrist" .. side,
      at = { 0, 0.008, 0 },
      radius = last - 0.014,
      tube = 0.016,
      sides = surface.steps(20),
      color = sleeve.cuff,
    }
  elseif sleeve.length > 0 and not is_long then
    local hem, wide = -sleeve.length * bone, 0.058 * flare
    shapes[4] = turned(
      "shoulder",
      rounded(0.053, { { wide, hem + 0.008 }, { wide - 0.005, hem }, { 0.03, hem + 0.004 } }),
      colors.top
    )
  end
  return shapes
end

return arms

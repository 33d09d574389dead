-- Glasses. Coordinates are shares of the skull's radii, as in the face.

local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local glasses = {}

---@class limber.Glasses
---@field width number Half of a lens.
---@field height number
---@field corners number 2 is an ellipse, and more is squarer.
---@field rim number The radius of the frame.
---@field color limber.Color
---@field is_dark? boolean
---@field is_single? boolean Only over the right eye.

---@type table<string, limber.Glasses|false>
glasses.styles = strict.table("kind of glasses", {
  none = false,
  round = { width = 0.27, height = 0.31, corners = 2, rim = 0.024, color = "#8a5a2b" },
  square = { width = 0.29, height = 0.27, corners = 4.5, rim = 0.034, color = "#2b1d3a" },
  shades = { width = 0.31, height = 0.26, corners = 3.2, rim = 0.034, color = "#2b1d3a", is_dark = true },
  eyepatch = {
    width = 0.23,
    height = 0.26,
    corners = 2.4,
    rim = 0.026,
    color = "#2b1d3a",
    is_dark = true,
    is_single = true,
  },
})

local EYE_X, EYE_Y, OUT = 0.41, -0.17, 1.07

---@param x number
---@param y number
---@param out? number
---@return number, number, number
local function over_face(x, y, out) return x, y, math.sqrt((out or OUT) ^ 2 - x * x - y * y) end

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
function glasses.add(figure, character, skull)
  local style = glasses.styles[character.glasses]
  if not style then return end
  local frame, lenses, glints = surface.new(), surface.new(), surface.new()
  local function bar(from, to)
    local curve = surface.curve { from, to }
    frame:tube { path = function(share) return surface.polar(curve(share)) end, width = 0.85 * style.rim, sides = 6 }
  end
  for _, side in ipairs(style.is_single and { -1 } or { 1, -1 }) do
    -- A superellipse: |x|^n + |y|^n = 1.
    local function edge(turn, share)
      local x, y = math.cos(2 * math.pi * turn), math.sin(2 * math.pi * turn)
      local radius = share / (math.abs(x) ^ style.corners + math.abs(y) ^ style.corners) ^ (1 / style.corners)
      return over_face(EYE_X * side + style.width * radius * x, EYE_Y + style.height * radius * y)
    end
    frame:tube { path = function(turn) return edge(turn, 1) end, width = style.rim, rings = 32, sides = 6 }
    local hinge = math.deg(math.asin((EYE_X + style.width) / OUT))
    bar({ hinge * side, -5, OUT }, { 96 * side, -2, 1.02 })
    if style.is_dark then
      lenses:grid(3, 32, true, function(row)
        return function(turn) return edge(turn, (row + 0.001) / 3) end
      end)
    end
    if style.is_dark and not style.is_single then
      local function glint(share) return over_face(EYE_X * side - 0.17 + 0.15 * share, EYE_Y + 0.15 * share, OUT + 0.01) end
      glints:tube { path = glint, width = 0.025, depth = 0.2, rings = 2, sides = 4 }
    end
  end
  if style.is_single then
    bar({ -14, 2, OUT }, { 60, 42, 1.01 })
  else
    local inner = math.deg(math.asin((EYE_X - style.width) / OUT)) + 1
    bar({ -inner, -5, OUT }, { inner, -5, OUT })
  end
  local color, shapes = character.colors.glasses or style.color, {}
  local tints = { color, mix(color, "#241a38", 0.6), "#ffffff" }
  for index, piece in ipairs { frame, lenses, glints } do
    if #piece.vertices == 0 then break end
    shapes[index] =
      piece:scale(skull.radius):mesh { name = "glasses", color = tints[index], unlit = true, outline = false }
  end
  figure[#figure + 1] = { "glasses", parent = "head", offset = skull.center, shape = shapes }
end

return glasses

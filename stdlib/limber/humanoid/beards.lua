-- Beards. Places are in degrees to the figure's left and up, and in radii of the skull.

local groom = require "limber.humanoid.groom"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local beards = {}

---Hair over the jaw. It lies flat round the mouth, which is drawn over it.
---@param beard limber.Groom
---@param reach number Degrees to each side.
---@param thickness number
local function jaw(beard, reach, thickness)
  local rows, weights = 10, { beard = 1 }
  beard.surface:grid(rows, 30, false, function(row)
    local function at(share)
      local across = 2 * share - 1
      local around = reach * across
      local cheek = -21 - 13 * math.sin(math.rad(math.min(math.abs(around) * 2.4, 180))) ^ 2
      local top = reach > 60 and cheek + 22 * across ^ 4 or -21 - 30 * across ^ 4
      local up = top + (-84 - top) * row / rows
      local from_mouth = math.sqrt((around * math.cos(math.rad(up))) ^ 2 + (up + 36) ^ 2)
      local swell = math.min(math.max(from_mouth - 19, 0) / 12, 1) * math.sin(math.pi * row / rows) ^ 0.6
      return surface.polar(around, up, 1.009 + thickness * swell * math.sqrt(1.0001 - across ^ 6))
    end
    return at, weights
  end)
end

---@param beard limber.Groom
---@param length number Degrees to each side.
---@param curl number Degrees that its tips turn up.
local function moustache(beard, length, curl)
  for _, x in ipairs { 1, -1 } do
    beard:lock({ { -2 * x, -21, 1.04 }, { 0.5 * length * x, -30, 1.08 }, { length * x, -29 + curl, 1.05 } }, 0.085, 0.6)
  end
end

---@param beard limber.Groom
---@param bottom number
---@param width number
local function point(beard, bottom, width)
  local path = surface.curve { { 0, -0.8, 0.52 }, { 0, -1, 0.85 }, { 0, bottom, 0.78 } }
  beard:strand {
    path = path,
    width = groom.leaf(width),
    depth = 0.4,
    facing = function() return 0, 0.3, 1 end,
    sides = 14,
  }
end

---@type table<string, fun(beard: limber.Groom)|false>
beards.styles = strict.table("beard", {
  none = false,
  stubble = function(beard) jaw(beard, 86, 0) end,
  moustache = function(beard) moustache(beard, 27, 9) end,
  goatee = function(beard)
    moustache(beard, 19, -5)
    point(beard, -1.32, 0.2)
  end,
  full = function(beard) jaw(beard, 86, 0.2) end,
  long = function(beard)
    jaw(beard, 86, 0.16)
    moustache(beard, 26, -4)
    point(beard, -2, 0.52)
  end,
})

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
function beards.add(figure, character, skull)
  local grow, colors = beards.styles[character.beard], character.colors
  if not grow then return end
  local beard, color, is_stubble = groom.new("beard", false), colors.beard or colors.hair, character.beard == "stubble"
  grow(beard)
  beard:add(
    figure,
    skull,
    { name = "beard", color = is_stubble and mix(colors.skin, color, 0.3) or color, outline = not is_stubble }
  )
end

return beards

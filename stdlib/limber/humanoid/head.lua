-- The head, its ears, and all that is worn on it. Each of those has a joint of its own, so that it can be animated.

local beards = require "limber.humanoid.beards"
local body = require "limber.humanoid.body"
local glasses = require "limber.humanoid.glasses"
local groom = require "limber.humanoid.groom"
local hairstyles = require "limber.humanoid.hairstyles"
local hats = require "limber.humanoid.hats"
local horns = require "limber.humanoid.horns"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local head = {}

---The skull: an ellipsoid in the space of the `head` joint.
---@class limber.Skull
---@field center limber.vec3
---@field radius limber.vec3
---@field size number
---@field place limber.vec3 Its center in the figure, at rest.

---A point on the skull, by degrees to its left and up, at a factor on the radius; from the skull's center.
---@param skull limber.Skull
---@param around number
---@param up number
---@param out number
---@return limber.vec3
local function on(skull, around, up, out) return quat({ -up, around, 0 }):rotate { 0, 0, out } * skull.radius end

local INNER_EAR = "#ffa6b8"

---Where a kind of ear sits (degrees to the left and up), how far it leans out, and its shapes at size 1.
---@type table<string, { at: number[], lean: number, shapes: fun(size: number): limber.Shapes }|false>
head.ears = strict.table("kind of ears", {
  none = false,
  human = {
    at = { 88, -14 },
    lean = 12,
    shapes = function(size) return ellipsoid { at = { 0, 0, 0 }, radius = vec3(0.05, 0.055, 0.03) * size } end,
  },
  cat = {
    at = { 85, 50 },
    lean = 24,
    shapes = function(size)
      local tip = vec3(0, 0.17, 0) * size
      return {
        capsule { from = vec3(0, -0.01, 0) * size, to = tip, radius = { 0.092 * size, 0.022 * size } },
        box { at = vec3(0, 0.08, 0.125) * size, size = vec3(0.3, 0.4, 0.2) * size, carve = true, blend = 0.02 },
        capsule {
          from = vec3(0, 0.03, 0.03) * size,
          to = vec3(0, 0.13, 0.02) * size,
          radius = { 0.05 * size, 0.012 * size },
          paint = true,
          color = INNER_EAR,
        },
      }
    end,
  },
  bear = {
    at = { 88, 46 },
    lean = 36,
    shapes = function(size)
      return {
        ellipsoid { at = vec3(0, 0.05, 0) * size, radius = vec3(0.092, 0.088, 0.05) * size },
        sphere { at = vec3(0, 0.055, 0.05) * size, radius = 0.052 * size, paint = true, color = INNER_EAR },
      }
    end,
  },
  rabbit = {
    at = { 92, 66 },
    lean = 12,
    shapes = function(size)
      return {
        ellipsoid { at = vec3(0, 0.14, 0) * size, radius = vec3(0.07, 0.18, 0.04) * size },
        ellipsoid {
          at = vec3(0, 0.15, 0.04) * size,
          radius = vec3(0.038, 0.125, 0.04) * size,
          paint = true,
          color = INNER_EAR,
        },
      }
    end,
  },
})

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@return limber.Skull
function head.add(figure, character)
  local size, colors, shade = character.head, character.colors, body.skin_shade(character)
  local center = vec3(0, 0.205, 0.01) * size
  ---@type limber.Skull
  local skull = {
    center = center,
    radius = vec3(0.285, 0.245, 0.25) * size,
    size = size,
    place = body.place(figure, "head") + center,
  }
  table.insert(
    figure.body,
    ellipsoid {
      name = "head",
      joint = "head",
      at = skull.center,
      radius = skull.radius,
      sides = surface.steps(64),
      color = colors.skin,
      shade = shade,
    }
  )

  local style, hat, ears = hairstyles[character.hair], hats.styles[character.hat], head.ears[character.ears]
  local is_covered = hat and hat.brim ~= nil
  local hair, out = groom.new("hair", is_covered), is_covered and 1.2 or style.out
  style.cut(hair)
  hair.surface:map(hats.press(character))
  hair:add(figure, skull, { name = "hair", color = colors.hair, sheen = not style.is_matte })
  local is_human, horn = character.ears == "human", horns.styles[character.horns]
  local has_pair = horn ~= false or (ears ~= false and not is_human)
  hats.add(figure, character, skull, style.out, has_pair and not (horn and horn.is_in_front))
  horns.add(figure, character, skull, out)
  glasses.add(figure, character, skull)
  beards.add(figure, character, skull)

  local root = is_human and skull.center or skull.center + hats.lift(character) * skull.radius
  if ears then
    body.both(
      function(side, x)
        figure[#figure + 1] = {
          "ear" .. side,
          parent = "head",
          offset = root
            + on(skull, ears.at[1] * x, ears.at[2], is_human and 0.97 or 0.97 + 0.85 * math.max(out - 1.08, 0)),
          rotation = { 0, 0, -ears.lean * x },
          shape = not (is_human and (style.hides_ears or character.headset)) and skin {
            name = "ear" .. side,
            color = colors.skin,
            shade = shade,
            detail = surface.detail(0.013 * size),
            ears.shapes(size),
          } or nil,
        }
      end
    )
  end
  return skull
end

return head

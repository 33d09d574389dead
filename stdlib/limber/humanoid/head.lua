-- The head, with its hair and ears. Hair and ears have joints of their own, so that they can be animated.

local body = require "limber.humanoid.body"
local strict = require "limber.strict"

local head = {}

---The skull: an ellipsoid in the space of the `head` joint.
---@class limber.Skull
---@field center limber.vec3
---@field radius limber.vec3
---@field size number

---A point on the skull, by degrees to its left and up, at a factor on the radius; from the skull's center.
---@param skull limber.Skull
---@param around number
---@param up number
---@param out number
---@return limber.vec3
local function on(skull, around, up, out) return quat({ -up, around, 0 }):rotate { 0, 0, out } * skull.radius end

---A lock of hair that lies along the skull from one place to another, fat in the middle and pointed at the end.
---@param skull limber.Skull
---@param from number[] Degrees to the left and up.
---@param to number[]
---@param radius number
---@return limber.Shapes
local function lock(skull, from, to, radius)
  local function place(share)
    local along = vec3(from[1], from[2], 0.86):lerp({ to[1], to[2], 1.03 }, share)
    return on(skull, along[1], along[2], along[3] + 0.2 * share * (1 - share))
  end
  local function width(share) return radius * skull.size * (1 - 0.82 * share ^ 2.6) end
  local pieces = {}
  for step = 1, 4 do
    local start, stop = (step - 1) / 4, step / 4
    pieces[step] = capsule { from = place(start), to = place(stop), radius = { width(start), width(stop) } }
  end
  return pieces
end

---Hair over the top and back of the head.
---@param skull limber.Skull
---@return limber.Shape
local function cap(skull)
  return ellipsoid { at = skull.radius * { 0, 0.16, -0.17 }, radius = skull.radius * { 1.06, 0.99, 1.0 } }
end

---@param skull limber.Skull
---@return limber.Shapes
local function parted_fringe(skull)
  return body.both(
    function(_, x)
      return { lock(skull, { 10 * x, 62 }, { 30 * x, 22 }, 0.075), lock(skull, { 48 * x, 52 }, { 68 * x, -8 }, 0.07) }
    end
  )
end

---@type table<string, (fun(skull: limber.Skull): limber.Shapes)|false>
local HAIR = strict.table("hair", {
  none = false,
  tuft = function(skull)
    local size, crown = skull.size, on(skull, -20, 92, 1.36)
    return {
      cap(skull),
      lock(skull, { 25, 68 }, { -8, 20 }, 0.085),
      lock(skull, { -15, 68 }, { -42, 19 }, 0.08),
      lock(skull, { 45, 62 }, { 30, 25 }, 0.072),
      body.both(function(_, x) return lock(skull, { 62 * x, 52 }, { 68 * x, -4 }, 0.062) end),
      capsule { from = on(skull, 0, 95, 1), to = crown, radius = { 0.022 * size, 0.036 * size } },
      capsule { from = crown, to = crown + vec3(0.085, 0.035, 0.01) * size, radius = { 0.036 * size, 0.012 * size } },
    }
  end,
  spiky = function(skull)
    local spikes = {}
    for index, place in ipairs {
      { 0, 52 },
      { 48, 48 },
      { -48, 48 },
      { 0, 88 },
      { 95, 42 },
      { -95, 42 },
      { 150, 50 },
      { -150, 50 },
    } do
      local from, to = on(skull, place[1], place[2] - 4, 0.85), on(skull, place[1], place[2] + 8, 1.5)
      spikes[index] = capsule { from = from, to = to, radius = { 0.095 * skull.size, 0.014 * skull.size } }
    end
    return { cap(skull), spikes }
  end,
  bob = function(skull)
    return {
      cap(skull),
      parted_fringe(skull),
      ellipsoid { at = skull.radius * { 0, -0.3, -0.36 }, radius = skull.radius * { 1.14, 0.66, 0.78 } },
    }
  end,
  buns = function(skull)
    return {
      cap(skull),
      parted_fringe(skull),
      body.both(
        function(_, x) return sphere { at = on(skull, 105 * x, 50, 1.3), radius = 0.1 * skull.size, blend = 0.005 } end
      ),
    }
  end,
})

local INNER_EAR = "#ffa6b8"

---Where a kind of ear sits (degrees to the left and up), how far it leans out, and its shapes at size 1.
---@type table<string, { at: number[], lean: number, shapes: fun(size: number): limber.Shapes }|false>
local EARS = strict.table("kind of ears", {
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
  ---@type limber.Skull
  local skull = { center = vec3(0, 0.205, 0.01) * size, radius = vec3(0.285, 0.245, 0.25) * size, size = size }
  table.insert(
    figure.body,
    ellipsoid {
      name = "head",
      joint = "head",
      at = skull.center,
      radius = skull.radius,
      color = colors.skin,
      shade = shade,
    }
  )

  local hair, ears = HAIR[character.hair], EARS[character.ears]
  if hair then
    local locks = skin { name = "hair", color = colors.hair, blend = 0.02 * size, detail = 0.015 * size, hair(skull) }
    figure[#figure + 1] = { "hair", parent = "head", offset = skull.center, shape = locks }
  end
  if ears then
    body.both(
      function(side, x)
        figure[#figure + 1] = {
          "ear" .. side,
          parent = "head",
          offset = skull.center + on(skull, ears.at[1] * x, ears.at[2], 0.97),
          rotation = { 0, 0, -ears.lean * x },
          shape = skin {
            name = "ear" .. side,
            color = colors.skin,
            shade = shade,
            detail = 0.013 * size,
            ears.shapes(size),
          },
        }
      end
    )
  end
  return skull
end

return head

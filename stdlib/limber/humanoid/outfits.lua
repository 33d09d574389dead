-- Clothes. Their shapes melt into the body, and those with no color are the top's.

local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

---@class limber.Outfit
---@field sleeve limber.Sleeve
---@field shapes limber.Shapes
---@field badge? limber.Shapes What it has on its chest, unless an emblem or neckwear is there.
---@field over? limber.Shapes What lies on it with a line of its own.

---@param make fun(side: string, x: number): limber.Shapes
---@return limber.Shapes
local function both(make) return { make("_L", 1), make("_R", -1) } end

---Paints a box of the body.
---@param joint string
---@param at limber.Point
---@param size limber.Point
---@param color limber.Color
---@param lean? number Degrees about z.
---@return limber.Shape
local function patch(joint, at, size, color, lean)
  return box { joint = joint, at = at, size = size, rotation = { 0, 0, lean or 0 }, paint = true, color = color }
end

---@param build limber.Build
---@return limber.Shape
local function seat(build)
  return patch("pelvis", { 0, -0.045, 0 }, { 0.4 * build.wide, 0.14, 0.4 }, build.colors.bottom)
end

---@param build limber.Build
---@return limber.Shapes
local function shorts(build)
  local radius, to = 0.071 * build.wide ^ 0.6 * build.foot ^ 0.3, { 0, -0.72 * build.leg, 0 }
  local function leg(side)
    return cylinder { joint = "hip" .. side, to = to, radius = radius, color = build.colors.bottom, blend = 0.02 }
  end
  return { both(leg), seat(build) }
end

---@param build limber.Build
---@return limber.Shapes
local function trousers(build)
  local color, knee = build.colors.bottom, 0.06 * build.foot
  local function leg(side)
    return {
      capsule { joint = "hip" .. side, radius = { 0.068 * build.wide ^ 0.6, knee }, color = color, blend = 0.02 },
      capsule {
        joint = "knee" .. side,
        to = { 0, 0.13 * build.foot - build.leg, 0 },
        radius = { knee, 0.93 * knee },
        color = color,
      },
    }
  end
  return { both(leg), seat(build) }
end

---@param build limber.Build
---@param hem number Leg bones below the seat.
---@param radius number
---@param color? limber.Color
---@return limber.Shape
local function skirt(build, hem, radius, color)
  local from, to = { 0, color and 0.03 or 0.1, 0 }, { 0, -0.09 - hem * build.leg, 0 }
  local radii = { (color and 0.125 or 0.11) * build.wide, radius * build.wide }
  return cone { joint = "pelvis", from = from, to = to, radius = radii, color = color, blend = 0.015 }
end

---@param build limber.Build
---@param color limber.Color
---@return limber.Shape
local function belt(build, color)
  return cylinder {
    joint = "spine",
    at = { 0, 0.03, 0 },
    length = 0.035,
    radius = 0.17 * build.wide,
    paint = true,
    color = color,
  }
end

---@param build limber.Build
---@param color? limber.Color
---@return limber.Shape
local function ribbing(build, color)
  return torus {
    joint = "pelvis",
    at = { 0, 0.045, 0 },
    radius = 0.105 * build.wide,
    tube = 0.036,
    blend = 0.02,
    color = color,
  }
end

---@param build limber.Build
---@return limber.Shape
local function collar(build)
  local at = { 0, 0.085 * build.tall, -0.02 }
  return torus {
    name = "body",
    joint = "chest",
    at = at,
    rotation = { 22, 0, 0 },
    radius = 0.08,
    tube = 0.027,
    sides = surface.steps(24),
    color = build.colors.top,
  }
end

---A V of color at the neck.
---@param color limber.Color
---@param depth number Meters below the chest's joint.
---@return limber.Shape
local function neckline(color, depth)
  local from, to = { 0, 0.13, 0.085 }, { 0, -depth, 0.135 }
  return cone { joint = "chest", from = from, to = to, radius = { 0.085, 0.012 }, paint = true, color = color }
end

---@type table<string, fun(build: limber.Build): limber.Outfit>
return strict.table("outfit", {
  hoodie = function(build)
    local wide, colors = build.wide, build.colors
    return {
      sleeve = { length = 2, cuff = colors.trim },
      shapes = {
        shorts(build),
        ribbing(build),
        ellipsoid { joint = "chest", at = { 0, 0.07, -0.115 * wide }, radius = { 0.11, 0.06, 0.06 }, blend = 0.012 },
      },
      badge = sphere {
        joint = "chest",
        at = { 0, -0.025, 0.12 * wide },
        radius = 0.042,
        paint = true,
        color = colors.trim,
      },
      over = collar(build),
    }
  end,
  tee = function(build)
    return {
      sleeve = { length = 0.55 },
      shapes = shorts(build),
      badge = patch("spine", { 0, 0.01 * build.tall, 0 }, { 0.4 * build.wide, 0.04, 0.4 }, build.colors.trim),
    }
  end,
  dress = function(build)
    return {
      sleeve = { length = 0.35, flare = 1.1 },
      shapes = skirt(build, 0.12, 0.215),
      badge = belt(build, build.colors.trim),
    }
  end,
  overalls = function(build)
    local wide, color = build.wide, build.colors.bottom
    return {
      sleeve = { length = 0.55 },
      shapes = {
        shorts(build),
        patch("pelvis", { 0, 0.04, 0 }, { 0.4 * wide, 0.1, 0.5 }, color),
        patch("spine", { 0, 0.04, 0 }, { 0.15 * wide, 0.13, 0.5 }, color),
        both(function(_, x) return patch("chest", { 0.06 * x * wide, 0.05, 0 }, { 0.04, 0.16, 0.5 }, color) end),
      },
    }
  end,
  tank = function(build)
    local skin, shade = build.colors.skin, build.skin_shade
    local function bare(at, radius)
      return sphere { joint = "chest", at = at, radius = radius, paint = true, color = skin, shade = shade }
    end
    return {
      sleeve = { length = 0 },
      shapes = {
        shorts(build),
        bare({ 0, 0.1, 0.07 }, 0.07),
        both(function(_, x) return bare({ 0.17 * build.wide * x, 0.06, 0 }, 0.095) end),
      },
    }
  end,
  sweater = function(build)
    local stripes = {}
    for index = 1, 2 do
      stripes[index] = patch(
        "spine",
        { 0, (0.07 * index - 0.04) * build.tall, 0 },
        { 0.4 * build.wide, 0.028, 0.4 },
        build.colors.trim
      )
    end
    return {
      sleeve = { length = 2, cuff = build.colors.top },
      shapes = { trousers(build), ribbing(build) },
      badge = stripes,
    }
  end,
  jacket = function(build)
    local shirt = patch(
      "spine",
      { 0, 0.07 * build.tall, 0.15 },
      { 0.095 * build.wide, 0.26 * build.tall, 0.25 },
      build.colors.trim
    )

    return {
      sleeve = { length = 2, cuff = build.colors.top },
      shapes = { trousers(build), ribbing(build), shirt },
      over = collar(build),
    }
  end,
  suit = function(build)
    local function button(y)
      return sphere {
        joint = "spine",
        at = { 0, y, 0.122 * build.wide },
        radius = 0.013,
        paint = true,
        color = build.colors.trim,
      }
    end
    return {
      sleeve = { length = 2, cuff = build.colors.trim },
      shapes = { trousers(build), neckline(build.colors.trim, 0.09), button(-0.02) },
    }
  end,
  skirt = function(build)
    return {
      sleeve = { length = 0.5 },
      shapes = {
        skirt(build, 0.1, 0.205, build.colors.bottom),
        patch("pelvis", { 0, -0.02, 0 }, { 0.4 * build.wide, 0.13, 0.4 * build.wide }, build.colors.bottom),
      },
      badge = neckline(build.colors.trim, 0.01),
    }
  end,
  robe = function(build)
    local trim = build.colors.trim
    return {
      sleeve = { length = 2, flare = 1.35, cuff = trim },
      shapes = { skirt(build, 0.8, 0.215), belt(build, trim) },
      badge = neckline(trim, 0.03),
    }
  end,
  armor = function(build)
    local colors = build.colors
    local function plate(side)
      return ellipsoid {
        name = "body",
        joint = "shoulder" .. side,
        at = { 0, -0.012, 0 },
        radius = { 0.073, 0.066, 0.073 },
        color = colors.top,
        shine = 1,
      }
    end
    return {
      sleeve = { length = 2, flare = 1.15, cuff = colors.trim },
      shapes = { trousers(build), patch("pelvis", { 0, 0.03, 0 }, { 0.4 * build.wide, 0.04, 0.4 }, colors.trim) },
      badge = patch("chest", { 0, -0.02, 0.15 }, { 0.05, 0.05, 0.2 }, colors.trim, 45),
      over = both(plate),
    }
  end,
})

-- Horns. The skull is the unit sphere here; each grows from the top of the hair, or from a hat.

local hats = require "limber.humanoid.hats"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local horns = {}

---@param horn limber.Surface
---@param path fun(share: number): number, number, number
---@param width number
---@param options? { facing?: number[], ridges?: integer, blunt?: boolean }
local function taper(horn, path, width, options)
  options = options or {}
  local facing, ridges = options.facing or { 0, 0, 1 }, options.ridges or 0
  horn:tube {
    path = path,
    width = function(share)
      local left = options.blunt and math.sqrt(1.0001 - share ^ 10) * (1 - 0.3 * share) or 1.001 - share ^ 1.8
      return width * left * (1 + 0.045 * math.sin(2 * math.pi * ridges * share))
    end,
    facing = function() return facing[1], facing[2], facing[3] end,
    rings = 14 + 7 * ridges,
    sides = 12,
  }
end

---@class limber.Horns
---@field color limber.Color
---@field grow fun(horn: limber.Surface, x: number)
---@field hang? number How far they must be lifted to clear a brim.
---@field is_in_front? boolean Whether they grow in front of a hat, and so are never lifted.

---@type table<string, limber.Horns|false>
horns.styles = strict.table("kind of horns", {
  none = false,
  devil = {
    color = "#ff4d5e",
    grow = function(horn, x)
      taper(horn, surface.curve { { 0.42 * x, 0.65, 0.3 }, { 0.95 * x, 1.05, 0.4 }, { 0.7 * x, 1.55, 0.35 } }, 0.22)
    end,
  },
  ram = {
    color = "#e6cfa3",
    hang = 0.62,
    grow = function(horn, x)
      local function spiral(share)
        local turn, radius = math.rad(20 + 330 * share), 0.5 - 0.22 * share
        return (0.55 + 0.8 * share ^ 0.55) * x, 0.42 + radius * math.sin(turn), -0.05 + radius * math.cos(turn)
      end
      taper(horn, spiral, 0.23, { facing = { 1, 0, 0 }, ridges = 7 })
    end,
  },
  unicorn = {
    color = "#ffe38a",
    is_in_front = true,
    grow = function(horn, x)
      if x > 0 then taper(horn, surface.curve { { 0, 0.6, 0.6 }, { 0, 1.65, 1.1 } }, 0.17, { ridges = 5 }) end
    end,
  },
  antlers = {
    color = "#a8703f",
    grow = function(horn, x)
      local beam = surface.curve { { 0.4 * x, 0.8, 0.05 }, { 1 * x, 1.2, 0 }, { 1.05 * x, 1.9, 0 } }
      taper(horn, beam, 0.095, { blunt = true })
      taper(
        horn,
        surface.curve { { beam(0.35) }, { 0.55 * x, 1.4, 0 }, { 0.56 * x, 1.65, 0 } },
        0.075,
        { blunt = true }
      )
      taper(
        horn,
        surface.curve { { beam(0.55) }, { 1.25 * x, 1.35, 0 }, { 1.42 * x, 1.55, 0 } },
        0.075,
        { blunt = true }
      )
    end,
  },
})

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
---@param out number The radius of the hair.
function horns.add(figure, character, skull, out)
  local style, horn = horns.styles[character.horns], surface.new()
  if not style then return end
  style.grow(horn, 1)
  style.grow(horn, -1)
  local shape = horn
    :scale(skull.radius * math.max(out / 1.1, 1))
    :mesh { name = "horns", color = character.colors.horns or style.color }
  local lift = style.is_in_front and vec3(0, 0, 0) or hats.lift(character, style.hang) * skull.radius
  figure[#figure + 1] = { "horns", parent = "head", offset = skull.center + lift, shape = shape }
end

return horns

-- Hats and the headset. The skull is the unit sphere here, and a hat is tipped back about its center.

local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local hats = {}

---@class limber.Hat
---@field color limber.Color Its usual color.
---@field trim? limber.Color That of its band, if not the character's trim.
---@field brim? number The height above which it presses the hair flat. With none, it sits on the hair.
---@field lift? number How much higher ears and horns grow, to stand on its top. With none, they come out of its sides.
---@field is_wide? boolean Whether its brim stands out all around.
---@field make fun(main: limber.Surface, trim: limber.Surface, out: number, is_crowded: boolean) `out` is the radius of the hair. `is_crowded` asks it to keep between a pair of ears or horns.

local TIP = math.rad(17)
local COS, SIN = math.cos(TIP), math.sin(TIP)
---The radius to which hair is pressed, and that of a hat's crown.
local PRESSED, CROWN = 1.06, 1.14
local SIDES = 36

---@param x number
---@param y number
---@param z number
---@return number, number, number
local function tipped(x, y, z) return x, y * COS + z * SIN, z * COS - y * SIN end

---@param profile number[][]
---@param rest number[][]
---@return number[][]
local function followed_by(profile, rest) return table.move(rest, 1, #rest, #profile + 1, profile) end

---The rings of a brim with a round edge, from the crown out and back under.
---@param height number
---@param radius number
---@return number[][]
local function brim(height, radius)
  return {
    { 1.08, height + 0.07 },
    { 1.2, height + 0.06 },
    { radius - 0.06, height + 0.05 },
    { radius, height + 0.01 },
    { radius - 0.06, height - 0.03 },
    { 0.85, height - 0.03 },
  }
end

---@param radius number
---@param bottom number
---@param top number
---@return number[][]
local function band(radius, bottom, top)
  return {
    { radius - 0.2, top },
    { radius - 0.03, top },
    { radius, top - 0.04 },
    { radius + 0.01, bottom + 0.04 },
    { radius - 0.02, bottom },
    { 0.9, bottom },
  }
end

---@type table<string, limber.Hat|false>
hats.styles = strict.table("hat", {
  none = false,
  cap = {
    color = "#ff5d5d",
    brim = 0.2,
    make = function(main, trim)
      main:lathe(followed_by(surface.arc(CROWN, 1.2, 90, 10, 10), { { 1.08, 0.18 }, { 0.9, 0.2 } }), SIDES)
      main:lathe(
        surface.arc(0.8, 0.05, 90, -90, 8),
        28,
        function(x, y, z) return x, y + 0.3 - 0.2 * x * x - 0.22 * z, z + 0.9 end
      )
      trim:ball({ 0, 1.2, 0 }, 0.09)
    end,
  },
  beanie = {
    color = "#ff8a3d",
    brim = 0.14,
    make = function(main, trim)
      main:lathe(surface.arc(CROWN + 0.02, 1.3, 90, 12, 10), SIDES)
      main:lathe(band(1.19, 0.12, 0.46), SIDES)
      trim:ball({ 0, 1.46, 0 }, 0.24)
    end,
  },
  top_hat = {
    color = "#3a3550",
    trim = "#ff4d5e",
    brim = 0.5,
    lift = 1.1,
    is_wide = true,
    make = function(main, trim)
      main:lathe(
        { { 0.001, 1.85 }, { 0.84, 1.85 }, { 0.92, 1.83 }, { 0.94, 1.76 }, { 0.88, 1.1 }, { 0.95, 0.5 } },
        SIDES
      )
      main:lathe(brim(0.48, 1.38), SIDES, function(x, y, z) return x, y + 0.06 * x * x, z end)
      trim:lathe({ { 0.85, 0.88 }, { 0.94, 0.86 }, { 1, 0.5 } }, SIDES)
    end,
  },
  witch = {
    color = "#6a45b8",
    trim = "#ffd23f",
    brim = 0.38,
    is_wide = true,
    make = function(main, trim)
      local cone = {}
      for ring = 0, 10 do
        cone[ring + 1] = { 0.001 + 1.1 * (ring / 10) ^ 1.1, 2.35 - 1.95 * ring / 10 }
      end
      main:lathe(cone, SIDES, function(x, y, z) return x + 0.5 * math.max(y - 1.3, 0) ^ 2, y, z end)
      main:lathe(brim(0.36, 1.7), SIDES)
      trim:lathe({ { 0.85, 0.7 }, { 0.98, 0.68 }, { 1.14, 0.4 } }, SIDES)
    end,
  },
  cowboy = {
    color = "#b5773f",
    trim = "#5c3a24",
    brim = 0.38,
    lift = 0.5,
    is_wide = true,
    make = function(main, trim)
      local crown = { { 0.001, 1.38 }, { 0.35, 1.42 }, { 0.65, 1.46 }, { 0.82, 1.36 }, { 0.96, 0.9 }, { 1.08, 0.4 } }
      main:lathe(crown, SIDES, function(x, y, z) return x, y - 0.14 * math.max(y - 1.2, 0) / (0.26 + 6 * x * x), z end)
      main:lathe(
        brim(0.36, 1.65),
        SIDES,
        function(x, y, z) return x, y + 0.6 * math.max(math.abs(x) - 0.8, 0) ^ 2, z end
      )
      trim:lathe({ { 0.95, 0.68 }, { 1.05, 0.66 }, { 1.12, 0.4 } }, SIDES)
    end,
  },
  beret = {
    color = "#d83a56",
    brim = 0.5,
    lift = 0.25,
    is_wide = true,
    make = function(main)
      main:lathe(
        surface.arc(1.17, 0.36, 90, -90, 12),
        SIDES,
        function(x, y, z) return x + 0.08, y + 0.82 - 0.12 * x, z end
      )
      main:lathe(band(1, 0.44, 0.7), SIDES)
      main:ball({ 0.12, 1.21, 0 }, 0.08)
    end,
  },
  crown = {
    color = "#ffd23f",
    trim = "#ff4d5e",
    make = function(main, trim, out, is_crowded)
      local base, points = math.sqrt(out * out - 0.36) - 0.04, 6
      local rings = { { 0.55, 0 }, { 0.68, 1 }, { 0.73, 1 }, { 0.64, 0.3 }, { 0.62, 0 } }
      main:grid(#rings - 1, 8 * points, true, function(row)
        local radius, height = table.unpack(rings[row + 1])
        return function(turn)
          local x, _, z = surface.polar(360 * turn, 0, radius)
          return x, base + height * (0.36 + 0.56 * math.abs(turn * points % 1 - 0.5)), z
        end
      end)
      for point = 1, points do
        local x, _, z = surface.polar(360 * point / points, 0, 0.7)
        trim:ball({ x, base + 0.67, z }, 0.075)
      end
      if not is_crowded then return end
      -- A small one, tipped forward.
      local turn = quat { 34, 0, 0 }
      for _, piece in ipairs { main, trim } do
        piece:map(function(x, y, z)
          local point = turn:rotate { 0.5 * x, out - 0.07 + 0.55 * (y - base), 0.5 * z }
          return point[1], point[2], point[3]
        end)
      end
    end,
  },
  bow = {
    color = "#ff5d8f",
    make = function(main, _, out, is_crowded)
      local x, y, z = surface.polar(is_crowded and 0 or 38, is_crowded and 38 or 44, out + 0.13)
      local size, slope = is_crowded and 0.75 or 1, is_crowded and 0.1 or 1
      main:ball({ x, y, z }, 0.13 * size)
      for _, side in ipairs { size, -size } do
        main:tube {
          path = surface.curve { { x, y, z }, { x + 0.52 * side, y - 0.3 * slope * side, z - 0.08 * slope * side } },
          width = function(share) return size * (0.06 + 0.44 * share) * math.sqrt(1.0001 - share ^ 5) end,
          depth = 0.45,
          sides = 12,
        }
      end
    end,
  },
})

---How far a hat moves the ears or horns that grow from it, in radii of the skull.
---@param character limber.Character
---@param least? number What they need to clear a wide brim.
---@return limber.vec3
function hats.lift(character, least)
  local hat = hats.styles[character.hat]
  return vec3(tipped(0, hat and hat.is_wide and math.max(hat.lift or 0, least or 0) or 0, 0))
end

---Where the headset's cups are, on each side.
local CUP_Y, CUP_RADIUS = -0.16, 0.33

---Flattens hair under a hat and a headset, so that it does not poke through them.
---@param character limber.Character
---@return fun(x: number, y: number, z: number): number, number, number
function hats.press(character)
  local hat = hats.styles[character.hat]
  local edge = hat and hat.brim
  return function(x, y, z)
    local amount = edge and (y * COS - z * SIN - edge) / 0.22 + 1.15 or 0
    if character.headset then amount = math.max(amount, (2 * CUP_RADIUS - math.sqrt((y - CUP_Y) ^ 2 + z * z)) / 0.3) end
    if amount <= 0 then return x, y, z end
    local radius = math.sqrt(x * x + y * y + z * z)
    -- Deep in a hat, hair goes inside the skull, whatever the crown's shape.
    local most = edge and amount > 1.6 and y > 0 and 0.95 or PRESSED
    local factor = 1 - math.min(amount, most < 1 and 1 or 0.9) * math.max(1 - most / radius, 0)
    return x * factor, y * factor, z * factor
  end
end

---@param out number The radius that its band goes over.
---@return limber.Surface frame, limber.Surface pads
local function headset(out)
  local frame, pads = surface.new(), surface.new()
  frame:tube {
    path = function(share)
      local up = -8 + 196 * share
      return surface.polar(
        90,
        up,
        1.2 + (out + 0.05 - 1.2) * math.sin(math.rad(math.max(math.min(up, 180 - up), 0))) ^ 0.6
      )
    end,
    width = 0.11,
    depth = 0.55,
    rings = 28,
  }
  for _, side in ipairs { 1, -1 } do
    local function sideways(x, y, z) return (1.1 + y) * side, CUP_Y - x * side * 1.15, z end
    frame:lathe(followed_by(surface.arc(CUP_RADIUS - 0.04, 0.2, 90, 0, 5), { { 0.2, -0.1 } }), 24, sideways)
    pads:lathe(
      surface.arc(CUP_RADIUS + 0.03, 0.12, 90, -90, 8),
      24,
      function(x, y, z) return sideways(x, y - 0.04, z) end
    )
  end
  local microphone = { 0.42, -0.66, 0.86 }
  frame:tube { path = surface.curve { { 1.15, -0.3, 0.1 }, { 1.05, -0.7, 0.7 }, microphone }, width = 0.03 }
  pads:ball(microphone, 0.085)
  return frame, pads
end

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
---@param out number The radius of the hair.
---@param is_crowded boolean Whether a pair of ears or horns leaves little room on top.
function hats.add(figure, character, skull, out, is_crowded)
  local hat, colors, shapes = hats.styles[character.hat], character.colors, {}
  local function wear(name, piece, color)
    if #piece.vertices > 0 then shapes[#shapes + 1] = piece:scale(skull.radius):mesh { name = name, color = color } end
  end
  if hat then
    local main, trim = surface.new(), surface.new()
    hat.make(main, trim, character.headset and out + 0.05 or out, is_crowded)
    wear("hat", main:map(tipped), colors.hat or hat.color)
    wear("hat", trim:map(tipped), hat.trim or colors.trim)
  end
  if character.headset then
    -- The band goes over a close hat, and under any other.
    local is_close = character.hat == "cap" or character.hat == "beanie"
    local frame, pads = headset(is_close and 1.26 or hat and hat.brim and 0.85 or out)
    wear("headset", frame, colors.headset or "#4a4668")
    wear("headset", pads, mix(colors.headset or "#4a4668", colors.trim, 0.55))
  end
  if #shapes > 0 then figure[#figure + 1] = { "headwear", parent = "head", offset = skull.center, shape = shapes } end
end

return hats

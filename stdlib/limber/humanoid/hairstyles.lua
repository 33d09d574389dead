-- The hairstyles. Places are in degrees to the figure's left and up, and in radii of the skull.
-- A fringe ends above 16 degrees, clear of the brows and of glasses.

local groom = require "limber.humanoid.groom"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

---@class limber.Hairstyle
---@field out number How far out its top is, where a headset or a crown sits.
---@field hides_ears? boolean
---@field is_matte? boolean
---@field cut fun(hair: limber.Groom)

local SIDES = { 1, -1 }
local SHORT, SWEPT_BACK, OVER_EARS = { 36, 26, 2, -42 }, { 35, 26, 4, -40 }, { 38, 22, -35, -48 }

---@param hair limber.Groom
---@param from number Degrees to the left, at the crown.
---@param to number The same at the tip.
---@param tip number Degrees up.
---@param width number
local function bang(hair, from, to, tip, width)
  hair:lock({ { from, 78, 0.97 }, { (from + 2 * to) / 3, 48, 1.14 }, { to, tip, 1.04 } }, width)
end

---@param hair limber.Groom
---@param tip number Degrees up.
local function sideburns(hair, tip)
  for _, x in ipairs(SIDES) do
    hair:lock({ { 72 * x, 62, 0.98 }, { 74 * x, 25, 1.12 }, { 68 * x, tip, 1.03 } }, 0.2)
  end
end

---@param hair limber.Groom
---@param tip number Degrees up.
---@param out number
local function nape(hair, tip, out)
  for around = 135, 225, 30 do
    hair:lock({ { around, 25, 0.96 }, { around, -18, 1.1 }, { around, tip, out } }, 0.3)
  end
end

---@param hair limber.Groom
local function parted_fringe(hair)
  for _, x in ipairs(SIDES) do
    hair:lock({ { 2 * x, 68, 1 }, { 10 * x, 42, 1.17 }, { 40 * x, 18, 1.04 } }, 0.28)
    hair:lock({ { 20 * x, 74, 1 }, { 58 * x, 42, 1.18 }, { 66 * x, -14, 1.03 } }, 0.25)
  end
end

---@param hair limber.Groom
local function straight_fringe(hair)
  for _, around in ipairs { -46, -23, 0, 23, 46 } do
    bang(hair, around, around, 17, 0.25)
  end
end

---@param hair limber.Groom
local function side_fringe(hair)
  hair:lock({ { 40, 66, 1 }, { 5, 48, 1.2 }, { -52, 17, 1.04 } }, 0.33)
  hair:lock({ { 38, 56, 1 }, { 22, 34, 1.15 }, { -14, 20, 1.04 } }, 0.24)
  hair:lock({ { 40, 62, 1 }, { 56, 40, 1.15 }, { 58, 14, 1.04 } }, 0.2)
end

---@param x number
---@param z number
---@return number, number, number
local function level(x, _, z) return x, 0, z end

---Hair that falls all round the back, on three chains.
---@param hair limber.Groom
---@param options { bottom: number, first: number, step: number, wave?: number, depth: number, width: fun(share: number): number }
local function curtain(hair, options)
  local function fall(around)
    local x, _, z = surface.polar(around, 0, 1)
    local bottom = options.bottom + 0.3 * math.abs(x)
    local curve = surface.curve {
      { 0.35 * x, 0.93, 0.35 * z },
      { 1.5 * x, 0.85, 1.5 * z },
      { 1.12 * x, -0.5, 1.1 * z },
      { 0.98 * x, bottom, 0.92 * z - 0.12 },
    }
    return function(share)
      local px, py, pz = curve(share)
      local swell = 1 + (options.wave or 0) * math.max(share - 0.35, 0) * math.sin(19 * share)
      return px * swell, py, pz * swell
    end
  end
  local chains = {}
  for index, name in ipairs { "hair_L", "hair_back", "hair_R" } do
    chains[index] = hair:chain(name, fall(60 + 60 * index), 0.62)
  end
  for around = options.first, 360 - options.first, options.step do
    hair:strand {
      path = fall(around),
      width = options.width,
      depth = options.depth,
      facing = level,
      rings = options.wave and 26 or 16,
      weights = chains[around < 150 and 1 or around > 210 and 3 or 2],
    }
  end
end

---@param hair limber.Groom
---@param name string
---@param points number[][]
---@param width number
local function tail(hair, name, points, width)
  local path = surface.curve(points)
  hair:strand {
    path = path,
    width = groom.leaf(width),
    facing = function() return points[1][3], 0, -points[1][1] end,
    sides = 14,
    weights = hair:chain(name, path, 0.25),
  }
end

---Lobes that cross from side to side, and a tassel.
---@param hair limber.Groom
---@param name string
---@param points number[][]
---@param width number
local function plait(hair, name, points, width)
  local path, lobes = surface.curve(points), 8
  local weights = hair:chain(name, path, 0.15)
  for lobe = 0, lobes do
    local is_tassel, side = lobe == lobes, lobe % 2 == 0 and 1 or -1
    local function along(share) return (lobe + 2.1 * share) / (lobes + 2.1) end
    hair:strand {
      path = function(share)
        local x, y, z = path(along(share))
        return x + (is_tassel and 0 or side * width * (0.75 - 0.95 * share)), y, z
      end,
      width = is_tassel and groom.leaf(0.8 * width)
        or function(share) return width * (0.9 - 0.025 * lobe) * math.sqrt(math.sin(math.pi * share) + 1e-4) end,
      facing = function() return 0, 0, 1 end,
      rings = 8,
      weights = function(share) return weights(along(share)) end,
    }
  end
end

---Balls spread evenly over the scalp, on a Fibonacci spiral.
---@param hair limber.Groom
---@param count integer How many would cover a whole sphere.
---@param out number
---@param radius number
local function curls(hair, count, out, radius)
  for index = 0, count - 1 do
    local up, around = math.deg(math.asin(1 - (2 * index + 1) / count)), (137.508 * index + 180) % 360 - 180
    local hairline = 36 - 72 * math.min(math.max((math.abs(around) - 35) / 95, 0), 1)
    if up > hairline then hair:ball(around, up, out, radius * (1 + 0.1 * math.sin(5 * index))) end
  end
end

---@type table<string, limber.Hairstyle>
return strict.table("hair", {
  none = { out = 1, cut = function() end },
  tuft = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.07)
      bang(hair, 30, -6, 17, 0.33)
      bang(hair, -20, -42, 17, 0.3)
      bang(hair, 55, 32, 22, 0.28)
      sideburns(hair, -12)
      nape(hair, -52, 1.02)
      hair:spike({ { 90, 96, 0.95 }, { 90, 106, 1.42 }, { 90, 80, 1.44 } }, 0.15)
    end,
  },
  spiky = {
    out = 1.14,
    cut = function(hair)
      hair:cap(SHORT, 1.06)
      sideburns(hair, -10)
      for around = 0, 315, 45 do
        local up = 44 - 22 * math.sin(math.rad(around / 2))
        hair:spike({ { around, up, 0.85 }, { around, up, 1.3 }, { around, up + 14, 1.56 } }, 0.36)
      end
      for around = 25, 360, 120 do
        hair:spike({ { around, 70, 0.85 }, { around, 68, 1.3 }, { around, 76, 1.66 } }, 0.36)
      end
    end,
  },
  bob = {
    out = 1.1,
    hides_ears = true,
    cut = function(hair)
      hair:cap(OVER_EARS, 1.08)
      parted_fringe(hair)
      for around = 84, 276, 24 do
        hair:lock(
          { { around, 66, 0.98 }, { around, 10, 1.2 }, { around, -35, 1.42 }, { around, -52, 1.14 } },
          0.33,
          0.45
        )
      end
    end,
  },
  buns = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.08)
      parted_fringe(hair)
      for _, x in ipairs(SIDES) do
        hair:ball(hair.is_covered and 125 * x or 105 * x, hair.is_covered and -28 or 48, 1.3, 0.38)
      end
    end,
  },
  buzz = { out = 1.03, is_matte = true, cut = function(hair) hair:cap({ 33, 24, -4, -40 }, 1.025) end },
  parted = {
    out = 1.12,
    cut = function(hair)
      hair:cap(SHORT, 1.08)
      side_fringe(hair)
      sideburns(hair, -12)
    end,
  },
  quiff = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SWEPT_BACK, 1.06)
      sideburns(hair, -20)
      for _, around in ipairs { -24, 0, 24 } do
        local out = 1.62 - 0.006 * math.abs(around)
        hair:lock(
          { { around, 34, 0.9 }, { around, 30, out }, { around, 62, out }, { around / 2, 100, 1.12 } },
          0.3,
          0.8
        )
      end
    end,
  },
  bowl = {
    out = 1.15,
    cut = function(hair) hair:cap({ 22, 18, 2, -24 }, 1.14) end,
  },
  mohawk = {
    out = 1.03,
    cut = function(hair)
      for up = 44, 194, 25 do
        hair:spike({ { 0, up, 0.85 }, { 0, up - 3, 1.35 }, { 0, up + 9, 1.75 - 0.003 * math.abs(up - 85) } }, 0.27)
      end
    end,
  },
  mullet = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.07)
      for _, around in ipairs { -36, -12, 12, 36 } do
        bang(hair, around, around * 1.1, 24, 0.22)
      end
      sideburns(hair, -20)
      for around = 108, 252, 24 do
        hair:lock({ { around, 40, 0.98 }, { around, -20, 1.15 }, { around, -55, 1.25 }, { around, -48, 1.62 } }, 0.28)
      end
    end,
  },
  curls = {
    out = 1.2,
    is_matte = true,
    cut = function(hair)
      hair:cap(SHORT, 1.08)
      curls(hair, 84, 1.03, 0.23)
    end,
  },
  afro = {
    out = 1.55,
    is_matte = true,
    hides_ears = true,
    cut = function(hair)
      hair:cap({ 32, 20, -20, -42 }, 1.1)
      curls(hair, 50, 1.17, 0.43)
    end,
  },
  topknot = {
    out = 1.08,
    cut = function(hair)
      hair:cap(SWEPT_BACK, 1.07)
      sideburns(hair, -14)
      hair:ball(180, hair.is_covered and -25 or 78, 1.32, 0.36)
    end,
  },
  long = {
    out = 1.12,
    hides_ears = true,
    cut = function(hair)
      hair:cap(OVER_EARS, 1.08)
      straight_fringe(hair)
      sideburns(hair, -48)
      curtain(hair, { bottom = -2.25, first = 96, step = 21, width = groom.leaf(0.33), depth = 0.4 })
    end,
  },
  wavy = {
    out = 1.12,
    hides_ears = true,
    cut = function(hair)
      hair:cap(OVER_EARS, 1.08)
      side_fringe(hair)
      sideburns(hair, -36)
      curtain(hair, { bottom = -2.05, first = 96, step = 24, wave = 0.26, width = groom.leaf(0.36), depth = 0.5 })
    end,
  },
  locs = {
    out = 1.16,
    hides_ears = true,
    is_matte = true,
    cut = function(hair)
      hair:cap(OVER_EARS, 1.05)
      curtain(hair, { bottom = -1.65, first = 75, step = 15, width = groom.rope(0.125), depth = 1 })
      for _, to in ipairs { -62, -44, -22, 22, 44, 62 } do
        local curve = surface.curve { { to / 4, 84, 1 }, { to * 0.6, 52, 1.2 }, { to, 38 - 0.5 * math.abs(to), 1.1 } }
        hair:strand { path = function(share) return surface.polar(curve(share)) end, width = groom.rope(0.125) }
      end
    end,
  },
  ponytail = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.07)
      side_fringe(hair)
      sideburns(hair, -26)
      -- It is tied to one side, so that it shows from the front.
      local high = { { 0.1, 0.7, -0.6 }, { 0.5, 2, -1.3 }, { 1.65, 0.5, -1.3 }, { 1.05, -1.3, -1.1 } }
      local low = { { 0.2, -0.35, -0.8 }, { 0.8, -0.3, -1.5 }, { 1.2, -1, -1.2 }, { 0.9, -1.9, -1 } }
      tail(hair, "hair_back", hair.is_covered and low or high, 0.36)
    end,
  },
  pigtails = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.07)
      straight_fringe(hair)
      sideburns(hair, -24)
      local y = hair.is_covered and -0.3 or 0.55
      for index, x in ipairs(SIDES) do
        local points =
          { { 0.7 * x, y, -0.4 }, { 1.5 * x, 2 * y, -0.6 }, { 1.6 * x, y - 0.7, -0.6 }, { 1.25 * x, y - 1.75, -0.6 } }
        tail(hair, index == 1 and "hair_L" or "hair_R", points, 0.3)
      end
    end,
  },
  braid = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.08)
      side_fringe(hair)
      sideburns(hair, -22)
      plait(hair, "hair_back", { { 0.5, -0.2, -0.72 }, { 1.1, -0.8, -0.85 }, { 0.95, -2.4, -0.75 } }, 0.22)
    end,
  },
  braids = {
    out = 1.1,
    cut = function(hair)
      hair:cap(SHORT, 1.08)
      parted_fringe(hair)
      for index, x in ipairs(SIDES) do
        local points = { { 0.8 * x, -0.15, -0.42 }, { 1.12 * x, -0.75, -0.5 }, { 1.05 * x, -2, -0.5 } }
        plait(hair, index == 1 and "hair_L" or "hair_R", points, 0.17)
      end
    end,
  },
})

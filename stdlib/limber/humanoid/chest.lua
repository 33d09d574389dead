-- What is worn on the chest: neckwear, and an emblem.

local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local chest = {}

---How far forward the body's front is, from the two ellipsoids that make it. `y` is from the chest's joint.
---@param build limber.Build
---@param x number
---@param y number
---@return number
local function front(build, x, y)
  local wide, tall = build.wide, build.tall
  local function depth(middle, width, height, deep)
    return deep * wide * math.sqrt(math.max(1 - (x / width / wide) ^ 2 - ((y - middle) / height / tall) ^ 2, 0))
  end
  local upper, lower = depth(0.015, 0.128, 0.1, 0.108), depth(0.02 - 0.1 * tall, 0.138, 0.11, 0.122)
  -- Where they meet, a fillet fills the hollow.
  return math.max(upper, lower) + 0.009 * math.max(1 - math.abs(upper - lower) / 0.04, 0) ^ 2
end

---A band that hangs down the chest.
---@param wear limber.Surface
---@param build limber.Build
---@param x number
---@param width fun(share: number): number
local function hanging(wear, build, x, width)
  wear:tube {
    path = function(share)
      local y = (0.065 - 0.16 * share) * build.tall
      return x, y, front(build, x, y) + 0.012 + 0.01 * share
    end,
    width = width,
    depth = 0.3,
    facing = function() return 0, 0, 1 end,
    rings = 12,
  }
end

---@type table<string, fun(wear: limber.Surface, build: limber.Build)|false>
chest.neckwear = strict.table("neckwear", {
  none = false,
  scarf = function(wear, build)
    local function loop(turn)
      local x, _, z = surface.polar(360 * turn, 0, 0.092 * build.wide)
      return x, 0.082 * build.tall - 0.28 * z, z
    end
    wear:tube { path = loop, width = 0.033, facing = function() return 0, 1, 0 end, rings = 24, sides = 12 }
    hanging(wear, build, 0.05, function(share) return 0.036 * math.sqrt(1.0001 - share ^ 16) end)
  end,
  tie = function(wear, build)
    wear:ball({ 0, 0.055 * build.tall, front(build, 0, 0.055 * build.tall) + 0.008 }, 0.017)
    hanging(wear, build, 0, function(share) return math.min(0.008 + 0.026 * share, 0.17 * (1.001 - share)) end)
  end,
  bow_tie = function(wear, build)
    local y = 0.045 * build.tall
    local z = front(build, 0, y) + 0.014
    wear:ball({ 0, y, z }, 0.015)
    for _, x in ipairs { 1, -1 } do
      wear:tube {
        path = surface.curve { { 0, y, z }, { 0.06 * x, y, z - 0.008 } },
        width = function(share) return (0.006 + 0.036 * share) * math.sqrt(1.0001 - share ^ 8) end,
        depth = 0.4,
        facing = function() return 0, 0, 1 end,
      }
    end
  end,
})

---@param file string
---@param build limber.Build
---@param at limber.Point The chest's joint in the figure.
---@return limber.Shape
local function emblem(file, build, at)
  local half, cells = 0.068 * math.min(build.wide, build.tall), 8
  local print, uvs = surface.new(), {}
  print:grid(cells, cells, false, function(row)
    local y = -0.035 * build.tall + half * (1 - 2 * row / cells)
    local upper = math.min(math.max(y / (0.09 * build.tall) + 0.9, 0), 1)
    local function point(share)
      local x = half * (2 * share - 1)
      uvs[#uvs + 1] = { share, row / cells }
      return x, at[2] + y, front(build, x, y) + 0.005
    end
    return point, { chest = upper, spine = 1 - upper }
  end)
  return print:mesh {
    name = "emblem",
    texture = file,
    pad = true,
    uvs = uvs,
    outline = false,
    skinning = "dual_quaternion",
  }
end

---@param character limber.Character
---@param build limber.Build
---@param at limber.Point The chest's joint in the figure.
---@return limber.Shapes
function chest.shapes(character, build, at)
  local shapes, tie = {}, chest.neckwear[character.neckwear]
  if tie then
    local wear = surface.new()
    tie(wear, build)
    shapes[1] = wear:mesh { name = "neckwear", joint = "chest", color = build.colors.neckwear or "#ff4d5e" }
  end
  if character.emblem then shapes[#shapes + 1] = emblem(character.emblem, build, at) end
  return shapes
end

return chest

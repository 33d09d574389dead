-- What hairstyles and beards are made with. The skull is the unit sphere here: x to the figure's left, y up, z forward.

local surface = require "limber.humanoid.surface"

---@class limber.Groom
---@field surface limber.Surface
---@field root string The joint that carries it, at the skull's center.
---@field chains { name: string, points: number[][] }[] The joints of what hangs on springs.
---@field is_covered boolean Whether a hat is worn over it.
local Groom = {}
Groom.__index = Groom

local groom = {}

---Joints in a chain that hangs.
local LINKS = 3

---@param root string
---@param is_covered boolean
---@return limber.Groom
function groom.new(root, is_covered)
  return setmetatable({ surface = surface.new(), root = root, chains = {}, is_covered = is_covered }, Groom)
end

---A width along a lock: full in the middle, and pointed at the end.
---@param width number
---@return fun(share: number): number
function groom.leaf(width)
  return function(share)
    return width * (0.35 + 0.65 * math.sin(math.min(share * 3.2, math.pi / 2))) * (1.001 - share ^ 3.2)
  end
end

---A width that is even, with round ends.
---@param width number
---@return fun(share: number): number
function groom.rope(width)
  return function(share) return width * math.sqrt(1.0001 - (2 * share - 1) ^ 8) end
end

---Hair over the scalp, down to a hairline.
---@param hairline number[] Its height in degrees at the front, the temples, the ears and the back.
---@param out number Its radius.
function Groom:cap(hairline, out)
  local stops, rows, weights = { 0, 55, 92, 135 }, surface.steps(12), { [self.root] = 1 }
  local function lowest(around)
    local height = hairline[1]
    for index = 2, 4 do
      local share = math.min(math.max((math.abs(around) - stops[index - 1]) / (stops[index] - stops[index - 1]), 0), 1)
      height = height + (hairline[index] - hairline[index - 1]) * share * share * (3 - 2 * share)
    end
    return height
  end
  self.surface:grid(rows + 2, surface.steps(48), true, function(row)
    -- The last two rows turn under, so that the edge has a line.
    local under = math.max(row - rows, 0)
    local radius, drop = out + (0.97 - out) * ({ 0, 0.3, 1 })[under + 1], ({ 0, 2.5, -2 })[under + 1]
    local function at(turn)
      local around = 360 * turn - 180
      return surface.polar(around, 89.99 + (lowest(around) - 89.99) * math.min(row / rows, 1) - drop, radius)
    end
    return at, weights
  end)
end

---A lock that lies along the skull.
---@param points number[][] Control points, each in degrees to the left and up, and then a radius.
---@param width number
---@param depth? number Its thickness as a share of its width.
function Groom:lock(points, width, depth)
  local curve, weights = surface.curve(points), { [self.root] = 1 }
  self.surface:tube {
    path = function(share) return surface.polar(curve(share)) end,
    width = groom.leaf(width),
    depth = depth or 0.36,
    rings = 13,
    sides = 10,
    weights = function() return weights end,
  }
end

---A round spike that stands out from the skull.
---@param points number[][] As a lock's.
---@param width number
function Groom:spike(points, width)
  local curve, weights = surface.curve(points), { [self.root] = 1 }
  local x, y, z = surface.polar(points[1][1] + 90, 0, 1)
  self.surface:tube {
    path = function(share) return surface.polar(curve(share)) end,
    width = function(share) return width * (1.001 - share ^ 1.7) end,
    facing = function() return x, y, z end,
    rings = 11,
    sides = 12,
    weights = function() return weights end,
  }
end

---@param around number
---@param up number
---@param out number
---@param radius number
function Groom:ball(around, up, out, radius)
  self.surface:ball({ surface.polar(around, up, out) }, radius, { [self.root] = 1 })
end

---Adds a chain of joints on springs.
---@param name string
---@param path fun(share: number): number, number, number
---@param start number The share of the path at which hair leaves the head.
---@return fun(share: number): table<string, number> weights Those of hair along that path.
function Groom:chain(name, path, start)
  local points, joints = {}, { [0] = self.root }
  for link = 1, LINKS + 1 do
    points[link] = { path(start + (1 - start) * (link - 1) / LINKS) }
    joints[link] = link == 1 and name or name .. "_" .. link
  end
  table.insert(self.chains, { name = name, points = points })
  return function(share)
    local along = math.min(math.max((share - start) / (1 - start) * LINKS + 0.5, 0), LINKS)
    local link = math.min(math.floor(along), LINKS - 1)
    return { [joints[link]] = 1 - (along - link), [joints[link + 1]] = along - link }
  end
end

---Hair that hangs.
---@param tube limber.Tube
function Groom:strand(tube)
  tube.rings, tube.sides = tube.rings or 14, tube.sides or 10
  tube.weights = tube.weights or function() return { [self.root] = 1 } end
  self.surface:tube(tube)
end

---Adds its joints and its mesh to a figure.
---@param figure limber.SkeletonOptions
---@param skull limber.Skull
---@param options table Those of its `mesh`.
function Groom:add(figure, skull, options)
  figure[#figure + 1] = { self.root, parent = "head", offset = skull.center }
  for _, chain in ipairs(self.chains) do
    local parent, last = self.root, vec3(0, 0, 0)
    for link, point in ipairs(chain.points) do
      local name, at = link == 1 and chain.name or chain.name .. "_" .. link, skull.radius * point
      figure[#figure + 1], parent, last = { name, parent = parent, offset = at - last }, name, at
    end
    figure.springs = figure.springs or {}
    table.insert(
      figure.springs,
      { chain.name, frequency = 3.4, damping = 0.5, gravity = 0.3, limit = 32, radius = 0.02 }
    )
  end
  if #self.surface.vertices == 0 then return end
  local at = skull.place
  self.surface:scale(skull.radius):map(function(x, y, z) return x + at[1], y + at[2], z + at[3] end)
  table.insert(figure.body, self.surface:mesh(options))
end

return groom

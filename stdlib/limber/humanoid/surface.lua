-- Collects tubes, balls and turned shapes into one mesh. Unlike a `skin`, it keeps sharp tips and each piece's own line.

---@class limber.Surface
---@field vertices number[][]
---@field faces integer[][]
---@field weights table<string, number>[]
local Surface = {}
Surface.__index = Surface

---@alias limber.Course fun(share: number): number, number, number

local surface = {}

local COARSENESS = require("limber.reuse").coarseness

---The size of a skin's triangles, which is larger for small pictures.
---@param meters number
---@return number
function surface.detail(meters) return meters * COARSENESS end

---A number of sides or rings, which is smaller for small pictures.
---@param count integer
---@return integer
function surface.steps(count) return math.max(math.ceil(count / COARSENESS), math.min(count, 3)) end

---@return limber.Surface
function surface.new() return setmetatable({ vertices = {}, faces = {}, weights = {} }, Surface) end

---The point of a sphere about the origin, by degrees to the figure's left and up.
---@param around number
---@param up number
---@param out number The radius.
---@return number, number, number
function surface.polar(around, up, out)
  local level = out * math.cos(math.rad(up))
  return level * math.sin(math.rad(around)), out * math.sin(math.rad(up)), level * math.cos(math.rad(around))
end

---A Bézier curve, by de Casteljau's rule.
---@param points number[][] Its control points.
---@return limber.Course
function surface.curve(points)
  return function(share)
    local x, y, z = {}, {}, {}
    for index, point in ipairs(points) do
      x[index], y[index], z[index] = point[1], point[2], point[3]
    end
    for last = #points - 1, 1, -1 do
      for i = 1, last do
        x[i], y[i], z[i] =
          x[i] + (x[i + 1] - x[i]) * share, y[i] + (y[i + 1] - y[i]) * share, z[i] + (z[i + 1] - z[i]) * share
      end
    end
    return x[1], y[1], z[1]
  end
end

---Adds quads between rows of points. Seen from outside, rows run down and columns to the right.
---@param rows integer
---@param columns integer
---@param is_closed boolean Whether the last column joins the first.
---@param row_at fun(row: integer): limber.Course, table<string, number>? A row's points, and its weights.
function Surface:grid(rows, columns, is_closed, row_at)
  local vertices, faces, width = self.vertices, self.faces, is_closed and columns or columns + 1
  for row = 0, rows do
    local start, at, weights = #vertices + 1, row_at(row)
    for column = 0, width - 1 do
      vertices[start + column], self.weights[start + column] = { at(column / columns) }, weights
    end
    for column = 0, row > 0 and columns - 1 or -1 do
      local left, right = start + column, start + (column + 1) % width
      faces[#faces + 1] = { left - width, left, right, right - width }
    end
  end
end

---@class limber.Tube
---@field path limber.Course
---@field width number|fun(share: number): number Its radius across. An end is open unless this comes to 0 there.
---@field depth? number Its radius toward `facing`, as a share of that; 1 by default.
---@field facing? fun(x: number, y: number, z: number): number, number, number By default, away from the origin.
---@field rings? integer
---@field sides? integer
---@field weights? fun(share: number): table<string, number>

---@param x number
---@param y number
---@param z number
---@return number, number, number
local function unit(x, y, z)
  local length = math.max(math.sqrt(x * x + y * y + z * z), 1e-9)
  return x / length, y / length, z / length
end

---@param tube limber.Tube
function Surface:tube(tube)
  local rings, path, width = surface.steps(tube.rings or 10), tube.path, tube.width
  self:grid(rings, 2 * surface.steps(math.floor((tube.sides or 8) / 2)), true, function(ring)
    -- Where the width varies, rings crowd toward the ends, which curve most.
    local share = ring / rings
    if type(width) == "function" then share = share - 0.13 * math.sin(2 * math.pi * share) end
    local x, y, z = path(share)
    local tx, ty, tz = path(share + 1e-3)
    tx, ty, tz = unit(tx - x, ty - y, tz - z)
    local fx, fy, fz = (tube.facing or unit)(x, y, z)
    local sx, sy, sz = unit(fy * tz - fz * ty, fz * tx - fx * tz, fx * ty - fy * tx)
    fx, fy, fz = ty * sz - tz * sy, tz * sx - tx * sz, tx * sy - ty * sx
    local across = type(width) == "function" and width(share) or width --[[@as number]]
    local deep = across * (tube.depth or 1)
    local function at(turn)
      local side, front = across * math.sin(2 * math.pi * turn), deep * math.cos(2 * math.pi * turn)
      return x + sx * side + fx * front, y + sy * side + fy * front, z + sz * side + fz * front
    end
    return at, tube.weights and tube.weights(share)
  end)
end

---Turns a profile about the y axis.
---@param profile [number, number, table<string, number>?][] The radius, height and weights of each ring, from the top down.
---@param sides integer
---@param place? fun(x: number, y: number, z: number): number, number, number Moves each point afterwards.
function Surface:lathe(profile, sides, place)
  self:grid(#profile - 1, surface.steps(sides), true, function(row)
    local radius, height, weights = table.unpack(profile[row + 1])
    local function at(turn)
      local x, z = radius * math.sin(2 * math.pi * turn), radius * math.cos(2 * math.pi * turn)
      if place then return place(x, height, z) end
      return x, height, z
    end
    return at, weights
  end)
end

---Part of an ellipse as a profile, from one elevation down to another, in degrees.
---@param radius number
---@param height number
---@param from number
---@param to number
---@param steps integer
---@return [number, number][]
function surface.arc(radius, height, from, to, steps)
  local profile = {}
  for step = 0, steps do
    local up = math.rad(from + (to - from) * step / steps)
    profile[step + 1] = { math.max(radius * math.cos(up), 1e-4 * radius), height * math.sin(up) }
  end
  return profile
end

---@param center limber.Point
---@param radius number
---@param weights? table<string, number>
function Surface:ball(center, radius, weights)
  local sides = radius > 0.3 and 20 or 14
  local profile = surface.arc(radius, radius, 90, -90, surface.steps(math.floor(sides / 2) + 1))
  for _, ring in ipairs(profile) do
    ring[3] = weights
  end
  self:lathe(profile, sides, function(x, y, z) return center[1] + x, center[2] + y, center[3] + z end)
end

---Moves every point.
---@param place fun(x: number, y: number, z: number): number, number, number
---@return limber.Surface
function Surface:map(place)
  for _, point in ipairs(self.vertices) do
    point[1], point[2], point[3] = place(point[1], point[2], point[3])
  end
  return self
end

---@param factors limber.Point
---@return limber.Surface
function Surface:scale(factors)
  return self:map(function(x, y, z) return x * factors[1], y * factors[2], z * factors[3] end)
end

---@param options table Those of a `mesh`, but for its vertices, faces and weights.
---@return limber.Shape
function Surface:mesh(options)
  options.vertices, options.faces, options.weights = self.vertices, self.faces, self.weights[1] and self.weights
  return mesh(options)
end

return surface

-- The globals `vec3` and `quat`. Both make plain lists of numbers, so they go wherever a point or a rotation does.

---@class limber.vec3
---@field [integer] number
---@field x number
---@field y number
---@field z number
---@operator add(limber.Point): limber.vec3
---@operator sub(limber.Point): limber.vec3
---@operator mul(number|limber.Point): limber.vec3
---@operator div(number): limber.vec3
---@operator unm: limber.vec3
local Vec3 = {}

---@class limber.quat
---@field [integer] number
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(limber.quat): limber.quat
local Quat = {}

local strict = require "limber.strict"

---@type table<string, integer>
local COMPONENTS = { x = 1, y = 2, z = 3, w = 4 }

---@param kind string
---@param methods table
---@return table
local function metatable_for(kind, methods)
  strict.table(kind .. " method", methods)
  return {
    __index = function(self, name) return rawget(self, COMPONENTS[name]) or methods[name] end,
    __newindex = function(self, name, value) rawset(self, COMPONENTS[name] or name, value) end,
    __tostring = function(self) return kind .. "(" .. table.concat(self, ", ") .. ")" end,
    __eq = function(a, b) return a[1] == b[1] and a[2] == b[2] and a[3] == b[3] and a[4] == b[4] end,
  }
end

local vector, rotation = metatable_for("vec3", Vec3), metatable_for("quat", Quat)

---A point or a direction, with `+`, `-`, `*` and `/`.
---@param x number|limber.Point
---@param y? number
---@param z? number
---@return limber.vec3
function vec3(x, y, z)
  if type(x) == "table" then return vec3(x[1], x[2], x[3]) end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then error("vec3 expected three numbers", 2) end
  return setmetatable({ x, y, z }, vector)
end

vector.__add = function(a, b) return vec3(a[1] + b[1], a[2] + b[2], a[3] + b[3]) end
vector.__sub = function(a, b) return vec3(a[1] - b[1], a[2] - b[2], a[3] - b[3]) end
vector.__unm = function(a) return a * -1 end
vector.__div = function(a, divisor) return a * (1 / divisor) end
vector.__mul = function(a, b)
  if type(a) == "number" then return b * a end
  if type(b) == "number" then return vec3(a[1] * b, a[2] * b, a[3] * b) end
  return vec3(a[1] * b[1], a[2] * b[2], a[3] * b[3])
end

---@param other limber.Point
---@return number
function Vec3:dot(other) return self[1] * other[1] + self[2] * other[2] + self[3] * other[3] end

---@param other limber.Point
---@return limber.vec3
function Vec3:cross(other)
  local a, b = self, other
  return vec3(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1])
end

---@return number
function Vec3:length() return math.sqrt(self:dot(self)) end

---The same direction with length 1; a zero vector stays zero.
---@return limber.vec3
function Vec3:normalized()
  local length = self:length()
  return self / (length > 0 and length or 1)
end

---@param other limber.Point
---@param amount number
---@return limber.vec3
function Vec3:lerp(other, amount) return self + (vec3(other) - self) * amount end

---@param axis limber.vec3
---@param w number
---@return limber.quat
local function from_parts(axis, w) return setmetatable({ axis[1], axis[2], axis[3], w }, rotation) end

---A rotation: `quat(axis, degrees)`, or `quat { x, y, z }` for degrees about the fixed x, then y, then z.
---`a * b` turns by `b`, then by `a`.
---@param axis limber.Point
---@param degrees? number
---@return limber.quat
function quat(axis, degrees)
  if degrees == nil then return quat({ 0, 0, 1 }, axis[3]) * quat({ 0, 1, 0 }, axis[2]) * quat({ 1, 0, 0 }, axis[1]) end
  local half = math.rad(degrees) / 2
  return from_parts(vec3(axis):normalized() * math.sin(half), math.cos(half))
end

rotation.__mul = function(a, b)
  if #b == 3 then return a:rotate(b) end
  local u, v = vec3(a), vec3(b)
  return from_parts(v * a[4] + u * b[4] + u:cross(v), a[4] * b[4] - u:dot(v))
end

---@param point limber.Point
---@return limber.vec3
function Quat:rotate(point)
  local axis = vec3(self[1], self[2], self[3])
  local twice = axis:cross(point) * 2
  return twice * self[4] + axis:cross(twice) + point
end

---@return limber.quat
function Quat:inverse() return from_parts(-vec3(self[1], self[2], self[3]), self[4]) end

---Turns a share of the way to another rotation, along the shortest arc.
---@param other limber.quat
---@param amount number
---@return limber.quat
function Quat:slerp(other, amount)
  local change = self:inverse() * other
  local axis = vec3(change[1], change[2], change[3]) * (change[4] < 0 and -1 or 1)
  return self * quat(axis, math.deg(2 * math.atan(axis:length(), math.abs(change[4]))) * amount)
end

-- Helpers for a clip's `stage`, on which the subject's portrait fills a square from -0.5 to 0.5.

local stock = require "limber.emotes.stock"

local staging = {}

---The corners of the stage's square, for `show`.
---@type limber.Point[]
staging.SQUARE = { { -0.5, -0.5, 0 }, { 0.5, 0.5, 0 } }

---Keys a second at which a prop's path is kept. A function would be sampled many times as finely, which is slow.
local RATE = 50

---@alias limber.PropPath fun(share: number): number?, number?, number?, number?, number?

---@class (exact) limber.PropPlace
---@field behind? boolean Whether it is behind the subject.
---@field tint? limber.Color
---@field flip? boolean
---@field stretch? number A factor on its height alone.

---A flat prop on the stage. For a share of the clip, `path` gives its x, y, size and turn, and its z if that is
---not simply in front; or nothing, to hide it.
---@param subject limber.Subject
---@param seconds number The length of the clip.
---@param figure limber.Figure|limber.TextOptions A drawing, or the options of a text that is 1 wide.
---@param path limber.PropPath
---@param place? limber.PropPlace
---@return limber.Thing
function staging.prop(subject, seconds, figure, path, place)
  place = place or {}
  local z = place.behind and subject.back - 0.05 or subject.front + (subject.arm or 0) + 0.05
  local position, scale, rz, visible = {}, {}, {}, {}
  local steps = math.ceil(seconds * RATE)
  for step = 0, steps do
    local time, x, y, size, turn, depth = seconds * step / steps, path(step / steps)
    visible[step + 1] = { time, x ~= nil }
    if x then
      table.insert(position, { time, { x, y, depth or z } })
      table.insert(scale, { time, { size, size * (place.stretch or 1), size } })
      table.insert(rz, { time, turn or 0 })
    end
  end
  if #position == 0 then return {} end
  ---@type table<any, any>
  local options = {
    position = position,
    scale = scale,
    rz = rz,
    visible = visible,
    tint = place.tint,
    flip = place.flip,
    billboard = true,
  }
  if type(figure) ~= "table" then
    options.shape = figure
    return prop(options)
  end
  for name, value in pairs(figure) do
    options[name] = value
  end
  return text(options)
end

---A number from 0 to 1 that looks random, and is always the same for the same two integers.
---@param index integer
---@param which integer
---@return number
function staging.random(index, which) return (index * (0.618034 + 0.137 * which) + 0.31 * which) % 1 end

---From 0 up to 1 and back to 0, over shares from 0 to 1. Each end takes `edge` of that.
---@param share number
---@param edge number
---@return number
function staging.swell(share, edge) return ease "out_quad"(math.max(0, math.min(1, share / edge, (1 - share) / edge))) end

---Many props that each live once in the clip, one after another. `path` is also given the prop's number.
---@param subject limber.Subject
---@param seconds number
---@param figure limber.Figure
---@param count integer
---@param path fun(age: number, index: integer): number?, number?, number?, number?
---@param place? fun(index: integer): limber.PropPlace
---@return limber.Thing[]
function staging.crowd(subject, seconds, figure, count, path, place)
  local things = {}
  for index = 1, count do
    local function own(share)
      local age = (share + (index - 0.5) / count) % 1
      -- Hidden while it goes back to where it starts.
      if age > 1 - 1.5 / (seconds * RATE) then return nil end
      return path(age, index)
    end
    things[index] = staging.prop(subject, seconds, figure, own, place and place(index))
  end
  return things
end

---What keeps a subject alive in a loop: an animated picture's own frames, or a face and a pose for one that can act.
---@param subject limber.Subject
---@param seconds number The length of the loop.
---@param face string|[number, string][] An expression, or keys of them.
---@param poses? limber.PoseKey[]
---@return limber.Clip?
function staging.alive(subject, seconds, face, poses)
  if subject.kind == "still" then return nil end
  if subject.kind == "animation" then
    local frames = subject.figure.clips[1]
    local fitted = frames.duration < seconds and seconds / math.floor(seconds / frames.duration + 0.5)
      or seconds * math.floor(frames.duration / seconds + 0.5)
    return clip { frames, speed = frames.duration / fitted, loop = true }
  end
  return stock {
    loop = true,
    duration = seconds,
    lag = { ear_LR = seconds / 12 },
    face = type(face) == "table" and face or { { 0, face } },
    poses = poses or { { 0, {} }, { seconds, {} } },
  }
end

---Where a joint or a socket is on the stage, as its x, y and z for a time in a clip.
---@param subject limber.Subject
---@param name string
---@param play limber.Clip
---@return fun(t: number): number, number, number
function staging.follow(subject, name, play)
  local point, origin, size = locate { name, figure = subject.figure, play = play }, subject.origin, subject.size
  return function(t)
    local at = point(t)
    return (at[1] - origin[1]) / size, (at[2] - origin[2]) / size, (at[3] - origin[3]) / size
  end
end

return staging

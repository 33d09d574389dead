-- The animator's old tricks, as helpers.

local strict = require "limber.strict"

local acting = {}

---A copy of a pose with some channels changed.
---@param pose limber.Pose
---@param changes limber.Pose
---@return limber.Pose
function acting.with(pose, changes)
  ---@type table<any, any>
  local merged = {}
  for target, channels in pairs(pose) do
    merged[target] = channels
  end
  for target, channels in pairs(changes) do
    local before = merged[target]
    local is_nested = type(before) == "table" and type(channels) == "table" and channels[1] == nil
    merged[target] = is_nested and acting.with(before, channels --[[@as limber.Pose]]) or channels
  end
  return merged
end

---A scale that loses a share of its height and keeps its volume. A negative amount stretches.
---@param amount number
---@return limber.vec3
function acting.squash(amount)
  if amount >= 1 then error("acting.squash: expected an amount below 1, not " .. amount, 2) end
  local width = 1 / math.sqrt(1 - amount)
  return vec3(width, 1 - amount, width)
end

local smooth = ease "in_out_sine"

---An ease that first pulls back by a share of the way, then goes.
---@param amount? number 0.15 by default.
---@return fun(share: number): number
function acting.anticipate(amount)
  local back, turn = amount or 0.15, 0.4
  return function(share)
    if share < turn then return -back * smooth(share / turn) end
    return -back + (1 + back) * smooth((share - turn) / (1 - turn))
  end
end

---An ease that goes past its goal by a share of the way, then settles.
---@param amount? number 0.15 by default.
---@return fun(share: number): number
function acting.overshoot(amount)
  local backward = acting.anticipate(amount)
  return function(share) return 1 - backward(1 - share) end
end

---@class (exact) limber.FollowThrough: limber.Strict
---@field joints string[] The chain, from its root to its tip.
---@field rx? fun(t: number): number
---@field ry? fun(t: number): number
---@field rz? fun(t: number): number
---@field delay? number Seconds by which each joint trails the one before; 0.08 by default.
---@field gain? number Each joint's motion as a factor on the one before's; 1 by default.

---Tracks that pass a motion down a chain, each joint a little later.
---@param options limber.FollowThrough
---@return limber.Tracks
function acting.follow_through(options)
  strict.fields("acting.follow_through", options, { "joints", "rx", "ry", "rz", "delay", "gain" })
  local tracks = {}
  for index, joint in ipairs(options.joints) do
    local delay, gain = (options.delay or 0.08) * (index - 1), (options.gain or 1) ^ (index - 1)
    tracks[joint] = {}
    for channel, angle in pairs { rx = options.rx, ry = options.ry, rz = options.rz } do
      tracks[joint][channel] = function(t) return gain * angle(t - delay) end
    end
  end
  return tracks
end

return acting

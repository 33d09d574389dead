-- What the chat emotes have in common: a figure that goes back and forth between two poses, with marks around its head.

local props = require "limber.props"
local staging = require "limber.staging"
local stock = require "limber.emotes.stock"
local symbols = require "limber.symbols"
local with = require("limber.acting").with

local SECONDS = 0.96

---A symbol, a prop or a word. Points and sizes are in half widths of the head, from its middle.
---@class (exact) limber.ChatMark: limber.Strict
---@field symbol? limber.Symbol
---@field prop? limber.Prop
---@field words? string By themselves, or on a sign. An actor's own take their place.
---@field on? string A joint of a solid figure that points are from, in place of the head.
---@field at number[] Where it is in the first pose.
---@field to? number[] Where it is in the second.
---@field size number
---@field height? number The share of its size that it is high, if it is low.
---@field grow? number A factor on its size in the second pose.
---@field turn? number|number[] Degrees, or those in each pose.
---@field color? limber.Color
---@field flip? boolean
---@field behind? boolean
---@field overflows? boolean Whether the frame may cut it.
---@field only? "handless"|"handed" The subjects that need it, if not all do.

---@class (exact) limber.ChatLoop: limber.Strict
---@field face string
---@field pose limber.Pose The first frame.
---@field other limber.Pose What is different in the second pose.
---@field beats? integer How often it goes there and back; twice by default.
---@field show? string[] What must show beside the face.
---@field turn? number Degrees that a solid figure is turned to its left.
---@field marks? limber.ChatMark[]
---@field confetti? boolean

---Arms that are long beside the head are bent further, to keep the hands near the face.
---@param pose limber.Pose
---@param subject limber.Subject
---@return limber.Pose
local function drawn_in(pose, subject)
  local share = subject.arm and math.max(0.55, math.min(1, 1.3 * subject.radius[1] / subject.arm)) or 1
  for _, arm in ipairs { "arm_L", "arm_R", "arm_LR" } do
    local stretch = pose[arm] and pose[arm].stretch
    if stretch and stretch < 0.9 then pose = with(pose, { [arm] = { stretch = stretch * share } }) end
  end
  return pose
end

---@param mark limber.ChatMark
---@param subject limber.Subject
---@return boolean
local function is_needed(mark, subject) return mark.only == nil or mark.only == (subject.arm and "handed" or "handless") end

---Adds a mark to a stage, and to what the camera shows.
---@param stage limber.Stage
---@param mark limber.ChatMark
---@param subject limber.Subject
---@param beats integer
---@param unit number The length on the stage that points and sizes count in.
local function add_mark(stage, mark, subject, beats, unit)
  local origin = vec3(subject.head)
  if mark.on and subject.arm then
    -- A drawing restates its pose in its own plane, where the joint is somewhere else.
    if subject.is_flat then return end
    local turn = stage.ry --[[@as number?]]
    origin = quat({ 0, turn or 0, 0 }):rotate { staging.follow(subject, mark.on, stage.play)(0) }
  end
  local turns = type(mark.turn) == "table" and mark.turn or { mark.turn or 0, mark.turn or 0 }
  local from = vec3(mark.at[1], mark.at[2], mark.size)
  local to = vec3((mark.to or mark.at)[1], (mark.to or mark.at)[2], mark.size * (mark.grow or 0.88))
  local function path(share)
    local along = 0.5 - 0.5 * math.cos(2 * math.pi * beats * share)
    local place = from:lerp(to, along) * unit
    return origin[1] + place[1], origin[2] + place[2], place[3], turns[1] + (turns[2] - turns[1]) * along
  end
  for _, share in ipairs(mark.overflows and {} or { 0, 0.5 / beats }) do
    local x, y, size = path(share)
    local half = size * vec3(0.48, 0.48 * (mark.height or 1), 0)
    table.insert(stage.show, half + { x, y, 0 })
    table.insert(stage.show, -half + { x, y, 0 })
  end
  local figure = mark.symbol and symbols.figure(mark.symbol, mark.color)
    or mark.prop and props.figure(mark.prop)
    or { subject.words or mark.words, width = 1, size = 0.7, color = mark.color }
  stage[#stage + 1] = staging.prop(subject, SECONDS, figure, path, { flip = mark.flip, behind = mark.behind })
  if mark.prop == "sign" then
    stage[#stage + 1] = staging.prop(
      subject,
      SECONDS,
      props.sign_words(subject.words or mark.words or ""),
      function(share)
        local x, y, size, turn = path(share)
        return x - 0.15 * size * math.rad(turn), y + 0.15 * size, size, turn
      end
    )
  end
end

local CONFETTI = { "#ff4d79", "#ffc233", "#3ddc97", "#4db5ff", "#b480ff" }

---Paper that falls around the face, and shrinks away before it reaches the edge of the frame.
---@param subject limber.Subject
---@param unit number
---@return limber.Thing[]
local function confetti(subject, unit)
  return staging.crowd(subject, SECONDS, props.figure "paper", 10, function(age, index)
    local across = (index % 2 * 2 - 1) * (0.1 + 0.6 * staging.random(index, 2) + 0.25 * ease "out_cubic"(age))
    local size = 0.42 * unit * staging.swell(age, 0.12)
    return subject.head[1] + across * unit,
      subject.head[2] + (0.95 - 1.2 * age ^ 2) * unit,
      size,
      300 * age + 70 * index
  end, function(index) return { tint = CONFETTI[index % #CONFETTI + 1] } end)
end

---@param emote limber.ChatLoop
---@return limber.Clip
return function(emote)
  local beats = emote.beats or 2
  local function stage_for(subject)
    local first, period = drawn_in(emote.pose, subject), SECONDS / beats
    local poses = { { 0, first }, { period / 2, drawn_in(with(emote.pose, emote.other), subject) }, { period, first } }
    ---@type limber.Stage
    local stage = {
      play = stock {
        loop = true,
        owns = { "arm_LR" },
        lag = { ear_LR = period / 5 },
        face = { { 0, emote.face } },
        poses = poses,
      },
      ry = not subject.is_flat and emote.turn or nil,
      show = { "face", table.unpack(subject.arm and emote.show or {}) },
      chat = true,
    }
    -- Marks overlap a picture that is all head, so that it stays large.
    local unit = subject.radius[1] * (subject.arm and 1 or 0.8)
    if subject.arm and emote.show then unit = math.max(unit, 0.42 * subject.arm) end
    for _, mark in ipairs(emote.marks or {}) do
      if is_needed(mark, subject) then add_mark(stage, mark, subject, beats, unit) end
    end
    if emote.confetti then
      stage[#stage + 1] = confetti(subject, unit)
      for _, side in ipairs { -1, 1 } do
        table.insert(stage.show, vec3(subject.head) + vec3(1.2 * side, 1.2, 0) * unit)
      end
    end
    return stage
  end
  return clip { duration = SECONDS, loop = true, stage = stage_for }
end

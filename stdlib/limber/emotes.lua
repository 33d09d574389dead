-- The stock emotes. Each lasts two seconds or less, loops cleanly, and plays on any humanoid.

local gestures = require "limber.emotes.gestures"
local feelings = require "limber.emotes.feelings"
local moves = require "limber.emotes.moves"
local streams = require "limber.emotes.streams"

---@class limber.Emotes
local emotes = {
  wave = gestures.wave,
  nod = gestures.nod,
  shake = gestures.shake,
  clap = gestures.clap,
  thumbs_up = gestures.thumbs_up,
  point = gestures.point,
  shrug = gestures.shrug,
  bow = gestures.bow,
  think = gestures.think,

  cheer = feelings.cheer,
  laugh = feelings.laugh,
  love = feelings.love,
  cry = feelings.cry,
  angry = feelings.angry,
  facepalm = feelings.facepalm,
  shock = feelings.shock,

  idle = moves.idle,
  jump = moves.jump,
  dance = moves.dance,
  kick = moves.kick,
  sit = moves.sit,
  sleep = moves.sleep,

  hype = streams.hype,
  gg = streams.gg,
  lurk = streams.lurk,
  sip = streams.sip,
  popcorn = streams.popcorn,
  salute = streams.salute,
  sign = streams.sign,
}

return emotes

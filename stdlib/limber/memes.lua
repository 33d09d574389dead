-- Memes for any picture or figure: `actor { figure = import "cat.png", play = memes.petpet }`.
-- Each is a short loop with a stage, on which the subject's portrait fills a square from -0.5 to 0.5.

local moves = require "limber.memes.moves"
local scenes = require "limber.memes.scenes"
local weather = require "limber.memes.weather"

---@class limber.Memes
local memes = {
  bounce = moves.bounce,
  intensifies = moves.intensifies,
  jam = moves.jam,
  jelly = moves.jelly,
  melt = moves.melt,
  party = moves.party,
  peek = moves.peek,
  roll = moves.roll,
  spin = moves.spin,
  wide = moves.wide,
  wiggle = moves.wiggle,
  zoom = moves.zoom,

  bonk = scenes.bonk,
  crown = scenes.crown,
  dead = scenes.dead,
  deal_with_it = scenes.deal_with_it,
  explode = scenes.explode,
  lasers = scenes.lasers,
  petpet = scenes.petpet,

  dizzy = weather.dizzy,
  fire = weather.fire,
  hearts = weather.hearts,
  rain = weather.rain,
  sparkle = weather.sparkle,
}

return memes

-- limber render main.lua     writes out/hello.gif and out/stroll.gif
-- limber check main.lua      measures sliding feet and other faults

local emotes = require "limber.emotes"
local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

local hero = humanoid { preset = "pip", colors = { top = param("shirt", "#ffc233") } }

-- A pose lists only what differs from standing. Negative rx swings a limb forward, positive rz outward.
local ta_da = emote {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.25, { body = { lift = -0.15, tilt = 8 }, arm_LR = { rx = -30, stretch = 0.4 }, hand_LR = "fist" } },
    { 0.5, { body = { squash = -0.05 }, arm_LR = { rz = 115, swivel = -70 }, hand_LR = "open", face = "joy" } },
    { 1.1, { arm_LR = { rz = 108, swivel = -70 }, hand_LR = "open", face = "joy" } },
    { 1.6, {} },
  },
}

shot { name = "hello", actor { name = "hero", figure = hero, play = ta_da } }

shot {
  name = "stroll",
  duration = 3,
  loop = true,
  actor { name = "hero", figure = hero, play = gait.walk {}, layers = { { emotes.wave, start = 0.5 } } },
}

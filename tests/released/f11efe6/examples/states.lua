-- A state machine, as in a game: inputs change, and conditions choose what plays.

local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

shot {
  duration = 6,
  background = "#ffeccf",
  camera = { yaw = 60 },
  ground {},
  actor {
    name = "pip",
    figure = humanoid {},
    play = states {
      clips = { idle = emote {}, walk = gait.walk {}, run = gait.run {}, jump = gait.jump {} },
      first = "idle",
      fade = 0.15,
      inputs = {
        speed = { { 0.3, 0 }, { 2.5, 2 }, { 4, 0 } },
        jump = { { 0, false }, { 4.4, true }, { 4.5, false } },
      },
      { from = "idle", to = "jump", when = { jump = true }, fade = 0.1 },
      { from = "jump", to = "idle", fade = 0.1 },
      { from = { "idle", "run" }, to = "walk", when = { speed = { above = 0.2, below = 1.2 } } },
      { from = "walk", to = "run", when = { speed = { above = 1.4 } } },
      { from = "walk", to = "idle", when = { speed = { below = 0.1 } } },
    },
  },
}

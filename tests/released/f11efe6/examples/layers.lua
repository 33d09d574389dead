-- Emotes over a walk. Each owns a limb, and their leans stack on the walk's own.

local emotes = require "limber.emotes"
local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

shot {
  duration = 4.4,
  loop = true,
  background = "#d7ecff",
  actor {
    name = "pip",
    figure = humanoid {},
    play = gait.walk { speed = param("speed", 0.7, { min = 0, max = 2 }) },
    layers = {
      -- Stopping later than its end repeats the waving, and still finishes with the arm down.
      { emotes.wave, start = 0.1, stop = 2.4 },
      { emotes.nod, start = 2.6, mask = "neck" },
    },
  },
}

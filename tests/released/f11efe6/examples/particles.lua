-- The particle presets, each in a loop with no seam. Any field of `particles` changes one.

local effects = require "limber.effects"
local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"

local function show(name, ...) shot { name = name, duration = 2, loop = true, background = "#313338", ... } end

show("confetti", ground { visible = false }, effects.confetti { position = { 0, 0.2, 0 } })
show(
  "sparks",
  ground { color = "#565a66", tile = false },
  prop { shape = box { size = { 0.5, 0.3, 0.5 }, round = 0.03, color = "#8d86a3" }, position = { 0.35, 0.15, 0 } },
  effects.sparks { position = { -0.4, 0.35, 0 }, velocity = { 1.4, 2.6, 0 }, spread = 25 }
)
show("hearts", effects.hearts { rate = 6 })
show(
  "smoke",
  prop { shape = cylinder { at = { 0, 0.2, 0 }, length = 0.4, radius = 0.12, color = "#d9694f" } },
  effects.smoke { position = { 0, 0.42, 0 }, wind = { 0.35, 0, 0 } }
)
show(
  "rain",
  ground { color = "#6f8f86" },
  prop {
    name = "umbrella",
    shape = {
      cone { at = { 0, 0.22, 0 }, length = 0.24, radius = 0.55, color = "#ff5d5d" },
      cylinder { at = { 0, 0.05, 0 }, length = 0.2, radius = 0.015, color = "#fffaf0" },
    },
  },
  actor { figure = humanoid { preset = "bruno" }, play = emotes.idle, hold = { { "umbrella", at = "hat" } } },
  effects.rain { wind = { 0.8, 0, 0 } }
)

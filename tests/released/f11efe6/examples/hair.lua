-- Hair that swings with a shake of the head and blows in the wind, and fur.

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"

local bald = humanoid { preset = "juno", hair = "none", ears = "none" }
local locks = hair { on = "head", length = 0.62, color = "#8e5bd8", tip_color = "#ff7eb0" }

shot { name = "shake", loop = true, actor { figure = bald, play = emotes.shake, wear = locks } }
shot { name = "wind", loop = true, wind = { 1.6, 0, -1.4 }, actor { figure = bald, play = emotes.idle, wear = locks } }

local function eye(x)
  return {
    sphere { name = "eye", at = { x, 0.38, 0.31 }, radius = 0.075, color = "white" },
    sphere { name = "eye", at = { 0.9 * x, 0.38, 0.365 }, radius = 0.036, color = "#2b1d3a", shine = 1 },
  }
end

local bob =
  emote { loop = true, tracks = { body = { squash = function(t) return 0.1 * math.sin(2 * math.pi * t) end } } }

shot {
  name = "fur",
  loop = true,
  actor {
    figure = { sphere { name = "coat", at = { 0, 0.3, 0 }, radius = 0.3, color = "#52c7f2" }, eye(-0.1), eye(0.1) },
    play = bob,
    wear = fur { parts = "coat", length = 0.07 },
  },
}

-- One picture, wobbling. Any PNG or SVG will do.

local function wave(t) return math.sin(2 * math.pi * t) end
local wobble = { roll = function(t) return 8 * wave(t) end, squash = function(t) return 0.08 * wave(2 * t) end }
shot { actor { figure = import "art/robot.svg", play = emote { tracks = { body = wobble } } } }

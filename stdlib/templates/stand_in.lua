-- Baked into the model.glb that the model template starts with.

local gait = require "limber.gait"
local figure = require "limber.humanoid" { preset = "miso" }

for name, motion in pairs { walk = gait.walk {}, run = gait.run {} } do
  shot { name = name, actor { name = "miso", figure = figure, play = motion, in_place = true } }
end

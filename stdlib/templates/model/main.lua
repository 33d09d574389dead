-- limber render main.lua     writes a GIF for each of the model's clips, and one of it waving
-- limber info model.glb      lists its clips, joints and parts
-- Put your own .glb, .gltf or .bvh in place of model.glb.

local emotes = require "limber.emotes"

local model = import "model.glb"

for name, motion in pairs(model.clips) do
  shot {
    name = name --[[@as string]],
    actor { name = "model", figure = model, play = motion },
  }
end

-- The stock emotes play on any humanoid.
shot { name = "hello", actor { name = "model", figure = model, play = emotes.wave } }

-- Opens the files beside it.

local hero = require "limber.humanoid" {}
local bone = skeleton { { "root" }, { "tip", parent = "root", offset = { 0, 1, 0 } } }
local slide = clip { tracks = { root = { x = { { 0, 0 }, { 1, 2 } } } }, events = { { 0.5, "half" } } }

shot { name = "pose", duration = 2, actor { name = "hero", figure = hero } }
shot { name = "take", actor { name = "hero", figure = hero, play = import "wave.take.json" } }
shot { name = "bone", fps = 2, actor { name = "bone", figure = bone, play = slide } }

-- limber render main.lua     writes out/bounce.gif
-- Put your own picture, layered file or folder of layers in place of blob.svg.

-- Pivots are in the drawing's pixels, from its top left. A layer follows the joint that has its name.
local blob = drawing {
  "blob.svg",
  joints = {
    { "body", pivot = { 100, 188 } },
    { "leaf", parent = "body", pivot = { 100, 64 } },
  },
  layers = { eyes = { swap = { happy = "eyes_shut" } } },
}

local bounce = emote {
  lag = { leaf = 0.06 },
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.2, { body = { squash = 0.25 }, leaf = { rz = -25 } } },
    { 0.35, { body = { squash = -0.15, lift = 0.4 }, leaf = { rz = -35 }, face = "happy" } },
    { 0.5, { body = { lift = 0.7 }, leaf = { rz = 20 }, face = "happy" } },
    { 0.72, { body = { squash = 0.2 }, leaf = { rz = -20 }, face = "happy" } },
    { 1, {} },
  },
}

shot { name = "bounce", actor { figure = blob, play = bounce } }

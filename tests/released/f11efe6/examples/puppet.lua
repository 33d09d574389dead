-- A drawing with the humanoid's joints plays the stock emotes.

local emotes = require "limber.emotes"

local joints = {
  { "pelvis", pivot = { 120, 168 } },
  { "chest", parent = "pelvis", pivot = { 120, 150 } },
  { "head", parent = "chest", pivot = { 120, 104 } },
}
local layers = { face = { joint = "head", swap = { blink = "face_blink", joy = "face_joy" } } }

-- The figure's left is on the picture's right.
for side, x in pairs { _L = 1, _R = -1 } do
  local function limb(layer, parent, chain)
    layers[layer .. side] = { bend = {} }
    for index, joint in ipairs(chain) do
      local name = joint[1] .. side
      joints[#joints + 1], parent = { name, parent = parent, pivot = { 120 + x * joint[2], joint[3] } }, name
      layers[layer .. side].bend[index] = name
    end
  end
  limb("arm", "chest", { { "shoulder", 34, 118 }, { "elbow", 62, 139 }, { "wrist", 90, 160 } })
  limb("leg", "pelvis", { { "hip", 16, 170 }, { "knee", 16, 205 }, { "ankle", 16, 240 } })
end

local robot = drawing { "art/robot.svg", joints = joints, layers = layers }

shot {
  actor { figure = robot, play = sequence { emotes.wave, emotes.cheer } },
  text { "beep!", position = { 0, 1.15, 0 }, size = 0.14 },
}

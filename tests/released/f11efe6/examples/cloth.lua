-- Cloth: a flag, a cape that feels a run on the spot, a skirt, and a sheet dropped on a ball.

local effects = require "limber.effects"
local emotes = require "limber.emotes"
local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

shot {
  name = "flag",
  duration = 2,
  loop = true,
  prop {
    shape = {
      cylinder { from = { 0, 0.4, 0 }, to = { 0, 1.55, 0 }, radius = 0.018, color = "#fffaf0" },
      sphere { at = { 0, 1.57, 0 }, radius = 0.04, color = "#ffc233" },
    },
    solid = false,
  },
  effects.flag { position = { 0.45, 1.2, 0 }, color = "#4d7cf0", lining = "#3a5fc4" },
}

local dust = {}
for index, side in ipairs { "_L", "_R" } do
  dust[index] = effects.dust { on = "ankle" .. side, bursts = { { "footfall:leg" .. side, 4 } } }
end

shot {
  name = "cape",
  duration = 2,
  loop = true,
  camera = { yaw = -65, pitch = 12 },
  ground {},
  actor { figure = humanoid { preset = "nova" }, play = gait.run {}, in_place = true, wear = dust },
}

shot {
  name = "skirt",
  loop = true,
  actor {
    figure = humanoid { preset = "miso" },
    play = emotes.dance,
    wear = effects.skirt { color = "#ff7eb0", lining = "#c4508a" },
  },
}

shot {
  name = "drape",
  duration = 2.5,
  camera = { yaw = 28, pitch = 24 },
  ground {},
  prop { shape = sphere { radius = 0.25, color = "#ffc233" }, position = { 0, 0.25, 0 } },
  cloth { size = { 1.1, 1.1 }, grid = { 40, 40 }, position = { 0.05, 0.8, 0 }, rotation = { -90, 0, 0 }, weight = 0.4 },
}

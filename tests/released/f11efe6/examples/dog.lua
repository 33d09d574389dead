-- Any skeleton with legs can use a gait. On four, `walk` is a four-beat walk and `run` a trot.

local acting = require "limber.acting"
local gait = require "limber.gait"

local FUR, CREAM, DARK, INK = "#f0a455", "#fff3df", "#8a5238", "#2b1d3a"

local dog = {
  { "hips", offset = { 0, 0.36, -0.18 } },
  { "chest", parent = "hips", offset = { 0, 0.01, 0.34 } },
  { "head", parent = "chest", offset = { 0, 0.17, 0.13 } },
  { "tail", parent = "hips", offset = { 0, 0.06, -0.08 } },
  { "tail_tip", parent = "tail", offset = { 0, 0.1, -0.06 } },
  limbs = {},
}
local fur = {
  capsule { joint = "hips", to = "chest", radius = { 0.105, 0.125 } },
  capsule { joint = "chest", to = "head", radius = { 0.1, 0.08 } },
  ellipsoid { joint = "head", at = { 0, 0.04, 0.03 }, radius = { 0.135, 0.12, 0.125 } },
  capsule { joint = "head", from = { 0, 0, 0.1 }, to = { 0, -0.01, 0.19 }, radius = { 0.065, 0.052 }, color = CREAM },
  capsule { joint = "tail", radius = { 0.03, 0.038 } },
  capsule { joint = "tail_tip", to = { 0, 0.08, 0 }, radius = { 0.038, 0.02 }, color = CREAM },
  ellipsoid { joint = "chest", at = { 0, -0.05, 0.1 }, radius = { 0.07, 0.13, 0.1 }, paint = true, color = CREAM },
}
local features = { sphere { joint = "head", at = { 0, 0.02, 0.235 }, radius = 0.026, color = INK, shine = 1 } }

for side, x in pairs { _L = 1, _R = -1 } do
  -- The bend at rest says which way each leg folds: elbows back, knees forward.
  for name, leg in pairs { front = { "chest", -0.045, -0.05 }, hind = { "hips", 0.06, -0.04 } } do
    local upper, lower, paw = name .. "_upper" .. side, name .. "_lower" .. side, name .. "_paw" .. side
    dog[#dog + 1] = { upper, parent = leg[1], offset = { 0.085 * x, leg[3], 0 } }
    dog[#dog + 1] = { lower, parent = upper, offset = { 0, -0.14, leg[2] } }
    dog[#dog + 1] = { paw, parent = lower, offset = { 0, -0.14, -leg[2] } }
    dog.limbs[name .. "_leg" .. side] = { upper, lower, paw }
    fur[#fur + 1] = {
      capsule { joint = upper, radius = { 0.06, 0.038 } },
      capsule { joint = lower, radius = { 0.038, 0.032 } },
      capsule { joint = paw, to = { 0, 0, 0.025 }, radius = 0.04, color = CREAM, blend = 0.005 },
    }
  end
  features[#features + 1] = {
    ellipsoid { joint = "head", at = { 0.065 * x, 0.075, 0.13 }, radius = { 0.018, 0.027, 0.014 }, color = INK },
    ellipsoid {
      joint = "head",
      at = { 0.135 * x, 0.04, 0 },
      rotation = { 0, 0, 18 * x },
      radius = { 0.028, 0.1, 0.06 },
      color = DARK,
    },
  }
end
dog.body = { skin { color = FUR, fur }, features }

local figure = skeleton(dog)
local wag = clip {
  loop = true,
  duration = 0.5,
  tracks = acting.follow_through {
    joints = { "tail", "tail_tip" },
    rz = function(t) return 20 * math.sin(4 * math.pi * t) end,
  },
}

for name, going in pairs { walk = gait.walk { speed = 0.5 }, trot = gait.run { speed = 0.95, step_height = 0.7 } } do
  shot {
    name = name,
    duration = 2,
    loop = true,
    background = "#d7ecff",
    actor { figure = figure, play = going, layers = { wag } },
  }
end

-- A BVH capture, cut down to one cycle and played on its own skeleton and on two others.

local humanoid = require "limber.humanoid"

local take = import "art/strut.bvh"
local cycle = clean { take.clips[1], loop = "find" }
local strut = retarget { cycle, from = take }

shot {
  size = { 640, 400 },
  loop = true,
  background = "#d7ecff",
  actor { name = "take", figure = take, play = strut, in_place = true, position = { -1.1, 0, 0 } },
  actor { name = "pip", figure = humanoid {}, play = strut, in_place = true },
  actor {
    name = "juno",
    figure = humanoid { preset = "juno", legs = 2 },
    play = strut,
    in_place = true,
    position = { 1, 0, 0 },
  },
}

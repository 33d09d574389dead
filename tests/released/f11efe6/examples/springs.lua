-- Springs: on any value, and on bones. Two stepped keys are all that is animated here.

local left, right = { -0.3, 0, 0 }, { 0.3, 0, 0 }
local slide = { interpolate = "step", { 0, left }, { 0.3, right }, { 1.3, left } }

local stalk = capsule { radius = 0.014, color = "#5a5fc4" }
local function eye(x) return sphere { at = { x, 0.25, 0.19 }, radius = 0.028, color = "#2b1d3a", shine = 1 } end

local bug = skeleton {
  {
    "body",
    shape = { ellipsoid { at = { 0, 0.2, 0 }, radius = { 0.24, 0.2, 0.22 }, color = "#5fd6a8" }, eye(-0.08), eye(0.08) },
  },
  { "stalk", parent = "body", offset = { 0, 0.38, 0 }, shape = stalk },
  { "stalk_2", parent = "stalk", offset = { 0, 0.11, 0 }, shape = stalk },
  { "stalk_3", parent = "stalk_2", offset = { 0, 0.11, 0 }, shape = stalk },
  { "bulb", parent = "stalk_3", offset = { 0, 0.11, 0 }, shape = sphere { radius = 0.055, color = "#ff5d8f" } },
  springs = { { "stalk", frequency = 4, damping = 0.25, limit = 30 } },
}

shot {
  duration = 2,
  loop = true,
  camera = "front",
  actor { figure = bug, position = spring { slide, frequency = 1.8, damping = 0.6 } },
}

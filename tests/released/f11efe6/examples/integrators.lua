-- The same undamped spring, x'' = -x in steps of 0.1, plotted against time.
-- Semi-implicit Euler (green) keeps its energy; explicit Euler (red) gains some in every step.

local SECONDS = 25

local function pen(integrator, color)
  local swing = spring {
    { 0, 0, 0 },
    from = { 0, 1, 0 },
    frequency = 1 / (2 * math.pi),
    damping = 0,
    step = 0.1,
    integrator = integrator,
  }
  local across = { { 0, { 0, 0, 0 } }, { SECONDS, { 12, 0, 0 } } }
  return {
    prop {
      name = integrator,
      shape = sphere { radius = 0.15, color = color },
      position = across,
      play = clip { duration = SECONDS, tracks = { root = { position = swing } } },
    },
    trail { integrator .. ".root", color = color, width = 4 },
  }
end

shot {
  duration = SECONDS,
  fps = 10,
  size = { 640, 400 },
  poster = SECONDS,
  camera = { view = "front", projection = "orthographic", follow = false },
  background = "#fffaf0",
  shadow = false,
  line { { 0, 0, 0 }, { 12, 0, 0 }, color = "#c9c2d6" },
  pen("semi_implicit", "#2fb37f"),
  pen("explicit", "#f0566a"),
}

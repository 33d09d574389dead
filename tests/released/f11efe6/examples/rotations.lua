-- Orientations take the shortest arc; plain angles spin as far as they say.

local rocket = {
  capsule { length = 0.5, radius = { 0.17, 0.2 }, color = "#f4f0ff" },
  cone { at = { 0, 0.48, 0 }, length = 0.3, radius = 0.18, color = "#ff5d5d" },
  sphere { at = { 0, 0.16, 0.14 }, radius = 0.1, color = "#52c7f2", shine = 1 },
  box { at = { 0, -0.3, 0 }, size = { 0.66, 0.2, 0.06 }, round = 0.03, color = "#ff5d5d" },
}

local function through(interpolate)
  return {
    interpolate = interpolate,
    closed = true,
    { 0, { 0, 0, 0 } },
    { 0.8, { 50, 0, -70 } },
    { 1.6, { -30, 70, 80 } },
    { 2.4, { 0, 0, 0 } },
  }
end

local function show(label, x, options)
  options.name, options.shape, options.position = label, rocket, { x, 0.9, 0 }
  return { prop(options), text { label, position = { x, 1.85, 0 } } }
end

shot {
  size = { 720, 360 },
  background = "#fdf6ec",
  camera = { yaw = 0, pitch = 12 },
  -- Slerp turns steadily and changes direction abruptly at each key; squad flows through them.
  show("slerp", -1.5, { rotation = through "slerp" }),
  show("squad", 0, { rotation = through "squad" }),
  show("rz 0 to 720", 1.5, { rz = { { 0, 0 }, { 2.4, 720 } } }),
}

-- The same four keys joined in four ways.

local function ball(name, color, height, options)
  local keys = options or {}
  for index, point in ipairs { { -2, 0 }, { -0.7, 0.6 }, { 0.5, -0.1 }, { 2, 0.4 } } do
    keys[index] = { (index - 1) * 0.6, { point[1], point[2] + height, 0 } }
  end
  return {
    prop { name = name, shape = sphere { radius = 0.14, color = color, shine = 0.7 }, position = keys },
    trail { name, color = color },
    text { name, position = { -2.75, height + 0.1, 0 }, size = 0.26 },
  }
end

shot {
  size = { 640, 440 },
  background = "#fdf6ec",
  camera = { view = "front", projection = "orthographic" },
  ball("linear", "#ff6b5e", 3),
  ball("spline", "#ffb13d", 2, { interpolate = "spline" }),
  -- Automatic handles are flat at each peak, so the path never passes beyond a key.
  ball("bezier", "#2fc4b2", 1, { interpolate = "bezier" }),
  -- An ease beside the keys retimes the whole path and leaves its shape alone.
  ball("eased", "#7d8cff", 0, { interpolate = "spline", ease = "in_out_cubic" }),
}

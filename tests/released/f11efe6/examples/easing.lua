-- One move with different eases: by name, as a CSS Bézier, and as a function.

local eases = {
  { "linear", "linear" },
  { "in_out", "in_out" },
  { "out_back", "out_back" },
  { "out_elastic", "out_elastic" },
  { "out_bounce", "out_bounce" },
  { "bezier", { 0.8, -0.4, 0.2, 1.4 } },
  { "function", function(share) return share - math.sin(6 * math.pi * share) / (6 * math.pi) end },
}

local rows = {}
for index, row in ipairs(eases) do
  local y, color = -0.42 * index, mix("#ff6b5e", "#5d8bff", (index - 1) / (#eases - 1))
  local left, right = { 0, y, 0 }, { 2, y, 0 }
  rows[index] = {
    text { row[1], position = { -1.45, y, 0 } },
    line { { 0, y, -0.2 }, { 2, y, -0.2 }, color = "#e3d7c8", width = 6 },
    prop {
      shape = sphere { radius = 0.14, color = color, shine = 0.7 },
      position = { { 0, left, ease = row[2] }, { 1.2, right }, { 1.5, right, ease = row[2] }, { 2.7, left } },
    },
  }
end

shot {
  duration = 3,
  size = { 640, 440 },
  background = "#fdf6ec",
  shadow = false,
  camera = { view = "front", projection = "orthographic" },
  rows,
}

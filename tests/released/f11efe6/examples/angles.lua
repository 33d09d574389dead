-- Why Limber blends angles: a blended position cuts across the reach circle, and the bone shrinks.
-- `limber check` reports the right-hand arm.

local arm = skeleton { { "shoulder" }, { "hand", parent = "shoulder", offset = { 1, 0, 0 } } }
local loose = skeleton {
  { "shoulder", shape = sphere { radius = 0.06 } },
  { "hand", parent = "shoulder", offset = { 1, 0, 0 }, shape = sphere { radius = 0.06 } },
}

local turn = clip {
  ping_pong = true,
  tracks = { shoulder = { rz = { { 0, 0, ease = "in_out" }, { 1.2, 135 } } } },
}
local move = clip {
  ping_pong = true,
  tracks = { hand = { position = { { 0, { 0, 0, 0 }, ease = "in_out" }, { 1.2, { -1.7071, 0.7071, 0 } } } } },
}

local function show(name, x, figure, play, color)
  return {
    actor { name = name, figure = figure, play = play, position = { x, 0, 0 } },
    circle { center = name, radius = 1, color = "#d9cbb8" },
    trail { name .. ".hand", color = color, width = 4 },
    text { name, position = { x, -0.4, 0 }, color = color },
  }
end

shot {
  size = { 720, 380 },
  background = "#fdf6ec",
  shadow = false,
  poster = 0.6,
  camera = { view = "front", projection = "orthographic" },
  show("angles", -1.15, arm, turn, "#2fc4b2"),
  show("positions", 1.15, loose, move, "#ff6b5e"),
  line { "positions", "positions.hand", width = 12, color = "#2b1d3a" },
}

-- Drivers: only the cart's position is keyed. Its wheels roll by how far it has come, its mast leans with its speed,
-- and its lamp swells as it nears the post.

local RADIUS = 0.22

local wheel = {
  cylinder { radius = RADIUS, length = 0.08, rotation = { 90, 0, 0 }, color = "#3d4a63" },
  box { size = { 0.36, 0.06, 0.1 }, color = "#ffd166" },
}
local pole = cylinder { at = { 0, 0.3, 0 }, length = 0.6, radius = 0.025, color = "#06d6a0" }

local cart = skeleton {
  { "cart", offset = { 0, 0.36, 0 }, shape = box { size = { 1.1, 0.2, 0.4 }, color = "#ef476f" } },
  { "front", parent = "cart", offset = { 0.35, RADIUS - 0.36, 0.24 }, shape = wheel },
  { "back", parent = "cart", offset = { -0.35, RADIUS - 0.36, 0.24 }, shape = wheel },
  { "mast", parent = "cart", offset = { -0.35, 0.1, 0 }, shape = pole },
  { "lamp", parent = "cart", offset = { 0.45, 0.2, 0 }, shape = sphere { radius = 0.07, color = "#fff3b0" } },
}

shot {
  loop = true,
  camera = { yaw = 15, pitch = 10 },
  ground {},
  prop { name = "post", shape = box { size = { 0.1, 0.8, 0.1 }, color = "#8d99ae" }, position = { 1.9, 0.4, 0 } },
  actor {
    name = "c",
    figure = cart,
    position = { { 0, { -1, 0, 0 } }, { 1.5, { 1, 0, 0 } }, { 3, { -1, 0, 0 } }, interpolate = "bezier" },
    drive = {
      { "front.rz", by = "x", map = function(x) return -math.deg(x / RADIUS) end },
      { "back", by = "front" },
      { "mast.rz", by = { speed = "c" }, map = { { 0, 0 }, { 3, 30 } } },
      { "lamp.scale", by = { distance = { "lamp", "post" } }, map = { { 0.4, 2 }, { 1.2, 1 } } },
    },
  },
}

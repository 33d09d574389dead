-- Spline IK: a tail lies along a curve through a fixed point and a moving ball.

local bones = { melt = true }
for index = 1, 12 do
  local radius = 0.1 - 0.006 * index
  bones[index] = {
    "tail_" .. index,
    parent = index > 1 and "tail_" .. index - 1 or nil,
    offset = { 0, 0.12, 0 },
    shape = index < 12 and capsule { radius = { radius, radius - 0.006 }, color = "#7bdff2" } or nil,
  }
end

local function orbit(t)
  return { 0.65 * math.cos(math.pi * t), 0.9 + 0.2 * math.sin(2 * math.pi * t), 0.65 * math.sin(math.pi * t) }
end

shot {
  duration = 2,
  loop = true,
  ground {},
  prop { name = "ball", shape = sphere { radius = 0.06, color = "#ff5d5d" }, position = orbit, solid = false },
  actor {
    figure = skeleton(bones),
    ik = { { from = "tail_1", to = "tail_12", solver = "spline", through = { { 0, 0.75, 0 }, "ball" } } },
  },
}

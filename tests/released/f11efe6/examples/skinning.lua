-- The collapsing elbow: linear skinning loses volume where a joint bends or twists far; dual quaternions keep it.

local vertices, faces, weights, colors = {}, {}, {}, {}
local RINGS, AROUND, RADIUS = 48, 32, 0.22
for ring = 0, RINGS do
  local x = 2 * ring / RINGS
  local radius = math.sqrt(math.max(RADIUS ^ 2 - math.max(math.abs(x - 1) - 1 + RADIUS, 0) ^ 2, 0))
  local lower = ease "in_out_sine"((x - 0.65) / 0.7)
  for step = 1, AROUND do
    local angle, index = 2 * math.pi * step / AROUND, ring * AROUND + step
    vertices[index] = { x, radius * math.cos(angle), radius * math.sin(angle) }
    weights[index] = { shoulder = 1 - lower, elbow = lower }
    colors[index] = step % 8 < 4 and "#ffb454" or "#ff7a6e"
    local beside = ring * AROUND + step % AROUND + 1
    if ring < RINGS then faces[index] = { index, beside, beside + AROUND, index + AROUND } end
  end
end

local arm = skeleton {
  { "shoulder" },
  { "elbow", parent = "shoulder", offset = { 1, 0, 0 } },
  body = mesh { vertices = vertices, faces = faces, weights = weights, colors = colors },
}

local flex = clip {
  poses = {
    interpolate = "bezier",
    { 0, {} },
    { 0.8, { elbow = { rz = 115 } } },
    { 1.6, {} },
    { 2.4, { elbow = { rx = 165 } } },
    { 3.2, {} },
  },
}

shot {
  size = { 720, 320 },
  background = "#fdf6ec",
  shadow = false,
  camera = "front",
  poster = 2.4,
  actor { figure = arm, play = flex, skinning = "linear", position = { -2.2, 0, 0 } },
  actor { figure = arm, play = flex, skinning = "dual_quaternion", position = { 0.2, 0, 0 } },
  text { "linear", position = { -1.2, -0.55, 0 } },
  text { "dual quaternion", position = { 1.2, -0.55, 0 } },
}

-- Swaying tubes, with a parameter for each thing that the work grows with.

local frames, actors, keys = param("frames", 50), param("actors", 1), param("keys", 10)
local triangles, pixels = param("triangles", 2000), param("pixels", 65536)
local duration = frames / 25

local vertices, faces, weights = {}, {}, {}
local around = math.floor(math.sqrt(triangles / 2))
for ring = 0, around do
  local height = ring / around
  local radius = 0.25 * math.sin(math.pi * height)
  for step = 1, around do
    local angle, index = 2 * math.pi * step / around, ring * around + step
    local beside = ring * around + step % around + 1
    vertices[index] = { radius * math.sin(angle), height, radius * math.cos(angle) }
    weights[index] = { base = 1 - height, tip = height }
    if ring < around then faces[index] = { index, beside, beside + around, index + around } end
  end
end

local tube = skeleton {
  { "base" },
  { "tip", parent = "base", offset = { 0, 0.5, 0 } },
  body = mesh { vertices = vertices, faces = faces, weights = weights },
}

local bends = {}
for key = 0, keys do
  bends[key + 1] = { duration * key / keys, 50 * math.sin(2 * math.pi * key / keys) }
end
local sway = clip { tracks = { tip = { rz = bends } } }

local cast, columns = {}, math.ceil(math.sqrt(actors))
for index = 0, actors - 1 do
  cast[index + 1] = actor {
    name = "tube" .. index,
    figure = tube,
    play = sway,
    position = { index % columns, math.floor(index / columns), 0 },
  }
end
shot { duration = duration, loop = true, size = math.floor(math.sqrt(pixels)), cast }

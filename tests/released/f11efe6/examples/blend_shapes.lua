-- Blend shapes: each is the mesh with its vertices somewhere else, and any number mix.

local morphs = {
  flat = function(x, y, z) return { 1.3 * x, 0.6 * y, 1.3 * z } end,
  drop = function(x, y, z)
    local pinch = 1 - 0.7 * y * y
    return { x * pinch, y + 0.55 * y ^ 3, z * pinch }
  end,
  lean = function(x, y, z) return { x + 0.4 * y * y, y, z } end,
}

local slime = {
  sphere { at = { 0, 0.5, 0 }, radius = 0.5, color = "#6fdc9c", shine = 0.7, morphs = morphs },
  ellipsoid { at = { -0.16, 0.55, 0.45 }, radius = { 0.05, 0.09, 0.04 }, color = "#2b1d3a", morphs = morphs },
  ellipsoid { at = { 0.16, 0.55, 0.45 }, radius = { 0.05, 0.09, 0.04 }, color = "#2b1d3a", morphs = morphs },
}

local wobble = clip {
  loop = true,
  tracks = {
    morphs = {
      flat = { interpolate = "bezier", { 0, 0 }, { 0.35, 1 }, { 0.6, 0 }, { 1.6, 0 } },
      drop = { { 0.45, 0, ease = "out" }, { 0.75, 1, ease = "out_elastic" }, { 1.6, 0 } },
      lean = function(t) return 0.5 * math.sin(2 * math.pi * t / 1.6) end,
    },
  },
}

shot { poster = 0.75, background = "#fdf6ec", prop { shape = slime, play = wobble } }

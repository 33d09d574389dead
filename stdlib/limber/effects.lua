-- Ready-made particles and cloth. The particles are sized for the built-in character.
-- Each takes the options of `particles` or `cloth`, and those given replace its own.

local symbols = require "limber.symbols"

local effects = {}

---Options that stand in for each other: giving one drops the preset's others.
local RIVALS = { color = "colors", colors = "color", rate = "bursts", bursts = "rate" }

---@generic T: table
---@param preset T
---@param options? T
---@return T
local function changed(preset, options)
  for name in pairs(options or {}) do
    preset[RIVALS[name] or name] = nil
  end
  for name, value in pairs(options or {}) do
    preset[name] = value
  end
  return preset
end

---One burst of paper that flutters down.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.confetti(options)
  return particles(changed({
    bursts = { { 0, 90 } },
    velocity = { 0, 5, 0 },
    spread = 50,
    vary = 0.45,
    life = 2.5,
    drag = 4,
    gravity = 0.35,
    flutter = 0.3,
    bounce = 0,
    radius = 0.004,
    size = 0.1,
    shape = box { size = { 1, 0.6, 0.04 }, outline = 0 },
    facing = "tumble",
    colors = { "#ff4d79", "#ffc233", "#3ddc97", "#4db5ff", "#b480ff" },
  }, options))
end

---A spray of hot streaks that cool as they bounce.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.sparks(options)
  return particles(changed({
    rate = 110,
    velocity = { 0, 3.4, 0 },
    spread = 40,
    vary = 0.5,
    life = 0.9,
    drag = 0.6,
    bounce = 0.45,
    size = 0.02,
    trail = 0.06,
    color = { { 0, "#fff6c2" }, { 0.35, "#ffc233" }, { 1, "#ff4d2e" } },
  }, options))
end

---Hearts that float up.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.hearts(options)
  return particles(changed({
    rate = 4,
    velocity = { 0, 0.9, 0 },
    spread = 55,
    vary = 0.35,
    life = 1.6,
    drag = 1.5,
    gravity = -0.07,
    flutter = 0.2,
    collide = false,
    size = 0.24,
    shape = symbols.figure "heart",
  }, options))
end

---Rain over two meters by two. It is falling already when the shot starts.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.rain(options)
  return particles(changed({
    position = { 0, 2.4, 0 },
    area = { 2, 0, 2 },
    rate = 220,
    velocity = { 0, -5, 0 },
    drag = 2,
    life = 0.6,
    settle = 0.6,
    bounce = false,
    ease = false,
    size = 0.011,
    trail = 0.035,
    color = "#6fb8ff",
  }, options))
end

---Puffs that rise, swell and shrink away. They are solid, so they survive a GIF's one-bit transparency.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.smoke(options)
  return particles(changed({
    rate = 16,
    velocity = { 0, 0.7, 0 },
    spread = 25,
    vary = 0.4,
    life = 2,
    drag = 1.2,
    gravity = -0.07,
    flutter = 0.15,
    radius = 0.02,
    size = { { 0, 0.04, ease = "out_quad" }, { 0.55, 0.36, ease = "in_quad" }, { 1, 0 } },
    color = { { 0, "#8d86a3" }, { 0.6, "#e9e6f2" } },
  }, options))
end

---A puff at a footfall. Wear one on each foot, with `bursts = { { "footfall:leg_L", 4 } }`.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.dust(options)
  return particles(changed({
    bursts = { { 0, 4 } },
    velocity = { 0, 0.3, -0.5 },
    spread = 60,
    vary = 0.4,
    life = 0.45,
    drag = 5,
    gravity = -0.05,
    collide = false,
    size = { { 0, 0.02, ease = "out_quad" }, { 0.3, 0.11, ease = "in_quad" }, { 1, 0 } },
    shape = sphere { radius = 1, color = "#efe3cf", shade = "#d9c8b0", outline = 0 },
  }, options))
end

---Drops that arc away to +x.
---@param options? limber.ParticleOptions
---@return limber.Thing
function effects.tears(options)
  return particles(changed({
    rate = 7,
    velocity = { 0.85, 0.8, 0 },
    spread = 14,
    vary = 0.2,
    life = 0.5,
    gravity = 0.55,
    collide = false,
    size = 0.12,
    shape = capsule { length = 1.4, radius = { 0.04, 0.7 }, color = "#6fd0ff", shine = 1, outline = 0.7 },
    facing = "travel",
  }, options))
end

---A cape for a humanoid's `wear`, cut to fit.
---@param options? limber.ClothOptions
---@return limber.Thing
function effects.cape(options)
  return cloth(changed({
    name = "cape",
    fit = "shoulders",
    pin = "top",
    grid = { 15, 13 },
    wrap = 170,
    flare = 2.7,
    stiffness = 0.6,
    weight = 0.14,
    damping = 2,
    friction = 0.1,
    self_collide = false,
    color = "#ff4d5e",
  }, options))
end

---A skirt for a humanoid's `wear`, cut to fit. It falls faster than real cloth, so that a hop does not turn it over.
---@param options? limber.ClothOptions
---@return limber.Thing
function effects.skirt(options)
  return cloth(changed({
    name = "skirt",
    fit = "waist",
    pin = "top",
    grid = { 32, 8 },
    wrap = 360,
    flare = 1.9,
    stiffness = 0.6,
    weight = 1,
    gravity = 3,
    damping = 2,
    friction = 0.1,
    self_collide = false,
    color = "#ff7eb0",
  }, options))
end

---A flag in a breeze, pinned along its left edge.
---@param options? limber.ClothOptions
---@return limber.Thing
function effects.flag(options)
  return cloth(changed({ size = { 0.9, 0.6 }, pin = "left", wind = { 6, 0, 0.8 }, weight = 0.08 }, options))
end

return effects

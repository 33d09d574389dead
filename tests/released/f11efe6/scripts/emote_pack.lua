-- Every stock emote, framed for chat:
--   limber render scripts/emote_pack.lua -o out/pack/ --set preset=miso

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"
local symbols = require "limber.symbols"

local preset = param("preset", "pip", { choices = { "pip", "juno", "miso", "bruno", "clover", "nova" } })
local figure = humanoid { preset = preset }

---A point beside the head: across the picture, and up from the level of the eyes.
local function by_head(x, y) return { x, figure.leg_length + 0.56 + y, 0.1 } end

local function floating(symbol, x, y, options)
  options[1], options.from = symbol, by_head(x, y)
  options.to = options.to and by_head(x + options.to[1], y + options.to[2])
  return symbols.float(options)
end

-- What differs from a bust seen nearly from the front.
local staging = {
  angry = { floating("anger", 0.3, 0.24, { start = 0.5, stop = 1.6, size = 0.26 }) },
  bow = { framing = "full", yaw = 42 },
  cheer = { framing = "full" },
  clap = { yaw = 0 },
  laugh = {
    floating("tear", 0.28, 0.02, { to = { 0.14, 0.08 }, start = 0.45, stop = 1.5, times = 2, life = 0.5, size = 0.13 }),
    floating(
      "tear",
      -0.3,
      0.02,
      { to = { -0.14, 0.08 }, start = 0.55, stop = 1.6, times = 2, life = 0.5, size = 0.13 }
    ),
  },
  dance = {
    framing = "full",
    floating("note", -0.42, 0.1, { to = { -0.06, 0.2 }, stop = 0.9 }),
    floating("note", 0.42, 0.1, { to = { 0.06, 0.2 }, start = 0.96, stop = 1.86 }),
  },
  idle = { framing = "full" },
  jump = { framing = "full" },
  kick = { framing = "full", yaw = -52 },
  love = {
    floating("heart", 0.36, 0, { to = { 0.06, 0.3 }, start = 0.35, stop = 1.8, times = 2, life = 0.8 }),
    floating("heart", -0.36, 0, { to = { -0.06, 0.3 }, start = 0.6, stop = 1.8, times = 2, life = 0.7, size = 0.16 }),
  },
  nod = { yaw = 20, floating("check", 0.36, 0.22, { start = 0.3, stop = 1.4, size = 0.3 }) },
  shake = { yaw = 0, floating("cross", 0.38, 0.24, { start = 0.25, stop = 1.35, size = 0.27 }) },
  shock = { floating("exclamation", 0.38, 0.38, { start = 0.28, stop = 1.45, size = 0.3 }) },
  sit = { framing = "full", yaw = 42 },
  sleep = { floating("z", 0.2, 0.08, { to = { 0.2, 0.26 }, stop = 2, times = 3, life = 1.1 }) },
  think = { floating("question", 0.36, 0.22, { start = 0.45, stop = 1.75, size = 0.28 }) },
  thumbs_up = { floating("sparkle", 0.36, 0.2, { start = 0.42, stop = 1.3 }) },
}

for name, emote in pairs(emotes) do
  local stage = staging[name] or {}
  shot {
    name = name,
    loop = true,
    camera = { framing = stage.framing or "bust", yaw = stage.yaw or 10, pitch = 4, margin = 0.02 },
    actor { name = preset, figure = figure, play = emote },
    { table.unpack(stage) },
  }
end

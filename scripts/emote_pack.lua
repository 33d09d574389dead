-- Every stock emote, framed for chat:
--   limber render scripts/emote_pack.lua -o out/pack/ --set preset=miso

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"
local symbols = require "limber.symbols"

local preset = param("preset", "pip", { choices = { "pip", "juno", "miso", "bruno", "clover", "nova" } })
local figure = humanoid { preset = preset }

local face = { 0, figure.leg_length + 0.56, 0 }

-- What differs from a bust seen nearly from the front.
local staging = {
  bow = { framing = "full", yaw = 42 },
  cheer = { framing = "full" },
  clap = { yaw = 0 },
  dance = { framing = "full" },
  idle = { framing = "full" },
  jump = { framing = "full" },
  kick = { framing = "full", yaw = -52 },
  nod = { yaw = 20 },
  shake = { yaw = 0 },
  sit = { framing = "full", yaw = 42 },
}

for name, emote in pairs(emotes) do
  local stage = staging[name] or {}
  shot {
    name = name,
    loop = true,
    camera = { framing = stage.framing or "bust", yaw = stage.yaw or 10, pitch = 4, margin = 0.02 },
    actor { name = preset, figure = figure, play = emote },
    symbols.for_emote(name, { at = face }),
  }
end

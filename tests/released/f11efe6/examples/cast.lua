-- The six ready-made characters in a row, each playing a stock emote.

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"

local CAST = {
  { "bruno", "laugh" },
  { "juno", "dance" },
  { "pip", "wave" },
  { "clover", "cheer" },
  { "nova", "jump" },
  { "miso", "cry" },
}
local SECONDS = 2

local actors = {}
for index, part in ipairs(CAST) do
  local preset, emote = part[1], emotes[part[2]]
  actors[index] = actor {
    name = preset,
    figure = humanoid { preset = preset },
    play = clip { emote, speed = emote.duration / SECONDS },
    position = { 1.05 * (index - 3.5), 0, 0 },
    ry = 10 * (3.5 - index) / 2.5,
  }
end

shot {
  duration = SECONDS,
  loop = true,
  size = { 800, 250 },
  camera = { yaw = 0, pitch = 6, fov = 10 },
  background = "#f1edf8",
  actors,
}

-- Every stock emote, staged for chat:
--   limber render scripts/emote_pack.lua -o out/pack/ --set preset=miso

local chat = require "limber.chat"
local humanoid = require "limber.humanoid"

local preset = param("preset", "pip", { choices = { "pip", "juno", "miso", "bruno", "clover", "nova" } })
local figure = humanoid { preset = preset }

for name, emote in pairs(chat) do
  shot { name = name, actor { name = preset, figure = figure, play = emote } }
end

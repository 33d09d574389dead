-- A game character's whole move set, as one packed sheet in eight directions:
--   limber sheet scripts/game_sheets.lua -o out/hero/hero.png --directions 8 --pixels-per-meter 64 --pack --godot
-- Other characters at the same --pixels-per-meter match it: add --set preset=miso and another -o.

local emotes = require "limber.emotes"
local gait = require "limber.gait"
local humanoid = require "limber.humanoid"

local preset = param("preset", "pip", { choices = { "pip", "juno", "miso", "bruno", "clover" } })
local hero = humanoid { preset = preset, blink = false }

-- Wind up, strike fast, hold for the hit to read, recover. The game deals damage on the event.
local punch = emote {
  events = { { 0.25, "hit" } },
  poses = {
    { 0, {}, ease = "out" },
    {
      0.16,
      {
        arm_R = { rx = 25, rz = 25, stretch = 0.2 },
        arm_L = { rx = -55, stretch = 0.5 },
        chest = { ry = -28 },
        body = { tilt = -5, lift = -0.05 },
      },
      ease = "in",
    },
    {
      0.25,
      {
        arm_R = { rx = -100, rz = 10, stretch = 1, reach = 1.2 },
        arm_L = { rx = 25, stretch = 0.3 },
        chest = { ry = 26 },
        body = { tilt = 13, lift = -0.1 },
      },
    },
    {
      0.38,
      {
        arm_R = { rx = -92, rz = 10, stretch = 0.95 },
        arm_L = { rx = 20, stretch = 0.35 },
        chest = { ry = 22 },
        body = { tilt = 10, lift = -0.08 },
      },
      ease = "in_out",
    },
    { 0.67, {} },
  },
}

local hurt = emote {
  poses = {
    { 0, {}, ease = "out_cubic" },
    {
      0.08,
      {
        arm_L = { rx = -45, rz = 35 },
        arm_R = { rx = -45, rz = 35 },
        head = { rx = -16 },
        body = { tilt = -16, lift = -0.06 },
      },
      ease = "in_out",
    },
    { 0.3, { head = { rx = 12 }, body = { tilt = 7, lift = -0.08 } }, ease = "in_out" },
    { 0.5, {} },
  },
}

-- The game moves the character, so every move stays on the spot; `loop` is what the engine repeats.
for _, move in ipairs {
  { name = "idle", play = emotes.idle, loop = true },
  { name = "walk", play = gait.walk {}, loop = true },
  { name = "run", play = gait.run {}, loop = true },
  { name = "jump", play = emotes.jump, loop = false },
  { name = "punch", play = punch, loop = false },
  { name = "kick", play = emotes.kick, loop = false },
  { name = "hurt", play = hurt, loop = false },
  { name = "cheer", play = emotes.cheer, loop = false },
} do
  shot {
    name = move.name,
    loop = move.loop,
    fps = 24,
    size = 128,
    actor { name = "hero", figure = hero, play = move.play, in_place = true },
  }
end

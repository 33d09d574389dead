-- The built-in character: `humanoid {}` is Pip, and options or presets make others.
-- It is an ordinary `skeleton`, so a copy of this file beside your script is a character of your own.

local body = require "limber.humanoid.body"
local face = require "limber.humanoid.face"
local hands = require "limber.humanoid.hands"
local head = require "limber.humanoid.head"
local loose = require "limber.humanoid.loose"
local presets = require "limber.humanoid.presets"
local reuse = require "limber.reuse"
local strict = require "limber.strict"

---@class limber.HumanoidColors: limber.Strict
---@field skin? limber.Color
---@field hair? limber.Color
---@field eyes? limber.Color
---@field top? limber.Color
---@field bottom? limber.Color
---@field shoes? limber.Color
---@field trim? limber.Color Soles, cuffs and stripes; an animal's muzzle and tail.
---@field cape? limber.Color

---@class (exact) limber.HumanoidOptions: limber.Strict
---@field preset? "pip"|"juno"|"miso"|"bruno"|"clover"|"nova" The character that the other options start from.
---@field legs? number A factor on the default length.
---@field arms? number A factor on the default length.
---@field torso? number A factor on the default height.
---@field head? number A factor on the default size.
---@field girth? number A factor on the default width of the body.
---@field colors? limber.HumanoidColors
---@field hair? "tuft"|"bob"|"spiky"|"buns"|"none"
---@field ears? "human"|"cat"|"bear"|"rabbit"|"none"
---@field tail? "cat"|"puff"|"none"
---@field outfit? "hoodie"|"tee"|"dress"|"overalls"
---@field muzzle? boolean
---@field cape? boolean
---@field blink? boolean Whether it blinks by itself.

---Every option, decided.
---@class limber.Character
---@field legs number
---@field arms number
---@field torso number
---@field head number
---@field girth number
---@field colors table<string, limber.Color>
---@field hair string
---@field ears string
---@field tail string
---@field outfit string
---@field muzzle boolean
---@field cape boolean
---@field blink boolean

local FACTORS = { "legs", "arms", "torso", "head", "girth" }
local OPTIONS =
  { "preset", "colors", "hair", "ears", "tail", "outfit", "muzzle", "cape", "blink", table.unpack(FACTORS) }
local COLORS = { "skin", "hair", "eyes", "top", "bottom", "shoes", "trim", "cape" }

---@param options limber.HumanoidOptions
---@return limber.Character
local function decide(options)
  strict.fields("humanoid", options, OPTIONS)
  strict.fields("colors", options.colors or {}, COLORS)
  ---@type table<string, any>, table<string, limber.Color>
  local character, colors = {}, {}
  for _, layer in ipairs { presets.pip, presets[options.preset or "pip"], options } do
    for name, value in pairs(layer) do
      character[name] = value
    end
    for name, color in pairs(layer.colors or {}) do
      colors[name] = color
    end
  end
  for _, name in ipairs(FACTORS) do
    local factor = character[name]
    if type(factor) ~= "number" or factor ~= factor or factor < 0.3 or factor > 4 then
      error(("humanoid.%s: expected a factor from 0.3 to 4, not %s"):format(name, factor), 0)
    end
  end
  character.colors = colors
  return character --[[@as limber.Character]]
end

---@param character limber.Character
---@return limber.Figure
local function build(character)
  ---@type limber.SkeletonOptions
  local figure = {
    body = {},
    expressions = { face = face.expressions },
    at_ease = true,
    cartoon = 1,
    blink = character.blink and "blink" or nil,
  }
  body.add(figure, character)
  hands.add(figure, character)
  local skull = head.add(figure, character)
  face.add(figure, character, skull)
  loose.add(figure, character, skull)
  return skeleton(figure)
end

---The built-in character. The module is this function.
---@param options? limber.HumanoidOptions
---@return limber.Figure
return function(options) return reuse.figure(decide(options or {}), build) end

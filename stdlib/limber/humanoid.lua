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
local surface = require "limber.humanoid.surface"
local wings = require "limber.humanoid.wings"

---@class limber.HumanoidColors: limber.Strict
---@field skin? limber.Color
---@field hair? limber.Color
---@field eyes? limber.Color
---@field top? limber.Color
---@field bottom? limber.Color
---@field shoes? limber.Color
---@field trim? limber.Color Soles, cuffs and stripes; an animal's muzzle and tail.
---@field cape? limber.Color
---@field beard? limber.Color The hair's by default.
---@field brows? limber.Color
---@field freckles? limber.Color
---@field glasses? limber.Color
---@field hat? limber.Color
---@field headset? limber.Color
---@field horns? limber.Color
---@field neckwear? limber.Color
---@field wings? limber.Color

---What an item of your own is fitted with.
---@class limber.Fit
---@field on_head fun(around: number, up: number, out?: number): limber.vec3 A point in the `head` joint's space, by degrees to the figure's left and up, and in radii of the skull.
---@field head number The factor on the head's size.
---@field girth number The factor on the body's width.
---@field colors table<string, limber.Color>

---@class (exact) limber.HumanoidOptions: limber.Strict
---@field preset? "pip"|"juno"|"miso"|"bruno"|"clover"|"nova" The character that the other options start from.
---@field legs? number A factor on the default length.
---@field arms? number A factor on the default length.
---@field torso? number A factor on the default height.
---@field head? number A factor on the default size.
---@field girth? number A factor on the default width of the body.
---@field colors? limber.HumanoidColors
---@field hair? "tuft"|"bob"|"spiky"|"buns"|"buzz"|"parted"|"quiff"|"bowl"|"mohawk"|"mullet"|"curls"|"afro"|"topknot"|"long"|"wavy"|"locs"|"ponytail"|"pigtails"|"braid"|"braids"|"none"
---@field eyes? "round"|"big"|"dot"|"lashes"|"narrow"|"sharp"|"sleepy"
---@field brows? "arched"|"thick"|"thin"|"flat"|"fierce"|"worried"|"dots"|"none"
---@field beard? "stubble"|"moustache"|"goatee"|"full"|"long"|"none"
---@field glasses? "round"|"square"|"shades"|"eyepatch"|"none"
---@field hat? "cap"|"beanie"|"top_hat"|"witch"|"cowboy"|"beret"|"crown"|"bow"|"none"
---@field horns? "devil"|"ram"|"unicorn"|"antlers"|"none"
---@field wings? "angel"|"bat"|"fairy"|"none"
---@field neckwear? "scarf"|"tie"|"bow_tie"|"none"
---@field ears? "human"|"cat"|"bear"|"rabbit"|"none"
---@field tail? "cat"|"puff"|"none"
---@field outfit? "hoodie"|"tee"|"dress"|"overalls"|"tank"|"sweater"|"jacket"|"suit"|"skirt"|"robe"|"armor"
---@field emblem? string A picture file, printed on the chest.
---@field items? limber.Shapes|fun(fit: limber.Fit): limber.Shapes Things of your own, each naming its `joint`.
---@field freckles? boolean
---@field headset? boolean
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
---@field eyes string
---@field brows string
---@field beard string
---@field glasses string
---@field hat string
---@field horns string
---@field wings string
---@field neckwear string
---@field emblem? string
---@field items? limber.Shapes|fun(fit: limber.Fit): limber.Shapes
---@field freckles boolean
---@field headset boolean
---@field muzzle boolean
---@field cape boolean
---@field blink boolean
---@field coarseness number Its triangles depend on this, so a figure is reused only at the same.

local FACTORS = { "legs", "arms", "torso", "head", "girth" }
local OPTIONS = { "preset", "emblem", "items" }
for name in pairs(presets.pip) do
  OPTIONS[#OPTIONS + 1] = name
end
local COLORS = { "beard", "brows", "freckles", "glasses", "hat", "headset", "horns", "neckwear", "wings" }
for name in pairs(presets.pip.colors) do
  COLORS[#COLORS + 1] = name
end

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
  for _, name in ipairs { "freckles", "headset" } do
    if type(character[name]) ~= "boolean" then
      error(("humanoid.%s: expected true or false, not %s"):format(name, character[name]), 0)
    end
  end
  character.colors = colors
  return character --[[@as limber.Character]]
end

---@param character limber.Character
---@param skull limber.Skull
---@return limber.Shapes
local function own_items(character, skull)
  local items = character.items
  if type(items) ~= "function" then return items or {} end
  local function on_head(around, up, out) return skull.center + skull.radius * { surface.polar(around, up, out or 1) } end
  return items { on_head = on_head, head = character.head, girth = character.girth, colors = character.colors }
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
  wings.add(figure, character)
  loose.add(figure, character, skull)
  table.insert(figure.body, own_items(character, skull))
  return skeleton(figure)
end

---The built-in character. The module is this function.
---@param options? limber.HumanoidOptions
---@return limber.Figure
return function(options)
  local character = decide(options or {})
  character.coarseness = surface.detail(1)
  -- An emblem's file may have changed since the last load.
  return character.emblem and build(character) or reuse.figure(character, build)
end

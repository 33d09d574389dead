-- Comic-strip symbols: each is a figure 1 m across, and `float` makes some rise from a point.

local strict = require "limber.strict"

local symbols = {}

---@alias limber.Symbol "heart"|"tear"|"z"|"star"|"sparkle"|"note"|"anger"|"question"|"exclamation"|"check"|"cross"

---Each symbol's fill and its outline on a canvas of 100 by 100.
---@type table<string, [limber.Color, string]>
local ART = strict.table("symbol", {
  heart = { "#ff3d6e", "M50 88C22 66 9 52 9 35C9 13 40 8 50 30C60 8 91 13 91 35C91 52 78 66 50 88Z" },
  tear = { "#6fd0ff", "M50 9C62 32 78 46 78 63A28 28 0 0 1 22 63C22 46 38 32 50 9Z" },
  z = { "#bfe0ff", "M20 14H82V32L46 67H83V87H17V69L53 34H20Z" },
  star = { "#ffd84d", "M50 9L62 36L91 39L69 59L76 88L50 73L24 88L31 59L9 39L38 36Z" },
  sparkle = { "#fff3a8", "M50 8Q56 44 92 50Q56 56 50 92Q44 56 8 50Q44 44 50 8Z" },
  note = { "#8fd3ff", "M36 20L86 9V66A14 13 0 1 1 73 53V31L49 36V77A16 14 0 1 1 36 63Z" },
  anger = {
    "#ff4747",
    "M31 8H45Q45 45 8 45V31Q31 31 31 8ZM69 8H55Q55 45 92 45V31Q69 31 69 8Z"
      .. "M31 92H45Q45 55 8 55V69Q31 69 31 92ZM69 92H55Q55 55 92 55V69Q69 69 69 92Z",
  },
  question = {
    "#ffd84d",
    "M22 34C22 0 80 0 80 32C80 52 59 49 59 64H41C41 40 61 43 61 32C61 21 41 21 41 34ZM50 73A10 10 0 1 1 49.9 73Z",
  },
  check = { "#4fd67a", "M9 54L24 39L41 56L77 16L92 31L41 86Z" },
  cross = { "#ff4747", "M12 27L27 12L50 35L73 12L88 27L65 50L88 73L73 88L50 65L27 88L12 73L35 50Z" },
  exclamation = { "#ff6b5e", "M35 8H65L58 62H42ZM50 72A10 10 0 1 1 49.9 72Z" },
})

---A symbol as a figure, centred on its origin.
---@param name limber.Symbol
---@param color? limber.Color
---@return limber.Figure
function symbols.figure(name, color)
  local art = ART[name]
  local svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><path d="%s" fill="%s" stroke="#2b1d3a"'
    .. ' stroke-width="12" stroke-linejoin="round" paint-order="stroke"/></svg>'
  -- Through `mix`, any color comes out as plain hex.
  return drawing { svg = svg:format(art[2], mix(color or art[1], "black", 0)), origin = { 50, 50 } }
end

---@class (exact) limber.FloatOptions: limber.Strict
---@field [1] limber.Symbol
---@field from limber.Point Where each appears.
---@field to? limber.Point Where it vanishes; by default it stays in place.
---@field start? number
---@field stop number The time by which the last one has vanished.
---@field times? integer How many; 1 by default.
---@field life? number Seconds that each lasts; by default they overlap by half.
---@field size? number Metres across; 0.2 by default.
---@field color? limber.Color

local pop, shrink = ease "out_back", ease "in_cubic"

---Symbols that pop up one after another, drift and shrink away. Put the result in a shot.
---@param options limber.FloatOptions
---@return limber.Thing[]
function symbols.float(options)
  local name, named = options[1], {}
  for field, value in pairs(options) do
    named[field] = field ~= 1 and value or nil
  end
  strict.fields("symbols.float", named, { "from", "to", "start", "stop", "times", "life", "size", "color" })
  if not (options.from and options.stop) then error("symbols.float needs from and stop", 2) end
  local start, times, size = options.start or 0, options.times or 1, options.size or 0.2
  local life = options.life or (options.stop - start) * 2 / (times + 1)
  local figure, things = symbols.figure(name, options.color), {}
  for index = 1, times do
    local born = start + (options.stop - start - life) * (index - 1) / math.max(times - 1, 1)
    local function age(t) return math.max(0, math.min(1, (t - born) / life)) end
    things[index] = actor {
      figure = figure,
      billboard = true,
      visible = { { born - 1, false }, { born, true }, { born + life, false } },
      position = { { born, options.from, ease = "out_sine" }, { born + life, options.to or options.from } },
      scale = function(t) return size * pop(age(t) * life / 0.2) * (1 - shrink(1 - (1 - age(t)) * life / 0.2)) end,
      rz = function(t) return 10 * math.sin(7 * age(t) * life + 2 * index) end,
    }
  end
  return things
end

return symbols

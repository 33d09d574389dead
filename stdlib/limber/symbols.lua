-- Comic-strip symbols: each is a figure 1 m across, and `float` makes some rise from a point.

local strict = require "limber.strict"

local symbols = {}

---@alias limber.Symbol "heart"|"tear"|"z"|"star"|"sparkle"|"note"|"anger"|"question"|"exclamation"|"check"|"cross"|"ha"|"thumb"|"arrow"|"dots"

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
  ha = { "#ffd84d", "M8 26H20V44H31V26H43V74H31V56H20V74H8ZM48 74L63 26H77L92 74H79L76 64H64L61 74ZM67 53H73L70 42Z" },
  thumb = {
    "#ffd84d",
    "M10 48H25V88H10ZM33 48Q46 34 47 12Q63 8 62 28L59 41H83Q93 43 89 53Q93 60 86 66Q88 74 81 77Q81 88 70 88H33Z",
  },
  arrow = { "#ff9d3d", "M9 50L46 16V37H91V63H46V84Z" },
  dots = { "#ffffff", "M18 41A9 9 0 1 1 17.9 41ZM50 41A9 9 0 1 1 49.9 41ZM82 41A9 9 0 1 1 81.9 41Z" },
  exclamation = { "#ff6b5e", "M35 8H65L58 62H42ZM50 72A10 10 0 1 1 49.9 72Z" },
})

---A symbol as a figure, centered on its origin.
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
---@field size? number Meters across; 0.2 by default.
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

---For each stock emote, the options of `float`. Points are from the middle of the built-in character's face.
---@type table<string, limber.FloatOptions[]>
local WITH_EMOTE = {
  angry = { { "anger", from = { 0.3, 0.24 }, start = 0.5, stop = 1.6, size = 0.26 } },
  dance = {
    { "note", from = { -0.42, 0.1 }, to = { -0.48, 0.3 }, stop = 0.9 },
    { "note", from = { 0.42, 0.1 }, to = { 0.48, 0.3 }, start = 0.96, stop = 1.86 },
  },
  laugh = {
    { "tear", from = { 0.28, 0.02 }, to = { 0.42, 0.1 }, start = 0.45, stop = 1.5, times = 2, life = 0.5, size = 0.13 },
    {
      "tear",
      from = { -0.3, 0.02 },
      to = { -0.44, 0.1 },
      start = 0.55,
      stop = 1.6,
      times = 2,
      life = 0.5,
      size = 0.13,
    },
  },
  love = {
    { "heart", from = { 0.36, 0 }, to = { 0.42, 0.3 }, start = 0.35, stop = 1.8, times = 2, life = 0.8 },
    { "heart", from = { -0.36, 0 }, to = { -0.42, 0.3 }, start = 0.6, stop = 1.8, times = 2, life = 0.7, size = 0.16 },
  },
  nod = { { "check", from = { 0.36, 0.22 }, start = 0.3, stop = 1.4, size = 0.3 } },
  shake = { { "cross", from = { 0.38, 0.24 }, start = 0.25, stop = 1.35, size = 0.27 } },
  shock = { { "exclamation", from = { 0.38, 0.38 }, start = 0.28, stop = 1.45, size = 0.3 } },
  sleep = { { "z", from = { 0.2, 0.08 }, to = { 0.4, 0.34 }, stop = 2, times = 3, life = 1.1 } },
  think = { { "question", from = { 0.36, 0.22 }, start = 0.45, stop = 1.75, size = 0.28 } },
  thumbs_up = { { "sparkle", from = { 0.36, 0.2 }, start = 0.42, stop = 1.3 } },
}

---What takes their place for a figure whose face and fingers cannot move.
---@type table<string, limber.FloatOptions[]>
local MIMED = {
  cheer = {
    { "star", from = { 0.4, 0.2 }, to = { 0.6, 0.4 }, start = 0.4, stop = 1.6, times = 2, life = 0.7 },
    { "star", from = { -0.4, 0.2 }, to = { -0.6, 0.4 }, start = 0.5, stop = 1.7, times = 2, life = 0.7 },
  },
  cry = {
    { "tear", from = { 0.22, 0 }, to = { 0.46, -0.26 }, start = 0.4, stop = 1.7, times = 4, life = 0.55, size = 0.16 },
    {
      "tear",
      from = { -0.22, 0 },
      to = { -0.46, -0.26 },
      start = 0.5,
      stop = 1.8,
      times = 4,
      life = 0.55,
      size = 0.16,
    },
  },
  facepalm = { { "dots", from = { 0.42, 0.2 }, start = 0.55, stop = 1.7, size = 0.3 } },
  laugh = {
    { "ha", from = { 0.44, 0.04 }, to = { 0.52, 0.26 }, start = 0.35, stop = 1.6, times = 2, life = 0.7, size = 0.28 },
    {
      "ha",
      from = { -0.44, 0.04 },
      to = { -0.52, 0.26 },
      start = 0.6,
      stop = 1.75,
      times = 2,
      life = 0.65,
      size = 0.24,
    },
  },
  point = { { "arrow", from = { -0.44, 0.14 }, to = { -0.62, 0.14 }, start = 0.4, stop = 1.4, size = 0.26 } },
  thumbs_up = { { "thumb", from = { -0.46, 0.16 }, start = 0.42, stop = 1.45, size = 0.32 } },
}

---The half width of the built-in character's head.
local HEAD = 0.27

---@class (exact) limber.EmoteSymbolOptions: limber.Strict
---@field at limber.Point The middle of the face.
---@field radius? number The half width of the head; 0.27 by default, as on the built-in character.
---@field size? number A factor on the size of the symbols; 1 by default.
---@field mimed? boolean Whether they must also say what a fixed face and fixed fingers cannot.

---The symbols that go with a stock emote, if any. Put the result in a shot.
---@param name string
---@param options limber.EmoteSymbolOptions
---@return limber.Thing[]
function symbols.for_emote(name, options)
  strict.fields("symbols.for_emote", options, { "at", "radius", "size", "mimed" })
  if not options.at then error("symbols.for_emote needs at", 2) end
  local at, radius, size = options.at, options.radius or HEAD, options.size or 1
  local rise = math.min(size, (size + radius / HEAD) / 2)

  ---Over the head a point goes by the head's width, and beyond it by the symbols' size.
  ---@param point number[]
  ---@return limber.Point
  local function place(point)
    local over = math.max(-HEAD, math.min(HEAD, point[1]))
    return { at[1] + over * radius / HEAD + (point[1] - over) * size, at[2] + point[2] * rise, at[3] + 0.1 * size }
  end

  local things = {}
  for _, usual in ipairs(options.mimed and MIMED[name] or WITH_EMOTE[name] or {}) do
    ---@type table<any, any>
    local own = {}
    for field, value in pairs(usual) do
      own[field] = value
    end
    own.from, own.to, own.size = place(own.from), own.to and place(own.to), (own.size or 0.2) * size
    for _, thing in ipairs(symbols.float(own)) do
      things[#things + 1] = thing
    end
  end
  return things
end

return symbols

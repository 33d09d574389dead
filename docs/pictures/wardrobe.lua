-- Twelve characters for the manual, made with options alone.

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"

local CAST = {
  {
    hair = "ponytail",
    headset = true,
    freckles = true,
    eyes = "lashes",
    outfit = "hoodie",
    colors = { hair = "#d9622b", top = "#43b581" },
  },
  {
    hair = "afro",
    glasses = "round",
    outfit = "sweater",
    colors = { glasses = "#ffd23f", skin = "#8a5636", hair = "#40303a", top = "#ff7a59", eyes = "#6b4028" },
  },
  {
    hair = "long",
    hat = "witch",
    outfit = "robe",
    eyes = "sharp",
    colors = { hair = "#e8e4f5", top = "#6a45b8", eyes = "#e0a020" },
  },
  {
    hair = "none",
    beard = "full",
    brows = "thick",
    eyes = "dot",
    outfit = "overalls",
    girth = 1.25,
    colors = { hair = "#8a4a24", top = "#ff6b5e" },
  },
  {
    hair = "mohawk",
    glasses = "shades",
    outfit = "jacket",
    brows = "fierce",
    colors = { hair = "#ff4d9e", top = "#4a4668", bottom = "#34408f" },
  },
  {
    hair = "braids",
    hat = "cowboy",
    neckwear = "scarf",
    outfit = "tee",
    colors = { skin = "#d9a070", hair = "#e8b84a", top = "#52c7f2" },
  },
  {
    hair = "parted",
    hat = "top_hat",
    beard = "moustache",
    neckwear = "bow_tie",
    outfit = "suit",
    colors = { hair = "#b8b4c4", top = "#4a4668", bottom = "#4a4668" },
  },
  {
    hair = "pigtails",
    wings = "fairy",
    outfit = "dress",
    eyes = "big",
    colors = { hair = "#ff9ec4", top = "#9be08a", eyes = "#a05bd8" },
  },
  {
    hair = "spiky",
    horns = "devil",
    wings = "bat",
    outfit = "tank",
    eyes = "narrow",
    colors = { skin = "#c9b8f0", hair = "#3a3550", top = "#d83a56" },
  },
  {
    hair = "locs",
    hat = "beanie",
    beard = "goatee",
    eyes = "sleepy",
    colors = { skin = "#a06a44", hair = "#4a3428", eyes = "#6b4028" },
  },
  {
    hair = "wavy",
    hat = "crown",
    outfit = "armor",
    cape = true,
    eyes = "lashes",
    colors = { hair = "#6b4028", top = "#b4bdd4", bottom = "#77809c", trim = "#ffd23f" },
  },
  {
    hair = "bowl",
    glasses = "square",
    neckwear = "tie",
    outfit = "tee",
    brows = "worried",
    colors = { hair = "#3a3550", top = "#f4f0ff", bottom = "#b5773f" },
  },
}

for index, options in ipairs(CAST) do
  local play = index % 2 == 0 and emotes.thumbs_up or emotes.wave
  shot { name = ("%02d"):format(index), cast_shadows = true, actor { figure = humanoid(options), play = play } }
end

-- A character maker. In the preview, each option is a menu, and Ctrl+S keeps your choices in this file.

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"
local wardrobe = require "limber.wardrobe"

local me = humanoid {
  hair = param("hair", "ponytail", { choices = wardrobe.hair }),
  eyes = param("eyes", "lashes", { choices = wardrobe.eyes }),
  brows = param("brows", "thin", { choices = wardrobe.brows }),
  beard = param("beard", "none", { choices = wardrobe.beard }),
  glasses = param("glasses", "round", { choices = wardrobe.glasses }),
  hat = param("hat", "none", { choices = wardrobe.hat }),
  ears = param("ears", "human", { choices = wardrobe.ears }),
  horns = param("horns", "none", { choices = wardrobe.horns }),
  outfit = param("outfit", "jacket", { choices = wardrobe.outfit }),
  neckwear = param("neckwear", "none", { choices = wardrobe.neckwear }),
  wings = param("wings", "none", { choices = wardrobe.wings }),
  tail = param("tail", "none", { choices = wardrobe.tail }),
  freckles = param("freckles", true),
  headset = param("headset", true),
  colors = {
    skin = param("skin", "#f2c29b"),
    hair = param("hair_color", "#c8452c"),
    eyes = param("eye_color", "#4cb85c"),
    top = param("top", "#43b581"),
    bottom = param("bottom", "#34408f"),
  },
}

shot { name = "me", cast_shadows = true, actor { figure = me, play = emotes.wave } }

-- The shapes that eyes and brows come in, as changes to the usual ones.

local strict = require "limber.strict"

local eyes = {}

---@class limber.EyeShape
---@field width number A factor.
---@field height number A factor.
---@field lid? number[] Where the upper lid rests, above the eye's middle, and how it slopes up toward the temple.
---@field has_lashes? boolean
---@field is_plain? boolean With no iris.

---@type table<string, limber.EyeShape>
eyes.shapes = strict.table("shape of eyes", {
  round = { width = 1, height = 1 },
  big = { width = 1.28, height = 1.14 },
  dot = { width = 0.56, height = 0.56, is_plain = true },
  lashes = { width = 1.06, height = 1.02, has_lashes = true },
  narrow = { width = 1.25, height = 0.58 },
  sharp = { width = 1.18, height = 0.9, lid = { 0.1, 0.3 }, has_lashes = true },
  sleepy = { width = 1.1, height = 0.95, lid = { 0.035, -0.06 } },
})

---@class limber.BrowShape
---@field weight number A factor.
---@field length number A factor.
---@field bow number A factor on its curve.
---@field slope number How much higher its outer end is than its middle.

---@type table<string, limber.BrowShape>
eyes.brows = strict.table("shape of brows", {
  arched = { weight = 1, length = 1, bow = 1, slope = 0 },
  thick = { weight = 2, length = 1.25, bow = 0.6, slope = 0 },
  thin = { weight = 0.55, length = 1.25, bow = 1.7, slope = 0 },
  flat = { weight = 1.2, length = 1.3, bow = 0, slope = 0.008 },
  fierce = { weight = 1.5, length = 1.25, bow = 0.2, slope = 0.055 },
  worried = { weight = 1, length = 1.1, bow = -0.5, slope = -0.04 },
  dots = { weight = 1.9, length = 0.2, bow = 0, slope = 0.004 },
  none = { weight = 0, length = 1, bow = 1, slope = 0 },
})

return eyes

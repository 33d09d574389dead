-- The ready-made characters. Each starts from Pip.

local strict = require "limber.strict"

---@type table<string, limber.HumanoidOptions>
return strict.table("preset", {
  pip = {
    legs = 1,
    arms = 1,
    torso = 1,
    head = 1,
    girth = 1,
    hair = "tuft",
    ears = "human",
    tail = "none",
    outfit = "hoodie",
    muzzle = false,
    blink = true,
    colors = {
      skin = "#ffd9b8",
      hair = "#2fc4b2",
      eyes = "#2a9db0",
      top = "#ffc233",
      bottom = "#4d7cf0",
      shoes = "#ff5d5d",
      trim = "#fffaf0",
    },
  },
  juno = {
    legs = 1.15,
    girth = 0.92,
    hair = "buns",
    outfit = "dress",
    colors = { skin = "#c98a5e", hair = "#8e5bd8", eyes = "#b5651d", top = "#ff7eb0", shoes = "#ffd23f" },
  },
  miso = {
    legs = 0.9,
    hair = "none",
    ears = "cat",
    tail = "cat",
    outfit = "tee",
    muzzle = true,
    colors = { skin = "#ffa94d", hair = "#e07b24", eyes = "#4cb85c", top = "#52c7f2", bottom = "#5a5fc4", shoes = "#f4f0ff" },
  },
  bruno = {
    legs = 0.8,
    arms = 1.08,
    torso = 1.12,
    girth = 1.25,
    hair = "none",
    ears = "bear",
    tail = "puff",
    outfit = "overalls",
    muzzle = true,
    colors = { skin = "#c4844f", eyes = "#8a5a2b", top = "#ff6b5e", bottom = "#43b581", shoes = "#ffd23f", trim = "#ffe9c9" },
  },
  clover = {
    head = 0.95,
    hair = "none",
    ears = "rabbit",
    tail = "puff",
    muzzle = true,
    colors = { skin = "#f6f0ff", eyes = "#e0508f", top = "#a98bff", bottom = "#ff9ec4", shoes = "#5fd6a8", trim = "#ffffff" },
  },
})

-- The names that each of `humanoid`'s options takes, in order, for the `choices` of a `param`.

---@param styles table<string, any>
---@return string[]
local function names(styles)
  local list = {}
  for name in pairs(styles) do
    list[#list + 1] = name
  end
  table.sort(list)
  return list
end

local eyes = require "limber.humanoid.eyes"

return {
  preset = names(require "limber.humanoid.presets"),
  hair = names(require "limber.humanoid.hairstyles"),
  eyes = names(eyes.shapes),
  brows = names(eyes.brows),
  beard = names(require("limber.humanoid.beards").styles),
  glasses = names(require("limber.humanoid.glasses").styles),
  hat = names(require("limber.humanoid.hats").styles),
  ears = names(require("limber.humanoid.head").ears),
  horns = names(require("limber.humanoid.horns").styles),
  outfit = names(require "limber.humanoid.outfits"),
  neckwear = names(require("limber.humanoid.chest").neckwear),
  wings = names(require("limber.humanoid.wings").styles),
  tail = names(require("limber.humanoid.body").tails),
}

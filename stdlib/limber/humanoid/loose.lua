-- What the character does not key: springy ears and tail, a cape, and the tears and confetti that emotes call for.

local effects = require "limber.effects"

local loose = {}

---Long ears flop; short ones only quiver.
local EAR_SPRINGS = {
  cat = { "ear_?", frequency = 5, damping = 0.35, limit = 25 },
  bear = { "ear_?", frequency = 6, damping = 0.4, limit = 15 },
  rabbit = { "ear_?", frequency = 3.2, damping = 0.35, limit = 35 },
}

---@param figure limber.SkeletonOptions
---@param character limber.Character
---@param skull limber.Skull
function loose.add(figure, character, skull)
  local springs = figure.springs or {}
  springs[#springs + 1] = EAR_SPRINGS[character.ears]
  if character.tail == "cat" then springs[#springs + 1] = { "tail", frequency = 5, damping = 0.45, limit = 30 } end

  ---@param side string
  ---@param x number
  local function tears(side, x)
    return effects.tears {
      name = "tears" .. side,
      on = "head",
      position = skull.center + skull.radius * { 0.72 * x, -0.08, 0.75 },
      velocity = { 0.6 * x, 0.7, 0.2 },
      bursts = { { "tear", 1 } },
    }
  end
  local wear = {
    tears("_L", 1),
    tears("_R", -1),
    effects.confetti {
      name = "confetti",
      position = { 0, 0.42 * character.legs + 0.45, -0.1 },
      area = { 0.7, 0, 0.2 },
      velocity = { 0, 4.3, 0 },
      vary = 0.3,
      spread = 48,
      life = 1.45,
      collide = false,
      bursts = { { "confetti", 56 } },
    },
  }
  if character.cape then wear[#wear + 1] = effects.cape { color = character.colors.cape } end
  figure.springs, figure.wear = springs, wear
end

return loose

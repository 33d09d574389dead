-- The smallest complete script: a character, an emote, a shot.

local emotes = require "limber.emotes"
local humanoid = require "limber.humanoid"

shot { actor { figure = humanoid {}, play = emotes.wave } }

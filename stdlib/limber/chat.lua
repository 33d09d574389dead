-- The stock emotes as chat needs them: cropped to the face and the hands that matter, and all held action.
-- Each is a loop that starts on its strongest pose, since a platform shows the first frame as the still.

local feelings = require "limber.chat.feelings"
local gestures = require "limber.chat.gestures"
local moves = require "limber.chat.moves"
local streams = require "limber.chat.streams"

---The same names as in `limber.emotes`.
---@type table<string, limber.Clip>
local chat = {}

for _, group in ipairs { feelings, gestures, moves, streams } do
  for name, emote in pairs(group) do
    chat[name] = emote
  end
end

return chat

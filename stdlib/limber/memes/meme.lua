-- What the memes have in common.

local staging = require "limber.staging"

---@class (exact) limber.MemeOptions: limber.Strict
---@field seconds number
---@field face string|[number, string][] For a subject that has expressions.
---@field poses? limber.PoseKey[] For a subject that can act.
---@field poster? number
---@field stage fun(subject: limber.Subject, seconds: number): limber.Stage

---A loop that shows the stage's square, and keeps its subject alive.
---@param options limber.MemeOptions
---@return limber.Clip
return function(options)
  return clip {
    duration = options.seconds,
    loop = true,
    poster = options.poster,
    stage = function(subject)
      local stage = options.stage(subject, options.seconds)
      stage.play = staging.alive(subject, options.seconds, options.face, options.poses)
      stage.show, stage.chat = staging.SQUARE, true
      return stage
    end,
  }
end

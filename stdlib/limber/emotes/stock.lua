-- What the stock emotes have in common.

---Loose parts arrive late, which is what makes poses flow into each other.
local OVERLAP = { head = 0.04, wrist_LR = 0.05, ear_LR = 0.09, tail = 0.1 }

---@class (exact) limber.StockEmote: limber.EmoteOptions
---@field face [number, string][] Expressions, each with the time by which it has arrived.

---Keys for `whole_body` are played only by a picture with no limbs, which has a joint of that name under its middle.
---
---An emote whose poses join smoothly, whose hands stay out of its head, and that skips what a figure lacks.
---@param options limber.StockEmote
---@return limber.Clip
return function(options)
  local poses, face = options.poses or {}, options.face
  ---@type table<string, any>
  local all = { optional = true, avoid = true, cartoon = true, lag = OVERLAP }
  for name, value in pairs(options) do
    all[name] = value
  end
  all.face, all.tracks = nil, { face = { fade = 0.07, table.unpack(face) } }
  all.poses = { interpolate = "bezier", closed = options.loop, table.unpack(poses) }
  return emote(all)
end

-- Wings, on springs behind the shoulders. Numbers are the left wing's, in meters from its root: x out and y up.

local body = require "limber.humanoid.body"
local strict = require "limber.strict"
local surface = require "limber.humanoid.surface"

local wings = {}

---@param wing limber.Surface
---@param x number
---@param points number[][] Control points; the third number of each is its depth.
---@param width fun(share: number): number
---@param depth number
local function blade(wing, x, points, width, depth)
  local curve = surface.curve(points)
  wing:tube {
    path = function(share)
      local out, up, back = curve(share)
      return out * x, up, back
    end,
    width = width,
    depth = depth,
    facing = function() return 0, 0, 1 end,
    rings = 16,
    sides = 10,
  }
end

---A width that grows toward a round end.
---@param width number
---@return fun(share: number): number
local function petal(width)
  return function(share) return width * (0.3 + 0.9 * share) * math.sqrt(1.0001 - share ^ 4) end
end

---@type table<string, { color: limber.Color, make: fun(wing: limber.Surface, x: number) }|false>
wings.styles = strict.table("kind of wings", {
  none = false,
  angel = {
    color = "#ffffff",
    make = function(wing, x)
      for index, tip in ipairs { { 0.56, 0.24 }, { 0.55, 0.09 }, { 0.47, -0.04 }, { 0.36, -0.13 }, { 0.22, -0.17 } } do
        local back = -0.012 * index
        blade(
          wing,
          x,
          { { 0, 0, back }, { 0.5 * tip[1], 0.1 + 0.1 * tip[2], back }, { tip[1], tip[2], back } },
          petal(0.08),
          0.22
        )
      end
    end,
  },
  bat = {
    color = "#6a45b8",
    make = function(wing, x)
      local wrist, tips =
        { 0.3, 0.22, 0 }, { { 0.62, 0.06, 0 }, { 0.44, -0.11, 0 }, { 0.24, -0.15, 0 }, { 0, -0.04, 0 } }
      local function rib(share) return 0.018 * (1.001 - share ^ 3) end
      blade(wing, x, { { 0, 0, 0 }, { 0.15, 0.04, 0 }, wrist, { 0.31, 0.29, 0 } }, rib, 1)
      for index = 1, #tips - 1 do
        local from, to = vec3(tips[index]), vec3(tips[index + 1])
        blade(wing, x, { wrist, from }, rib, 1)
        local scallop = surface.curve { from, from:lerp(to, 0.5):lerp(wrist, 0.3), to }
        -- The membrane is a flat lens, closed so that its edge has a line.
        wing:grid(4, 8, false, function(row)
          return function(share)
            local edge = vec3(wrist):lerp({ scallop(x > 0 and 1 - share or share) }, ({ 0, 0.9, 1, 0.9, 0 })[row + 1])
            return edge[1] * x, edge[2], ({ 0.004, 0.004, 0, -0.004, -0.004 })[row + 1]
          end
        end)
      end
    end,
  },
  fairy = {
    color = "#a8ecff",
    make = function(wing, x)
      blade(wing, x, { { 0, 0, 0 }, { 0.3, 0.06, 0 }, { 0.56, 0.27, 0 } }, petal(0.15), 0.07)
      blade(wing, x, { { 0, -0.02, -0.02 }, { 0.2, -0.05, -0.02 }, { 0.38, -0.22, -0.02 } }, petal(0.11), 0.07)
    end,
  },
})

---@param figure limber.SkeletonOptions
---@param character limber.Character
function wings.add(figure, character)
  local style = wings.styles[character.wings]
  if not style then return end
  body.both(function(side, x)
    local wing = surface.new()
    style.make(wing, x)
    figure[#figure + 1] = {
      "wing" .. side,
      parent = "chest",
      -- Over a cape they stand behind it, and lean with it.
      offset = { 0.03 * x, 0, -0.125 * character.girth - (character.cape and 0.07 or 0) },
      rotation = { character.cape and 22 or 0, 20 * x, 0 },
      shape = wing:mesh { name = "wings", color = character.colors.wings or style.color },
    }
  end)
  figure.springs = figure.springs or {}
  table.insert(figure.springs, { "wing_?", frequency = 4, damping = 0.4, limit = 14 })
end

return wings

-- One shot with any number of things in it, or of any length. Each parameter is 0 unless it is being measured.

local trail_seconds, emitters, props = param("trail", 0), param("emitters", 0), param("props", 0)
local joints, mascots, layers, keys = param("joints", 0), param("mascots", 0), param("layers", 0), param("next", 0)

---@type any[]
local things = {}

---@param index integer
---@return number[]
local function on_grid(index) return { index % 50, math.floor(index / 50), 0 } end

if trail_seconds > 0 then
  local function wander(t) return { math.sin(t), math.cos(1.3 * t), 0 } end
  things[#things + 1] = prop { name = "ball", shape = sphere { radius = 0.1 }, position = wander }
  things[#things + 1] = trail { "ball" }
end

for index = 1, emitters do
  things[#things + 1] = particles { rate = 2, position = on_grid(index) }
end

for index = 1, props do
  things[#things + 1] = prop { shape = box { size = 0.5 }, position = on_grid(index) }
end

if joints > 0 then
  local chain, tracks = { { "j1" } }, {}
  for index = 2, joints do
    chain[index] = { "j" .. index, parent = "j" .. index - 1, offset = { 0, 0.1, 0 } }
    tracks["j" .. index] = { rz = { { 0, 0 }, { 1, 90 / joints } } }
  end
  things[#things + 1] = actor { figure = skeleton(chain), play = clip { tracks = tracks } }
end

for index = 1, mascots do
  things[#things + 1] = actor { figure = require "limber.humanoid" {}, position = on_grid(index) }
end

if layers > 0 then
  local groups = {}
  for index = 1, layers do
    local center = on_grid(index)
    groups[index] = ("<g id='g%d'><circle cx='%d' cy='%d' r='1'/></g>"):format(index, center[1], center[2])
  end
  local svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 50 50'>" .. table.concat(groups) .. "</svg>"
  things[#things + 1] = actor { figure = drawing { svg = svg } }
end

local queue = {}
for index = 1, keys do
  queue["key" .. index] = true
end
for _ = 1, keys do
  queue[next(queue)] = nil
end

shot { duration = math.max(1, trail_seconds), things }

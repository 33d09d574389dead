-- A long chain with cone limits, solved both ways.

local joints = { melt = true }
for index = 1, 11 do
  local radius = 0.17 - 0.013 * index
  joints[index] = {
    "link" .. index,
    parent = index > 1 and "link" .. index - 1 or nil,
    offset = { 0, index > 1 and 0.17 or 0.16, 0 },
    limit = index < 11 and { cone = index == 1 and 14 or 38 } or nil,
    shape = index < 11
        and capsule { radius = { radius, radius - 0.013 }, color = mix("#a66bff", "#ff8ac2", index / 10) }
      or nil,
  }
end
local tentacle = skeleton(joints)

local function reaching(solver, x)
  local function fly(t)
    local angle = 2 * math.pi * t / 3
    return { x + 0.6 * math.sin(angle), 1.3 + 0.2 * math.sin(2 * angle), 0.35 }
  end
  return {
    prop { name = solver .. " fly", shape = sphere { radius = 0.07, color = "#ffd23f", shine = 1 }, position = fly },
    actor {
      figure = tentacle,
      position = { x, 0, 0 },
      ik = { { from = "link1", to = "link11", target = solver .. " fly", pole = { x + 1, 2, -2 }, solver = solver } },
    },
    text { solver, position = { x, 1.85, 0 } },
  }
end

shot {
  duration = 3,
  size = { 640, 480 },
  camera = { yaw = 14, pitch = 12 },
  ground { color = "#9fdcf0" },
  reaching("ccd", -0.9),
  reaching("jacobian", 0.9),
}

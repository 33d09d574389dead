-- Drawn props for memes and emotes. Each is a figure 1 m across, centered on its origin.

local strict = require "limber.strict"

local props = {}

---@alias limber.Prop "hand"|"petting_hand"|"pointing_hand"|"bat"|"glasses"|"flame"|"burst"|"cloud"|"crown"|"halo"|"cup"|"popcorn"|"kernel"|"sign"|"wall"|"flare"|"paper"|"ball"|"cap"

---SVG on a canvas of 100 by 100. Shapes have an outline unless they say otherwise.
---@type table<string, string>
local ART = strict.table("prop", {
  hand = [[
    <path fill="#fff" d="M36 92Q22 82 9 58Q6 47 16 47Q23 49 29 58L23 20Q24 9 33 13Q37 16 41 42L44 11Q52 2 58 11L59 42
      L68 17Q77 10 80 21L74 50L83 38Q93 35 92 46Q82 78 68 92Z"/>]],
  petting_hand = [[
    <path fill="#ffd2ae" d="M8 19Q24 14 40 21Q66 24 90 43Q97 52 87 54L90 58Q93 68 81 66Q82 77 69 72L48 60Q53 72 47 76
      Q39 78 33 65Q22 56 8 54Z"/>
    <rect fill="#74b8ff" x="4.5" y="15" width="11" height="43" rx="4"/>
    <path fill="none" stroke-width="3" d="M87 54Q74 43 61 39M81 66Q68 53 55 48M48 60L41 55"/>]],
  pointing_hand = [[
    <path fill="#fff" d="M12 36H52Q46 22 56 20Q66 24 76 36Q92 38 92 56Q92 80 66 80H50Q42 76 47 69Q38 65 44 59Q38 56 41 51H12Q3 44 12 36Z"/>
    <path fill="none" stroke-width="3" d="M41 51H56M44 59H58M47 69H60"/>]],
  bat = [[
    <path fill="#e3a457" d="M9 44Q12 43 13 47L38 46Q58 39 86 39A11 11 0 0 1 86 61Q58 61 38 54L13 53Q12 57 9 56Q4 50 9 44Z" stroke-width="6"/>
    <path stroke="none" fill="#d8483f" d="M15 47L33 46V54L15 53Z"/>
    <path stroke="#f8d9a0" stroke-width="3" fill="none" d="M60 46Q72 44 86 44"/>]],
  glasses = [[
    <path fill="#111" stroke="#fff" stroke-width="1.5" stroke-linejoin="miter" d="M2 40H98V45H92V53H88V58H83V62H64V58H59V53H55V45H45V53H41V58H36V62H17V58H12V53H8V45H2Z"/>
    <path fill="#fff" stroke="none" d="M15 45h4v4h-4zM19 49h4v4h-4zM23 53h4v4h-4zM23 45h4v4h-4zM27 49h4v4h-4zM31 53h4v4h-4z
      M61 45h4v4h-4zM65 49h4v4h-4zM69 53h4v4h-4zM69 45h4v4h-4zM73 49h4v4h-4zM77 53h4v4h-4z"/>]],
  flame = [[
    <path fill="#ff5722" stroke="#c62818" stroke-width="4" d="M54 3Q52 22 68 38Q74 34 74 25Q88 46 85 66C82 104 16 104 15 66Q15 52 25 41Q27 48 32 51Q30 20 54 3Z"/>
    <path fill="#ffa726" stroke="none" d="M50 30Q52 48 66 56Q74 66 72 76C66 100 30 98 28 76Q28 66 36 62Q39 44 50 30Z"/>
    <path fill="#fff176" stroke="none" d="M51 58Q64 72 62 82C58 96 40 96 39 82Q39 72 51 58Z"/>]],
  burst = [[
    <path fill="#ff5722" stroke-width="4" d="M50 3L59 23L78 9L76 31L97 33L83 49L96 68L74 69L74 92L56 79L44 97L36 77L14 86L22 65L3 53L21 43L12 22L35 25Z"/>
    <path fill="#ffb300" stroke="none" d="M50 20L56 35L70 28L67 42L82 49L67 56L69 73L55 66L46 81L41 65L25 68L32 55L19 44L35 41L33 28L44 34Z"/>
    <circle fill="#fff8d0" stroke="none" cx="50" cy="51" r="13"/>]],
  cloud = [[
    <path fill="#aab4cc" stroke-width="6" d="M22 70A15 15 0 0 1 20 41A20 20 0 0 1 54 30A16 16 0 0 1 79 42A14 14 0 0 1 79 70Z"/>
    <path fill="#8792b0" stroke="none" d="M8 59Q30 68 50 61Q72 68 92 58Q90 69 79 70H22Q11 70 8 59Z"/>]],
  crown = [[
    <path fill="#ffcf33" d="M17 78L8 32L32 50L50 19L68 50L92 32L83 78Q50 86 17 78Z"/>
    <g stroke="none"><circle fill="#ff3d6e" cx="50" cy="65" r="8"/><circle fill="#4db5ff" cx="28" cy="67" r="5"/>
    <circle fill="#4db5ff" cx="72" cy="67" r="5"/></g>]],
  halo = [[<path fill="#ffe45c" fill-rule="evenodd" stroke-width="6" d="M6 50A44 16 0 1 1 6 50.1ZM20 49A30 6 0 1 1 20 49.1Z"/>]],
  cup = [[
    <path fill="#fff" fill-rule="evenodd" d="M18 22H72V32C104 28 102 74 70 72Q66 90 45 90Q18 90 18 62ZM72 43V61C86 62 86 41 72 43Z"/>
    <path fill="#ff4d5e" stroke="none" d="M18 48H72V62Q72 66 71 68H19Q18 66 18 62Z"/>
    <ellipse fill="#8a4b2a" stroke="#fff" stroke-width="7" cx="45" cy="24" rx="23" ry="7"/>]],
  popcorn = [[
    <path fill="#fff1b8" d="M18 44A11 11 0 0 1 21 22A12 12 0 0 1 42 13A12 12 0 0 1 63 14A11 11 0 0 1 80 24A11 11 0 0 1 82 44Z"/>
    <path fill="none" stroke="#e8b93c" stroke-width="3" d="M30 30Q36 24 42 31M55 25Q62 21 66 29"/>
    <path fill="#fff" stroke-width="6" d="M15 42H85L75 95H25Z"/>
    <path fill="#f03040" stroke="none" d="M15 42H29L35 95H25ZM43 42H57L55 95H45ZM71 42H85L75 95H65Z"/>]],
  kernel = [[<path fill="#fff1b8" stroke-width="14" d="M30 72A19 19 0 0 1 28 35A21 21 0 0 1 69 30A20 20 0 0 1 70 70A21 21 0 0 1 30 72Z"/>]],
  sign = [[
    <path fill="#c98a4b" stroke-width="6" d="M45 50H55V96H45Z"/>
    <rect fill="#fffaf0" stroke-width="6" x="5" y="8" width="90" height="54" rx="5"/>]],
  wall = [[
    <path fill="#c8553d" stroke-width="3" d="M-2 30H102V70H-2Z"/>
    <path fill="none" stroke="#f3d9c4" stroke-width="2" stroke-linecap="butt" d="M0 43H100M0 56H100M20 31V43M50 31V43M80 31V43M5 43V56M35 43V56M65 43V56M95 43V56M20 56V70M50 56V70M80 56V70"/>]],
  flare = [[
    <g stroke="none"><path fill="#ff1f1f" d="M0 50Q40 46 42 38L50 16L58 38Q60 46 100 50Q60 54 58 62L50 84L42 62Q40 54 0 50Z"/>
    <circle fill="#ff1f1f" cx="50" cy="50" r="15"/><path fill="#fff" d="M20 50Q46 48 50 34Q54 48 80 50Q54 52 50 66Q46 52 20 50Z"/>
    <circle fill="#fff" cx="50" cy="50" r="7"/></g>]],
  paper = [[<path fill="#fff" stroke-width="12" d="M10 28H90V72H10Z"/>]],
  ball = [[
    <circle fill="#fff" cx="50" cy="50" r="43"/>
    <path fill="#2b1d3a" stroke="none" d="M50 32L68 45L61 66H39L32 45ZM36 9H64L50 19ZM88 31L93 57L81 43ZM12 31L7 57L19 43ZM19 80L41 92L33 78ZM81 80L59 92L67 78Z"/>]],
  cap = [[
    <path fill="#5f8f3e" stroke-width="6" d="M14 62L6 38Q50 8 94 38L86 62Z"/>
    <path fill="#33502a" stroke-width="6" d="M13 58H87Q90 76 50 78Q10 76 13 58Z"/>
    <path fill="#ffd84d" stroke="none" d="M50 28L54 37L64 38L56 44L59 54L50 48L41 54L44 44L36 38L46 37Z"/>]],
})

---@param name limber.Prop
---@return limber.Figure
function props.figure(name)
  local svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><g stroke="#2b1d3a" stroke-width="8"'
    .. ' stroke-linejoin="round" stroke-linecap="round" paint-order="stroke">%s</g></svg>'
  return drawing { svg = svg:format(ART[name]), origin = { 50, 50 }, rig = false }
end

---Words to lay over the `sign`, as options for `staging.prop`. They go 0.15 of its size above its middle.
---@param words string
---@return limber.TextOptions
function props.sign_words(words)
  local space = #words > 7 and words:find(" ", math.floor(#words / 3), true)
  local lines = space and words:sub(1, space - 1) .. "\n" .. words:sub(space + 1) or words
  return {
    lines,
    width = 0.82,
    size = space and 0.23 or 0.5,
    color = "#e8304f",
    outline = { color = "#e8304f", width = 0.15 },
  }
end

return props

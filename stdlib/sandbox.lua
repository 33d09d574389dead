-- Replaces the parts of Lua that could work beyond the limit, hide that it was reached, or run bytecode.

---@class limber.SandboxNatives
---@field spend fun(steps: number) Counts steps, and raises once the script is over a limit or no longer wanted.
---@field is_stopped fun(): boolean Whether `spend` would raise.
---@field note_line fun() Keeps the line being run, since Lua gives none when it runs out of memory.
---@field dry_run table<string, function> Makes a search where its steps count, before Lua makes it.
local natives = ...
local spend, is_stopped, note_line, dry_run = natives.spend, natives.is_stopped, natives.note_line, natives.dry_run

local G = _G --[[@as table<string, any>]]
local raw_load, raw_setmetatable, raw_randomseed, raw_xpcall = load, setmetatable, math.randomseed, xpcall
local find, match, gmatch, gsub, rep = string.find, string.match, string.gmatch, string.gsub, string.rep
local move, tointeger, type = table.move, math.tointeger, type

---Bytes that `string.rep` fills in one step.
local FILLED_PER_STEP = 16

---@param ... any
---@return any ...
local function checked(...)
  spend(0)
  return ...
end

---@type [table, string][]
local catchers = { { G, "pcall" }, { coroutine, "resume" }, { coroutine, "close" } }
for _, entry in ipairs(catchers) do
  local catch = entry[1][entry[2]]
  entry[1][entry[2]] = function(...) return checked(catch(...)) end
end

-- A handler runs inside the hook that raised, where no other hook could stop it.
G.xpcall = function(body, handler, ...)
  if type(handler) ~= "function" then error("bad argument #2 to 'xpcall' (function expected)", 2) end
  local function guarded(message)
    if is_stopped() then return message end
    return handler(message)
  end
  return checked(raw_xpcall(body, guarded, ...))
end

G.string.find = function(...)
  dry_run.find(...)
  return find(...)
end

G.string.match = function(...)
  dry_run.match(...)
  return match(...)
end

G.string.gsub = function(...)
  note_line()
  dry_run.gsub(...)
  return gsub(...)
end

G.string.gmatch = function(subject, pattern, init)
  local iterator = gmatch(subject, pattern, init)
  local dry_iterator = dry_run.gmatch(subject, pattern, init)
  return function()
    dry_iterator(subject, pattern)
    return iterator()
  end
end

G.string.rep = function(text, count, separator)
  -- Lua would copy nothing that many times.
  if text == "" and (separator == nil or separator == "") and tointeger(count or false) then return "" end
  note_line()
  local result = rep(text, count, separator)
  spend(#result / FILLED_PER_STEP)
  return result
end

G.table.move = function(source, first, last, ...)
  local from, to = tointeger(first or false), tointeger(last or false)
  -- As floats, which do not wrap round.
  if from and to then spend(to + 1.0 - from) end
  return move(source, first, last, ...)
end

G.string.dump = nil

G.load = function(chunk, name, _, ...) return raw_load(chunk, name, "t", ...) end

G.setmetatable = function(value, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("__gc is not available: a finalizer could run at any time, and cannot be stopped", 2)
  end
  return raw_setmetatable(value, metatable)
end

G.math.randomseed = function(seed, more) return raw_randomseed(seed or 0, more or 0) end
raw_randomseed(0, 0)

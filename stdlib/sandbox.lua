-- Replaces the parts of Lua that could hide a time-out, run bytecode, or differ from run to run.

---Notes the line being run, and raises once the script is out of time.
---@type fun()
local check = ...

local G = _G --[[@as table<string, any>]]
local raw_next, raw_sort, raw_load, raw_setmetatable = next, table.sort, load, setmetatable
local raw_pairs, raw_randomseed = pairs, math.randomseed

---@param ... any
---@return any ...
local function checked(...)
  check()
  return ...
end

---@type [table, string][]
local catchers = { { G, "pcall" }, { G, "xpcall" }, { coroutine, "resume" }, { coroutine, "close" } }
for _, entry in ipairs(catchers) do
  local catch = entry[1][entry[2]]
  entry[1][entry[2]] = function(...) return checked(catch(...)) end
end

-- No hook runs inside a pattern, so the line is noted first.
for _, name in ipairs { "find", "match", "gmatch", "gsub", "rep" } do
  local search = G.string[name]
  G.string[name] = function(...) return search(checked(...)) end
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

---@type table<string, integer>
local RANK = { number = 1, string = 2, boolean = 3 }

---@param a any
---@param b any
---@return boolean
local function key_before(a, b)
  local rank_a, rank_b = RANK[type(a)] or 4, RANK[type(b)] or 4
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a == 3 then return b and not a end
  return rank_a < 3 and a < b
end

---@param value table
---@return any[]
local function sorted_keys(value)
  local keys, count, in_order = {}, 0, true
  for key in raw_next, value do
    count = count + 1
    keys[count] = key
    in_order = in_order and key == count
  end
  if not in_order then raw_sort(keys, key_before) end
  return keys
end

G.pairs = function(value)
  local metatable = getmetatable(value)
  if type(metatable) == "table" and rawget(metatable, "__pairs") then return raw_pairs(value) end
  if type(value) ~= "table" then error("pairs expected a table, not " .. type(value), 2) end
  local keys, index = sorted_keys(value), 0
  return function()
    repeat
      index = index + 1
    until keys[index] == nil or rawget(value, keys[index]) ~= nil
    return keys[index], rawget(value, keys[index])
  end
end

---For each table being walked with `next`, the key that follows each key.
---@type table<table, table>
local successors = raw_setmetatable({}, { __mode = "k" })

G.next = function(value, key)
  local following
  if key == nil or not successors[value] then
    local keys = sorted_keys(value)
    successors[value], following = {}, keys[1]
    for index, each in ipairs(keys) do
      successors[value][each] = keys[index + 1]
    end
  end
  if key ~= nil then following = successors[value][key] end
  while following ~= nil and rawget(value, following) == nil do
    following = successors[value][following]
  end
  if following == nil then return nil end
  return following, rawget(value, following)
end

-- Stable: ties keep their order, which Lua's own sort leaves to chance.
G.table.sort = function(list, before)
  before = before or function(a, b) return a < b end
  local items, order = table.move(list, 1, #list, 1, {}), {}
  for index = 1, #list do
    order[index] = index
  end
  raw_sort(order, function(a, b) return before(items[a], items[b]) or a < b and not before(items[b], items[a]) end)
  for index, from in ipairs(order) do
    list[index] = items[from]
  end
end

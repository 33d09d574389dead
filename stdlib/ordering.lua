-- Gives `pairs`, `next` and `table.sort` an order that is the same on every run.

local G = _G --[[@as table<string, any>]]
local raw_next, raw_pairs, raw_sort, raw_move = next, pairs, table.sort, table.move
local raw_getmetatable, raw_setmetatable, raw_set = getmetatable, setmetatable, rawset
local rawget, rawequal, type = rawget, rawequal, type
local floor, tointeger = math.floor, math.tointeger

---@type table<string, integer>
local RANK = { number = 1, string = 2, boolean = 3 }
local WEAK_KEYS = { __mode = "k" }
---Up to this many keys, looking at them all is quicker than keeping a heap.
local FEW_KEYS = 8

---Tables and functions have no order of their own, so each is numbered when it is first compared.
---@type table<any, integer>
local serials = raw_setmetatable({}, WEAK_KEYS)
local last_serial = 0

---@param key any
---@return integer
local function serial(key)
  if not serials[key] then
    last_serial = last_serial + 1
    serials[key] = last_serial
  end
  return serials[key]
end

---@param a any
---@param b any
---@return boolean
local function key_before(a, b)
  local rank_a, rank_b = RANK[type(a)] or 4, RANK[type(b)] or 4
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a < 3 then return a < b end
  if rank_a == 3 then return b and not a end
  return serial(a) < serial(b)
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
  local metatable = raw_getmetatable(value)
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

---A binary heap of a table's keys, least first. It may also hold keys that have since been removed.
---@class limber.KeyHeap
---@field [integer] any
---@field room integer How many more keys it takes before starting afresh would be cheaper.

---The keys of a table that is being walked with `next`, in order, and the place of each.
---@class limber.KeyWalk
---@field keys any[]
---@field places table<any, integer>
---@field is_outdated? boolean

---@type table<table, limber.KeyHeap>
local heaps = raw_setmetatable({}, WEAK_KEYS)
---@type table<table, limber.KeyWalk>
local walks = raw_setmetatable({}, WEAK_KEYS)

---@param heap limber.KeyHeap
---@param key any
local function push(heap, key)
  local at = #heap + 1
  while at > 1 do
    local parent = floor(at / 2)
    if not key_before(key, heap[parent]) then break end
    heap[at] = heap[parent]
    at = parent
  end
  heap[at] = key
end

---@param heap limber.KeyHeap
local function pop(heap)
  local count = #heap - 1
  local key = heap[count + 1]
  heap[count + 1] = nil
  if count == 0 then return end
  local at = 1
  while 2 * at <= count do
    local child = 2 * at
    if child < count and key_before(heap[child + 1], heap[child]) then child = child + 1 end
    if not key_before(heap[child], key) then break end
    heap[at] = heap[child]
    at = child
  end
  heap[at] = key
end

---The metatable of a table that has a heap, which must hear of each new key. Scripts never see it.
local WATCHED = {}

---@param value any
---@return boolean
local function is_watched(value) return rawequal(raw_getmetatable(value), WATCHED) end

---@param value table
---@param key any
---@param item any
function WATCHED.__newindex(value, key, item)
  if key == nil or key ~= key then error(key == nil and "table index is nil" or "table index is NaN", 2) end
  if item == nil then return end
  raw_set(value, key, item)
  if walks[value] then walks[value].is_outdated = true end
  local heap = heaps[value]
  heap.room = heap.room - 1
  if heap.room < 0 then
    heaps[value] = nil
    raw_setmetatable(value, nil)
  else
    -- A table keeps the key 2.0 as 2.
    push(heap, type(key) == "number" and tointeger(key) or key)
  end
end

G.getmetatable = function(value)
  if is_watched(value) then return nil end
  return raw_getmetatable(value)
end

G.rawset = function(value, key, item)
  if not is_watched(value) then return raw_set(value, key, item) end
  value[key] = item
  return value
end

---@param value table
---@param count integer Its number of keys.
local function watch(value, count)
  ---@type limber.KeyHeap
  local heap = { room = count }
  for key in raw_next, value do
    push(heap, key)
  end
  heaps[value] = heap
  raw_setmetatable(value, WATCHED)
end

---@param value table
---@return any
local function least_key(value)
  if is_watched(value) then
    local heap = heaps[value]
    while heap[1] ~= nil and rawget(value, heap[1]) == nil do
      pop(heap)
    end
    if walks[value] and walks[value].is_outdated then walks[value] = nil end
    return heap[1]
  end
  walks[value] = nil
  ---@type any, integer
  local least, count = nil, 0
  for key in raw_next, value do
    count = count + 1
    if count == 1 or key_before(key, least) then least = key end
  end
  if count > FEW_KEYS and raw_getmetatable(value) == nil then watch(value, count) end
  return least
end

---@param value table
---@param current any The key that the walk has come to, which may just have been removed.
---@return limber.KeyWalk
local function start_walk(value, current)
  local keys = sorted_keys(value)
  ---@type table<any, integer>
  local places = { [current] = 0 }
  for place = 1, #keys do
    local key = keys[place]
    if key_before(key, current) then places[current] = place end
    places[key] = place
  end
  walks[value] = { keys = keys, places = places }
  return walks[value]
end

---@param value table
---@param key any
---@return any
local function key_after(value, key)
  local walk = walks[value]
  if not (walk and walk.places[key]) then walk = start_walk(value, key) end
  local keys, place = walk.keys, walk.places[key]
  repeat
    place = place + 1
  until keys[place] == nil or rawget(value, keys[place]) ~= nil
  return keys[place]
end

G.next = function(value, key)
  if type(value) ~= "table" then error("next expected a table, not " .. type(value), 2) end
  if key == nil then
    key = least_key(value)
  else
    key = key_after(value, key)
  end
  if key == nil then return nil end
  return key, rawget(value, key)
end

-- Stable: ties keep their order, which Lua's own sort leaves to chance.
G.table.sort = function(list, before)
  before = before or function(a, b) return a < b end
  local items, order = raw_move(list, 1, #list, 1, {}), {}
  for index = 1, #list do
    order[index] = index
  end
  raw_sort(order, function(a, b) return before(items[a], items[b]) or a < b and not before(items[b], items[a]) end)
  for index, from in ipairs(order) do
    list[index] = items[from]
  end
end

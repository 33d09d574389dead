//! `next` gives keys in order, however the table changes between calls.

use crate::support::{assert_says, error_of, printed};

#[test]
fn the_first_key_is_the_least_through_any_changes() {
    // A plain search through the candidates is the reference.
    let script = "local t, wrong = {}, 0
        for round = 1, 20000 do
          local key = math.random(60)
          local way = math.random(5)
          if way == 1 then t[key] = true
          elseif way == 2 then rawset(t, key + 0.0, false)
          elseif way == 3 then t[key] = nil
          elseif way == 4 and next(t) then t[next(t)] = nil
          elseif round % 97 == 0 then setmetatable(t, round % 2 == 0 and {} or nil) end
          local least
          for candidate = 60, 1, -1 do
            if t[candidate] ~= nil then least = candidate end
          end
          if tostring((next(t))) ~= tostring(least) then wrong = wrong + 1 end
        end
        print(wrong)";
    assert_eq!(printed(script), "0");
}

#[test]
fn a_walk_sees_each_key_once_while_they_are_removed() {
    for size in [5, 50] {
        let script = format!(
            "local t, seen = {{ [true] = 0, [false] = 0, z = 0 }}, {{}}
            for i = 1, {size} do t[2 * i], t[{{}}] = i, i end
            for _ in next, t do end
            t[1] = 0
            for key in next, t do
              t[key] = nil
              next(t)
              seen[#seen + 1] = type(key) == 'table' and '#' or tostring(key)
            end
            print(table.concat(seen, ' '), next(t))"
        );
        let evens: String = (1..=size).map(|half| format!(" {}", 2 * half)).collect();
        assert_eq!(printed(&script), format!("1{evens} z false true{}\tnil", " #".repeat(size)));
    }
}

#[test]
fn a_table_looks_the_same_after_next() {
    let filled = "local t = {} for i = 1, 100 do t[i] = i end next(t)";
    let script = format!("{filled} table.insert(t, 7) print(getmetatable(t), #t, t[101], t.x)");
    assert_eq!(printed(&script), "nil\t101\t7\tnil");
    assert_says(&error_of(&format!("{filled}\nt[nil] = 1")), &["main.lua:2:", "index is nil"]);
}

#[test]
fn a_large_table_can_be_used_as_a_queue() {
    // Looking at every key on every call would take ten times the steps that a script may.
    let script = "local t, sum = {}, 0
        for i = 1, 50000 do t[-i] = i end
        while next(t) do
          local key, value = next(t)
          t[key], sum = nil, sum + value
          if key < 0 then t[-key] = value end
        end
        print(sum)";
    assert_eq!(printed(script), (50_000u64 * 50_001).to_string());
}

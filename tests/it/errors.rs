//! Mistakes in scripts, the sandbox, and scripts that behave the same on every run.

use crate::support::*;

const BONE: &str = "local bone = skeleton { { 'shoulder' }, { 'elbow', parent = 'shoulder', offset = { 1, 0, 0 } } }\n";

#[test]
fn a_mistake_gives_its_own_line_deep_in_a_table() {
    let script = format!(
        "{BONE}local swing = clip {{
          tracks = {{
            shoulder = {{ rz = 3 }}, -- elbow = {{
            elbow = {{
              rz = {{
                {{ 0, 0 }},
                {{ 1, 5, ease = 'in_owt' }},
              }},
            }},
          }},
        }}"
    );
    assert_says(
        &error_of(&script),
        &["main.lua:8:", "clip.tracks.elbow.rz[2].ease", "did you mean 'in_out'", "{ 1, 5, ease = 'in_owt' },"],
    );
}

#[test]
fn misspelt_names_give_the_nearest() {
    let cases = [
        ("shot { durration = 1 }", "'duration'"),
        ("shot { actor { figure = bone, play = clip { tracks = { elbw = { rz = 1 } } } } }", "'elbow'"),
        ("clip { tracks = { elbow = { rotaton = { 0, 0, 0 } } } }", "'rotation'"),
        ("skeletn {}", "'skeleton'"),
        ("print(bonne)", "'bone'"),
        ("print(math.sinn(1))", "'sin'"),
        ("require 'limber.emote'", "'limber.emotes'"),
        ("print(require('limber.emotes').wav)", "'wave'"),
        ("require 'limber.humanoid' { leggs = 2 }", "'legs'"),
        ("require 'limber.humanoid' { preset = 'mizo' }", "'miso'"),
        ("shot { background = 'tomatoe' }", "'tomato'"),
        ("skeleton { { 'a' }, { 'b', parent = 'A' } }", "'a'"),
    ];
    for (script, guess) in cases {
        assert_says(&error_of(&format!("{BONE}{script}")), &["main.lua:2:", &format!("did you mean {guess}")]);
    }
}

#[test]
fn impossible_values_are_refused_with_their_place() {
    let cases = [
        ("skeleton { { 'a', offset = { 0 / 0, 0, 0 } } }", "NaN"),
        ("clip { tracks = { a = { rz = function(t) return math.sqrt(0.5 - t) end } } }", "NaN"),
        ("clip { tracks = { a = { rz = function() return math.random() end } } }", "two different values"),
        ("clip { tracks = { a = { rz = function(t) return t.x end } } }", "attempt to index"),
        ("skeleton { { 'a', parent = 'b' }, { 'b', parent = 'a' } }", "'a' is a child of 'b'"),
        ("clip { tracks = { a = { rz = { { 1, 0 }, { 1, 5 } } } } }", "both at time 1"),
        ("shot { actor { figure = bone }, nil, actor { figure = bone } }", "hole"),
        ("shot { actor { figure = bone, position = { 1, 2 } } }", "expected { x, y, z }, not a list of 2"),
        ("local loop = {}; loop[1] = loop; shot(loop)", "contain itself"),
        ("shot { actor { figure = bone, play = require('limber.emotes').wave } }", "not a humanoid"),
        ("shot { size = 100000 }", "16384"),
        ("local x = = 1", "unexpected symbol"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ];
    for (script, cause) in cases {
        assert_says(&error_of(&format!("{BONE}{script}")), &["main.lua:2:", cause]);
    }
}

#[test]
fn scripts_cannot_reach_the_system() {
    for script in [
        "io.open('x', 'w')",
        "os.execute('true')",
        "debug.getinfo(1)",
        "package.loadlib('x', 'y')",
        "dofile('x')",
        "loadfile('x')",
    ] {
        assert_says(&error_of(script), &["main.lua:1:", "not available"]);
    }
    assert_says(&error_of("string.dump(print)"), &["unknown"]);
    assert_says(&error_of("setmetatable({}, { __gc = print })"), &["__gc"]);
    assert_says(&printed("print(load('\\27Lua', 'x', 'b'))"), &["attempt to load a binary chunk"]);
}

#[test]
fn runaway_memory_ends_with_a_message() {
    assert_says(
        &error_of("\nlocal all, x = {}, ('x'):rep(1 << 20); for i = 1, 1e9 do all[i] = x .. i end"),
        &["main.lua:2:", "memory"],
    );
}

#[test]
fn tables_walk_and_sort_in_one_order() {
    assert_eq!(printed("local s = ''; for k in pairs { b = 1, a = 1, 7, c = 1 } do s = s .. k end; print(s)"), "1abc");
    assert_eq!(printed("local s = ''; for k in next, { z = 1, y = 1, x = 1 } do s = s .. k end; print(s)"), "xyz");
    let ties = "local t = {}; for i = 1, 200 do t[i] = i end; table.sort(t, function(a, b) return a % 2 < b % 2 end); print(t[1], t[100], t[101], t[200])";
    assert_eq!(printed(ties), "2\t200\t1\t199");
}

#[test]
fn noise_is_seeded_bounded_and_can_repeat() {
    let script =
        "local a, b = noise { seed = 1, period = 2, frequency = 3, amplitude = 5, octaves = 3 }, noise { seed = 2 }
        local most = 0; for i = 1, 2000 do most = math.max(most, math.abs(a(i / 1000))) end
        print(math.abs(a(0.3) - a(2.3)) < 1e-9, a(0.3) ~= b(0.3), most > 1 and most <= 5, b(0.7), math.random())";
    assert!(printed(script).starts_with("true\ttrue\ttrue"));
    assert_eq!(printed(script), printed(script));
}

#[test]
fn vectors_and_quaternions_compute() {
    let script = "local v = quat({ 0, 0, 1 }, 0):slerp(quat({ 0, 0, 1 }, 180), 0.5) * vec3(2, 0, 0) + vec3(1, 0, 0):cross { 0, 1, 0 } * 3
        print(('%.3f %.3f %.3f'):format(math.abs(v.x), v.y, v.z), vec3(3, 4, 0):length())";
    assert_eq!(printed(script), "0.000 2.000 3.000\t5.0");
}

#[test]
fn required_files_are_relative_to_the_script_that_names_them() {
    let folder = Folder::with_script("shot { name = require 'parts.name' }");
    folder.write("parts/name.lua", "return require 'word'");
    folder.write("parts/word.lua", "return 'found'");
    assert_says(&folder.ok(&["info", "main.lua"]), &["shot found"]);
    folder.write("parts/word.lua", "\nreturn require 'name'");
    assert_says(&folder.fails(&["info", "main.lua"]), &["word.lua:2:", "requires itself"]);
}

#[test]
fn parameters_are_set_from_the_command_line_and_checked() {
    let folder = Folder::with_script(
        "shot { prop { name = 'p', shape = sphere { radius = 1 }, position = { param('x', 1, { min = 0, max = 2 }), 0, 0 } } }",
    );
    assert_eq!(folder.sample(&["main.lua", "--set", "x=1.5"], &[0.0])[0].at("p").x, 1.5);
    assert_says(&folder.fails(&["info", "main.lua", "--set", "x=3"]), &["not from 0 to 2"]);
    assert_says(&folder.fails(&["info", "main.lua", "--set", "y=1"]), &["unknown parameter 'y'"]);
    assert_eq!(folder.run(&["info", "main.lua", "--size", "big"]).status.code(), Some(2));
}

#[test]
fn a_pasted_character_is_named_as_the_cause() {
    for (line, cause) in [
        ("local a\u{a0}= 1", "column 8 has a non-breaking space (U+00A0); type a plain space"),
        ("local a = “red”", "column 11 has a curly quote (U+201C); type \" in its place"),
        ("local a = 'red’", "column 15 has a curly quote (U+2019); type ' in its place"),
        ("local a = { \"b”, \"c” }", "column 15 has a curly quote (U+201D)"),
        ("local a = 'it’s' .. –1", "column 21 has a typographic dash (U+2013); type -"),
        ("local a\u{200b} = 1", "column 8 has an invisible character (U+200B); delete it"),
        ("local café = 1", "column 10 has 'é' (U+00E9)"),
        ("shot { style = 'flat\u{a0}' }", "it has a non-breaking space (U+00A0) in it; did you mean 'flat'?"),
    ] {
        assert_says(&error_of(&format!("-- “Fine” here\n{line}\nshot {{}}")), &["main.lua:2", cause]);
    }
    let unrelated = error_of("local a = \"it’s\" + + 1");
    assert!(unrelated.contains("near '+'") && !unrelated.contains("curly"), "{unrelated}");
}

#[test]
fn advice_can_be_followed() {
    let folder = Folder::with_script("import 'other.lua' shot {}");
    folder.write("other.lua", "shot { size = 8 }");
    assert_says(&folder.fails(&["info", "main.lua"]), &["use require"]);
    folder.write("pack/a.lua", "shot { size = 8 }");
    assert_says(&folder.fails(&["render", "pack"]), &["is a folder", "limber batch"]);
    folder.ok(&["batch", "pack"]);
    let still = ["render", "other.lua", "-o", "a.png", "--still", "--for", "signal"];
    assert_says(&folder.fails(&still[..5]), &["needs --for"]);
    folder.ok(&still);

    let emotes = ["sample", &project_file("examples/art/strut.bvh"), "--at", "0", "--emote", "wave,nod"];
    assert_says(&folder.fails(&emotes), &["pick one with --emote", "wave, nod"]);
    folder.ok(&[&emotes[..5], &["nod"]].concat());
}

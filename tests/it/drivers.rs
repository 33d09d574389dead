//! Drivers, and asking where a joint is.

use glam::DVec3;

use crate::support::*;

/// Three dials on a base, each with a hand 1 long along x.
const DIALS: &str = "local joints = { { 'base' } }
    for index, name in ipairs { 'a', 'b.1', 'c' } do
      joints[#joints + 1] = { name, parent = 'base', offset = { 0, 0, index } }
      joints[#joints + 1] = { 'hand_' .. name:sub(1, 1), parent = name, offset = { 1, 0, 0 } }
    end
    local dials = skeleton(joints)
    local function turning(channel, degrees) return clip { tracks = { a = { [channel] = { { 0, 0 }, { 1, degrees } } } } } end";

fn driven(actor: &str, times: &[f64]) -> Vec<Sample> {
    sample(&format!("{DIALS} shot {{ actor {{ name = 'm', figure = dials, {actor} }} }}"), times)
}

fn hand(degrees: f64, z: f64) -> DVec3 {
    DVec3::new(degrees.to_radians().cos(), degrees.to_radians().sin(), z)
}

#[test]
fn a_gear_counts_whole_turns_and_scrubs_in_any_order() {
    let times = [0.9, 0.1, 0.55, 1.0, 0.3];
    let gears = "play = turning('rz', 900), drive = {
        { 'c.rz', by = 'b.1.rz', map = function(angle) return angle * angle / 1000 end },
        { 'b.1.rz', by = 'm.a.rz', map = function(angle) return -angle / 3 end } }";
    for (sample, time) in driven(gears, &times).iter().zip(times) {
        assert_at(sample.at("m.hand_b"), hand(-300.0 * time, 2.0), 1e-3);
        assert_at(sample.at("m.hand_c"), hand(90.0 * time * time, 3.0), 1e-3);
    }
}

#[test]
fn a_turn_about_y_is_read_past_a_quarter_turn() {
    let times = [0.25, 0.5, 0.75, 1.0];
    let drive = "play = turning('ry', 360), drive = { { 'c.z', by = 'a.ry', map = { { 0, 0 }, { 360, 2 } } } }";
    for (sample, time) in driven(drive, &times).iter().zip(times) {
        assert_near(sample.at("m.c").z, 3.0 + 2.0 * time, 1e-3);
    }
}

#[test]
fn distance_speed_and_travel_are_measured_in_the_shot() {
    let script = format!(
        "{DIALS} shot {{ duration = 2,
           actor {{ name = 'm', figure = dials, drive = {{
             {{ 'a.y', by = {{ distance = {{ 'base', 'ball' }} }} }},
             {{ 'b.1.y', by = {{ speed = 'ball' }} }},
             {{ 'c.y', by = {{ travel = 'ball' }} }} }} }},
           prop {{ name = 'ball', shape = sphere {{ radius = 0.1 }},
             position = function(t) return {{ 3 * math.cos(t * t), 4, 3 * math.sin(t * t) }} end }} }}"
    );
    for (sample, time) in sample(&script, &[1.5, 0.5]).iter().zip([1.5, 0.5]) {
        assert_near(sample.at("m.a").y, 5.0, 1e-3);
        assert_near(sample.at("m.b.1").y, 6.0 * time, 0.02);
        assert_near(sample.at("m.c").y, 3.0 * time * time, 0.01);
    }
}

#[test]
fn a_driver_reads_the_pose_after_ik() {
    let drive = "drive = { { 'c.rz', by = 'a.rz', weight = 0.5 } },
        ik = { { from = 'a', to = 'hand_a', target = { 0, 1, 1 } } }";
    assert_at(driven(drive, &[0.0])[0].at("m.hand_c"), hand(45.0, 3.0), 2e-3);
}

#[test]
fn a_placement_drives_a_clip_and_is_driven() {
    let script = format!(
        "{DIALS} shot {{
           prop {{ name = 'ball', shape = sphere {{ radius = 0.1 }}, drive = {{ {{ 'y', by = 'm.a.rz', map = {{ {{ 0, 0 }}, {{ 90, 9 }} }} }} }} }},
           actor {{ name = 'm', figure = dials, play = turning('rz', 90), position = {{ {{ 0, {{ 4, 0, 0 }} }}, {{ 1, {{ 0, 0, 0 }} }} }},
             drive = {{ {{ 'time', by = 'x', map = function(x) return x / 4 end }} }} }} }}"
    );
    let sample = &sample(&script, &[0.25])[0];
    assert_at(sample.at("m.hand_a"), hand(67.5, 1.0) + DVec3::X * 3.0, 1e-3);
    assert_near(sample.at("ball").y, 6.75, 1e-3);
}

#[test]
fn rotations_and_positions_are_copied_by_weight() {
    let script = format!(
        "{DIALS} shot {{
           actor {{ name = 'm', figure = dials, drive = {{
             {{ 'a', by = 'other.a', weight = 0.5 }},
             {{ 'b.1', by = 'other.a', space = 'shot' }},
             {{ 'c.position', by = 'other.hand_a', weight = 0.25 }} }} }},
           actor {{ name = 'other', figure = dials, play = turning('rz', 60), rotation = {{ 0, 0, 30 }} }} }}"
    );
    let sample = &sample(&script, &[1.0])[0];
    assert_at(sample.at("m.hand_a"), hand(30.0, 1.0), 1e-4);
    assert_at(sample.at("m.hand_b"), hand(90.0, 2.0), 1e-4);
    assert_at(sample.at("m.c"), [0.0, 0.25, 2.5], 1e-4);
}

#[test]
fn twist_is_shared_evenly_and_moves_nothing_else() {
    let script = "local joints = { { 'j0' } }
        for index = 1, 3 do
          joints[#joints + 1] = { 'j' .. index, parent = 'j' .. index - 1, offset = { 1, 0, 0 } }
          joints[#joints + 1] = { 'mark' .. index, parent = 'j' .. index, offset = { 0, 1, 0 } }
        end
        shot { actor { name = 'm', figure = skeleton(joints),
          play = clip { tracks = { j3 = { rx = { { 0, 0 }, { 1, 270 } } } } },
          drive = { { twist = { 'j1', 'j2' }, by = 'j3' } } } }";
    let sample = &sample(script, &[1.0])[0];
    assert_at(sample.at("m.j3"), [3.0, 0.0, 0.0], 1e-4);
    for (mark, wanted) in [("m.mark1", [1.0, 0.0, 1.0]), ("m.mark2", [2.0, -1.0, 0.0]), ("m.mark3", [3.0, 0.0, -1.0])] {
        assert_at(sample.at(mark), wanted, 1e-4);
    }
}

#[test]
fn a_driven_crouch_keeps_the_feet_planted_and_a_driven_dial_deforms() {
    let script = "local hero = require 'limber.humanoid' {}
        local blob = mesh { vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, faces = { { 1, 2, 3 } },
          morphs = { tall = function(x, y, z) return { x, 3 * y, z } end } }
        shot {
          actor { name = 'm', figure = hero, drive = { { 'body.lift', by = 'time', map = { { 0, 0 }, { 1, -0.3 } } } } },
          prop { name = 'p', shape = blob, drive = { { 'morphs.tall', by = 'm.body.lift', map = { { -0.3, 0.5 }, { 0, 0 } } } } },
          duration = 1 }";
    let [before, after] = &sample(script, &[0.0, 1.0])[..] else { unreachable!() };
    assert_at(after.at("m.ankle_L"), before.at("m.ankle_L"), 1e-3);
    assert!(after.at("m.pelvis").y < 0.8 * before.at("m.pelvis").y);
    assert_near(after.bounds("p")[1].y, 2.0, 1e-3);
}

#[test]
fn what_is_driven_is_baked() {
    let folder = Folder::with_script(&format!(
        "{DIALS} shot {{ actor {{ name = 'm', figure = dials, play = turning('rz', 90),
           drive = {{ {{ 'c.rz', by = 'a.rz', map = function(angle) return -angle end }} }} }} }}"
    ));
    folder.ok(&["export", "main.lua", "-o", "baked.glb"]);
    let objects = &folder.sample(&["baked.glb"], &[0.4])[0].0;
    let joints = &objects.as_object().unwrap().values().next().unwrap()["joints"];
    assert_at(point(&joints["hand_c"]), hand(-36.0, 3.0), 1e-3);
}

#[test]
fn mistakes_in_drivers_are_named() {
    let error = |drive: &str| {
        error_of(&format!("{DIALS} shot {{ actor {{ name = 'm', figure = dials, drive = {{ {drive} }} }} }}"))
    };
    assert_says(&error("{ 'a.rz', by = 'c.rz' }, { 'c.rz', by = 'a.rz' }"), &["circular", "driver of 'a.rz'"]);
    assert_says(&error("{ 'a.rzz', by = 'c.rz' }"), &["main.lua:7", "did you mean 'rz'"]);
    assert_says(&error("{ 'a.rz', by = 'c' }"), &["'c' is not one number"]);
    assert_says(&error("{ 'a', by = 'c.rz' }"), &["a whole rotation cannot follow 'c.rz'"]);
    assert_says(&error("{ 'a.rz', by = 'c.rz', map = function(x) return x / x end }"), &["map", "NaN", "value 0"]);
    assert_says(&error("{ twist = { 'hand_a' }, by = 'a' }"), &["must lead up to 'a'"]);
}

#[test]
fn a_script_can_ask_where_a_joint_is() {
    let said = printed(&format!(
        "{DIALS} local turn = turning('rz', 90)
         local at = locate {{ 'hand_a', figure = dials, play = turn, time = 1 / 3 }}
         local path = locate {{ 'hand_a', figure = dials, play = turn }}
         print(('%.3f %.3f %.3f %.3f'):format(at.x, at.y, (at * 2).z, path(1).y))"
    ));
    assert_eq!(said, "0.866 0.500 2.000 1.000");
}

#[test]
fn three_angles_at_once_are_read_as_they_were_keyed() {
    let drive = "play = clip { tracks = { a = { rx = 20, ry = { { 0, 0 }, { 2, 180 } }, rz = 10 } } },
        drive = { { 'c.x', by = 'a.rx' }, { 'c.y', by = 'a.ry' }, { 'c.z', by = 'a.rz' } }";
    let times = [0.9, 1.0, 1.5, 2.0];
    for (sample, time) in driven(drive, &times).iter().zip(times) {
        assert_at(sample.at("m.c"), [20.0, 90.0 * time, 13.0], 0.05);
    }
}

//! Every IK solver, where its geometry gives no plane, no direction or no room.

use glam::DVec3;

use crate::support::*;

const SOLVERS: [&str; 3] = ["two_bone", "ccd", "jacobian"];
const CHAIN_SOLVERS: [&str; 2] = ["ccd", "jacobian"];
const AXES: [DVec3; 6] = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];

fn lua(point: DVec3) -> String {
    format!("{{ {}, {}, {} }}", point.x, point.y, point.z)
}

/// Solves a chain of some bones once for each case, which is an IK's fields. Returns the joints of each, having checked
/// that the root has stayed and the bones have their lengths. A NaN is printed as null, which is no point.
#[track_caller]
fn solve(bones: &[DVec3], solver: &str, cases: &[String]) -> Vec<Vec<DVec3>> {
    let mut script = "local chain = skeleton { { 'j0' }".to_owned();
    for (parent, &bone) in bones.iter().enumerate() {
        script += &format!(", {{ 'j{}', parent = 'j{parent}', offset = {} }}", parent + 1, lua(bone));
    }
    script += " }\nshot {\n";
    for (index, case) in cases.iter().enumerate() {
        let ik = format!("from = 'j0', to = 'j{}', solver = '{solver}', {case}", bones.len());
        script += &format!("actor {{ name = 'a{index}', figure = chain, ik = {{ {{ {ik} }} }} }},\n");
    }
    let sample = sample(&(script + "}"), &[0.0]).remove(0);
    let joints = |(index, case): (usize, &String)| {
        let joints: Vec<DVec3> = (0..=bones.len()).map(|joint| sample.at(&format!("a{index}.j{joint}"))).collect();
        assert_eq!(joints[0], DVec3::ZERO, "{solver}, {case}");
        for (ends, bone) in joints.windows(2).zip(bones) {
            let length = ends[0].distance(ends[1]);
            assert!((length - bone.length()).abs() < 1e-5, "{solver}, {case}: a bone of {bone} is {length} long");
        }
        joints
    };
    cases.iter().enumerate().map(joints).collect()
}

/// For each target, the tip is at the nearest point of the shell that the bones can reach.
#[track_caller]
fn assert_nearest(bones: &[DVec3], solver: &str, targets: &[DVec3], more: &str) {
    let lengths = || bones.iter().map(|bone| bone.length());
    let farthest: f64 = lengths().sum();
    let nearest = (2.0 * lengths().fold(0.0, f64::max) - farthest).max(0.0);
    let cases: Vec<String> = targets.iter().map(|&target| format!("target = {}, {more}", lua(target))).collect();
    // CCD closes slowly on a chain that is nearly folded flat.
    let tolerance = if solver == "ccd" { 5e-3 } else { 1e-3 };
    let mut misses = Vec::new();
    for ((joints, target), case) in solve(bones, solver, &cases).iter().zip(targets).zip(&cases) {
        let tip = joints[bones.len()];
        let reach = target.length().clamp(nearest, farthest);
        // From the root, every point of the inner sphere is as near.
        let miss = target.try_normalize().map_or((tip.length() - reach).abs(), |way| tip.distance(way * reach));
        if miss > tolerance {
            misses.push(format!("{case} misses by {miss:.4}"));
        }
    }
    assert!(misses.is_empty(), "{solver} on {bones:?}:\n{}", misses.join("\n"));
}

fn straight(lengths: &[f64]) -> Vec<DVec3> {
    lengths.iter().map(|length| DVec3::X * length).collect()
}

fn around(distance: f64) -> [DVec3; 6] {
    AXES.map(|axis| axis * distance)
}

/// Each solver, with a straight chain of 2 m that can fold onto its root.
fn even_chains() -> Vec<(&'static str, Vec<DVec3>)> {
    let long = CHAIN_SOLVERS.map(|solver| (solver, straight(&[0.5; 4])));
    SOLVERS.map(|solver| (solver, straight(&[1.0; 2]))).into_iter().chain(long).collect()
}

#[test]
fn a_target_at_the_root_folds_the_chain_onto_it() {
    for (solver, bones) in even_chains() {
        assert_nearest(&bones, solver, &[DVec3::ZERO, DVec3::X * 1e-7, DVec3::Y * 1e-7], "");
    }
}

#[test]
fn a_target_at_or_past_full_reach_straightens_the_chain_toward_it() {
    for (solver, bones) in even_chains() {
        assert_nearest(&bones, solver, &[around(2.0), around(2.001), around(1e6)].concat(), "");
    }
}

#[test]
fn a_target_on_the_line_of_a_straight_chain_is_reached_before_or_behind() {
    for axis in [DVec3::X, DVec3::NEG_Y, DVec3::Z] {
        for (solver, bones) in even_chains() {
            let bones: Vec<DVec3> = bones.iter().map(|bone| axis * bone.length()).collect();
            assert_nearest(&bones, solver, &[1.9, 1.5, 1.0, 0.5, -0.5, -1.0, -1.9].map(|along| axis * along), "");
        }
    }
}

#[test]
fn a_pole_that_gives_no_plane_does_not_stop_the_tip() {
    for (solver, bones) in even_chains() {
        for way in [DVec3::X, DVec3::Y] {
            // Behind the root, on it, before the target, on it and beyond it.
            for along in [-3.0, 0.0, 0.6, 1.2, 5.0] {
                assert_nearest(&bones, solver, &[way * 1.2], &format!("pole = {}", lua(way * along)));
            }
        }
    }
}

#[test]
fn unequal_bones_stop_at_the_ball_that_they_cannot_enter() {
    for solver in SOLVERS {
        for lengths in [[1.0, 0.5], [0.5, 1.0]] {
            let targets = [&[DVec3::ZERO][..], &around(0.2), &around(0.5)].concat();
            assert_nearest(&straight(&lengths), solver, &targets, "");
        }
    }
}

#[test]
fn a_limb_that_rests_fully_folded_opens() {
    for solver in SOLVERS {
        for lower in [1.0, 0.5] {
            let targets = [around(1.2), around(3.0)].concat();
            assert_nearest(&[DVec3::X, DVec3::NEG_X * lower], solver, &targets, "");
        }
    }
}

#[test]
fn a_bone_of_no_length_does_not_hinder_a_chain() {
    for solver in CHAIN_SOLVERS {
        for lengths in [[0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0]] {
            assert_nearest(&straight(&lengths), solver, &[around(1.2), around(3.0)].concat(), "");
        }
    }
}

#[test]
fn a_chain_of_one_bone_points_and_one_of_no_length_stays() {
    for solver in CHAIN_SOLVERS {
        for lengths in [&[1.0][..], &[1.0, 0.0], &[0.0, 1.0], &[0.0, 0.0]] {
            let targets = [&[DVec3::ZERO][..], &around(0.5), &around(3.0)].concat();
            assert_nearest(&straight(lengths), solver, &targets, "");
        }
    }
}

#[test]
fn two_bones_refuse_a_bone_of_no_length_or_a_hinge_along_them() {
    for (upper, lower, more, message) in [
        (0, 1, "", "need some length"),
        (1, 0, "", "need some length"),
        (1, 1, "hinge = { 1, 0, 0 }", "across the limb"),
        (1, 1, "bend = { -1, 0, 0 }", "across the limb"),
    ] {
        let script = format!(
            "local limb = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a', offset = {{ {upper}, 0, 0 }} }},
               {{ 'c', parent = 'b', offset = {{ {lower}, 0, 0 }} }} }}
             shot {{ actor {{ figure = limb,
               ik = {{ {{ from = 'a', to = 'c', target = {{ 0, 1, 0 }}, {more} }} }} }} }}"
        );
        assert_says(&error_of(&script), &["main.lua:4", message]);
    }
}

#[test]
fn joints_with_no_room_to_turn_leave_the_chain_as_it_is() {
    let locked = "target = { 0, 1, 0 }, limits = { j0 = { cone = 0 }, j1 = { hinge = { 0, 0, 1 }, min = 0, max = 0 } }";
    for solver in SOLVERS {
        assert_at(solve(&straight(&[1.0; 2]), solver, &[locked.to_owned()])[0][2], [2.0, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn a_chain_that_is_scaled_to_nothing_stays_a_point() {
    let kinds = SOLVERS.map(|solver| format!("from = 'a', to = 'c', solver = '{solver}'"));
    for kind in kinds.iter().map(String::as_str).chain(["from = 'a', look = 'b'"]) {
        for shrunk in ["scale = 0", "play = clip { tracks = { a = { scale = 0 } } }"] {
            let script = format!(
                "local limb = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a', offset = {{ 1, 0, 0 }} }},
                   {{ 'c', parent = 'b', offset = {{ 1, 0, 0 }} }} }}
                 shot {{ actor {{ name = 'x', figure = limb, {shrunk},
                   ik = {{ {{ {kind}, target = {{ 0, 1, 0 }} }} }} }} }}"
            );
            assert_at(sample(&script, &[0.0])[0].at("x.c"), DVec3::ZERO, 1e-4);
        }
    }
}

/// Where the x, y and z axes of an eye at the origin go. It sits on a neck of no length.
#[track_caller]
fn looking(fields: &str) -> [DVec3; 3] {
    let script = format!(
        "local head = skeleton {{ {{ 'neck' }}, {{ 'eye', parent = 'neck' }},
           {{ 'x', parent = 'eye', offset = {{ 1, 0, 0 }} }}, {{ 'y', parent = 'eye', offset = {{ 0, 1, 0 }} }},
           {{ 'z', parent = 'eye', offset = {{ 0, 0, 1 }} }} }}
         shot {{ actor {{ name = 'a', figure = head, ik = {{ {{ look = 'eye', {fields} }} }} }} }}"
    );
    let sample = &sample(&script, &[0.0])[0];
    let [x, y, z] = ["a.x", "a.y", "a.z"].map(|axis| sample.at(axis));
    assert_at(x.cross(y), z, 1e-5);
    assert_near(z.length(), 1.0, 1e-5);
    [x, y, z]
}

#[test]
fn a_look_faces_straight_up_down_ahead_and_behind() {
    for from in ["eye", "neck"] {
        for way in AXES {
            let [_, up, ahead] = looking(&format!("from = '{from}', target = {}", lua(way * 3.0)));
            assert!(ahead.distance(way) < 1e-3, "from {from}, toward {way}: {ahead}");
            if way.y == 0.0 {
                assert_at(up, DVec3::Y, 1e-3);
            }
        }
    }
}

#[test]
fn a_look_turns_its_forward_axis_even_if_that_is_up() {
    for (axis, forward) in [(0, DVec3::X), (1, DVec3::Y)] {
        for way in AXES {
            let ahead = looking(&format!("forward = {}, target = {}", lua(forward), lua(way * 3.0)))[axis];
            assert!(ahead.distance(way) < 1e-3, "forward {forward}, toward {way}: {ahead}");
        }
    }
}

#[test]
fn a_look_stays_at_rest_for_a_target_in_the_eye_or_right_behind_its_cone() {
    for fields in ["target = { 0, 0, 0 }", "target = { 3, 0, 0 }, cone = 0", "target = { 0, 0, -3 }, cone = 60"] {
        let [_, up, ahead] = looking(fields);
        assert_at(up, DVec3::Y, 1e-5);
        assert_at(ahead, DVec3::Z, 1e-5);
    }
}

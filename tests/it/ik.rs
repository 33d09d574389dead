//! Limbs and IK.

use glam::DVec3;

use crate::support::*;

/// Bones of 1 and 0.8 along x. `mark` sits beside the upper one and shows its twist.
const ARM: &str = "local arm = skeleton { { 'shoulder' }, { 'elbow', parent = 'shoulder', offset = { 1, 0, 0 } },
    { 'hand', parent = 'elbow', offset = { 0.8, 0, 0 } }, { 'mark', parent = 'shoulder', offset = { 0, 0, 1 } },
    { 'finger', parent = 'hand', offset = { 0.1, 0, 0 } } }";

fn reach(ik: &str, times: &[f64]) -> Vec<Sample> {
    sample(
        &format!(
            "{ARM} shot {{ actor {{ name = 'a', figure = arm, ik = {{ {{ from = 'shoulder', to = 'hand', {ik} }} }} }} }}"
        ),
        times,
    )
}

fn fold(sample: &Sample) -> f64 {
    (sample.at("a.elbow") - sample.at("a.shoulder"))
        .angle_between(sample.at("a.hand") - sample.at("a.elbow"))
        .to_degrees()
}

fn largest_step(samples: &[Sample], joint: &str) -> f64 {
    samples.windows(2).map(|pair| pair[0].at(joint).distance(pair[1].at(joint))).fold(0.0, f64::max)
}

fn leg(lower: f64, limb: &str, actor: &str) -> String {
    format!(
        "local leg = skeleton {{ {{ 'hip' }}, {{ 'knee', parent = 'hip', offset = {{ 0, -1, 0 }} }},
           {{ 'ankle', parent = 'knee', offset = {{ 0, -{lower}, 0 }} }}, {{ 'toe', parent = 'ankle', offset = {{ 0, 0, 0.3 }} }},
           limbs = {{ limb = {{ 'hip', 'knee', 'ankle', {limb} }} }} }}
         shot {{ actor {{ name = 'a', figure = leg, {actor} }} }}"
    )
}

#[test]
fn two_bones_match_the_law_of_cosines() {
    let up = &reach("target = { 1.2, 0.6, 0 }, pole = { 0, 5, 0 }", &[0.0])[0];
    assert_at(up.at("a.elbow"), [0.45467, 0.89066, 0.0], 1e-5);
    assert_at(up.at("a.hand"), [1.2, 0.6, 0.0], 1e-5);
    assert_near(fold(up), 84.261, 1e-3);
    let elbow = reach("target = { 1.2, 0.6, 0 }, pole = { 0, -5, 0 }", &[0.0])[0].at("a.elbow");
    assert_near(elbow.y.atan2(elbow.x).to_degrees(), -9.826, 1e-3);
}

#[test]
fn softening_bounds_the_angle_steps_near_full_reach() {
    let largest = |soften| {
        let samples = reach(
            &format!("target = {{ {{ 0, {{ 1.62, 0, 0 }} }}, {{ 1, {{ 1.98, 0, 0 }} }} }}, soften = {soften}"),
            &times(1.0, 200.0),
        );
        samples.windows(2).map(|pair| (fold(&pair[0]) - fold(&pair[1])).abs()).fold(0.0, f64::max)
    };
    assert!(largest("true") < 0.5, "{}", largest("true"));
    assert!(largest("false") > 2.0);
}

#[test]
fn a_target_through_the_pole_or_the_root_makes_no_twist() {
    let sweeps = [
        "{ { 0, { 0.8, 1.2, 0 } }, { 1, { -0.8, 1.2, 0 } } }",
        "{ { 0, { 0.8, 1.2, 0.02 } }, { 1, { -0.8, 1.2, 0.02 } } }",
        "{ { 0, { 1, 0, 0 } }, { 1, { -1, 0, 0 } } }",
    ];
    for sweep in sweeps {
        let samples = reach(&format!("target = {sweep}, pole = {{ 0, 5, 0 }}"), &times(1.0, 240.0));
        assert!(largest_step(&samples, "a.mark") < 0.1, "{sweep}");
        assert!(largest_step(&samples, "a.elbow") < 0.4, "{sweep}: {}", largest_step(&samples, "a.elbow"));
        assert!(samples.iter().all(|sample| sample.at("a.mark").dot(samples[0].at("a.mark")) > 0.8), "{sweep}");
        assert_near(samples[240].at("a.hand").x, if sweep.contains("0.8") { -0.8 } else { -1.0 }, 1e-4);
    }
}

#[test]
fn a_straight_leg_bends_about_its_declared_hinge() {
    let knee =
        |limb| sample(&leg(1.0, limb, "ik = { { limb = 'limb', target = { 0, -1.2, 0 } } }"), &[0.0])[0].at("a.knee");
    assert_at(knee("hinge = { 1, 0, 0 }"), [0.0, -0.6, 0.8], 1e-5);
    assert_at(knee("hinge = { 0, 0, 1 }"), [-0.8, -0.6, 0.0], 1e-5);
    assert_at(knee("bend = { 0, 0, -1 }"), [0.0, -0.6, -0.8], 1e-5);
}

#[test]
fn an_unreachable_target_is_pointed_at() {
    for solver in ["two_bone", "ccd", "jacobian"] {
        let sample = &reach(&format!("target = {{ 3, 0, 4 }}, solver = '{solver}'"), &[0.0])[0];
        assert_at(sample.at("a.elbow"), [0.6, 0.0, 0.8], 1e-3);
        assert_at(sample.at("a.hand"), [1.08, 0.0, 1.44], 1e-3);
    }
}

#[test]
fn stretch_folds_a_limb_along_its_line() {
    let play = "play = clip { tracks = { limb = { stretch = { { 0, 0 }, { 1, 1 } } } } }";
    let (stretches, spans) = ([0.0, 0.4, 0.8, 1.0], [0.0, 1.17557, 1.90211, 2.0]);
    let [equal, unequal] = [1.0, 0.5].map(|lower| sample(&leg(lower, "bend = { 0, 0, 1 }", play), &stretches));
    for index in 0..4 {
        let thigh = (90.0f64 * (1.0 - stretches[index])).to_radians();
        assert_at(equal[index].at("a.ankle"), [0.0, -spans[index], 0.0], 1e-5);
        assert_at(equal[index].at("a.knee"), [0.0, -thigh.cos(), thigh.sin()], 1e-5);
        let (knee, ankle) = (unequal[index].at("a.knee"), unequal[index].at("a.ankle"));
        assert_near(ankle.with_y(0.0).length(), 0.0, 1e-5);
        assert_near(knee.angle_between(ankle - knee), 2.0 * thigh, 2e-3);
    }
}

#[test]
fn a_bent_rest_pose_gives_the_plane_and_an_elbow_folds_the_other_way() {
    let script = "local leg = skeleton { { 'a' }, { 'b', parent = 'a', offset = { 0.6, -0.8, 0 } }, { 'c', parent = 'b', offset = { -0.6, -0.8, 0 } },
          limbs = { limb = { 'a', 'b', 'c' } } }
        shot { actor { name = 'x', figure = leg, play = clip { tracks = { limb = { stretch = 0 } } } },
          actor { name = 'pip', figure = require 'limber.humanoid' {}, play = emote { tracks = { arm_L = { rz = 0, stretch = 0.5 } } } } }";
    let sample = &sample(script, &[0.0])[0];
    assert_at(sample.at("x.b"), [1.0, 0.0, 0.0], 1e-5);
    assert_at(
        (sample.at("pip.elbow_L") - sample.at("pip.shoulder_L")).normalize(),
        DVec3::new(0.0, -1.0, -1.0).normalize(),
        1e-5,
    );
}

#[test]
fn reach_lengthens_the_limb_and_not_its_end() {
    let sample = &sample(&leg(1.0, "", "play = clip { tracks = { limb = { reach = 1.5 } } }"), &[0.0])[0];
    assert_at(sample.at("a.toe"), [0.0, -3.0, 0.3], 1e-5);
}

#[test]
fn weight_blends_angles_and_the_end_turns_by_itself() {
    let half = &reach("target = { 0, 5, 0 }, weight = 0.5", &[0.0])[0];
    assert_at(half.at("a.hand"), DVec3::new(1.0, 1.0, 0.0).normalize() * 1.8, 1e-4);
    let turned = &reach("target = { 1.2, 0.6, 0 }, rotation = { 0, 0, 90 }", &[0.0])[0];
    assert_at(turned.at("a.finger"), [1.2, 0.7, 0.0], 1e-5);
}

#[test]
fn a_frozen_foot_stays_while_the_body_moves() {
    let actor = "position = { { 0, { 0, 0, 0 } }, { 1, { 0.3, -0.6, 0.4 } } }, ry = { { 0, 0 }, { 1, 40 } }, ik = { { limb = 'limb', freeze = true, start = 0.5 } }";
    let at = sample(&leg(1.0, "", actor), &[0.25, 0.5, 0.75, 1.0]);
    assert!(at[0].at("a.toe").distance(at[1].at("a.toe")) > 0.1);
    for joint in ["a.ankle", "a.toe"] {
        at[2..].iter().for_each(|later| assert_at(later.at(joint), at[1].at(joint), 1e-5));
    }
}

#[test]
fn long_chains_follow_a_target_smoothly_within_their_limits() {
    for solver in ["ccd", "jacobian"] {
        let script = format!(
            "local joints = {{}}
             for i = 1, 9 do
               joints[i] = {{ 'j' .. i, parent = i > 1 and 'j' .. i - 1 or nil, offset = {{ 0, i > 1 and 0.25 or 0, 0 }}, limit = i < 9 and {{ cone = 35 }} or nil }}
             end
             shot {{ actor {{ name = 'a', figure = skeleton(joints), ik = {{ {{ from = 'j1', to = 'j9', solver = '{solver}', pole = {{ 0, 1, -3 }},
               target = {{ {{ 0, {{ -0.9, 1.3, 0.3 }} }}, {{ 1, {{ 0.9, 1.3, 0.3 }} }} }} }} }} }} }}"
        );
        let samples = sample(&script, &times(1.0, 100.0));
        for (sample, time) in samples.iter().zip(times(1.0, 100.0)) {
            assert_at(sample.at("a.j9"), [1.8 * time - 0.9, 1.3, 0.3], 2e-3);
            let bones: Vec<DVec3> =
                (1..9).map(|i| sample.at(&format!("a.j{}", i + 1)) - sample.at(&format!("a.j{i}"))).collect();
            assert!(bones.windows(2).all(|pair| pair[0].angle_between(pair[1]).to_degrees() < 35.01), "{solver}");
            bones.iter().for_each(|bone| assert_near(bone.length(), 0.25, 1e-5));
        }
        assert!(largest_step(&samples, "a.j5") < 0.06, "{solver}: {}", largest_step(&samples, "a.j5"));
    }
}

#[test]
fn a_hinge_limit_holds_in_every_solver() {
    for solver in ["two_bone", "ccd", "jacobian"] {
        let ik = format!(
            "target = {{ 0.3, 0.3, 0 }}, solver = '{solver}', limits = {{ elbow = {{ hinge = {{ 0, 0, -1 }}, min = 0, max = 60 }} }}"
        );
        assert_near(fold(&reach(&ik, &[0.0])[0]), 60.0, 0.01);
    }
}

#[test]
fn a_joint_looks_at_its_target_within_its_cone() {
    let look = |cone| {
        let ik = format!("{{ look = 'shoulder', target = {{ 5, 0, 0 }}, cone = {cone} }}");
        sample(&format!("{ARM} shot {{ actor {{ name = 'a', figure = arm, ik = {{ {ik} }} }} }}"), &[0.0])[0]
            .at("a.mark")
    };
    assert_at(look(180), [1.0, 0.0, 0.0], 1e-5);
    assert_at(look(30), [0.5, 0.0, 0.75f64.sqrt()], 1e-5);
}

#[test]
fn targets_name_other_things_in_any_order_but_not_in_a_circle() {
    let script = |second: &str| {
        format!(
            "{ARM} shot {{ actor {{ name = 'left', figure = arm, ik = {{ {{ from = 'shoulder', to = 'hand', target = 'right.hand', offset = {{ 0, 0.1, 0 }} }} }} }},
               actor {{ name = 'right', figure = arm, position = {{ 0, 1, 0 }}, ik = {{ {{ from = 'shoulder', to = 'hand', target = {second} }} }} }} }}"
        )
    };
    assert_at(sample(&script("{ 1, 0.5, 0.3 }"), &[0.0])[0].at("left.hand"), [1.0, 0.6, 0.3], 1e-5);
    assert_says(&error_of(&script("'left.hand'")), &["circular", "left.hand", "right.hand"]);
}

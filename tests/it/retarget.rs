//! One humanoid's motion on another.

use std::ops::Range;

use glam::{DQuat, DVec3};
use serde_json::Value;

use crate::gltf_support::corpus;
use crate::support::{Folder, assert_at, assert_near, assert_says, times};

const SIDES: [&str; 2] = ["_L", "_R"];

/// The joints of a shot's only actor by role, at 120 Hz.
struct Track {
    samples: Vec<Value>,
    roles: Value,
}

impl Track {
    fn of(folder: &Folder, arguments: &[&str], start: f64, duration: f64) -> Self {
        let info = folder.json(&[&["info", "--json"], arguments].concat());
        let roles = info.get("roles").unwrap_or(&info["shots"][0]["actors"][0]["roles"]).clone();
        let samples =
            folder.sample(arguments, &times(duration, 120.0).iter().map(|time| start + time).collect::<Vec<_>>());
        Self {
            samples: samples
                .iter()
                .map(|sample| sample.0.as_object().unwrap().values().next().unwrap().clone())
                .collect(),
            roles,
        }
    }

    fn at(&self, frame: usize, role: &str, side: &str) -> DVec3 {
        crate::support::point(&self.samples[frame]["joints"][self.roles[format!("{role}{side}")].as_str().unwrap()])
    }

    fn leg(&self) -> f64 {
        self.at(0, "knee", "_L").distance(self.at(0, "hip", "_L"))
            + self.at(0, "knee", "_L").distance(self.at(0, "ankle", "_L"))
    }

    /// From heel strike, when the ankle is furthest ahead of the pelvis, to toe-off, when the toe is furthest behind.
    fn stances(&self) -> Vec<(&'static str, Range<usize>)> {
        let count = self.samples.len();
        let peaks = |role: &str, side: &str, sign: f64| -> Vec<usize> {
            let ahead: Vec<f64> =
                (0..count).map(|frame| sign * (self.at(frame, role, side) - self.at(frame, "pelvis", "")).z).collect();
            let is_peak = |&frame: &usize| {
                ahead[frame.saturating_sub(30)..(frame + 30).min(count)].iter().all(|&other| other <= ahead[frame])
            };
            (5..count - 5).filter(is_peak).collect()
        };
        let of_side = |side: &'static str| {
            let lifts = peaks("toe", side, -1.0);
            peaks("ankle", side, 1.0)
                .into_iter()
                .filter_map(move |strike| Some((side, strike..*lifts.iter().find(|&&lift| lift > strike)?)))
        };
        SIDES.into_iter().flat_map(of_side).collect()
    }

    /// The widest horizontal spread of a joint in part of any stance, in leg lengths.
    fn slide(&self, stances: &[(&str, Range<usize>)], role: &str, part: [f64; 2]) -> f64 {
        let spread = |(side, stance): &(&str, Range<usize>)| {
            let [from, to] = part.map(|share| stance.start + (share * stance.len() as f64) as usize);
            let points: Vec<DVec3> = (from..=to).map(|frame| self.at(frame, role, side).with_y(0.0)).collect();
            points.iter().flat_map(|a| points.iter().map(|b| a.distance(*b))).fold(0.0, f64::max)
        };
        stances.iter().map(spread).fold(0.0, f64::max) / self.leg()
    }

    /// The mean degrees between the bones of a kind of limb and another track's.
    fn misdirection(&self, other: &Self, joints: [&str; 3]) -> f64 {
        let mut angles = Vec::new();
        for (frame, side) in (0..self.samples.len()).flat_map(|frame| SIDES.map(|side| (frame, side))) {
            let bone = |track: &Self, ends: &[&str]| track.at(frame, ends[1], side) - track.at(frame, ends[0], side);
            angles.extend(joints.windows(2).map(|ends| bone(self, ends).angle_between(bone(other, ends)).to_degrees()));
        }
        angles.iter().sum::<f64>() / angles.len() as f64
    }

    /// The sharpest change of a knee's or an ankle's velocity from one frame to the next, in leg lengths a frame.
    fn jolt(&self) -> f64 {
        let joints = ["knee", "ankle"].into_iter().flat_map(|role| SIDES.map(|side| (role, side)));
        let jolts = joints.flat_map(|(role, side)| {
            (2..self.samples.len()).map(move |frame| {
                (self.at(frame, role, side) - 2.0 * self.at(frame - 1, role, side) + self.at(frame - 2, role, side))
                    .length()
            })
        });
        jolts.fold(0.0, f64::max) / self.leg()
    }

    /// How far the lowest point of the figure ever is from the floor, in leg lengths.
    fn off_floor(&self) -> f64 {
        self.samples.iter().map(|sample| sample["bounds"][0][1].as_f64().unwrap().abs()).fold(0.0, f64::max)
            / self.leg()
    }
}

const ARM: [&str; 3] = ["shoulder", "elbow", "wrist"];
const LEG: [&str; 3] = ["hip", "knee", "ankle"];

/// A bare biped in a T-pose, written in Lua as `performer(size, turn)`.
const PERFORMER: &str = r#"
local function performer(size, turn)
  local joints = { { "root", rotation = turn }, { "pelvis", parent = "root", offset = { 0, 0.96 * size, 0 } } }
  local function add(name, parent, x, y, z) joints[#joints + 1] = { name, parent = parent, offset = { x * size, y * size, z * size } } end
  add("chest", "pelvis", 0, 0.3, 0)
  add("head", "chest", 0, 0.3, 0)
  for side, x in pairs { _L = 1, _R = -1 } do
    add("shoulder" .. side, "chest", 0.2 * x, 0.15, 0)
    add("elbow" .. side, "shoulder" .. side, 0.3 * x, 0, 0)
    add("wrist" .. side, "elbow" .. side, 0.25 * x, 0, 0)
    add("hip" .. side, "pelvis", 0.1 * x, 0, 0)
    add("knee" .. side, "hip" .. side, 0, -0.45, 0)
    add("ankle" .. side, "knee" .. side, 0, -0.45, 0)
    add("toe" .. side, "ankle" .. side, 0, -0.06, 0.15)
  end
  return skeleton(joints)
end
"#;

/// A folder with `take.bvh`: three seconds of walking in centimetres, whose feet creep by 5% of its speed.
fn with_take(turn: &str) -> Folder {
    let folder = Folder::with_script(&format!(
        "{PERFORMER} shot {{ duration = 3, fps = 120, actor {{ figure = performer(1), scale = 100, rotation = {turn},
           position = function(t) return quat({turn}) * vec3(0, 0, 6 * t) end, play = require('limber.gait').walk {{ speed = 1.2 }} }} }}"
    ));
    folder.ok(&["export", "main.lua", "-o", "take.bvh"]);
    folder
}

fn play(folder: &Folder, take: &str, figure: &str, options: &str) {
    let motion = format!("retarget {{ take.clips[1], from = take, {options} }}");
    let cast = format!("local take, humanoid = import [[{take}]], require 'limber.humanoid'");
    folder.write("main.lua", format!("{PERFORMER}{cast}\nshot {{ actor {{ figure = {figure}, play = {motion} }} }}"));
}

#[test]
fn sliding_feet_are_pinned_on_any_build() {
    let folder = with_take("{ 0, 0, 0 }");
    let source = Track::of(&folder, &["take.bvh"], 0.0, 3.0);
    let stances = source.stances();
    assert!(stances.len() >= 3 && source.slide(&stances, "toe", [0.25, 0.8]) > 0.015);
    for figure in ["humanoid { legs = 0.5 }", "humanoid { legs = 2 }"] {
        play(&folder, "take.bvh", figure, "avoid = false");
        let played = Track::of(&folder, &["main.lua"], 0.0, 3.0);
        assert_near(played.slide(&stances, "toe", [0.25, 0.8]), 0.0, 0.001);
        assert_near(played.misdirection(&source, ARM), 0.0, 0.05);
        assert_near(played.misdirection(&source, LEG), 0.0, 9.0);
        let gone = |track: &Track| (track.at(360, "pelvis", "") - track.at(0, "pelvis", "")).z / track.leg();
        assert_near(gone(&played), gone(&source), 0.02);
        let lowest = |frame| SIDES.map(|side| played.at(frame, "toe", side).y.min(played.at(frame, "ankle", side).y));
        assert!(
            (0..=360).all(|frame| (-1e-3..0.06).contains(&(lowest(frame)[0].min(lowest(frame)[1]) / played.leg())))
        );
    }
}

#[test]
fn up_axis_facing_units_and_rest_pose_make_no_difference() {
    let wrist = |turn: &str, figure: &str| {
        let folder = with_take(turn);
        play(&folder, "take.bvh", figure, "avoid = false");
        let track = Track::of(&folder, &["main.lua"], 1.3, 0.0);
        track.at(0, "wrist", "_L") / track.leg()
    };
    let plain = wrist("{ 0, 0, 0 }", "performer(1)");
    assert_at(wrist("{ 0, 140, 0 }", "performer(1)"), plain, 0.02);
    assert_at(wrist("{ 90, 0, 0 }", "performer(30, { 90, 0, 90 })"), plain, 1e-3);
}

#[test]
fn a_mirrored_capture_swaps_sides() {
    let folder = with_take("{ 0, 0, 0 }");
    let [plain, mirrored] = ["", "mirror = true"].map(|options| {
        play(&folder, "take.bvh", "performer(1)", options);
        Track::of(&folder, &["main.lua"], 1.3, 0.0)
    });
    for role in ["wrist", "knee", "toe"] {
        assert_at(mirrored.at(0, role, "_R"), plain.at(0, role, "_L") * DVec3::new(-1.0, 1.0, 1.0), 1e-3);
    }
}

#[test]
fn a_leading_t_pose_is_dropped() {
    let folder = with_take("{ 0, 0, 0 }");
    let text = String::from_utf8(folder.read("take.bvh")).unwrap();
    let mut lines: Vec<String> = text.replace("Frames: 361", "Frames: 362").lines().map(str::to_owned).collect();
    let first = lines.len() - 361;
    lines.insert(first, vec!["0"; lines[first].split(' ').count()].join(" "));
    folder.write("led.bvh", lines.join("\n"));
    let [plain, led] = ["take.bvh", "led.bvh"].map(|take| {
        play(&folder, take, "performer(1)", "");
        Track::of(&folder, &["main.lua"], 0.0, 0.0)
    });
    assert_at(led.at(0, "wrist", "_L"), plain.at(0, "wrist", "_L"), 1e-3);
    assert_says(&String::from_utf8_lossy(&folder.run(&["info", "led.bvh"]).stderr), &["T-pose"]);
}

#[test]
fn a_cycle_repeats_exactly_and_keeps_travelling() {
    let folder = with_take("{ 0, 0, 0 }");
    let motion = "retarget { clean { take.clips[1], loop = 'find' }, from = take }";
    folder.write("main.lua", format!("{PERFORMER}local take = import 'take.bvh'\nshot {{ actor {{ name = 'a', figure = performer(2), play = {motion} }} }}"));
    let cycle = folder.json(&["info", "main.lua", "--json"])["shots"][0]["duration"].as_f64().unwrap();
    let samples = folder.sample(&["main.lua"], &[1e-4, 3.0 * cycle - 1e-4]);
    for joint in ["a.toe_L", "a.knee_R", "a.wrist_L"] {
        assert_at(samples[1].at(joint) - samples[0].at(joint), DVec3::Z * 2.0 * 1.26 * 3.0 * cycle, 0.02);
    }
}

#[test]
fn arms_give_way_to_a_stout_body() {
    let folder = with_take("{ 0, 0, 0 }");
    let hang = "clip { duration = 1, tracks = { arm_LR = { rz = -20 } } }";
    let is_inside = |avoid: bool| {
        let figure = "require('limber.humanoid') { girth = 2, arms = 0.6 }";
        let motion = format!("retarget {{ {hang}, from = performer(1), avoid = {avoid} }}");
        folder.write("main.lua", format!("{PERFORMER}shot {{ actor {{ figure = {figure}, play = {motion} }} }}"));
        String::from_utf8_lossy(&folder.run(&["check", "main.lua"]).stdout).contains("hand_inside")
    };
    assert_eq!([is_inside(false), is_inside(true)], [true, false]);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn corpus_walks_stay_planted_on_corpus_characters() {
    let import = |name: &str| format!("import [[{}]]", corpus(&format!("gltf/{name}.glb")));
    let figures = [
        "humanoid { legs = 0.5 }".to_owned(),
        "humanoid { legs = 2 }".to_owned(),
        import("Knight"),
        import("CesiumMan"),
    ];
    let folder = Folder::new();
    for (take, duration) in [("bvh/cmu_02_01_walk.bvh", 2.8), ("bvh/cmu_12_01_walk.bvh", 4.3)] {
        let source = Track::of(&folder, &[&corpus(take)], 0.008_333_3, duration);
        let stances = source.stances();
        assert!(stances.len() >= 3 && source.slide(&stances, "toe", [0.2, 0.8]) > 0.013);
        for figure in &figures {
            let hidden = ["main.lua", "--hide", "*Sword*", "--hide", "*Shield*", "--hide", "*Cape*"];
            let arguments = &hidden[..if figure.contains("Knight") { 7 } else { 1 }];
            play(&folder, &corpus(take), figure, "avoid = false");
            assert_near(Track::of(&folder, arguments, 0.0, duration).misdirection(&source, ARM), 0.0, 0.05);
            play(&folder, &corpus(take), figure, "");
            let played = Track::of(&folder, arguments, 0.0, duration);
            assert_near(played.slide(&stances, "toe", [0.2, 0.8]), 0.0, 0.005);
            assert_near(played.slide(&stances, "ankle", [0.2, 0.5]), 0.0, 0.005);
            assert_near(played.off_floor(), 0.0, 0.01);
            assert_near(played.misdirection(&source, LEG), 0.0, 9.0);
            assert!(played.jolt() < 1.5 * source.jolt(), "{figure} jolts by {}", played.jolt());
        }
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn corpus_humanoids_walk_forward_on_the_floor() {
    let names = [
        "Knight.glb",
        "CesiumMan.glb",
        "CesiumManUnnamed/CesiumManUnnamed.gltf",
        "RobotExpressive.glb",
        "RiggedFigure.glb",
    ];
    for name in names {
        let figure = format!("import [[{}]]", corpus(&format!("gltf/{name}")));
        let folder = Folder::with_script(&format!(
            "shot {{ actor {{ figure = {figure}, play = require('limber.gait').walk {{}} }} }}"
        ));
        let track = Track::of(&folder, &["main.lua"], 0.0, 0.5);
        let across = (track.at(0, "shoulder", "_L") - track.at(0, "shoulder", "_R")).normalize();
        let way = (track.at(60, "pelvis", "") - track.at(0, "pelvis", "")).normalize();
        assert_at(DQuat::from_rotation_y(-std::f64::consts::FRAC_PI_2) * across, way, 0.3);
        let findings = String::from_utf8(folder.run(&["check", "main.lua"]).stdout).unwrap();
        assert!(
            ["foot_slide", "off_hinge", "bent_backward", "jump"].iter().all(|rule| !findings.contains(rule)),
            "{name}: {findings}"
        );
    }
}

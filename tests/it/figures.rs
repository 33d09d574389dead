//! What a figure declares and tells, and the options of the built-in character.

use glam::DVec3;

use crate::plan_support::*;
use crate::support::*;

/// A box with a side of 1, and a dial that raises it by 1.
const LIFTED: &str = "box { name = 'lid', size = 1, morphs = { up = function(x, y, z) return { x, y + 1, z } end } }";

fn character(options: &str) -> String {
    format!("actor {{ name = 'a', figure = require 'limber.humanoid' {{ {options} }} }}")
}

fn standing(options: &str) -> Sample {
    sample(&format!("shot {{ {} }}", character(options)), &[0.0]).remove(0)
}

/// The character from some side, with its soles at y = -1.
fn portrait(view: &str, options: &str, time: f64) -> Plan {
    let camera = format!("camera = {{ view = '{view}', target = {{ 0, 1, 0 }}, height = 2 }}");
    Plan::of_shot(&format!("duration = 4, style = 'flat', {camera}, {}", character(options)), time)
}

/// The least and the greatest height over the floor at which a color shows.
#[track_caller]
fn heights(plan: &Plan, color: Rgba) -> [f64; 2] {
    let [_, bottom, _, top] = plan.extent_of(|pixel| pixel == color);
    [bottom + 1.0, top + 1.0]
}

#[test]
fn a_figure_tells_its_parts_and_the_length_of_its_legs() {
    let script = "local figure = skeleton {
          { 'hip', offset = { 0, 1.2, 0 }, shape = sphere { name = 'seat', radius = 0.1 } },
          { 'knee', parent = 'hip', offset = { 0, -0.7, 0 }, shape = sphere { radius = 0.1 } },
          { 'ankle', parent = 'knee', offset = { 0, -0.5, 0 } }, limbs = { leg = { 'hip', 'knee', 'ankle' } } }
        shot { prop { name = table.concat(figure.parts, '+'), shape = box { size = 1 },
          position = { figure.leg_length, 0, 0 } } }";
    assert_at(sample(script, &[0.0])[0].at("seat+knee"), [1.2, 0.0, 0.0], 1e-6);
}

#[test]
fn an_expression_sets_its_dials_and_joints() {
    for track in ["'glad'", "{ expression = 'glad' }"] {
        let script = format!(
            "local figure = skeleton {{ {{ 'root', shape = {LIFTED} }}, {{ 'ear', parent = 'root' }},
               {{ 'tip', parent = 'ear', offset = {{ 1, 0, 0 }} }},
               expressions = {{ mood = {{ glad = {{ up = 0.25, ear = {{ 0, 0, 90 }} }}, sad = {{ up = -1 }} }} }} }}
             shot {{ actor {{ name = 'a', figure = figure, play = clip {{ tracks = {{ mood = {track} }} }} }} }}"
        );
        let glad = &sample(&script, &[0.0])[0];
        assert_at(glad.at("a.tip"), DVec3::Y, 1e-6);
        assert_near(glad.bounds("a")[0].y, -0.25, 1e-6);
    }
}

#[test]
fn the_blink_dial_pulses_briefly_every_few_seconds() {
    let script = format!(
        "shot {{ duration = 16,
           actor {{ name = 'a', figure = skeleton {{ {{ 'root', shape = {LIFTED} }}, blink = 'up' }} }} }}"
    );
    let dial: Vec<f64> = sample(&script, &times(16.0, 100.0)).iter().map(|at| at.bounds("a")[0].y + 0.5).collect();
    let pulses: Vec<&[f64]> = dial.split(|&value| value < 1e-6).filter(|pulse| !pulse.is_empty()).collect();
    assert_eq!(pulses.len(), 5);
    for pulse in pulses {
        assert_near(pulse.iter().copied().fold(0.0, f64::max), 1.0, 1e-6);
        assert_near(pulse.len() as f64 / 100.0, 0.2, 0.02);
    }
}

#[test]
fn the_character_shuts_its_eyes_unless_told_not_to() {
    let frames_without_eyes = |blink: bool| {
        let actor = character(&format!("blink = {blink}, colors = {{ eyes = 'red' }}"));
        let folder = Folder::with_script(&format!(
            "shot {{ duration = 2, fps = 20, size = 64, style = 'flat', camera = 'face', {actor} }}"
        ));
        folder.ok(&["render", "main.lua", "-o", "frames/"]);
        let frames = std::fs::read_dir(folder.path("frames")).unwrap().map(|file| decode(&file.unwrap().path()));
        frames.filter(|frame| frame.pixels().all(|pixel| pixel.0 != RED)).count()
    };
    // One blink of 0.2 s.
    assert!((1..=4).contains(&frames_without_eyes(true)));
    assert_eq!(frames_without_eyes(false), 0);
}

#[test]
fn a_humanoid_at_ease_lowers_its_arms_from_their_rest() {
    let wrist = |at_ease: bool| {
        let script = format!(
            "local joints = {{ at_ease = {at_ease}, {{ 'pelvis', offset = {{ 0, 1, 0 }} }} }}
             local function add(name, parent, x, y, z)
               joints[#joints + 1] = {{ name, parent = parent, offset = {{ x, y, z }} }}
             end
             add('chest', 'pelvis', 0, 0.4, 0)
             add('head', 'chest', 0, 0.3, 0)
             for side, x in pairs {{ _L = 1, _R = -1 }} do
               add('shoulder' .. side, 'chest', 0.2 * x, 0.1, 0)
               add('elbow' .. side, 'shoulder' .. side, 0.3 * x, 0, 0)
               add('wrist' .. side, 'elbow' .. side, 0.3 * x, 0, 0)
               add('hip' .. side, 'pelvis', 0.1 * x, 0, 0)
               add('knee' .. side, 'hip' .. side, 0, -0.5, 0)
               add('ankle' .. side, 'knee' .. side, 0, -0.5, 0)
             end
             shot {{ actor {{ name = 'a', figure = skeleton(joints) }} }}"
        );
        let standing = &sample(&script, &[0.0])[0];
        standing.at("a.wrist_L") - standing.at("a.shoulder_L")
    };
    assert_at(wrist(false), [0.6, 0.0, 0.0], 1e-6);
    // Down, a little out, and a little bent.
    let relaxed = wrist(true);
    assert!(relaxed.x > 0.0 && relaxed.angle_between(DVec3::NEG_Y).to_degrees() < 25.0, "{relaxed}");
    assert!((0.55..0.599).contains(&relaxed.length()), "{relaxed}");
}

#[test]
fn each_color_goes_on_its_own_part_of_the_character() {
    let joints = standing("");
    let height = |joint: &str| joints.at(&format!("a.{joint}")).y;
    let (floor, crown) = (0.0, joints.bounds("a")[1].y);
    for (name, least, most) in [
        ("shoes", floor, height("knee_L")),
        ("bottom", height("knee_L"), height("spine")),
        ("eyes", height("head"), height("hair")),
    ] {
        let [low, high] = heights(&portrait("front", &format!("colors = {{ {name} = 'red' }}"), 0.0), RED);
        assert!(least <= low && high <= most, "{name} is from {low} to {high}");
    }
    let bare = portrait("front", "hair = 'none', colors = { skin = 'red' }", 0.0);
    let [x, y, _] = joints.at("a.knee_L").to_array();
    assert_eq!([bare.at(x, y - 1.0), bare.at(0.0, crown - 1.2)], [RED; 2]);
}

#[test]
fn ears_stand_where_their_kind_has_them() {
    let bald = |ears: &str| standing(&format!("hair = 'none', ears = '{ears}'"));
    let none = bald("none");
    assert!(none.0["a"]["joints"].get("ear_L").is_none());
    let [human, bear, cat, rabbit] = ["human", "bear", "cat", "rabbit"].map(bald);
    let top = |figure: &Sample| figure.bounds("a")[1].y;
    assert_near(top(&human), top(&none), 1e-6);
    assert!(top(&none) < top(&bear) && top(&bear) < top(&cat) && top(&cat) < top(&rabbit));
    for figure in [human, bear, cat, rabbit] {
        assert!(figure.at("a.ear_L").x > 0.1);
        assert_at(figure.at("a.ear_R"), figure.at("a.ear_L") * DVec3::new(-1.0, 1.0, 1.0), 1e-3);
    }
}

#[test]
fn a_tail_is_a_ball_or_a_chain_behind_the_pelvis() {
    for (tail, count) in [("none", 0), ("puff", 1), ("cat", 5)] {
        let figure = standing(&format!("tail = '{tail}'"));
        let joints = figure.0["a"]["joints"].as_object().unwrap().iter();
        let links: Vec<DVec3> = joints.filter(|(name, _)| name.starts_with("tail")).map(|(_, at)| point(at)).collect();
        assert_eq!(links.len(), count);
        assert!(links.iter().all(|link| link.z < figure.at("a.pelvis").z - 0.05), "{links:?}");
    }
}

#[test]
fn each_outfit_covers_what_it_should() {
    let joints = standing("");
    let forearm = joints.at("a.elbow_L").midpoint(joints.at("a.wrist_L"));
    let thigh = joints.at("a.hip_L").lerp(joints.at("a.knee_L"), 0.4);
    let bib = joints.at("a.spine").lerp(joints.at("a.chest"), 0.7);
    let (skin, top, bottom) = (RED, LIME, BLUE);
    for (outfit, wanted) in [
        ("hoodie", [top, bottom, top]),
        ("tee", [skin, bottom, top]),
        ("dress", [skin, top, top]),
        ("overalls", [skin, bottom, bottom]),
    ] {
        let options = format!("outfit = '{outfit}', colors = {{ skin = 'red', top = 'lime', bottom = 'blue' }}");
        let plan = portrait("front", &options, 0.0);
        let places = [forearm, thigh, bib + DVec3::X * 0.06];
        assert_eq!(places.map(|place| plan.at(place.x, place.y - 1.0)), wanted, "{outfit}");
    }
}

#[test]
fn a_muzzle_is_a_patch_of_trim_on_the_lower_face() {
    let joints = standing("");
    let [chin, eyes] = ["a.head", "a.hair"].map(|joint| joints.at(joint).y - 1.0);
    for muzzle in [false, true] {
        let plan = portrait("front", &format!("muzzle = {muzzle}, colors = {{ trim = 'red' }}"), 0.0);
        let patch: Vec<_> = plan.places(|pixel| pixel == RED).into_iter().filter(|place| place.y > chin).collect();
        assert_eq!(patch.len() > 100, muzzle);
        assert!(patch.iter().all(|place| place.y < eyes && place.x.abs() < 0.1));
    }
}

#[test]
fn a_cape_hangs_down_the_back_in_its_color() {
    let chest = standing("").at("a.chest").y - 1.0;
    for (cape, back) in [(false, BLUE), (true, RED)] {
        let options = format!("cape = {cape}, colors = {{ cape = 'red', top = 'blue' }}");
        assert_eq!(portrait("back", &options, 0.0).at(0.0, chest - 0.1), back);
        assert_eq!(portrait("front", &options, 0.0).at(0.0, chest - 0.1), BLUE);
    }
}

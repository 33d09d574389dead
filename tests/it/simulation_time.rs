//! Simulation's two promises, for every kind: a time has one state however it is reached, and a loop loops.

use glam::DVec3;

use crate::simulation::points;
use crate::support::*;

/// Everything that loops, on a figure that sways. Nothing in it would repeat in 1.2 s by itself.
const LOOPING: &str = "
    local function sway(t) return { 0.3 * math.sin(2 * math.pi * t / 1.2), 1, 0 } end
    local stalk = skeleton {
      { 'base', shape = sphere { radius = 0.1 } }, { 'stalk', parent = 'base' }, { 'tip', parent = 'stalk', offset = { 0, 0.4, 0 } },
      springs = { { 'stalk', frequency = 1.4, damping = 0.02, drag = 0 } },
    }
    local things = {
      ground {},
      actor { name = 'a', figure = stalk, position = sway },
      prop { name = 'sprung', shape = sphere { radius = 0.05 }, position = spring { sway, frequency = 1.3, damping = 0 }, solid = false },
      particles { name = 'particles', on = 'a', position = { 0, 0.2, 0 }, rate = 37, bursts = { { 0.9, 9 } }, spread = 40, life = 1.7, flutter = 0.2 },
      cloth { name = 'cloth', on = 'a', position = { 0.4, 0, 0 }, size = { 0.5, 0.3 }, grid = { 10, 6 }, pin = 'left', wind = { 4, 0, 1 } },
      cloth { name = 'explicit', position = { 0, 1, 1 }, grid = { 6, 6 }, pin = 'top', wind = { 0, 0, 2 }, solver = 'explicit' },
      cloth { name = 'implicit', position = { 2, 1, 1 }, grid = { 6, 6 }, pin = 'top', wind = { 0, 0, 2 }, solver = 'implicit' },
      hair { name = 'hair', on = 'a', guides = 12, links = 6, length = 0.3, wind = { 1, 0, 0 } },
      fur { name = 'fur', on = 'a', shells = 3 },
    }";

fn everything() -> Folder {
    Folder::with_script(&format!(
        "{LOOPING}
         shot {{ duration = 1.5, things,
           rigid {{ name = 'box', shape = box {{ size = 0.2 }}, position = {{ 0.1, 1.6, 0 }}, rotation = {{ 20, 0, 30 }} }},
           actor {{ name = 'doll', figure = require 'limber.humanoid' {{}}, position = {{ -1, 0, 0 }}, ragdoll = 0.3 }},
           particles {{ name = 'many', rate = 40000, life = 0.5, spread = 90, visible = {{ {{ 0, false }}, {{ 1, true }}, {{ 1.01, false }} }} }},
           hair {{ name = 'mane', position = {{ 0, 2, 0 }}, guides = 600, links = 3, children = 0, settle = 0 }} }}"
    ))
}

#[test]
fn a_time_has_one_state_in_any_order_at_any_rate_on_any_number_of_threads() {
    let folder = everything();
    let wanted = [1.0, 0.5, 1.5, 0.0];
    let alone = wanted.map(|time| folder.sample(&["main.lua"], &[time]).remove(0).0);
    let shuffled: Vec<f64> = (0..31).map(|step| f64::from(step * 17 % 31) / 20.0).collect();
    for (times, jobs) in [(times(1.5, 12.0), "1"), (times(1.5, 30.0), "2"), (times(1.5, 60.0), "3"), (shuffled, "2")] {
        let samples = folder.sample(&["main.lua", "--jobs", jobs], &times);
        for (time, alone) in wanted.iter().zip(&alone) {
            let index = times.iter().position(|other| other == time).unwrap();
            assert!(samples[index].0 == *alone, "at {time} s of {}", times.len());
        }
    }
}

#[test]
fn a_still_is_the_same_picture_as_that_frame_of_a_film() {
    let folder = everything();
    folder.ok(&["render", "main.lua", "--size", "96", "--at", "1", "-o", "still.png"]);
    for (fps, frame) in [("4", 4), ("12", 12)] {
        folder.ok(&["render", "main.lua", "--size", "96", "--fps", fps, "-o", &format!("{fps}/")]);
        let mut names: Vec<_> =
            std::fs::read_dir(folder.path(fps)).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert!(folder.picture(&format!("{fps}/{}", names[frame].display())) == folder.picture("still.png"));
    }
}

/// The widest gap across the seam in position, and the usual one in velocity.
/// Points that come and go have no fixed order, so each is known by being the nearest.
fn seam(script: &str, duration: f64, come_and_go: bool, of: impl Fn(&Sample) -> Vec<DVec3>) -> [f64; 2] {
    const STEP: f64 = 1.0 / 120.0;
    let samples = sample(script, &[0.0, STEP, duration - STEP, duration]);
    let [first, second, before, last] = [0, 1, 2, 3].map(|index| of(&samples[index]));
    if first.len() != last.len() {
        return [f64::INFINITY; 2];
    }
    let gap = first.iter().zip(&last).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
    let nearest = |points: &[DVec3], index: usize, to: DVec3| match come_and_go {
        true => *points.iter().min_by(|a, b| a.distance(to).total_cmp(&b.distance(to))).unwrap(),
        false => points[index],
    };
    let swerve = |index: usize| {
        let (after, before) = (nearest(&second, index, first[index]), nearest(&before, index, last[index]));
        ((after - first[index]) - (last[index] - before)).length() / STEP
    };
    let mut swerves: Vec<f64> = (0..first.len()).map(swerve).collect();
    swerves.sort_by(f64::total_cmp);
    // The median, since some are always in the middle of a bounce.
    [gap, swerves[swerves.len() / 2]]
}

#[test]
fn a_loop_closes_in_position_and_velocity_and_would_not_by_itself() {
    let script = |looping: bool| format!("{LOOPING} shot {{ duration = 1.2, loop = {looping}, things }}");
    for name in ["a.tip", "sprung", "particles", "cloth", "explicit", "implicit", "hair"] {
        let of = |sample: &Sample| {
            if ["a.tip", "sprung"].contains(&name) { vec![sample.at(name)] } else { points(sample, name) }
        };
        let [gap, swerve] = seam(&script(true), 1.2, name == "particles", of);
        // In a step, 3 g would change a velocity by 0.25.
        assert!(gap < 1e-4 && swerve < 0.25, "{name}: {gap}, {swerve}");
        assert!(seam(&script(false), 1.2, name == "particles", of)[0] > 0.005, "{name}");
    }
    assert_eq!(Folder::with_script(&script(true)).ok(&["check", "main.lua"]), "");
}

#[test]
fn a_cape_closes_on_a_runner_who_ends_further_on() {
    let script =
        "shot { duration = 2, loop = true, actor { name = 'a', figure = require 'limber.humanoid' { preset = 'nova' },
        play = require('limber.gait').run {} } }";
    let [gap, swerve] = seam(script, 2.0, false, |sample| {
        points(sample, "a.cape").iter().map(|point| point - sample.at("a")).collect()
    });
    assert!(gap < 1e-3 && swerve < 0.5, "{gap}, {swerve}");
}

#[test]
fn check_reports_what_cannot_be_closed() {
    let folder = Folder::with_script(
        "shot { duration = 1, loop = true, camera = { follow = false }, ground {},
           rigid { name = 'ball', shape = sphere { radius = 0.1 }, position = { 1, 1, 0 } },
           cloth { name = 'towed', grid = { 5, 5 }, pin = 'top', position = { { 0, { 0, 2, 0 } }, { 1, { 0.5, 2, 0 } } } },
           cloth { name = 'loose', grid = { 5, 5 }, position = { 0, 2, 2 } },
           cloth { name = 'hung', grid = { 5, 5 }, pin = 'top', position = { 0, 2, 1 } } }",
    );
    let report: serde_json::Value =
        serde_json::from_slice(&folder.run(&["check", "main.lua", "--json"]).stdout).unwrap();
    let found = report["findings"].as_array().unwrap().iter().map(|finding| [&finding["rule"], &finding["actor"]]);
    assert_eq!(found.collect::<Vec<_>>(), [["loop_seam", "ball"], ["loop_seam", "towed"], ["loop_seam", "loose"]]);
}

#[test]
fn no_setting_blows_up() {
    for thing in [
        "cloth { name = 'x', grid = { 8, 8 }, pin = 'left', wind = { 9000, 0, 900 }, weight = 0.001, gusts = 2, stiffness = 1, stretch = 0 }",
        "cloth { name = 'x', grid = { 8, 8 }, pin = 'top', solver = 'explicit', stretch = 10, gravity = { 0, -9000, 0 }, damping = 1000 }",
        "cloth { name = 'x', grid = { 8, 8 }, size = { 0.001, 1000 }, pin = 'corners', solver = 'implicit', stretch = 0, wind = { 0, 0, 500 } }",
        "cloth { name = 'x', grid = { 8, 8 }, pin = { 'top_left', { 'top_right', to = { 500, 0, 0 } } }, thickness = 100 }",
        "hair { name = 'x', guides = 9, links = 256, length = 0.0001, stiffness = 1, drag = 1000, wind = { 9000, 0, 0 } }",
        "hair { name = 'x', guides = 9, length = 1000, stiffness = 0, drag = 0, position = function(t) return { 1e4 * math.sin(90 * t), 0, 0 } end }",
        "particles { name = 'x', drag = 1000, flutter = 100, velocity = { 0, -9000, 0 }, bounce = 1, friction = 100, trail = 99 }",
    ] {
        let folder = Folder::with_script(&format!("shot {{ duration = 0.5, ground {{}}, {thing} }}"));
        let all = points(&folder.sample(&["main.lua"], &[0.5])[0], "x");
        assert!(!all.is_empty() && all.iter().all(|point| point.length() < 1e6), "{thing}");
        folder.ok(&["render", "main.lua", "--size", "32", "--at", "0.5", "-o", "x.png"]);
    }
    let script = "local stalk = skeleton { { 'a' }, { 'b', parent = 'a', offset = { 0, 1, 0 } }, springs = { { 'a', frequency = 1000, damping = 20 } } }
        shot { duration = 0.2, ground {}, actor { name = 'x', figure = stalk, position = { { 0, { 0, 0, 0 } }, { 0.2, { 3, 0, 0 } } } },
          rigid { name = 'y', shape = box { size = 0.001 }, mass = 1e9, velocity = { 0, -9000, 0 }, spin = { 9000, 0, 0 }, position = { 0, 1, 0 } } }";
    let end = &sample(script, &[0.1])[0];
    assert_at(end.at("x.b"), [1.5, 1.0, 0.0], 0.02);
    assert!(end.at("y").length() < 1e4);
}

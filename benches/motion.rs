//! Times whole-body IK and `fix`: `cargo bench --bench motion`. Paths of models or captures after `--` are fixed too.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use limber::Script;

const SECONDS: f64 = 10.0;
const FRAMES: u32 = 2000;
const RUNS: usize = 5;

/// The targets wander in and out of reach, and behind the back.
const REACHING: &str = "
    local function wander(side) return function(t)
      return { 0.5 * math.sin(1.3 * t) + 0.2 * side, 0.55 + 0.45 * math.sin(0.9 * t + side), 0.15 + 0.4 * math.cos(1.1 * t) }
    end end
    local ik = {
      { limb = 'arm_R', target = wander(-1), whole_body = true },
      { limb = 'arm_L', target = wander(1), whole_body = true },
    }
    for hands = 0, 2 do
      shot { duration = SECONDS, actor { name = 'a', figure = require 'limber.humanoid' {}, ik = { table.unpack(ik, 1, hands) } } }
    end";

/// A walk that slides, sinks, shakes and pops, from start to end.
const SPOILED: &str = "
    local spoiling = clip { duration = SECONDS + 1, tracks = {
      pelvis = { x = function(t) return 0.05 * math.sin(3 * t) end, y = function(t) return -0.03 - 0.03 * math.sin(t) end },
      head = { rx = function(t) return 3 * math.sin(85 * t) end },
      shoulder_L = { rx = function(t) return t % 1 > 0.97 and 50 or 0 end },
    } }
    shot { name = 'spoiled', duration = SECONDS, fps = 60, actor { figure = require 'limber.humanoid' {},
      play = require('limber.gait').walk { speed = 0.8 }, layers = { { spoiling, mode = 'additive' } } } }";

fn best_seconds(mut work: impl FnMut()) -> f64 {
    let run = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(run).fold(f64::MAX, f64::min)
}

fn load(folder: &Path, source: &str) -> Script {
    let path = folder.join("main.lua");
    std::fs::write(&path, format!("local SECONDS = {SECONDS} {source}")).unwrap();
    Script::load(path, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn time_reaching(folder: &Path) {
    for (hands, shot) in load(folder, REACHING).shots().enumerate() {
        let pose =
            |frame| black_box(shot.position("a.wrist_R", SECONDS * f64::from(frame) / f64::from(FRAMES)).unwrap());
        let seconds = best_seconds(|| (0..FRAMES).for_each(|frame| _ = pose(frame)));
        println!(
            "A frame with {hands} hands reaching with the whole body: {:.3} ms   (target 0.2 ms)",
            1e3 * seconds / f64::from(FRAMES)
        );
    }
}

/// The time to load a file's clips fixed, less the time to load them as they are.
fn time_fixing(folder: &Path, name: &str, file: &Path) {
    let script = |play: &str| {
        let file = std::path::absolute(file).unwrap();
        let shots = format!("shot {{ name = tostring(index), actor {{ figure = model, play = {play} }} }}");
        format!("local model = import [==[{}]==] for index, clip in ipairs(model.clips) do {shots} end", file.display())
    };
    let [plain, fixed] = ["clip", "fix { clip }"].map(|play| best_seconds(|| drop(load(folder, &script(play)))));
    let length: f64 = load(folder, &script("clip")).shots().map(|shot| shot.duration()).sum();
    println!("Fixing {length:.1} s of {name}: {:.0} times real time   (target 20)", length / (fixed - plain));
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    time_reaching(folder);

    load(folder, SPOILED);
    let mut export = std::process::Command::new(env!("CARGO_BIN_EXE_limber"));
    assert!(
        export.args(["export", "main.lua", "-o", "spoiled.glb"]).current_dir(folder).output().unwrap().status.success()
    );
    time_fixing(folder, "a spoiled walk", &folder.join("spoiled.glb"));
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        time_fixing(folder, &file, file.as_ref());
    }
}

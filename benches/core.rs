//! The inner loops on one thread: `cargo bench --features bench --bench core`.
//!
//! The rig and the skin are the work for which ozz-animation's figures are stated. The memory copy is the yardstick
//! that makes those comparable across machines.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use limber::{Script, Shot, bench};

const CHAINS: usize = 7;
const LINKS: usize = 9;
const JOINTS: usize = 1 + CHAINS * LINKS;
const SECONDS: usize = 4;
const KEY_RATE: usize = 30;
const VERTICES: usize = 20_000;

/// Degrees about x, y and z: a swing of 40 degrees each way, about once a second.
fn angles(joint: usize, key: usize) -> [f64; 3] {
    let time = key as f64 / KEY_RATE as f64;
    [0.0, 1.0, 2.0].map(|axis| 40.0 * (time * (4.0 + axis) + joint as f64 + axis).sin())
}

/// The rig as a script, with keys and a skin in which every vertex has four joints.
fn scripted() -> String {
    let (mut joints, mut tracks) = (String::from("{ 'j0' },"), String::new());
    for joint in 1..JOINTS {
        let parent = if (joint - 1) % LINKS == 0 { 0 } else { joint - 1 };
        _ = writeln!(joints, "{{ 'j{joint}', parent = 'j{parent}', offset = {{ 0, 0.1, 0 }} }},");
    }
    for joint in 0..JOINTS {
        let key = |key: usize| {
            let [x, y, z] = angles(joint, key);
            format!("{{ {key} / {KEY_RATE}, {{ {x}, {y}, {z} }} }},")
        };
        _ = writeln!(
            tracks,
            "j{joint} = {{ rotation = {{ {} }} }},",
            String::from_iter((0..=SECONDS * KEY_RATE).map(key))
        );
    }
    format!(
        "local vertices, faces, weights = {{}}, {{}}, {{}}
        for i = 1, {VERTICES} do
          vertices[i], weights[i] = {{ math.sin(i), i / {VERTICES}, math.cos(i) }}, {{}}
          for k = 1, 4 do weights[i]['j' .. (7 * i + 13 * k) % {JOINTS}] = k / 10 end
          if i > 2 then faces[i - 2] = {{ i - 2, i - 1, i }} end
        end
        local figure = skeleton {{ {joints} body = mesh {{ vertices = vertices, faces = faces, weights = weights }} }}
        shot {{ actor {{ figure = figure, play = clip {{ tracks = {{ {tracks} }} }} }} }}"
    )
}

/// The same rig and keys as a capture.
fn captured() -> String {
    let channels = "CHANNELS 3 Zrotation Yrotation Xrotation";
    let mut text = format!("HIERARCHY\nROOT j0\n{{\nOFFSET 0 0 0\n{channels}\n");
    for joint in 1..JOINTS {
        _ = write!(text, "JOINT j{joint}\n{{\nOFFSET 0 0.1 0\n{channels}\n");
        text += &"}\n".repeat(if joint % LINKS == 0 { LINKS } else { 0 });
    }
    _ = write!(text, "}}\nMOTION\nFrames: {}\nFrame Time: {}\n", SECONDS * KEY_RATE + 1, 1.0 / KEY_RATE as f64);
    for key in 0..=SECONDS * KEY_RATE {
        (0..JOINTS).map(|joint| angles(joint, key)).for_each(|[x, y, z]| _ = write!(text, "{z} {y} {x} "));
        text.push('\n');
    }
    text
}

fn load(name: &str, text: &str) -> Script {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Script::load(folder.path().join(name), &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn first(script: &Script) -> Shot<'_> {
    script.shots().next().unwrap()
}

fn posing(criterion: &mut Criterion, source: &str, shot: Shot) {
    let pose = bench::poser(shot);
    let forward: Vec<f64> = (0..SECONDS * 60).map(|frame| frame as f64 / 60.0).collect();
    let random = (0..4096u64).map(|i| (i * i).wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64);
    let mut group = criterion.benchmark_group(format!("sample and FK of {source}"));
    group.throughput(Throughput::Elements(JOINTS as u64));
    for (name, times) in [("forward", forward), ("random", random.map(|share| share * SECONDS as f64).collect())] {
        let mut times = times.iter().cycle();
        group.bench_function(name, |bencher| bencher.iter(|| pose(*times.next().unwrap())));
    }
    group.finish();
}

fn skinning(criterion: &mut Criterion, shot: Shot) {
    let mut group = criterion.benchmark_group("vertices");
    group.throughput(Throughput::Elements(VERTICES as u64));
    let (from, mut to) = (vec![[1f32; 6]; VERTICES], vec![[0f32; 6]; VERTICES]);
    group
        .bench_function("memory copy", |bencher| bencher.iter(|| black_box(&mut to).copy_from_slice(black_box(&from))));
    for (name, dual_quaternion) in [("linear skinning", false), ("dual quaternion skinning", true)] {
        let skin = bench::skinner(shot, 1.0, dual_quaternion);
        group.bench_function(name, |bencher| bencher.iter(&skin));
    }
    group.finish();
}

fn pictures(criterion: &mut Criterion) {
    let text = "shot { actor { figure = require 'limber.humanoid' {}, play = require('limber.emotes').wave } }";
    let mut group = criterion.benchmark_group("the mascot");
    group.sample_size(20);
    group.bench_function("load", |bencher| bencher.iter(|| load("main.lua", text)));
    let script = load("main.lua", text);
    group.bench_function("frame", |bencher| bencher.iter(|| first(&script).render(0.5).unwrap()));
    let encode = bench::gif_encoder(first(&script)).unwrap();
    group.bench_function("GIF encoding", |bencher| bencher.iter(|| encode().unwrap()));
    group.finish();
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let mut criterion = Criterion::default().configure_from_args();
    let (script, capture) = (load("main.lua", &scripted()), load("main.bvh", &captured()));
    skinning(&mut criterion, first(&script));
    posing(&mut criterion, "a script", first(&script));
    posing(&mut criterion, "a capture", first(&capture));
    pictures(&mut criterion);
    criterion.final_summary();
}

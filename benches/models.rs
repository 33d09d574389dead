//! Times the import of a binary FBX: a skin of 100,000 triangles on 65 bones, with ten takes of 4 s at 30 keys a second.
//! Then times the rigging of bare meshes of 50,000 triangles.
//!
//! Run with `cargo bench --bench models`. A path after `--` keeps the file there.

#[allow(dead_code)]
#[path = "../tests/it/fbx_support.rs"]
mod fbx_support;
#[allow(dead_code)]
#[path = "../tests/it/mesh_support.rs"]
mod mesh_support;

use std::f64::consts::{FRAC_PI_2, TAU};
use std::path::Path;
use std::time::Instant;

use fbx_support::{Cluster, Fbx, LINEAR};
use glam::{DAffine3, DMat4, DVec3};
use mesh_support::{Capsule, Shell, Statue, obj};

const BONES: i32 = 65;
/// A tube of quads.
const RINGS: i32 = 500;
const AROUND: i32 = 100;
const HEIGHT: f64 = 2.0;
const TAKES: u32 = 10;
const FRAMES: u32 = 120;
const RUNS: usize = 5;

fn tube(fbx: &mut Fbx) -> i64 {
    let point = |index: i32| {
        let (sine, cosine) = (TAU * f64::from(index % AROUND) / f64::from(AROUND)).sin_cos();
        [0.2 * sine, HEIGHT * f64::from(index / AROUND) / f64::from(RINGS), 0.2 * cosine]
    };
    let quad = |index: i32| {
        let next = index - index % AROUND + (index + 1) % AROUND;
        vec![index, next, next + AROUND, index + AROUND]
    };
    let points: Vec<[f64; 3]> = (0..(RINGS + 1) * AROUND).map(point).collect();
    fbx.mesh("body", &[], &points, &(0..RINGS * AROUND).map(quad).collect::<Vec<_>>())[1]
}

/// A chain up the tube. Each point has four bones.
fn bones(fbx: &mut Fbx, geometry: i64) -> Vec<i64> {
    let length = HEIGHT / f64::from(BONES);
    let mut skin: Vec<Cluster> = Vec::new();
    for index in 0..BONES {
        let parent = skin.last().map_or(0, |above| above.0);
        let bone = fbx.bone(&format!("bone{index}"), parent, &[("Lcl Translation", &[0.0, length, 0.0])]);
        let weight = |point: i32| {
            let away = (f64::from(point / AROUND * BONES) / f64::from(RINGS) - f64::from(index)).abs();
            (away < 2.0).then_some((point, 2.0 - away))
        };
        let bind = DMat4::from_translation(DVec3::Y * length * f64::from(index + 1));
        skin.push((bone, bind, (0..(RINGS + 1) * AROUND).filter_map(weight).collect()));
    }
    fbx.skin(geometry, &skin);
    skin.into_iter().map(|bone| bone.0).collect()
}

fn model() -> Vec<u8> {
    let mut fbx = Fbx::new();
    let geometry = tube(&mut fbx);
    let bones = bones(&mut fbx, geometry);
    for take in 0..TAKES {
        let layer = fbx.take(&format!("take{take}"), [0.0, f64::from(FRAMES) / 30.0]);
        for (phase, &bone) in (take..).zip(&bones) {
            let key = |frame: u32, pace: f64| {
                (f64::from(frame) / 30.0, 20.0 * (f64::from(frame + 7 * phase) * pace).sin() as f32)
            };
            let curve = |pace: f64| (0..=FRAMES).map(|frame| key(frame, pace)).collect();
            fbx.animate(
                layer,
                (bone, "Lcl Rotation"),
                LINEAR,
                &[("X", curve(0.2)), ("Y", curve(0.13)), ("Z", curve(0.07))],
            );
        }
    }
    fbx.binary()
}

/// The least seconds that a script takes to load.
fn best_load(script: &Path) -> f64 {
    let run = |_| {
        let start = Instant::now();
        limber::Script::load(script, &[]).unwrap();
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(run).fold(f64::MAX, f64::min)
}

/// A stout figure has the most voxels, and one that is not upright is searched for in every way of standing.
fn time_rigging(folder: &Path) {
    let slim = Statue::T_POSE.capsules();
    let stout = [&slim[..], &[Capsule::ball(DVec3::Y * 0.98, 0.4), Capsule::ball(DVec3::Y * 1.85, 0.3)]].concat();
    let stout = Shell::around(&stout, 0.0153);
    let lying = stout.moved(DAffine3::from_rotation_x(FRAC_PI_2));
    let script = folder.join("rig.lua");
    std::fs::write(&script, "rig { 'bare.obj' } shot {}").unwrap();
    for (name, shell) in [("slim", Shell::around(&slim, 0.01)), ("stout", stout), ("stout, z up", lying)] {
        std::fs::write(folder.join("bare.obj"), obj(&[("body", &shell)])).unwrap();
        println!("Rigging {} triangles, {name}: {:.2} s   (target 2 s)", shell.triangles.len(), best_load(&script));
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = model();
    std::fs::write(folder.path().join("m.fbx"), &bytes).unwrap();
    if let Some(kept) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        std::fs::write(kept, &bytes).unwrap();
    }
    let script = folder.path().join("main.lua");
    std::fs::write(&script, format!("assert(#import('m.fbx').clips == {TAKES}) shot {{}}")).unwrap();
    let best = best_load(&script);
    println!(
        "FBX of {} triangles and {TAKES} clips, {} kB: {best:.2} s   (target 1 s)",
        2 * RINGS * AROUND,
        bytes.len() / 1000
    );
    time_rigging(folder.path());
}

//! Pointing at a joint, for the picture of a finding.

use glam::Vec3;

use crate::base::Color;
use crate::frame::{Camera, Stroke};
use crate::scene::{ActorJoint, Shot, circle, polyline};

const RED: Color = Color::hex(0xff2d55);
const BLUE: Color = Color::hex(0x2d6bff);
const GREY: Color = Color::hex(0x8d88a0);
/// The ring's radius as a share of half the picture's height.
const RING: f32 = 0.1;
/// The frames that the trail has on each side, and the seconds of each.
const TRAIL_FRAMES: i32 = 8;
const FRAME: f64 = 1.0 / 30.0;

/// A ring round a joint, its trail with a dot for each frame, and a cross on the floor under it.
pub fn pointer_strokes(
    shot: &Shot,
    ActorJoint { actor, joint }: ActorJoint,
    time: f64,
    camera: &Camera,
) -> Vec<Stroke> {
    let rig = shot.actors()[actor].rig();
    let at = |time: f64| shot.state(time.clamp(0.0, shot.duration())).actors[actor].position(rig, joint);
    let center = at(time);
    let up = camera.rotation * Vec3::Y * rig.leg_length;
    // How much of the picture's half height a leg takes there.
    let seen = camera.project(center).zip(camera.project(center + up)).map_or(1.0, |(from, to)| from.distance(to));
    let radius = RING * rig.leg_length / seen.max(1e-6);

    let mut strokes = Vec::new();
    let under = center.with_y(shot.spec().ground.as_ref().map_or(0.0, |ground| ground.height(center.x, center.z)));
    for across in [Vec3::X, Vec3::Z].map(|axis| axis * 4.0 * radius) {
        polyline(&mut strokes, &[under - across, under + across], 2.0, GREY, false);
    }
    let trail: Vec<Vec3> = (-TRAIL_FRAMES..=TRAIL_FRAMES).map(|frame| at(time + f64::from(frame) * FRAME)).collect();
    polyline(&mut strokes, &trail, 2.0, BLUE, true);
    trail.iter().for_each(|&point| polyline(&mut strokes, &[point; 2], 6.0, BLUE, true));
    for (width, color) in [(8.0, Color::WHITE), (4.0, RED)] {
        polyline(&mut strokes, &circle(center, radius, camera.rotation), width, color, true);
    }
    strokes
}

//! The time that stands for a shot in a still.

use glam::Affine3A;

use crate::motion::MarkKind;
use crate::rig::JointId;
use crate::scene::actor::{Actor, ActorState};
use crate::scene::camera::TimedState;
use crate::scene::contents::Scene;
use crate::scene::world::World;

/// What a radian of a joint's turn, and a whole dial, count for beside a leg length of a joint's travel.
const TURN_WORTH: f32 = 0.1;
const DIAL_WORTH: f32 = 0.02;
/// The most that the travel of a thing with no joints counts for.
const PROP_WORTH: f32 = 0.1;
/// A later pose must be this many times as unusual, so that the first of several equal ones wins.
const CLEARLY_MORE: f32 = 1.001;

/// The time that the shot or a clip declares, or else that of the most unusual pose.
pub fn poster(scene: &Scene, samples: &[TimedState]) -> f64 {
    let world = &scene.world;
    let staged = world.spec.actors.iter().find_map(|actor| Some(actor.cropped_stage()?.poster));
    let declared = || world.marks().find(|mark| mark.kind == MarkKind::Poster).map(|mark| mark.time);
    world
        .spec
        .poster
        .or(staged)
        .unwrap_or_else(|| beside_blinks(world, declared().unwrap_or_else(|| most_unusual(scene, samples))))
}

/// The nearest time at which no drawing that rigged itself happens to blink.
fn beside_blinks(world: &World, time: f64) -> f64 {
    let is_self_rigged =
        |actor: &&Actor| actor.spec.figure.drawing.as_ref().is_some_and(|drawing| drawing.is_self_rigged);
    let is_open = |time: &f64| {
        let mut blinking = world.actors.iter().filter(is_self_rigged).map(|actor| actor.blink(*time, world.duration));
        (0.0..=world.duration).contains(time) && blinking.all(|shut| shut < 0.4)
    };
    let mut nearby = (0..20).flat_map(|step| [-0.01, 0.01].map(|seconds| time + seconds * f64::from(step)));
    nearby.find(is_open).unwrap_or(time)
}

fn most_unusual(scene: &Scene, samples: &[TimedState]) -> f64 {
    let world = &scene.world;
    let mut best_time = 0.0;
    let mut best = 0.0;
    for TimedState { time, state } in samples {
        let actors = world.actors.iter().zip(&state.actors).zip(&samples[0].state.actors);
        let unusual: f32 = actors.map(|((actor, posed), start)| departure(actor, posed, start)).sum();
        if unusual > best * CLEARLY_MORE {
            best_time = *time;
            best = unusual;
        }
    }
    // With only simulation to show, the middle has it in full swing.
    if best == 0.0 && !scene.effects.is_empty() { world.duration / 2.0 } else { best_time }
}

/// How far an actor is from its base pose, or a thing without joints from where it began.
fn departure(actor: &Actor, posed: &ActorState, start: &ActorState) -> f32 {
    let rig = actor.rig();
    let base = &actor.motion.scope().basis(rig).pose;
    let joints: Vec<JointId> = match &rig.roles {
        Some(roles) => roles.named().map(|role| role.1).collect(),
        None => rig.skeleton.ids().collect(),
    };
    let now = posed.joints(rig);
    let then = rig.skeleton.matrices(&base.joints);
    // Seen from over the hips, so that a capture's farthest pose is not simply its last.
    let drift = (now[rig.trunk].translation - then[rig.trunk].translation).with_y(0.0);
    let apart = |a: &Affine3A, b: &Affine3A| {
        let travel = (a.translation - drift).distance(b.translation) / rig.leg_length;
        let turn = a.matrix3.y_axis.normalize_or_zero().distance(b.matrix3.y_axis.normalize_or_zero());
        travel + TURN_WORTH * turn
    };
    let limbs = joints.iter().map(|&joint| apart(&now[joint], &then[joint])).sum::<f32>() / joints.len() as f32;
    let dials = base.dials.keys().filter(|&dial| Some(dial) != actor.spec.figure.blink);
    let face: f32 = dials.map(|dial| (posed.pose.dials[dial] - base.dials[dial]).abs()).sum();
    let carried = if rig.skeleton.len() == 1 { apart(&posed.placement, &start.placement).min(1.0) } else { 0.0 };
    limbs + DIAL_WORTH * face + posed.pose.body.squash.abs() + PROP_WORTH * carried
}

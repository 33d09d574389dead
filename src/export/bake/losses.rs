//! What a format cannot carry of a shot.

use super::BakeFormat;
use crate::base::Notes;
use crate::curve::Curve;
use crate::mesh::{Binding, Skinning};
use crate::motion::MarkKind;
use crate::scene::{Actor, ActorState, Shot};

/// Poses that are looked at, in each shot, for things that come and go.
const PROBES: u32 = 60;

/// One note for each kind of thing that is lost.
pub fn note(shots: &[&Shot], format: BakeFormat, notes: &Notes) {
    notes.add(match format {
        BakeFormat::Glb => "the camera, the background and the style (outlines, toon shading) are not carried",
        BakeFormat::Bvh => "a BVH carries joints only: no meshes, materials or camera",
        BakeFormat::Json => "JSON carries channels and events only: no meshes, materials or camera",
    });
    for shot in shots {
        let states: Vec<_> =
            (0..=PROBES).map(|probe| shot.state(shot.duration() * f64::from(probe) / f64::from(PROBES))).collect();

        if shot.spec().ground.is_some() && format == BakeFormat::Glb {
            notes.add("the ground is left out");
        }
        notes.extend(
            shot.effects()
                .iter()
                .map(|effect| format!("'{}' is left out, as all cloth, hair, fur and particles are", effect.spec.name)),
        );
        for (index, actor) in shot.actors().iter_enumerated() {
            let poses: Vec<&ActorState> = states.iter().map(|state| &state.actors[index]).collect();
            let lost = of_actor(shot, actor, &poses, format).into_iter().filter(|loss| loss.0);
            notes.extend(lost.map(|(_, what)| format!("'{}': {what}", actor.spec.name)));
        }
    }
}

fn of_actor(shot: &Shot, actor: &Actor, poses: &[&ActorState], format: BakeFormat) -> Vec<(bool, &'static str)> {
    let spec = &actor.spec;
    let figure = &actor.spec.figure;
    let ever = |test: &dyn Fn(&ActorState) -> bool| poses.iter().any(|posed| test(posed));
    let has_events = actor.marks(shot.duration()).iter().any(|mark| matches!(mark.kind, MarkKind::Event(_)));
    let billboard = (spec.billboard, "it no longer turns to face the camera");
    let hides = !spec.visible.track().is_constant()
        || spec.appearances.iter().any(|appearance| !appearance.visible.track().is_constant());
    let scales = |posed: &ActorState| {
        posed
            .pose
            .joints
            .iter()
            .zip(actor.rig().skeleton.rest())
            .any(|(a, b)| !a.scale.abs_diff_eq(b.scale, 1e-3 * b.scale.length()))
    };
    let skinned = || figure.parts.iter().filter(|part| matches!(part.binding, Binding::Skin { .. }));
    let varies = |curve: &Option<Curve<_>>| curve.as_ref().is_some_and(|curve| !curve.track().is_constant());
    match format {
        BakeFormat::Glb => vec![
            billboard,
            (
                !figure.face.is_empty(),
                "its expressions, gaze and springs are baked, and no longer declared as in a VRM",
            ),
            (has_events, "events are only in the animation's extras"),
            (figure.is_flat(), "the drawing is no longer held in its plane as its joints turn"),
            (
                figure.drawing.as_ref().is_some_and(|drawing| !drawing.stack.groups.is_empty()),
                "its blend modes, clipping, and groups' masks and opacity are left out",
            ),
            (
                spec.appearances.iter().any(|appearance| varies(&appearance.color) || varies(&appearance.tint)),
                "colors stay as they are at the start",
            ),
            (
                skinned().any(|part| spec.skinning.unwrap_or(part.skinning) == Skinning::DualQuaternion),
                "dual-quaternion skinning becomes linear",
            ),
            (
                ever(&|posed| posed.pose.limbs.iter().any(|limb| limb.reach != 1.0)),
                "reach moves the joints, but no longer stretches the mesh between them",
            ),
        ],
        BakeFormat::Bvh => vec![
            billboard,
            (has_events, "events are left out"),
            (hides, "showing and hiding are left out"),
            (ever(&|posed| posed.pose.dials != poses[0].pose.dials), "blend shapes and face dials are left out"),
            (
                ever(&|posed| posed.pose.body.squash != 0.0 || scales(posed)) || !spec.scale.track().is_constant(),
                "scale and squash only move the joints",
            ),
        ],
        BakeFormat::Json => vec![billboard, (hides, "showing and hiding are left out")],
    }
}

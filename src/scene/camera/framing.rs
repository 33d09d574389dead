//! How much of a figure the camera takes in.

use glam::Vec3;

use crate::scene::actor::{Actor, ActorState};
use crate::scene::spec::{Framing, Shown, Stage};

/// The points of an actor that a framing takes in.
pub fn framed_points(
    framing: Framing,
    actor: &Actor,
    posed: &ActorState,
    time: f64,
    mut points: Vec<Vec3>,
) -> Vec<Vec3> {
    let rig = actor.rig();
    // A drawn head has any shape, and its layers say which.
    if let (Framing::Face, true, Some(head)) = (framing, rig.roles.is_none() && rig.is_partial, rig.find_joint("head"))
    {
        return actor.hull_points_under(head, posed, time);
    }
    let Some(roles) = &rig.roles else { return points };
    let head = posed.to_shot() * rig.skeleton.matrix(&posed.pose.joints, roles.head) * rig.volumes[0].shape;
    let radius = head.matrix3.x_axis.length();
    match framing {
        Framing::Face => points.retain(|point| point.distance(head.translation.into()) < 1.25 * radius),
        Framing::Full | Framing::Canvas => {}
        Framing::Bust => {
            let waist = posed
                .position(rig, roles.pelvis)
                .lerp(posed.position(rig, roles.find("neck").unwrap_or(roles.head)), 0.3);
            points.retain(|point| point.y > waist.y);
            points.push(waist);
        }
    }
    points
}

/// The points that a stage shows of its figure, whose own are `points`.
pub fn staged_points(stage: &Stage, actor: &Actor, posed: &ActorState, time: f64, points: &[Vec3]) -> Vec<Vec3> {
    let of = |shown: &Shown| match *shown {
        Shown::Point(point) => vec![actor.spec.stage_placement(time).transform_point3(point)],
        Shown::Joint(joint) => actor.hull_points_under(joint, posed, time),
        Shown::Face => framed_points(Framing::Face, actor, posed, time, points.to_vec()),
    };
    stage.shown.iter().flat_map(of).collect()
}

//! Cuts cloth to the humanoid that wears it, so that one cape suits any figure.

use glam::{Vec2, Vec3};

use crate::base::{Result, bail, math};
use crate::figure::{ClothSpec, Hanger};
use crate::rig::{JointId, Rig, Socket, Transform};
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::place::Place;

/// How far fitted cloth stays from its wearer, in leg lengths.
const CLEARANCE: f32 = 0.04;
/// Knees rise straight into a skirt, so it needs more.
const SKIRT_CLEARANCE: f32 = 0.08;

/// The joint that carries a hanger, its middle in the canonical pose, its radius, and how far cloth hangs from it.
fn measure(rig: &Rig, hanger: Hanger) -> Option<(JointId, Vec3, f32, f32)> {
    let roles = rig.roles.as_ref()?;
    let torso = rig.volumes.get(1)?;
    let at = |joint| rig.skeleton.position(&roles.canonical, joint);
    let torso = rig.skeleton.matrix(&roles.canonical, torso.joint) * torso.shape;
    let (half_width, half_depth) = (torso.matrix3.x_axis.length(), torso.matrix3.z_axis.length());
    Some(match hanger {
        Hanger::Shoulders => {
            let [left, right] = roles.arms.map(|arm| at(arm.upper));
            let half_span = left.distance(right) / 2.0;
            let collar = (left.midpoint(right) + Vec3::Y * 0.4 * half_span).with_z(torso.translation.z);
            (roles.find("chest").unwrap_or(roles.pelvis), collar, half_span.max(0.85 * half_depth), 0.82 * collar.y)
        }
        Hanger::Waist => {
            let waist = at(roles.pelvis) + Vec3::Y * 0.15 * rig.leg_length;
            (roles.pelvis, waist, 0.95 * half_width.max(half_depth), 0.57 * rig.leg_length)
        }
    })
}

/// Sizes the cloth, and moves its place to where the middle of the cloth must be for its top to be on the hanger.
pub fn cut(cloth: &mut ClothSpec, place: &mut Option<Place>, actors: &ActorSlice<Actor>) -> Result<()> {
    let Some(fit) = cloth.fit else { return Ok(()) };
    let Some(Place { actor, socket: socket @ None }) = place else {
        bail!("fitted cloth goes on a whole actor: put it in the actor's wear, or say on = \"name\" with no joint");
    };
    let rig = actors[*actor].rig();
    let (Some(roles), Some((joint, top, radius, drop))) = (&rig.roles, measure(rig, fit.hanger)) else {
        bail!("only a humanoid can be fitted ({}); use cloth {{ on = joint, size = ... }}", rig.why_not_humanoid());
    };
    if fit.size {
        cloth.panel.size = Vec2::new(radius * cloth.panel.wrap.max(2.0), drop.max(0.1 * rig.leg_length));
    }
    if fit.thickness {
        cloth.fabric.thickness = rig.leg_length * if fit.hanger == Hanger::Waist { SKIRT_CLEARANCE } else { CLEARANCE };
    }
    let middle = top - Vec3::Y * cloth.panel.size.y / 2.0;
    let translation = math::safe_inverse(&rig.skeleton.matrix(&roles.canonical, joint)).transform_point3(middle);
    let local = Transform { rotation: rig.upright(joint), ..Transform::at(translation) };
    *socket = Some(Socket { name: String::new(), joint, local });
    Ok(())
}

//! The points of a humanoid's real skin that may meet the floor. Its joints and soles only say roughly where that is.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::cape::{Cape, cape_joint};
use super::skin_point::SkinPoint;
use super::{JointId, JointSlice, PerJoint, Roles, Skeleton};

/// Leg lengths under the hips beyond which what the pelvis carries is a long hem. Resting on that would be standing.
const LOWEST_SEAT: f32 = 0.9;

/// Pairs are left and right.
#[derive(Clone, Debug, Default)]
pub struct Underside {
    pub seat: Vec<SkinPoint>,
    /// Down to the middle of the shin, above which raising the foot does not help.
    pub thighs: [Vec<SkinPoint>; 2],
    pub feet: [Vec<SkinPoint>; 2],
    pub arms: [Vec<SkinPoint>; 2],
    pub capes: Vec<Cape>,
}

/// The lowest of some points, with the joints in figure space.
pub fn lowest(points: &[SkinPoint], joints: &JointSlice<Affine3A>) -> Option<Vec3> {
    points.iter().map(|point| point.at(joints)).min_by(|a, b| a.y.total_cmp(&b.y))
}

impl Underside {
    pub fn new(points: Vec<SkinPoint>, skeleton: &Skeleton, roles: &Roles, leg_length: f32) -> Self {
        let standing = skeleton.matrices(&roles.canonical);
        let hips = standing[roles.legs[0].upper].translation.y;
        let torso = roles.torso(skeleton);

        let mut underside = Self::default();
        let cape_of: PerJoint<Option<JointId>> = skeleton.ids().map(|joint| cape_joint(skeleton, joint)).collect();
        let mut capes: BTreeMap<JointId, Vec<SkinPoint>> = BTreeMap::new();
        for point in points {
            let is_under = |top: JointId| skeleton.is_within(point.0[0].joint, top);
            let leg = roles.legs.iter().position(|leg| is_under(leg.upper));
            let arm = roles.arms.iter().position(|arm| is_under(arm.upper));
            let is_below_knee = |side: usize| {
                let [knee, ankle] =
                    [roles.legs[side].lower, roles.legs[side].end].map(|joint| standing[joint].translation.y);
                is_under(roles.legs[side].lower) && point.at(&standing).y < knee.midpoint(ankle)
            };
            let cape = cape_of[point.0[0].joint].filter(|&cape| !torso.contains(&cape) && is_under(roles.pelvis));
            let list = match (leg, arm, cape) {
                (Some(side), ..) if is_below_knee(side) => &mut underside.feet[side],
                (Some(side), ..) => &mut underside.thighs[side],
                (_, Some(side), _) => &mut underside.arms[side],
                (.., Some(cape)) => capes.entry(cape).or_default(),
                _ if torso.contains(&skeleton.bone_of(point.0[0].joint))
                    && point.at(&standing).y > hips - LOWEST_SEAT * leg_length =>
                {
                    &mut underside.seat
                }
                _ => continue,
            };
            list.push(point);
        }
        underside.capes = capes.into_iter().map(|(joint, points)| Cape::new(skeleton, joint, points)).collect();
        underside
    }
}

//! A figure while its parts are being put on its skeleton.

use glam::Affine3A;

use super::{Figure, model_rig};
use crate::base::{Bounds, Result, names};
use crate::mesh::{Part, bone_parts, joint_vertices};
use crate::rig::{
    Dial, DialId, JointId, JointSlice, JointVertices, PerJoint, Rig, RigSpec, Roles, SIDES, Skeleton, Transform,
};

/// The names of a humanoid's limbs. A creature that declares others is what it says it is.
const HUMANOID_LIMBS: [&str; 4] = ["arm_L", "arm_R", "leg_L", "leg_R"];

pub struct FigureBuilder {
    pub skeleton: Skeleton,
    /// Each joint in figure space in the pose that skins are made in.
    pub bind: PerJoint<Affine3A>,
    /// About how large the figure is; 0 for a lone shape.
    pub size: f32,
    pub parts: Vec<Part>,
    /// Of the parts made from pieces, since one piece may be used any number of times.
    pub(super) vertex_count: usize,
    /// Its limbs, sockets, dials and expressions. The roles are found at the end.
    pub rig: RigSpec,
}

impl FigureBuilder {
    pub fn new(skeleton: Skeleton, bind: &JointSlice<Transform>) -> Self {
        let bind = skeleton.matrices(bind);
        let size = Bounds::around(bind.iter().map(|joint| joint.translation)).size().length();
        Self { skeleton, bind, size, parts: Vec::new(), vertex_count: 0, rig: RigSpec::default() }
    }

    pub fn joint(&self, name: &str) -> Result<JointId> {
        let roles = self.rig.roles.iter().flat_map(|roles| roles.named());
        let by_role = || roles.clone().find(|role| role.0 == name).map(|role| role.1);
        let own = self.skeleton.joints().iter().map(|joint| joint.name.as_str());
        let unknown = || names::unknown("joint", name, own.chain(roles.clone().map(|role| role.0)));
        self.skeleton.find(name).or_else(by_role).ok_or_else(unknown)
    }

    /// The index of a dial, which is added if it is new.
    pub fn dial(&mut self, name: &str) -> DialId {
        let dials = &mut self.rig.dials;
        dials
            .position(|dial| dial.name == name)
            .unwrap_or_else(|| dials.push_and_get_key(Dial { name: name.to_owned(), rest: 0.0 }))
    }

    /// A figure with no parts is drawn as bones.
    pub fn finish(self) -> Result<Figure> {
        let Self { skeleton, mut parts, mut rig, .. } = self;
        let vertices = if parts.is_empty() { JointVertices::default() } else { joint_vertices(&parts, &skeleton) };
        if parts.is_empty() {
            parts = bone_parts(
                &skeleton,
                |joint| SIDES.iter().position(|side| skeleton.name(joint).ends_with(side)),
                |_| false,
            );
        }
        if rig.limbs.iter().all(|limb| HUMANOID_LIMBS.contains(&limb.name.as_str())) {
            rig.roles = Roles::detect(&skeleton, &vertices, &[]).ok();
        }
        Ok(Figure::new(Rig::new(skeleton, rig, &vertices)?, parts))
    }

    /// For a humanoid whose parts are a model's: its touches and its floor are measured on their real surface.
    pub fn finish_as_model(self) -> Result<Figure> {
        let Self { skeleton, parts, mut rig, .. } = self;
        let vertices = joint_vertices(&parts, &skeleton);
        rig.roles = Roles::detect(&skeleton, &vertices, &[]).ok();
        Ok(Figure::new(model_rig::build(skeleton, rig, &parts, &vertices)?, parts))
    }
}

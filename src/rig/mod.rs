//! Skeletons and what is known about them: limbs, sockets, dials, humanoid roles; poses; FK and IK.

mod anatomy;
mod cape;
mod chain;
mod creature;
mod foot;
mod hand;
mod joint_vertices;
mod keep_out;
mod limb;
mod limit;
mod look_at;
mod mass;
mod pose;
mod rejoin;
mod roles;
mod settle;
mod skeleton;
mod skin_point;
mod spline_chain;
mod stand_ins;
mod stiff_leg;
mod symmetry;
mod topology;
mod touch_points;
mod transform;
mod two_bone;
mod underside;
mod volume;
mod whole_body;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

pub use cape::cape_joint;
pub use chain::{Chain, ChainSolver};
pub use creature::{Creature, facing as creature_facing, with_whole_legs};
pub use foot::Foot;
pub use hand::Hand;
pub use joint_vertices::JointVertices;
pub use limb::{Limb, LimbId, LimbJoints, LimbKind, LimbPose, LimbSpec, PerLimb, SIDES};
pub use limit::Limit;
pub use look_at::LookAt;
pub use pose::{BodyMotion, Contact, Pose, Touch, Travel};
pub use rejoin::rejoined;
pub use roles::{FOUND_ROLES, Roles};
pub use skeleton::{Joint, JointId, JointSlice, PerJoint, Reparenting, Skeleton};
pub use skin_point::{Influence, SkinPoint};
pub use spline_chain::SplineChain;
pub use symmetry::counterparts;
pub use transform::Transform;
pub use two_bone::{Swivel, TwoBone};
pub use volume::Volume;
pub use whole_body::{Lean, Reach, WholeBody};

use crate::base::{Bounds, Error, Result, math, names, typed_index};

/// A named place on a figure, where hands touch and props attach.
#[derive(Clone, Debug)]
pub struct Socket {
    pub name: String,
    pub joint: JointId,
    /// In the joint's own space. A socket that is touched faces out of the surface along its +z.
    pub local: Transform,
}

typed_index!("dial of a rig", DialId, PerDial, DialSlice);

/// A named weight: a blend shape or a control of the face.
#[derive(Clone, Debug)]
pub struct Dial {
    pub name: String,
    pub rest: f32,
}

/// A named look of one piece of a figure: "happy" for `face`, "fist" for `hand_L`.
#[derive(Clone, Debug)]
pub struct Expression {
    pub group: String,
    pub name: String,
    pub dials: Vec<(DialId, f32)>,
    /// Rotations of joints, in figure axes.
    pub turns: Vec<(JointId, Quat)>,
    /// Local rotations that joints take, whatever pose they start from. Only derived hand shapes have these.
    pub rotations: Vec<(JointId, Quat)>,
}

impl Expression {
    /// One that changes nothing yet.
    pub fn new(group: &str, name: &str) -> Self {
        Self {
            group: group.to_owned(),
            name: name.to_owned(),
            dials: Vec::new(),
            turns: Vec::new(),
            rotations: Vec::new(),
        }
    }
}

/// A pose that motion starts from, with the axes in which its channels are meant.
#[derive(Clone, Debug)]
pub struct Basis {
    pub pose: Pose,
    /// Each joint's parent in the figure's space, in the pose that defines the axes.
    pub parents: PerJoint<Affine3A>,
}

/// What a figure declares, before anything is derived from it.
#[derive(Clone, Default)]
pub struct RigSpec {
    pub limbs: PerLimb<Limb>,
    pub sockets: Vec<Socket>,
    pub dials: PerDial<Dial>,
    pub expressions: Vec<Expression>,
    pub roles: Option<Roles>,
    /// Whether a humanoid with nothing to play stands at ease instead of showing its rest pose.
    pub at_ease: bool,
    pub is_partial: bool,
    /// The radians by which a humanoid holds each leg out in its stance.
    pub leg_spread: f32,
    /// See [`Rig::cartoon`]. By default it follows from the proportions.
    pub cartoon: Option<f32>,
    /// Whether the legs and trunk of an animal are looked for.
    pub finds_legs: bool,
    /// Points all over the triangles, if touches are to land on those and not on ellipsoids.
    pub surface: JointVertices,
    /// The outermost vertices, if emotes are to keep those out of the floor.
    pub skin_points: Vec<SkinPoint>,
}

#[derive(Clone, Debug)]
pub struct Rig {
    pub skeleton: Skeleton,
    pub limbs: PerLimb<Limb>,
    pub sockets: Vec<Socket>,
    pub dials: PerDial<Dial>,
    pub expressions: Vec<Expression>,
    pub roles: Option<Roles>,
    /// The trunk of an animal whose legs were looked for.
    pub creature: Option<Creature>,
    /// A humanoid's left and right hands, if they have fingers.
    pub hands: [Option<Hand>; 2],
    /// How much it takes of the swelling and stretching in a cartoon emote: 1 for all, and 0 for none.
    pub cartoon: f32,
    /// Whether it plays what it can of a humanoid's optional clips even with no roles, as a drawn bust does.
    pub is_partial: bool,
    /// What hands should stay out of: a humanoid's head, then its torso.
    pub volumes: Vec<Volume>,
    /// Radians by which a stout model holds its hanging arms further out than a cartoon emote has them.
    pub arm_room: f32,
    /// The joint that body motion moves, and the point of its space that the body turns about.
    pub trunk: JointId,
    pub pivot: Vec3,
    /// The unit of body motion: the length of a leg, or half the figure's height if it has none.
    pub leg_length: f32,
    /// The height of that point when the figure sits on the floor.
    pub seat_height: f32,
    underside: Option<Arc<underside::Underside>>,
    /// What clips start from.
    pub base: Basis,
    /// What emotes, gaits and retargeted motion start from: upright, facing +z, feet planted.
    pub stance: Basis,
}

impl Rig {
    pub fn new(skeleton: Skeleton, spec: RigSpec, vertices: &JointVertices) -> Result<Self> {
        let RigSpec { limbs, sockets, dials, expressions, roles, at_ease, is_partial, .. } = spec;
        let rest =
            Basis { pose: Pose::at_rest(&skeleton, 0, &dials), parents: skeleton.parent_matrices(skeleton.rest()) };
        let trunk = roles.as_ref().map_or_else(|| skeleton.order()[0], |roles| roles.pelvis);
        let joints = skeleton.matrices(skeleton.rest());
        let extent = Bounds::around(joints.iter().map(|joint| joint.translation.into()).chain(vertices.all_points()));
        let leg_length = (extent.size().y / 2.0).max(extent.size().length() / 8.0).max(1e-6);
        let base = rest.clone();
        let stance = rest;
        let volumes = Vec::new();
        let mut rig = Self {
            skeleton,
            limbs,
            sockets,
            dials,
            expressions,
            roles,
            creature: None,
            hands: [None, None],
            cartoon: 1.0,
            arm_room: 0.0,
            is_partial,
            volumes,
            trunk,
            pivot: Vec3::ZERO,
            leg_length,
            seat_height: 0.0,
            underside: None,
            base,
            stance,
        };
        if spec.finds_legs && rig.roles.is_none() {
            anatomy::add_animal(&mut rig, vertices);
        }
        anatomy::complete(&mut rig, vertices, spec.surface, spec.leg_spread)?;
        rig.cartoon = spec.cartoon.unwrap_or(rig.cartoon);
        if let Some(roles) = rig.roles.as_ref().filter(|_| !spec.skin_points.is_empty()) {
            rig.arm_room = anatomy::arm_room(&rig, roles);
            rig.underside =
                Some(Arc::new(underside::Underside::new(spec.skin_points, &rig.skeleton, roles, rig.leg_length)));
        }
        if at_ease {
            rig.base = rig.stance.clone();
        }
        Ok(rig)
    }

    /// Every name that a joint answers to: its own, then the roles.
    pub fn joint_names(&self) -> impl Iterator<Item = (&str, JointId)> + Clone {
        let own = self.skeleton.joints().iter_enumerated().map(|(index, joint)| (joint.name.as_str(), index));
        own.chain(self.role_names())
    }

    /// The roles of a humanoid or of an animal.
    pub fn role_names(&self) -> impl Iterator<Item = (&str, JointId)> + Clone {
        let of_animal =
            self.creature.iter().flat_map(|creature| creature.named()).map(|(role, joint)| (role as &str, joint));
        self.roles.iter().flat_map(|roles| roles.named()).chain(of_animal)
    }

    pub fn find_joint(&self, name: &str) -> Option<JointId> {
        let by_role = || self.role_names().find(|role| role.0 == name).map(|role| role.1);
        self.skeleton.find(name).or_else(by_role)
    }

    pub fn joint(&self, name: &str) -> Result<JointId> {
        self.find_joint(name).ok_or_else(|| names::unknown("joint", name, self.joint_names().map(|joint| joint.0)))
    }

    /// The error for a name that is neither a joint's nor a limb's.
    pub fn unknown_target(&self, name: &str) -> Error {
        let is_humanoid_name = Roles::all_names().iter().any(|role| role == name) || LimbKind::of_name(name).is_some();
        let valid = self.joint_names().map(|joint| joint.0).chain(self.limbs.iter().map(|limb| limb.name.as_str()));
        match names::nearest(name, valid.clone()).filter(|_| !self.is_surely_animal()) {
            None if is_humanoid_name && self.roles.is_none() => {
                Error::new(format!("'{name}' is part of a humanoid, and {}", self.why_not_humanoid()))
            }
            _ => names::unknown("joint or limb", name, valid),
        }
    }

    /// With two legs it may be a person whose arms were missed.
    fn is_surely_animal(&self) -> bool {
        self.creature.is_some() && self.legs().count() > 2
    }

    /// Says which roles a rig that is not a humanoid lacks.
    pub fn why_not_humanoid(&self) -> String {
        if self.is_surely_animal() {
            return format!("this figure is not a humanoid (it is an animal with {} legs)", self.legs().count());
        }
        if !self.skeleton.has_bones() {
            return "this figure is not a humanoid (it has no bones; rig { \"FILE\" } finds those of a mesh)".into();
        }
        let cause = Roles::detect(&self.skeleton, &JointVertices::default(), &[]).err();
        format!(
            "this figure is not a humanoid ({})",
            cause.as_ref().map_or("its limbs could not be made", Error::message)
        )
    }

    pub fn limb(&self, name: &str) -> Result<LimbId> {
        names::position("limb", name, self.limbs.iter().map(|limb| limb.name.as_str())).map(LimbId::from)
    }

    pub fn dial(&self, name: &str) -> Result<DialId> {
        names::position("dial", name, self.dials.iter().map(|dial| dial.name.as_str())).map(DialId::from)
    }

    /// A socket by name, or a joint, taken with the axes that the figure has when it stands.
    pub fn place(&self, name: &str) -> Result<Socket> {
        if let Some(socket) = self.sockets.iter().find(|socket| socket.name == name) {
            return Ok(socket.clone());
        }
        let valid =
            self.sockets.iter().map(|socket| socket.name.as_str()).chain(self.joint_names().map(|joint| joint.0));
        let joint = self.find_joint(name).ok_or_else(|| names::unknown("joint or socket", name, valid))?;
        let local = Transform { rotation: self.upright(joint), ..Transform::IDENTITY };
        Ok(Socket { name: name.to_owned(), joint, local })
    }

    /// The rotation in a joint's own space that lines up with the figure's axes in the canonical pose.
    pub fn upright(&self, joint: JointId) -> Quat {
        let canonical = self.roles.as_ref().map_or(self.skeleton.rest(), |roles| &roles.canonical);
        self.skeleton.rotation(canonical, joint).conjugate()
    }

    /// The hand that a joint is part of, other than as a finger: what sits on a fingertip is not gripped.
    pub fn hand_with(&self, joint: JointId) -> Option<&Hand> {
        let is_under = |top: JointId| self.skeleton.is_within(joint, top);
        let is_on_finger = |hand: &Hand| hand.fingers.iter().any(|finger| finger.joints().any(is_under));
        self.hands.iter().flatten().find(|hand| is_under(hand.wrist) && !is_on_finger(hand))
    }

    /// The limbs that stand on the ground, with their indices.
    pub fn legs(&self) -> impl Iterator<Item = (LimbId, &Limb, &Foot)> + Clone {
        self.limbs.iter_enumerated().filter_map(|(index, limb)| Some((index, limb, limb.foot.as_ref()?)))
    }

    /// Whether any foot has no surface of its own, as in a capture.
    pub fn has_bare_feet(&self) -> bool {
        self.legs().any(|(_, _, foot)| foot.is_bare)
    }

    /// Of a humanoid, the joints that have roles; of any other figure, all.
    pub fn main_joints(&self) -> impl Iterator<Item = JointId> {
        let is_main =
            |joint: &JointId| self.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == *joint));
        self.skeleton.ids().filter(is_main)
    }

    /// Where the joint that has a role is at rest, in figure space.
    pub fn rest_position(&self, role: &str) -> Option<Vec3> {
        Some(self.skeleton.position(self.skeleton.rest(), self.roles.as_ref()?.find(role)?))
    }

    pub fn socket_position(&self, locals: &JointSlice<Transform>, socket: &Socket) -> Vec3 {
        self.skeleton.matrix(locals, socket.joint).transform_point3(socket.local.translation)
    }
}

impl Basis {
    /// The rotation from a joint's parent's space to the figure's axes.
    pub fn axes(&self, joint: JointId) -> Quat {
        math::rotation_of(&self.parents[joint])
    }
}

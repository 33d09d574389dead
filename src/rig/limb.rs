//! Two bones and a hinge, and the conversion between their joint angles and a line, a plane and a fold.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::{Basis, Foot, JointId, JointSlice, Skeleton, Transform};
use crate::base::{Result, bail, math, typed_index};

/// A rest pose bent by less than this sine is too straight to say which way it bends.
const CLEARLY_BENT: f32 = 0.02;
/// A limb hangs if the cosine between it and the vertical is above this: within about 45°.
const HANGING: f32 = 0.7;
/// From this sine between its bones, a limb's plane is theirs alone.
const OWN_PLANE: f32 = 0.25;
/// The weight of the declared hinge in a straight limb, against the sine between the bones.
const HINGE_BIAS: f32 = 0.05;
/// The share of its length that a straight chain is taken to fall short by, which keeps a ratio of slacks finite.
const LEAST_SLACK: f32 = 1e-3;
/// In radians.
const SHARPEST_HOCK: f32 = 2.2;
/// Left, then right: the order of every pair.
pub const SIDES: [&str; 2] = ["_L", "_R"];

/// The two pairs of limbs that a humanoid has. Their names are the kind and the side: `arm_L`, `leg_R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimbKind {
    Arm,
    Leg,
}

impl LimbKind {
    pub const ALL: [Self; 2] = [Self::Arm, Self::Leg];

    fn stem(self) -> &'static str {
        match self {
            Self::Arm => "arm",
            Self::Leg => "leg",
        }
    }

    /// `side` is an index into [`SIDES`].
    pub fn name(self, side: usize) -> String {
        format!("{}{}", self.stem(), SIDES[side])
    }

    /// The kind that a name asks for, whatever it gives as the side.
    pub fn of_name(name: &str) -> Option<Self> {
        let (stem, _) = name.split_once('_')?;
        Self::ALL.into_iter().find(|kind| kind.stem() == stem)
    }
}

/// The three joints of a limb, such as a shoulder, an elbow and a wrist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimbJoints {
    pub upper: JointId,
    pub lower: JointId,
    pub end: JointId,
}

impl LimbJoints {
    /// From the top down.
    pub fn all(self) -> [JointId; 3] {
        [self.upper, self.lower, self.end]
    }
}

/// A limb as declared. Directions are in figure space, at rest.
#[derive(Clone, Debug)]
pub struct LimbSpec {
    pub name: String,
    pub joints: LimbJoints,
    /// The axis about which the lower bone turns as the limb folds.
    pub hinge: Option<Vec3>,
    /// The way the middle joint points as the limb folds.
    pub bend: Option<Vec3>,
    /// The bend of a straight limb that declares neither.
    pub likely_bend: Vec3,
    pub is_leg: bool,
}

typed_index!("limb of a rig", LimbId, PerLimb);

#[derive(Clone, Debug)]
pub struct Limb {
    pub name: String,
    pub upper: JointId,
    pub lower: JointId,
    pub end: JointId,
    /// The joints between `lower` and `end` that bend with it, as an animal's hock does.
    hocks: Vec<JointId>,
    /// Whether it has no real middle joint, and so stays straight.
    pub is_stiff: bool,
    /// Half the thickness of its lower bone's surface. The rig fills this in.
    pub radius: f32,
    /// In the upper bone's own space.
    hinge: Vec3,
    /// The hinge, in figure axes, when the limb hangs straight down with no rotation.
    pub hanging_hinge: Vec3,
    pub is_leg: bool,
    pub foot: Option<Foot>,
    /// The index of the socket with which it touches things. The rig fills this in.
    pub(super) palm: Option<usize>,
    is_right: bool,
}

/// A limb's shape, in the space of its upper bone's parent.
#[derive(Clone, Copy, Debug)]
pub struct LimbPose {
    /// The unit vector from root to tip.
    pub line: Vec3,
    pub hinge: Vec3,
    /// Radians that the lower bone has turned about the hinge: 0 is straight.
    pub fold: f32,
}

impl LimbPose {
    /// The way the middle joint points.
    pub fn bend(&self) -> Vec3 {
        self.line.cross(self.hinge)
    }

    pub fn stretch(&self) -> f32 {
        1.0 - self.fold / PI
    }

    pub fn fold_for(stretch: f32) -> f32 {
        PI * (1.0 - stretch.clamp(0.0, 1.0))
    }

    /// The rotation that takes y to the line and x to the hinge.
    pub fn frame(&self) -> Quat {
        math::frame(self.line, self.hinge)
    }

    pub fn from_frame(frame: Quat, fold: f32) -> Self {
        Self { line: frame * Vec3::Y, hinge: frame * Vec3::X, fold }
    }
}

impl Limb {
    pub fn new(skeleton: &Skeleton, spec: LimbSpec) -> Result<Self> {
        let LimbJoints { upper, lower, end } = spec.joints;
        skeleton.path(upper, lower)?;
        skeleton.path(lower, end)?;
        let [root, middle, tip] = spec.joints.all().map(|joint| skeleton.position(skeleton.rest(), joint));
        let (Some(first), Some(second)) = ((middle - root).try_normalize(), (tip - middle).try_normalize()) else {
            bail!("both bones from '{}' to '{}' need some length", skeleton.name(upper), skeleton.name(end));
        };
        let line = (tip - root).normalize_or(first);
        let rest_hinge = first.cross(second);
        let hinge = match (spec.hinge, spec.bend) {
            (Some(hinge), Some(bend)) if hinge.dot(bend.cross(line)) < 0.0 => -hinge,
            (Some(hinge), _) => hinge,
            (None, Some(bend)) => bend.cross(line),
            (None, None) if rest_hinge.length() > CLEARLY_BENT => rest_hinge,
            (None, None) => math::perpendicular(spec.likely_bend, line).cross(line),
        };
        if hinge.normalize_or_zero().cross(line).length() < 1e-3 {
            bail!("'hinge' and 'bend' must point across the limb, not along it");
        }
        let to_upper = skeleton.rotation(skeleton.rest(), upper).conjugate();
        Ok(Self {
            is_right: spec.name.ends_with(SIDES[1]),
            name: spec.name,
            upper,
            lower,
            end,
            hocks: Vec::new(),
            is_stiff: skeleton.joints()[lower].is_stand_in,
            radius: 0.0,
            hinge: to_upper * math::perpendicular(hinge, first),
            hanging_hinge: math::perpendicular(math::arc(line, Vec3::NEG_Y) * hinge, Vec3::NEG_Y),
            is_leg: spec.is_leg,
            foot: None,
            palm: None,
        })
    }

    pub fn with_hocks(self, hocks: Vec<JointId>) -> Self {
        Self { hocks, ..self }
    }

    /// From the top down.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + Clone {
        [self.upper, self.lower].into_iter().chain(self.hocks.iter().copied()).chain([self.end])
    }

    /// The way a straight limb along `line` bends if nothing says: forward if it hangs, and otherwise upward.
    pub fn likely_bend(line: Vec3) -> Vec3 {
        if line.normalize_or_zero().y.abs() > HANGING { Vec3::Z } else { Vec3::Y }
    }

    /// A right limb mirrors `ry` and `rz`, so that equal numbers give a symmetric pose.
    pub fn is_mirrored(&self) -> bool {
        self.is_right
    }

    /// The vectors along the two bones, in the space of the upper one's parent.
    pub fn bones(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> [Vec3; 2] {
        let lower = skeleton.relative(locals, self.lower, skeleton.parent(self.upper));
        let end = skeleton.relative(locals, self.end, Some(self.lower)).translation;
        [Vec3::from(lower.translation) - locals[self.upper].translation, lower.transform_vector3(end.into())]
    }

    /// The length of all its bones together, in figure space.
    pub fn length(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> f32 {
        let mut last = skeleton.position(locals, self.upper);
        let bone = |joint: JointId| {
            let next = skeleton.position(locals, joint);
            std::mem::replace(&mut last, next).distance(next)
        };
        self.joints().skip(1).map(bone).sum()
    }

    /// Gives the hocks their share of the fold that takes the end to a target in figure space.
    ///
    /// A chain that is nearly straight falls short of its length by the square of its bends. So to keep them in
    /// proportion, each is multiplied by the root of the slack that is wanted over the slack that there is.
    pub fn flex_hocks(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>, target: Vec3) {
        if self.hocks.is_empty() {
            return;
        }
        let root = skeleton.position(locals, self.upper);
        let length = self.length(skeleton, locals);
        let slack = |end: Vec3| (length - root.distance(end)).max(0.0) + LEAST_SLACK * length;
        let factor = (slack(target) / slack(skeleton.position(locals, self.end))).sqrt();
        let joints: Vec<JointId> = self.joints().collect();
        for around in joints[1..].windows(3) {
            let [above, hock, below] = [0, 1, 2].map(|index| skeleton.position(locals, around[index]));
            let bend = math::angle_between(hock - above, below - hock);
            let axis = (hock - above).cross(below - hock).normalize_or_zero();
            let wanted = (bend * factor).min(SHARPEST_HOCK.max(bend));
            skeleton.turn(locals, around[1], Quat::from_scaled_axis(axis * (wanted - bend)));
        }
    }

    /// How high a hip is over its ankle when they are `length` apart, by Pythagoras from the level part of `span`.
    /// It is at least `lowest`, a share of the length, since the root falls ever more steeply toward 0.
    pub fn height_over(span: Vec3, length: f32, lowest: f32) -> f32 {
        let squared = length * length - span.with_y(0.0).length_squared();
        squared.max(lowest * lowest * length * length).sqrt()
    }

    /// Multiplies the length of its bones.
    pub fn lengthen(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>, factor: f32) {
        for joint in skeleton.lineage(self.end).take_while(|&joint| joint != self.upper) {
            locals[joint].translation *= factor;
        }
    }

    /// The declared hinge as the upper bone now carries it, in the space of that bone's parent.
    pub fn carried_hinge(&self, locals: &JointSlice<Transform>) -> Vec3 {
        locals[self.upper].rotation * self.hinge
    }

    pub fn read(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>) -> LimbPose {
        let [first, second] = self.bones(skeleton, locals);
        let along = first.normalize_or(Vec3::NEG_Y);
        let carried = self.carried_hinge(locals);
        // The bones' own plane where they have one, fading to the declared hinge as they straighten.
        let normal = along.cross(second.normalize_or(along));
        // A limb that bends backward keeps its hinge, and has a negative fold.
        let sign = if normal.dot(carried) < -1e-6 { -1.0 } else { 1.0 };
        let straightness = 1.0 - math::smoothstep(normal.length() / OWN_PLANE);
        let hinge = (normal * sign + carried * HINGE_BIAS * straightness).normalize_or(carried);
        let fold = sign * math::angle_between(first, second);
        let line = match first + second {
            span if span.length() > 1e-3 * first.length() => span.normalize(),
            // Equal bones, fully folded: as the tip nears the root, the line comes to lie square to them.
            _ => Quat::from_axis_angle(hinge, PI / 2.0) * along,
        };
        LimbPose { line, hinge: math::perpendicular(hinge, line), fold }
    }

    /// Turns the two bones into a shape. The lower one keeps its twist.
    pub fn write(&self, skeleton: &Skeleton, locals: &mut JointSlice<Transform>, pose: LimbPose) {
        let pose = if self.is_stiff { LimbPose { fold: 0.0, ..pose } } else { pose };
        let [first, second] = self.bones(skeleton, locals);
        let (Some(along), Some(next)) = (first.try_normalize(), second.try_normalize()) else { return };
        let (upper_length, lower_length) = (first.length(), second.length());
        // The bones lie half the fold to either side of their bisector, so their sum has (l + u) cos(fold / 2) along it
        // and (l − u) sin(fold / 2) across. That gives the line's angle from it, even for equal bones fully folded.
        let (sine, cosine) = libm::sincosf(pose.fold / 2.0);
        let skew = libm::atan2f((lower_length - upper_length) * sine, (lower_length + upper_length) * cosine.max(1e-6));
        let upper_goal = Quat::from_axis_angle(pose.hinge, -pose.fold / 2.0 - skew) * pose.line;
        let lower_goal = Quat::from_axis_angle(pose.hinge, pose.fold) * upper_goal;

        // Matching whole frames also twists the upper bone, so that the hinge it carries is the one asked for.
        let swing = math::frame(upper_goal, pose.hinge) * math::frame(along, self.carried_hinge(locals)).conjugate();
        locals[self.upper].rotation = (swing * locals[self.upper].rotation).normalize();

        // The lower bone turns about the hinge first, which adds no twist; an arc takes up whatever is off the plane.
        let fold = Quat::from_axis_angle(pose.hinge, math::angle_about(swing * next, lower_goal, pose.hinge));
        let turn = math::arc(fold * (swing * next), lower_goal) * fold;
        // Twist joints may lie between the two bones, so the turn goes through all of them into the parent's space.
        let above =
            skeleton.lineage(self.lower).skip(1).take_while(|&joint| Some(joint) != skeleton.parent(self.upper));
        let parent = above.fold(Quat::IDENTITY, |rotation, joint| locals[joint].rotation * rotation);
        locals[self.lower].rotation = (parent.conjugate() * turn * parent * locals[self.lower].rotation).normalize();
    }

    /// The frame of the limb hanging straight down, in figure axes.
    fn hanging(&self) -> Quat {
        math::frame(Vec3::NEG_Y, self.hanging_hinge)
    }

    /// The shape that an aim (a rotation from hanging straight down, in figure axes) and a stretch stand for.
    pub fn aimed(&self, basis: &Basis, aim: Quat, stretch: f32) -> LimbPose {
        LimbPose::from_frame(basis.axes(self.upper).conjugate() * aim * self.hanging(), LimbPose::fold_for(stretch))
    }

    /// The turn of an aim that swings the middle joint outward. An elbow points back and a knee forward, so that is
    /// opposite turns for the two.
    pub fn swivelling(&self, degrees: f32) -> Quat {
        Quat::from_rotation_y(degrees.to_radians() * self.hanging_hinge.x.signum())
    }

    /// The inverse of [`Self::aimed`].
    pub fn aim(&self, basis: &Basis, pose: &LimbPose) -> Quat {
        basis.axes(self.upper) * pose.frame() * self.hanging().conjugate()
    }

    /// Runs a change to the limb, and keeps a share of it.
    pub fn partly(
        &self,
        locals: &mut JointSlice<Transform>,
        share: f32,
        change: impl FnOnce(&mut JointSlice<Transform>),
    ) {
        if share <= 0.0 {
            return;
        }
        if share >= 1.0 {
            return change(locals);
        }
        let before: Vec<Quat> = self.joints().map(|joint| locals[joint].rotation).collect();
        change(locals);
        for (joint, before) in self.joints().zip(before) {
            locals[joint].rotation = math::slerp(before, locals[joint].rotation, share);
        }
    }
}

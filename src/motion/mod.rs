//! Things that yield poses. A [`Source`] names joints; bound to a rig, it becomes a [`Motion`].

mod blend;
pub mod capture;
mod channel;
mod clip;
pub mod detect;
mod event;
mod fixed;
mod foothold;
mod footing;
pub mod gait;
mod layers;
mod letters;
mod mirror;
pub mod posing;
mod recording;
mod retarget;
mod retime;
mod sequence;
pub mod signal;
mod span;
pub mod states;
pub mod take;

use std::any::Any;
use std::sync::Arc;

pub use blend::{Blend, BlendPoint};
pub use channel::{BODY_CHANNELS, Channel, Property};
pub use clip::{Clip, Emote};
pub use fixed::Fixed;
pub use footing::{Footing, FootingSample};
pub use layers::{Layer, LayerMode, Layers};
pub use letters::{LetterMotion, LetterStyle};
pub use recording::{RecordedTrack, Recording, TrackTarget};
pub use retarget::Retarget;
pub use retime::Retime;
pub use sequence::Sequence;
pub use span::Span;

use typed_index_collections::{TiSlice, ti_vec};

use crate::base::{Notes, Result, names};
use crate::rig::{Basis, JointId, PerDial, PerJoint, PerLimb, Pose, Rig};

/// Motion as described, for any rig that has the joints it names.
pub trait Source: Send + Sync {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>>;

    /// The state machine that it is, for keys to drive.
    fn machine(&self) -> Option<&states::States> {
        None
    }
}

/// Motion on one rig: a function of time.
pub trait Motion: Send + Sync {
    fn pose(&self, time: f64) -> Pose;
    fn timing(&self) -> Timing;
    fn scope(&self) -> Scope;
    /// What happens from time 0 up to `until`, in any order.
    fn marks(&self, until: f64) -> Vec<Mark>;
}

/// A motion that is bound already, where a source is asked for.
impl Source for Arc<dyn Motion> {
    fn bind(&self, _: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(self.clone())
    }
}

/// The height of the ground at an x and a z of the actor's box.
pub type Terrain = Arc<dyn Fn(f32, f32) -> f32 + Send + Sync>;

/// What a source needs to know to become a motion.
#[derive(Clone)]
pub struct BindContext {
    pub rig: Arc<Rig>,
    /// The figure that plays, for the sources that are defined above this module and need its surface.
    pub figure: Option<Arc<dyn Any + Send + Sync>>,
    /// The frame rate that the script gives its shot.
    pub fps: f64,
    /// The length of the shot, if it must loop.
    pub period: Option<f64>,
    pub terrain: Option<Terrain>,
    /// Whether left and right change places.
    pub mirror: bool,
    /// Whether a recording's way over the ground is taken out of its joints and made root motion.
    pub root_motion: bool,
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// Of the whole, or of one cycle if it is endless.
    pub duration: f64,
    pub endless: bool,
    /// The start and stop of the section that repeats when the motion is made to last longer.
    pub sustain: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MarkKind {
    Key,
    /// A deliberate discontinuity.
    Jump,
    Event(String),
    /// The moment that stands for the whole in a still.
    Poster,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub time: f64,
    pub kind: MarkKind,
}

impl Mark {
    pub fn of_track(track: &crate::curve::Track) -> impl Iterator<Item = Self> {
        let keys = track.key_times().iter().map(|&time| Self { time, kind: MarkKind::Key });
        keys.chain(track.steps().iter().map(|&time| Self { time, kind: MarkKind::Jump }))
    }

    fn at(&self, time: f64) -> Self {
        Self { time, kind: self.kind.clone() }
    }
}

/// Which channels a motion drives, and how it wants to be layered.
#[derive(Clone, Debug)]
pub struct Scope {
    pub joints: PerJoint<bool>,
    /// Limbs driven as a whole: by aim, stretch, reach, touch or contact.
    pub limbs: PerLimb<bool>,
    pub dials: PerDial<bool>,
    /// Joints that replace what is below; the other driven ones add to it.
    pub owned: PerJoint<bool>,
    /// Whether it starts from the rig's stance rather than its base.
    pub standing: bool,
    /// Whether it may carry the figure away, so that a camera should follow.
    pub travels: bool,
    /// Whether its steps were made on level ground, and know of no other.
    pub is_level: bool,
}

/// Sets every flag that is set in `theirs`.
fn include<Id>(mine: &mut TiSlice<Id, bool>, theirs: &TiSlice<Id, bool>) {
    for (mine, theirs) in mine.iter_mut().zip(theirs) {
        *mine |= theirs;
    }
}

impl Scope {
    pub fn filled(rig: &Rig, driven: bool) -> Self {
        let joints = rig.skeleton.per_joint(driven);
        let limbs = ti_vec![driven; rig.limbs.len()];
        let dials = ti_vec![false; rig.dials.len()];
        Self { owned: joints.clone(), joints, limbs, dials, standing: false, travels: false, is_level: false }
    }

    pub fn union(mut self, other: Self) -> Self {
        include(&mut self.joints, &other.joints);
        include(&mut self.limbs, &other.limbs);
        include(&mut self.dials, &other.dials);
        include(&mut self.owned, &other.owned);
        Self {
            standing: self.standing || other.standing,
            travels: self.travels || other.travels,
            is_level: self.is_level || other.is_level,
            ..self
        }
    }

    pub fn basis<'a>(&self, rig: &'a Rig) -> &'a Basis {
        if self.standing { &rig.stance } else { &rig.base }
    }
}

/// The joints that a limb's or a joint's name stands for in `owns` and `mask`: it and all below it.
fn joints_under(rig: &Rig, name: &str) -> Result<Vec<JointId>> {
    let limbs = rig.limbs.iter().map(|limb| (limb.name.as_str(), limb.upper));
    let valid = limbs.chain(rig.joint_names());
    let found = names::position("limb or joint", name, valid.clone().map(|valid| valid.0))?;
    Ok(valid.skip(found).take(1).flat_map(|(_, joint)| rig.skeleton.subtree(joint)).collect())
}

impl BindContext {
    /// For a motion played once by itself on level ground, with nobody to read its notes.
    pub fn new(rig: Arc<Rig>, fps: f64) -> Self {
        Self {
            rig,
            figure: None,
            fps,
            period: None,
            terrain: None,
            mirror: false,
            root_motion: false,
            notes: Notes::default(),
        }
    }

    /// The name that stands in for `name` in this context.
    fn sided(&self, name: &str) -> String {
        let rig = &self.rig;
        let is_known = |name: &String| {
            rig.skeleton.find(name).is_some()
                || rig.limbs.iter().any(|limb| limb.name == *name)
                || rig.dials.iter().any(|dial| dial.name == *name)
        };
        let other = || names::other_side(name).or_else(|| names::opposites(name).into_iter().find(is_known));
        self.mirror.then(other).flatten().unwrap_or_else(|| name.to_owned())
    }
}

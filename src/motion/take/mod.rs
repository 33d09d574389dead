//! A recorded performance: a rig's values at even steps, in terms that suit any proportions.

mod cued;
mod live;
mod mapping;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use cued::cues;
pub use live::LiveController;
pub use mapping::TakeMapping;
use serde::{Deserialize, Serialize};

use super::event::BuiltInEvent;
use super::gait::Steering;
use super::mirror;
use super::{BindContext, Mark, Motion, Scope, Source, Timing};
use crate::base::{Result, bail};
use crate::rig::Pose;

/// Samples a second.
pub const RATE: f64 = 30.0;

#[derive(Clone)]
pub struct Take {
    /// Whether it was made on a humanoid, and so plays on any other, whatever joints and dials that one lacks.
    pub humanoid: bool,
    /// Never empty.
    pub samples: Arc<[TakeSample]>,
}

/// Whatever is left out is as in the rig's stance. Lengths are in leg lengths, and axes are the figure's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TakeSample {
    pub placement: Placement,
    pub emotes: Vec<Playing>,
    pub body: BTreeMap<String, f32>,
    pub face: BTreeMap<String, f32>,
    pub limbs: BTreeMap<String, LimbValues>,
    pub joints: BTreeMap<String, JointValues>,
    /// SimCache ignores these two; punching in goes on from them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steering: Option<Steering>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cueing: Option<cued::Cueing>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    pub position: [f32; 3],
    /// Degrees to its left from +z.
    pub heading: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Playing {
    pub name: String,
    /// From 0 at its start to 1 at its end.
    pub progress: f32,
    /// Falls from 1 once another emote has cut in.
    pub weight: f32,
}

/// Changes from the stance. Rotations are quaternions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JointValues {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<[f32; 3]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimbValues {
    /// From hanging straight down, with no mirroring on the right.
    pub rotation: [f32; 4],
    pub stretch: f32,
    pub reach: f32,
    #[serde(default)]
    pub avoid: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foot: Option<FootValues>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touches: Vec<TouchValues>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FootValues {
    pub weight: f32,
    pub planted: f32,
    pub floor: f32,
    /// From where it stands: x and z of the ankle as if the foot did not rock, and y of the sole's lowest point.
    /// A foot of another length then neither slides nor sinks.
    pub position: [f32; 3],
    /// From flat.
    pub rotation: [f32; 4],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TouchValues {
    pub socket: String,
    pub weight: f32,
    /// In lengths of the limb.
    pub offset: [f32; 3],
}

impl Take {
    pub fn duration(&self) -> f64 {
        (self.samples.len() - 1) as f64 / RATE
    }

    pub fn pose(&self, fitting: &TakeMapping, time: f64) -> Pose {
        let place = time.clamp(0.0, self.duration()) * RATE;
        let [from, to] = [0, 1].map(|next| &self.samples[(place as usize + next).min(self.samples.len() - 1)]);
        fitting.between(from, to, place.fract() as f32)
    }

    /// The sample nearest to a time.
    pub fn index_at(&self, time: f64) -> usize {
        ((time * RATE).round() as usize).min(self.samples.len() - 1)
    }
}

struct BoundTake {
    take: Take,
    fitting: TakeMapping,
    scope: Scope,
}

impl Source for Take {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        if context.mirror {
            return Ok(mirror::of(self.bind(&BindContext { mirror: false, ..context.clone() })?, &context.rig));
        }
        let rig = &context.rig;
        let fitting = TakeMapping::new(context.rig.clone());
        if self.humanoid && rig.roles.is_none() {
            bail!("the take was performed by a humanoid, and {}", rig.why_not_humanoid());
        }
        let mut scope = Scope { standing: true, travels: true, ..Scope::filled(rig, true) };
        for sample in self.samples.iter() {
            if !self.humanoid {
                fitting.check(sample).map_err(|error| error.within("the take does not fit this figure"))?;
            }
            for dial in sample.face.keys().filter_map(|name| fitting.dial(name)) {
                scope.dials[dial] = true;
            }
        }
        Ok(Arc::new(BoundTake { take: self.clone(), fitting, scope }))
    }
}

impl Motion for BoundTake {
    fn pose(&self, time: f64) -> Pose {
        self.take.pose(&self.fitting, time)
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.take.duration(), ..Timing::default() }
    }

    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    /// The start of each emote is an event named after it.
    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks = Vec::new();
        let mut before = None::<&Playing>;
        for (index, sample) in
            self.take.samples.iter().enumerate().take_while(|(index, _)| *index as f64 <= until * RATE)
        {
            let is_new =
                |now: &&Playing| before.is_none_or(|before| before.name != now.name || before.progress > now.progress);
            let event = |now: &Playing| BuiltInEvent::Emote.of(&now.name);
            marks.extend(
                sample.emotes.last().filter(is_new).map(|now| Mark { time: index as f64 / RATE, kind: event(now) }),
            );
            before = sample.emotes.last();
        }
        marks
    }
}

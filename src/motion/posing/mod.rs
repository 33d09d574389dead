//! Poses stored for single frames, over whatever else an actor plays.
//!
//! On a figure that stands still they are animation from pose to pose, in which what a pose leaves out is at rest. On
//! one that moves, each is a correction that keeps the motion, and only poses that name the same thing are joined.

mod angles;
mod correction;
mod others;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BindContext, Channel, Fixed, Mark, MarkKind, Motion, Scope, Source, Timing};
use crate::base::{Origin, Result};
use crate::curve::Ease;
use crate::rig::Pose;
pub use angles::{Angles, PoseTarget};

#[derive(Clone, Debug)]
pub struct StoredPose {
    pub time: f64,
    /// Seconds before and after over which it gives way, where no other pose follows on.
    pub fade: f64,
    /// Of the way to the next.
    pub ease: Option<Ease>,
    pub targets: BTreeMap<String, Angles>,
    /// All else that it sets, such as the body's motion and the face. They keep their values.
    pub others: Vec<Channel>,
    pub origin: Origin,
}

impl StoredPose {
    /// The control points of the default ease, which is a smoothstep.
    pub const GENTLE: [f64; 4] = [1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0];

    fn ease(&self) -> Ease {
        self.ease.clone().unwrap_or(Ease::Bezier(Self::GENTLE))
    }
}

pub fn is_still(timing: Timing) -> bool {
    timing.duration == 0.0 && !timing.endless
}

struct Posed {
    below: Arc<dyn Motion>,
    posed: Arc<dyn Motion>,
    times: Vec<f64>,
}

/// A motion that passes exactly through some poses.
pub fn through(poses: &[StoredPose], below: Arc<dyn Motion>, context: &BindContext) -> Result<Arc<dyn Motion>> {
    if poses.is_empty() {
        return Ok(below);
    }
    let mut poses: Vec<&StoredPose> = poses.iter().collect();
    poses.sort_by(|a, b| a.time.total_cmp(&b.time));
    let corrected = correction::corrected(&poses, below.clone(), context)?;
    let posed = others::added(&poses, corrected, context)?;
    Ok(Arc::new(Posed { below, posed, times: poses.iter().map(|pose| pose.time).collect() }))
}

impl Motion for Posed {
    fn pose(&self, time: f64) -> Pose {
        self.posed.pose(time)
    }

    fn timing(&self) -> Timing {
        let below = self.below.timing();
        let later = self.times.iter().copied().filter(|&time| time > below.duration + 1e-3);
        Timing { duration: later.fold(below.duration, f64::max), ..below }
    }

    fn scope(&self) -> Scope {
        Scope { standing: self.below.scope().standing, ..self.posed.scope() }
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let keys = self.times.iter().map(|&time| Mark { time, kind: MarkKind::Key });
        keys.filter(|mark| mark.time <= until).chain(self.below.marks(until)).collect()
    }
}

/// Poses as a clip of their own, on a figure that stands.
pub struct PoseClip(pub Vec<StoredPose>);

impl Source for PoseClip {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let rig = &context.rig;
        let standing = Arc::new(Fixed::new(rig, rig.stance.pose.clone()));
        let motion = through(&self.0, standing, &BindContext { mirror: false, period: None, ..context.clone() })?;
        Ok(if context.mirror { super::mirror::of(motion, rig) } else { motion })
    }
}

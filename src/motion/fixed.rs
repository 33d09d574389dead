//! One pose, at all times.

use super::{Mark, Motion, Scope, Timing};
use crate::rig::{Pose, Rig};

pub struct Fixed {
    pose: Pose,
    scope: Scope,
}

impl Fixed {
    pub fn new(rig: &Rig, pose: Pose) -> Self {
        Self { pose, scope: Scope { standing: true, ..Scope::filled(rig, true) } }
    }
}

impl Motion for Fixed {
    fn pose(&self, _: f64) -> Pose {
        self.pose.clone()
    }

    fn timing(&self) -> Timing {
        Timing::default()
    }

    fn scope(&self) -> Scope {
        self.scope.clone()
    }

    fn marks(&self, _: f64) -> Vec<Mark> {
        Vec::new()
    }
}

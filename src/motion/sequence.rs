//! Motions played one after another.

use std::sync::Arc;

use glam::Quat;

use super::{BindContext, Mark, MarkKind, Motion, Scope, Source, Timing};
use crate::base::{Result, bail, math};
use crate::rig::{Pose, Travel};

pub struct Sequence {
    pub parts: Vec<Arc<dyn Source>>,
    /// Seconds by which each part overlaps the next.
    pub fade: f64,
}

struct ScheduledMotion {
    motion: Arc<dyn Motion>,
    start: f64,
    /// Of the fade from the part before.
    fade: f64,
    /// Carries the part's root motion to where the one before ended.
    carry: Travel,
}

impl ScheduledMotion {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.motion.pose(time - self.start);
        pose.travel.position = self.carry.position + self.carry.rotation() * pose.travel.position;
        pose.travel.heading += self.carry.heading;
        pose
    }

    fn end(&self) -> f64 {
        self.start + self.motion.timing().duration
    }
}

struct BoundSequence {
    /// Never empty.
    parts: Vec<ScheduledMotion>,
}

impl Source for Sequence {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        let mut parts: Vec<ScheduledMotion> = Vec::new();
        for source in &self.parts {
            let motion = source.bind(&BindContext { period: None, root_motion: true, ..context.clone() })?;
            let Some(before) = parts.last() else {
                parts.push(ScheduledMotion { motion, start: 0.0, fade: 0.0, carry: Travel::default() });
                continue;
            };
            let fade = self.fade.min(before.motion.timing().duration / 2.0).min(motion.timing().duration / 2.0);
            let start = before.end() - fade;
            let arrival = before.pose(start + fade / 2.0).travel;
            let own = motion.pose(fade / 2.0).travel;
            let heading = arrival.heading - own.heading;
            let carry = Travel { position: arrival.position - Quat::from_rotation_y(heading) * own.position, heading };
            parts.push(ScheduledMotion { motion, start, fade, carry });
        }
        if parts.is_empty() {
            bail!("a sequence needs at least one clip");
        }
        Ok(Arc::new(BoundSequence { parts }))
    }
}

impl Motion for BoundSequence {
    fn pose(&self, time: f64) -> Pose {
        let time = time.clamp(0.0, self.timing().duration);
        let index = self.parts.partition_point(|part| part.start <= time + 1e-9).max(1) - 1;
        let part = &self.parts[index];
        if index == 0 || time >= part.start + part.fade || part.fade == 0.0 {
            return part.pose(time);
        }
        let mut pose = self.parts[index - 1].pose(time);
        pose.blend(&part.pose(time), math::smoothstep(((time - part.start) / part.fade) as f32));
        pose
    }

    fn timing(&self) -> Timing {
        Timing { duration: self.parts[self.parts.len() - 1].end(), ..Timing::default() }
    }

    fn scope(&self) -> Scope {
        self.parts[1..].iter().fold(self.parts[0].motion.scope(), |scope, part| scope.union(part.motion.scope()))
    }

    fn marks(&self, until: f64) -> Vec<Mark> {
        let of_part = |part: &ScheduledMotion| {
            let own = part.motion.marks(part.end().min(until) - part.start);
            let mut marks: Vec<Mark> = own.iter().map(|mark| mark.at(mark.time + part.start)).collect();
            marks.push(Mark { time: part.start, kind: MarkKind::Key });
            marks
        };
        self.parts.iter().filter(|part| part.start <= until).flat_map(of_part).collect()
    }
}

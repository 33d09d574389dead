//! Blend trees: cycles placed along one or two parameters, mixed at a shared phase.

mod cycle;
mod feet;
mod phase_table;
mod weights;

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{BindContext, Mark, MarkKind, Motion, Retime, Scope, Source, Timing};
use crate::base::{Origin, Result, bail};
use crate::curve::Curve;
use crate::rig::{Pose, Rig};
use cycle::Cycle;
pub(super) use cycle::step_phase;
use feet::FootSync;
use phase_table::PhaseTable;

pub struct BlendPoint {
    /// On a line, y is 0.
    pub at: Vec2,
    pub source: Arc<dyn Source>,
    /// The share of its cycle that lines up with the others'. By default, where its first leg reaches furthest.
    pub phase: Option<f64>,
    pub origin: Origin,
}

pub struct Blend {
    pub x: Curve<f32>,
    pub y: Option<Curve<f32>>,
    pub points: Vec<BlendPoint>,
    pub origin: Origin,
}

/// The cycles, and how much of each there is at any time.
struct Mixture {
    parameters: [Curve<f32>; 2],
    places: Vec<Vec2>,
    cycles: Vec<Cycle>,
}

struct BoundBlend {
    rig: Arc<Rig>,
    mixture: Mixture,
    phases: PhaseTable,
    /// The legs that every cycle places by contact.
    synced_feet: Vec<FootSync>,
}

impl Mixture {
    fn weights(&self, time: f64) -> Vec<f32> {
        weights::at(&self.places, Vec2::from(self.parameters.each_ref().map(|parameter| parameter.at(time))))
    }

    /// The cycles that count, with their indices and weights.
    fn active<'a>(&'a self, weights: &'a [f32]) -> impl Iterator<Item = (usize, &'a Cycle, f32)> {
        let all = self.cycles.iter().zip(weights).enumerate();
        all.filter(|(_, (_, weight))| **weight > 0.0).map(|(index, (cycle, &weight))| (index, cycle, weight))
    }

    /// A weighted mean over the cycles that share the phase. It has a value even while only the others play.
    fn mean(&self, weights: &[f32], value: impl Fn(usize, &Cycle) -> f64) -> f64 {
        let shared = self.cycles.iter().zip(weights).enumerate().filter(|(_, (cycle, _))| cycle.is_shared());
        let weighted = shared.map(|(index, (cycle, &weight))| (value(index, cycle), f64::from(weight) + 1e-6));
        let (sum, total) = weighted.fold((0.0, 0.0), |sum, (value, weight)| (sum.0 + value * weight, sum.1 + weight));
        if total > 0.0 { sum / total } else { 1.0 }
    }
}

impl Blend {
    fn build(&self, context: &BindContext) -> Result<BoundBlend> {
        if self.points.is_empty() {
            bail!("a blend needs at least one clip, as in {{ 0, idle }}");
        }
        let mut cycles = Vec::new();
        for (index, point) in self.points.iter().enumerate() {
            if let Some(other) = self.points[..index].iter().position(|other| other.at.distance(point.at) < 1e-6) {
                bail!("clips {} and {} of the blend are at the same place", other + 1, index + 1);
            }
            let repeated = Retime { endless: Some(true), ..Retime::of(point.source.clone(), point.origin.clone()) };
            cycles.push(Cycle::new(
                &context.rig,
                repeated.bind(&BindContext { period: None, ..context.clone() })?,
                point.phase,
            ));
        }
        cycle::line_up(&mut cycles);
        let parameters = [self.x.clone(), self.y.clone().unwrap_or_else(|| Curve::constant(0.0))];
        let mixture = Mixture { parameters, places: self.points.iter().map(|point| point.at).collect(), cycles };
        let synced_feet = context.rig.legs().filter_map(|(limb, ..)| FootSync::find(limb, &mixture.cycles)).collect();
        Ok(BoundBlend {
            rig: context.rig.clone(),
            phases: PhaseTable::new(&mixture, context.period),
            mixture,
            synced_feet,
        })
    }
}

impl Source for Blend {
    fn bind(&self, context: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(Arc::new(self.build(context).map_err(|error| error.at(&self.origin))?))
    }
}

impl BoundBlend {
    /// The mix with its feet mixed like everything else, which would let them slide.
    fn mixed(&self, time: f64) -> Pose {
        let weights = self.mixture.weights(time);
        let (phase, carried) = self.phases.read(time);
        let mut mixed = None::<Pose>;
        let mut total = 0.0;
        for (_, cycle, weight) in self.mixture.active(&weights) {
            let pose = cycle.on_the_spot(cycle.time(phase, time));
            total += weight;
            match &mut mixed {
                Some(mixed) => mixed.blend(&pose, weight / total),
                None => mixed = Some(pose),
            }
        }
        let mut pose = mixed.unwrap_or_else(|| self.rig.stance.pose.clone());
        pose.travel.position += carried;
        pose
    }

    /// Where the mix has travelled to at a time.
    fn place(&self, time: f64) -> Vec3 {
        self.mixed(time).travel.position
    }
}

impl Motion for BoundBlend {
    fn pose(&self, time: f64) -> Pose {
        let mut pose = self.mixed(time);
        for foot in &self.synced_feet {
            pose.limbs[foot.limb].contact = foot.contact(self, time, &pose.travel);
        }
        pose
    }

    fn timing(&self) -> Timing {
        let keyed =
            self.mixture.parameters.iter().filter_map(|parameter| parameter.track().key_times().last().copied());
        let duration = keyed.fold(self.phases.when(1.0), f64::max);
        Timing { duration, endless: true, sustain: None }
    }

    fn scope(&self) -> Scope {
        let scopes = self.mixture.cycles.iter().map(|cycle| cycle.motion.scope());
        scopes.fold(Scope::filled(&self.rig, false), Scope::union)
    }

    /// Footfalls are the blend's own; any other event is that of the cycle that weighs most at the time.
    fn marks(&self, until: f64) -> Vec<Mark> {
        let mut marks: Vec<Mark> =
            self.mixture.parameters.iter().flat_map(|curve| Mark::of_track(curve.track())).collect();
        for (index, cycle) in self.mixture.cycles.iter().enumerate() {
            let leads = |mark: &Mark| {
                let weights = self.mixture.weights(mark.time);
                (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])) == Some(index)
            };
            let own = cycle.motion.marks(cycle.time(self.phases.read(until).0, until));
            let is_own = |kind: &MarkKind| self.synced_feet.iter().any(|foot| foot.event(self) == *kind);
            let events = own.iter().filter(|mark| matches!(mark.kind, MarkKind::Event(_)) && !is_own(&mark.kind));
            let timed =
                events.map(|mark| mark.at(cycle.phase(mark.time).map_or(mark.time, |phase| self.phases.when(phase))));
            marks.extend(timed.filter(leads));
        }
        marks.extend(self.synced_feet.iter().flat_map(|foot| foot.footfalls(self, until)));
        marks.retain(|mark| (0.0..=until).contains(&mark.time));
        marks
    }
}

//! Keeps a blend's feet from sliding.
//!
//! Two things would move a planted foot: that one cycle has lifted it while another has not, and that the
//! weights change under it. So each cycle's time is bent, for this foot alone, until all land and lift
//! together; and each stance keeps the weights that hold at its middle.

use glam::Vec3;

use super::BoundBlend;
use super::cycle::{Cycle, SAMPLES};
use crate::base::math;
use crate::motion::event::BuiltInEvent;
use crate::motion::signal::runs;
use crate::motion::{Mark, MarkKind};
use crate::rig::{Contact, LimbId, Travel};

/// How much higher a step is for the way that changing weights add to it, so that a first small step is no shuffle.
const STEP_OVER: f32 = 0.25;

/// When a foot lands, as a shared phase, and the share of a cycle for which it then stays down.
#[derive(Clone, Copy)]
struct Stance {
    land: f64,
    duty: f64,
}

pub struct FootSync {
    pub limb: LimbId,
    /// For each cycle; none for one that keeps its own time.
    stances: Vec<Option<Stance>>,
    /// The shared phase at which the blend's foot lands.
    land: f64,
}

/// The one stance in a cycle, if the foot has exactly one.
fn stance(limb: LimbId, cycle: &Cycle) -> Option<Stance> {
    let is_down = |sample: usize| {
        let phase = sample as f64 / SAMPLES as f64;
        cycle.motion.pose(cycle.time(phase, 0.0)).limbs[limb].contact.planted > 0.995
    };
    let mut down: Vec<bool> = (0..SAMPLES).map(is_down).collect();
    let aloft = down.iter().position(|down| !down)?;
    down.rotate_left(aloft);
    let [run] = &runs(&down)[..] else { return None };
    Some(Stance {
        land: (aloft + run.start) as f64 / SAMPLES as f64,
        duty: (run.len() - 1).max(1) as f64 / SAMPLES as f64,
    })
}

impl FootSync {
    /// Unless some cycle leaves this leg to FK, or steps with it other than once.
    pub fn find(limb: LimbId, cycles: &[Cycle]) -> Option<Self> {
        let mut stances = Vec::new();
        for cycle in cycles {
            if cycle.motion.pose(0.0).limbs[limb].contact.weight < 1.0 {
                return None;
            }
            stances.push(if cycle.is_shared() { Some(stance(limb, cycle)?) } else { None });
        }
        let first = stances.iter().flatten().next()?.land;
        for stance in stances.iter_mut().flatten() {
            stance.land -= (stance.land - first).round();
        }
        let lands = stances.iter().flatten().map(|stance| stance.land);
        Some(Self { limb, land: lands.clone().sum::<f64>() / lands.count() as f64, stances })
    }

    fn duty(&self, blend: &BoundBlend, step: f64) -> f64 {
        let weights = blend.mixture.weights(blend.phases.when(step + self.land));
        blend.mixture.mean(&weights, |index, _| self.stances[index].map_or(0.0, |stance| stance.duty))
    }

    pub fn event(&self, blend: &BoundBlend) -> MarkKind {
        BuiltInEvent::Footfall.of(&blend.rig.limbs[self.limb].name)
    }

    pub fn footfalls(&self, blend: &BoundBlend, until: f64) -> impl Iterator<Item = Mark> {
        let landings =
            (-1..).map(|step| blend.phases.when(f64::from(step) + self.land)).take_while(move |&time| time <= until);
        let is_step = |&time: &f64| {
            let weights = blend.mixture.weights(time);
            blend.mixture.active(&weights).any(|(_, cycle, weight)| cycle.is_shared() && weight > 0.05)
        };
        landings.filter(is_step).map(|time| Mark { time, kind: self.event(blend) })
    }

    pub fn contact(&self, blend: &BoundBlend, time: f64, travel: &Travel) -> Contact {
        let since = blend.phases.read(time).0 - self.land;
        let step = since.floor();
        let duty = self.duty(blend, since.floor());
        let stood = ((since - step) / duty).min(1.0);
        let swung = ((since - step - duty) / (1.0 - duty)).max(0.0);
        let bent = |stance: Stance| step + stance.land + stood * stance.duty + swung * (1.0 - stance.duty);
        let mut contact = self.of_step(blend, step, time, &bent);
        if swung > 0.0 {
            let next = self.of_step(blend, step + 1.0, time, &bent);
            let swung = swung as f32;
            let lift = STEP_OVER * contact.position.distance(next.position) * 4.0 * swung * (1.0 - swung);
            contact = mix(&contact, &next, math::smoothstep(swung));
            contact.position.y += lift;
        }
        let to_figure = travel.rotation().conjugate();
        Contact {
            position: to_figure * (contact.position - travel.position),
            rotation: to_figure * contact.rotation,
            floor: contact.floor - travel.position.y,
            ..contact
        }
    }

    /// The contact in the actor's box, if the weights of one step's stance held throughout.
    fn of_step(&self, blend: &BoundBlend, step: f64, time: f64, bent: &dyn Fn(Stance) -> f64) -> Contact {
        let middle = blend.phases.when(step + self.land + self.duty(blend, step) / 2.0);
        let weights = blend.mixture.weights(middle);
        let anchor = blend.place(middle);
        let mut mixed = Contact::default();
        let mut total = 0.0;
        for (index, cycle, weight) in blend.mixture.active(&weights) {
            let [now, then] = match self.stances[index] {
                Some(stance) => {
                    [bent(stance), step + stance.land + stance.duty / 2.0].map(|phase| cycle.time(phase, 0.0))
                }
                None => [time, middle],
            };
            let pose = cycle.motion.pose(now);
            let offset: Vec3 = anchor + pose.travel.position - cycle.motion.pose(then).travel.position;
            let own = pose.limbs[self.limb].contact;
            let heading = pose.travel.rotation();
            let position = offset + heading * own.position;
            let rotation = heading * own.rotation;
            total += weight;
            mixed = mix(&mixed, &Contact { position, rotation, floor: own.floor + offset.y, ..own }, weight / total);
        }
        mixed
    }
}

/// Without the step that [`Contact::blend`] takes between two planted feet.
fn mix(from: &Contact, to: &Contact, share: f32) -> Contact {
    Contact {
        planted: math::lerp(from.planted, to.planted, share),
        ..Contact { planted: 0.0, ..*from }.blend(to, share)
    }
}

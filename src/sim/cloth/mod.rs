//! Cloth: a grid of equal masses, with structural, shear and bend links.

mod batches;
mod mass_spring;
mod panel;
mod self_contact;
mod solid_contact;

mod xpbd;

use glam::Vec3A;

use super::{Masses, Solver, Surroundings, Tick};
use crate::base::{Result, bail};
use batches::{Batch, Layout};
use panel::LinkKind;
pub use panel::Panel;
use self_contact::SelfContact;
use solid_contact::SolidContacts;

/// Stiffness is set against the weight of cloth on Earth, whatever the shot's gravity.
const WEIGHT: f32 = 9.81;
/// Kilograms in a cubic meter.
const AIR_DENSITY: f32 = 1.2;
/// Drag along the cloth, as a share of that across it.
const SKIN_DRAG: f32 = 0.06;
const MOST_SUBSTEPS: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Xpbd,
    /// Springs, in steps as short as their stiffness needs.
    Explicit,
    /// Springs, by backward Euler in one step a tick.
    Implicit,
}

#[derive(Clone, Copy)]
pub struct Fabric {
    pub method: Method,
    /// The share by which the top lengthens when it all hangs from there.
    pub stretch: f32,
    /// How it resists folding, from 0 to 1.
    pub stiffness: f32,
    /// Kilograms in a square meter.
    pub weight: f32,
    /// How fast it loses the motion that its anchor does not have, per second.
    pub damping: f32,
    pub friction: f32,
    /// How far it stays from solids.
    pub thickness: f32,
    pub gusts: f32,
    pub self_collide: bool,
}

/// Compliance, the inverse of stiffness, and damping are for a unit of mass.
#[derive(Clone, Copy)]
struct Link {
    ends: [u32; 2],
    rest: f32,
    compliance: f32,
    damping: f32,
}

/// Its targets are where its pinned masses belong, in order.
pub struct Cloth {
    panel: Panel,
    fabric: Fabric,
    pins: Vec<usize>,
    /// 0 for a pinned mass, and 1 for the rest.
    freedom: Vec<f32>,
    /// The masses to the right of each, to its left, below and above. At an edge it is its own neighbor.
    neighbors: Vec<[usize; 4]>,
    links: Vec<Link>,
    tethers: Vec<xpbd::Tether>,
    layout: Layout,
    /// The links again, for XPBD. The structural ones come last, from `first_structural` on.
    batches: Vec<Batch>,
    first_structural: usize,
    self_contact: Option<SelfContact>,
    substeps: usize,
    /// The anchor's scale, and the cloth's longer side with that scale.
    scale: f32,
    size: f32,
}

impl Cloth {
    pub fn new(panel: Panel, fabric: Fabric, pins: Vec<usize>, scale: f32) -> Result<Self> {
        let rest: Vec<Vec3A> = panel.points().iter().map(|point| point * scale).collect();
        let size = panel.size.max_element() * scale;
        let count = panel.rows.max(panel.columns) as f32;
        let cell = size / count;
        // The stiffness at which a link that bears a whole line of masses lengthens by its own length.
        let bearing = count * WEIGHT / cell;
        let link = |ends: [usize; 2], kind: LinkKind| {
            let structural = bearing / fabric.stretch;
            let stiffness = match kind {
                LinkKind::Structural => structural,
                LinkKind::Shear => structural.min(bearing * (0.3 + 300.0 * fabric.stiffness * fabric.stiffness)),
                LinkKind::Bend => structural.min(bearing * 0.01 * libm::powf(1e5, fabric.stiffness)),
            };
            let rest = rest[ends[0]].distance(rest[ends[1]]);
            let damping = 0.05 * stiffness.sqrt();
            Link { ends: ends.map(|end| end as u32), rest, compliance: 1.0 / stiffness, damping }
        };
        let mut freedom = vec![1.0; rest.len()];
        for &pin in &pins {
            freedom[pin] = 0.0;
        }
        let layout = Layout::new(&panel);
        let (mut links, mut batches) = (Vec::new(), Vec::new());
        let mut first_structural = 0;
        for (kind, ends) in panel.passes() {
            let pass: Vec<Link> = ends.into_iter().map(|ends| link(ends, kind)).collect();
            batches.extend(layout.batches(&pass, &freedom));
            links.extend(pass);
            if kind != LinkKind::Structural {
                first_structural = batches.len();
            }
        }
        let tick = 1.0 / Self::RATE as f32;
        let substeps = match fabric.method {
            Method::Xpbd => xpbd::substeps(bearing, tick).min(MOST_SUBSTEPS),
            Method::Explicit => (tick / mass_spring::stable_step(&links, rest.len())).ceil().max(2.0) as usize,
            Method::Implicit => 1,
        };
        if substeps > MOST_SUBSTEPS {
            let least = fabric.stretch * (substeps as f32 / MOST_SUBSTEPS as f32).powi(2) * 1.05;
            bail!(
                "springs this stiff are stable only in steps under {:.1e} s, and the shortest is {:.1e} s; \
                 set stretch to {least:.1e} or more, or solver to \"implicit\" or \"xpbd\"",
                tick / substeps as f32,
                tick / MOST_SUBSTEPS as f32,
            );
        }
        let beside = |mass| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(right, down)| panel.beside(mass, right, down).unwrap_or(mass))
        };
        let neighbors = (0..panel.len()).map(beside).collect();
        let tethers = xpbd::tethers(&panel, &pins, scale * (1.0 + 2.0 * fabric.stretch));

        let self_contact = fabric.self_collide.then(|| SelfContact::new(&panel, &rest));
        Ok(Self {
            panel,
            fabric,
            pins,
            freedom,
            neighbors,
            links,
            tethers,
            layout,
            batches,
            first_structural,
            self_contact,
            substeps,
            scale,
            size,
        })
    }

    /// The acceleration of each mass in this tick from gravity, the air and damping.
    fn pulls(&self, masses: &Masses, step: &Tick) -> Vec<Vec3A> {
        let fabric = &self.fabric;
        let origin = step.from.anchor.translation;
        let carried = (step.to.anchor.translation - origin) / step.seconds;
        let pull = |(mass, (&position, &velocity)): (usize, (&Vec3A, &Vec3A))| {
            let [right, left, below, above] = self.neighbors[mass].map(|other| masses.positions[other]);
            let normal = (right - left).cross(below - above).normalize_or_zero();
            let air = step.wind.gusting((position - origin) / self.size, carried, fabric.gusts) - velocity;
            // As a share of the difference in velocity that never passes 1, however light the cloth.
            let taken = |rate: f32| rate / (1.0 + rate * step.seconds);
            let rate = 0.5 * AIR_DENSITY * air.length() / fabric.weight;
            let across = normal * air.dot(normal);
            step.to.gravity
                + across * taken(rate)
                + (air - across) * taken(rate * SKIN_DRAG)
                + (carried - velocity) * taken(fabric.damping)
        };
        masses.positions.iter().zip(&masses.velocities).enumerate().map(pull).collect()
    }
}

impl Solver for Cloth {
    type State = Masses;
    const RATE: f64 = 120.0;

    fn start(&self, at: &Surroundings) -> Masses {
        let mut positions: Vec<Vec3A> =
            self.panel.points().iter().map(|&point| at.anchor.transform_point3a(point)).collect();
        let away: Vec3A = self.pins.iter().zip(&at.targets).map(|(&pin, target)| target - positions[pin]).sum();
        for (mass, position) in positions.iter_mut().enumerate() {
            // A perfectly flat sheet would balance on its edge for ever.
            let cell = self.panel.cell(mass) / self.panel.rows.max(self.panel.columns) as f32;
            let ripple = 2e-3 * self.size / self.scale * super::wave(1.3 * cell.x + 0.9 * cell.y) * self.freedom[mass];
            *position += away / self.pins.len().max(1) as f32 + at.anchor.matrix3.z_axis * ripple;
        }
        Masses::at_rest(positions)
    }

    fn cut_distance(&self) -> f32 {
        self.size.max(0.5)
    }

    fn step(&self, masses: &mut Masses, step: &Tick) {
        let pulls = self.pulls(masses, step);
        let fastest = masses.velocities.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt();
        let slack = 0.02 * self.size + 0.5 * fastest * step.seconds;
        let contacts =
            SolidContacts::find(masses, &pulls, &self.freedom, step, self.fabric.thickness * self.scale, slack);
        let pairs = self.self_contact.as_ref().map(|self_contact| self_contact.near_pairs(masses, step.seconds));
        let seconds = step.seconds / self.substeps as f32;
        let pinned: Vec<Vec3A> = self.pins.iter().map(|&pin| masses.positions[pin]).collect();
        let mut before = masses.positions.clone();
        let mut free = masses.positions.clone();
        let mut planes = self.layout.planes();
        for substep in 1..=self.substeps {
            let share = substep as f32 / self.substeps as f32;
            for ((&pin, from), to) in self.pins.iter().zip(&pinned).zip(&step.to.targets) {
                masses.velocities[pin] = (from.lerp(*to, share) - masses.positions[pin]) / seconds;
            }
            for ((velocity, pull), freedom) in masses.velocities.iter_mut().zip(&pulls).zip(&self.freedom) {
                *velocity += pull * (freedom * seconds);
            }
            match self.fabric.method {
                Method::Xpbd => {}
                Method::Explicit => mass_spring::step_explicit(&self.links, &self.freedom, masses, seconds),
                Method::Implicit => mass_spring::step_implicit(&self.links, &self.freedom, masses, seconds),
            }
            let Masses { positions, velocities } = masses;
            before.copy_from_slice(positions);
            for (position, velocity) in positions.iter_mut().zip(&*velocities) {
                *position += velocity * seconds;
            }
            free.copy_from_slice(positions);
            if self.fabric.method == Method::Xpbd {
                xpbd::hold(&self.tethers, positions);
                self.layout.fill(&mut planes, positions);
                xpbd::project(&self.batches, &mut planes, seconds);
                let passes = if substep == self.substeps { xpbd::THOROUGH } else { xpbd::QUICK };
                let longest = 1.002 + 2.0 * self.fabric.stretch;
                xpbd::shorten(&self.batches[self.first_structural..], &mut planes, longest, passes);
                self.layout.read(&planes, positions);
            }
            if let Some((self_contact, pairs)) = self.self_contact.as_ref().zip(pairs.as_ref()) {
                self_contact.separate(pairs, &self.freedom, positions, &before);
            }
            contacts.resolve(positions, &before, share, 1.0 / self.substeps as f32, self.fabric.friction);
            // From the correction alone: the whole step's motion, divided by so short a time, is mostly rounding.
            for ((velocity, position), free) in velocities.iter_mut().zip(&*positions).zip(&free) {
                *velocity += (position - free) * (1.0 / seconds);
            }
        }
        let fastest = self.cut_distance() / step.seconds;
        for velocity in &mut masses.velocities {
            *velocity = velocity.clamp_length_max(fastest);
        }
    }
}

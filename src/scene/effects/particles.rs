//! Particles in a shot: when they are fired, and how they look over their lives.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::context::{DrawContext, EffectContext};
use crate::base::{Result, bail, limits, math, names};
use crate::figure::{Burst, Facing, ParticleSpec};
use crate::frame::{Frame, Item, ItemKind, Stroke};
use crate::mesh::{Material, Shape};
use crate::motion::MarkKind;
use crate::sim::{Births, Emitter, Particle, Particles, Schedule, SimCache, Solver, SurroundingsAt, wave};

/// Beyond this many at once, particles with no shape of their own are drawn as dots instead of balls.
const MOST_BALLS: usize = 2000;
/// More than this step half as often. Flight is exact at any rate, and no eye follows one bounce among so many.
const MOST_AT_FULL_RATE: usize = 100_000;
const TRAIL_PIECES: usize = 4;

pub struct ParticleInstance {
    spec: ParticleSpec,
    cache: SimCache<Particles>,
    /// What each looks like, one unit across; nothing for dots.
    pieces: Vec<Item>,
    /// How many can be alive at once.
    pub most: usize,
}

fn ball() -> Item {
    let material = Material { outline: 0.5, ..Material::colored(Material::DEFAULT_COLOR) };
    Item::still(Shape::Ellipsoid { radii: Vec3::splat(0.5) }.mesh(material, 16), ItemKind::Solid)
}

impl ParticleInstance {
    /// A figure's own may wait for an event that never comes; then there is nothing to make.
    pub fn new(spec: &ParticleSpec, context: &EffectContext) -> Result<Option<Self>> {
        let world = context.world;
        let life = f64::from(spec.emitter.life);
        let mut bursts = Vec::new();
        for (burst, count) in &spec.bursts {
            let name = match burst {
                Burst::At(time) => {
                    bursts.push((*time, *count));
                    continue;
                }
                Burst::On(name) => name,
            };
            let Some(place) = context.place else {
                bail!("a burst at the event '{name}' needs on = an actor that plays it")
            };
            let events: Vec<(f64, String)> = (world.actors[place.actor].marks(world.duration).into_iter())
                .filter_map(|mark| if let MarkKind::Event(event) = mark.kind { Some((mark.time, event)) } else { None })
                .collect();
            if !context.spec.is_built_in {
                names::matching("event", name, events.iter().map(|event| event.1.as_str()))?;
            }
            let pattern = wildmatch::WildMatch::new(name);
            let fired = events.iter().filter(|event| pattern.matches(&event.1) && event.0 < world.duration - 1e-6);
            bursts.extend(fired.map(|event| (event.0, *count)));
        }
        if context.spec.is_built_in && bursts.is_empty() && spec.rate.track().values().iter().all(|rate| rate.x <= 0.0)
        {
            return Ok(None);
        }

        let settle = if context.looped { life + 0.1 } else { context.spec.settle.unwrap_or(0.0) };
        let plan = |ticks_a_second: f64| {
            let schedule = Schedule::new(ticks_a_second, world.duration, context.looped, settle);
            let rate = |time: f64| f64::from(spec.rate.at(time) * spec.span.weight(time));
            let births = Births::new(&schedule, rate, &bursts, settle > 0.0);
            (births.most_in((life / schedule.seconds).ceil() as usize, schedule.looped) as usize, schedule, births)
        };
        let (most, schedule, births) = match plan(Particles::RATE) {
            (most, ..) if most > MOST_AT_FULL_RATE => plan(Particles::RATE / 2.0),
            planned => planned,
        };
        limits::check(most, limits::PARTICLES, "particles at once")?;
        limits::check(spec.trail.map_or(0, |_| most), limits::PARTICLES / (TRAIL_PIECES + 1), "particles with trails")?;
        let pieces = match &spec.shape {
            Some(items) => items.to_vec(),
            None => (most <= MOST_BALLS).then(ball).into_iter().collect(),
        };
        let vertices: usize = pieces.iter().map(|piece| piece.vertices.positions.len()).sum();
        limits::check(vertices.saturating_mul(most), limits::VERTICES, "vertices in the particles' shapes")?;
        let emitter = Emitter { radius: spec.emitter.radius * context.scale, ..spec.emitter.clone() };
        let cache = SimCache::new(Particles { emitter, births, most }, schedule);
        Ok(Some(Self { spec: spec.clone(), cache, pieces, most }))
    }

    /// In the shot, where their carrier is at `carrier`; oldest first.
    pub fn positions(&self, time: f64, carrier: Affine3A, surroundings: SurroundingsAt) -> Vec<Vec3> {
        let snapshot = self.cache.exactly(time, surroundings);
        let emitter = &self.cache.solver.emitter;
        let to_shot = carrier * math::safe_inverse(&snapshot.surroundings.carrier);
        snapshot
            .state
            .gather(|particle| emitter.is_alive(particle).then(|| to_shot.transform_point3(particle.position)))
    }

    fn rotation(&self, particle: &Particle, velocity: Vec3, camera: Quat) -> Quat {
        let random = |which| self.spec.emitter.random(particle.id, which);
        let turned = self.spec.spin * (0.4 + 0.6 * random(10)) * if random(11) < 0.5 { -1.0 } else { 1.0 };
        match self.spec.facing {
            Facing::Camera if self.spec.spin == 0.0 => {
                camera
                    * Quat::from_rotation_z(0.2 * wave(particle.age + random(10)) * self.spec.emitter.flutter.min(1.0))
            }
            Facing::Camera => camera * Quat::from_rotation_z(TAU * random(12) + turned * particle.age),
            Facing::Travel => {
                let seen = camera.conjugate() * velocity;
                camera * Quat::from_rotation_z(libm::atan2f(-seen.x, seen.y))
            }
            Facing::Tumble => {
                let axis = (Vec3::new(random(13), random(14), random(15)) - 0.5).normalize_or(Vec3::X);
                // It lies down as it comes to rest.
                let tumbling = Quat::from_axis_angle(axis, TAU * random(12) + turned * particle.age);
                let lying = Quat::from_rotation_y(TAU * random(12)) * Quat::from_rotation_x(-TAU / 4.0);
                if particle.flight < particle.age.min(0.02) && velocity.y.abs() < 0.05 { lying } else { tumbling }
            }
        }
    }

    pub fn draw(&self, view: &DrawContext, frame: &mut Frame) {
        let spec = &self.spec;
        let emitter = &self.cache.solver.emitter;
        let snapshot = self.cache.exactly(view.time, view.surroundings);
        let to_shot = view.anchor * math::safe_inverse(&snapshot.surroundings.carrier);
        for particle in snapshot.state.particles() {
            let lived = emitter.share_lived(&particle);
            let eased = if spec.eases {
                math::smoothstep(lived * 25.0).min(math::smoothstep((1.0 - lived) * 5.0))
            } else {
                1.0
            };
            let size = spec.size.at(lived.min(1.0).into())
                * eased
                * emitter.varied(particle.id, 7)
                * view.anchor.matrix3.y_axis.length();
            if lived >= 1.0 || size <= 0.0 {
                continue;
            }
            let position = to_shot.transform_point3(particle.position);
            let choice = (emitter.random(particle.id, 8) * spec.colors.len() as f32) as usize;
            let color = spec.colors.get(choice).or(spec.colors.last()).map(|color| color.at(lived.into()));
            let stroke = |ends: [Vec3; 2], width: f32| {
                let color = color.unwrap_or(Material::DEFAULT_COLOR);
                Stroke { ends, width: view.stroke_width(width * color.alpha(), position), color, on_top: false }
            };
            if let Some(trail) = spec.trail {
                let behind = |piece: usize| {
                    let seconds = trail.seconds.min(particle.flight) * piece as f32 / TRAIL_PIECES as f32;
                    Vec3::from(to_shot.transform_point3a(emitter.earlier(&particle, seconds, &snapshot.surroundings)))
                };
                let width = |piece: usize| size * trail.width * (1.0 - piece as f32 / TRAIL_PIECES as f32);
                frame
                    .strokes
                    .extend((0..TRAIL_PIECES).map(|piece| stroke([behind(piece), behind(piece + 1)], width(piece))));
            }
            // A ball's outline would cut it off from its trail.
            if self.pieces.is_empty() || spec.shape.is_none() && spec.trail.is_some() {
                frame.strokes.push(stroke([position; 2], size));
                continue;
            }
            let rotation = self.rotation(&particle, to_shot.transform_vector3(particle.velocity), view.camera.rotation);
            let place = Affine3A::from_scale_rotation_translation(Vec3::splat(size), rotation, position);
            for piece in &self.pieces {
                let mut item = piece.clone();
                item.vertices.positions.iter_mut().for_each(|point| *point = place.transform_point3a(*point));
                item.vertices.normals.iter_mut().for_each(|normal| *normal = rotation * *normal);
                match item.kind {
                    ItemKind::Drawing(_) => {
                        (item.kind, item.tint) = (ItemKind::Drawing(position), color.map_or(Vec4::ONE, |color| color.0))
                    }
                    _ => item.color = color,
                }
                frame.items.push(item);
            }
        }
    }
}

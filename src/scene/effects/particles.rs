//! Particles in a shot: when they are fired, and how they look over their lives.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::{Drawing, Setting};
use crate::base::{Bounds, Color, Result, bail, limits, math, names};
use crate::curve::Curve;
use crate::mesh::{Material, Shape};
use crate::motion::{MarkKind, Span};
use crate::scene::{Figure, Frame, Item, ItemKind, Stroke};
use crate::sim::{Births, Emitter, Particle, Particles, Playback, Solver, Watch, wave};

/// Beyond this many at once, particles with no shape of their own are drawn as dots instead of balls.
const MOST_BALLS: usize = 2000;
/// More than this step half as often. Flight is exact at any rate, and no eye follows one bounce among so many.
const MOST_AT_FULL_RATE: usize = 100_000;
const TRAIL_PIECES: usize = 4;

#[derive(Clone)]
pub enum Burst {
    At(f64),
    /// At each event that fits this pattern, in what its actor plays.
    On(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    Camera,
    /// Toward the camera, with its +y along its path.
    Travel,
    Tumble,
}

#[derive(Clone, Copy)]
pub struct Trail {
    pub seconds: f32,
    /// As a share of the particle's size.
    pub width: f32,
}

#[derive(Clone)]
pub struct ParticleSpec {
    pub emitter: Emitter,
    pub rate: Curve<f32>,
    pub span: Span,
    pub bursts: Vec<(Burst, usize)>,
    /// Over a life from 0 to 1. Each particle takes one of the colours.
    pub size: Curve<f32>,
    pub colors: Vec<Curve<Color>>,
    /// Whether it grows in and shrinks away.
    pub eases: bool,
    pub shape: Option<Arc<Figure>>,
    pub facing: Facing,
    /// The most radians a second that one turns.
    pub spin: f32,
    pub trail: Option<Trail>,
}

pub(super) struct Emitting {
    spec: ParticleSpec,
    playback: Playback<Particles>,
    /// What each looks like, one unit across; nothing for dots.
    pieces: Vec<Item>,
    /// How many can be alive at once.
    pub most: usize,
}

/// A figure at rest, about its middle and one unit across.
fn pieces_of(figure: &Figure) -> Vec<Item> {
    let (rig, pose) = (&figure.rig, &figure.rig.base.pose);
    let matrices = figure.skin_matrices(pose, &rig.skeleton.matrices(&pose.joints));
    let shown = figure.parts.iter().enumerate().filter(|(index, _)| figure.shows(*index, &pose.dials));
    let item = |(_, part): (usize, &crate::mesh::Part)| Item {
        mesh: part.mesh.clone(),
        vertices: part.deform(&matrices, &pose.dials, &Affine3A::IDENTITY, part.skinning, true),
        mirrored: part.is_mirrored(&matrices, &Affine3A::IDENTITY),
        partly_mirrored: part.is_partly_mirrored(&matrices),
        color: None,
        tint: Vec4::ONE,
        kind: if figure.flat { ItemKind::Drawing(Vec3::ZERO) } else { ItemKind::Solid },
    };
    let mut items: Vec<Item> = shown.map(item).collect();
    let bounds = Bounds::around(items.iter().flat_map(Item::points));
    for position in items.iter_mut().flat_map(|item| &mut item.vertices.positions) {
        *position = (*position - Vec3A::from(bounds.center())) / bounds.size().max_element().max(1e-9);
    }
    items
}

fn ball() -> Item {
    let material = Material { outline: 0.5, ..Material::colored(Material::DEFAULT_COLOR) };
    let mesh = Arc::new(Shape::Ellipsoid { radii: Vec3::splat(0.5) }.mesh(material, 16));
    let vertices = mesh.carried(&[], &Affine3A::IDENTITY, true);
    Item {
        mesh,
        vertices,
        mirrored: false,
        partly_mirrored: false,
        color: None,
        tint: Vec4::ONE,
        kind: ItemKind::Solid,
    }
}

impl Emitting {
    /// A figure's own may wait for an event that never comes; then there is nothing to make.
    pub fn new(spec: &ParticleSpec, setting: &Setting) -> Result<Option<Self>> {
        let (shot, life) = (setting.shot, f64::from(spec.emitter.life));
        let mut bursts = Vec::new();
        for (burst, count) in &spec.bursts {
            let name = match burst {
                Burst::At(time) => {
                    bursts.push((*time, *count));
                    continue;
                }
                Burst::On(name) => name,
            };
            let Some(place) = setting.place else {
                bail!("a burst at the event '{name}' needs on = an actor that plays it")
            };
            let events: Vec<(f64, String)> = (shot.marks(&shot.actors[place.actor]).into_iter())
                .filter_map(|mark| if let MarkKind::Event(event) = mark.kind { Some((mark.time, event)) } else { None })
                .collect();
            if !setting.spec.is_built_in {
                names::matching("event", name, events.iter().map(|event| event.1.as_str()))?;
            }
            let pattern = wildmatch::WildMatch::new(name);
            let fired = events.iter().filter(|event| pattern.matches(&event.1) && event.0 < shot.duration() - 1e-6);
            bursts.extend(fired.map(|event| (event.0, *count)));
        }
        if setting.spec.is_built_in && bursts.is_empty() && spec.rate.track().values().iter().all(|rate| rate.x <= 0.0)
        {
            return Ok(None);
        }

        let settle = if setting.looped { life + 0.1 } else { setting.spec.settle.unwrap_or(0.0) };
        let plan = |ticks_a_second: f64| {
            let schedule = crate::sim::Schedule::new(ticks_a_second, shot.duration(), setting.looped, settle);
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
            Some(figure) => pieces_of(figure),
            None => (most <= MOST_BALLS).then(ball).into_iter().collect(),
        };
        let vertices: usize = pieces.iter().map(|piece| piece.vertices.positions.len()).sum();
        limits::check(vertices.saturating_mul(most), limits::VERTICES, "vertices in the particles' shapes")?;
        let emitter = Emitter { radius: spec.emitter.radius * setting.scale, ..spec.emitter.clone() };
        let playback = Playback::new(Particles { emitter, births, most }, schedule);
        Ok(Some(Self { spec: spec.clone(), playback, pieces, most }))
    }

    /// In the shot, where their carrier is at `carrier`; oldest first.
    pub fn positions(&self, time: f64, carrier: Affine3A, watch: Watch) -> Vec<Vec3> {
        let (snapshot, emitter) = (self.playback.exactly(time, watch), &self.playback.solver.emitter);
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

    pub fn draw(&self, drawing: &Drawing, frame: &mut Frame) {
        let (spec, emitter) = (&self.spec, &self.playback.solver.emitter);
        let snapshot = self.playback.exactly(drawing.time, drawing.watch);
        let to_shot = drawing.anchor * math::safe_inverse(&snapshot.surroundings.carrier);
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
                * drawing.anchor.matrix3.y_axis.length();
            if lived >= 1.0 || size <= 0.0 {
                continue;
            }
            let position = to_shot.transform_point3(particle.position);
            let choice = (emitter.random(particle.id, 8) * spec.colors.len() as f32) as usize;
            let color = spec.colors.get(choice).or(spec.colors.last()).map(|color| color.at(lived.into()));
            let stroke = |ends: [Vec3; 2], width: f32| {
                let color = color.unwrap_or(Material::DEFAULT_COLOR);
                Stroke { ends, width: drawing.stroke_width(width * color.alpha(), position), color, on_top: false }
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
            let rotation =
                self.rotation(&particle, to_shot.transform_vector3(particle.velocity), drawing.camera.rotation);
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

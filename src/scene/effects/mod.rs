//! What is simulated and drawn but has no skeleton: particles, cloth, hair and fur.

mod cloth;
mod fur;
mod hair;
mod particles;
mod tailor;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Actor, Camera, Frame, Moment, Place, Shot};
use crate::base::{Error, Origin, Result, limits, math};
use crate::curve::Curve;
use crate::sim::{Floor, Schedule, Surroundings, Watch};
use cloth::Draped;
pub use cloth::{ClothSpec, Pin};
pub use fur::FurSpec;
use fur::Pelt;
use hair::Grown;
pub use hair::HairSpec;
use particles::Emitting;
pub use particles::{Burst, Facing, ParticleSpec, Trail};
pub use tailor::{Fit, Hanger};

#[derive(Clone)]
pub enum EffectKind {
    Particles(Box<ParticleSpec>),
    Cloth(ClothSpec),
    Hair(HairSpec),
    Fur(FurSpec),
}

#[derive(Clone, Copy)]
pub enum Gravity {
    /// A factor on the shot's.
    Share(f32),
    Own(Vec3),
}

#[derive(Clone)]
pub struct EffectSpec {
    pub name: String,
    pub kind: EffectKind,
    /// The actor or joint that it is on. `position` and `rotation` are in the space of that.
    pub on: Option<String>,
    pub position: Curve<Vec3>,
    pub rotation: Curve<Quat>,
    pub visible: Curve<bool>,
    /// In place of the shot's.
    pub wind: Option<Curve<Vec3>>,
    pub gravity: Gravity,
    pub collides: bool,
    /// Seconds to run before the shot starts.
    pub settle: Option<f64>,
    /// Whether it belongs to a figure, which cannot know what it will play.
    pub is_built_in: bool,
    pub origin: Origin,
}

enum Running {
    Particles(Emitting),
    Cloth(Draped),
    Hair(Grown),
    Fur(Pelt),
}

pub struct Effect {
    pub spec: EffectSpec,
    place: Option<Place>,
    running: Running,
}

/// What each kind is made from.
struct Setting<'a> {
    shot: &'a Shot,
    spec: &'a EffectSpec,
    place: Option<&'a Place>,
    /// The anchor's scale while it is simulated.
    scale: f32,
    looped: bool,
}

impl Setting<'_> {
    fn schedule(&self, rate: f64, usual_settle: f64) -> Schedule {
        Schedule::new(rate, self.shot.duration(), self.looped, self.spec.settle.unwrap_or(usual_settle))
    }
}

/// What each kind is drawn from.
struct Drawing<'a> {
    time: f64,
    anchor: Affine3A,
    camera: Camera,
    watch: Watch<'a>,
}

impl Drawing<'_> {
    /// The width of a stroke that looks `width` wide at a point.
    fn stroke_width(&self, width: f32, point: Vec3) -> f32 {
        let half_height = match self.camera.lens {
            super::Lens::Orthographic(half) => half,
            super::Lens::Perspective(slope) => slope * self.camera.eye.distance(point).max(self.camera.near),
        };
        (256.0 * width / half_height).min(512.0)
    }
}

impl EffectSpec {
    /// As an actor wears it: its name and the joints that it names are the actor's.
    fn worn_by(&self, actor: &str) -> Self {
        let own = |joint: &str| format!("{actor}.{joint}");
        let on = Some(self.on.as_deref().map_or(actor.to_owned(), own));
        let mut spec = Self { name: own(&self.name), on, ..self.clone() };
        if let EffectKind::Cloth(cloth) = &mut spec.kind {
            let named = cloth.pins.iter_mut().filter_map(|pin| pin.to.as_mut()?.of.as_mut());
            named.filter(|name| !name.contains('.')).for_each(|name| *name = own(name));
        }
        spec
    }
}

impl Shot {
    /// Emitters that never fire are left out.
    pub(super) fn bind_effects(&self) -> Result<Vec<Effect>> {
        let worn = self.actors.iter().enumerate().flat_map(|(index, actor)| {
            actor.spec.wear.iter().map(move |spec| (spec.worn_by(&actor.spec.name), Some(index)))
        });
        let mut effects: Vec<Effect> = Vec::new();
        for (spec, wearer) in self.spec.effects.iter().map(|spec| (spec.clone(), None)).chain(worn) {
            let mut names =
                self.actors.iter().map(|actor| &actor.spec.name).chain(effects.iter().map(|other| &other.spec.name));
            if names.any(|name| *name == spec.name) {
                return Err(Error::new(format!("two things in the shot are named '{}'", spec.name)).at(&spec.origin));
            }
            let origin = spec.origin.clone();
            effects.extend(self.bind_effect(spec, wearer).map_err(|error| error.at(&origin))?);
            check_totals(&effects).map_err(|error| error.at(&origin))?;
        }
        Ok(effects)
    }

    fn bind_effect(&self, mut spec: EffectSpec, wearer: Option<usize>) -> Result<Option<Effect>> {
        let mut place = spec.on.as_ref().map(|name| Place::find(&self.actors, name)).transpose()?;
        if let EffectKind::Cloth(cloth) = &mut spec.kind {
            tailor::cut(cloth, &mut place, &self.actors)?;
        }
        let scale = place.as_ref().map_or(1.0, |place| self.actors[place.actor].steady_scale());
        let looped = self.loops_for(wearer, matches!(spec.kind, EffectKind::Particles(_)));
        let setting = Setting { shot: self, spec: &spec, place: place.as_ref(), scale, looped };
        let running = match &spec.kind {
            EffectKind::Particles(own) => match Emitting::new(own, &setting)? {
                Some(emitting) => Running::Particles(emitting),
                None => return Ok(None),
            },
            EffectKind::Cloth(own) => Running::Cloth(Draped::new(own, &setting)?),
            EffectKind::Hair(own) => Running::Hair(Grown::new(own, &setting)),
            EffectKind::Fur(own) => Running::Fur(Pelt::new(own, &setting)?),
        };
        Ok(Some(Effect { spec, place, running }))
    }
}

/// Effects that are each within their limits could still fill the memory together.
fn check_totals(effects: &[Effect]) -> Result<()> {
    let (mut particles, mut masses, mut links) = (0, 0, 0);
    for effect in effects {
        match (&effect.spec.kind, &effect.running) {
            (_, Running::Particles(emitting)) => particles += emitting.most,
            (EffectKind::Cloth(cloth), _) => masses += cloth.panel.columns * cloth.panel.rows,
            (EffectKind::Hair(hair), _) => links += hair.guides * hair.links * (hair.children + 1),
            _ => {}
        }
    }
    limits::check(effects.len(), limits::EFFECTS, "emitters, cloths, hairs and furs in a shot")?;
    limits::check(particles, limits::PARTICLES, "particles at once in a shot")?;
    limits::check(masses, limits::CLOTH_MASSES, "masses of cloth in a shot")?;
    limits::check(links, limits::HAIR_LINKS, "links of hair in a shot, children included,")
}

impl Effect {
    /// The actor that carries it.
    pub fn owner(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.actor)
    }

    /// Whether the camera should take it in. Particles may fly out of a picture that has something else to show.
    pub fn is_framed(&self, shot: &Shot) -> bool {
        !self.is_free() || self.owner().is_none() && shot.actors.iter().all(|actor| actor.rig().skeleton.len() == 1)
    }

    pub fn shows(&self, shot: &Shot, time: f64) -> bool {
        self.spec.visible.at(time) && self.owner().is_none_or(|owner| shot.actors[owner].spec.visible.at(time))
    }

    pub fn anchor(&self, shot: &Shot, moment: &Moment, time: f64) -> Affine3A {
        let own = Affine3A::from_rotation_translation(self.spec.rotation.at(time), self.spec.position.at(time));
        let placement = |place: &Place| place.placement(shot.actors[place.actor].rig(), &moment.actors[place.actor]);
        self.place.as_ref().map_or(own, |place| placement(place) * own)
    }

    /// Whether it leaves its anchor for good, as particles do.
    fn is_free(&self) -> bool {
        matches!(self.running, Running::Particles(_))
    }

    /// What its points are relative to: its anchor, or for what is free, its carrier.
    fn base(&self, shot: &Shot, moment: &Moment, time: f64) -> Affine3A {
        let carrier = |owner: usize| shot.actors[owner].steady_placement(&moment.actors[owner], time);
        if self.is_free() { self.owner().map_or(Affine3A::IDENTITY, carrier) } else { self.anchor(shot, moment, time) }
    }

    pub fn surroundings(&self, shot: &Shot, time: f64) -> Surroundings {
        let (mut moment, wind) = (shot.moment(time), self.spec.wind.as_ref().unwrap_or(&shot.spec.wind).at(time));
        let (to_steady, mut around) = shot.steadied(self.owner(), self.is_free(), &mut moment, time, wind);
        around.anchor = self.anchor(shot, &moment, time);
        around.gravity = match self.spec.gravity {
            Gravity::Share(share) => around.gravity * share,
            Gravity::Own(gravity) => gravity.into(),
        };
        if self.spec.collides {
            // A figure with legs stands on something, even if it is not drawn.
            let stands =
                |owner: usize| shot.actors[owner].rig().legs().next().is_some() && around.carrier.translation.y > -1e-3;
            let is_underfoot = !self.is_free() && self.owner().is_some_and(stands);
            around.floor = shot.spec.floor().or(is_underfoot.then_some(Floor::Level));
            // What is worn rests on its wearer even while that is hidden, or is solid to nothing else.
            let solids =
                |(index, (actor, posed)): (usize, (&Actor, _))| match Some(index) == self.owner() && !self.is_free() {
                    true => actor.placed_bulk(posed).map(Some).collect(),
                    false => actor.solids(posed, time),
                };
            around.solids = shot.actors.iter().zip(&moment.actors).enumerate().flat_map(solids).collect();
        }
        match &self.running {
            Running::Cloth(cloth) => around.targets = cloth.targets(shot, &moment, time, &around.anchor, &to_steady),
            Running::Hair(hair) => around.solids.extend(hair.scalp(&around.anchor).map(Some)),
            Running::Particles(_) | Running::Fur(_) => {}
        }
        around
    }

    /// How far what it is tied to, or loose cloth itself, ends the shot from where it began, travel aside.
    pub fn gap_at_seam(&self, shot: &Shot) -> f32 {
        let [first, last] = [0.0, (shot.duration() - 1e-6).max(0.0)].map(|time| {
            let around = self.surroundings(shot, time);
            let to_carrier = math::safe_inverse(&around.carrier);
            let points = [around.anchor.translation, around.anchor.transform_point3a(Vec3A::splat(0.1))];
            let mut points: Vec<Vec3A> =
                points.iter().chain(&around.targets).map(|&point| to_carrier.transform_point3a(point)).collect();
            if let Running::Cloth(cloth) = &self.running
                && !cloth.playback.schedule.looped
            {
                points.extend(cloth.playback.positions(time, &|time| self.surroundings(shot, time)));
            }
            points
        });
        first.iter().zip(last).map(|(first, last)| first.distance(last)).fold(0.0, f32::max)
    }

    /// Its particles, masses or guide hairs in the shot; for fur, about the tips of it.
    pub fn points(&self, shot: &Shot, moment: &Moment, time: f64) -> Vec<Vec3> {
        if !self.shows(shot, time) {
            return Vec::new();
        }
        let (anchor, watch): (_, Watch) = (self.base(shot, moment, time), &|time| self.surroundings(shot, time));
        let placed = |points: Vec<Vec3A>| points.iter().map(|&point| anchor.transform_point3a(point).into()).collect();
        match &self.running {
            Running::Particles(particles) => particles.positions(time, anchor, watch),
            Running::Cloth(cloth) => placed(cloth.playback.positions(time, watch)),
            Running::Hair(hair) => placed(hair.playback.positions(time, watch)),
            Running::Fur(fur) => fur.tips(shot, moment, time),
        }
    }

    pub(super) fn draw(&self, shot: &Shot, moment: &Moment, time: f64, frame: &mut Frame) {
        if !self.shows(shot, time) {
            return;
        }
        let (anchor, watch): (_, Watch) = (self.base(shot, moment, time), &|time| self.surroundings(shot, time));
        let drawing = Drawing { time, anchor, camera: frame.camera, watch };
        match &self.running {
            Running::Particles(particles) => particles.draw(&drawing, frame),
            Running::Cloth(cloth) => cloth.draw(&drawing, frame),
            Running::Hair(hair) => hair.draw(&drawing, frame),
            Running::Fur(fur) => fur.draw(shot, moment, &drawing, frame),
        }
    }
}

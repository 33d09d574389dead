//! Particles, cloth, hair, fur and spring bones as they are described. A figure can wear them; `scene` simulates them.

mod cloth;
mod hair;
mod particles;

use glam::{Quat, Vec3};

use crate::base::Origin;
use crate::curve::Curve;
use crate::rig::JointId;
use crate::sim::SpringBone;
pub use cloth::{ClothFit, ClothSpec, Hanger, Pin};
pub use hair::{FurSpec, HairSpec};
pub use particles::{Burst, Facing, ParticleSpec, ParticleTrail};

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

impl EffectSpec {
    /// As an actor wears it: its name and the joints that it names are the actor's.
    pub fn worn_by(&self, actor: &str) -> Self {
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

impl Gravity {
    pub fn given(self, of_shot: Vec3) -> Vec3 {
        match self {
            Self::Share(share) => of_shot * share,
            Self::Own(gravity) => gravity,
        }
    }
}

/// Makes a joint and everything under it springy.
#[derive(Clone)]
pub struct SpringSpec {
    pub joint: JointId,
    pub bone: SpringBone,
}

//! Who carries what.

use super::actor::ActorId;
use super::place::Place;
use super::spec::HoldSpec;
use crate::motion::Span;

/// A hold with its thing found in the shot.
#[derive(Clone)]
pub struct Holding {
    pub spec: HoldSpec,
    pub holder: ActorId,
    pub thing: ActorId,
}

impl Holding {
    pub fn is_active(&self, time: f64) -> bool {
        self.spec.span.start <= time && self.spec.span.stop.is_none_or(|stop| time < stop)
    }

    /// How far the thing has settled into its grip.
    pub fn weight(&self, time: f64) -> f32 {
        Span { stop: None, ..self.spec.span }.weight(time)
    }

    pub fn place(&self) -> Place {
        Place { actor: self.holder, socket: Some(self.spec.socket.clone()) }
    }
}

pub fn is_ever_held(holds: &[Holding], thing: ActorId) -> bool {
    holds.iter().any(|hold| hold.thing == thing)
}

//! One actor carrying another: picking it up, wearing it, and putting it down.

use glam::{Affine3A, Quat, Vec3};

use super::{Actor, Place};
use crate::base::{Origin, Result, bail, math};
use crate::motion::Span;
use crate::rig::{Socket, Transform};

#[derive(Clone)]
pub struct HoldSpec {
    pub thing: String,
    pub socket: Socket,
    /// Where the thing sits on the socket. With none, a thing picked up within reach stays as the hand found it.
    pub grip: Option<(Vec3, Quat)>,
    pub span: Span,
    pub origin: Origin,
}

pub(super) struct Hold {
    pub spec: HoldSpec,
    pub holder: usize,
    pub thing: usize,
    /// The thing in the socket's space, once known.
    pub grip: Option<Affine3A>,
    /// From where the thing would be by itself to where it was put down, once known.
    pub release: Option<Affine3A>,
}

/// A thing whose origin is within this many leg lengths of the socket is within reach.
const WITHIN_REACH: f32 = 0.5;

impl Hold {
    pub fn new(spec: HoldSpec, holder: usize, actors: &[Actor]) -> Result<Self> {
        let Place { actor: thing, socket: None } = Place::find(actors, &spec.thing)? else {
            bail!("hold takes a whole thing, not one of its joints");
        };
        Ok(Self { spec, holder, thing, grip: None, release: None })
    }

    /// Settles the grip, from the socket and the thing at the moment of picking up.
    pub fn grasp(&mut self, socket: &Affine3A, thing: &Affine3A, leg_length: f32, is_rigid: bool) {
        let found = Transform::nearest(&(math::safe_inverse(socket) * *thing));
        let is_picked_up = self.spec.span.start > 0.0 && found.translation.length() < WITHIN_REACH * leg_length;
        let (offset, rotation) = self.spec.grip.unwrap_or(if is_picked_up {
            (found.translation, found.rotation)
        } else {
            (Vec3::ZERO, Quat::IDENTITY)
        });
        // Worn from the start, it is made for the figure and scales with it; picked up or rigid, it keeps its size.
        let scale = match self.spec.span.start > 0.0 {
            true => found.scale,
            false if is_rigid => Transform::nearest(&math::safe_inverse(socket)).scale,
            false => Vec3::ONE,
        };
        self.grip = Some(Affine3A::from_scale_rotation_translation(scale, rotation, offset));
    }

    /// Where the thing is, given where it would be without this hold and its own box.
    pub fn carry(&self, time: f64, socket: &Affine3A, thing: Affine3A, own_box: &Affine3A) -> Affine3A {
        match (self.grip, self.release) {
            (_, Some(release)) if self.spec.span.stop.is_some_and(|stop| time >= stop) => release * thing,
            (Some(grip), _) => {
                // A worn thing's own position, rotation and scale are on top of the socket's.
                let held = if self.spec.span.start > 0.0 { *socket * grip } else { *socket * grip * *own_box };
                match (Span { stop: None, ..self.spec.span }).weight(time) {
                    0.0 => thing,
                    1.0 => held,
                    weight => Transform::nearest(&thing).blend(&Transform::nearest(&held), weight).matrix(),
                }
            }
            _ => thing,
        }
    }
}

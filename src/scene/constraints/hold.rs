//! One actor carrying another: picking it up, wearing it, and putting it down.

use glam::{Affine3A, Vec3};

use crate::base::{Error, Result, math};
use crate::rig::Transform;
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::graph::{Access, Cue, Node, NodeContext, Slot};
use crate::scene::holding::Holding;
use crate::scene::place::Place;
use crate::scene::state::{HoldState, ShotState};

/// A thing whose origin is within this many leg lengths of the socket is within reach.
const WITHIN_REACH: f32 = 0.5;

pub struct HoldNode {
    /// Its place in [`ShotState::holds`].
    index: usize,
    holding: Holding,
    /// The thing in the socket's space, once known.
    grip: Option<Affine3A>,
    /// From where the thing would be by itself to where it was put down, once known.
    release: Option<Affine3A>,
}

/// Every actor's holds, in the order in which they start.
pub fn find_all(actors: &ActorSlice<Actor>) -> Result<Vec<Holding>> {
    let mut holds = Vec::new();
    for (holder, actor) in actors.iter_enumerated() {
        for spec in &actor.spec.holds {
            let place = Place::find(actors, &spec.thing).map_err(|error| error.at(&spec.origin))?;
            if place.socket.is_some() {
                return Err(Error::new("hold takes a whole thing, not one of its joints").at(&spec.origin));
            }
            holds.push(Holding { spec: spec.clone(), holder, thing: place.actor });
        }
    }
    holds.sort_by(|a, b| a.spec.span.start.total_cmp(&b.spec.span.start));
    Ok(holds)
}

/// A thing's placement on its way from where it is to where it is held.
pub fn ease_into_grip(thing: Affine3A, held: Affine3A, weight: f32) -> Affine3A {
    match weight {
        0.0 => thing,
        1.0 => held,
        weight => Transform::nearest(&thing).blend(&Transform::nearest(&held), weight).matrix(),
    }
}

impl HoldNode {
    pub fn new(index: usize, holding: Holding) -> Self {
        Self { index, holding, grip: None, release: None }
    }

    fn is_worn(&self) -> bool {
        self.holding.spec.span.start <= 0.0
    }

    /// The grip, from the socket and the thing at the moment of picking up.
    fn grasp(&self, actors: &ActorSlice<Actor>, HoldState { socket, thing }: HoldState) -> Affine3A {
        let found = Transform::nearest(&(math::safe_inverse(&socket) * thing));
        let reach = WITHIN_REACH * actors[self.holding.holder].rig().leg_length;
        let is_picked_up = !self.is_worn() && found.translation.length() < reach;
        let grip = self.holding.spec.grip.unwrap_or(if is_picked_up { found } else { Transform::IDENTITY });
        // Worn from the start, it is made for the figure and scales with it; picked up or rigid, it keeps its size.
        let scale = if !self.is_worn() {
            found.scale
        } else if actors[self.holding.thing].spec.rigid.is_some() {
            Transform::nearest(&math::safe_inverse(&socket)).scale
        } else {
            Vec3::ONE
        };
        Affine3A::from_scale_rotation_translation(scale, grip.rotation, grip.translation)
    }

    /// Where the thing is with this hold.
    fn carry(&self, actors: &ActorSlice<Actor>, time: f64, HoldState { socket, thing }: HoldState) -> Affine3A {
        match (self.grip, self.release) {
            (_, Some(release)) if self.holding.spec.span.stop.is_some_and(|stop| time >= stop) => release * thing,
            (Some(grip), _) => {
                let mut held = socket * grip;
                if self.is_worn() {
                    // A worn thing's own position, rotation and scale are on top of the socket's.
                    held *= actors[self.holding.thing].spec.placement(time);
                }
                ease_into_grip(thing, held, self.holding.weight(time))
            }
            _ => thing,
        }
    }
}

impl Node for HoldNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let Holding { spec, holder, thing } = &self.holding;
        Access {
            label: format!("'{}' holding '{}'", actors[*holder].spec.name, spec.thing),
            origin: spec.origin.clone(),
            reads: vec![Slot::joint(*holder, Some(spec.socket.joint))],
            writes: vec![Slot::placement(*thing)],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let Holding { spec, holder, thing } = &self.holding;
        if state.actors[*thing].is_limp {
            return;
        }
        let actors = context.inputs.actors;
        let socket = state.actors[*holder].socket(actors[*holder].rig(), &spec.socket);
        let before = HoldState { socket, thing: state.actors[*thing].placement };
        state.holds[self.index] = before;
        state.actors[*thing].placement = self.carry(actors, context.time, before);
    }

    fn cues(&self) -> Vec<Cue> {
        let span = self.holding.spec.span;
        [Some(Cue::Start(span.start)), span.stop.map(Cue::Stop)].into_iter().flatten().collect()
    }

    fn record(&mut self, cue: Cue, actors: &ActorSlice<Actor>, state: &ShotState) {
        let before = state.holds[self.index];
        match cue {
            Cue::Start(_) => self.grip = Some(self.grasp(actors, before)),
            // A rigid body goes on from where it was let go by itself.
            Cue::Stop(_) if actors[self.holding.thing].spec.rigid.is_some() => self.release = Some(Affine3A::IDENTITY),
            Cue::Stop(time) => {
                self.release = None;
                self.release = Some(self.carry(actors, time, before) * math::safe_inverse(&before.thing));
            }
            Cue::Tick => {}
        }
    }
}

//! One actor carrying another: picking it up, wearing it, and putting it down.

use glam::{Affine3A, Quat, Vec3};

use crate::base::{Bounds, Error, Result, math};
use crate::mesh::points_on;
use crate::rig::{Hand, JointId, Transform};
use crate::scene::actor::{Actor, ActorSlice, ActorState};
use crate::scene::graph::{Access, Cue, Node, NodeContext, Slot};
use crate::scene::holding::Holding;
use crate::scene::place::Place;
use crate::scene::state::{HoldState, ShotState};

/// A thing whose origin is within this many leg lengths of the socket is within reach.
const WITHIN_REACH: f32 = 0.5;

/// The spacing of the points at which fingers feel a thing, and the distance from the wrist beyond which they do not.
/// Both are shares of the way from the wrist to the furthest finger joint.
const FEELING_SPACING: f32 = 0.04;
const FEELING_REACH: f32 = 2.0;
/// Seconds over which fingers open after letting go.
const OPENING: f64 = 0.15;

pub struct HoldNode {
    /// Its place in [`ShotState::holds`].
    index: usize,
    holding: Holding,
    /// The thing in the socket's space, once known.
    grip: Option<Affine3A>,
    /// From where the thing would be by itself to where it was put down, once known.
    release: Option<Affine3A>,
    /// The local rotations of the fingers that close on it, once known.
    fingers: Vec<(JointId, Quat)>,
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
        Self { index, holding, grip: None, release: None, fingers: Vec::new() }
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

    fn closing_hand<'a>(&self, actors: &'a ActorSlice<Actor>) -> Option<&'a Hand> {
        let Holding { spec, holder, .. } = &self.holding;
        actors[*holder].rig().hand_with(spec.socket.joint).filter(|_| spec.closes_hand)
    }

    /// The fingers wrapped round the thing as it sits in its grip.
    fn close_fingers(&self, actors: &ActorSlice<Actor>, state: &ShotState, time: f64) -> Vec<(JointId, Quat)> {
        let (Some(hand), Some(grip)) = (self.closing_hand(actors), self.grip) else { return Vec::new() };
        let Holding { holder, thing, .. } = self.holding;
        let own = if self.is_worn() { actors[thing].spec.placement(time) } else { Affine3A::IDENTITY };
        let to_figure = math::safe_inverse(&state.actors[holder].placement);
        let placement = to_figure * state.holds[self.index].socket * grip * own;
        let held = ActorState { placement, ..state.actors[thing].clone() };

        let skeleton = &actors[holder].rig().skeleton;
        let locals = &state.actors[holder].pose.joints;
        let wrist = skeleton.position(locals, hand.wrist);
        let joints = hand.fingers.iter().flat_map(|finger| finger.joints());
        let size = joints.map(|joint| skeleton.position(locals, joint).distance(wrist)).fold(0.0, f32::max);
        let mut surface = Vec::new();
        for item in actors[thing].items(&held, time, &actors[thing].spec.figure.parts, false) {
            for triangle in &item.mesh.triangles {
                let corners = triangle.map(|vertex| Vec3::from(item.vertices.positions[vertex as usize]));
                let near = Bounds::around(corners).grown(FEELING_REACH * size);
                if wrist.clamp(near.min, near.max) == wrist {
                    let points = points_on(corners, FEELING_SPACING * size).map(|point| point.0).chain(corners);
                    surface.extend(points.filter(|point| point.distance(wrist) < FEELING_REACH * size));
                }
            }
        }
        hand.grasp(&surface, skeleton, locals)
    }

    /// How far the fingers are closed.
    fn closure(&self, time: f64) -> f32 {
        let since = self.holding.spec.span.stop.map_or(0.0, |stop| time - stop);
        self.holding.weight(time) * (1.0 - math::smoothstep((since / OPENING) as f32))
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
        let fingers = self.closing_hand(actors).into_iter().flat_map(|hand| &hand.fingers);
        let knuckles = fingers.map(|finger| Slot::joint(*holder, finger.joints().next()));
        Access {
            label: format!("'{}' holding '{}'", actors[*holder].spec.name, spec.thing),
            origin: spec.origin.clone(),
            reads: vec![Slot::joint(*holder, Some(spec.socket.joint))],
            writes: [Slot::placement(*thing)].into_iter().chain(knuckles).collect(),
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
        if !state.actors[*holder].is_limp {
            let closure = self.closure(context.time);
            for &(joint, closed) in &self.fingers {
                let rotation = &mut state.actors[*holder].pose.joints[joint].rotation;
                *rotation = math::slerp(*rotation, closed, closure);
            }
        }
    }

    fn cues(&self) -> Vec<Cue> {
        let span = self.holding.spec.span;
        [Some(Cue::Start(span.start)), span.stop.map(Cue::Stop)].into_iter().flatten().collect()
    }

    fn record(&mut self, cue: Cue, actors: &ActorSlice<Actor>, state: &ShotState) {
        let before = state.holds[self.index];
        match cue {
            Cue::Start(time) => {
                self.grip = Some(self.grasp(actors, before));
                self.fingers = self.close_fingers(actors, state, time);
            }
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

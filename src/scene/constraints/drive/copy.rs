//! A joint, or an actor as a whole, that takes its rotation or its position from another.

use super::Driver;
use super::channel::{Channel, Property};
use crate::base::{Error, Reference, Result, math};
use crate::rig::JointId;
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::graph::{Access, Node, NodeContext, Slot};
use crate::scene::place::Place;
use crate::scene::state::ShotState;

enum Copied {
    /// The turn that a joint has from its own rest.
    Turn(Channel, Option<JointId>),
    /// These two are as they are in the shot.
    Orientation(Place),
    Position(Place),
}

pub struct CopyNode {
    driver: Driver,
    channel: Channel,
    joint: Option<JointId>,
    copied: Copied,
}

impl CopyNode {
    pub fn new(driver: Driver, channel: Channel, by: &Reference, actors: &ActorSlice<Actor>) -> Result<Self> {
        let place = |suffix: &str| {
            by.find(|name| Place::find_from(actors, driver.owner, name.strip_suffix(suffix).unwrap_or(name)))
        };
        let (joint, copied) = match channel.property {
            Property::Position(joint) => (joint, Copied::Position(place(".position")?)),
            Property::Rotation(joint) if driver.spec.in_shot_space => (joint, Copied::Orientation(place(".rotation")?)),
            target => {
                let source = by.find(|name| Channel::find(actors, driver.owner, name))?;
                let (Property::Rotation(joint), Property::Rotation(from)) = (target, source.property) else {
                    let advice = "name one channel to drive, such as .rz";
                    return Err(Error::new(format!("a whole rotation cannot follow '{}'; {advice}", by.name)));
                };
                (joint, Copied::Turn(source, from))
            }
        };
        Ok(Self { driver, channel, joint, copied })
    }
}

impl Node for CopyNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let actor = self.channel.actor;
        let above = Slot::joint(actor, self.joint.and_then(|joint| actors[actor].rig().skeleton.parent(joint)));
        let reads = match &self.copied {
            Copied::Turn(source, _) => vec![source.slot(actors)],
            Copied::Orientation(place) => vec![above, Slot::of(place)],
            Copied::Position(place) => vec![above, Slot::position_of(place)],
        };
        self.driver.access(actors, reads, vec![self.channel.slot(actors)])
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let weight = self.driver.weight(context.time, state);
        if weight <= 0.0 {
            return;
        }
        let actors = context.inputs.actors;
        let actor = self.channel.actor;
        let rig = actors[actor].rig();
        let to_figure = math::safe_inverse(&state.actors[actor].to_shot());
        let turn_to = |state: &mut ShotState, turn| {
            let posed = &mut state.actors[actor];
            self.channel.edit(rig, posed, self.joint, |own| own.rotation = math::slerp(own.rotation, turn, weight));
        };
        match (&self.copied, self.joint) {
            (Copied::Turn(source, from), _) => {
                turn_to(state, source.change(actors[source.actor].rig(), &state.actors[source.actor], *from).rotation);
            }
            (Copied::Orientation(place), None) => turn_to(state, math::rotation_of(&place.placement(actors, state))),
            (Copied::Orientation(place), Some(joint)) => {
                let to_figure = math::safe_inverse(&state.actors[actor].placement);
                let wanted = math::rotation_of(&(to_figure * place.placement(actors, state)));
                let locals = &mut state.actors[actor].pose.joints;
                let own = rig.skeleton.rotation(locals, joint);
                let turned = math::slerp(own, wanted * rig.upright(joint).conjugate(), weight);
                rig.skeleton.set_rotation(locals, joint, turned);
            }
            (Copied::Position(place), None) => {
                let wanted = place.position(actors, state);
                let own = &mut state.actors[actor].placement.translation;
                *own = own.lerp(wanted.into(), weight);
            }
            (Copied::Position(place), Some(joint)) => {
                let wanted = to_figure.transform_point3(place.position(actors, state));
                let locals = &mut state.actors[actor].pose.joints;
                let offset = wanted - rig.skeleton.position(locals, joint);
                rig.skeleton.shift(locals, joint, offset * weight);
            }
        }
    }
}

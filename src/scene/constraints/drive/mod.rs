//! Drivers: channels that follow what is evaluated elsewhere in the shot.

mod channel;
mod copy;
mod input;
mod number;
mod twist;

use crate::base::{Error, Result};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Extent, Node, Slot};
use crate::scene::spec::{DriverInput, DriverMap, DriverSpec, DriverTarget};
use crate::scene::state::ShotState;
use channel::{Channel, Property};
use copy::CopyNode;
use input::Input;
use number::NumberNode;
use twist::TwistNode;

/// One entry of an actor's `drive`.
#[derive(Clone)]
pub struct Driver {
    pub spec: DriverSpec,
    /// Its place in [`ShotState::drivers`].
    index: usize,
    /// The actor that lists it, and the one that it changes.
    owner: ActorId,
    pub actor: ActorId,
    /// Nothing for a twist.
    channel: Option<Channel>,
}

pub fn find_all(actors: &ActorSlice<Actor>) -> Result<Vec<Driver>> {
    let mut drivers = Vec::new();
    for (owner, actor) in actors.iter_enumerated() {
        for spec in &actor.spec.drivers {
            let channel = match &spec.target {
                DriverTarget::Channel(name) => Some(name.find(|name| Channel::find(actors, owner, name))?),
                DriverTarget::Twist(_) => None,
            };
            let actor = channel.map_or(owner, |channel| channel.actor);
            drivers.push(Driver { spec: spec.clone(), index: drivers.len(), owner, actor, channel });
        }
    }
    Ok(drivers)
}

pub fn nodes(drivers: &[Driver], actors: &ActorSlice<Actor>) -> Result<Vec<Box<dyn Node>>> {
    let node = |driver: &Driver| driver.node(&drivers[..driver.index], actors);
    drivers.iter().map(|driver| node(driver).map_err(|error| error.at(&driver.spec.origin))).collect()
}

impl Driver {
    fn node(&self, earlier: &[Self], actors: &ActorSlice<Actor>) -> Result<Box<dyn Node>> {
        let DriverSpec { target, by, map, .. } = &self.spec;
        if let Some(channel) = self.channel.filter(|channel| channel.property.is_number()) {
            if self.spec.in_shot_space {
                return Err(Error::new("space is for a whole rotation, and not for one channel"));
            }
            let input = Input::find(by, actors, self.owner)?;
            let sets_pose = |other: &Self| {
                let property = other.channel.filter(|other| other.actor == channel.actor)?.property;
                matches!(property, Property::Time | Property::Body(_)).then_some((other.index, property))
            };
            let earlier = earlier.iter().filter_map(sets_pose).collect();
            return Ok(Box::new(NumberNode { driver: self.clone(), channel, input, earlier }));
        }
        match (target, self.channel, by, map) {
            (DriverTarget::Twist(shares), _, DriverInput::Channel(by), DriverMap::Identity) => {
                Ok(Box::new(TwistNode::new(self.clone(), shares, by, actors)?))
            }
            (_, Some(channel), DriverInput::Channel(by), DriverMap::Identity) => {
                Ok(Box::new(CopyNode::new(self.clone(), channel, by, actors)?))
            }
            _ => Err(Error::new(
                "a whole rotation, a position or a twist follows a joint or a thing, with no map; \
                 to use a number, name one channel, such as .rz or .y",
            )),
        }
    }

    /// Every driver waits for the pose that it changes, which a driver of time makes again.
    fn access(&self, actors: &ActorSlice<Actor>, mut reads: Vec<Slot>, writes: Vec<Slot>) -> Access {
        let name = match &self.spec.target {
            DriverTarget::Channel(name) => format!("driver of '{}'", name.name),
            DriverTarget::Twist(joints) => format!("twist of '{}'", joints[0].name),
        };
        if writes.iter().all(|slot| slot.extent != Extent::Placement) {
            reads.push(Slot { actor: self.actor, extent: Extent::Pose });
        }
        Access {
            label: format!("the {name} in '{}'", actors[self.owner].spec.name),
            origin: self.spec.origin.clone(),
            reads,
            writes,
            reads_before_writing: true,
            ..Access::default()
        }
    }

    /// A ragdoll is beyond drivers.
    fn weight(&self, time: f64, state: &ShotState) -> f32 {
        if state.actors[self.actor].is_limp { 0.0 } else { self.spec.weight_at(time) }
    }
}

//! A channel that follows one number: another channel, a distance, a speed.

use super::Driver;
use super::channel::{Channel, Property};
use super::input::Input;
use crate::base::{limits, math};
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::graph::{Access, Cue, Node, NodeContext};
use crate::scene::state::{DriverState, ShotState};

pub struct NumberNode {
    pub driver: Driver,
    pub channel: Channel,
    pub input: Input,
    /// If it sets its actor's time or body motion: the drivers before it that do, by their index in the state.
    pub earlier: Vec<(usize, Property)>,
}

impl NumberNode {
    /// Time and body motion go into a pose before its feet are planted, so the pose is made again.
    fn pose_again(&self, context: &NodeContext, state: &mut ShotState, value: f32, weight: f32) {
        let actor = &context.inputs.actors[self.channel.actor];
        let earlier = self.earlier.iter().map(|&(index, property)| (property, state.drivers[index].output));
        let mut settings: Vec<(Property, f32)> = earlier.collect();
        let time_of = |settings: &[(Property, f32)]| {
            let set = settings.iter().rfind(|(property, _)| *property == Property::Time);
            set.map_or(context.time, |&(_, time)| f64::from(time).clamp(-limits::SECONDS, limits::SECONDS))
        };
        let posed = &mut state.actors[self.channel.actor];
        let output = math::lerp(self.channel.read(actor.rig(), posed, time_of(&settings)), value, weight);
        state.drivers[self.driver.index].output = output;
        settings.push((self.channel.property, output));

        let mut pose = context.asked_pose(self.channel.actor, time_of(&settings));
        for (property, value) in settings {
            if let Property::Body(index) = property {
                *pose.body.channel(index) = value;
            }
        }
        let own_box = posed.placement * math::safe_inverse(&actor.carried(&posed.pose));
        posed.pose = actor.in_pose(pose, context.time, context.inputs.duration).pose;
        posed.placement = own_box * actor.carried(&posed.pose);
    }
}

impl Node for NumberNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        self.driver.access(actors, self.input.reads(actors), vec![self.channel.slot(actors)])
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let actors = context.inputs.actors;
        let read @ DriverState { input, .. } = self.input.read(actors, state, context.time);
        state.drivers[self.driver.index] = read;
        let (value, weight) = match self.driver.spec.map.at(input) {
            Some(value) => (value, self.driver.weight(context.time, state)),
            None => (0.0, 0.0),
        };
        let actor = &actors[self.channel.actor];
        let posed = &mut state.actors[self.channel.actor];
        match self.channel.property {
            _ if posed.is_limp => {}
            Property::Time | Property::Body(_) => self.pose_again(context, state, value, weight),
            _ if weight > 0.0 => {
                let before = self.channel.read(actor.rig(), posed, context.time);
                self.channel.write(actor, posed, math::lerp(before, value, weight));
            }
            _ => {}
        }
    }

    fn wants_ticks(&self) -> bool {
        self.input.needs_history()
    }

    fn record(&mut self, _: Cue, _: &ActorSlice<Actor>, state: &ShotState) {
        self.input.record(state.drivers[self.driver.index]);
    }

    fn forget(&mut self) {
        self.input.forget();
    }
}

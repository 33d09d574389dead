//! Puts rigid bodies and ragdolls where their simulation has them.

use crate::base::Result;
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::graph::{Access, GraphInputs, Node, NodeContext, Slot};
use crate::scene::holding::Holding;
use crate::scene::physics::Physics;

use crate::scene::state::ShotState;

pub struct PhysicsNode {
    physics: Physics,
}

impl PhysicsNode {
    /// Nothing for a shot with no bodies.
    pub fn new(inputs: GraphInputs, holds: &[Holding]) -> Result<Option<Self>> {
        let physics = Physics::new(inputs.actors, inputs.spec, inputs.duration, holds)?;
        let has_bodies = physics.actors().next().is_some();
        Ok(has_bodies.then_some(Self { physics }))
    }
}

impl Node for PhysicsNode {
    /// Each step sees the actors as they react to the step before, so it needs nothing of the same instant.
    fn access(&self, _: &ActorSlice<Actor>) -> Access {
        Access {
            label: "the rigid bodies".to_owned(),
            reads_earlier: self.physics.attachments().map(|place| Slot::of(&place)).collect(),
            writes: self.physics.actors().map(Slot::placement).collect(),
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let actors = context.inputs.actors;
        let simulated;
        let bodies = match context.overrides.bodies {
            Some(bodies) => bodies,
            None => {
                simulated =
                    self.physics.bodies(context.time, actors, &|time, bodies| context.replay.with_bodies(time, bodies));
                &simulated
            }
        };
        self.physics.apply(bodies, context.time, actors, &mut state.actors);
    }

    fn forget(&mut self) {
        self.physics.reset();
    }
}

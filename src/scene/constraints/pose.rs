//! An actor's own motion, with its contacts and touches solved. Every other node starts from it.

use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Extent, Node, NodeContext, Slot};
use crate::scene::state::ShotState;

pub struct PoseNode {
    pub actor: ActorId,
}

impl Node for PoseNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let label = format!("the pose of '{}'", actors[self.actor].spec.name);
        let writes = vec![Slot { actor: self.actor, extent: Extent::Pose }, Slot::placement(self.actor)];
        Access { label, writes, ..Access::default() }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let actor = &context.inputs.actors[self.actor];
        let pose = context.asked_pose(self.actor, context.time);
        state.actors[self.actor] = actor.in_pose(pose, context.time, context.inputs.duration);
    }
}

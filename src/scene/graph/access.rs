//! What a node of the graph declares: the parts of the shot's state that it reads and writes.

use crate::base::Origin;
use crate::rig::{JointId, Skeleton};
use crate::scene::actor::ActorId;

/// A part of one actor's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub actor: ActorId,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Where the actor is as a whole. To write it moves every joint.
    Placement,
    /// Where a joint is, and how it is turned. To write it moves the joints below.
    Joint(JointId),
    /// A joint and all below it.
    Subtree(JointId),
    /// How the actor is turned for the camera. Only the picture shows it.
    Facing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeKind {
    /// Its result follows from the same instant.
    #[default]
    Direct,
    /// It lags behind what it reads, and so reads it at earlier times too. What reads its result runs in a later pass.
    Lagging,
    /// It needs the camera, which is placed from the results of all the others.
    ViewDependent,
}

/// A node runs after all that move what it reads. Nodes that write the same slot run in the order of their list.
#[derive(Clone, Default)]
pub struct Access {
    /// What a message calls the node.
    pub label: String,
    pub origin: Origin,
    pub kind: NodeKind,
    pub reads: Vec<Slot>,
    /// What it reads only at earlier times. It waits for lagging nodes that move these, and for no others.
    pub reads_earlier: Vec<Slot>,
    pub writes: Vec<Slot>,
}

impl Slot {
    pub fn placement(actor: ActorId) -> Self {
        Self { actor, extent: Extent::Placement }
    }

    /// A joint, or with none the actor as a whole.
    pub fn joint(actor: ActorId, joint: Option<JointId>) -> Self {
        Self { actor, extent: joint.map_or(Extent::Placement, Extent::Joint) }
    }

    pub fn facing(actor: ActorId) -> Self {
        Self { actor, extent: Extent::Facing }
    }

    /// Whether writing this slot changes another of the same actor, which has this skeleton.
    pub fn moves(self, read: Self, skeleton: &Skeleton) -> bool {
        match (self.extent, read.extent) {
            (Extent::Facing, read) => read == Extent::Facing,
            (Extent::Placement, _) => true,
            (_, Extent::Placement | Extent::Facing) => false,
            (Extent::Joint(top) | Extent::Subtree(top), Extent::Joint(joint)) => skeleton.is_within(joint, top),
            (Extent::Joint(top) | Extent::Subtree(top), Extent::Subtree(root)) => {
                skeleton.is_within(root, top) || skeleton.is_within(top, root)
            }
        }
    }
}

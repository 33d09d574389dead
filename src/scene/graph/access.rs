//! What a node of the graph declares: the parts of the shot's state that it reads and writes.

use glam::Vec3;

use crate::base::Origin;
use crate::rig::{DialId, JointId, Skeleton};
use crate::scene::actor::ActorId;
use crate::scene::place::Place;

/// A part of one actor's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub actor: ActorId,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The pose that its motion gives, which all else starts from.
    Pose,
    /// Where the actor is as a whole. To write it moves every joint.
    Placement,
    /// Where a joint is, and how it is turned. To write it moves the joints below.
    Joint(JointId),
    /// Where a joint is, however it is turned. It is only read.
    Origin(JointId),
    /// A joint's own channels, which its parent does not change.
    Local(JointId),
    Dial(DialId),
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
    /// Whether it may read what it writes. It then gets that as the nodes before it leave it.
    pub reads_before_writing: bool,
}

impl Slot {
    pub fn placement(actor: ActorId) -> Self {
        Self { actor, extent: Extent::Placement }
    }

    /// A joint, or with none the actor as a whole.
    pub fn joint(actor: ActorId, joint: Option<JointId>) -> Self {
        Self { actor, extent: joint.map_or(Extent::Placement, Extent::Joint) }
    }

    pub fn of(place: &Place) -> Self {
        Self::joint(place.actor, place.socket.as_ref().map(|socket| socket.joint))
    }

    /// What decides where a place is. Turning a joint does not move the joint itself.
    pub fn position_of(place: &Place) -> Self {
        match &place.socket {
            Some(socket) if socket.local.translation == Vec3::ZERO => {
                Self { actor: place.actor, extent: Extent::Origin(socket.joint) }
            }
            _ => Self::of(place),
        }
    }

    pub fn facing(actor: ActorId) -> Self {
        Self { actor, extent: Extent::Facing }
    }

    /// Whether writing this slot changes another of the same actor, which has this skeleton.
    pub fn moves(self, read: Self, skeleton: &Skeleton) -> bool {
        use Extent::{Dial, Facing, Joint, Local, Origin, Placement, Pose, Subtree};
        match (self.extent, read.extent) {
            (Pose, _) => true,
            (Facing | Dial(_), _) | (Local(_), Local(_)) => self.extent == read.extent,
            (_, Pose | Dial(_)) | (Placement, Local(_)) => false,
            (Placement, _) => true,
            (_, Placement | Facing) => false,
            (Origin(_), _) => false,
            (Joint(top) | Subtree(top), Origin(joint)) => joint != top && skeleton.is_within(joint, top),
            (Local(top), Origin(joint)) => skeleton.is_within(joint, top),
            (Joint(top) | Subtree(top) | Local(top), Joint(joint) | Local(joint)) => skeleton.is_within(joint, top),
            (Joint(top) | Subtree(top) | Local(top), Subtree(root)) => {
                skeleton.is_within(root, top) || skeleton.is_within(top, root)
            }
        }
    }
}

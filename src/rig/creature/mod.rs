//! Animals: the legs, back, neck and tail of a skeleton that is no humanoid.

mod legs;
mod trunk;

use super::JointId;
pub use legs::{find_legs, with_whole_legs};
pub use trunk::facing;

/// The chains of an animal's trunk. Each runs away from the pelvis.
#[derive(Clone, Debug)]
pub struct Creature {
    /// From the joint that carries the hind legs to the one that carries the forelegs. Never empty.
    pub back: Vec<JointId>,
    /// On from there to the head, which is the last.
    pub neck: Vec<JointId>,
    pub tail: Vec<JointId>,
}

impl Creature {
    /// The roles that it has, which are a humanoid's where they can be.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, JointId)> + Clone + use<> {
        let Self { back, neck, tail } = self;
        let roles = [
            ("pelvis", back.first()),
            ("spine", back.get(back.len() / 2).filter(|_| back.len() > 2)),
            ("chest", back.last().filter(|_| back.len() > 1)),
            ("neck", neck.first().filter(|_| neck.len() > 1)),
            ("head", neck.last()),
            ("tail", tail.first()),
        ];
        roles.map(|(role, joint)| joint.map(|&joint| (role, joint))).into_iter().flatten()
    }
}

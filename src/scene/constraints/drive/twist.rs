//! Joints that share out another's twist, so that a forearm or a neck wrings evenly instead of pinching at one end.

use glam::{Quat, Vec3};

use super::Driver;
use crate::base::{Error, Reference, Result, math};
use crate::rig::{JointId, JointSlice, Skeleton, Transform};
use crate::scene::actor::{Actor, ActorSlice};
use crate::scene::graph::{Access, Cue, Extent, Node, NodeContext, Slot, last_tick};
use crate::scene::state::ShotState;

pub struct TwistNode {
    driver: Driver,
    /// The joints that take a share, from the top down, and then the one that has the whole twist.
    joints: Vec<JointId>,
    /// The joint that they all twist against.
    base: Option<JointId>,
    /// The unit vector from the first to the last, in figure space at rest.
    axis: Vec3,
    /// The whole twist at each tick, in degrees, so that it can go past half a turn.
    twists: Vec<f32>,
}

impl TwistNode {
    pub fn new(driver: Driver, shares: &[Reference], by: &Reference, actors: &ActorSlice<Actor>) -> Result<Self> {
        let rig = actors[driver.owner].rig();
        let skeleton = &rig.skeleton;
        let joints = shares.iter().chain([by]).map(|name| name.find(|name| rig.joint(name)));
        let joints: Vec<JointId> = joints.collect::<Result<_>>()?;
        let (first, last) = (joints[0], joints[shares.len()]);
        let base = skeleton.parent(first);
        let at = |joint: JointId| skeleton.position(skeleton.rest(), joint);
        let axis = [Some(first), base].into_iter().flatten().find_map(|top| (at(last) - at(top)).try_normalize());
        let axis = axis.filter(|_| !skeleton.is_within(first, last));
        let axis = axis.ok_or_else(|| Error::new(format!("the joints in twist must lead up to '{}'", by.name)))?;
        Ok(Self { driver, joints, base, axis, twists: Vec::new() })
    }

    /// Degrees by which a joint has turned about the axis since rest, against the base.
    fn twist(&self, skeleton: &Skeleton, locals: &JointSlice<Transform>, joint: JointId) -> f32 {
        let turn = |joint| skeleton.rotation(locals, joint) * skeleton.rotation(skeleton.rest(), joint).conjugate();
        math::twist_angle(self.base.map_or(Quat::IDENTITY, turn).conjugate() * turn(joint), self.axis).to_degrees()
    }
}

impl Node for TwistNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let local = |&joint: &JointId| Slot { actor: self.driver.owner, extent: Extent::Local(joint) };
        let slots: Vec<Slot> = self.joints.iter().map(local).collect();
        self.driver.access(actors, slots.clone(), slots)
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let weight = self.driver.weight(context.time, state);
        let skeleton = &context.inputs.actors[self.driver.owner].rig().skeleton;
        let locals = &mut state.actors[self.driver.owner].pose.joints;
        let last = self.joints[self.joints.len() - 1];
        let whole = self.twist(skeleton, locals, last);
        let whole =
            last_tick(&self.twists, context.time).map_or(whole, |(before, _)| math::nearest_turn(whole, before));
        state.drivers[self.driver.index].input = whole;
        for (index, &joint) in self.joints[..self.joints.len() - 1].iter().enumerate() {
            let share = whole * (index + 1) as f32 / self.joints.len() as f32;
            let more = weight * (share - self.twist(skeleton, locals, joint));
            let own_axis = skeleton.rotation(skeleton.rest(), joint).conjugate() * self.axis;
            let turn = Quat::from_axis_angle(own_axis, more.to_radians());
            locals[joint].rotation = (locals[joint].rotation * turn).normalize();
            // The rest of the chain stays as it is.
            if let Some(child) = skeleton.lineage(last).find(|&below| skeleton.parent(below) == Some(joint)) {
                let Transform { rotation, translation, .. } = &mut locals[child];
                (*rotation, *translation) = (turn.conjugate() * *rotation, turn.conjugate() * *translation);
            }
        }
    }

    fn wants_ticks(&self) -> bool {
        true
    }

    fn record(&mut self, _: Cue, _: &ActorSlice<Actor>, state: &ShotState) {
        self.twists.push(state.drivers[self.driver.index].input);
    }

    fn forget(&mut self) {
        self.twists.clear();
    }
}

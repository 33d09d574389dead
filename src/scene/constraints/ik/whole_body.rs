//! An actor's hips and spine, moved for all its limbs that reach with the whole body. The limbs' own nodes come after.

use super::IkChain;
use crate::base::math;
use crate::rig::{Lean, Reach, WholeBody};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Cue, Node, NodeContext, Slot, last_tick};
use crate::scene::spec::IkKind;
use crate::scene::state::ShotState;

pub struct WholeBodyNode {
    /// Its place in [`ShotState::leans`].
    index: usize,
    actor: ActorId,
    chains: Vec<IkChain>,
    leans: Vec<Option<Lean>>,
}

impl WholeBodyNode {
    /// One for each actor that has such limbs. No lean brings a limb nearer to what the body itself carries.
    pub fn all(chains: &[IkChain]) -> Vec<Self> {
        let reaching: Vec<IkChain> =
            chains.iter().filter(|chain| chain.spec.whole_body && !chain.goal.is_on_own_body()).cloned().collect();
        let node = |(index, chains): (usize, &[IkChain])| Self {
            index,
            actor: chains[0].actor,
            chains: chains.to_vec(),
            leans: Vec::new(),
        };
        reaching.chunk_by(|a, b| a.actor == b.actor).enumerate().map(node).collect()
    }
}

impl Node for WholeBodyNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let rig = actors[self.actor].rig();
        let above = Slot::joint(self.actor, rig.skeleton.parent(rig.trunk));
        Access {
            label: format!("the whole-body IK of '{}'", actors[self.actor].spec.name),
            origin: self.chains[0].spec.origin.clone(),
            reads: self.chains.iter().flat_map(|chain| chain.goal.reads()).chain([above]).collect(),
            writes: vec![Slot::joint(self.actor, Some(rig.trunk))],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let rig = context.inputs.actors[self.actor].rig();
        let Some(roles) = rig.roles.as_ref().filter(|_| !state.actors[self.actor].is_limp) else { return };
        let to_figure = math::safe_inverse(&state.actors[self.actor].to_shot());
        let reaches = self.chains.iter().filter_map(|IkChain { spec, goal, .. }| {
            let weight = spec.weight_at(context.time);
            let (IkKind::TwoBone { limb, .. }, true) = (&spec.kind, weight > 0.0) else { return None };
            Some(Reach { limb, target: to_figure.transform_point3(goal.target(context, state)?), weight })
        });
        let reaches: Vec<Reach> = reaches.collect();
        if !reaches.is_empty() {
            let earlier = last_tick(&self.leans, context.time).and_then(|(lean, age)| Some((lean?, age)));
            let locals = &mut state.actors[self.actor].pose.joints;
            state.leans[self.index] = Some(WholeBody { rig, roles, reaches: &reaches }.solve(locals, earlier));
        }
    }

    fn wants_ticks(&self) -> bool {
        true
    }

    fn record(&mut self, _: Cue, _: &ActorSlice<Actor>, state: &ShotState) {
        self.leans.push(state.leans[self.index]);
    }

    fn forget(&mut self) {
        self.leans.clear();
    }
}

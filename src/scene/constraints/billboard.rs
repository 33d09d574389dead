//! Actors that turn to face the camera, and the things that they hold, which turn with them.

use std::collections::BTreeSet;

use glam::Mat3A;

use super::hold::ease_into_grip;
use crate::base::math;
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Access, Node, NodeContext, NodeKind, Slot};
use crate::scene::holding::Holding;
use crate::scene::state::ShotState;

struct BillboardNode {
    actor: ActorId,
}

/// Keeps a held thing on its socket after its holder has been turned.
struct RegripNode {
    /// The hold's place in [`ShotState::holds`].
    index: usize,
    holding: Holding,
}

pub fn nodes(actors: &ActorSlice<Actor>, holds: &[Holding]) -> Vec<Box<dyn Node>> {
    let billboards = actors.keys().filter(|&actor| actors[actor].spec.billboard);
    let mut turned: BTreeSet<ActorId> = billboards.clone().collect();
    while let Some(hold) = holds.iter().find(|hold| turned.contains(&hold.holder) && !turned.contains(&hold.thing)) {
        turned.insert(hold.thing);
    }
    let mut nodes: Vec<Box<dyn Node>> = Vec::new();
    for (index, holding) in holds.iter().enumerate().filter(|(_, hold)| turned.contains(&hold.holder)) {
        nodes.push(Box::new(RegripNode { index, holding: holding.clone() }));
    }
    nodes.extend(billboards.map(|actor| Box::new(BillboardNode { actor }) as _));
    nodes
}

impl Node for BillboardNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        Access {
            label: format!("'{}' facing the camera", actors[self.actor].spec.name),
            kind: NodeKind::ViewDependent,
            writes: vec![Slot::facing(self.actor)],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let Some(camera) = context.overrides.camera else { return };
        let own = context.inputs.actors[self.actor].spec.placement(context.time).matrix3;
        let posed = &mut state.actors[self.actor];
        // A holder's scale stays, and its rotation does not.
        let inherited_scale = posed.scale() / own.y_axis.length().max(1e-12);
        posed.placement.matrix3 = Mat3A::from_quat(camera) * own * inherited_scale;
    }
}

impl Node for RegripNode {
    fn access(&self, actors: &ActorSlice<Actor>) -> Access {
        let Holding { spec, holder, thing } = &self.holding;
        Access {
            label: format!("'{}' turning with '{}'", spec.thing, actors[*holder].spec.name),
            origin: spec.origin.clone(),
            kind: NodeKind::ViewDependent,
            reads: vec![Slot::facing(*holder)],
            writes: vec![Slot::facing(*thing)],
            ..Access::default()
        }
    }

    fn apply(&self, context: &NodeContext, state: &mut ShotState) {
        let Holding { spec, holder, thing } = &self.holding;
        if !self.holding.is_active(context.time) || state.actors[*thing].is_limp {
            return;
        }
        let socket = state.actors[*holder].socket(context.inputs.actors[*holder].rig(), &spec.socket);
        let turn = socket * math::safe_inverse(&state.holds[self.index].socket);
        let placement = &mut state.actors[*thing].placement;
        *placement = ease_into_grip(*placement, turn * *placement, self.holding.weight(context.time));
    }
}

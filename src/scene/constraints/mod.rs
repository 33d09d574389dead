//! The nodes of a shot's graph, one kind to a file. A new kind implements [`Node`] and joins the list in [`build`].

mod billboard;
mod hold;
mod ik;
mod physics;
mod pose;
mod springs;

use super::actor::ActorState;
use super::graph::{ConstraintGraph, GraphInputs, Node};
use super::holding::Holding;
use super::state::{HoldState, IkState, ShotState};
use crate::base::Result;
use hold::HoldNode;
use ik::{IkChain, IkNode};
use physics::PhysicsNode;
use pose::PoseNode;
use typed_index_collections::ti_vec;

/// A shot's graph, and what its IK chains and holds are about.
pub struct Constraints {
    pub graph: ConstraintGraph,
    /// In the order of [`ShotState::iks`].
    pub iks: Vec<IkChain>,
    /// In the order of [`ShotState::holds`].
    pub holds: Vec<Holding>,
}

pub fn build(inputs: GraphInputs) -> Result<Constraints> {
    let actors = inputs.actors;
    let holds = hold::find_all(actors)?;
    let iks = ik::find_all(actors);

    // Where two nodes write the same slot, the later in this list has the last word.
    let mut nodes: Vec<Box<dyn Node>> = Vec::new();
    for actor in actors.keys() {
        nodes.push(Box::new(PoseNode { actor }));
    }
    if let Some(physics) = PhysicsNode::new(inputs, &holds)? {
        nodes.push(Box::new(physics));
    }
    for (index, chain) in iks.iter().enumerate() {
        nodes.push(Box::new(IkNode::new(index, chain.clone(), actors, &holds)?));
    }
    for (index, holding) in holds.iter().enumerate() {
        nodes.push(Box::new(HoldNode::new(index, holding.clone())));
    }
    nodes.extend(springs::nodes(&nodes, actors, &holds)?);
    nodes.extend(billboard::nodes(actors, &holds));

    let blank = ShotState {
        actors: ti_vec![ActorState::unposed(); actors.len()],
        iks: vec![IkState::default(); iks.len()],
        holds: vec![HoldState::default(); holds.len()],
    };
    Ok(Constraints { graph: ConstraintGraph::new(nodes, blank, inputs)?, iks, holds })
}

//! The nodes of a shot's graph, one kind to a file. A new kind implements [`Node`] and joins the list in [`build`].

mod billboard;
mod drive;
mod hold;
mod ik;
mod physics;
mod pose;
mod springs;

use super::actor::ActorState;
use super::graph::{ConstraintGraph, GraphInputs, Node};
use super::holding::Holding;
use super::state::{DriverState, HoldState, IkState, ShotState};
use crate::base::Result;
use drive::Driver;
use hold::HoldNode;
use ik::{IkChain, IkNode, WholeBodyNode};
use physics::PhysicsNode;
use pose::PoseNode;
use typed_index_collections::ti_vec;

/// A shot's graph, and what its IK chains, holds and drivers are about.
pub struct Constraints {
    pub graph: ConstraintGraph,
    /// In the order of [`ShotState::iks`].
    pub iks: Vec<IkChain>,
    /// In the order of [`ShotState::holds`].
    pub holds: Vec<Holding>,
    /// In the order of [`ShotState::drivers`].
    pub drivers: Vec<Driver>,
}

pub fn build(inputs: GraphInputs) -> Result<Constraints> {
    let actors = inputs.actors;
    let holds = hold::find_all(actors)?;
    let iks = ik::find_all(actors, &holds)?;
    let drivers = drive::find_all(actors)?;
    let whole_bodies = WholeBodyNode::all(&iks);
    let leans = vec![None; whole_bodies.len()];

    // Where two nodes write the same slot, the later in this list has the last word.
    let mut nodes: Vec<Box<dyn Node>> = Vec::new();
    for actor in actors.keys() {
        nodes.push(Box::new(PoseNode { actor }));
    }
    if let Some(physics) = PhysicsNode::new(inputs, &holds)? {
        nodes.push(Box::new(physics));
    }
    nodes.extend(whole_bodies.into_iter().map(|node| Box::new(node) as _));
    for (index, chain) in iks.iter().enumerate() {
        nodes.push(Box::new(IkNode::new(index, chain.clone())));
    }
    for (index, holding) in holds.iter().enumerate() {
        nodes.push(Box::new(HoldNode::new(index, holding.clone())));
    }
    nodes.extend(drive::nodes(&drivers, actors)?);
    nodes.extend(springs::nodes(&nodes, actors, &holds)?);
    nodes.extend(billboard::nodes(actors, &holds));

    let blank = ShotState {
        actors: ti_vec![ActorState::unposed(); actors.len()],
        iks: vec![IkState::default(); iks.len()],
        holds: vec![HoldState::default(); holds.len()],
        drivers: vec![DriverState::default(); drivers.len()],
        leans,
    };
    Ok(Constraints { graph: ConstraintGraph::new(nodes, blank, inputs)?, iks, holds, drivers })
}

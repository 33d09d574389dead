//! The one graph that evaluates a shot. Its nodes are in `constraints`; it knows only what they read and write.

mod access;
mod node;
mod order;
mod ticks;

use glam::Quat;

use super::state::ShotState;
use crate::base::Result;
use crate::rig::Transform;
pub use access::{Access, Extent, NodeKind, Slot};
use node::Replay;
pub use node::{Cue, GraphInputs, Node, NodeContext, Overrides};
pub use order::{Scheduled, schedule};
pub use ticks::{TICK_RATE, last_tick};

pub struct ConstraintGraph {
    nodes: Vec<Box<dyn Node>>,
    order: Vec<Scheduled>,
    /// What an evaluation starts from.
    blank: ShotState,
    /// Lagging nodes run only in the passes before this one. The inputs of the others are still being recorded.
    ready_passes: usize,
}

/// Which steps of the order an evaluation runs.
#[derive(Clone, Copy)]
struct StepRange {
    end: usize,
    /// Lagging nodes from this step on are left out.
    lagging_end: usize,
}

impl ConstraintGraph {
    pub fn new(nodes: Vec<Box<dyn Node>>, blank: ShotState, inputs: GraphInputs) -> Result<Self> {
        let accesses: Vec<Access> = nodes.iter().map(|node| node.access(inputs.actors)).collect();
        let order = schedule(&accesses, inputs.actors)?;
        let mut graph = Self { nodes, order, blank, ready_passes: 0 };
        graph.precompute(inputs);
        Ok(graph)
    }

    /// Everything but what needs the camera.
    pub fn evaluate(&self, inputs: GraphInputs, time: f64, overrides: Overrides) -> ShotState {
        let end = self.first_view_step();
        let lagging_end = if overrides.pose.is_some() { 0 } else { end };
        self.run(inputs, time, overrides, StepRange { end, lagging_end })
    }

    /// The rest of an evaluation, once the camera is known.
    pub fn face_camera(&self, inputs: GraphInputs, time: f64, camera: Quat, state: &mut ShotState) {
        let overrides = Overrides { camera: Some(camera), ..Overrides::default() };
        for step in self.first_view_step()..self.order.len() {
            self.apply(step, inputs, time, overrides, state);
        }
    }

    fn first_view_step(&self) -> usize {
        self.order.partition_point(|step| step.kind != NodeKind::ViewDependent)
    }

    fn run(&self, inputs: GraphInputs, time: f64, overrides: Overrides, steps: StepRange) -> ShotState {
        let mut state = self.blank.clone();
        for (step, scheduled) in self.order[..steps.end].iter().enumerate() {
            let may_lag = step < steps.lagging_end && scheduled.pass < self.ready_passes;
            if scheduled.kind != NodeKind::Lagging || may_lag {
                self.apply(step, inputs, time, overrides, &mut state);
            }
        }
        state
    }

    fn apply(&self, step: usize, inputs: GraphInputs, time: f64, overrides: Overrides, state: &mut ShotState) {
        let replay = &GraphReplay { graph: self, inputs, step };
        self.nodes[self.order[step].node].apply(&NodeContext { inputs, time, overrides, replay }, state);
    }

    /// Records what depends on history, so that afterwards any time can be evaluated by itself.
    ///
    /// A lagging node may look at any time of the passes before it, so those must be recorded to the end first. All
    /// nodes are recorded once with nothing lagging, which is final for the first pass and gives the rigid bodies
    /// a whole shot to collide with. Each later pass is then recorded again, with the lagging nodes before it.
    fn precompute(&mut self, inputs: GraphInputs) {
        self.record(&Vec::from_iter(0..self.nodes.len()), inputs);
        let last_pass = self.order.iter().map(|step| step.pass).max().unwrap_or(0);
        for pass in 1..=last_pass {
            let mut nodes: Vec<usize> =
                self.order.iter().filter(|step| step.pass == pass).map(|step| step.node).collect();
            nodes.sort_unstable();
            for &node in &nodes {
                self.nodes[node].forget();
            }
            self.ready_passes = pass;
            self.record(&nodes, inputs);
        }
        self.ready_passes = usize::MAX;
    }

    /// Plays the shot once in time order, giving some nodes their cues and ticks.
    fn record(&mut self, nodes: &[usize], inputs: GraphInputs) {
        let mut cues = Vec::new();
        for &node in nodes {
            for cue in self.nodes[node].cues() {
                if let Cue::Start(time) | Cue::Stop(time) = cue {
                    cues.push((time, cue, node));
                }
            }
        }
        // A thing is put down before it is picked up at the same time.
        let is_start = |cue: Cue| matches!(cue, Cue::Start(_));
        cues.sort_by(|a, b| a.0.total_cmp(&b.0).then(is_start(a.1).cmp(&is_start(b.1))));

        let ticking: Vec<usize> = nodes.iter().copied().filter(|&node| self.nodes[node].wants_ticks()).collect();
        let mut ticks = 0.0;
        let mut tick_until = |graph: &mut Self, time: f64| {
            while !ticking.is_empty() && ticks < time.min(inputs.duration) * TICK_RATE {
                graph.give(Cue::Tick, ticks / TICK_RATE, &ticking, inputs);
                ticks += 1.0;
            }
        };
        for (time, cue, node) in cues {
            tick_until(self, time);
            self.give(cue, time, &[node], inputs);
        }
        tick_until(self, inputs.duration);
    }

    fn give(&mut self, cue: Cue, time: f64, nodes: &[usize], inputs: GraphInputs) {
        let state = self.evaluate(inputs, time, Overrides::default());
        for &node in nodes {
            self.nodes[node].record(cue, inputs.actors, &state);
        }
    }
}

/// The graph as the node at one step sees it. It never runs a simulation at or after that step, so none waits for itself.
struct GraphReplay<'a> {
    graph: &'a ConstraintGraph,
    inputs: GraphInputs<'a>,
    step: usize,
}

impl Replay for GraphReplay<'_> {
    fn before_lagging(&self, time: f64) -> ShotState {
        let order = &self.graph.order[..=self.step];
        let pass = order[self.step].pass;
        let end = order.partition_point(|step| step.pass < pass || step.kind != NodeKind::Lagging);
        self.graph.run(self.inputs, time, Overrides::default(), StepRange { end, lagging_end: end })
    }

    fn with_bodies(&self, time: f64, bodies: &[Transform]) -> ShotState {
        let overrides = Overrides { bodies: Some(bodies), ..Overrides::default() };
        let steps = StepRange { end: self.graph.first_view_step(), lagging_end: self.step };
        self.graph.run(self.inputs, time, overrides, steps)
    }
}

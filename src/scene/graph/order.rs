//! Finds the order of the nodes from what they read and write.

use rustc_hash::FxHashSet;
use typed_index_collections::ti_vec;

use super::access::{Access, NodeKind, Slot};
use crate::base::{Error, Result};
use crate::scene::actor::{Actor, ActorSlice, PerActor};

/// When a node runs.
#[derive(Clone, Copy)]
pub struct Scheduled {
    pub node: usize,
    /// The most lagging nodes on any path that leads to it.
    pub pass: usize,
    pub kind: NodeKind,
}

/// The nodes in running order: pass by pass, each with its lagging nodes last; then those that need the camera.
pub fn schedule(nodes: &[Access], actors: &ActorSlice<Actor>) -> Result<Vec<Scheduled>> {
    let mut needs = Dependencies::new(nodes, actors);
    needs.sort()?;
    needs.follow_lagging();
    let mut passes = vec![0; nodes.len()];
    let mut order = Vec::new();
    for node in needs.sort()? {
        let after = |&need: &usize| passes[need] + usize::from(nodes[need].kind == NodeKind::Lagging);
        passes[node] = needs.needs[node].iter().map(after).max().unwrap_or(0);
        order.push(Scheduled { node, pass: passes[node], kind: nodes[node].kind });
    }
    order.sort_by_key(|step| match step.kind {
        NodeKind::ViewDependent => (usize::MAX, false),
        kind => (step.pass, kind == NodeKind::Lagging),
    });
    Ok(order)
}

struct Dependencies<'a> {
    nodes: &'a [Access],
    /// For each node, those that must run before it.
    needs: Vec<Vec<usize>>,
    /// For each node, the lagging ones that move what it reads.
    lagging: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum SortProgress {
    NotYet,
    UnderWay,
    Done,
}

impl<'a> Dependencies<'a> {
    fn new(nodes: &'a [Access], actors: &ActorSlice<Actor>) -> Self {
        let mut writers: PerActor<Vec<(usize, Slot)>> = ti_vec![Vec::new(); actors.len()];
        for (node, access) in nodes.iter().enumerate() {
            for &slot in &access.writes {
                writers[slot.actor].push((node, slot));
            }
        }
        let movers = |reads: &[Slot]| {
            let mut movers = Vec::new();
            for &read in reads {
                let skeleton = &actors[read.actor].rig().skeleton;
                let moving = writers[read.actor].iter().filter(|(_, written)| written.moves(read, skeleton));
                movers.extend(moving.map(|(writer, _)| *writer));
            }
            movers
        };
        let is_lagging = |node: &usize| nodes[*node].kind == NodeKind::Lagging;
        let mut found = Self { nodes, needs: Vec::new(), lagging: Vec::new() };
        for (node, access) in nodes.iter().enumerate() {
            let (mut lagging, mut needs): (Vec<_>, Vec<_>) = movers(&access.reads).into_iter().partition(is_lagging);
            lagging.extend(movers(&access.reads_earlier).into_iter().filter(is_lagging));
            if access.reads_before_writing {
                let comes_after = |other: usize| nodes[other].writes.iter().any(|slot| access.writes.contains(slot));
                needs.retain(|&other| other < node || !comes_after(other));
            }
            for slot in &access.writes {
                let earlier = writers[slot.actor].iter().filter(|(other, written)| *other < node && written == slot);
                needs.extend(earlier.map(|(other, _)| *other));
            }
            needs.sort_unstable();
            needs.dedup();
            found.needs.push(needs);
            found.lagging.push(lagging);
        }
        found
    }

    /// Has each node wait for the lagging ones that it reads, unless they lag behind that node itself. An arm that is
    /// springy as a whole is first solved, toward where its target would be with no spring, and then wobbles.
    fn follow_lagging(&mut self) {
        for node in 0..self.nodes.len() {
            for lagging in std::mem::take(&mut self.lagging[node]) {
                if !self.depends(lagging, node) {
                    self.needs[node].push(lagging);
                }
            }
        }
    }

    /// Whether `node` is `other`, or needs it through any path.
    fn depends(&self, node: usize, other: usize) -> bool {
        let mut seen = FxHashSet::default();
        let mut open = vec![node];
        while let Some(next) = open.pop() {
            if next == other {
                return true;
            }
            open.extend(self.needs[next].iter().filter(|&&need| seen.insert(need)));
        }
        false
    }

    /// Depth first, so that nodes keep the order of their list where nothing says otherwise.
    fn sort(&self) -> Result<Vec<usize>> {
        let mut visits = vec![SortProgress::NotYet; self.nodes.len()];
        let mut order = Vec::new();
        for first in 0..self.nodes.len() {
            if visits[first] == SortProgress::Done {
                continue;
            }
            // Each node on the way down, with the needs that are left to visit.
            let mut path = vec![(first, self.needs[first].iter())];
            while let Some((node, needs)) = path.last_mut() {
                visits[*node] = SortProgress::UnderWay;
                let Some(&need) = needs.next() else {
                    visits[*node] = SortProgress::Done;
                    order.push(*node);
                    path.pop();
                    continue;
                };
                match visits[need] {
                    SortProgress::NotYet => path.push((need, self.needs[need].iter())),
                    SortProgress::UnderWay => return Err(self.cycle(path.iter().map(|(node, _)| *node), need)),
                    SortProgress::Done => {}
                }
            }
        }
        Ok(order)
    }

    /// The error for a path that has come round to `again`.
    fn cycle(&self, path: impl Iterator<Item = usize>, again: usize) -> Error {
        let members = path.skip_while(|&node| node != again).chain([again]);
        let labels: Vec<&str> = members.map(|node| self.nodes[node].label.as_str()).collect();
        Error::new(format!("circular dependency: {}", labels.join(" needs "))).at(&self.nodes[again].origin)
    }
}

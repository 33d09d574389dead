//! Decides which of a drawing's groups must be drawn off screen. The rest dissolve, and cost nothing.

use super::tree::LayerTree;
use crate::art::Clipping;
use crate::frame::{BlendMode, Composite};

const NORMAL: Composite = Composite::Over(BlendMode::Normal);

/// Where a layer is drawn.
#[derive(Clone, Copy)]
pub struct LayerPlace {
    pub group: Option<usize>,
    /// Its own, if that needs no group.
    pub opacity: f32,
    /// How many nodes are drawn before it.
    pub rank: usize,
}

/// What masks a group, by nodes of the tree.
#[derive(Clone, Copy)]
pub enum MaskSource {
    /// The mask of one node, which moves as another does.
    Picture {
        of: usize,
        follows: usize,
    },
    Layer(usize),
}

pub struct PlannedGroup {
    pub parent: Option<usize>,
    pub opacity: f32,
    pub composite: Composite,
    pub mask: Option<MaskSource>,
}

pub struct GroupPlan<'a> {
    tree: &'a LayerTree,
    /// Whether two layers are deformed alike.
    move_alike: &'a dyn Fn(usize, usize) -> bool,
    pub groups: Vec<PlannedGroup>,
    /// One for each node that has been placed.
    pub places: Vec<Option<LayerPlace>>,
    /// For each node that gives way, those that take its place.
    substitutes: Vec<Vec<usize>>,
    /// The groups above the present node whose masks are given to each of their layers.
    shared_masks: Vec<usize>,
    placed: usize,
}

impl<'a> GroupPlan<'a> {
    pub fn new(tree: &'a LayerTree, move_alike: &'a dyn Fn(usize, usize) -> bool) -> Self {
        let mut substitutes = vec![Vec::new(); tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate() {
            if let Some(usual) = node.replaces {
                substitutes[usual].push(index);
            }
        }
        let places = vec![None; tree.nodes.len()];
        let mut plan =
            Self { tree, move_alike, groups: Vec::new(), places, substitutes, shared_masks: Vec::new(), placed: 0 };
        // A drawing's layers mix with each other, and never with the shot behind it.
        let root = plan.any_mixes(&tree.top).then(|| plan.add(None, 1.0, NORMAL, None));
        plan.place_all(&tree.top, root);
        plan
    }

    fn add(&mut self, parent: Option<usize>, opacity: f32, composite: Composite, mask: Option<MaskSource>) -> usize {
        self.groups.push(PlannedGroup { parent, opacity, composite, mask });
        self.groups.len() - 1
    }

    fn opacity(&self, node: usize) -> f32 {
        let node = &self.tree.nodes[node];
        node.settings.opacity.unwrap_or(node.file.opacity)
    }

    fn blend(&self, node: usize) -> BlendMode {
        let node = &self.tree.nodes[node];
        node.settings.blend.unwrap_or(node.file.blend)
    }

    fn composite(&self, node: usize) -> Composite {
        let blend = self.blend(node);
        let node = &self.tree.nodes[node];
        let is_clipped = node.base.is_some() || node.file.clipping == Clipping::ToBackdrop;
        if is_clipped { Composite::Atop(blend) } else { Composite::Over(blend) }
    }

    /// Whether the look of any of some layers depends on what is under them, outside their own clipping.
    fn any_mixes(&self, nodes: &[usize]) -> bool {
        nodes.iter().any(|&node| {
            let own = &self.tree.nodes[node];
            let mixes = self.composite(node) != NORMAL || own.file.passes_through && self.any_mixes(&own.children);
            own.base.is_none() && mixes && self.tree.can_show(node)
        })
    }

    fn place_all(&mut self, siblings: &[usize], parent: Option<usize>) {
        let nodes = &self.tree.nodes;
        for run in siblings.chunk_by(|_, &next| nodes[next].base.is_some()) {
            if nodes[run[0]].replaces.is_none() {
                self.place_with_clipped(run[0], parent);
            }
        }
    }

    /// Places a node, the layers that are clipped to it, and its substitutes.
    fn place_with_clipped(&mut self, base: usize, parent: Option<usize>) {
        let tree = self.tree;
        let siblings = tree.nodes[base].parent.map_or(&tree.top, |parent| &tree.nodes[parent].children);
        let later = siblings.iter().copied().skip(siblings.partition_point(|&other| other <= base));
        let clipped = later.take_while(|&other| tree.nodes[other].base == Some(base));
        let clipped: Vec<usize> =
            clipped.filter(|&node| tree.can_show(node) && tree.nodes[node].replaces.is_none()).collect();
        let own = &tree.nodes[base];
        let mixes_with_backdrop =
            own.file.passes_through && self.composite(base) == NORMAL && self.any_mixes(&own.children);
        if clipped.is_empty() || mixes_with_backdrop {
            self.place(base, parent, self.opacity(base), self.composite(base));
            // Such a base cannot be drawn apart, so it masks what is clipped to it instead.
            for node in clipped {
                let blend = Composite::Over(self.blend(node));
                let group = Some(self.add(parent, self.opacity(node), blend, Some(MaskSource::Layer(base))));
                self.place(node, group, 1.0, NORMAL);
                self.place_substitutes(node, group);
            }
        } else {
            let group = Some(self.add(parent, self.opacity(base), self.composite(base), None));
            self.place(base, group, 1.0, NORMAL);
            for node in clipped {
                self.place(node, group, self.opacity(node), self.composite(node));
                self.place_substitutes(node, group);
            }
        }
        self.place_substitutes(base, parent);
    }

    fn place_substitutes(&mut self, usual: usize, parent: Option<usize>) {
        for substitute in std::mem::take(&mut self.substitutes[usual]) {
            self.place_with_clipped(substitute, parent);
        }
    }

    fn place(&mut self, node: usize, mut parent: Option<usize>, mut opacity: f32, mut composite: Composite) {
        let own = &self.tree.nodes[node];
        let mut masks = Vec::from_iter(own.clip.map(MaskSource::Layer));
        let shared_before = self.shared_masks.len();
        if !own.is_group {
            masks.extend(self.shared_masks.iter().map(|&of| MaskSource::Picture { of, follows: node }));
        } else if own.file.mask.is_some() {
            // One mask cannot follow layers that move apart, so then each gets a copy.
            let leaves: Vec<usize> =
                self.tree.leaves(node).into_iter().filter(|&leaf| self.tree.can_show(leaf)).collect();
            match leaves.first() {
                Some(&first) if leaves.iter().all(|&leaf| (self.move_alike)(first, leaf)) => {
                    masks.push(MaskSource::Picture { of: node, follows: first });
                }
                _ => self.shared_masks.push(node),
            }
        }

        let mixes_inside = self.any_mixes(&own.children);
        let passes_through = own.file.passes_through && composite == NORMAL && mixes_inside;
        let needs_group = composite != NORMAL || own.is_group && (opacity < 1.0 || mixes_inside && !passes_through);
        if passes_through {
            composite = Composite::PassThrough;
        }
        // A group has one mask, so any more go on plain groups inside it.
        let mut masks = masks.into_iter();
        let first_mask = masks.next();
        if needs_group || first_mask.is_some() {
            parent = Some(self.add(parent, std::mem::replace(&mut opacity, 1.0), composite, first_mask));
        }
        for mask in masks {
            parent = Some(self.add(parent, 1.0, if passes_through { composite } else { NORMAL }, Some(mask)));
        }
        self.places[node] = Some(LayerPlace { group: parent, opacity, rank: self.placed });
        self.placed += 1;
        self.place_all(&own.children, parent);
        self.shared_masks.truncate(shared_before);
    }
}

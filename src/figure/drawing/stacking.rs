//! Makes the parts of a tree of layers, and the stack that says how they are drawn.

use glam::Vec4;

use super::cutter::{Cutout, Cutter, move_alike};
use super::groups::{GroupPlan, MaskSource, PlannedGroup};
use super::stack::{LayerStack, StackedGroup, StackedLayer, StackedMask};
use super::tree::LayerTree;
use crate::art::{GroupMask, Raster};
use crate::base::{Color, Error, Result};
use crate::curve::Curve;
use crate::frame::Composite;
use crate::mesh::Part;
use crate::rig::DialId;

/// The dial that numbers an animated drawing's frame, from 0.
const FRAME_DIAL: &str = "frame";

struct LayerPart {
    node: usize,
    part: Part,
    layer: StackedLayer,
}

/// The parts are in the order in which they are first drawn.
pub fn stack_layers(cutter: &mut Cutter, is_animated: bool) -> Result<(Vec<Part>, LayerStack)> {
    let tree = cutter.tree;
    let armature = &cutter.armature;
    let GroupPlan { groups, places, .. } = GroupPlan::new(tree, &|a, b| move_alike(tree, armature, [a, b]));
    let swaps = Swaps::new(cutter);

    let mut built = Vec::new();
    for (node, own) in tree.nodes.iter().enumerate().filter(|(node, _)| tree.can_show(*node)) {
        let Some(place) = places[node] else { continue };
        for cel in &own.pictures {
            for Cutout { part, far_half_of } in cutter.cut(&cel.raster, node, color(tree, node, place.opacity))? {
                let mut frames = cel.frames.clone();
                frames.sort_unstable();
                let layer = StackedLayer {
                    path: own.path.clone(),
                    alias: tree.lineage(node).find_map(|above| tree.nodes[above].alias.clone()),
                    group: place.group,
                    order: order(tree, node),
                    rank: place.rank,
                    base: None,
                    far_half_of: far_half_of
                        .filter(|_| tree.inherited(node, |settings| settings.order.as_ref()).is_none()),
                    is_clipped: tree.is_clipped(node),
                    hidden_by: swaps.hiding(tree, node),
                    called_by: swaps.calling(tree, node),
                    frames,
                };
                built.push(LayerPart { node, part, layer });
            }
        }
    }
    built.sort_by(|a, b| a.layer.order.at(0.0).total_cmp(&b.layer.order.at(0.0)).then(a.layer.rank.cmp(&b.layer.rank)));

    let mut parts_of = vec![Vec::new(); tree.nodes.len()];
    for (index, built) in built.iter().enumerate() {
        tree.lineage(built.node).for_each(|above| parts_of[above].push(index));
    }
    for built in &mut built {
        let base = tree.lineage(built.node).find_map(|above| tree.nodes[above].base);
        built.layer.base = base.and_then(|base| parts_of[base].last().copied());
    }
    let groups = groups.iter().map(|group| stacked_group(group, cutter, &parts_of)).collect::<Result<_>>()?;
    let frame_dial = is_animated.then(|| cutter.dial(FRAME_DIAL));
    let (parts, layers) = built.into_iter().map(|built| (built.part, built.layer)).unzip();
    Ok((parts, LayerStack { layers, groups, swaps: swaps.dials, frame_dial }))
}

/// A layer's tint, times those of its groups and of what it stands in for.
fn color(tree: &LayerTree, node: usize, opacity: f32) -> Color {
    let next = |&node: &usize| tree.nodes[node].replaces.or(tree.nodes[node].parent);
    let tinters = std::iter::successors(Some(node), next).take(tree.nodes.len());
    let tints = tinters.filter_map(|node| tree.nodes[node].settings.tint);
    Color(tints.fold(Vec4::ONE.with_w(opacity), |color, tint| color * tint.0))
}

/// By default a layer has its own number, and a substitute that of what it stands in for.
fn order(tree: &LayerTree, node: usize) -> Curve<f32> {
    let numbered = tree.leaders(node).filter_map(|leader| tree.nodes[leader].replaces).last().unwrap_or(node);
    // A clipped layer would have nothing to show on, away from its base.
    let base = tree.lineage(node).find_map(|above| tree.nodes[above].base);
    let given = tree.inherited(base.unwrap_or(node), |settings| settings.order.clone());
    given.unwrap_or_else(|| Curve::constant(tree.nodes[numbered].number as f32))
}

/// `parts_of` has the parts in each node.
fn stacked_group(group: &PlannedGroup, cutter: &mut Cutter, parts_of: &[Vec<usize>]) -> Result<StackedGroup> {
    let tree = cutter.tree;
    let mut picture = |raster: &Raster, follows: usize, composite: Composite| {
        let cutouts = cutter.cut(raster, follows, Color::WHITE)?;
        Ok::<_, Error>(StackedMask::Picture(cutouts.into_iter().map(|cutout| cutout.part).collect(), composite))
    };
    let mask = match group.mask {
        None => None,
        Some(MaskSource::Layer(node)) => Some(StackedMask::Parts(parts_of[node].clone())),
        Some(MaskSource::Picture { of, follows }) => Some(match &tree.nodes[of].file.mask {
            Some(GroupMask::Reveal(Some(raster))) => picture(raster, follows, Composite::Reveal)?,
            Some(GroupMask::Conceal(raster)) => picture(raster, follows, Composite::Conceal)?,
            _ => StackedMask::Parts(Vec::new()),
        }),
    };
    Ok(StackedGroup { parent: group.parent, opacity: group.opacity, composite: group.composite, mask })
}

/// The tree's swaps, numbered.
struct Swaps {
    dials: Vec<Vec<DialId>>,
    /// For each node, its swap if it gives way.
    of_nodes: Vec<Option<usize>>,
    /// For each node, the swaps and dials that call it up.
    calls: Vec<Vec<(usize, DialId)>>,
}

impl Swaps {
    fn new(cutter: &mut Cutter) -> Self {
        let tree = cutter.tree;
        let count = tree.nodes.len();
        let mut swaps = Self { dials: Vec::new(), of_nodes: vec![None; count], calls: vec![Vec::new(); count] };
        for (node, own) in
            tree.nodes.iter().enumerate().filter(|(node, own)| !own.swaps.is_empty() && tree.can_show(*node))
        {
            let swap = swaps.dials.len();
            let dials: Vec<DialId> = own.swaps.iter().map(|(dial, _)| cutter.dial(dial)).collect();
            for (&dial, &(_, substitute)) in dials.iter().zip(&own.swaps) {
                if let Some(substitute) = substitute {
                    swaps.calls[substitute].push((swap, dial));
                }
            }
            swaps.dials.push(dials);
            swaps.of_nodes[node] = Some(swap);
        }
        swaps
    }

    /// Its own swap and its groups'. A substitute also goes with the groups of what it stands in for.
    fn hiding(&self, tree: &LayerTree, node: usize) -> Vec<usize> {
        let replaced = tree.lineage(node).filter_map(|above| tree.nodes[above].replaces);
        let groups_of_replaced = replaced.flat_map(|usual| tree.lineage(usual).skip(1));
        let callers = self.calling(tree, node).concat();
        let swaps = tree.lineage(node).chain(groups_of_replaced).filter_map(|above| self.of_nodes[above]);
        swaps.filter(|&swap| callers.iter().all(|&(caller, _)| caller != swap)).collect()
    }

    fn calling(&self, tree: &LayerTree, node: usize) -> Vec<Vec<(usize, DialId)>> {
        let substitutes = tree.lineage(node).filter(|&above| tree.nodes[above].replaces.is_some());
        substitutes.map(|substitute| self.calls[substitute].clone()).collect()
    }
}

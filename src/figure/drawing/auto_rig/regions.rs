//! Which part of the body each layer is, and where that is drawn.

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::names::{BodyPart, LayerName};
use crate::art::Cel;
use crate::figure::drawing::tree::{LayerNode, LayerTree};

/// About how many points stand for a whole canvas.
const POINTS: f32 = 40_000.0;
/// A layer with no telling name belongs to a part that lies under this share of it.
const LEAST_OVERLAP: f32 = 0.4;

/// A set of points on an even grid, which stands for an area.
#[derive(Clone, Default)]
pub struct Region(pub Vec<Vec2>);

pub struct Regions {
    /// One for each node of the tree; nothing for a group that says nothing.
    pub parts: Vec<Option<BodyPart>>,
    /// One for each node; empty for a group.
    pub of_layers: Vec<Region>,
    /// Whether each node is a layer that gives its part its shape, as shading and hidden layers do not.
    shapes: Vec<bool>,
    /// Of the grid.
    pub spacing: f32,
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn low(&self) -> Vec2 {
        self.0.iter().copied().reduce(Vec2::min).unwrap_or_default()
    }

    pub fn high(&self) -> Vec2 {
        self.0.iter().copied().reduce(Vec2::max).unwrap_or_default()
    }

    pub fn size(&self) -> Vec2 {
        self.high() - self.low()
    }

    /// The middle of its bounds.
    pub fn middle(&self) -> Vec2 {
        self.low().midpoint(self.high())
    }

    pub fn centroid(&self) -> Vec2 {
        self.0.iter().sum::<Vec2>() / self.0.len().max(1) as f32
    }

    pub fn filter(&self, keeps: impl Fn(Vec2) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|&point| keeps(point)).collect())
    }

    /// The point at which a measure is least.
    pub fn least(&self, measure: impl Fn(Vec2) -> f32) -> Vec2 {
        self.0.iter().copied().min_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
    }

    /// The centroid of the points at which a measure is within `margin` of its least.
    pub fn around_least(&self, margin: f32, measure: impl Fn(Vec2) -> f32) -> Vec2 {
        let least = measure(self.least(&measure));
        self.filter(|point| measure(point) <= least + margin).centroid()
    }

    /// What is to the right of an x, which is a figure's own left; and what is to the left.
    pub fn halves(&self, x: f32) -> [Self; 2] {
        [self.filter(|point| point.x >= x), self.filter(|point| point.x < x)]
    }
}

impl Regions {
    /// Nothing if no layer that shows is on a head.
    pub fn new(tree: &LayerTree) -> Option<Self> {
        let nodes = 0..tree.nodes.len();
        let corners = tree.nodes.iter().flat_map(|node| &node.pictures).flat_map(|cel| cel.raster.drawn);
        let spacing = (Region(corners.collect()).size().element_product() / POINTS).sqrt();

        let mut regions = Self {
            parts: nodes.clone().map(|node| named_part(tree, node)).collect(),
            of_layers: tree.nodes.par_iter().map(|node| sample(node, spacing)).collect(),
            shapes: nodes
                .map(|node| tree.shows_at_rest(node) && !tree.is_clipped(node) && tree.is_unblended(node))
                .collect(),
            spacing,
        };
        if regions.of(BodyPart::is_on_head).is_empty() {
            return None;
        }
        // A lone picture is named after its file, and so is at most a head.
        if tree.nodes.len() == 1 {
            regions.parts[0] = Some(BodyPart::Head);
        }
        regions.place_unnamed(tree);
        Some(regions)
    }

    /// The layers that give some parts their shape.
    pub fn layers_of(&self, is_wanted: impl Fn(BodyPart) -> bool) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(move |&node| self.shapes[node] && self.parts[node].is_some_and(&is_wanted))
    }

    /// Where some parts are drawn.
    pub fn of(&self, is_wanted: impl Fn(BodyPart) -> bool) -> Region {
        Region(self.layers_of(is_wanted).flat_map(|node| &self.of_layers[node].0).copied().collect())
    }

    /// Where a layer or a group is drawn.
    pub fn of_node(&self, tree: &LayerTree, node: usize) -> Region {
        Region(tree.leaves(node).iter().flat_map(|&leaf| &self.of_layers[leaf].0).copied().collect())
    }

    /// The head without its hair and hat, or else all that is on it.
    pub fn skull(&self) -> Region {
        let has_head = self.layers_of(|part| part == BodyPart::Head).any(|node| !self.of_layers[node].is_empty());
        self.of(|part| part.is_on_head() && !(has_head && matches!(part, BodyPart::Hair | BodyPart::Headwear)))
    }

    /// Gives each layer with no telling name the part that it lies on. It then gives that part no shape.
    fn place_unnamed(&mut self, tree: &LayerTree) {
        let cell = |point: &Vec2| (point / self.spacing).floor().as_ivec2();
        let mut painted: FxHashMap<IVec2, BodyPart> = FxHashMap::default();
        for (node, part) in self.parts.iter().enumerate().filter(|(node, _)| self.shapes[*node]) {
            // Features are too small to own what lies across them.
            let owner = match part {
                None | Some(BodyPart::Scenery) => continue,
                Some(part) if part.is_on_head() => BodyPart::Headwear,
                Some(part) => *part,
            };
            painted.extend(self.of_layers[node].0.iter().map(|point| (cell(point), owner)));
        }
        let figure = self.of(|part| part != BodyPart::Scenery);
        let (bottom, size) = (figure.high().y, figure.size());
        let backmost = (0..self.parts.len())
            .find(|&node| self.shapes[node] && self.parts[node].is_some_and(|part| part != BodyPart::Scenery));
        let unnamed: Vec<usize> =
            (0..self.parts.len()).filter(|&node| self.parts[node].is_none() && !tree.nodes[node].is_group).collect();
        for node in unnamed {
            let own = &self.of_layers[node];
            let mut under: Vec<BodyPart> =
                own.0.iter().filter_map(|point| painted.get(&cell(point))).copied().collect();
            under.sort_unstable();
            let commonest = under.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0]);
            let overlap = under.len() as f32 / own.0.len().max(1) as f32;
            // A backdrop or a cast shadow is behind everything, and larger than the figure or under its feet.
            let is_behind = Some(node) < backmost;
            let is_underfoot = own.centroid().y > bottom - 0.1 * size.y;
            let is_scenery = is_behind && (is_underfoot || own.size().cmpge(size).all());
            self.parts[node] = Some(match commonest {
                _ if is_scenery => BodyPart::Scenery,
                Some(part) if overlap >= LEAST_OVERLAP || part.is_on_head() => part,
                _ => {
                    let center = cell(&own.centroid());
                    let nearest =
                        painted.iter().min_by_key(|(cell, _)| (cell.distance_squared(center), cell.to_array()));
                    nearest.map_or(BodyPart::Torso, |(_, part)| *part)
                }
            });
            self.shapes[node] = false;
        }
    }
}

/// A layer's own name counts before its group's, but a highlight in "eyes" is an eye, as is a layer clipped to one.
fn named_part(tree: &LayerTree, node: usize) -> Option<BodyPart> {
    let mut named = tree.leaders(node).filter_map(|leader| LayerName::read(&tree.nodes[leader].name).part);
    match (named.next()?, named.next()) {
        // The "body" of a lock of hair is no torso, and the "background" of an eye no scenery.
        (BodyPart::Torso | BodyPart::Scenery, Some(outer)) if outer.is_on_head() => Some(outer),
        (own, _) => Some(own),
    }
}

/// The points of a grid at which a layer's first picture is mostly opaque, or else its middle.
fn sample(node: &LayerNode, spacing: f32) -> Region {
    let Some(Cel { raster, .. }) = node.pictures.first() else { return Region::default() };
    let [low, high] = raster.drawn.map(|corner| (corner / spacing).floor().as_ivec2());
    let cells =
        (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (IVec2::new(x, y).as_vec2() + 0.5) * spacing));
    let points: Vec<Vec2> = cells.filter(|&point| raster.color_at(point)[3] >= 128).collect();
    Region(if points.is_empty() { vec![raster.drawn[0].midpoint(raster.drawn[1])] } else { points })
}

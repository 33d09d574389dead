//! A drawing's layers and groups in one list, each with its path and its settings.

use glam::Vec2;

use super::spec::{LayerSettings, LayerSpec};
use crate::art::{ArtLayer, Artwork, Cel, Clipping, GroupMask, LayerContent};
use crate::base::{Error, Notes, Reference, Result, names};
use crate::frame::BlendMode;

pub struct LayerTree {
    /// Each group comes before its layers, which are from the back to the front.
    pub nodes: Vec<LayerNode>,
    pub top: Vec<usize>,
    prefers_layers: bool,
}

pub struct LayerNode {
    pub name: String,
    pub alias: Option<String>,
    /// The names of its groups and its own, joined by slashes.
    pub path: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_group: bool,
    /// A still layer has one, with no frames.
    pub pictures: Vec<Cel>,
    /// The layer that it is clipped to in Photoshop's way.
    pub base: Option<usize>,
    /// Its default `order`.
    pub number: usize,
    pub file: FileSettings,
    pub settings: LayerSettings,
    pub clip: Option<usize>,
    /// Each dial that hides it, with the node that then shows, if any.
    pub swaps: Vec<(String, Option<usize>)>,
    /// The node that it is a substitute for; the frontmost, of several.
    pub replaces: Option<usize>,
}

/// What the file says of a layer.
pub struct FileSettings {
    pub visible: bool,
    pub opacity: f32,
    pub blend: BlendMode,
    pub clipping: Clipping,
    pub passes_through: bool,
    pub mask: Option<GroupMask>,
}

impl LayerTree {
    pub fn new(artwork: &Artwork) -> Self {
        let mut tree = Self { nodes: Vec::new(), top: Vec::new(), prefers_layers: artwork.conventions.prefers_layers };
        tree.top = tree.add_all(&artwork.layers, None);
        // Empty layers are not counted.
        let mut drawn = 0;
        for node in 0..tree.nodes.len() {
            let by_top_level = artwork.conventions.numbers_top_level;
            tree.nodes[node].number = match tree.nodes[node].parent {
                Some(parent) if by_top_level => tree.nodes[parent].number,
                _ => drawn + 1,
            };
            let counts = if by_top_level {
                tree.nodes[node].parent.is_none() && !tree.leaves(node).is_empty()
            } else {
                !tree.nodes[node].pictures.is_empty()
            };
            drawn += usize::from(counts);
        }
        tree
    }

    fn add_all(&mut self, layers: &[ArtLayer], parent: Option<usize>) -> Vec<usize> {
        let mut base = None;
        let mut added = Vec::new();
        for layer in layers {
            let node = self.add(layer, parent);
            if layer.clipping == Clipping::ToBase && base.is_some() {
                self.nodes[node].base = base;
            } else {
                base = Some(node);
            }
            added.push(node);
        }
        added
    }

    pub fn add(&mut self, layer: &ArtLayer, parent: Option<usize>) -> usize {
        let (pictures, group) = match &layer.content {
            LayerContent::Picture(raster) => {
                (raster.iter().map(|raster| Cel { raster: raster.clone(), frames: Vec::new() }).collect(), None)
            }
            LayerContent::Cels(cels) => (cels.clone(), None),
            LayerContent::Group(group) => (Vec::new(), Some(group)),
        };
        let node = self.nodes.len();
        self.nodes.push(LayerNode {
            name: layer.name.clone(),
            alias: layer.alias.clone(),
            path: parent.map_or(layer.name.clone(), |parent| format!("{}/{}", self.nodes[parent].path, layer.name)),
            parent,
            children: Vec::new(),
            is_group: group.is_some(),
            pictures,
            base: None,
            number: 0,
            file: FileSettings {
                visible: layer.visible,
                opacity: layer.opacity,
                blend: layer.blend,
                clipping: layer.clipping,
                passes_through: group.is_some_and(|group| group.passes_through),
                mask: group.and_then(|group| group.mask.clone()),
            },
            settings: LayerSettings::default(),
            clip: None,
            swaps: Vec::new(),
            replaces: None,
        });
        if let Some(group) = group {
            self.nodes[node].children = self.add_all(&group.layers, Some(node));
        }
        node
    }

    /// A node by its whole path, or by the end of that. Of several that fit, the backmost layer is taken, with a note.
    pub fn find(&self, name: &Reference, notes: &Notes) -> Result<usize> {
        let wanted = name.name.as_str();
        let fitting =
            |fits: &dyn Fn(&LayerNode) -> bool| (0..self.nodes.len()).filter(|&node| fits(&self.nodes[node])).collect();
        let searches: [Vec<usize>; 3] = [
            fitting(&|node| self.prefers_layers && !node.is_group && node.name == wanted),
            fitting(&|node| {
                node.path == wanted
                    || Some(&*node.path) == wanted.strip_prefix('/')
                    || node.alias.as_deref() == Some(wanted)
            }),
            fitting(&|node| path_tails(&node.path).any(|tail| tail == wanted)),
        ];
        let found = searches.into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        let Some(&first) = found.iter().find(|&&node| !self.nodes[node].is_group).or(found.first()) else {
            let valid = self.nodes.iter().map(|node| if name.name.contains('/') { &node.path } else { &node.name });
            return Err(names::unknown("layer", &name.name, valid.map(String::as_str)).at(&name.origin));
        };
        if let Some(&other) = found.iter().find(|&&other| other != first) {
            let [first, other] = [first, other].map(|node| &self.nodes[node].path);
            let advice =
                if first == other { "rename one of them".to_owned() } else { format!("write \"{other}\" for another") };
            notes.add(format_args!("several layers are named '{}', and '{first}' is taken; {advice}", name.name));
        }
        Ok(first)
    }

    /// Takes in what a script says.
    pub fn apply(&mut self, spec: &LayerSpec, notes: &Notes) -> Result<()> {
        let node = self.find(&spec.layer, notes)?;
        self.nodes[node].settings = spec.settings.clone();
        self.nodes[node].clip = spec.clip.as_ref().map(|clip| self.find(clip, notes)).transpose()?;
        for (dial, other) in &spec.swaps {
            let substitute = other.as_ref().map(|other| self.find(other, notes)).transpose()?;
            if substitute.is_some_and(|substitute| self.lineage(node).any(|above| above == substitute)) {
                return Err(
                    Error::new("a layer cannot give way to itself, or to a group that it is in").at(&spec.layer.origin)
                );
            }
            self.add_swap(node, dial, substitute);
        }
        if let Some(offset) = spec.at {
            self.shift(node, offset);
        }
        Ok(())
    }

    fn shift(&mut self, node: usize, offset: Vec2) {
        let own = &mut self.nodes[node];
        own.pictures.iter_mut().for_each(|cel| cel.raster.shift(offset));
        if let Some(GroupMask::Reveal(Some(mask)) | GroupMask::Conceal(mask)) = &mut own.file.mask {
            mask.shift(offset);
        }
        for child in own.children.clone() {
            self.shift(child, offset);
        }
    }

    /// A substitute cannot in turn give way to what it stands in for: that shows anyway once its dial falls.
    pub fn add_swap(&mut self, node: usize, dial: &str, substitute: Option<usize>) {
        if self.leaders(node).any(|leader| Some(leader) == substitute) {
            return;
        }
        self.nodes[node].swaps.push((dial.to_owned(), substitute));
        let Some(substitute) = substitute else { return };
        // It takes the place of a layer that is neither clipped nor blended, if there is one.
        let rank = |node: usize| (!self.is_clipped(node), self.is_unblended(node), node);
        if self.nodes[substitute].replaces.is_none_or(|other| rank(node) > rank(other)) {
            self.nodes[substitute].replaces = Some(node);
        }
    }

    pub fn is_unblended(&self, node: usize) -> bool {
        self.lineage(node).all(|above| self.nodes[above].file.blend == BlendMode::Normal)
    }

    /// Whether a node is clipped to one layer or stands in for one, and so moves as that does.
    pub fn follows_a_layer(&self, node: usize) -> bool {
        let mut followed = self.lineage(node).filter_map(|above| self.nodes[above].replaces.or(self.nodes[above].base));
        followed.any(|leader| !self.nodes[leader].is_group)
    }

    /// A node, and then each group that it is in.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// A node, and then all that it takes settings from: what it stands in for, what it is clipped to, or its group.
    pub fn leaders(&self, node: usize) -> impl Iterator<Item = usize> {
        let next = |&node: &usize| {
            let node: &LayerNode = &self.nodes[node];
            node.replaces.or(node.base).or(node.parent)
        };
        std::iter::successors(Some(node), next).take(self.nodes.len())
    }

    /// The nearest setting among a node's leaders.
    pub fn inherited<'a, T>(&'a self, node: usize, setting: impl Fn(&'a LayerSettings) -> Option<T>) -> Option<T> {
        self.leaders(node).find_map(|leader| setting(&self.nodes[leader].settings))
    }

    /// The layers with pictures in a group, or a layer itself if it has any.
    pub fn leaves(&self, node: usize) -> Vec<usize> {
        let below = self.nodes[node].children.iter().flat_map(|&child| self.leaves(child));
        below.chain((!self.nodes[node].pictures.is_empty()).then_some(node)).collect()
    }

    /// Whether a node can ever show. A layer that is hidden in the file does if a script names it.
    pub fn can_show(&self, node: usize) -> bool {
        if self.leaders(node).any(|leader| self.nodes[leader].settings.visible == Some(false)) {
            return false;
        }
        for leader in self.leaders(node).map(|leader| &self.nodes[leader]).filter(|leader| leader.replaces.is_none()) {
            if leader.settings.visible == Some(true) {
                return true;
            } else if !leader.file.visible {
                return false;
            }
        }
        true
    }

    /// Whether a node shows while no dial is raised.
    pub fn shows_at_rest(&self, node: usize) -> bool {
        self.can_show(node) && self.lineage(node).all(|above| self.nodes[above].replaces.is_none())
    }

    /// Whether a node shows only on others, and so adds nothing to the figure's outline.
    pub fn is_clipped(&self, node: usize) -> bool {
        let mut lineage = self.lineage(node).map(|above| &self.nodes[above]);
        lineage.any(|above| above.base.is_some() || above.clip.is_some() || above.file.clipping == Clipping::ToBackdrop)
    }
}

/// A path, and each shorter one that it ends with.
pub fn path_tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

//! Divides the renderer's tree into layers, each of which can be drawn by itself.

use resvg::usvg::{self, Group, Node, Transform};

use super::outline::{self, ROOT, is_mark, mark_of};
use crate::art::{ArtLayer, LayerContent};
use crate::frame::BlendMode;

/// A node, and the transform from the space of its parent to the file's pixels.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub node: &'a Node,
    pub transform: Transform,
}

pub struct Plan<'a> {
    /// All but its content. One with no name is given a number once it is drawn.
    pub layer: ArtLayer,
    /// See [`outline::Layer`].
    pub is_counted: bool,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// Drawn together, as one picture.
    Nodes(Vec<Placed<'a>>),
    Group {
        layers: Vec<Plan<'a>>,
        /// The group whose opacity, clip path and mask apply, and the transform of what is in it.
        isolated: Option<(&'a Group, Transform)>,
    },
}

impl<'a> Plan<'a> {
    fn unnamed(content: Content<'a>) -> Self {
        Self { layer: ArtLayer::new("", LayerContent::Picture(None)), is_counted: true, content }
    }

    /// How many layers it is, with those inside it.
    pub fn count(&self) -> usize {
        match &self.content {
            Content::Nodes(_) => 1,
            Content::Group { layers, .. } => 1 + layers.iter().map(Self::count).sum::<usize>(),
        }
    }

    /// Whether any node that it draws passes a test.
    pub fn any(&self, test: fn(&Node) -> bool) -> bool {
        match &self.content {
            Content::Nodes(nodes) => nodes.iter().any(|placed| test(placed.node)),
            Content::Group { layers, .. } => layers.iter().any(|layer| layer.any(test)),
        }
    }
}

fn children(group: &Group, transform: Transform) -> impl Iterator<Item = Placed<'_>> {
    group.children().iter().filter(|node| !is_mark(node)).map(move |node| Placed { node, transform })
}

fn as_group(node: &Node) -> Option<&Group> {
    if let Node::Group(group) = node { Some(group) } else { None }
}

fn groups(group: &Group) -> impl Iterator<Item = &Group> {
    group.children().iter().filter_map(as_group)
}

fn holds_layers(group: &Group) -> bool {
    groups(group).any(|inner| mark_of(inner).is_some() || holds_layers(inner))
}

/// Whether something in it blends with what is under it.
fn lets_blending_out(group: &Group) -> bool {
    !group.should_isolate()
        && groups(group).any(|inner| inner.blend_mode() != usvg::BlendMode::Normal || lets_blending_out(inner))
}

pub struct Planner<'a> {
    pub outline: &'a [outline::Layer],
    /// Whether anything below the top level can be a layer.
    pub is_deep: bool,
}

impl Planner<'_> {
    /// The layers at the top of a file: each named group, and each run of other things.
    pub fn top<'a>(&self, tree: &'a usvg::Tree) -> Vec<Plan<'a>> {
        // The renderer wraps the file in groups for its `viewBox` and its own style.
        let mut top = tree.root();
        let mut transform = Transform::identity();
        let mut isolated = None;
        while mark_of(top) != Some(ROOT)
            && let [Node::Group(inner)] = top.children()
            && inner.filters().is_empty()
        {
            top = inner;
            transform = transform.pre_concat(inner.transform());
            if top.opacity().get() < 1.0 || top.clip_path().is_some() || top.mask().is_some() {
                isolated = Some((top, transform));
            }
        }
        let is_named = |placed: &Placed| as_group(placed.node).and_then(|group| self.named(group)).is_some();
        let nodes: Vec<_> = children(top, transform).collect();
        let layer = |run: &[Placed<'a>]| match self.divide(run.iter().copied()) {
            layers if layers.len() == 1 && (is_named(&run[0]) || layers[0].layer.name.is_empty()) => layers,
            layers => vec![Plan::unnamed(Content::Group { layers, isolated: None })],
        };
        let layers = nodes.chunk_by(|a, b| !is_named(a) && !is_named(b)).flat_map(layer).collect();
        let Some((group, _)) = isolated else { return layers };
        let mut whole = Plan::unnamed(Content::Group { layers, isolated });
        whole.layer.name = "svg".to_owned();
        whole.layer.opacity = group.opacity().get();
        vec![whole]
    }

    fn named(&self, group: &Group) -> Option<&outline::Layer> {
        self.outline.get(mark_of(group)?)
    }

    fn must_split(&self, group: &Group) -> bool {
        self.is_deep && group.filters().is_empty() && (holds_layers(group) || lets_blending_out(group))
    }

    fn divide<'a>(&self, nodes: impl Iterator<Item = Placed<'a>>) -> Vec<Plan<'a>> {
        let mut layers = Vec::new();
        let mut run = Vec::new();
        nodes.for_each(|placed| self.add(placed, &mut layers, &mut run));
        end_run(&mut layers, &mut run);
        layers
    }

    /// `run` is the nodes since the last layer, which are drawn as one.
    fn add<'a>(&self, placed: Placed<'a>, layers: &mut Vec<Plan<'a>>, run: &mut Vec<Placed<'a>>) {
        let Some(group) = as_group(placed.node) else { return run.push(placed) };
        let named = self.named(group);
        let must_split = self.must_split(group);
        let transform = placed.transform.pre_concat(group.transform());
        let blends = self.is_deep && group.blend_mode() != usvg::BlendMode::Normal;
        if named.is_none() && !must_split && !blends {
            return run.push(placed);
        }
        if named.is_none() && !group.should_isolate() {
            return children(group, transform).for_each(|inner| self.add(inner, layers, run));
        }
        end_run(layers, run);
        let mut plan = Plan::unnamed(Content::Nodes(vec![placed]));
        if must_split {
            let isolated = group.should_isolate().then_some((group, transform));
            plan.content = Content::Group { layers: self.divide(children(group, transform)), isolated };
            plan.layer.opacity = group.opacity().get();
        }
        plan.layer.blend = blend_mode(group.blend_mode());
        if let Some(named) = named {
            plan.layer.name = named.name.clone();
            plan.layer.visible = named.visible;
            plan.is_counted = named.is_counted;
        }
        layers.push(plan);
    }
}

fn end_run<'a>(layers: &mut Vec<Plan<'a>>, run: &mut Vec<Placed<'a>>) {
    if !run.is_empty() {
        layers.push(Plan::unnamed(Content::Nodes(std::mem::take(run))));
    }
}

fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    match mode {
        usvg::BlendMode::Normal => BlendMode::Normal,
        usvg::BlendMode::Multiply => BlendMode::Multiply,
        usvg::BlendMode::Screen => BlendMode::Screen,
        usvg::BlendMode::Overlay => BlendMode::Overlay,
        usvg::BlendMode::Darken => BlendMode::Darken,
        usvg::BlendMode::Lighten => BlendMode::Lighten,
        usvg::BlendMode::ColorDodge => BlendMode::ColorDodge,
        usvg::BlendMode::ColorBurn => BlendMode::ColorBurn,
        usvg::BlendMode::HardLight => BlendMode::HardLight,
        usvg::BlendMode::SoftLight => BlendMode::SoftLight,
        usvg::BlendMode::Difference => BlendMode::Difference,
        usvg::BlendMode::Exclusion => BlendMode::Exclusion,
        usvg::BlendMode::Hue => BlendMode::Hue,
        usvg::BlendMode::Saturation => BlendMode::Saturation,
        usvg::BlendMode::Color => BlendMode::Color,
        usvg::BlendMode::Luminosity => BlendMode::Luminosity,
        usvg::BlendMode::PlusLighter => BlendMode::Add,
    }
}

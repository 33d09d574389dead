//! Rasterizes one layer or one mask of an SVG, over no more than the area that it covers.

use glam::Vec2;
use resvg::tiny_skia::{self, FillRule, Mask, PathBuilder, Pixmap};
use resvg::usvg::{self, ClipPath, Group, Node, Rect, Transform};

use super::plan::Placed;
use crate::art::{GroupMask, Raster, blank_pixmap, to_image};
use crate::base::{Image, Result, bail};

/// The rasterizer's fixed-point numbers overflow on a shape that goes more pixels than this outside the picture.
const FARTHEST: f32 = 1e6;

/// How far from the origin anything in a group goes, in the file's pixels.
fn reach(group: &Group) -> f32 {
    let of_node = |node: &Node| {
        let edges = node.abs_stroke_bounding_box().map(|own| [own.left(), own.top(), own.right(), own.bottom()]);
        let inner = if let Node::Group(inner) = node { reach(inner) } else { 0.0 };
        edges.into_iter().flatten().map(f32::abs).fold(inner, f32::max)
    };
    group.children().iter().map(of_node).fold(0.0, f32::max)
}

pub fn check_reach(tree: &usvg::Tree, density: f32) -> Result<()> {
    if reach(tree.root()) * density > FARTHEST {
        bail!("a shape goes over {FARTHEST} pixels outside the picture; delete it, or mend its numbers");
    }
    Ok(())
}

/// The corners of what some nodes cover, in the file's pixels.
fn bounds(nodes: &[Placed]) -> [Vec2; 2] {
    let of_group = |group: &Group| group.layer_bounding_box()?.to_rect().transform(group.transform());
    let of_node = |placed: &Placed| {
        let own = match placed.node {
            Node::Group(group) => of_group(group),
            Node::Text(text) => of_group(text.flattened()),
            other => other.stroke_bounding_box(),
        };
        own?.transform(placed.transform)
    };
    let widen = |[low, high]: [Vec2; 2], own: Rect| {
        [low.min(Vec2::new(own.left(), own.top())), high.max(Vec2::new(own.right(), own.bottom()))]
    };
    nodes.iter().filter_map(of_node).fold([Vec2::MAX, Vec2::MIN], widen)
}

/// Whether the renderer would skip it if it were asked to draw it alone, as it does a level or upright line.
pub fn is_skipped_alone(node: &Node) -> bool {
    matches!(node, Node::Path(path) if path.stroke().is_some() && node.abs_layer_bounding_box().is_none())
}

fn draw_node(node: &Node, transform: Transform, pixmap: &mut Pixmap) {
    // The renderer moves the corner of the node's box to the origin, which this undoes.
    if let Some(own) = node.abs_layer_bounding_box() {
        resvg::render_node(node, transform.pre_translate(own.x(), own.y()), &mut pixmap.as_mut());
    }
}

/// What a group draws by itself, as a mask of the same size as `like`.
fn coverage(content: &Group, transform: Transform, like: &Pixmap, kind: tiny_skia::MaskType) -> Option<Mask> {
    let mut pixmap = Pixmap::new(like.width(), like.height())?;
    content.children().iter().for_each(|node| draw_node(node, transform, &mut pixmap));
    Some(Mask::from_pixmap(pixmap.as_ref(), kind))
}

fn cut_by_path(clip: &ClipPath, transform: Transform, pixmap: &mut Pixmap) -> Option<()> {
    let inside = transform.pre_concat(clip.transform());
    pixmap.apply_mask(&coverage(clip.root(), inside, pixmap, tiny_skia::MaskType::Alpha)?);
    clip.clip_path().map_or(Some(()), |further| cut_by_path(further, transform, pixmap))
}

fn cut_by_mask(mask: &usvg::Mask, transform: Transform, pixmap: &mut Pixmap) -> Option<()> {
    let kind = match mask.kind() {
        usvg::MaskType::Luminance => tiny_skia::MaskType::Luminance,
        usvg::MaskType::Alpha => tiny_skia::MaskType::Alpha,
    };
    pixmap.apply_mask(&coverage(mask.root(), transform, pixmap, kind)?);
    let mut region = Mask::new(pixmap.width(), pixmap.height())?;
    region.fill_path(&PathBuilder::from_rect(mask.rect().to_rect()), FillRule::Winding, true, transform);
    pixmap.apply_mask(&region);
    mask.mask().map_or(Some(()), |further| cut_by_mask(further, transform, pixmap))
}

/// The grid that a file is rasterized on.
#[derive(Clone, Copy)]
pub struct Canvas {
    /// In the rasterized pixels.
    size: Vec2,
    /// Those pixels to one of the file's, and to one unit of the drawing.
    scale: f32,
    density: f32,
    /// The most pixels to one unit at which the file can be drawn.
    finest: f32,
}

impl Canvas {
    /// `side` is the pixels along the longer side, and `units` the drawing's units to one of the file's pixels.
    pub fn new(tree: &usvg::Tree, side: f32, units: f32) -> Result<Self> {
        let size = Vec2::new(tree.size().width(), tree.size().height());
        let scale = side / size.max_element();
        check_reach(tree, scale)?;
        let finest = FARTHEST / reach(tree.root()) / units;
        Ok(Self { size: (size * scale).ceil(), scale, density: scale / units, finest })
    }

    /// The first rasterized pixel and the size of a box in the file's pixels, as far as it is on the canvas.
    fn region(self, [low, high]: [Vec2; 2]) -> Option<(Vec2, Vec2)> {
        // Antialiasing and hairlines go a little beyond a shape's box.
        let low = ((low * self.scale).floor() - 2.0).max(Vec2::ZERO);
        let high = ((high * self.scale).ceil() + 2.0).min(self.size);
        low.cmplt(high).all().then(|| (low, high - low))
    }

    /// `corner` is in the pixels of the result, which are `zoom` times as fine as usual.
    fn draw(self, corner: Vec2, size: Vec2, zoom: f32, paint: &impl Fn(Transform, &mut Pixmap)) -> Result<Image> {
        let mut pixmap = blank_pixmap(size.x, size.y)?;
        let scale = self.scale * zoom;
        paint(Transform::from_row(scale, 0.0, 0.0, scale, -corner.x, -corner.y), &mut pixmap);
        let mut image = to_image(&pixmap);
        // A layer is padded, but what is beyond the canvas must not show.
        let [low, high] = [-corner, self.size * zoom - corner].map(|edge| edge.clamp(Vec2::ZERO, size));
        for (y, row) in image.pixels.chunks_mut(image.width).enumerate() {
            let kept = if (low.y as usize..high.y as usize).contains(&y) { [low.x, high.x] } else { [0.0; 2] };
            row[..kept[0] as usize].fill([0; 4]);
            row[kept[1] as usize..].fill([0; 4]);
        }
        Ok(image)
    }

    /// `image` is what `paint` drew from `corner`.
    fn raster(
        self,
        image: &Image,
        corner: Vec2,
        paint: impl Fn(Transform, &mut Pixmap) + Send + Sync + 'static,
    ) -> Option<Raster> {
        let redraw = move |corner: Vec2, density: f32, [width, height]: [usize; 2]| {
            let zoom = (density / self.density).round();
            let size = Vec2::new(width as f32, height as f32);
            let corner = (corner * self.density).round() * zoom;
            (density <= self.finest).then(|| self.draw(corner, size, zoom, &paint).ok())?
        };
        Some(Raster::new(image, corner / self.density, self.density)?.redrawn_by(redraw))
    }

    pub fn picture(self, nodes: &[Placed]) -> Result<Option<Raster>> {
        let Some((corner, size)) = self.region(bounds(nodes)) else { return Ok(None) };
        let nodes: Vec<_> = nodes.iter().map(|placed| (placed.node.clone(), placed.transform)).collect();
        let paint = move |view: Transform, pixmap: &mut Pixmap| {
            nodes.iter().for_each(|(node, transform)| draw_node(node, view.pre_concat(*transform), pixmap));
        };
        Ok(self.raster(&self.draw(corner, size, 1.0, &paint)?, corner, paint))
    }

    /// A group's clip path and mask. `transform` is that of what is in it.
    pub fn mask(self, group: &Group, transform: Transform) -> Result<Option<GroupMask>> {
        let content: Vec<_> = group.children().iter().map(|node| Placed { node, transform }).collect();
        let is_cut = group.clip_path().is_some() || group.mask().is_some();
        let Some((corner, size)) = self.region(bounds(&content)).filter(|_| is_cut) else { return Ok(None) };
        let group = group.clone();
        let paint = move |view: Transform, pixmap: &mut Pixmap| {
            pixmap.fill(tiny_skia::Color::BLACK);
            group.clip_path().and_then(|clip| cut_by_path(clip, view.pre_concat(transform), pixmap));
            group.mask().and_then(|mask| cut_by_mask(mask, view.pre_concat(transform), pixmap));
        };
        let image = self.draw(corner, size, 1.0, &paint)?;
        // Design tools clip the whole drawing to its frame, which must not cut a part that moves. The last row and
        // column of the canvas may be only partly inside it.
        let mut rows = image.pixels.chunks(image.width).take(image.height - 1);
        if rows.all(|row| row[..row.len() - 1].iter().all(|pixel| pixel[3] == 255)) {
            return Ok(None);
        }
        Ok(Some(GroupMask::Reveal(self.raster(&image, corner, paint))))
    }
}

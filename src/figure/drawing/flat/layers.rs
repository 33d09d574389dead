//! Cuts a picture into a layer for each region, and fills in what the arms covered.
//!
//! A layer is given more than its own pixels only where the picture is opaque, and then either the same color or a place
//! under the layer that owns them. So the layers, at rest, are the picture.

use glam::{IVec2, Vec3};

use super::anatomy::{Anatomy, Region};
use super::reduced::ReducedPicture;

use crate::art::Raster;
use crate::art::grid::{Grid, Mask, SIDE_STEPS, center_of};
use crate::base::math;

/// A pixel with this much alpha hides what is put under it.
const OPAQUE: u8 = 250;
/// Cells by which layers that bend together overlap, so that no crack opens between them.
const OVERLAP: f32 = 3.0;
/// A notch that an arm leaves in the body is filled if it is narrower than so many of the arm's half widths.
const WIDEST_NOTCH: f32 = 4.0;
/// The disk that an arm and the body share, as a factor on the arm's half width; and the share of it that is solid.
const SHOULDER: f32 = 1.15;
const SOLID_SHOULDER: f32 = 0.7;

/// What a layer has in one cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    Clear,
    Own,
    /// Another layer's pixels, at some opacity.
    Shared(f32),
    /// A color for what was never drawn.
    Filled(Vec3),
}

pub struct LayerPainter<'a> {
    pub picture: &'a ReducedPicture,
    pub anatomy: &'a Anatomy,
    pub regions: &'a Grid<Option<Region>>,
}

impl LayerPainter<'_> {
    pub fn paint(&self, region: Region) -> Grid<Paint> {
        let own = self.regions.map(|&other| other == Some(region));
        let mut paints = own.map(|&is_own| if is_own { Paint::Own } else { Paint::Clear });
        match region {
            Region::Arm(side) => self.add_shoulder(&mut paints, side),
            _ => {
                self.add_overlaps(&mut paints, &own, region);
                (0..2).for_each(|side| self.fill_under_arm(&mut paints, &own, region, side));
            }
        }
        // What was added, and is joined to nothing of the layer's own, would float.
        for piece in paints.map(|&paint| paint != Paint::Clear).pieces(&SIDE_STEPS) {
            if piece.iter().all(|&cell| !own[cell]) {
                piece.into_iter().for_each(|cell| paints[cell] = Paint::Clear);
            }
        }
        paints
    }

    /// The outline that an arm lacks where it was cut from the body. It lies behind both, and shows as the arm is raised.
    pub fn paint_arm_line(&self, side: usize) -> Option<Grid<Paint>> {
        let outline = self.picture.outline.as_ref()?;
        let upper = self.anatomy.arms[side].bones()[0];
        let is_arm = |cell: IVec2| self.regions[cell] == Some(Region::Arm(side));
        let is_solid = |cell: IVec2| is_arm(cell) || self.shoulder_distance(side, cell) < SOLID_SHOULDER;
        let from_fill = self.picture.mask(|cell| is_solid(cell) && !outline.strokes[cell]).distances();
        let is_line = |cell: IVec2| {
            let is_past_shoulder =
                (center_of(cell) - upper.from).dot(upper.direction()) > -self.anatomy.arms[side].radii[0];
            self.regions[cell] == Some(Region::Body) && is_past_shoulder && from_fill[cell] <= outline.width
        };
        // It goes on a little under the arm, so that no crack opens.
        let line = self.picture.mask(is_line);
        let wider = line.grown(OVERLAP);
        let is_inked = |cell: IVec2| line[cell] || wider[cell] && is_arm(cell);
        Some(
            self.picture
                .mask(is_inked)
                .map(|&is_inked| if is_inked { Paint::Filled(outline.color) } else { Paint::Clear }),
        )
    }

    /// The arm takes the shoulder's disk along, and fades out toward the disk's edge.
    fn add_shoulder(&self, paints: &mut Grid<Paint>, side: usize) {
        for cell in paints.cells().filter(|&cell| self.regions[cell] == Some(Region::Body)) {
            let distance = self.shoulder_distance(side, cell);
            if distance < 1.0 {
                paints[cell] = Paint::Shared(math::smoothstep((1.0 - distance) / (1.0 - SOLID_SHOULDER)));
            }
        }
    }

    fn shoulder_distance(&self, side: usize, cell: IVec2) -> f32 {
        let arm = &self.anatomy.arms[side];
        center_of(cell).distance(arm.joints[0]) / (SHOULDER * arm.radii[0])
    }

    fn add_overlaps(&self, paints: &mut Grid<Paint>, own: &Mask, region: Region) {
        let distances = own.distances();
        let is_in_line = |cell: IVec2| {
            let outline = self.picture.outline.as_ref();
            outline.is_some_and(|outline| outline.strokes[cell] && distances[cell] <= outline.width)
        };
        for cell in paints.cells() {
            let is_shared = match (region, self.regions[cell]) {
                (_, None | Some(Region::Arm(_))) => false,
                (_, Some(other)) if other == region => false,
                // Legs that are drawn together both keep the line between them.
                (Region::Leg(_), Some(Region::Leg(_))) => distances[cell] <= 1.0 || is_in_line(cell),
                _ => distances[cell] <= OVERLAP,
            };
            if is_shared {
                paints[cell] = Paint::Shared(1.0);
            }
        }
    }

    /// Continues a region under an arm with its own nearest colors, and with the outline where it ends there.
    fn fill_under_arm(&self, paints: &mut Grid<Paint>, own: &Mask, region: Region, side: usize) {
        let Self { picture, regions, .. } = *self;
        let arm = regions.map(|&other| other == Some(Region::Arm(side)));
        let from_arm = arm.distances();
        if !own.cells().any(|cell| own[cell] && from_arm[cell] < 2.0) {
            return;
        }
        // The hollow between a head and a shoulder is no notch.
        let is_with_it = |other: Region| !other.is_arm() && (other == Region::Head) == (region == Region::Head);
        let trunk = regions.map(|other| other.is_some_and(is_with_it));
        let line_width = picture.outline.as_ref().map_or(0.0, |outline| outline.width);
        let notch = WIDEST_NOTCH * self.anatomy.arms[side].radii[0];
        let is_line = |cell: IVec2| picture.outline.as_ref().is_some_and(|outline| outline.strokes[cell]);
        // Measured from inside the outline, so that the new line carries on from the drawn one.
        let inside = picture.shape.shrunk(line_width);
        let closed =
            closed(&picture.mask(|cell| trunk[cell] && inside[cell] && !is_line(cell)), notch).grown(line_width + 1.0);
        let is_stump = |cell: IVec2| region == Region::Body && self.shoulder_distance(side, cell) < SOLID_SHOULDER;
        let whole = picture.mask(|cell| trunk[cell] || arm[cell] && (closed[cell] || is_stump(cell)));
        let beside = |cell: IVec2| regions[cell].is_some_and(|other| !other.is_arm());
        let depths = picture.mask(|cell| !whole[cell] && !beside(cell)).distances();

        // The cells next to the arm are tinged by its edge.
        let tinged = if picture.lattice.size.max_element() > 100 { 2.0 } else { 0.0 };
        let clean = picture.mask(|cell| trunk[cell] && inside[cell] && from_arm[cell] > tinged && !is_line(cell));
        let (Some(sources), Some(nearest)) = (clean.nearest(), trunk.nearest()) else { return };
        let from_own = own.distances();
        for cell in paints.cells().filter(|&cell| arm[cell] && whole[cell]) {
            if from_own[cell] > (nearest[cell] - cell).as_vec2().length() + OVERLAP {
                continue;
            }
            let fill = picture.colors[sources[cell]];
            let ink = (line_width + 1.0 - depths[cell]).clamp(0.0, 1.0);
            paints[cell] = match &picture.outline {
                Some(outline) => Paint::Filled(fill.lerp(outline.color, ink)),
                None => Paint::Filled(fill),
            };
        }
    }

    /// A layer at the picture's full size; nothing if it is empty.
    pub fn raster(&self, source: &Raster, paints: &Grid<Paint>) -> Option<Raster> {
        let ReducedPicture { step, first, .. } = *self.picture;
        let painted = paints.cells().filter(|&cell| paints[cell] != Paint::Clear);
        let [low, high] = [painted.clone().reduce(IVec2::min)?, painted.reduce(IVec2::max)? + 1];
        let corner = source.corner + (first + low * step).as_vec2() / source.density;
        let pixels = Grid::from_fn((high - low) * step, |pixel| {
            let color = source.color_at(corner + center_of(pixel) / source.density);
            let [red, green, blue, alpha] = color;
            match paints[low + pixel / step] {
                Paint::Own => color,
                Paint::Shared(opacity) if alpha >= OPAQUE => [red, green, blue, (255.0 * opacity).round() as u8],
                Paint::Filled(fill) if alpha >= OPAQUE => {
                    fill.extend(255.0).to_array().map(|value| value.round() as u8)
                }
                _ => [0; 4],
            }
        });
        Raster::new(&pixels.into_image(), corner, source.density)
    }
}

/// A shape with its notches filled, as far as a disk cannot enter them.
fn closed(shape: &Mask, radius: f32) -> Mask {
    // The disk needs room to pass outside the grid.
    let margin = radius.ceil().min(shape.size().max_element() as f32) as i32 + 1;
    let padded = Mask::from_fn(shape.size() + 2 * margin, |cell| shape.has(cell - margin));
    let closed = padded.grown(radius).shrunk(radius);
    Mask::from_fn(shape.size(), |cell| closed[cell + margin])
}

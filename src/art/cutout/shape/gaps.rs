//! Tells the gaps that limbs enclose from the parts of a figure that have the background's color.
//!
//! In doubt a region stays, since a patch under an arm does less harm than a hole in a face.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::basins::Basin;
use super::{Ground, Likeness, Sheet};
use crate::art::cutout::filter::{bounds, paint, quantile, share};
use crate::art::cutout::reduced::luma;
use crate::art::grid::{ALL_STEPS, Grid, Mask, SIDE_STEPS, cell_at, center_of};

/// Widths, as shares of the figure's size: of a line of any color, of a dark line, and of a limb.
const THIN_LINE: f32 = 0.012;
const THICK_LINE: f32 = 0.042;
const LIMB: f32 = 0.13;
/// The most luma of a dark line.
const DARK: f32 = 90.0;
/// A region is fill if only a line parts this share of its edge from the outside.
const OUTLINED: f32 = 0.2;
/// A figure is line art if this share of it is such fill.
const LINE_ART: f32 = 0.12;
/// Areas, as shares of the figure's: of the least gap, of the least in line art or on paper, of a large region, and of
/// the greatest gap.
const LEAST_GAP: f32 = 0.0012;
const LEAST_DRAWN_GAP: f32 = 0.008;
const LARGE: f32 = 0.05;
const GREATEST_GAP: f32 = 0.2;
/// As shares of the figure's size: how far a central region may be off the middle line, and the length of a long one.
const CENTRAL: f32 = 0.015;
const LONG: f32 = 0.2;
/// Shares of the figure's height, from its top.
const SHOULDERS: f32 = 0.3;
const LEGS: f32 = 0.6;
/// Values of [`Region::fullness`].
const BENT: f32 = 0.78;
const TRIANGLE: Range<f32> = 0.75..0.93;
const ROUND: f32 = 0.96;

/// What is measured of an enclosed region.
struct Region<'a> {
    basin: &'a Basin,
    likeness: Likeness,
    center: Vec2,
    extent: Vec2,
    /// Whether only a line parts it from the outside.
    is_outlined: bool,
    /// Whether marks float in it, such as a pupil or buttons.
    has_marks: bool,
    /// The width of the figure on its thinnest side, as a share of the figure's size.
    wall: f32,
}

/// The figure with all that it encloses.
struct Silhouette<'a> {
    sheet: &'a Sheet<'a>,
    /// For each cell, the nearest outside.
    nearest: Grid<IVec2>,
    /// In cells.
    size: f32,
    area: f32,
    /// The x of its centroid.
    middle: f32,
    top: f32,
    height: f32,
}

/// Takes the gaps out of a figure that includes all its basins.
pub fn open(figure: &mut Mask, sheet: &Sheet, basins: &[Basin], size: f32, likeness: impl Fn(&[IVec2]) -> Likeness) {
    let Some(silhouette) = Silhouette::new(figure, sheet, size) else { return };
    let regions: Vec<Region> = basins.iter().map(|basin| silhouette.measure(basin, likeness(&basin.cells))).collect();
    let fills = regions.iter().filter(|region| region.is_outlined && region.likeness != Likeness::Other);
    let is_line_art = fills.map(Region::area).sum::<f32>() >= LINE_ART * silhouette.area;
    for region in regions.iter().filter(|region| silhouette.is_gap(region, &regions, is_line_art)) {
        paint(figure, &region.basin.cells, false);
    }
}

impl Region<'_> {
    fn area(&self) -> f32 {
        self.basin.cells.len() as f32
    }

    fn is_upright(&self) -> bool {
        self.extent.y >= 1.5 * self.extent.x
    }

    /// Its area as a share of the ellipse with the same moments: 1 for an ellipse, and 0.83 for a triangle.
    fn fullness(&self) -> f32 {
        let offsets = || self.basin.cells.iter().map(|&cell| center_of(cell) - self.center);
        // A cell's own variance is a twelfth.
        let variance = offsets().map(|offset| offset * offset).sum::<Vec2>() / self.area() + 1.0 / 12.0;
        let covariance = offsets().map(|offset| offset.x * offset.y).sum::<f32>() / self.area();
        let ellipse = 4.0 * std::f32::consts::PI * (variance.element_product() - covariance * covariance).sqrt();
        self.area() / ellipse
    }

    fn is_round(&self) -> bool {
        self.fullness() >= ROUND && self.extent.max_element() < 2.0 * self.extent.min_element()
    }

    /// Whether the two could be a pair of eyes: alike, level and close.
    fn pairs_with(&self, other: &Self) -> bool {
        let apart = (self.center - other.center).abs();
        let is_alike = self.area().max(other.area()) <= 2.0 * self.area().min(other.area());
        is_alike
            && !other.is_upright()
            && apart.y < 0.5 * self.extent.y
            && (1.0..4.0 * self.extent.x).contains(&apart.x)
    }
}

impl<'a> Silhouette<'a> {
    fn new(filled: &Mask, sheet: &'a Sheet, size: f32) -> Option<Self> {
        let cells: Vec<IVec2> = filled.cells().filter(|&cell| filled[cell]).collect();
        let (corner, extent) = bounds(&cells);
        Some(Self {
            sheet,
            nearest: filled.inverse().nearest()?,
            size,
            area: cells.len() as f32,
            middle: (cells.iter().map(|cell| f64::from(cell.x) + 0.5).sum::<f64>() / cells.len() as f64) as f32,
            top: corner.y as f32,
            height: extent.y as f32,
        })
    }

    fn measure<'b>(&self, basin: &'b Basin, likeness: Likeness) -> Region<'b> {
        let cells = &basin.cells;
        let is_on_edge = |cell: &&IVec2| SIDE_STEPS.iter().any(|&step| self.sheet.ink.has(**cell + step));
        let edge = || cells.iter().filter(is_on_edge);
        Region {
            basin,
            likeness,
            center: cells.iter().map(|&cell| center_of(cell)).sum::<Vec2>() / cells.len() as f32,
            extent: bounds(cells).1.as_vec2(),
            is_outlined: share(edge(), |&cell| self.is_behind_line(cell)) >= OUTLINED,
            has_marks: has_islands(cells),
            wall: quantile(edge().map(|&cell| self.depth(cell)), 0.25),
        }
    }

    /// The cells between one and the outside, as a share of the figure's size.
    fn depth(&self, cell: IVec2) -> f32 {
        ((self.nearest[cell] - cell).as_vec2().length() - 1.0) / self.size
    }

    /// Whether the shortest way out from a cell crosses one line, and not a limb.
    fn is_behind_line(&self, cell: IVec2) -> bool {
        let depth = self.depth(cell);
        let middle = cell_at(center_of(cell).midpoint(center_of(self.nearest[cell])));
        let is_dark = luma(self.sheet.colors[middle]) < DARK;
        let is_line = match self.sheet.ground {
            Ground::Plain => depth <= THIN_LINE || depth <= THICK_LINE && is_dark,
            Ground::Pixels => depth <= THIN_LINE || depth <= 1.5 * THICK_LINE && is_dark,
            Ground::Paper => depth <= THICK_LINE,
        };
        is_line && self.sheet.ink[middle]
    }

    /// From 0 at the figure's top to 1 at its bottom.
    fn level(&self, region: &Region) -> f32 {
        (region.center.y - self.top) / self.height
    }

    /// Whether a region lies on the figure's middle line, as a shirt, a belly or a mouth does.
    fn is_central(&self, region: &Region) -> bool {
        (region.center.x - self.middle).abs() < 0.3 * region.extent.x + CENTRAL * self.size
    }

    fn is_gap(&self, region: &Region, all: &[Region], is_line_art: bool) -> bool {
        match region.likeness {
            Likeness::Other => false,
            Likeness::Certain => true,
            _ if region.has_marks || region.area() > GREATEST_GAP * self.area => false,
            _ if is_line_art => !region.is_outlined && (region.basin.is_breached || self.is_akimbo(region)),
            _ if region.is_outlined && region.area() > LARGE * self.area => false,
            _ if region.basin.is_breached || self.is_around_head(region) => true,
            Likeness::Telling => !(self.is_shirt(region) || region.is_round() && self.is_eye(region, all)),
            Likeness::Common => !region.is_outlined && !self.is_eye(region, all) && self.is_beside_limb(region),
        }
    }

    fn is_shirt(&self, region: &Region) -> bool {
        let is_between_legs = self.level(region) > LEGS && region.is_upright();
        self.is_central(region) && !is_between_legs && region.area() > LARGE * self.area / 2.0
    }

    fn is_eye(&self, region: &Region, all: &[Region]) -> bool {
        self.level(region) < LEGS && !region.is_upright() && all.iter().any(|other| region.pairs_with(other))
    }

    /// Raised arms leave a long gap that bends around the head.
    fn is_around_head(&self, region: &Region) -> bool {
        let is_placed = self.level(region) < if self.is_central(region) { SHOULDERS } else { LEGS };
        let is_long = region.extent.max_element() > LONG * self.size;
        is_placed && is_long && !region.is_outlined && region.fullness() < BENT
    }

    /// Whether it lies under an arm or between the legs.
    fn is_beside_limb(&self, region: &Region) -> bool {
        let least = if self.sheet.ground == Ground::Paper { LEAST_DRAWN_GAP } else { LEAST_GAP };
        let is_placed = if self.is_central(region) {
            self.level(region) > LEGS && region.is_upright()
        } else {
            region.extent.y >= 0.7 * region.extent.x && !region.is_round()
        };
        is_placed && region.wall <= LIMB && region.area() >= least * self.area
    }

    /// In line art all fills are alike, so only the triangle inside a bent arm is taken for a gap.
    fn is_akimbo(&self, region: &Region) -> bool {
        let is_triangle = TRIANGLE.contains(&region.fullness()) && region.extent.max_element() < LONG * self.size;
        let is_placed = (SHOULDERS..LEGS).contains(&self.level(region)) && region.wall > 2.0 * THIN_LINE;
        is_triangle && is_placed && region.area() >= LEAST_DRAWN_GAP * self.area && self.is_beside_limb(region)
    }
}

/// Whether a region surrounds anything larger than JPEG's noise.
fn has_islands(cells: &[IVec2]) -> bool {
    const LEAST_ISLAND: usize = 6;
    let (corner, extent) = bounds(cells);
    let mut rest = Mask::filled(extent + 2, true);
    for &cell in cells {
        rest[cell - corner + 1] = false;
    }
    // The first piece is what lies around the region.
    rest.pieces(&ALL_STEPS).iter().skip(1).any(|island| island.len() >= LEAST_ISLAND)
}

//! The one size, scale and pivot that every frame of a sheet has.

use glam::{Quat, Vec2, Vec3};

use super::extent::Extent;
use crate::base::{Bounds, Result, bail, limits};
use crate::frame::{Camera, Lens, Style};
use crate::scene::Shot;

pub struct SpriteCell {
    pub size: [usize; 2],
    /// What a grid holds of each frame: all of the cell, or in a tight sheet the part of it around the sprite.
    pub slot: [usize; 2],
    /// The meters before and behind the pivot that a map of depth spans.
    pub depth: f32,
    /// Pixels a meter.
    pub scale: f32,
    /// The shot's origin, in whole pixels from the top left.
    pub pivot: Vec2,
    /// The side of the picture whose outline it has.
    outline_side: usize,
}

impl SpriteCell {
    /// As large as fits in `size`. `extent` is in the camera's axes, from the pivot.
    pub fn fitting(extent: Bounds, size: [usize; 2], looks: &[&Shot]) -> Result<Self> {
        let outline_side = size[0].min(size[1]);
        // One pixel is spent on moving the pivot to a corner of pixels.
        let room = Vec2::from(size.map(|side| side as f32))
            - 2.0 * margin(looks, outline_side)
            - 1.0
            - finish_room(looks) * outline_side as f32;
        if room.min_element() <= 0.0 {
            bail!("a frame of {}x{} has no room inside its outline", size[0], size[1]);
        }
        let scale = (room / extent.size().truncate()).min_element();
        // An empty shot has no extent to fit.
        let scale = if scale.is_finite() { scale } else { 1.0 };
        Ok(Self::centered(extent, size, scale, outline_side))
    }

    /// As large as lets each frame by itself fit in `slot`. The cell is then as large as the whole motion needs.
    pub fn tight(extent: Extent, slot: [usize; 2], looks: &[&Shot]) -> Result<Self> {
        if finish_room(looks) > 0.0 {
            bail!("a finish is measured by the frame, which --tight enlarges: drop one of them");
        }
        let Self { scale, outline_side, .. } =
            Self::fitting(Bounds::around([Vec3::ZERO, extent.largest.extend(0.0)]), slot, looks)?;
        let more = (extent.whole.size().truncate() - extent.largest) * scale;
        let size = [0, 1].map(|axis| slot[axis] + (more[axis].ceil() as usize).min(1 << 30).next_multiple_of(2));
        limits::check_picture(size[0], size[1])
            .map_err(|error| error.within("the motion is too far-flung for --tight"))?;
        Ok(Self { slot, ..Self::centered(extent.whole, size, scale, outline_side) })
    }

    /// At a fixed scale, in `size` or in the least that holds it.
    pub fn at_scale(extent: Bounds, scale: f32, size: Option<[usize; 2]>, looks: &[&Shot]) -> Result<Self> {
        // By the scale and not by the cell, so that all characters of a game get the same line.
        let outline_side = (2.0 * scale) as usize;
        let needed = extent.size().truncate() * scale + 2.0 * margin(looks, outline_side) + 1.0;
        let shorter =
            size.map_or(needed.min_element() / (1.0 - finish_room(looks)), |size| size[0].min(size[1]) as f32);
        let needed = (needed + finish_room(looks) * shorter)
            .to_array()
            .map(|side| (side.ceil() as usize).min(1 << 30).next_multiple_of(2));
        let size = size.unwrap_or(needed);
        if needed[0] > size[0] || needed[1] > size[1] {
            let [width, height] = needed;
            let [across, down] = size;
            bail!("at {scale} pixels a meter the motion needs frames of {width}x{height}, not {across}x{down}");
        }
        limits::check_picture(size[0], size[1]).map_err(|error| error.within(format!("at {scale} pixels a meter")))?;
        Ok(Self::centered(extent, size, scale, outline_side))
    }

    fn centered(extent: Bounds, size: [usize; 2], scale: f32, outline_side: usize) -> Self {
        let middle = Vec2::from(size.map(|side| side as f32 / 2.0));
        let pivot = (middle - extent.center().truncate() * Vec2::new(scale, -scale)).round();
        let depth = if extent.is_empty() { 1.0 } else { extent.min.z.abs().max(extent.max.z).max(1e-3) };
        Self { size, slot: size, depth, scale, pivot, outline_side }
    }

    /// It shows `origin` at the pivot.
    pub fn camera(&self, origin: Vec3, rotation: Quat) -> Camera {
        let half = Vec2::from(self.size.map(|side| side as f32 / 2.0));
        let to_middle = (half - self.pivot) * Vec2::new(1.0, -1.0) / self.scale;
        let lens = Lens::Orthographic(half.y / self.scale);
        Camera { eye: origin + rotation * to_middle.extend(0.0), rotation, lens, near: 0.0, focus: 0.0 }
    }

    /// The value of `style.outline` that draws the sheet's line in this cell.
    pub fn outline_factor(&self, style: &Style) -> f32 {
        let unit = Style { outline: Some(1.0), ..style.clone() }.outline_width(self.size[0].min(self.size[1]));
        style.outline_width(self.outline_side) / unit
    }
}

/// Pixels that the outline and smoothing add on each side.
fn margin(looks: &[&Shot], side: usize) -> f32 {
    0.5 + looks.iter().map(|shot| 1.5 * shot.output().style.outline_width(side)).fold(0.0, f32::max)
}

/// The share of a cell's shorter side that finishes take, on both sides together.
pub fn finish_room(looks: &[&Shot]) -> f32 {
    2.0 * looks.iter().map(|shot| shot.spec().finish_reach(shot.duration())).fold(0.0, f32::max)
}

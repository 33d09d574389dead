//! What is done to a picture after it is drawn. Widths are shares of the picture's shorter side.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::base::Color;
use crate::mesh::Texture;

/// The steps apply in the order of the fields.
#[derive(Clone)]
pub struct Finish {
    /// What the warp and the mask are measured in; by default the largest square in the middle of the picture.
    pub square: Option<Square>,
    pub warp: Option<Warp>,
    pub mask: Option<Mask>,
    /// Degrees and factors, as in CSS's filters.
    pub hue: f32,
    pub saturation: f32,
    pub brightness: f32,
    /// A standard deviation.
    pub blur: f32,
    pub border: Option<Halo>,
    pub glow: Option<Halo>,
    pub shadow: Option<DropShadow>,
}

/// Some items of a frame, which are drawn by themselves and finished together.
#[derive(Clone)]
pub struct FinishedLayer {
    pub items: Range<usize>,
    pub finish: Finish,
}

/// A square that faces the camera. Within it, x and y run from -0.5 to 0.5, with y up.
#[derive(Clone, Copy)]
pub struct Square {
    pub center: Vec3,
    /// In meters.
    pub side: f32,
}

/// A band of color around the silhouette.
#[derive(Clone, Copy)]
pub struct Halo {
    pub width: f32,
    pub color: Color,
}

#[derive(Clone, Copy)]
pub struct DropShadow {
    /// To the right and up.
    pub offset: Vec2,
    pub blur: f32,
    pub color: Color,
}

#[derive(Clone)]
pub struct Mask {
    pub shape: MaskShape,
    pub center: Vec2,
    pub size: Vec2,
    /// Whether it keeps what is outside the shape.
    pub is_inverted: bool,
}

#[derive(Clone)]
pub enum MaskShape {
    Ellipse,
    /// With the radius of its corners.
    Box(f32),
    /// By its alpha.
    Picture(Arc<Texture>),
}

/// For each node of a grid over the square, row by row from the bottom, the way to where its color comes from.
#[derive(Clone)]
pub struct Warp(pub Vec<Vec2>);

impl Finish {
    /// The standard deviations beyond which a blur shows nothing.
    const BLUR_REACH: f32 = 2.5;

    /// How far it spreads beyond what was drawn.
    pub fn reach(&self) -> f32 {
        let width = |halo: Option<Halo>| halo.map_or(0.0, |halo| halo.width);
        let shadow = self.shadow.map_or(0.0, |own| own.offset.abs().max_element() + Self::BLUR_REACH * own.blur);
        Self::BLUR_REACH * self.blur + width(self.border) + width(self.glow).max(shadow)
    }
}

impl Warp {
    /// The nodes along a side of the grid, and how far it reaches from the middle of the square.
    pub const NODES: usize = 21;
    const REACH: f32 = 0.625;

    pub fn nodes() -> impl Iterator<Item = Vec2> {
        let place = |node: usize| (2.0 * node as f32 / (Self::NODES - 1) as f32 - 1.0) * Self::REACH;
        (0..Self::NODES * Self::NODES).map(move |node| Vec2::new(place(node % Self::NODES), place(node / Self::NODES)))
    }

    /// By quadratic B-splines, which leave no corner at a node. Beyond the grid, its edge goes on.
    pub fn at(&self, point: Vec2) -> Vec2 {
        let place = ((point / Self::REACH + 1.0) / 2.0 * (Self::NODES - 1) as f32)
            .clamp(Vec2::ONE, Vec2::splat(Self::NODES as f32 - 2.0));
        let nearest = (place + 0.5).as_ivec2();
        let off = place - nearest.as_vec2();
        let weights = [0.5 * (0.5 - off) * (0.5 - off), 0.75 - off * off, 0.5 * (0.5 + off) * (0.5 + off)];
        let mut sum = Vec2::ZERO;
        for (row, down) in (nearest.y as usize - 1..).zip(weights) {
            let nodes = &self.0[row * Self::NODES + nearest.x as usize - 1..];
            sum += (nodes[0] * weights[0].x + nodes[1] * weights[1].x + nodes[2] * weights[2].x) * down.y;
        }
        sum
    }
}

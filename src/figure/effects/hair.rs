//! Hair on a scalp, and fur on a figure's parts.

use glam::Vec3;

use crate::base::Color;

/// Lengths and directions are in the anchor's space.
#[derive(Clone)]
pub struct HairSpec {
    /// The scalp's; by default it is the collider of the joint that the hair is on.
    pub radii: Option<Vec3>,
    /// It grows within `cover` radians of `crown`.
    pub crown: Vec3,
    pub cover: f32,
    pub guides: usize,
    pub links: usize,
    /// For each guide.
    pub children: usize,
    /// By default it suits the scalp, as `width` does.
    pub length: Option<f32>,
    pub width: Option<f32>,
    /// Radians above the scalp's middle at which hair over the face, at +z, is cut.
    pub fringe: f32,
    /// The way that it is combed, and by its length how firmly.
    pub comb: Vec3,
    pub stiffness: f32,
    pub drag: f32,
    pub gusts: f32,
    /// How far children close on their guide toward the tip.
    pub clump: f32,
    pub seed: u64,
    /// At the root and at the tip.
    pub colors: [Color; 2],
    pub shine: f32,
}

#[derive(Clone)]
pub struct FurSpec {
    /// Patterns for the names of the parts that it grows on.
    pub parts: Vec<String>,
    /// By default these suit the figure.
    pub length: Option<f32>,
    pub spacing: Option<f32>,
    pub shells: usize,
    /// In place of the parts' own.
    pub color: Option<Color>,
    pub seed: u64,
}

//! A piece of cloth: its cut, its fabric and its pins.

use crate::base::Color;
use crate::figure::point::PointSpec;
use crate::mesh::Material;
use crate::sim::{Fabric, Panel};

#[derive(Clone)]
pub struct Pin {
    pub masses: Vec<usize>,
    /// Where their middle is held. By default they stay where they are on the anchor.
    pub to: Option<PointSpec>,
}

#[derive(Clone)]
pub struct ClothSpec {
    pub panel: Panel,
    pub fabric: Fabric,
    pub fit: Option<ClothFit>,
    pub pins: Vec<Pin>,
    pub material: Material,
    /// The color of the side that starts facing -z, or the inside of wrapped cloth.
    pub lining: Option<Color>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hanger {
    Shoulders,
    Waist,
}

#[derive(Clone, Copy)]
pub struct ClothFit {
    pub hanger: Hanger,
    /// Whether the script left these to the fitting.
    pub size: bool,
    pub thickness: bool,
}

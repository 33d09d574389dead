//! Lines that a script draws with its shot, and the names of the overlays that show how a shot works.

use glam::Vec3;
use serde::Serialize;

use crate::base::Color;
use crate::curve::Curve;
use crate::figure::PointSpec;

#[derive(Clone)]
pub enum GuideKind {
    Line(Vec<PointSpec>),
    /// `normal` is its axis; by default it faces the camera.
    Circle {
        center: PointSpec,
        radius: Curve<f32>,
        normal: Option<Vec3>,
    },
    /// The path of something over the last `seconds`, or over the whole shot.
    Trail {
        of: PointSpec,
        seconds: Option<f64>,
    },
}

#[derive(Clone)]
pub struct Guide {
    pub kind: GuideKind,
    pub color: Curve<Color>,
    pub width: f32,
    pub visible: Curve<bool>,
    pub on_top: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Overlay {
    Bones,
    Reach,
    Targets,
    Contacts,
    Trails,
    Onion,
    Ghost,
    Curves,
}

pub const OVERLAYS: [(&str, Overlay); 8] = [
    ("bones", Overlay::Bones),
    ("reach", Overlay::Reach),
    ("targets", Overlay::Targets),
    ("contacts", Overlay::Contacts),
    ("trails", Overlay::Trails),
    ("onion", Overlay::Onion),
    ("ghost", Overlay::Ghost),
    ("curves", Overlay::Curves),
];

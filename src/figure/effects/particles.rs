//! An emitter: when it fires, and how its particles look.

use std::sync::Arc;

use crate::base::Color;
use crate::curve::Curve;
use crate::frame::Item;
use crate::motion::Span;
use crate::sim::Emitter;

#[derive(Clone)]
pub enum Burst {
    At(f64),
    /// At each event that fits this pattern, in what its actor plays.
    On(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    Camera,
    /// Toward the camera, with its +y along its path.
    Travel,
    Tumble,
}

#[derive(Clone, Copy)]
pub struct ParticleTrail {
    pub seconds: f32,
    /// As a share of the particle's size.
    pub width: f32,
}

#[derive(Clone)]
pub struct ParticleSpec {
    pub emitter: Emitter,
    pub rate: Curve<f32>,
    pub span: Span,
    pub bursts: Vec<(Burst, usize)>,
    /// Over a life from 0 to 1. Each particle takes one of the colors.
    pub size: Curve<f32>,
    pub colors: Vec<Curve<Color>>,
    /// Whether it grows in and shrinks away.
    pub eases: bool,
    /// What each looks like, one unit across.
    pub shape: Option<Arc<[Item]>>,
    pub facing: Facing,
    /// The most radians a second that one turns.
    pub spin: f32,
    pub trail: Option<ParticleTrail>,
}

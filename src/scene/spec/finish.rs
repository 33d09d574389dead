//! A finish, as a script describes it: every value may change with time.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::base::{Color, math};
use crate::curve::Curve;
use crate::frame::{DropShadow, Finish, Halo, Mask, MaskShape, Warp};

/// Beyond this a finish is cut off, or no room would be left for what it finishes.
pub(super) const MOST_FINISH_REACH: f32 = 0.35;

#[derive(Clone)]
pub struct FinishSpec {
    pub warp: Option<Arc<WarpSpec>>,
    pub mask: Option<MaskSpec>,
    pub hue: Option<Curve<f32>>,
    pub saturation: Option<Curve<f32>>,
    pub brightness: Option<Curve<f32>>,
    pub blur: Option<Curve<f32>>,
    pub border: Option<HaloSpec>,
    pub glow: Option<HaloSpec>,
    pub shadow: Option<ShadowSpec>,
    /// A factor on how far a fast thing trails.
    pub smear: Option<Curve<f32>>,
}

#[derive(Clone)]
pub struct HaloSpec {
    pub width: Curve<f32>,
    pub color: Curve<Color>,
}

#[derive(Clone)]
pub struct ShadowSpec {
    pub offset: Curve<Vec3>,
    pub blur: Curve<f32>,
    pub color: Curve<Color>,
}

#[derive(Clone)]
pub struct MaskSpec {
    pub shape: MaskShape,
    pub center: Curve<Vec3>,
    /// By default, as large as leaves room for the rest of the finish.
    pub size: Option<Curve<Vec3>>,
    pub round: Curve<f32>,
    pub is_inverted: Curve<bool>,
}

/// Warps at even times over a cycle, with both its ends.
pub struct WarpSpec {
    pub warps: Vec<Warp>,
    pub period: f64,
    pub loops: bool,
}

impl FinishSpec {
    pub const NONE: Self = Self {
        warp: None,
        mask: None,
        hue: None,
        saturation: None,
        brightness: None,
        blur: None,
        border: None,
        glow: None,
        shadow: None,
        smear: None,
    };

    /// Nothing if it leaves the drawn picture as it is.
    pub fn at(&self, time: f64) -> Option<Finish> {
        let filters = [&self.hue, &self.saturation, &self.brightness, &self.blur];
        let has_halo = self.border.is_some() || self.glow.is_some() || self.shadow.is_some();
        if !has_halo && self.warp.is_none() && self.mask.is_none() && filters.iter().all(|curve| curve.is_none()) {
            return None;
        }
        let or = |curve: &Option<Curve<f32>>, usual: f32| curve.as_ref().map_or(usual, |curve| curve.at(time));
        let mut finish = Finish {
            square: None,
            warp: self.warp.as_ref().map(|warp| warp.at(time)),
            mask: None,
            hue: or(&self.hue, 0.0),
            saturation: or(&self.saturation, 1.0).max(0.0),
            brightness: or(&self.brightness, 1.0).max(0.0),
            blur: or(&self.blur, 0.0).max(0.0),
            border: self.border.as_ref().map(|border| border.at(time)),
            glow: self.glow.as_ref().map(|glow| glow.at(time)),
            shadow: self.shadow.as_ref().map(|shadow| DropShadow {
                offset: shadow.offset.at(time).truncate(),
                blur: shadow.blur.at(time).max(0.0),
                color: shadow.color.at(time),
            }),
        };
        finish.mask = self.mask.as_ref().map(|mask| mask.at(time, 1.0 - 2.0 * finish.reach().min(MOST_FINISH_REACH)));
        Some(finish)
    }

    /// The farthest that it spreads beyond what is drawn, as a share of the picture's shorter side.
    pub fn reach(&self, duration: f64) -> f32 {
        const STEPS: u32 = 120;
        let spreading = Self { warp: None, mask: None, ..self.clone() };
        let finishes = (0..=STEPS).filter_map(|step| spreading.at(duration * f64::from(step) / f64::from(STEPS)));
        finishes.map(|finish| finish.reach()).fold(0.0, f32::max)
    }
}

impl HaloSpec {
    pub const BORDER: Halo = Halo { width: 0.035, color: Color::WHITE };
    pub const GLOW: Halo = Halo { width: 0.08, color: Color::hex(0xffd84d) };

    pub fn constant(halo: Halo) -> Self {
        Self { width: Curve::constant(halo.width), color: Curve::constant(halo.color) }
    }

    fn at(&self, time: f64) -> Halo {
        Halo { width: self.width.at(time).max(0.0), color: self.color.at(time) }
    }
}

impl MaskSpec {
    fn at(&self, time: f64, usual_size: f32) -> Mask {
        Mask {
            shape: match self.shape {
                MaskShape::Box(_) => MaskShape::Box(self.round.at(time).max(0.0)),
                _ => self.shape.clone(),
            },
            center: self.center.at(time).truncate(),
            size: self.size.as_ref().map_or(Vec2::splat(usual_size), |size| size.at(time).truncate()),
            is_inverted: self.is_inverted.at(time),
        }
    }
}

impl WarpSpec {
    fn at(&self, time: f64) -> Warp {
        let time = if self.loops { math::within_cycle(time, self.period) } else { time.clamp(0.0, self.period) };
        let place = time / self.period * (self.warps.len() - 1) as f64;
        let before = (place as usize).min(self.warps.len() - 2);
        let nodes = self.warps[before].0.iter().zip(&self.warps[before + 1].0);
        Warp(nodes.map(|(from, to)| from.lerp(*to, (place - before as f64) as f32)).collect())
    }
}

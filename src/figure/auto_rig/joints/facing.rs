//! Tells a figure's front from its back.

use super::super::surface::Surface;
use super::upright::Fit;
use crate::base::Bounds;

/// The least evidence that tells. Long toes give 0.5.
const CLEAR: f32 = 0.12;
/// The most that the face counts for, since hair and hats have detail too.
const MOST_FACE: f32 = 0.2;

/// Whether it faces -z, if its toes or its face show which way it faces.
pub fn faces_back(fit: &Fit, surface: &Surface) -> Option<bool> {
    let lead = toe_lead(fit) + face_lead(fit, surface).clamp(-MOST_FACE, MOST_FACE);
    (lead.abs() > CLEAR).then_some(lead < 0.0)
}

/// How much further the feet go along +z than along -z from under the legs, as a share of their length.
fn toe_lead(fit: &Fit) -> f32 {
    let lead = |side: usize| {
        let [hip, _, ankle] = fit.joints.legs[side];
        let [ahead, behind] = fit.soles[side].map(|end| end.z - ankle.lerp(hip, 0.25).z);
        if ahead > behind { (ahead + behind) / (ahead - behind) } else { 0.0 }
    };
    lead(0).midpoint(lead(1))
}

/// A face has more vertices than the back of a head. This is their mean z, from -1 to 1 across the head.
fn face_lead(fit: &Fit, surface: &Surface) -> f32 {
    let corners = surface.triangles.iter().flatten().map(|&corner| surface.points[corner as usize]);
    let head = corners.filter(|point| point.y > fit.joints.head.y);
    let bounds = Bounds::around(head.clone());
    let mean = head.clone().map(|point| f64::from(point.z)).sum::<f64>() / head.count() as f64;
    let lead = 2.0 * (mean as f32 - bounds.center().z) / bounds.size().z;
    if lead.is_finite() { lead } else { 0.0 }
}

//! Averages the best bodies, since the very best owes some of its lead to luck.

use glam::Vec2;

use super::body::{HEAD, NECK};
use super::evidence::Evidence;
use super::search::Candidate;

/// How many bodies are asked.
const VOTERS: usize = 150;
/// A body that costs this much more than the best has 1/e of its weight.
const TEMPERATURE: f32 = 3.0;
/// A joint further from the best body's than this share of the figure's height is on something else, and has no say.
const DISSENT: f32 = 0.12;

/// The joints in the order of the roles. The best candidate comes first.
pub fn agreed_points(candidates: &[Candidate], evidence: &Evidence) -> [Vec2; 15] {
    let best = candidates[0];
    let voters = candidates.iter().take(VOTERS).filter(|voter| voter.body.is_all_head == best.body.is_all_head);
    let votes: Vec<_> =
        voters.map(|voter| (voter.body.points(), libm::expf((best.cost - voter.cost) / TEMPERATURE))).collect();
    let mut points = best.body.points();
    // The neck and the head stay with the best body's ellipse.
    for role in (0..points.len()).filter(|role| ![NECK, HEAD].contains(role)) {
        let own = points[role];
        let near = votes.iter().filter(|(points, _)| points[role].distance(own) < DISSENT * evidence.height());
        let sum: Vec2 = near.clone().map(|(points, weight)| points[role] * weight).sum();
        let mean = sum / near.map(|(_, weight)| weight).sum::<f32>();
        // The mean of two places on a thin, curved limb is beside it.
        if evidence.at(mean).depth >= evidence.at(own).depth.min(0.0) {
            points[role] = mean;
        }
    }
    points
}

//! The three pivots of a drawn arm or leg.

use glam::Vec2;

use super::regions::Region;

/// How far along a limb with no hand or foot of its own the last joint is.
const TO_END: f32 = 0.8;

/// What is drawn of one limb.
pub struct LimbRegions {
    /// All but the hand or foot.
    pub shaft: Region,
    /// The forearm or shin, if that is a layer of its own.
    pub lower: Region,
    pub end: Region,
}

impl LimbRegions {
    /// The top, middle and end joints. The limb hangs from whichever of its ends is nearer to `anchor`.
    ///
    /// Each joint is the centroid of the points at one distance from the top, so a bent limb is followed round its bend.
    pub fn pivots(&self, anchor: Vec2, spacing: f32) -> Option<[Vec2; 3]> {
        if self.shaft.is_empty() {
            // A floating hand still needs an arm to swing on.
            let end = self.end.around_least(0.3 * self.end.size().max_element(), |point| point.distance(anchor));
            return (!self.end.is_empty() && end.distance(anchor) > spacing)
                .then(|| [anchor, anchor.midpoint(end), end]);
        }
        let whole = Region([&self.shaft.0[..], &self.end.0].concat());
        let nearest = self.shaft.least(|point| point.distance(anchor));
        let tip = whole.least(|point| -point.distance(nearest));
        let root = self.shaft.least(|point| -point.distance(tip));
        let length = root.distance(tip).max(spacing);
        let thickness = (whole.0.len() as f32 * spacing * spacing / length).min(0.4 * length);
        let top = self.shaft.around_least(0.8 * thickness, |point| -point.distance(tip));

        let ring = |radius: f32| whole.around_least(2.0 * spacing, |point| (point.distance(top) - radius).abs());
        let start_of = |part: &Region| part.around_least(0.6 * thickness, |point| point.distance(top));
        let end = if self.end.is_empty() { ring(TO_END * top.distance(tip)) } else { start_of(&self.end) };
        let middle = if self.lower.is_empty() { ring(top.distance(end) / 2.0) } else { start_of(&self.lower) };
        (top.distance(middle).min(middle.distance(end)) > spacing / 2.0).then_some([top, middle, end])
    }
}

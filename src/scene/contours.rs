//! Overlays of other instants, as line drawings: the onion skin, and the ghost of an earlier version.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{Camera, Item, Lens, Shot, Stroke};
use crate::base::{Bounds, Color};

const BEFORE: Color = Color::hex(0xff4d6d);
const AFTER: Color = Color::hex(0x19b36b);
const GHOST: Color = Color::hex(0xff9500);
/// Seconds from the present to the onion's skins.
const ONION_STEP: f64 = 0.12;
/// Parts smaller than this share of their actor, such as eyes, would only clutter a contour.
const SMALLEST_PART: f32 = 0.1;

impl Shot {
    /// The actors a moment before and a moment after.
    pub(super) fn onion_strokes(&self, time: f64, camera: &Camera) -> Vec<Stroke> {
        let wraps = self.spec.looping == Some(true) && self.duration() > 0.0;
        let skin = |(step, color): (f64, Color)| {
            let other = time + step * ONION_STEP;
            let within = if wraps { other.rem_euclid(self.duration()) } else { other.clamp(0.0, self.duration()) };
            // A traveller's other lap lies as far off as the followed camera has moved in one.
            let followed = |time: f64| self.followed(&self.moment(time), time).unwrap_or_default();
            let laps = if wraps { ((other - within) / self.duration()).round() as f32 } else { 0.0 };
            let shift = if laps == 0.0 { Vec3::ZERO } else { (followed(self.duration()) - followed(0.0)) * laps };
            if within == time { Vec::new() } else { self.contours(within, camera, shift, color) }
        };
        [(-1.0, BEFORE), (1.0, AFTER)].into_par_iter().flat_map_iter(skin).collect()
    }

    /// This shot, drawn over a later version of itself.
    pub fn ghost_strokes(&self, time: f64, camera: &Camera) -> Vec<Stroke> {
        self.contours(time.min(self.duration()), camera, Vec3::ZERO, GHOST)
    }

    /// The actors' outlines, which whatever is solid in the picture hides.
    fn contours(&self, time: f64, camera: &Camera, shift: Vec3, color: Color) -> Vec<Stroke> {
        let (moment, mut strokes) = (self.moment(time), Vec::new());
        let camera = Camera { eye: camera.eye - shift, ..*camera };
        for (actor, posed) in self.actors.iter().zip(&moment.actors).filter(|(actor, _)| !actor.spec.billboard) {
            let items = actor.items(posed, time, &actor.spec.figure.parts, false);
            let bounds: Vec<Bounds> = items.iter().map(|item| Bounds::around(item.points())).collect();
            let whole = bounds.iter().fold(Bounds::EMPTY, |whole, part| whole.union(*part)).size().max_element();
            let large = items.iter().zip(&bounds).filter(|(_, part)| part.size().max_element() > SMALLEST_PART * whole);
            // Set back a little, so that what has not moved is not drawn over.
            let behind = |point: Vec3| point + shift + camera.toward(point) * 0.03 * whole;
            let lines = large.flat_map(|(item, _)| silhouette(item, &camera));
            strokes.extend(lines.map(|ends| Stroke { ends: ends.map(behind), width: 1.2, color, on_top: false }));
        }
        strokes
    }
}

/// The edges between a triangle that faces the camera and one that does not, and the mesh's borders.
fn silhouette(item: &Item, camera: &Camera) -> Vec<[Vec3; 2]> {
    let at = |vertex: u32| item.vertices.positions[vertex as usize];
    let faces_camera = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(at);
        let sight = if let Lens::Perspective(_) = camera.lens {
            a - Vec3A::from(camera.eye)
        } else {
            camera.rotation * Vec3A::NEG_Z
        };
        (b - a).cross(c - a).dot(sight) < 0.0
    };
    let fronts: Vec<bool> = item.mesh.triangles.iter().map(faces_camera).collect();
    let edges = item.mesh.edges().iter().filter(|edge| {
        let [a, b] = edge.faces;
        a == b || fronts[a as usize] != fronts[b as usize]
    });
    edges.map(|edge| edge.ends.map(|end| at(end).into())).collect()
}

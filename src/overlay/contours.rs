//! Overlays of other instants, as line drawings: the onion skin, and the ghost of an earlier version.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::base::{Bounds, Color};
use crate::frame::{Camera, Item, Lens, Stroke};
use crate::scene::Shot;

const BEFORE: Color = Color::hex(0xff4d6d);
const AFTER: Color = Color::hex(0x19b36b);
const GHOST: Color = Color::hex(0xff9500);
/// Seconds from the present to the onion's skins.
const ONION_STEP: f64 = 0.12;
/// Parts smaller than this share of their actor, such as eyes, would only clutter a contour.
const SMALLEST_PART: f32 = 0.1;

/// The actors a moment before and a moment after.
pub fn onion_strokes(shot: &Shot, time: f64, camera: &Camera) -> Vec<Stroke> {
    let duration = shot.duration();
    let wraps = shot.spec().looping == Some(true) && duration > 0.0;
    let skin = |(step, color): (f64, Color)| {
        let other = time + step * ONION_STEP;
        let within = if wraps { other.rem_euclid(duration) } else { other.clamp(0.0, duration) };
        // A traveller's other lap lies as far off as the followed camera has moved in one.
        let followed = |time: f64| shot.followed(&shot.state(time), time).unwrap_or_default();
        let laps = if wraps { ((other - within) / duration).round() as f32 } else { 0.0 };
        let shift = if laps == 0.0 { Vec3::ZERO } else { (followed(duration) - followed(0.0)) * laps };
        if within == time { Vec::new() } else { contours(shot, within, camera, shift, color) }
    };
    [(-1.0, BEFORE), (1.0, AFTER)].into_par_iter().flat_map_iter(skin).collect()
}

/// A shot, to be drawn over a later version of itself.
pub fn ghost_strokes(earlier: &Shot, time: f64, camera: &Camera) -> Vec<Stroke> {
    contours(earlier, time.min(earlier.duration()), camera, Vec3::ZERO, GHOST)
}

/// The actors' outlines, which whatever is solid in the picture hides.
fn contours(shot: &Shot, time: f64, camera: &Camera, shift: Vec3, color: Color) -> Vec<Stroke> {
    let state = shot.state(time);
    let camera = Camera { eye: camera.eye - shift, ..*camera };
    let mut strokes = Vec::new();
    for (actor, posed) in shot.actors().iter().zip(&state.actors).filter(|(actor, _)| !actor.spec.billboard) {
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

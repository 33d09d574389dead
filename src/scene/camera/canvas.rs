//! The view that shows exactly a drawing's canvas.

use glam::Vec3;

use crate::art::Medium;
use crate::base::{Error, Result, limits};
use crate::figure::Canvas;
use crate::scene::spec::{ActorSpec, Output, SceneSpec};

/// Vector art up to this many pixels on a side is sampled finely enough to give each edge its true coverage.
const SMALL_CANVAS: usize = 1024;

/// The first drawing of a scene; a caption only if there is no other.
fn first_canvas(scene: &SceneSpec) -> Result<(&ActorSpec, &Canvas)> {
    let drawings = scene.actors.iter().filter_map(|actor| Some((actor, &actor.figure.drawing.as_ref()?.canvas)));
    let first = drawings.min_by_key(|(actor, _)| actor.billboard);
    first.ok_or_else(|| Error::new("the canvas view shows a drawing's canvas, and this shot has no drawing"))
}

/// Two opposite corners of the canvas, where its actor starts and at its largest.
pub fn canvas_corners(scene: &SceneSpec) -> Result<[Vec3; 2]> {
    let (actor, canvas) = first_canvas(scene)?;

    let mirror = Vec3::ONE.with_x(if actor.flip.at(0.0) { -1.0 } else { 1.0 });
    Ok(canvas.corners.map(|corner| actor.position.at(0.0) + corner * mirror * actor.steady_scale()))
}

/// Gives an output the canvas's own pixels, unless a size was chosen.
pub fn fit_canvas(scene: &SceneSpec, output: &mut Output) -> Result<()> {
    let (_, canvas) = first_canvas(scene)?;
    if !output.is_size_chosen {
        let [width, height] = canvas.pixels;
        limits::check_picture(width, height).map_err(|error| error.within("the canvas needs a smaller --size"))?;
        output.size = canvas.pixels;
    }
    if output.size == canvas.pixels {
        // More samples would only blur pixels that already line up.
        let samples = match canvas.medium {
            Medium::Vector if canvas.pixels.iter().all(|&side| side <= SMALL_CANVAS) => 4,
            Medium::Vector => 2,
            Medium::Painted | Medium::PixelArt => 1,
        };
        output.style.antialias.get_or_insert(samples);
    }
    Ok(())
}

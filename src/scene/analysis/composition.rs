//! An analysed shot, framed for one size of picture.

use glam::{Vec3, Vec4};

use super::motion::Analysis;
use super::picture_frame::PictureFrame;
use super::view::View;
use crate::base::Result;
use crate::frame::{Camera, Item, Lens, Style};
use crate::scene::camera::{AutoCamera, Room, Subject, TimedState};
use crate::scene::contents::Scene;
use crate::scene::ground::ScrollingGround;
use crate::scene::spec::{CameraSpec, Framing, Output};
use crate::scene::state::ShotState;
use crate::scene::world::World;

/// Ends that differ by less than this share of the largest thing's size are the same picture.
const SAME_PICTURE: f32 = 1e-3;

pub struct Composition {
    /// One for each view.
    cameras: Vec<AutoCamera>,
    frame: PictureFrame,
    /// Whether the picture ends as it began.
    pub closes: bool,
    /// With the camera's offset in the middle of the shot, when the floor is where it was laid.
    scrolling: Option<(ScrollingGround, Vec3)>,
}

impl Composition {
    pub fn new(scene: &Scene, analysis: &Analysis, output: &Output) -> Result<Self> {
        let world = &scene.world;
        let frame = PictureFrame::new(world, output);
        let camera =
            |(view, (_, spec))| auto_camera(world, analysis, (view, spec), &frame.room(world, view), &output.style);
        let cameras = analysis.views.iter().zip(world.spec.camera.sequence()).map(camera).collect::<Result<_>>()?;
        let mut composition = Self { cameras, frame, closes: false, scrolling: None };
        let [first, last] = [&analysis.first, &analysis.last].map(|end| {
            picture_summary(scene, end, &composition.camera(world, analysis, &end.state, end.time), analysis.unit)
        });
        composition.closes =
            first.len() == last.len() && first.iter().zip(&last).all(|(a, b)| a.distance(*b) < SAME_PICTURE);
        composition.scrolling = scrolling(world, analysis, composition.closes);
        Ok(composition)
    }

    pub fn camera(&self, world: &World, analysis: &Analysis, state: &ShotState, time: f64) -> Camera {
        let view = analysis.view_at(time);
        let aimed = analysis.views[view].aimed(world, state);
        self.cameras[view].camera(time, analysis.followed(world, state, time), aimed, world.duration)
    }

    /// What the camera looks at, but for its shake.
    pub fn focus(&self, world: &World, analysis: &Analysis, state: &ShotState, time: f64) -> Vec3 {
        let (view, followed) = (analysis.view_at(time), analysis.followed(world, state, time));
        followed + self.cameras[view].aim_from(time, followed, analysis.views[view].aimed(world, state))
    }

    /// Puts the captions that are fixed in the picture in front of a camera.
    pub fn pin_captions(&self, world: &World, camera: &Camera, time: f64, state: &mut ShotState) {
        for (actor, posed) in world.actors.iter().zip(&mut state.actors) {
            if let Some(pin) = actor.spec.pin {
                posed.placement = self.frame.pinned(pin, camera) * actor.spec.placement(time);
            }
        }
    }

    pub fn floor(&self, world: &World, analysis: &Analysis, state: &ShotState, time: f64) -> Option<Item> {
        let slab = analysis.floor.as_ref()?;
        let Some((scrolling, laid)) = self.scrolling else { return Some(slab.clone()) };
        let moved = (analysis.followed(world, state, time) - laid).with_y(0.0);
        Some(scrolling.carry(slab, moved, unseen_travel(world, state)))
    }
}

/// A view of whole things also takes in a slab that was cut to the action, or else where each point's shadow falls.
fn auto_camera(
    world: &World,
    analysis: &Analysis,
    (view, spec): (&View, &CameraSpec),
    room: &Room,
    style: &Style,
) -> Result<AutoCamera> {
    let subject = if view.framing == Framing::Canvas { Subject::Drawing } else { analysis.subject };
    let fitted = |cloud: &[Vec3]| AutoCamera::new(spec, cloud, subject, room).map_err(|error| error.at(&spec.origin));
    let more: Vec<Vec3> = match (analysis.floor.as_ref().filter(|_| view.is_full()), world.spec.visible_ground()) {
        (Some(slab), Some(ground)) if ground.size.is_none() && view.is_fixed() => slab.points().collect(),
        (Some(catcher), None) => {
            let level = catcher.mesh.positions[0].y;
            let rotation = fitted(&[])?.camera(0.0, Vec3::ZERO, None, 1.0).rotation;
            let slant = world.spec.lighting.lit(style, 0.0).shadow_slant(rotation);
            view.cloud.iter().map(|point| point + Vec3::new(slant.x, -1.0, slant.y) * (point.y - level)).collect()
        }
        _ => return fitted(&view.cloud),
    };
    fitted(&[&view.cloud[..], &more].concat())
}

/// Numbers that are about equal at two times if the pictures are: colors, the zoom, and points as the camera sees them.
fn picture_summary(scene: &Scene, TimedState { time, state }: &TimedState, camera: &Camera, unit: f32) -> Vec<Vec4> {
    let world = &scene.world;
    let seen = |point: Vec3| (camera.rotation.conjugate() * (point - camera.eye) / unit).extend(0.0);
    let (Lens::Perspective(half_height) | Lens::Orthographic(half_height)) = camera.lens;
    let mut summary = vec![world.spec.background.at(*time).0, Vec4::splat(libm::logf(half_height))];
    for (actor, posed) in world.actors.iter().zip(&state.actors).filter(|(actor, _)| actor.spec.pin.is_none()) {
        for item in actor.items(posed, *time, actor.spec.figure.hull(), false) {
            summary.extend([item.tint, item.color.map_or(Vec4::ZERO, |color| color.0)]);
            summary.extend(item.points().map(seen));
        }
    }
    summary.extend(scene.effects.iter().flat_map(|effect| effect.points(world, state, *time)).map(seen));
    summary
}

/// How far the first actor that is kept on the spot has really gone.
fn unseen_travel(world: &World, state: &ShotState) -> Vec3 {
    let on_the_spot = world.actors.iter().zip(&state.actors).find(|(actor, _)| actor.spec.in_place);
    on_the_spot.map_or(Vec3::ZERO, |(_, posed)| posed.placement.transform_vector3(posed.pose.travel.position))
}

/// Level ground scrolls under a walk on the spot, and under one that the camera follows round a loop.
fn scrolling(world: &World, analysis: &Analysis, closes: bool) -> Option<(ScrollingGround, Vec3)> {
    let ground = world.spec.visible_ground().filter(|ground| ground.uneven_area().is_none())?;
    let [first, middle, last] = [&analysis.first, &analysis.middle, &analysis.last]
        .map(|sample| analysis.followed(world, &sample.state, sample.time));
    let unseen = unseen_travel(world, &analysis.last.state) - unseen_travel(world, &analysis.first.state);
    let loops = world.spec.looping.unwrap_or(closes);
    let scrolls = if first == last { unseen != Vec3::ZERO && middle == first } else { loops };
    scrolls.then(|| {
        let (_, tile) = ground.layout(analysis.action, analysis.unit);
        (ScrollingGround::new(tile, last - first + unseen), middle)
    })
}

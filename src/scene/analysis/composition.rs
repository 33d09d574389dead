//! An analysed shot, framed for one size of picture.

use glam::{Vec3, Vec4};

use super::motion::Analysis;
use super::picture_frame::PictureFrame;
use crate::base::Result;
use crate::frame::{Camera, Item, Lens};
use crate::scene::camera::{AutoCamera, TimedState};
use crate::scene::contents::Scene;
use crate::scene::ground::ScrollingGround;
use crate::scene::spec::Output;
use crate::scene::state::ShotState;
use crate::scene::world::World;

/// Ends that differ by less than this share of the largest thing's size are the same picture.
const SAME_PICTURE: f32 = 1e-3;

pub struct Composition {
    auto_camera: AutoCamera,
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
        let auto_camera =
            AutoCamera::new(&world.spec.camera, &analysis.cloud, analysis.subject, &frame.room(world, analysis))?;
        let [first, last] = [&analysis.first, &analysis.last].map(|end| {
            let camera = auto_camera.camera(end.time, analysis.follow.offset(&world.actors, &end.state, end.time));
            picture_summary(scene, end, &camera, analysis.unit)
        });
        let closes = first.len() == last.len() && first.iter().zip(&last).all(|(a, b)| a.distance(*b) < SAME_PICTURE);
        Ok(Self { auto_camera, frame, closes, scrolling: scrolling(world, analysis, closes) })
    }

    /// `followed` is where the camera has been carried.
    pub fn camera(&self, time: f64, followed: Vec3) -> Camera {
        self.auto_camera.camera(time, followed)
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
        let moved = (analysis.follow.offset(&world.actors, state, time) - laid).with_y(0.0);
        Some(scrolling.carry(slab, moved, unseen_travel(world, state)))
    }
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
        .map(|sample| analysis.follow.offset(&world.actors, &sample.state, sample.time));
    let unseen = unseen_travel(world, &analysis.last.state) - unseen_travel(world, &analysis.first.state);
    let loops = world.spec.looping.unwrap_or(closes);
    let scrolls = if first == last { unseen != Vec3::ZERO && middle == first } else { loops };
    scrolls.then(|| {
        let (_, tile) = ground.layout(analysis.action, analysis.unit);
        (ScrollingGround::new(tile, last - first + unseen), middle)
    })
}

//! For the pixel style: times each part of a figure as a sprite artist would, where otherwise its edges would crawl.
//!
//! A slow part keeps its drawing until it has turned by a pixel, and moves only by whole pixels. It changes on a beat,
//! together with the others. A fast part moves in every frame.

mod beats;
mod timing;

use glam::{Affine3A, Vec2, Vec3};

use crate::base::math;
use crate::figure::Figure;
use crate::frame::Camera;
use crate::rig::{JointId, JointSlice, PerJoint};
pub use beats::{Beat, Beats};
use timing::{Drawing, FAST, LEAST_TURN, Timing, replay};

/// The pixels that a joint's surface must reach, for it to be held by itself and not with its parent.
const LEAST_REACH: f32 = 2.0;

pub struct PixelHold<'a> {
    pub camera: Camera,
    /// What the shot's own camera looks at. A part that travels with that stands still in the picture.
    pub focus: Vec3,
    /// The last but one is the present.
    pub beats: &'a [Beat],
    /// Half the picture's height, in pixels.
    pub half_height: f32,
}

impl PixelHold<'_> {
    fn pixels(&self, meters: f32) -> f32 {
        meters * 2.0 * self.half_height / self.camera.height_at_focus()
    }

    /// `actor` is its place in the shot. `matrices` are in figure space, which is at `placement`.
    pub fn hold(&self, actor: usize, figure: &Figure, placement: &Affine3A, matrices: &mut JointSlice<Affine3A>) {
        let skeleton = &figure.rig.skeleton;
        let now: PerJoint<Affine3A> = matrices.iter().map(|matrix| *placement * *matrix).collect();
        let rest = skeleton.matrices(skeleton.rest());
        let grown = |joint: JointId| {
            math::longest_axis(&now[joint].matrix3) / math::longest_axis(&rest[joint].matrix3).max(1e-12)
        };
        let own_reaches: PerJoint<f32> =
            skeleton.ids().map(|joint| self.pixels(figure.reaches()[joint] * grown(joint))).collect();
        // A face's bones and a helmet must not slide on their head, so they are held in its space.
        let is_main = |&joint: &JointId| {
            own_reaches[joint] >= LEAST_REACH
                && figure.rig.roles.as_ref().is_none_or(|roles| roles.named().any(|role| role.1 == joint))
        };
        let mains: PerJoint<Option<JointId>> =
            skeleton.ids().map(|joint| skeleton.lineage(joint).find(is_main)).collect();
        let mut reaches = skeleton.per_joint(0f32);
        for joint in skeleton.ids().filter(|&joint| own_reaches[joint] > 0.0) {
            let Some(main) = mains[joint] else { continue };
            let distance = self.pixels(now[joint].translation.distance(now[main].translation));
            reaches[main] = reaches[main].max(distance + own_reaches[joint]);
        }

        let to_figure = math::safe_inverse(placement);
        let mut steps = skeleton.per_joint(Vec::new());
        let mut corrections = skeleton.per_joint(Affine3A::IDENTITY);
        for &joint in skeleton.order() {
            let parent = skeleton.parent(joint);
            let pose = |beat: &Beat, joint: JointId| beat.joints[actor][joint];
            let held = match mains[joint] {
                Some(main) if main == joint => {
                    let poses: Vec<Affine3A> = self.beats.iter().map(|beat| pose(beat, joint)).collect();
                    let above = parent.and_then(|parent| mains[parent]).map_or(&[][..], |above| &steps[above]);
                    let (held, own_steps) = self.held_alone(&poses, &now[joint], reaches[joint], above);
                    steps[joint] = own_steps;
                    Some(held)
                }
                Some(main) if own_reaches[joint] > 0.0 => {
                    let carried = |beat: &Beat| now[main] * math::safe_inverse(&pose(beat, main)) * pose(beat, joint);
                    let poses: Vec<Affine3A> = self.beats.iter().map(carried).collect();
                    Some(corrections[main] * self.held_on_main(&poses, &now[joint], own_reaches[joint]))
                }
                _ => None,
            };
            let inherited = parent.map_or(Affine3A::IDENTITY, |parent| corrections[parent]);
            corrections[joint] = held.map_or(inherited, |held| held * math::safe_inverse(&now[joint]));
            matrices[joint] = to_figure * held.unwrap_or(inherited * now[joint]);
        }
    }

    /// `poses` are those of each beat, put on its main joint as that is now.
    fn held_on_main(&self, poses: &[Affine3A], now: &Affine3A, reach: f32) -> Affine3A {
        let apart =
            |a: &Affine3A, b: &Affine3A| turn(a, b) * reach + self.pixels(a.translation.distance(b.translation));
        let Timing { drawing, .. } = replay(&vec![Vec2::ZERO; poses.len()], |a, b| apart(&poses[a], &poses[b]), &[]);
        drawing.map(|drawing| poses[drawing.beat]).filter(|held| apart(held, now) < LEAST_TURN + FAST).unwrap_or(*now)
    }

    /// Also gives the steps that it took. `above` are those of the part that it hangs on.
    fn held_alone(&self, poses: &[Affine3A], now: &Affine3A, reach: f32, above: &[Vec2]) -> (Affine3A, Vec<Vec2>) {
        let position = |beat: usize| Vec3::from(poses[beat].translation) + self.focus - self.beats[beat].focus;
        let seen = |point: Vec3| self.camera.project(point).map_or(Vec2::NAN, |seen| seen * self.half_height);
        let places: Vec<Vec2> = (0..poses.len()).map(|beat| seen(position(beat))).collect();
        let Timing { drawing, steps } = replay(&places, |a, b| turn(&poses[a], &poses[b]) * reach, above);

        let here = Vec3::from(now.translation);
        let is_fast = places.windows(2).rev().take(2).any(|pair| pair[0].distance(pair[1]) > FAST);
        let held = |Drawing { beat, shift }| {
            let way = seen(here) - places[beat];
            let shift = if is_fast || way.distance(shift) > FAST { way.round() } else { shift };
            // It keeps its depth too, on which the lines between parts depend.
            let is_as_deep = self.pixels(self.camera.depth(position(beat)) - self.camera.depth(here)).abs() < FAST;
            let beside = if is_as_deep { position(beat) } else { here };
            let translation = self.camera.unproject((places[beat] + shift) / self.half_height, beside).into();
            Affine3A { translation, ..poses[beat] }
        };
        // A pose that the beats know nothing of, such as a billboard's, is left as it is. So is one behind the camera.
        let suits = |held: &Affine3A| held.is_finite() && turn(held, now) * reach < LEAST_TURN + FAST;
        (drawing.map(held).filter(suits).unwrap_or(*now), steps)
    }
}

/// How far a point at a unit distance from a joint moves between two poses, leaving aside the joint's own move.
fn turn(from: &Affine3A, to: &Affine3A) -> f32 {
    let change = |axis: usize| {
        let [from, to] = [from, to].map(|pose| pose.matrix3.col(axis));
        from.distance(to) / from.length().max(to.length()).max(1e-12)
    };
    (0..3).map(change).fold(0.0, f32::max)
}

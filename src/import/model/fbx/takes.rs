//! Takes as clips.

use std::collections::BTreeMap;

use glam::Vec4;
use rayon::prelude::*;
use ufbx::{AnimCurve, AnimStack, Element, Node, SceneRoot};

use super::curves::{Lane, bake, key_times};
use super::nodes::with_joints;
use super::numbers;
use crate::base::{Bounds, Result, bail, limits};
use crate::curve::{Space, Track, Value};
use crate::figure::ClipData;
use crate::import::model::allowance::Allowance;
use crate::motion::{RecordedTrack, TrackTarget};
use crate::rig::{DialId, JointId, PerJoint, Skeleton, Transform};

/// Radians: half of the tenth of a degree that is promised, since only a few places between keys are checked.
const TURN_TOLERANCE: f32 = 0.05 * std::f32::consts::PI / 180.0;
/// For a place, as a share of the model's size; for a scale or a weight, as it stands.
const TOLERANCE: f32 = 2e-4;

struct Take<'a> {
    stack: &'a AnimStack,
    /// By the ids of the elements that they move.
    curves: BTreeMap<u32, Vec<&'a AnimCurve>>,
    /// On the file's timeline, in seconds.
    span: [f64; 2],
}

/// One clip for each take, in the file's order. `channels` gives the dial of each blend channel.
pub fn read(
    scene: &SceneRoot,
    skeleton: &Skeleton,
    channels: &BTreeMap<usize, DialId>,
    allowance: &Allowance,
) -> Result<Vec<ClipData>> {
    let tolerances = place_tolerances(scene, skeleton);
    let clip = |stack: &AnimStack| {
        let take = Take::new(stack)?;
        let mut tracks = Vec::new();
        let mut add = |target: TrackTarget, track: Track| {
            allowance.spend(track.bytes()).map(|()| tracks.push(RecordedTrack { target, track }))
        };
        for (joint, node) in with_joints(scene).filter(|_| !take.curves.is_empty()) {
            let moved = take.node_tracks(joint, node, &skeleton.rest()[joint], tolerances[joint]);
            let moved = moved.map_err(|error| error.within(format!("'{}'", skeleton.name(joint))))?;
            moved.into_iter().try_for_each(|(target, track)| add(target, track))?;
        }
        for (&index, &dial) in channels {
            if let Some(track) = take.weight_track(&scene.blend_channels[index])? {
                add(TrackTarget::Dial(dial), track)?;
            }
        }
        Ok(ClipData { name: name(stack), duration: take.span[1] - take.span[0], tracks })
    };
    let of_index = |index: usize| -> Result<ClipData> {
        let stack = &scene.anim_stacks[index];
        clip(stack).map_err(|error: crate::base::Error| error.within(format!("take '{}'", stack.element.name)))
    };
    // Collected in two steps, so that the error is the first one on any number of threads.
    (0..scene.anim_stacks.len()).into_par_iter().map(of_index).collect::<Vec<_>>().into_iter().collect()
}

fn name(stack: &AnimStack) -> Option<String> {
    Some(stack.element.name.to_string()).filter(|name| !name.is_empty())
}

/// In the space of each joint's parent.
fn place_tolerances(scene: &SceneRoot, skeleton: &Skeleton) -> PerJoint<f32> {
    let places = scene.nodes.iter().map(|node| numbers::affine(&node.node_to_world).translation);
    let size = Bounds::around(places).size().length().clamp(0.1, 10.0);
    let parents = skeleton.parent_matrices(skeleton.rest());
    parents.iter().map(|parent| TOLERANCE * size / parent.matrix3.y_axis.length().max(1e-9)).collect()
}

impl<'a> Take<'a> {
    fn new(stack: &'a AnimStack) -> Result<Self> {
        let mut curves: BTreeMap<u32, Vec<&AnimCurve>> = BTreeMap::new();
        for prop in stack.layers.iter().flat_map(|layer| &layer.anim_props) {
            let own = prop.anim_value.curves.iter().filter_map(|curve| curve.as_deref());
            curves.entry(prop.element.element_id).or_default().extend(own);
        }
        let mut span = [stack.time_begin, stack.time_end];
        // A take that does not say when it ends lasts as long as its keys.
        if span[1] <= span[0] {
            let ends = curves.values().flatten().filter_map(|curve| curve.keyframes.last());
            span[1] = ends.map(|key| key.time).fold(span[0], f64::max);
        }
        if !(0.0..=limits::SECONDS).contains(&(span[1] - span[0])) {
            bail!("{:.0} s is over the limit of {} s", span[1] - span[0], limits::SECONDS);
        }
        Ok(Self { stack, curves, span })
    }

    /// Those of the keys that can move an element. Nothing if the take leaves it alone.
    fn times(&self, element: &Element) -> Option<Vec<f64>> {
        let own = self.curves.get(&element.element_id)?;
        let layer_weights = self.stack.layers.iter().filter_map(|layer| self.curves.get(&layer.element.element_id));
        let curves: Vec<&AnimCurve> = own.iter().chain(layer_weights.flatten()).copied().collect();
        Some(key_times(&curves, self.span))
    }

    /// A node with no curves keeps the pose that it was saved in, which may not be its `rest`.
    fn node_tracks(
        &self,
        joint: JointId,
        node: &Node,
        rest: &Transform,
        tolerance: f32,
    ) -> Result<Vec<(TrackTarget, Track)>> {
        let is_posed = numbers::transform(&node.local_transform) != *rest;
        let Some(times) = self.times(&node.element).or_else(|| is_posed.then(|| vec![self.span[0]])) else {
            return Ok(Vec::new());
        };
        let lanes = [
            Lane { space: Space::Linear, tolerance },
            Lane { space: Space::Rotation, tolerance: TURN_TOLERANCE },
            Lane { space: Space::Linear, tolerance: TOLERANCE * rest.scale.length().max(1.0) },
        ];
        let at = |time: f64| {
            let local = numbers::transform(&ufbx::evaluate_transform(&self.stack.anim, node, time));
            [local.translation.pack(), local.rotation.pack(), local.scale.pack()]
        };
        let targets = [TrackTarget::Translation(joint), TrackTarget::Rotation(joint), TrackTarget::Scale(joint)];
        Ok(targets.into_iter().zip(bake(&times, lanes, at)?).collect())
    }

    fn weight_track(&self, channel: &ufbx::BlendChannel) -> Result<Option<Track>> {
        let Some(times) = self.times(&channel.element) else { return Ok(None) };
        let at = |time: f64| [Vec4::X * ufbx::evaluate_blend_weight(&self.stack.anim, channel, time) as f32];
        let baked = bake(&times, [Lane { space: Space::Linear, tolerance: TOLERANCE }], at);
        let [track] = baked.map_err(|error| error.within(format!("'{}'", channel.element.name)))?;
        Ok(Some(track))
    }
}

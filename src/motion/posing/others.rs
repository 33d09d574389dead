//! What stored poses set besides angles. It is played as an emote that adds to the motion below.

use std::sync::Arc;

use glam::Vec4;

use super::{StoredPose, is_still};
use crate::base::{Origin, Result, limits};
use crate::curve::{Curve, Ease, Key, Keys, Space};
use crate::motion::{BindContext, Channel, Clip, Emote, Layer, Layers, Motion, Retime, Source};

/// The least seconds of a fade, which keeps its key apart from the pose's.
const SHORTEST_FADE: f64 = 1e-3;

fn is_same(a: &Channel, b: &Channel) -> bool {
    a.target == b.target && a.property == b.property && a.local == b.local
}

/// One channel through the poses, which are in time order.
fn joined(like: &Channel, poses: &[&StoredPose], is_still: bool) -> Result<Channel> {
    let value = |pose: &StoredPose| pose.others.iter().find(|own| is_same(own, like)).map(|own| own.track.at(0.0));
    let poses: Vec<&StoredPose> = poses.iter().copied().filter(|pose| is_still || value(pose).is_some()).collect();
    let (first, last) = (poses[0], poses[poses.len() - 1]);
    let mut keys = vec![(first.time - first.fade.max(SHORTEST_FADE), None, Ease::Bezier(StoredPose::GENTLE))];
    keys.extend(poses.iter().map(|pose| (pose.time, value(pose), pose.ease())));
    keys.push((last.time + last.fade.max(SHORTEST_FADE), None, Ease::Linear));
    let track = |space: Space, value: &dyn Fn(Option<Vec4>) -> Vec4| {
        let key = |(time, own, ease): &(f64, _, Ease)| Key {
            time: *time,
            value: value(*own),
            ease: ease.clone(),
            ..Key::default()
        };
        Keys { keys: keys.iter().map(key).collect(), ..Keys::default() }.build(space).map(Arc::new)
    };
    Ok(Channel {
        track: track(like.property.space(), &|own| own.unwrap_or(like.property.neutral()))?,
        presence: Some(track(Space::Linear, &|own| Vec4::splat(own.is_some().into()))?),
        ..like.clone()
    })
}

pub fn added(poses: &[&StoredPose], below: Arc<dyn Motion>, context: &BindContext) -> Result<Arc<dyn Motion>> {
    let mut channels: Vec<Channel> = Vec::new();
    for channel in poses.iter().flat_map(|pose| &pose.others) {
        if !channels.iter().any(|known| is_same(known, channel)) {
            channels.push(joined(channel, poses, is_still(below.timing()))?);
        }
    }
    if channels.is_empty() {
        return Ok(below);
    }
    let emote = Clip { duration: limits::SECONDS, channels, emote: Some(Emote::default()), ..Clip::default() };
    let layer = Layer {
        source: Retime::of(Arc::new(emote), Origin::default()),
        start: 0.0,
        stop: None,
        fade: Some([0.0; 2]),
        weight: Curve::constant(1.0),
        mode: None,
        mask: None,
    };
    Layers { bottom: Some(Arc::new(below)), layers: vec![layer] }.bind(context)
}

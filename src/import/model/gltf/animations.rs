//! Animations as tracks.

use glam::{Quat, Vec3, Vec4};

use super::document::Document;
use super::schema::{Animation, AnimationSampler, Channel, item};
use crate::base::{Result, bail};
use crate::curve::{Ease, Space, Track};
use crate::figure::ClipData;
use crate::motion::{RecordedTrack, TrackTarget};
use crate::rig::{DialId, JointId};

/// `dials` gives, for each node, the dial of each of its morph targets.
pub fn read(document: &Document, animation: &Animation, dials: &[Vec<DialId>]) -> Result<ClipData> {
    let mut tracks = Vec::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = item(&animation.samplers, channel.sampler, "sampler");
        let read = sampler.and_then(|sampler| channel_tracks(document, channel, sampler, dials));
        tracks.extend(read.map_err(|error| error.within(format!("channel {index}")))?);
    }
    let duration = tracks.iter().map(|track| track.track.end()).fold(0.0, f64::max);
    let name = loop_name(animation).or_else(|| animation.name.clone());
    Ok(ClipData { name: name.filter(|name| !name.is_empty()), duration, tracks })
}

/// The name of a loop that Limber baked, without the suffix that it added for Godot.
pub fn loop_name(animation: &Animation) -> Option<String> {
    let name = animation.name.as_deref().filter(|_| animation.extras["loop"] == true)?;
    Some(name.strip_suffix(animation.extras["suffix"].as_str().unwrap_or_default()).unwrap_or(name).to_owned())
}

fn channel_tracks(
    document: &Document,
    channel: &Channel,
    sampler: &AnimationSampler,
    dials: &[Vec<DialId>],
) -> Result<Vec<RecordedTrack>> {
    // A channel with no node belongs to an extension.
    let Some(node) = channel.target.node else { return Ok(Vec::new()) };
    let dials = item(dials, node, "node")?;
    let joint = JointId::from(node);
    let vectors = || -> Result<Vec<Vec4>> {
        Ok(document.floats(sampler.output)?.into_iter().map(|value| Vec3::from(value).extend(0.0)).collect())
    };
    let (targets, values): (Vec<TrackTarget>, Vec<Vec4>) = match channel.target.path.as_str() {
        "translation" => (vec![TrackTarget::Translation(joint)], vectors()?),
        "scale" => (vec![TrackTarget::Scale(joint)], vectors()?),
        "rotation" => {
            (vec![TrackTarget::Rotation(joint)], document.floats(sampler.output)?.into_iter().map(Vec4::from).collect())
        }
        "weights" if dials.is_empty() => return Ok(Vec::new()),
        "weights" => {
            let weights = document.floats(sampler.output)?.into_iter().map(|[weight]| Vec4::X * weight);
            (dials.iter().map(|&dial| TrackTarget::Dial(dial)).collect(), weights.collect())
        }
        path => bail!("'{path}' is not a property that can be animated"),
    };
    let times = times(document, sampler)?;
    let ease = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Some(Ease::Linear),
        Some("STEP") => Some(Ease::Step),
        Some("CUBICSPLINE") => None,
        Some(other) => bail!("'{other}' is not an interpolation"),
    };
    let needed = times.len() * targets.len() * if ease.is_some() { 1 } else { 3 };
    if values.len() != needed {
        bail!("its {} keys need {needed} values, and it has {}", times.len(), values.len());
    }
    document.spend(24 * needed)?;
    let track = |(slot, &target): (usize, &TrackTarget)| {
        let own: Vec<Vec4> = values[slot..].iter().step_by(targets.len()).copied().collect();
        let space = if matches!(target, TrackTarget::Rotation(_)) { Space::Rotation } else { Space::Linear };
        let valid =
            |value: Vec4| if space == Space::Rotation { value.normalize_or(Quat::IDENTITY.into()) } else { value };
        let track = match &ease {
            Some(ease) => Track::uniform(times.clone(), own.into_iter().map(valid).collect(), space, ease.clone()),
            None => {
                let keys = own.as_chunks().0.iter().map(|&[arrive, value, leave]| [arrive, valid(value), leave]);
                Track::cubic(times.clone(), &keys.collect::<Vec<_>>(), space)
            }
        };
        RecordedTrack { target, track }
    };
    Ok(targets.iter().enumerate().map(track).collect())
}

/// Two keys at one time are allowed: exporters write jumps that way.
fn times(document: &Document, sampler: &AnimationSampler) -> Result<Vec<f64>> {
    let times: Vec<f64> = document.floats(sampler.input)?.into_iter().map(|[time]| time.into()).collect();
    if times.is_empty() {
        bail!("it has no keys");
    }
    match times.windows(2).position(|pair| pair[1] < pair[0]) {
        Some(key) => bail!("key {} at time {} comes after a key at {}", key + 1, times[key + 1], times[key]),
        None => Ok(times),
    }
}

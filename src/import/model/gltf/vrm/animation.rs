//! The face of a VRM Animation, which keeps each weight as the x of a node, and the gaze as a node's rotation.

use glam::{Quat, Vec3, Vec4};

use super::schema::Animation;
use super::{add_dial, gaze, joint};
use crate::base::{Result, limits};
use crate::curve::{Ease, Space, Track};
use crate::figure::ModelData;
use crate::import::model::gltf::document::Document;
use crate::motion::{RecordedTrack, TrackTarget};
use crate::rig::Skeleton;

/// Samples a second of the gaze, whose angles are not straight between keys.
const GAZE_RATE: f64 = 60.0;

/// Turns the tracks of those nodes into tracks of dials, named as an avatar's are.
pub fn add_face(document: &Document, animation: &Animation, model: &mut ModelData) -> Result<()> {
    let mut joints = model.skeleton.joints().to_vec();
    for (name, expression) in animation.expressions.all() {
        let node = joint(document, expression.node).map_err(|error| error.within(name))?;
        let dial = add_dial(&mut model.dials, name);
        let tracks = model.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
        for track in tracks.filter(|track| track.target == TrackTarget::Translation(node)) {
            track.target = TrackTarget::Dial(dial);
        }
        joints[node].is_bone = false;
    }
    if let Some(look) = animation.look_at {
        let node = joint(document, look.node).map_err(|error| error.within("lookAt"))?;
        let dials = gaze::DIALS.map(|name| add_dial(&mut model.dials, name));
        for clip in &mut model.clips {
            let Some(place) = clip.tracks.iter().position(|track| track.target == TrackTarget::Rotation(node)) else {
                continue;
            };
            let tracks = gaze_tracks(document, &clip.tracks.remove(place).track)?;
            let targets = dials.map(TrackTarget::Dial);
            clip.tracks.extend(targets.into_iter().zip(tracks).map(|(target, track)| RecordedTrack { target, track }));
        }
        joints[node].is_bone = false;
    }
    model.skeleton = Skeleton::new(joints)?;
    Ok(())
}

/// How far to the left and upward the node turns +z.
fn gaze_tracks(document: &Document, turns: &Track) -> Result<[Track; 2]> {
    let steps = (turns.end().clamp(0.0, limits::SECONDS) * GAZE_RATE).ceil() as usize;
    document.spend(48 * steps)?;
    let times: Vec<f64> = (0..=steps).map(|step| step as f64 / GAZE_RATE).collect();
    let angles = |time: f64| {
        let ahead = Quat::from_vec4(turns.at(time)) * Vec3::Z;
        [libm::atan2f(ahead.x, ahead.z), libm::asinf(ahead.y.clamp(-1.0, 1.0))]
    };
    Ok([0, 1].map(|axis| {
        let values = times.iter().map(|&time| Vec4::X * angles(time)[axis].to_degrees() / gaze::FULL_LOOK).collect();
        Track::uniform(times.clone(), values, Space::Linear, Ease::Linear)
    }))
}

//! A shot's `camera`.

use super::timebase::Timebase;
use crate::base::{Result, names};
use crate::curve::Curve;
use crate::scene::{CameraSpec, FRAMINGS, FollowSpec, VIEWS};
use crate::script::value::{Arg, Data};

const FIELDS: [&str; 12] =
    ["view", "yaw", "pitch", "eye", "target", "fov", "projection", "height", "zoom", "follow", "framing", "margin"];

fn from_view(angles: [f32; 2]) -> CameraSpec {
    let [yaw, pitch] = angles.map(|angle| Some(Curve::constant(angle)));
    CameraSpec { yaw, pitch, ..CameraSpec::default() }
}

/// A table, or just the name of a view or a framing.
pub fn read_camera(arg: &Arg, timebase: &Timebase) -> Result<CameraSpec> {
    if let Data::Text(name) = arg.data {
        let framings = FRAMINGS.map(|(name, framing)| (name, CameraSpec::framing(framing)));
        let choices = [&VIEWS.map(|(name, angles)| (name, from_view(angles)))[..], &framings].concat();
        return arg.blame(names::choose("view", name, &choices));
    }
    let fields = arg.fields(&FIELDS)?;
    let view = fields.with("view", |view| view.choice("view", &VIEWS))?.map(from_view).unwrap_or_default();
    let within = |name: &str, least: f64, most: f64| {
        fields.with(name, |arg| arg.curve_with(timebase, |value| Ok(value.within(least, most)? as f32)))
    };
    let orthographic =
        fields.with("projection", |arg| arg.choice("projection", &[("perspective", false), ("orthographic", true)]))?;
    if orthographic.unwrap_or(fields.get("height").is_some()) {
        fields.forbid(&["fov"], "is for a perspective camera; an orthographic one has a height")?;
    } else {
        fields.forbid(&["height"], "is for an orthographic camera; a perspective one has a fov")?;
    }
    if fields.get("eye").is_some() {
        fields.forbid(
            &["view", "yaw", "pitch", "framing", "margin"],
            "cannot go with an eye, which places the camera by hand",
        )?;
    }
    Ok(CameraSpec {
        yaw: fields.curve("yaw", timebase)?.or(view.yaw),
        pitch: fields.curve("pitch", timebase)?.or(view.pitch),
        eye: fields.curve("eye", timebase)?,
        target: fields.curve("target", timebase)?,
        fov: within("fov", 0.1, 170.0)?,
        orthographic,
        height: within("height", 1e-6, 1e9)?,
        zoom: within("zoom", 1e-3, 1e3)?,
        follow: fields
            .with("follow", |follow| {
                if matches!(follow.data, Data::Bool(false)) {
                    Ok(FollowSpec::Nothing)
                } else {
                    follow.to().map(FollowSpec::Named)
                }
            })?
            .unwrap_or_default(),
        framing: fields.with("framing", |framing| framing.choice("framing", &FRAMINGS))?.unwrap_or_default(),
        is_framing_chosen: fields.get("framing").is_some(),
        margin: fields.with("margin", |margin| margin.within(0.0, 0.45))?.map(|margin| margin as f32),
        origin: arg.origin(),
    })
}

//! A shot's `camera`.

use super::timebase::Timebase;
use crate::base::{Result, names};
use crate::curve::Curve;
use crate::figure::PointSpec;
use crate::scene::{CameraSpec, FRAMINGS, FollowSpec, VIEWS};
use crate::script::value::{Arg, Data, Fields};

const FIELDS: [&str; 14] = [
    "view",
    "yaw",
    "pitch",
    "eye",
    "target",
    "fov",
    "projection",
    "height",
    "zoom",
    "follow",
    "framing",
    "margin",
    "roll",
    "shake",
];
/// What `shake = true` stands for.
const USUAL_SHAKE: f32 = 0.02;

fn from_view(angles: [f32; 2]) -> CameraSpec {
    let [yaw, pitch] = angles.map(|angle| Some(Curve::constant(angle)));
    CameraSpec { yaw, pitch, ..CameraSpec::default() }
}

/// One camera, or keys of cameras to cut between.
pub fn read_camera(arg: &Arg, timebase: &Timebase) -> Result<CameraSpec> {
    if !arg.is_keys() {
        return read_one(arg, timebase);
    }
    let mut cuts = arg.steps("a cut, { time, camera }", |camera| read_one(camera, timebase))?;
    cuts.iter().for_each(|&(time, _)| timebase.reach(time));
    let (_, first) = cuts.remove(0);
    Ok(CameraSpec { cuts, ..first })
}

fn read_follow(arg: &Arg, timebase: &Timebase) -> Result<FollowSpec> {
    match arg.data {
        Data::Bool(false) => Ok(FollowSpec::Nothing),
        _ if arg.is_keys() => {
            let keys = arg.steps("a key, { time, \"name\" }", |name| name.to())?;
            keys.iter().for_each(|&(time, _)| timebase.reach(time));
            Ok(FollowSpec::Keyed(keys))
        }
        _ => arg.to().map(FollowSpec::Named),
    }
}

/// A camera with no eye keeps a named target in the middle by following it.
fn read_target(arg: &Arg, fields: &Fields, timebase: &Timebase, camera: &mut CameraSpec) -> Result<()> {
    let PointSpec { of, offset, .. } = arg.point(timebase)?;
    // A whole figure is framed about its middle, and not about its feet.
    let is_whole = matches!(arg.data, Data::Text(name) if !name.contains('.'));
    camera.target = Some(offset).filter(|_| !is_whole || camera.eye.is_some());
    match of {
        Some(name) if camera.eye.is_none() => {
            fields.forbid(
                &["follow"],
                "cannot go with a named target, which the camera follows already; give an eye too",
            )?;
            camera.follow = FollowSpec::Named(name);
        }
        name => camera.aim = name,
    }
    Ok(())
}

/// A table, or just the name of a view or a framing.
fn read_one(arg: &Arg, timebase: &Timebase) -> Result<CameraSpec> {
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
    let shake = |arg: &Arg| {
        if let Data::Bool(on) = *arg.data { Ok(USUAL_SHAKE * f32::from(on)) } else { Ok(arg.within(0.0, 0.5)? as f32) }
    };
    let mut camera = CameraSpec {
        yaw: fields.curve("yaw", timebase)?.or(view.yaw),
        pitch: fields.curve("pitch", timebase)?.or(view.pitch),
        eye: fields.curve("eye", timebase)?,
        roll: fields.curve("roll", timebase)?,
        shake: fields.with("shake", |arg| arg.curve_with(timebase, shake))?,
        fov: within("fov", 0.1, 170.0)?,
        orthographic,
        height: within("height", 1e-6, 1e9)?,
        zoom: within("zoom", 1e-3, 1e3)?,
        follow: fields.with("follow", |arg| read_follow(arg, timebase))?.unwrap_or_default(),
        framing: fields.with("framing", |framing| framing.choice("framing", &FRAMINGS))?.unwrap_or_default(),
        is_framing_chosen: fields.get("framing").is_some(),
        margin: fields.with("margin", |margin| margin.within(0.0, 0.45))?.map(|margin| margin as f32),
        origin: arg.origin(),
        ..CameraSpec::default()
    };
    fields.with("target", |target| read_target(target, &fields, timebase, &mut camera))?;
    Ok(camera)
}

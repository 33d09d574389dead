//! `clip`, `emote` and `sequence`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Error, Result, limits, names};
use crate::motion::{Channel, Clip, Emote, Property, Sequence};
use crate::script::readers::{
    FUNCTION_SECONDS, RETIME_FIELDS, StageFunction, Timebase, charge_channels, fixed_motion, motion_from_table,
    read_poses, read_retime, read_tracks, sides, staged_motion,
};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef};

const CLIP_FIELDS: [&str; 9] =
    ["stage", "poster", "duration", "tracks", "poses", "events", "sustain", "lag", "optional"];

pub fn clip(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    if arg.table()?.items.is_empty() {
        return written(&arg.fields(&[&CLIP_FIELDS[..], &RETIME_FIELDS].concat())?, None);
    }
    motion_from_table(arg, |arg, timebase| {
        let ([source], fields) = arg.tuple("one clip to change, as in clip { walk, speed = 2 }", &RETIME_FIELDS)?;
        Ok(Arc::new(read_retime(source.motion(timebase)?, &fields)?))
    })
}

pub fn emote(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.fields(&[&["owns", "avoid", "cartoon"], &CLIP_FIELDS[..], &RETIME_FIELDS].concat())?;
    let mut owns = Vec::new();
    for item in fields.list("owns")? {
        owns.extend(sides(item.text()?).into_iter().map(|(name, _)| (name, item.origin())));
    }
    written(&fields, Some(Emote { owns, avoid: fields.or("avoid", false)?, is_cartoon: fields.or("cartoon", false)? }))
}

fn channels(fields: &Fields, timebase: &Timebase) -> Result<Vec<Channel>> {
    let mut channels = fields.with("poses", |poses| read_poses(poses, timebase))?.unwrap_or_default();
    let tracks = fields.with("tracks", |tracks| read_tracks(tracks, timebase))?.unwrap_or_default();
    let mut properties: FxHashMap<&str, Vec<&Property>> = FxHashMap::default();
    for channel in channels.iter().chain(&tracks) {
        properties.entry(&channel.target).or_default().push(&channel.property);
    }
    let is_repeated = |channel: &&Channel| {
        properties[channel.target.as_str()].iter().filter(|&&property| *property == channel.property).count() > 1
    };
    if let Some(channel) = tracks.iter().find(is_repeated) {
        return Err(Error::new("this channel is in the poses as well; keep one").at(&channel.origin));
    }
    channels.extend(tracks);
    Ok(channels)
}

fn written(fields: &Fields, emote: Option<Emote>) -> Result<ObjectRef> {
    let given = fields.with("duration", Arg::seconds)?;
    let cyclic = fields.or("loop", false)? && !fields.or("ping_pong", false)?;
    let timebase = Timebase::lasting(given).looping(cyclic);
    let mut clip = Clip {
        channels: channels(fields, &timebase)?,
        emote,
        optional: fields.or("optional", false)?,
        ..Clip::default()
    };
    for event in fields.list("events")? {
        let ([time, name], _) = event.tuple("an event, { time, \"name\" }", &[])?;
        clip.events.push((time.within(0.0, given.unwrap_or(limits::SECONDS))?, name.to()?));
        timebase.reach(time.to()?);
    }
    clip.duration = given.unwrap_or(timebase.last_time());
    if timebase.must_read_again() {
        clip.duration = if clip.duration > 0.0 { clip.duration } else { FUNCTION_SECONDS };
        clip.channels = channels(fields, &Timebase::lasting(Some(clip.duration)).looping(cyclic))?;
    }
    for (name, lag) in fields.entries("lag")? {
        for (target, _) in sides(name) {
            if !clip.optional {
                lag.blame(names::position(
                    "animated target",
                    &target,
                    clip.channels.iter().map(|channel| channel.target.as_str()),
                ))?;
            }
            clip.lags.push((target, lag.within(-clip.duration / 4.0, clip.duration / 4.0)?));
        }
    }
    clip.sustain = fields.with("sustain", |sustain| {
        let fields = sustain.fields(&["start", "stop"])?;
        Ok([fields.span()?.start, fields.need("stop")?.within(0.0, clip.duration)?])
    })?;
    clip.poster = fields.with("poster", |poster| poster.within(0.0, clip.duration))?;
    clip.cyclic = cyclic;
    charge_channels(&clip.channels);

    let keeps_length = ["trim", "speed", "ping_pong", "times"].iter().all(|field| fields.get(field).is_none());
    let duration = keeps_length.then_some(clip.duration);
    let stage = fields.with("stage", |stage| read_stage(stage, &clip, fields))?;
    let source = Arc::new(read_retime(Arc::new(clip), fields)?);
    Ok(match stage {
        Some(stage) => staged_motion(source, stage),
        None => fixed_motion(source, duration),
    })
}

fn read_stage(arg: &Arg, clip: &Clip, fields: &Fields) -> Result<StageFunction> {
    let Data::Function(function) = arg.data else { return Err(arg.expected("a function of the subject")) };
    let retimings: Vec<&str> = RETIME_FIELDS.into_iter().filter(|&field| field != "loop").collect();
    fields.forbid(&retimings, "cannot go with a stage, which keeps its own time")?;
    if clip.duration <= 0.0 {
        return Err(arg.error("a clip with a stage needs a duration"));
    }
    Ok(StageFunction {
        function: function.clone(),
        duration: clip.duration,
        poster: clip.poster.unwrap_or(0.0),
        loops: clip.cyclic,
        is_all: clip.channels.is_empty(),
        origin: arg.origin(),
    })
}

pub fn sequence(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let fields = arg.options(&[&["fade"], &RETIME_FIELDS[..]].concat())?;
        let parts = arg.items()?.iter().map(|part| part.motion(timebase)).collect::<Result<_>>()?;
        let sequence = Sequence { parts, fade: fields.with("fade", Arg::seconds)?.unwrap_or(0.0) };
        Ok(Arc::new(read_retime(Arc::new(sequence), &fields)?))
    })
}

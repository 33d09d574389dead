//! `clip` and `emote`.

use std::sync::Arc;

use super::animated::{Clock, FUNCTION_SECONDS};
use super::arg::{Arg, Fields};
use super::host::Host;
use super::object::Object;
use super::playback::{RETIME_FIELDS, read_retime};
use super::tracks::{read_poses, read_tracks, sides};
use crate::base::{Result, names};
use crate::motion::{Channel, Clip, Emote};

const CLIP_FIELDS: [&str; 8] = ["poster", "duration", "tracks", "poses", "events", "sustain", "lag", "optional"];

pub(super) fn clip(_: &Host, arg: &Arg) -> Result<Object> {
    if arg.table()?.items.is_empty() {
        return written(&arg.fields(&[&CLIP_FIELDS[..], &RETIME_FIELDS].concat())?, None);
    }
    Object::motion(arg, |arg, clock| {
        let ([source], fields) = arg.tuple("one clip to change, as in clip { walk, speed = 2 }", &RETIME_FIELDS)?;
        Ok(Arc::new(read_retime(source.motion(clock)?, &fields)?))
    })
}

pub(super) fn emote(_: &Host, arg: &Arg) -> Result<Object> {
    let fields = arg.fields(&[&["owns", "avoid"], &CLIP_FIELDS[..], &RETIME_FIELDS].concat())?;
    let mut owns = Vec::new();
    for item in fields.list("owns")? {
        owns.extend(sides(item.text()?).into_iter().map(|(name, _)| (name, item.origin())));
    }
    written(&fields, Some(Emote { owns, avoid: fields.or("avoid", false)? }))
}

fn channels(fields: &Fields, clock: &Clock) -> Result<Vec<Channel>> {
    let mut channels = fields.with("poses", |poses| read_poses(poses, clock))?.unwrap_or_default();
    for channel in fields.with("tracks", |tracks| read_tracks(tracks, clock))?.unwrap_or_default() {
        if channels.iter().any(|other| other.target == channel.target && other.property == channel.property) {
            return Err(crate::base::Error::new("this channel is in the poses as well; keep one").at(&channel.origin));
        }
        channels.push(channel);
    }
    Ok(channels)
}

fn written(fields: &Fields, emote: Option<Emote>) -> Result<Object> {
    let given = fields.with("duration", Arg::seconds)?;
    let cyclic = fields.or("loop", false)? && !fields.or("ping_pong", false)?;
    let clock = Clock::lasting(given).looping(cyclic);
    let mut clip =
        Clip { channels: channels(fields, &clock)?, emote, optional: fields.or("optional", false)?, ..Clip::default() };
    for event in fields.list("events")? {
        let ([time, name], _) = event.tuple("an event, { time, \"name\" }", &[])?;
        clip.events.push((time.within(0.0, given.unwrap_or(crate::base::limits::SECONDS))?, name.to()?));
        clock.reach(time.to()?);
    }
    clip.duration = given.unwrap_or(clock.last_time());
    if clock.must_read_again() {
        clip.duration = if clip.duration > 0.0 { clip.duration } else { FUNCTION_SECONDS };
        clip.channels = channels(fields, &Clock::lasting(Some(clip.duration)).looping(cyclic))?;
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

    let keeps_length = ["trim", "speed", "ping_pong", "times"].iter().all(|field| fields.get(field).is_none());
    let duration = keeps_length.then_some(clip.duration);
    Ok(Object::fixed_motion(read_retime(Arc::new(clip), fields)?, duration))
}

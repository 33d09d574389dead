//! `retarget`, `clean` and `fix`.

use std::sync::Arc;

use crate::base::Result;
use crate::motion::Retarget;
use crate::motion::capture::{Cleanup, EDITABLE, Edit, Loop};
use crate::repair::Fix;
use crate::scene::RULES;
use crate::script::readers::{MotionObject, RETIME_FIELDS, Timebase, motion_from_table, read_retime};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef};

/// The shortest cycle that is looked for by default, in seconds: about the fastest run's.
const SHORTEST_LOOP: f64 = 0.4;

pub fn retarget(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let valid = [&["from", "to", "avoid"], &RETIME_FIELDS[..]].concat();
        let ([clip], fields) = arg.tuple("one clip, as in retarget { take.clips[1], from = take }", &valid)?;
        let rig = |name: &str| {
            let figure = fields.need(name)?;
            let rig = figure.figure()?.rig.clone();
            figure.blame(Retarget::check(&rig, name)).map(|()| rig)
        };
        let source = clip.motion(timebase)?;
        let from = rig("from")?;
        // The motion is fitted to whichever figure plays it; `to` only shows a mistake sooner.
        fields.with("to", |_| rig("to"))?;
        let retarget = Retarget { source, from, avoid: fields.or("avoid", true)?, origin: arg.origin() };
        Ok(Arc::new(read_retime(Arc::new(retarget), &fields)?))
    })
}

pub fn clean(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let valid = ["trim", "smooth", "loop", "shortest", "root_motion", "replace", "offset", "reduce"];
        let ([clip], fields) = arg.tuple("one clip, as in clean { take.clips[1], smooth = 0.03 }", &valid)?;
        let trim = |trim: &Arg| trim.fields(&["start", "stop"])?.span().map(|span| (span.start, span.stop));
        // Functions are sampled over the clip's own length where that is known.
        let own = clip
            .object::<MotionObject>()
            .and_then(|clip| clip.duration)
            .map(|seconds| Timebase::lasting(Some(seconds)));
        let edits = [("replace", true), ("offset", false)]
            .map(|(name, replaces)| edits(&fields, name, replaces, own.as_ref().unwrap_or(timebase)));
        Ok(Arc::new(Cleanup {
            source: clip.motion(timebase)?,
            trim: fields.with("trim", trim)?,
            smooth: fields.with("smooth", |seconds| seconds.within(0.0, 2.0))?.unwrap_or(0.0),
            looping: looping(&fields)?,
            root_motion: fields.or("root_motion", false)?,
            edits: edits.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
            reduce: fields.with("reduce", |degrees| degrees.within(0.0, 90.0))?.unwrap_or(0.0) as f32,
            origin: arg.origin(),
        }))
    })
}

pub fn fix(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let ([clip], fields) =
            arg.tuple("one clip, as in fix { take.clips[1] }", &[&["waive"][..], &RETIME_FIELDS].concat())?;
        let fix = Fix {
            source: clip.motion(timebase)?,
            looping: fields.maybe("loop")?,
            waived: fields.list("waive")?.iter().map(|rule| rule.choice("rule", &RULES)).collect::<Result<_>>()?,
            origin: arg.origin(),
        };
        Ok(Arc::new(read_retime(Arc::new(fix), &fields)?))
    })
}

fn looping(fields: &Fields) -> Result<Option<Loop>> {
    let shortest = fields.with("shortest", Arg::seconds)?.unwrap_or(SHORTEST_LOOP);
    let read = |arg: &Arg| match arg.data {
        &Data::Bool(closes) => Ok(closes.then_some(Loop::Close)),
        Data::Text(text) if &**text == "find" => Ok(Some(Loop::Find { shortest })),
        _ => Err(arg.expected("true, false or \"find\"")),
    };
    let looping = fields.with("loop", read)?.flatten();
    if !matches!(looping, Some(Loop::Find { .. })) {
        fields.forbid(&["shortest"], "goes with loop = \"find\"")?;
    }
    Ok(looping)
}

fn edits(fields: &Fields, name: &str, replaces: bool, timebase: &Timebase) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (joint, channels) in fields.entries(name)? {
        let given = channels.fields(&EDITABLE)?;
        for (channel, values) in EDITABLE.iter().enumerate().filter_map(|(index, name)| Some((index, given.get(name)?)))
        {
            let joint = joint.to_owned();
            let origin = channels.origin();
            edits.push(Edit { joint, channel, values: values.curve(timebase)?, replaces, origin });
        }
    }
    Ok(edits)
}

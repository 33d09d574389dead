//! A take as a file: JSON, with one sample on each line.

use serde::Deserialize;

use super::files::InputFile;
use crate::base::{Error, Result, bail, limits, names};
use crate::motion::BODY_CHANNELS;
use crate::motion::take::{RATE, Take, TakeSample};

const FORMAT: &str = "limber-take";
const VERSION: u64 = 1;

/// What every version has.
#[derive(Deserialize)]
struct TakeHeader {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Deserialize)]
struct TakeFile {
    rate: f64,
    humanoid: bool,
    samples: Vec<TakeSample>,
}

pub fn read(file: &InputFile) -> Result<Take> {
    let text = &file.text()?;
    let unreadable = |cause: serde_json::Error| Error::new(format!("not a readable take: {cause}"));
    let header: TakeHeader = serde_json::from_str(text).map_err(unreadable)?;
    match (header.format.as_deref(), header.version) {
        (Some(FORMAT), Some(VERSION)) => {}
        (Some(FORMAT), Some(version)) => {
            bail!("this take is of version {version}, and this Limber reads version {VERSION}")
        }
        _ => bail!("a take begins with \"format\": \"{FORMAT}\" and a \"version\""),
    }
    let TakeFile { rate, humanoid, samples } = serde_json::from_str(text).map_err(unreadable)?;
    if rate != RATE {
        bail!("a take has {RATE} samples a second, not {rate}; change its speed with clip {{ take, speed = ... }}");
    }
    if samples.is_empty() {
        bail!("the take has no samples");
    }
    limits::check(samples.len(), (limits::SECONDS * RATE) as usize + 1, "samples")?;
    for (index, sample) in samples.iter().enumerate() {
        check(sample).map_err(|error| error.within(format!("sample {}", index + 1)))?;
    }
    Ok(Take { humanoid, samples: samples.into() })
}

fn check(sample: &TakeSample) -> Result<()> {
    sample
        .body
        .keys()
        .try_for_each(|name| names::position("body channel", name, BODY_CHANNELS.into_iter()).map(drop))?;
    let mut numbers = [&sample.placement.position[..], &[sample.placement.heading]].concat();
    numbers.extend(sample.body.values().chain(sample.face.values()));
    for joint in sample.joints.values() {
        numbers.extend(joint.rotation.iter().flatten().chain(joint.position.iter().chain(&joint.scale).flatten()));
    }
    for limb in sample.limbs.values() {
        numbers.extend(limb.rotation.into_iter().chain([limb.stretch, limb.reach]));
        numbers.extend(
            limb.foot.iter().flat_map(|foot| foot.position.into_iter().chain(foot.rotation).chain([foot.floor])),
        );
        numbers.extend(limb.touches.iter().flat_map(|touch| touch.offset.into_iter().chain([touch.weight])));
    }
    match numbers.iter().find(|number| f64::from(number.abs()) > limits::NUMBER) {
        Some(number) => bail!("{number} is not within ±{:e}", limits::NUMBER),
        None => Ok(()),
    }
}

pub fn to_json(take: &Take) -> Result<String> {
    let lines: serde_json::Result<Vec<String>> = take.samples.iter().map(serde_json::to_string).collect();
    let samples = lines.map_err(|cause| Error::new(format!("cannot write the take: {cause}")))?.join(",\n");
    let header =
        format!(r#""format": "{FORMAT}", "version": {VERSION}, "rate": {RATE}, "humanoid": {}"#, take.humanoid);
    Ok(format!("{{ {header}, \"samples\": [\n{samples}\n] }}\n"))
}

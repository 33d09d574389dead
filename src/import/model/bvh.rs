//! BVH motion capture, as it is really written.

use std::fmt::Display;

use glam::{Quat, Vec3, Vec4};

use super::joint_names::make_names_unique;
use crate::base::{Error, Notes, Result, limits};
use crate::curve::{Ease, Space, Track};
use crate::figure::{ClipData, ModelData};
use crate::import::files::InputFile;
use crate::motion::detect::LEAP;
use crate::motion::{RecordedTrack, TrackTarget};
use crate::rig::{Joint, JointId, JointVertices, LimbJoints, PerDial, PerJoint, Roles, Skeleton, Transform};

#[derive(Clone, Copy)]
enum BvhChannel {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

/// A joint's channels, in the order of their values in a frame.
struct ChannelList {
    joint: JointId,
    list: Vec<BvhChannel>,
}

pub fn read(file: &InputFile) -> Result<ModelData> {
    let text = file.text()?;
    let mut tokens = Tokens { rest: &text, line: 1 };
    let (mut joints, channels) = hierarchy(&mut tokens)?;
    let bones: Vec<JointId> = joints.keys().filter(|&joint| joints[joint].is_bone).collect();
    make_names_unique(&mut joints, &bones);
    let mut skeleton = Skeleton::new(joints)?;
    let clip = motion(&mut tokens, &skeleton, &channels, &file.notes)?;

    if let Some((posed, why)) = clip.as_ref().and_then(|clip| better_rest(&skeleton, clip)) {
        skeleton = posed;
        file.notes.add(format!("the first frame is taken as the rest pose, since {why}"));
    }
    Ok(ModelData::new(skeleton, Vec::new(), PerDial::new(), Vec::from_iter(clip)))
}

/// The skeleton as the first frame turns it, if that shows a standing humanoid better than its offsets do, and why.
fn better_rest(skeleton: &Skeleton, clip: &ClipData) -> Option<(Skeleton, &'static str)> {
    let mut joints = skeleton.joints().to_vec();
    let mut leap = 0f32;
    for RecordedTrack { target, track } in &clip.tracks {
        if let (&TrackTarget::Rotation(joint), [first, rest @ ..]) = (target, track.values()) {
            joints[joint].rest.rotation = Quat::from_vec4(*first);
            leap = leap.max(rest.first().map_or(0.0, |second| Space::Rotation.difference(*first, *second).length()));
        }
    }
    let posed = Skeleton::new(joints).ok()?;
    let roles = Roles::detect(&posed, &JointVertices::default(), &[]).ok()?;
    if Roles::detect(skeleton, &JointVertices::default(), &[]).is_err() {
        return Some((posed, "the offsets alone do not stand up"));
    }
    let is_straight_along = |limb: &LimbJoints, axis: Vec3| {
        let [root, middle, tip] = limb.all().map(|joint| posed.position(posed.rest(), joint));
        [middle - root, tip - middle].iter().all(|bone| bone.normalize_or_zero().dot(roles.facing * axis).abs() > 0.95)
    };
    let is_t_pose = roles.arms.iter().all(|arm| is_straight_along(arm, Vec3::X))
        && roles.legs.iter().all(|leg| is_straight_along(leg, Vec3::Y));
    (is_t_pose && leap > LEAP)
        .then_some((posed, "it is a T-pose that leads the capture; retarget and clean leave it out"))
}

fn hierarchy(tokens: &mut Tokens) -> Result<(PerJoint<Joint>, Vec<ChannelList>)> {
    tokens.expect("HIERARCHY")?;
    let mut joints = PerJoint::<Joint>::new();
    let mut channels = Vec::new();
    let mut open = Vec::<JointId>::new();
    loop {
        let word = tokens.word();
        match (word.to_uppercase().as_str(), open.last().copied()) {
            (kind @ "ROOT", parent @ None) | (kind @ ("JOINT" | "END"), parent @ Some(_)) => {
                limits::check(joints.len() + 1, limits::JOINTS, "joints")?;
                let is_bone = kind != "END";
                let given = tokens.name();
                let name = match parent {
                    Some(parent) if !is_bone => format!("{}_end", joints[parent].name),
                    _ if given.is_empty() => format!("node_{}", joints.len()),
                    _ => given.to_owned(),
                };
                tokens.expect("{")?;
                open.push(joints.next_key());
                joints.push(Joint { is_bone, ..Joint::new(name, parent, Transform::IDENTITY) });
            }
            ("OFFSET", Some(joint)) => {
                let mut coordinate = || tokens.number("three numbers after OFFSET").map(|number| number as f32);
                joints[joint].rest.translation = Vec3::new(coordinate()?, coordinate()?, coordinate()?);
            }
            ("CHANNELS", Some(joint)) => {
                let count = tokens.count("the number of channels")?;
                channels
                    .push(ChannelList { joint, list: (0..count).map(|_| tokens.channel()).collect::<Result<_>>()? });
            }
            ("}", Some(_)) => drop(open.pop()),
            ("MOTION", None) | ("", None) if !joints.is_empty() => return Ok((joints, channels)),
            (_, Some(_)) => return Err(tokens.expected("OFFSET, CHANNELS, JOINT, End Site or }", word)),
            (_, None) => return Err(tokens.expected(if joints.is_empty() { "ROOT" } else { "ROOT or MOTION" }, word)),
        }
    }
}

/// The capture, unless the file holds only a skeleton.
fn motion(
    tokens: &mut Tokens,
    skeleton: &Skeleton,
    channels: &[ChannelList],
    notes: &Notes,
) -> Result<Option<ClipData>> {
    if tokens.rest.trim().is_empty() {
        return Ok(None);
    }
    tokens.expect("Frames")?;
    let count = tokens.count("the number of frames")?;
    let count_line = tokens.line;
    limits::check(count, limits::FRAMES, "frames").map_err(|error| at_line(count_line, error))?;
    tokens.expect("Frame")?;
    tokens.expect("Time")?;
    let step = tokens.number("the seconds that a frame lasts")?;
    let width: usize = channels.iter().map(|channels| channels.list.len()).sum();
    let mut frames: Vec<Vec<f32>> = Vec::new();
    for (line, text) in (tokens.line..).zip(tokens.rest.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        limits::check(frames.len() + 1, limits::FRAMES, "frames").map_err(|error| at_line(line, error))?;
        let value = |word| number(word).ok_or_else(|| at_line(line, format!("expected a number, found '{word}'")));
        let values: Vec<f32> = text.split_whitespace().map(|word| Ok(value(word)? as f32)).collect::<Result<_>>()?;
        if values.len() != width {
            return Err(at_line(
                line,
                format!("expected {width} values, one for each channel, found {}", values.len()),
            ));
        }
        frames.push(values);
    }
    if step < 1e-5 && count.max(frames.len()) > 1 {
        return Err(at_line(tokens.line, format!("the frame time must be at least 0.00001 s, not {step}")));
    }
    if (count == 0 && frames.is_empty()) || width == 0 {
        return Ok(None);
    }
    if frames.len() < count {
        return Err(at_line(count_line, format!("it says {count} frames, but the file ends after {}", frames.len())));
    }
    if frames.len() > count {
        notes.add(format!("line {count_line} says {count} frames, but there are {}, and all are read", frames.len()));
    }
    let times: Vec<f64> = (0..frames.len()).map(|frame| frame as f64 * step).collect();
    Ok(Some(ClipData {
        name: None,
        duration: times[frames.len() - 1],
        tracks: tracks(skeleton, channels, &times, &frames),
    }))
}

fn tracks(skeleton: &Skeleton, channels: &[ChannelList], times: &[f64], frames: &[Vec<f32>]) -> Vec<RecordedTrack> {
    let mut tracks = Vec::new();
    let mut column = 0;
    for &ChannelList { joint, ref list } in channels {
        let local = |frame: &Vec<f32>| {
            let mut translation = skeleton.rest()[joint].translation;
            let mut rotation = Quat::IDENTITY;
            let mut scale = Vec3::ONE;
            for (&channel, &value) in list.iter().zip(&frame[column..]) {
                match channel {
                    BvhChannel::Position(axis) => translation[axis] = value,
                    BvhChannel::Scale(axis) => scale[axis] = value,
                    BvhChannel::Rotation(axis) => {
                        rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians())
                    }
                }
            }
            (translation.extend(0.0), Vec4::from(rotation.normalize()), scale.extend(0.0))
        };
        let (translations, rotations, scales): (Vec<_>, Vec<_>, Vec<_>) = frames.iter().map(local).collect();
        let track = |values, space| Track::uniform(times.to_vec(), values, space, Ease::Linear);
        if list.iter().any(|channel| matches!(channel, BvhChannel::Position(_))) {
            tracks.push(RecordedTrack {
                target: TrackTarget::Translation(joint),
                track: track(translations, Space::Linear),
            });
        }
        if list.iter().any(|channel| matches!(channel, BvhChannel::Rotation(_))) {
            tracks
                .push(RecordedTrack { target: TrackTarget::Rotation(joint), track: track(rotations, Space::Rotation) });
        }
        // Most files that have scale channels never use them.
        if scales.iter().any(|scale| scale.truncate() != Vec3::ONE) {
            tracks.push(RecordedTrack { target: TrackTarget::Scale(joint), track: track(scales, Space::Linear) });
        }
        column += list.len();
    }
    tracks
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER)
}

fn at_line(line: usize, message: impl Display) -> Error {
    Error::new(format!("line {line}: {message}"))
}

struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    /// The next word or brace; empty at the end of the file.
    fn word(&mut self) -> &'a str {
        let is_gap = |letter: char| letter.is_whitespace() || letter == ':';
        self.take(self.rest.len() - self.rest.trim_start_matches(is_gap).len());
        let end = self.rest.find(|letter| is_gap(letter) || letter == '{' || letter == '}');
        self.take(end.map_or(self.rest.len(), |end| end.max(1)))
    }

    /// The rest of the line, up to any brace: names may hold spaces.
    fn name(&mut self) -> &'a str {
        self.take(self.rest.find(['\n', '{']).unwrap_or(self.rest.len())).trim()
    }

    fn expected(&self, what: &str, found: &str) -> Error {
        match found {
            "" => at_line(self.line, format!("expected {what}, but the file ends")),
            _ => at_line(self.line, format!("expected {what}, found '{:.40}'", found.escape_debug().to_string())),
        }
    }

    fn parsed<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.word();
        parse(word).ok_or_else(|| self.expected(what, word))
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        self.parsed(keyword, |word| word.eq_ignore_ascii_case(keyword).then_some(()))
    }

    fn number(&mut self, what: &str) -> Result<f64> {
        self.parsed(what, number)
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        self.parsed(what, |word| word.parse().ok())
    }

    fn channel(&mut self) -> Result<BvhChannel> {
        self.parsed("a channel such as Xposition or Zrotation", |word| {
            let word = word.to_lowercase();
            let (axis, kind) = word.split_at_checked(1)?;
            let axis = "xyz".find(axis)?;
            match kind {
                "position" => Some(BvhChannel::Position(axis)),
                "rotation" => Some(BvhChannel::Rotation(axis)),
                "scale" => Some(BvhChannel::Scale(axis)),
                _ => None,
            }
        })
    }
}

//! A clip's channels, written as `tracks` or as `poses`.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::animated::{LIST_OPTIONS, list_options};
use super::timebase::Timebase;
use crate::base::{Result, names};
use crate::curve::{Ease, Interpolation, Key, Keys, Space, Track, Value};
use crate::motion::{BODY_CHANNELS, Channel, Property};
use crate::script::value::{Arg, Data, factors};

const PROPERTIES: [(&str, Property); 13] = [
    ("rotation", Property::Rotation),
    ("rx", Property::Angle(0)),
    ("ry", Property::Angle(1)),
    ("rz", Property::Angle(2)),
    ("position", Property::Position),
    ("x", Property::Offset(0)),
    ("y", Property::Offset(1)),
    ("z", Property::Offset(2)),
    ("scale", Property::Scale),
    ("stretch", Property::Stretch),
    ("reach", Property::Reach),
    ("swivel", Property::Swivel),
    ("plant", Property::Plant),
];
/// The suffix that stands for both sides.
const BOTH: &str = "_LR";

/// What a field of a target sets: a value, or the choice of one name among several.
#[derive(Clone)]
enum ChannelKind {
    Value(Property),
    Choice(fn(String) -> Property),
}

/// One field of one target.
struct ChannelEntry<'a> {
    target: String,
    kind: ChannelKind,
    arg: Arg<'a>,
    local: bool,
    /// Whether the value was written for the left, and is mirrored for this side.
    mirrored: bool,
}

/// The targets that a name stands for, each with whether it is the mirrored one of a pair.
pub fn sides(name: &str) -> Vec<(String, bool)> {
    match name.strip_suffix(BOTH) {
        // Limbs mirror their own numbers.
        Some(stem) => {
            vec![(format!("{stem}_L"), false), (format!("{stem}_R"), !stem.starts_with("arm") && !stem.contains("leg"))]
        }
        None => vec![(name.to_owned(), false)],
    }
}

fn kind(target: &str, field: &str) -> Result<ChannelKind> {
    let own = PROPERTIES.iter().find(|property| property.0 == field).map(|property| property.1.clone());
    let of_body = BODY_CHANNELS.iter().position(|&channel| channel == field && target == "body").map(Property::Body);
    Ok(match (field, own.or(of_body)) {
        ("touch", _) => ChannelKind::Choice(Property::Touch),
        ("expression", _) => ChannelKind::Choice(Property::Expression),
        (_, Some(property)) if target != "morphs" => ChannelKind::Value(property),
        _ if target == "face" || target == "morphs" => ChannelKind::Value(Property::Dial(field.to_owned())),
        _ => {
            let of_body: &[&str] = if target == "body" { &BODY_CHANNELS } else { &[] };
            return Err(names::unknown(
                "channel",
                field,
                of_body.iter().copied().chain(PROPERTIES.map(|property| property.0)).chain([
                    "touch",
                    "expression",
                    "space",
                ]),
            ));
        }
    })
}

/// Everything that a table of targets sets.
fn entries<'a>(table: &Arg<'a>) -> Result<Vec<ChannelEntry<'a>>> {
    let mut entries = Vec::new();
    // Pairs come first, so that a side that is named as well has the last word.
    let mut targets = table.entries()?;
    targets.sort_by_key(|(name, _)| !name.ends_with(BOTH));
    for (name, value) in targets {
        let is_expression = !matches!(value.data, Data::Table(_))
            || value.is_keys() && value.items()?[0].items()?.get(1).is_some_and(|name| name.text().is_ok());
        if value.is_keys() && !is_expression || matches!(value.data, Data::Number(_)) {
            return Err(value.error(format!("say which channel this is for, as in {name} = {{ rz = ... }}")));
        }
        let fields = if is_expression { vec![("expression", value)] } else { value.entries()? };
        let space = fields.iter().find(|field| field.0 == "space");
        let local =
            space.map_or(Ok(false), |(_, space)| space.choice("space", &[("figure", false), ("local", true)]))?;
        for (field, arg) in fields.iter().filter(|field| field.0 != "space") {
            let kind = arg.blame(kind(name, field))?;
            entries.extend(sides(name).into_iter().map(|(target, mirrored)| ChannelEntry {
                target,
                kind: kind.clone(),
                arg: arg.clone(),
                local,
                mirrored,
            }));
        }
    }
    Ok(entries)
}

impl ChannelEntry<'_> {
    fn value(&self, property: &Property, arg: &Arg) -> Result<Vec4> {
        let (value, mirror) = match property {
            Property::Rotation => (arg.to::<Quat>()?.pack(), Vec4::new(1.0, -1.0, -1.0, 1.0)),
            Property::Position => (arg.to::<Vec3>()?.pack(), Vec4::new(-1.0, 1.0, 1.0, 1.0)),
            Property::Scale => (factors(arg)?.pack(), Vec4::ONE),
            Property::Plant if matches!(arg.data, Data::Bool(_)) => (f32::from(arg.to::<bool>()?).pack(), Vec4::ONE),
            Property::Angle(1..) | Property::Offset(0) => (arg.to::<f32>()?.pack(), Vec4::NEG_ONE),
            _ => (arg.to::<f32>()?.pack(), Vec4::ONE),
        };
        Ok(if self.mirrored { value * mirror } else { value })
    }

    /// What it sets in a pose; nothing if it chooses no name.
    fn in_pose(&self) -> Result<Option<(Property, Vec4)>> {
        Ok(match &self.kind {
            ChannelKind::Value(property) => Some((property.clone(), self.value(property, &self.arg)?)),
            ChannelKind::Choice(property) => chosen(&self.arg)?.map(|name| (property(name), 1f32.pack())),
        })
    }

    fn channel(&self, property: Property, track: Track, presence: Option<Track>) -> Channel {
        Channel {
            target: self.target.clone(),
            property,
            track: Arc::new(track),
            presence: presence.map(Arc::new),
            local: self.local,
            origin: self.arg.origin(),
        }
    }
}

/// A name, or `false` for none.
fn chosen(arg: &Arg) -> Result<Option<String>> {
    if matches!(arg.data, Data::Bool(false)) { Ok(None) } else { arg.to().map(Some) }
}

pub fn read_tracks(tracks: &Arg, timebase: &Timebase) -> Result<Vec<Channel>> {
    let mut channels: Vec<Channel> = Vec::new();
    let mut properties: FxHashMap<String, Vec<Property>> = FxHashMap::default();
    for entry in entries(tracks)? {
        match &entry.kind {
            ChannelKind::Value(property) => {
                let track = entry.arg.track(timebase, property.space(), &|arg| entry.value(property, arg))?;
                let given = properties.entry(entry.target.clone()).or_default();
                if given.contains(property) {
                    channels.retain(|channel| channel.target != entry.target || channel.property != *property);
                }
                given.push(property.clone());
                channels.push(entry.channel(property.clone(), track, None));
            }
            ChannelKind::Choice(property) => {
                channels.extend(
                    choice_weights(&entry.arg, timebase)?
                        .into_iter()
                        .map(|(name, track)| entry.channel(property(name), track, None)),
                );
            }
        }
    }
    Ok(channels)
}

/// For an animated name, a weight for each name that it takes. Names step, unless the keys have a `fade`.
fn choice_weights(arg: &Arg, timebase: &Timebase) -> Result<Vec<(String, Track)>> {
    let names = RefCell::new(Vec::<Option<String>>::new());
    let index_of = |arg: &Arg| {
        let name = chosen(arg)?;
        let mut names = names.borrow_mut();
        if !names.contains(&name) {
            names.push(name.clone());
        }
        Ok(names.iter().position(|known| *known == name).unwrap_or_default().pack())
    };
    let mut fade = 0.0;
    let mut plain = arg.data.clone();
    if arg.is_keys() {
        fade = arg.options(&["fade"])?.with("fade", Arg::seconds)?.unwrap_or(0.0);
        plain = Data::list(arg.table()?.items.clone());
    }
    let choices = arg.standing_for(&plain).track(timebase, Space::Discrete, &index_of)?;
    let weight = |index: usize| {
        let key = |time: f64, at: f64, ease| Key {
            time,
            value: f32::from(usize::unpack(choices.at(at)) == index).pack(),
            ease,
            ..Key::default()
        };
        let mut keys = vec![key(0.0, 0.0, Ease::Step)];
        // Each fade ends on its key, so that the look is complete when the key says.
        for &jump in choices.jumps().iter().filter(|&&jump| jump > 1e-3) {
            let last = keys[keys.len() - 1].time;
            if fade > 0.0 {
                keys.retain(|key| key.time < jump - fade - 1e-3 || key.time < last);
                keys.push(key((jump - fade).max(last), last, Ease::named("in_out")?));
                keys.dedup_by(|later, earlier| later.time - earlier.time < 1e-3);
            }
            keys.push(key(jump, jump, Ease::Step));
        }
        arg.blame(Keys { keys, ..Keys::default() }.build(Space::Linear))
    };
    names
        .take()
        .into_iter()
        .enumerate()
        .filter_map(|(index, name)| Some((index, name?)))
        .map(|(index, name)| Ok((name, weight(index)?)))
        .collect()
}

/// One pose, as channels that keep their values.
pub fn read_pose(pose: &Arg) -> Result<Vec<Channel>> {
    let mut channels: Vec<Channel> = Vec::new();
    for entry in entries(pose)? {
        let Some((property, value)) = entry.in_pose()? else { continue };
        channels.retain(|channel| channel.target != entry.target || channel.property != property);
        channels.push(entry.channel(property.clone(), Track::constant(value, property.space()), None));
    }
    Ok(channels)
}

pub fn read_poses(poses: &Arg, timebase: &Timebase) -> Result<Vec<Channel>> {
    let mut timing = list_options(&poses.options(&LIST_OPTIONS)?)?;
    let items = poses.items()?;
    // Each channel with the entry that first set it, and its value in each pose that gives one.
    let mut columns: Vec<(ChannelEntry, Property, Vec<Option<Vec4>>)> = Vec::new();
    let mut columns_of: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (row, item) in items.iter().enumerate() {
        let ([time, pose], options) = item.tuple("a pose, { time, { ... } }", &["ease"])?;
        timing.keys.push(Key { time: time.to()?, ease: options.maybe("ease")?.unwrap_or_default(), ..Key::default() });
        for entry in entries(&pose)? {
            let Some((property, value)) = entry.in_pose()? else { continue };
            let own_columns = columns_of.entry(entry.target.clone()).or_default();
            let known = own_columns.iter().copied().find(|&column| {
                let (first, known, _) = &columns[column];
                first.local == entry.local && *known == property
            });
            let column = known.unwrap_or_else(|| {
                own_columns.push(columns.len());
                columns.push((entry, property, vec![None; items.len()]));
                columns.len() - 1
            });
            columns[column].2[row] = Some(value);
        }
    }
    timebase.reach(poses.blame(timing.build(Space::Rotation))?.end());
    let track = |values: &mut dyn Iterator<Item = Vec4>, space: Space| {
        let mut keys = timing.clone();
        keys.keys.iter_mut().zip(values).for_each(|(key, value)| key.value = value);
        if space != Space::Rotation && keys.interpolation == Interpolation::Nlerp {
            keys.interpolation = Interpolation::Linear;
        }
        keys.build(space)
    };
    let channel = |(entry, property, values): &(ChannelEntry, Property, Vec<Option<Vec4>>)| {
        let own = track(&mut values.iter().map(|value| value.unwrap_or(property.neutral())), property.space())?;
        let presence = track(&mut values.iter().map(|value| f32::from(value.is_some()).pack()), Space::Linear)?;
        Ok(entry.channel(property.clone(), own, values.contains(&None).then_some(presence)))
    };
    columns.iter().map(channel).collect()
}

/// What a field of a target sets, unless that is a choice among names.
pub fn property_of(target: &str, field: &str) -> Option<Property> {
    if let Ok(ChannelKind::Value(property)) = kind(target, field) { Some(property) } else { None }
}

/// The field in which a property is written.
pub fn field_of(property: &Property) -> &str {
    match property {
        Property::Touch(_) => "touch",
        Property::Expression(_) => "expression",
        Property::Body(index) => BODY_CHANNELS[*index],
        Property::Dial(name) => name,
        _ => PROPERTIES.iter().find(|own| own.1 == *property).map_or("", |own| own.0),
    }
}

//! The curves of one row of the dope sheet, with their keys and Bézier handles.

use std::rc::Rc;

use glam::{DVec2, Vec4};

use super::key_list::{KeyId, KeyList, ListKind, TIME_DECIMALS};
use super::pose_values::{is_degrees, resting};
use super::sheet::Sheet;
use crate::base::origin::PathStep;
use crate::curve::{Ease, Key, Keys, Space};
use crate::motion::BODY_CHANNELS;
use crate::motion::posing::StoredPose;
use crate::overlay::JointCurves;
use crate::project::{POSE_FADE, Written};
use crate::rig::Rig;
use crate::scene::{ActorId, ActorJoint, Shot};
use crate::script::source::text::{number, table};
use crate::script::{pose_channels, property_of, track_of};

const BODY_SAMPLES: usize = 160;

pub struct ChannelCurve {
    pub name: String,
    /// Those in degrees share one axis.
    pub is_degrees: bool,
    /// At a time of the shot.
    pub value: Rc<dyn Fn(f64) -> f64>,
    pub dots: Vec<Dot>,
    pub handles: Vec<CurveHandle>,
}

/// A number in a key.
#[derive(Clone)]
pub struct Dot {
    pub key: KeyId,
    /// From the key's table.
    pub path: Vec<PathStep>,
    pub time: f64,
    pub value: f64,
}

/// Points are a time of the shot and a value.
#[derive(Clone)]
pub struct CurveHandle {
    /// The key that it hangs from, and where that is.
    pub owner: KeyId,
    pub root: DVec2,
    pub tip: DVec2,
    shape: HandleShape,
}

#[derive(Clone)]
enum HandleShape {
    /// One control point of the ease of the key at `ends[0]`.
    Ease { key: KeyId, ends: [DVec2; 2], controls: [f64; 4], side: usize },
    /// `way` is -1 for the one that arrives. A key with no handle for one side has one for both.
    Tangent { way: f64, rate: f64, is_joined: bool },
}

impl CurveHandle {
    /// The key, the field and its Lua that put the tip at a point. `breaks` leaves the key's other handle as it is.
    pub fn moved_to(&self, tip: DVec2, breaks: bool) -> (KeyId, &'static str, String) {
        match self.shape {
            HandleShape::Ease { key, ends: [from, to], mut controls, side } => {
                let share = (tip - from) / (to - from);
                controls[2 * side..][..2].copy_from_slice(&[share.x.clamp(0.0, 1.0), share.y]);
                (key, "ease", table(controls.map(|control| number(control, 2))))
            }
            HandleShape::Tangent { way, rate, is_joined } => {
                let seconds = ((tip.x - self.root.x) / rate * way).max(1e-3);
                let change = tip.y - self.root.y;
                let (field, seconds, change) = match way {
                    _ if is_joined && !breaks => ("handle", seconds, change * way),
                    ..0.0 => ("in_handle", -seconds, change),
                    _ => ("out_handle", seconds, change),
                };
                (self.owner, field, table([number(seconds, TIME_DECIMALS - 1), number(change, 3)]))
            }
        }
    }
}

fn numbers<const N: usize>(table: &Written) -> Option<[f64; N]> {
    table.items().iter().map(Written::number).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

/// A key's ease, unless that is a function.
fn ease_of(list: &KeyList, item: usize) -> Option<Ease> {
    match list.key(item).field("ease") {
        None if list.kind == ListKind::Stored => Some(Ease::Bezier(StoredPose::GENTLE)),
        None => Some(Ease::Linear),
        Some(Written::Text(name)) => Ease::named(name).ok(),
        Some(table) => numbers(table).map(Ease::Bezier),
    }
}

/// Those of each stretch from one key to the next.
fn handles(index: usize, list: &KeyList, value: &dyn Fn(f64) -> f64) -> Vec<CurveHandle> {
    let interpolation = list.written.field("interpolate").and_then(Written::text).unwrap_or("linear");
    let mut handles = Vec::new();
    for pair in list.items.windows(2).filter(|pair| pair.iter().all(|&item| list.place(item).is_ok())) {
        let keys = [pair[0], pair[1]].map(|item| KeyId { list: index, item });
        let ends = keys.map(|key| DVec2::new(list.time(key.item), value(list.time(key.item))));
        let span = ends[1] - ends[0];
        for (side, way) in [(0, 1.0), (1, -1.0)] {
            let (owner, root) = (keys[side], ends[side]);
            let (tip, shape) = match (interpolation, ease_of(list, pair[0]), list.value(owner.item)) {
                ("bezier" | "hermite" | "spline", Some(Ease::Linear), Written::Number(_)) => {
                    let given = |name: &str| list.key(owner.item).field(name);
                    let own = given(["out_handle", "in_handle"][side]).and_then(numbers).map(DVec2::from);
                    let both = given("handle").and_then(numbers).map(|both| DVec2::from(both) * way);
                    // One that is not written reaches a third of the way along the curve's own slope.
                    let slope = (value(root.x + way * span.x / 300.0) - root.y) * 100.0;
                    let written = own.or(both).map(|reach| reach.with_x(reach.x * list.clock.rate));
                    let is_joined = given("in_handle").or(given("out_handle")).is_none();
                    let shape = HandleShape::Tangent { way, rate: list.clock.rate, is_joined };
                    (root + written.unwrap_or(DVec2::new(way * span.x / 3.0, slope)), shape)
                }
                ("linear" | "slerp", Some(ease), _) if span.y.abs() > 1e-4 => {
                    let controls = match ease {
                        Ease::Linear => [1.0, 1.0, 2.0, 2.0].map(|third| third / 3.0),
                        Ease::Bezier(controls) => controls,
                        _ => continue,
                    };
                    let tip = ends[0] + span * DVec2::from_slice(&controls[2 * side..]);
                    (tip, HandleShape::Ease { key: keys[0], ends, controls, side })
                }
                _ => continue,
            };
            handles.push(CurveHandle { owner, root, tip, shape });
        }
    }
    handles
}

impl ChannelCurve {
    /// `path` leads from a key's value to the number, and `own` gives the value at one of the list's own times.
    fn keyed(
        name: String,
        (index, list): (usize, &KeyList),
        path: &[PathStep],
        own: impl Fn(f64) -> f32 + 'static,
    ) -> Self {
        let path = [&[list.value_step()], path].concat();
        let dot = |&item: &usize| {
            let value = list.key(item).at(&path)?.number()?;
            Some(Dot { key: KeyId { list: index, item }, path: path.clone(), time: list.time(item), value })
        };
        let clock = list.clock;
        let value = Rc::new(move |time: f64| f64::from(own(clock.own(time))));
        Self {
            is_degrees: name.split('.').any(is_degrees),
            name,
            dots: list.items.iter().filter_map(dot).collect(),
            handles: handles(index, list, &*value),
            value,
        }
    }

    /// One that cannot be changed, from values that are evenly spaced over the shot.
    fn sampled(name: String, values: Vec<f32>, duration: f64) -> Self {
        let value = move |time: f64| {
            let place = (time / duration.max(1e-9)).clamp(0.0, 1.0) * (values.len() - 1) as f64;
            let [from, to] = [place.floor(), place.ceil()].map(|index| f64::from(values[index as usize]));
            from + (to - from) * place.fract()
        };
        Self {
            is_degrees: name.split('.').any(is_degrees),
            name,
            value: Rc::new(value),
            dots: Vec::new(),
            handles: Vec::new(),
        }
    }

    /// A joint's angles after all layers and IK, or else the busiest joint's, and the body motion that there is.
    pub fn evaluated(shot: &Shot, actor: ActorId, joint: Option<ActorJoint>) -> Vec<Self> {
        let JointCurves { title, plots, .. } = JointCurves::new(shot, joint);
        let title = title.split_once('.').map_or("", |(_, joint)| joint).to_owned();
        let angles = plots.into_iter().map(|plot| (format!("{title}.{}", plot.name), plot.values));
        let body_at = |step| shot.actors()[actor].motion.pose(shot.duration() * step as f64 / BODY_SAMPLES as f64).body;
        let mut bodies: Vec<_> = (0..=BODY_SAMPLES).map(body_at).collect();
        let body = BODY_CHANNELS.into_iter().enumerate().map(|(index, channel)| {
            (format!("body.{channel}"), Vec::from_iter(bodies.iter_mut().map(|body| *body.channel(index))))
        });
        let moving = body.filter(|(_, values)| values.iter().any(|value| value.abs() > 1e-3));
        angles.chain(moving).map(|(name, values)| Self::sampled(name, values, shot.duration())).collect()
    }

    pub fn of_row(sheet: &Sheet, row: &str, rig: &Rig) -> Vec<Self> {
        let mut curves = Vec::new();
        for own in sheet.lists.iter().enumerate() {
            match &own.1.kind {
                ListKind::Track { target, field } if target == row => curves.extend(of_track(own, field)),
                ListKind::Track { .. } => {}
                _ => curves.extend(of_poses(own, row, rig)),
            }
        }
        curves
    }
}

/// A rotation is drawn as if each of its angles went its own way from key to key.
fn of_track(own: (usize, &KeyList), field: &str) -> Vec<ChannelCurve> {
    let Some(track) = track_of(&own.1.written).map(Rc::new) else { return Vec::new() };
    let part = |(axis, name): (usize, &str)| {
        let track = track.clone();
        ChannelCurve::keyed(format!("{field}.{name}"), own, &[PathStep::Item(axis)], move |time| track.at(time)[axis])
    };
    match own.1.value(0) {
        Written::Table(point) => ["x", "y", "z"].into_iter().take(point.items.len()).enumerate().map(part).collect(),
        Written::Number(_) => vec![ChannelCurve::keyed(field.to_owned(), own, &[], move |time| track.at(time).x)],
        _ => Vec::new(),
    }
}

fn of_poses(own: (usize, &KeyList), row: &str, rig: &Rig) -> Vec<ChannelCurve> {
    let list = own.1;
    let written = list.items.iter().filter_map(|&item| list.value(item).field(row)).flat_map(Written::fields);
    let mut fields: Vec<&str> =
        written.filter(|field| field.1.number().is_some()).map(|field| field.0.as_str()).collect();
    fields.sort_unstable();
    fields.dedup();
    let channels =
        if fields.is_empty() || list.kind == ListKind::Stored { Vec::new() } else { pose_channels(&list.written) };
    let curve = |field: &str| {
        let path = [row.into(), field.into()];
        let rest = resting(rig, row, field);
        if list.kind == ListKind::Stored {
            let key = |&item: &usize| Key {
                time: list.time(item),
                value: Vec4::splat(list.value(item).at(&path).and_then(Written::number).map_or(rest, |own| own as f32)),
                ease: ease_of(list, item).unwrap_or_default(),
                ..Key::default()
            };
            // The first pose fades in, and the last fades out.
            let faded = |item: usize, way: f64| {
                let fade = list.key(item).field("fade").and_then(Written::number).unwrap_or(POSE_FADE).max(1e-3);
                Key {
                    time: list.time(item) + way * fade,
                    value: Vec4::splat(rest),
                    ease: Ease::Bezier(StoredPose::GENTLE),
                    ..Key::default()
                }
            };
            let [first, last] = [faded(*list.items.first()?, -1.0), faded(*list.items.last()?, 1.0)];
            let keys = [first].into_iter().chain(list.items.iter().map(key)).chain([last]).collect();
            let track = Keys { keys, ..Keys::default() }.build(Space::Linear).ok()?;
            return Some(ChannelCurve::keyed(field.to_owned(), own, &path, move |time| track.at(time).x));
        }
        let (target, property) = (row.replace("_LR", "_L"), property_of(row, field)?);
        let channel = channels.iter().find(|channel| channel.target == target && channel.property == property)?.clone();
        let rest = rest - property.neutral().x;
        let absence = move |time| channel.presence.as_ref().map_or(0.0, |presence| 1.0 - presence.at(time).x);
        Some(ChannelCurve::keyed(field.to_owned(), own, &path, move |time| {
            channel.track.at(time).x + absence(time) * rest
        }))
    };
    fields.into_iter().filter_map(curve).collect()
}

//! Finds the lists of keys in the tables of an actor and of its shot.

use super::key_list::{Clock, KeyList, ListKind, PlayedClip};
use crate::project::Written;

/// The fields that take keys. A list of pairs under another name may be points in a plane.
const ANIMATED: [&str; 25] = [
    "position",
    "rotation",
    "rx",
    "ry",
    "rz",
    "scale",
    "flip",
    "visible",
    "tint",
    "color",
    "order",
    "weight",
    "target",
    "offset",
    "pole",
    "along",
    "twist",
    "speed",
    "yaw",
    "pitch",
    "eye",
    "fov",
    "height",
    "zoom",
    "background",
];

/// How a motion is played.
#[derive(Clone, Copy)]
struct Playing {
    clock: Clock,
    is_mirrored: bool,
    repeats: bool,
}

#[derive(Default)]
struct Found(Vec<KeyList>);

fn number(table: &Written, name: &str) -> Option<f64> {
    table.field(name)?.number()
}

fn is_set(table: &Written, name: &str) -> bool {
    table.field(name).is_some_and(Written::is_true)
}

/// The time of the last key anywhere in a table.
fn last_key(table: &Written) -> f64 {
    if table.is_keys() {
        return table.items().iter().filter_map(|key| key.items()[0].number()).fold(0.0, f64::max);
    }
    table.fields().iter().map(|field| last_key(&field.1)).fold(0.0, f64::max)
}

/// When each part of a sequence starts, as far as the lengths before it are written, and then when the last ends.
fn starts(sequence: &Written) -> Vec<f64> {
    let (mut starts, mut end) = (vec![0.0], 0.0);
    for length in sequence.items().iter().map_while(played_length) {
        end = starts[starts.len() - 1] + length;
        starts.push(end - number(sequence, "fade").unwrap_or(0.0).min(length / 2.0));
    }
    starts.pop();
    starts.push(end);
    starts
}

/// A motion's seconds before its own `speed` and the like, if its table tells.
fn own_length(motion: &Written) -> Option<f64> {
    match (motion.call().map_or("clip", |call| call.constructor), motion.items()) {
        _ if motion.table().is_none() => None,
        ("sequence", parts) => starts(motion).get(parts.len()).copied(),
        ("clip", [inner]) => played_length(inner),
        ("clip" | "emote", _) => number(motion, "duration").or(Some(last_key(motion))),
        _ => None,
    }
}

fn trim(motion: &Written) -> (f64, Option<f64>) {
    let trim = |end: &str| number(motion.field("trim")?, end);
    (trim("start").unwrap_or(0.0), trim("stop").or_else(|| own_length(motion)))
}

fn played_length(motion: &Written) -> Option<f64> {
    let (start, stop) = trim(motion);
    let passes = number(motion, "times").unwrap_or(1.0) * if is_set(motion, "ping_pong") { 2.0 } else { 1.0 };
    Some((stop? - start) * passes / number(motion, "speed").unwrap_or(1.0))
}

impl Playing {
    const PLAIN: Self = Self { clock: Clock::SHOT, is_mirrored: false, repeats: false };

    fn after(self, seconds: f64) -> Self {
        Self { clock: self.clock.inner(seconds, 1.0), ..self }
    }

    /// Inside a clip or a layer, with its `speed` and the like.
    fn inside(self, motion: &Written) -> Self {
        let rate = 1.0 / number(motion, "speed").unwrap_or(1.0);
        let clock = match trim(motion) {
            (_, Some(stop)) if is_set(motion, "reverse") => self.clock.inner(stop * rate, -rate),
            (start, _) => self.clock.inner(-start * rate, rate),
        };
        let is_whole = ["ping_pong", "trim", "reverse"].iter().all(|name| motion.field(name).is_none());
        let repeats = is_whole && (self.repeats || is_set(motion, "loop"));
        Self { clock, is_mirrored: self.is_mirrored ^ is_set(motion, "mirror"), repeats }
    }
}

impl Found {
    fn add(&mut self, kind: ListKind, written: &Written, clock: Clock, clip: Option<&PlayedClip>) {
        if written.is_keys() {
            let items = (0..written.items().len()).collect();
            self.0.push(KeyList { kind, written: written.clone(), clock, clip: clip.cloned(), items });
        }
    }

    /// The keyed fields of a table and of those inside it.
    fn fields(&mut self, target: &str, table: &Written, clock: Clock) {
        for (field, value) in table.fields().iter().filter(|field| matches!(field.1, Written::Table(_))) {
            if ANIMATED.contains(&field.as_str()) && value.is_keys() {
                self.add(ListKind::Track { target: target.to_owned(), field: field.clone() }, value, clock, None);
                continue;
            }
            self.fields(field, value, clock);
            let entries = value.items().iter().enumerate().filter(|entry| matches!(entry.1, Written::Table(_)));
            entries.for_each(|(index, entry)| self.fields(&format!("{field} {}", index + 1), entry, clock));
        }
    }

    fn motion(&mut self, motion: &Written, playing: Playing) {
        let Some(call) = motion.call() else { return };
        match (call.constructor, motion.items()) {
            ("sequence", parts) => {
                let playing = Playing { repeats: false, ..playing.inside(motion) };
                parts.iter().zip(starts(motion)).for_each(|(part, start)| self.motion(part, playing.after(start)));
            }
            ("clip", [inner]) => self.motion(inner, playing.inside(motion)),
            ("clip" | "emote", _) => self.clip(motion, playing.inside(motion)),
            (other, _) => self.fields(other, motion, playing.clock),
        }
    }

    fn clip(&mut self, written: &Written, Playing { clock, is_mirrored, repeats }: Playing) {
        let length = own_length(written).unwrap_or(0.0);
        let clip = PlayedClip { written: written.clone(), is_mirrored, length, repeats };
        let track = |target: &str, field: &str| ListKind::Track { target: target.to_owned(), field: field.to_owned() };
        for (name, value) in written.fields() {
            match name.as_str() {
                "poses" => self.add(ListKind::Poses, value, clock, Some(&clip)),
                "events" => self.add(track("events", "name"), value, clock, Some(&clip)),
                _ => {}
            }
        }
        for (target, channels) in written.field("tracks").map_or(&[][..], Written::fields) {
            self.add(track(target, "expression"), channels, clock, Some(&clip));
            for (field, keys) in channels.fields() {
                self.add(track(target, field), keys, clock, Some(&clip));
            }
        }
    }
}

/// Those of its motion come first, from the bottom layer up.
pub fn lists_of(name: &str, actor: &Written, shot: &Written) -> Vec<KeyList> {
    let mut found = Found::default();
    actor.field("play").into_iter().for_each(|play| found.motion(play, Playing::PLAIN));
    let layers = actor.field("layers").map_or(&[][..], |layers| match layers {
        Written::Table(_) => layers.items(),
        alone => std::slice::from_ref(alone),
    });
    for layer in layers {
        match (layer, layer.items()) {
            (Written::Table(_), [motion]) => {
                found.motion(motion, Playing::PLAIN.after(number(layer, "start").unwrap_or(0.0)).inside(layer));
            }
            _ => found.motion(layer, Playing::PLAIN),
        }
    }
    found.fields(name, actor, Clock::SHOT);
    found.fields("shot", shot, Clock::SHOT);
    found.0
}

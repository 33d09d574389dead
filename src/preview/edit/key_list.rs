//! One list of keys as it is written, and where its keys fall in the shot.

use crate::base::origin::PathStep;
use crate::base::{Result, bail};
use crate::project::Written;
use crate::script::source::text::{number, table};
use crate::script::source::{Patch, literal_span};

/// From a clip's own seconds to the shot's.
#[derive(Clone, Copy)]
pub struct Clock {
    pub start: f64,
    /// Negative for a clip that is reversed.
    pub rate: f64,
}

impl Clock {
    pub const SHOT: Self = Self { start: 0.0, rate: 1.0 };

    pub fn in_shot(self, own: f64) -> f64 {
        self.start + own * self.rate
    }

    pub fn own(self, in_shot: f64) -> f64 {
        (in_shot - self.start) / self.rate
    }

    /// For something inside, whose zero is at `start` on this clock.
    pub fn inner(self, start: f64, rate: f64) -> Self {
        Self { start: self.in_shot(start), rate: self.rate * rate }
    }
}

#[derive(Clone, PartialEq)]
pub enum ListKind {
    /// `{ time, value }` for one field of one target.
    Track { target: String, field: String },
    /// `{ time, pose }` in a clip.
    Poses,
    /// An actor's entries in the side file.
    Stored,
}

/// The `clip` or `emote` that a list is in.
#[derive(Clone)]
pub struct PlayedClip {
    pub written: Written,
    pub is_mirrored: bool,
    /// In its own seconds.
    pub length: f64,
    pub repeats: bool,
}

pub struct KeyList {
    pub kind: ListKind,
    pub written: Written,
    pub clock: Clock,
    pub clip: Option<PlayedClip>,
    /// The items that are its keys, in time order. The side file has those of other actors between them.
    pub items: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyId {
    pub list: usize,
    pub item: usize,
}

/// The decimals with which a time is written.
pub const TIME_DECIMALS: i32 = 4;

impl KeyList {
    pub fn key(&self, item: usize) -> &Written {
        &self.written.items()[item]
    }

    pub fn time_step(&self) -> PathStep {
        if self.kind == ListKind::Stored { "time".into() } else { PathStep::Item(0) }
    }

    pub fn value_step(&self) -> PathStep {
        if self.kind == ListKind::Stored { "pose".into() } else { PathStep::Item(1) }
    }

    pub fn own_time(&self, item: usize) -> f64 {
        self.key(item).get(&self.time_step()).and_then(Written::number).unwrap_or_default()
    }

    pub fn time(&self, item: usize) -> f64 {
        self.clock.in_shot(self.own_time(item))
    }

    pub fn value(&self, item: usize) -> &Written {
        self.key(item).get(&self.value_step()).unwrap_or(&Written::Nil)
    }

    /// The file and the line at which a key's time is written. An error says why the key is locked.
    pub fn place(&self, item: usize) -> Result<String> {
        let call = self.clip.as_ref().and_then(|clip| clip.written.call());
        if let (false, Some(call)) = (self.key(item).is_in_script(), call) {
            bail!("locked: this is made in {}", call.line);
        }
        literal_span(self.key(item), &self.time_step()).map(|(place, bytes)| place.line_at(bytes.start))
    }

    /// Why the number at a path from a key cannot be changed, if it cannot.
    pub fn lock(&self, item: usize, path: &[PathStep]) -> Option<String> {
        let (step, way) = path.split_last()?;
        let holder = self.key(item).at(way)?;
        self.place(item).and_then(|_| literal_span(holder, step)).err().map(|error| error.to_string())
    }

    /// The list's own time that plays at a time of the shot, unless its clip is not playing then.
    pub fn playing_at(&self, time: f64) -> Option<f64> {
        let own = self.clock.own(time);
        match &self.clip {
            Some(clip) if clip.repeats && own > clip.length && clip.length > 0.0 => Some(own % clip.length),
            Some(clip) => (-1e-3..=clip.length + 1e-3).contains(&own).then_some(own),
            None => Some(own),
        }
    }

    /// The key that plays within some seconds of a time of the shot.
    pub fn key_near(&self, time: f64, seconds: f64) -> Option<usize> {
        let own = self.playing_at(time).unwrap_or(self.clock.own(time));
        let away = |item: &usize| ((self.own_time(*item) - own) * self.clock.rate).abs();
        self.items.iter().copied().filter(|item| away(item) <= seconds).min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// The index that a new key at one of its own times takes in the table.
    pub fn index_for(&self, own: f64) -> usize {
        let after = self.items.iter().find(|&&item| self.own_time(item) > own).copied();
        after.or(self.items.last().map(|last| last + 1)).unwrap_or(self.written.items().len())
    }

    /// Adds a key at one of its own times.
    pub fn insert(&self, patch: &mut Patch, own: f64, value: String) -> Result<()> {
        patch.insert(&self.written, self.index_for(own), &table([number(own, TIME_DECIMALS), value]))
    }
}

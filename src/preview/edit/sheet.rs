//! The dope sheet of one actor: its lists of keys, and a row for each thing that they move.

use super::discover::lists_of;
use super::key_list::{Clock, KeyId, KeyList, ListKind};
use crate::project::{Project, Written};
use crate::scene::{ActorId, Shot};

/// Keys closer than this many seconds are drawn as one.
const SAME_TIME: f64 = 1e-3;

#[derive(Default)]
pub struct Sheet {
    pub lists: Vec<KeyList>,
    pub rows: Vec<Row>,
    /// The keys of all rows.
    pub summary: Vec<Stack>,
    /// The tables of the shot and of the actor. A file that is no script has none.
    pub shot: Written,
    pub actor: Written,
}

pub struct Row {
    pub target: String,
    pub stacks: Vec<Stack>,
}

/// The keys of a row at one time.
pub struct Stack {
    pub time: f64,
    pub keys: Vec<KeyId>,
    /// Those that are not locked.
    pub free: Vec<KeyId>,
}

fn stored_list(project: &Project, shot: &str, actor: &str) -> KeyList {
    let written = project.written_poses.clone();
    let is_own = |entry: &Written| ["shot", "actor"].map(|name| entry.field(name)?.text()) == [Some(shot), Some(actor)];
    let mut list = KeyList { kind: ListKind::Stored, written, clock: Clock::SHOT, clip: None, items: Vec::new() };
    let mut items: Vec<usize> = (0..list.written.items().len()).filter(|&item| is_own(list.key(item))).collect();
    items.sort_by(|&a, &b| list.time(a).total_cmp(&list.time(b)));
    list.items = items;
    list
}

impl Sheet {
    pub fn new(project: &Project, shot: &Shot, actor: ActorId) -> Self {
        let name = &shot.actors()[actor].spec.name;
        let Some(written) = project.written.iter().find(|written| written.name == shot.name()) else {
            return Self::default();
        };
        let actor = written.actors.iter().find(|own| own.0 == *name).map(|own| own.1.clone()).unwrap_or_default();
        let mut lists = lists_of(name, &actor, &written.table);
        lists.push(stored_list(project, shot.name(), name));
        let mut sheet = Self { lists, shot: written.table.clone(), actor, ..Self::default() };
        let mut targets: Vec<(&str, Vec<KeyId>)> = Vec::new();
        for key in sheet.keys() {
            for target in sheet.targets_of(key) {
                match targets.iter_mut().find(|known| known.0 == target) {
                    Some(known) => known.1.push(key),
                    None => targets.push((target, vec![key])),
                }
            }
        }
        let free: Vec<KeyId> = sheet.keys().filter(|key| sheet.lists[key.list].place(key.item).is_ok()).collect();
        let row = |(target, keys): (&str, _)| Row { target: target.to_owned(), stacks: sheet.stacks(keys, &free) };
        (sheet.rows, sheet.summary) =
            (targets.into_iter().map(row).collect(), sheet.stacks(sheet.keys().collect(), &free));
        sheet
    }

    fn keys(&self) -> impl Iterator<Item = KeyId> {
        self.lists.iter().enumerate().flat_map(|(list, own)| own.items.iter().map(move |&item| KeyId { list, item }))
    }

    pub fn targets_of(&self, key: KeyId) -> Vec<&str> {
        match &self.lists[key.list].kind {
            ListKind::Track { target, .. } => vec![target],
            _ => self.lists[key.list].value(key.item).fields().iter().map(|field| field.0.as_str()).collect(),
        }
    }

    fn stacks(&self, mut keys: Vec<KeyId>, free: &[KeyId]) -> Vec<Stack> {
        keys.sort_by(|&a, &b| self.time(a).total_cmp(&self.time(b)));
        let stack = |keys: &[KeyId]| Stack {
            time: self.time(keys[0]),
            keys: keys.to_vec(),
            free: keys.iter().copied().filter(|key| free.contains(key)).collect(),
        };
        keys.chunk_by(|&a, &b| self.time(b) - self.time(a) < SAME_TIME).map(stack).collect()
    }

    pub fn has(&self, key: KeyId) -> bool {
        self.lists.get(key.list).is_some_and(|list| list.items.contains(&key.item))
    }

    pub fn time(&self, key: KeyId) -> f64 {
        self.lists[key.list].time(key.item)
    }

    /// The first and the last time of some keys, if those differ.
    pub fn span(&self, keys: &[KeyId]) -> Option<[f64; 2]> {
        let times = keys.iter().map(|&key| self.time(key));
        let span = [times.clone().reduce(f64::min)?, times.reduce(f64::max)?];
        (span[1] - span[0] >= SAME_TIME).then_some(span)
    }

    /// Where a key is written, or why it is locked.
    pub fn describe(&self, key: KeyId) -> String {
        let place = self.lists[key.list].place(key.item).unwrap_or_else(|error| error.to_string());
        format!("key at {:.2} s, {place}", self.time(key))
    }

    pub fn ease(&self, key: KeyId) -> &str {
        let list = &self.lists[key.list];
        let usual = if list.kind == ListKind::Stored { "gentle" } else { "linear" };
        list.key(key.item).field("ease").map_or(usual, |ease| ease.text().unwrap_or("custom"))
    }

    /// The actor's entries in the side file, if it is in a script.
    pub fn stored(&self) -> Option<&KeyList> {
        self.lists.last()
    }

    /// The entry that is within some seconds of a time.
    pub fn stored_near(&self, time: f64, seconds: f64) -> Option<KeyId> {
        Some(KeyId { item: self.stored()?.key_near(time, seconds)?, list: self.lists.len() - 1 })
    }
}

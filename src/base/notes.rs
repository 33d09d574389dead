//! Things for the user to know that are not errors, such as what a file holds that was left out.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::say;

/// Collects the notes of one job. Clones add to the same list. Whoever started the job shows them.
#[derive(Clone, Debug, Default)]
pub struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    fn entries(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A note that is there already is not repeated.
    pub fn add(&self, note: impl Display) {
        let note = note.to_string();
        let mut entries = self.entries();
        if !entries.contains(&note) {
            entries.push(note);
        }
    }

    pub fn extend(&self, notes: impl IntoIterator<Item: Display>) {
        for note in notes {
            self.add(note);
        }
    }

    /// The same notes, each after the name of what it is about.
    pub fn about(&self, subject: impl Display) -> Self {
        self.list().iter().map(|note| format!("{subject}: {note}")).collect()
    }

    pub fn list(&self) -> Vec<String> {
        self.entries().clone()
    }

    /// Writes them to standard error.
    pub fn show(&self) {
        for note in self.entries().iter() {
            say!("note: {note}");
        }
    }
}

impl<T: Display> FromIterator<T> for Notes {
    fn from_iter<I: IntoIterator<Item = T>>(notes: I) -> Self {
        let collected = Self::default();
        collected.extend(notes);
        collected
    }
}

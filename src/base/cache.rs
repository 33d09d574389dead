//! Keeps the results of slow work from one load of a script to the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Loads that an unused result outlasts, so that undoing an edit finds it again.
const MOST_IDLE_LOADS: u32 = 4;

struct CacheEntry<K, V> {
    key: K,
    value: V,
    idle_loads: u32,
}

/// Results by their inputs. It is a list, because the keys hold floats and there are few of them.
pub struct AgedCache<K, V>(Mutex<Vec<CacheEntry<K, V>>>);

impl<K, V> Default for AgedCache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> AgedCache<K, V> {
    fn entries(&self) -> MutexGuard<'_, Vec<CacheEntry<K, V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = self.entries();
        let entry = entries.iter_mut().find(|entry| entry.key == *key)?;
        entry.idle_loads = 0;
        Some(entry.value.clone())
    }

    pub fn put(&self, key: K, value: V) {
        let mut entries = self.entries();
        entries.retain(|entry| entry.key != key);
        entries.push(CacheEntry { key, value, idle_loads: 0 });
    }

    /// Counts one load, and forgets what recent ones have not used.
    pub fn age(&self) {
        self.entries().retain_mut(|entry| {
            entry.idle_loads += 1;
            entry.idle_loads <= MOST_IDLE_LOADS
        });
    }
}

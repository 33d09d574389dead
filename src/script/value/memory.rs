//! Counts the memory that a script holds outside Lua: copied tables, meshes, pictures and tracks.
//!
//! Each run has a thread of its own, so the counts are the thread's.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};

use mlua::{Lua, WeakLua};
use rustc_hash::FxHashMap;

use super::steps;
use crate::base::{Result, bail, limits};

/// Lua sees only a handle of each object, so it would let far more than this lie about as garbage.
const FIRST_COLLECTION: usize = 64 << 20;
/// Filling memory is work too.
const BYTES_PER_STEP: usize = 4;
const COLLECTED_BYTES_PER_STEP: usize = 16;

struct Shared {
    value: Weak<dyn Any>,
    _charge: Charge,
}

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
    /// What the open [`Scope`]s hold.
    static SCOPED: Cell<usize> = const { Cell::new(0) };
    static NEXT_COLLECTION: Cell<usize> = const { Cell::new(FIRST_COLLECTION) };
    /// By address, which the weak pointer keeps from being used again.
    static SHARED: RefCell<FxHashMap<usize, Shared>> = RefCell::default();
    static LUA: RefCell<Option<WeakLua>> = const { RefCell::new(None) };
}

/// Bytes that count until this is dropped.
#[derive(Default)]
pub struct Charge(usize);

impl Charge {
    pub fn new(bytes: usize) -> Self {
        HELD.set(HELD.get() + bytes);
        steps::add((bytes / BYTES_PER_STEP) as u64);
        Self(bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        // Where a thread's values are destroyed in another order, as under MinGW, the count may be gone already.
        HELD.set(HELD.get().saturating_sub(self.0));
    }
}

/// Counts a value once, however many share it, for as long as any of them lives.
pub fn charge_shared<T: Any>(value: &Arc<T>, bytes: usize) {
    SHARED.with_borrow_mut(|shared| {
        let new = || Shared { value: Arc::<T>::downgrade(value), _charge: Charge::new(bytes) };
        shared.entry(Arc::as_ptr(value).addr()).or_insert_with(new);
    });
}

/// Counts bytes until the innermost [`Scope`] ends.
pub fn charge_scope(bytes: usize) -> Result<()> {
    SCOPED.set(SCOPED.get() + bytes);
    steps::add((bytes / BYTES_PER_STEP) as u64);
    check()
}

/// The reading of one table. Most constructors read theirs only to find mistakes, and keep nothing of the result.
pub struct Scope {
    outer_bytes: usize,
}

impl Scope {
    pub fn open() -> Self {
        Self { outer_bytes: SCOPED.get() }
    }

    /// Stops counting what has been read so far.
    pub fn clear(&self) {
        SCOPED.set(self.outer_bytes);
    }

    /// Goes on counting what has been read until the run ends.
    pub fn keep(self) {
        HELD.set(HELD.get() + SCOPED.get() - self.outer_bytes);
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Names the state whose garbage is collected before anything is refused.
pub fn attach(lua: &Lua) {
    LUA.set(Some(lua.weak()));
}

/// Fails if what the script can still reach is over the limit. Garbage never counts, so the collector's pace does not matter.
pub fn check() -> Result<()> {
    let used = || HELD.get() + SCOPED.get();
    if used() <= NEXT_COLLECTION.get() {
        return Ok(());
    }
    collect();
    NEXT_COLLECTION.set(used().saturating_mul(2).clamp(FIRST_COLLECTION, limits::BUILT_MEMORY));
    if used() > limits::BUILT_MEMORY {
        bail!("the script's shapes, pictures and clips use more than {} MB of memory", limits::BUILT_MEMORY >> 20);
    }
    Ok(())
}

fn collect() {
    if let Some(lua) = LUA.with_borrow(|lua| lua.as_ref()?.try_upgrade()) {
        steps::add((lua.used_memory() / COLLECTED_BYTES_PER_STEP) as u64);
        // The second round frees what only the functions in the first round's objects held.
        _ = lua.gc_collect().and_then(|()| lua.gc_collect());
    }
    SHARED.with_borrow_mut(|shared| shared.retain(|_, entry| entry.value.strong_count() > 0));
}

//! Dry runs of Lua's string searches.
//!
//! Nothing can interrupt Lua's own matcher, and a short pattern can keep it busy for years. So each search is first
//! made here, where its steps count and it can be stopped. Results and errors are still those of Lua's own function.

mod class;
mod matcher;

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Lua, LuaString, Table, Value};

use super::host::Host;
use crate::base::Result;
use matcher::{Matcher, Stop};

/// `find` takes a pattern with none of these for plain text.
const SPECIALS: &[u8] = b"^$*+?.([%-";

/// The arguments that all searches share.
struct Search {
    subject: LuaString,
    pattern: LuaString,
    /// Counted from 0.
    start: usize,
}

impl Search {
    /// Nothing if Lua will refuse the arguments, or has nothing to search.
    fn new(lua: &Lua, subject: Value, pattern: Value, init: Value) -> Option<Self> {
        let subject = lua.coerce_string(subject).ok()??;
        let pattern = lua.coerce_string(pattern).ok()??;
        let length = subject.as_bytes().len() as i64;
        let start = match integer_or(lua, init, 1)? {
            0 => 0,
            init @ 1.. => init - 1,
            from_end => (length + from_end).max(0),
        };
        (start <= length).then_some(Self { subject, pattern, start: start as usize })
    }

    /// Gives `work` a matcher and the pattern. It yields the default if the pattern is malformed.
    fn run<T: Default>(&self, host: &Host, work: impl FnOnce(&mut Matcher, &[u8]) -> Result<T, Stop>) -> Result<T> {
        let subject = self.subject.as_bytes();
        let spend = |steps| host.meter.spend(steps);
        let mut matcher = Matcher::new(&subject, &spend);
        match work(&mut matcher, &self.pattern.as_bytes()) {
            Err(Stop::Refused(error)) => Err(*error),
            outcome => matcher.finish().map(|()| outcome.unwrap_or_default()),
        }
    }

    /// One past the last place at which a match can start.
    fn end(&self) -> usize {
        self.subject.as_bytes().len() + 1
    }

    /// Looks for up to `most` matches, one after another.
    fn matches(&self, host: &Host, most: i64) -> Result<()> {
        self.run(host, |matcher, pattern| {
            if let (Some(anchored), 1..) = (pattern.strip_prefix(b"^"), most) {
                return matcher.search(anchored, self.start..self.start + 1, None).map(drop);
            }
            let end = self.end();
            let mut previous = None;
            for _ in 0..most {
                previous = matcher.search(pattern, previous.unwrap_or(self.start)..end, previous)?;
                if previous.is_none() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn find(&self, host: &Host, is_plain: bool) -> Result<()> {
        if is_plain || !self.pattern.as_bytes().iter().any(|byte| SPECIALS.contains(byte)) {
            self.run(host, |matcher, text| matcher.search_plain(text, self.start).map(drop))
        } else {
            self.matches(host, 1)
        }
    }
}

fn integer_or(lua: &Lua, value: Value, default: i64) -> Option<i64> {
    if value.is_nil() { Some(default) } else { lua.coerce_integer(value).ok()? }
}

/// A table of `find`, `match`, `gsub` and `gmatch`, which take the arguments of Lua's own and give no results.
/// `gmatch` gives a function to call before each call of Lua's iterator.
pub fn dry_runs(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let own = host.clone();
    let find = move |lua: &Lua, (subject, pattern, init, is_plain): (Value, Value, Value, bool)| {
        Ok(Search::new(lua, subject, pattern, init).map_or(Ok(()), |search| search.find(&own, is_plain))?)
    };
    let own = host.clone();
    let first_match = move |lua: &Lua, (subject, pattern, init): (Value, Value, Value)| {
        Ok(Search::new(lua, subject, pattern, init).map_or(Ok(()), |search| search.matches(&own, 1))?)
    };
    let own = host.clone();
    let gsub = move |lua: &Lua, (subject, pattern, _, most): (Value, Value, Value, Value)| {
        let search = Search::new(lua, subject, pattern, Value::Nil).zip(integer_or(lua, most, i64::MAX));
        Ok(search.map_or(Ok(()), |(search, most)| search.matches(&own, most))?)
    };
    let host = host.clone();
    let gmatch = move |lua: &Lua, (subject, pattern, init): (Value, Value, Value)| {
        let host = host.clone();
        let previous = Cell::new(None);
        // The strings come with each call, since `mlua` can hold only so many values at once.
        let start = Search::new(lua, subject, pattern, init).map(|search| search.start);
        lua.create_function(move |lua, (subject, pattern): (Value, Value)| {
            let Some((search, start)) = Search::new(lua, subject, pattern, Value::Nil).zip(start) else {
                return Ok(());
            };
            let starts = previous.get().unwrap_or(start)..search.end();
            let end = search.run(&host, |matcher, pattern| matcher.search(pattern, starts, previous.get()))?;
            previous.set(end.or(previous.get()));
            Ok(())
        })
    };
    lua.create_table_from([
        ("find", lua.create_function(find)?),
        ("match", lua.create_function(first_match)?),
        ("gsub", lua.create_function(gsub)?),
        ("gmatch", lua.create_function(gmatch)?),
    ])
}

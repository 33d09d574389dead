//! Something that goes in a shot, as a script holds it, and the shot that it is added to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::MapFunction;
use super::timebase::Timebase;
use crate::base::{Origin, Result};
use crate::scene::SceneSpec;
use crate::script::value::{Arg, Callback, Data, Fields, Object, ObjectRef, memory};

/// About what a thing takes in a shot, without its tracks.
const THING_BYTES: usize = 4096;

type ThingReader = dyn Fn(&Timebase, &mut ShotBuilder) -> Result<()>;

/// It is read again for each shot, against that shot's timebase.
struct ThingObject(Box<ThingReader>);

impl Object for ThingObject {
    fn describe(&self) -> &'static str {
        "something for a shot"
    }
}

/// A shot being read.
pub struct ShotBuilder {
    pub spec: SceneSpec,
    /// Kept until the action's extent is known.
    pub height: Option<HeightFunction>,
    /// For each driver, in the order of the actors, its map if that is a function.
    pub maps: Vec<Option<MapFunction>>,
    /// For each actor, the thing that it came from.
    pub sources: Vec<Data>,
    names: FxHashSet<String>,
    /// For each kind, the last number that was tried for a thing with no name.
    numbers: FxHashMap<String, usize>,
}

/// The height of the ground at an x and a z.
pub struct HeightFunction {
    pub function: Callback,
    /// Meters between its samples.
    pub detail: f32,
    pub origin: Origin,
}

/// A thing that each shot reads from a table. It is read once now, so that mistakes show at once.
pub fn thing_from_table(
    arg: &Arg,
    read: impl Fn(&Arg, &Timebase, &mut ShotBuilder) -> Result<()> + 'static,
) -> Result<ObjectRef> {
    read(arg, &Timebase::measuring(), &mut ShotBuilder::new(String::new(), arg.origin()))?;
    let data = arg.data.clone();
    let origin = arg.origin();
    let read = move |timebase: &Timebase, builder: &mut ShotBuilder| {
        read(&Arg::root(&data, origin.clone()), timebase, builder)
    };
    Ok(ObjectRef::new(ThingObject(Box::new(read))))
}

impl ShotBuilder {
    pub fn new(name: String, origin: Origin) -> Self {
        Self {
            spec: SceneSpec::new(name, origin),
            height: None,
            maps: Vec::new(),
            sources: Vec::new(),
            names: FxHashSet::default(),
            numbers: FxHashMap::default(),
        }
    }

    /// Adds things, or lists of them to any depth.
    pub fn add(&mut self, things: &[Arg], timebase: &Timebase) -> Result<()> {
        things.iter().try_for_each(|thing| match (thing.object(), thing.data) {
            (Some(ThingObject(read)), _) => {
                thing.blame(memory::charge_scope(THING_BYTES).and_then(|()| read(timebase, self)))?;
                self.sources.resize(self.spec.actors.len(), thing.data.clone());
                Ok(())
            }
            (None, Data::Table(_)) => self.add(&thing.list()?, timebase),
            _ => Err(thing.expected("an actor, a prop or other scenery, as in actor { figure = ... }")),
        })
    }

    /// A thing with no name is named after its kind.
    pub fn read_name(&mut self, fields: &Fields, kind: &str) -> Result<String> {
        let Some(name) = fields.get("name") else { return Ok(self.unused_name(kind)) };
        if name.text()?.contains('.') {
            return Err(name.error("a name cannot have a dot, which separates it from a joint's"));
        }
        self.names.insert(name.to()?);
        name.to()
    }

    /// The first of `prop`, `prop_2`, `prop_3` and so on that is free.
    pub fn unused_name(&mut self, kind: &str) -> String {
        let number = self.numbers.entry(kind.to_owned()).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { kind.to_owned() } else { format!("{kind}_{number}") };
            if self.names.insert(name.clone()) {
                return name;
            }
        }
    }
}

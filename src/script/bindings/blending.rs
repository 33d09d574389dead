//! `blend` and `states`.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec2;

use crate::base::{Result, names};
use crate::curve::{Curve, Space, Value};
use crate::motion::states::{Condition, States, Transition, Wait};
use crate::motion::{Blend, BlendPoint};
use crate::script::readers::{Timebase, motion_from_table};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef};

/// Seconds: about half a step.
const DEFAULT_FADE: f64 = 0.25;

pub fn blend(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let fields = arg.options(&["x", "y"])?;
        let (x, y) = (fields.need("x")?.curve(timebase)?, fields.curve("y", timebase)?);
        let point = |item: &Arg| {
            let form = if y.is_some() { "{ { x, y }, clip }" } else { "{ x, clip }" };
            let ([place, clip], own) = item.tuple(form, &["phase"])?;
            let at = if y.is_some() { place.to()? } else { Vec2::X * place.to::<f32>()? };
            let phase = own.with("phase", |phase| phase.within(0.0, 1.0))?;
            Ok(BlendPoint { at, source: clip.motion(timebase)?, phase, origin: item.origin() })
        };
        let points = arg.items()?.iter().map(point).collect::<Result<_>>()?;
        Ok(Arc::new(Blend { x, y, points, origin: arg.origin() }))
    })
}

/// What an input holds, which its conditions decide.
#[derive(Clone, Copy, PartialEq)]
enum InputKind {
    Number,
    Switch,
    Choice,
}

/// A machine's inputs as they are read. All become numbers; a choice is its place among the texts met.
struct Inputs<'a> {
    given: Vec<(&'a str, Arg<'a>)>,
    kinds: Vec<Option<InputKind>>,
    texts: RefCell<Vec<String>>,
}

impl Inputs<'_> {
    fn value(&self, kind: InputKind, arg: &Arg) -> Result<f32> {
        match kind {
            InputKind::Number => arg.to(),
            InputKind::Switch => Ok(f32::from(arg.to::<bool>()?)),
            InputKind::Choice => {
                let text = arg.text()?;
                let mut texts = self.texts.borrow_mut();
                let place = texts.iter().position(|known| known == text).unwrap_or(texts.len());
                if place == texts.len() {
                    texts.push(text.to_owned());
                }
                Ok(place as f32)
            }
        }
    }

    fn condition(&mut self, name: &str, test: &Arg) -> Result<Condition> {
        let input = test.blame(names::position("input", name, self.given.iter().map(|input| input.0)))?;
        let kind = match test.data {
            Data::Bool(_) => InputKind::Switch,
            Data::Text(_) => InputKind::Choice,
            _ => InputKind::Number,
        };
        if *self.kinds[input].get_or_insert(kind) != kind {
            return Err(test.error(format!("an earlier condition takes '{name}' for another kind of value")));
        }
        if !matches!(test.data, Data::Table(_)) {
            let value = self.value(kind, test)?;
            let margin = 1e-6 * value.abs().max(1.0);
            return Ok(Condition { input, above: value - margin, below: value + margin });
        }
        let range = test.fields(&["above", "below"])?;
        let (above, below) = (range.or("above", f32::NEG_INFINITY)?, range.or("below", f32::INFINITY)?);
        if above >= below {
            return Err(test.error(format!("nothing is both above {above} and below {below}")));
        }
        Ok(Condition { input, above, below })
    }

    fn curves(&self, timebase: &Timebase) -> Result<Vec<Curve<f32>>> {
        let curve = |((name, arg), kind): (&(&str, Arg), &Option<InputKind>)| {
            let kind = kind.ok_or_else(|| arg.error(format!("no transition has '{name}' in its `when`")))?;
            let space = if kind == InputKind::Number { Space::Linear } else { Space::Discrete };
            Ok(Curve::new(arg.track(timebase, space, &|arg| Ok(self.value(kind, arg)?.pack()))?))
        };
        self.given.iter().zip(&self.kinds).map(curve).collect()
    }
}

pub fn states(_: &Host, arg: &Arg) -> Result<ObjectRef> {
    motion_from_table(arg, |arg, timebase| {
        let fields = arg.options(&["clips", "first", "inputs", "fade"])?;
        let clips = fields.need("clips")?.entries()?;
        let given = fields.entries("inputs")?;
        let state = |name: &Arg| name.blame(names::position("state", name.text()?, clips.iter().map(|clip| clip.0)));
        let mut inputs = Inputs { kinds: vec![None; given.len()], given, texts: RefCell::default() };
        let fade = |fields: &Fields| fields.with("fade", Arg::seconds);
        let mut transitions = Vec::new();
        for item in arg.items()? {
            let own = item.fields(&["from", "to", "when", "after", "fade"])?;
            let tests = own.entries("when")?;
            let when: Vec<_> = tests.iter().map(|(name, test)| inputs.condition(name, test)).collect::<Result<_>>()?;
            let unless_told = if when.is_empty() { Wait::End } else { Wait::Seconds(0.0) };
            transitions.push(Transition {
                from: own.list("from")?.iter().map(state).collect::<Result<_>>()?,
                to: state(own.need("to")?)?,
                when,
                after: own.with("after", wait)?.unwrap_or(unless_told),
                fade: fade(&own)?.or(fade(&fields)?).unwrap_or(DEFAULT_FADE),
            });
        }
        let first = state(fields.need("first")?)?;
        let inputs = inputs.curves(timebase)?;
        let states =
            clips.iter().map(|(name, clip)| Ok(((*name).to_owned(), clip.motion(timebase)?))).collect::<Result<_>>()?;
        Ok(Arc::new(States { states, first, inputs, transitions, origin: arg.origin() }))
    })
}

fn wait(arg: &Arg) -> Result<Wait> {
    match arg.data {
        Data::Text(text) if &**text == "end" => Ok(Wait::End),
        Data::Number(_) => arg.seconds().map(Wait::Seconds),
        _ => Err(arg.expected("seconds, or \"end\"")),
    }
}

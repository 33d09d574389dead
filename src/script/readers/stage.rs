//! A clip's `stage`: the subject that its function is given, and the table that this returns.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use mlua::{IntoLua, Lua, Value};

use super::figure::FigureObject;
use super::motion::StageFunction;
use super::placement::placed;
use super::thing::ShotBuilder;
use super::timebase::Timebase;
use crate::base::Result;
use crate::figure::Figure;
use crate::frame::Warp;
use crate::motion::Source;
use crate::project::Portrait;
use crate::scene::{ActorSpec, Appearance, Shown, Stage, StageRole, WarpSpec};
use crate::script::value::{Arg, Data, Object, ObjectRef};

const FIELDS: [&str; 15] = [
    "position", "rotation", "rx", "ry", "rz", "scale", "flip", "visible", "tint", "finish", "pivot", "warp", "play",
    "show", "chat",
];
/// Warps that are sampled in a second, and the most in all.
const WARP_RATE: f64 = 25.0;
const MOST_WARPS: f64 = 250.0;

/// A stage as it was set for one figure. It keeps its own time, so it is read only once.
pub struct Staging {
    stage: Arc<Stage>,
    /// Whether `play` is all that the figure plays, in place of the clip's own keys.
    pub is_whole: bool,
    pub play: Option<Arc<dyn Source>>,
    props: Vec<ActorSpec>,
    duration: f64,
}

impl Staging {
    /// `words` are for it to show, if it has a place for them.
    pub fn new(own: &StageFunction, figure: &Arc<Figure>, words: Option<String>) -> Result<Self> {
        let portrait = Rc::new(Portrait::of(figure)?);
        let subject = SubjectObject { portrait: portrait.clone(), words, has_words: Cell::new(false) };
        let subject = ObjectRef::new(subject);
        let data = own.function.call(subject.clone())?;
        let table = Arg::root(&data, own.origin.clone());
        let fields = table.options(&FIELDS)?;
        let timebase =
            if own.loops { Timebase::repeating(own.duration) } else { Timebase::lasting(Some(own.duration)) };

        let mut moves = placed(&fields, String::new(), figure.clone(), &timebase)?;
        moves.finish.warp = fields.with("warp", |warp| read_warp(warp, own.duration, own.loops))?.map(Arc::new);
        let mut props = ShotBuilder::new(String::new(), own.origin.clone());
        props.add(&table.items()?, &timebase)?;
        if !props.maps.is_empty()
            || !props.spec.effects.is_empty()
            || !props.spec.guides.is_empty()
            || props.spec.ground.is_some()
        {
            return Err(
                table.error("a stage holds only props and text, with no drivers; put anything else in the shot")
            );
        }
        let stage = Stage {
            square: portrait.square,
            moves,
            pivot: fields.or("pivot", Vec3::new(0.0, -0.5, 0.0))?,
            shown: fields.list("show")?.iter().map(|shown| read_shown(shown, figure)).collect::<Result<_>>()?,
            is_for_chat: fields.or("chat", false)?,
            poster: own.poster,
            has_words: subject.get::<SubjectObject>().is_some_and(|subject| subject.has_words.get()),
        };
        let play = fields.with("play", |play| play.motion(&timebase))?;
        Ok(Self {
            stage: Arc::new(stage),
            is_whole: own.is_all || play.is_some(),
            play,
            props: props.spec.actors,
            duration: own.duration,
        })
    }

    pub fn has_words(&self) -> bool {
        self.stage.has_words
    }

    /// Puts an actor on it, and gives the props that go with that.
    pub fn set(&self, actor: &mut ActorSpec, timebase: &Timebase, builder: &mut ShotBuilder) -> Vec<ActorSpec> {
        timebase.reach(self.duration);
        actor.stage_role = Some(StageRole::Figure(self.stage.clone()));
        actor.appearances.extend_from_slice(&self.stage.moves.appearances);
        if !self.stage.shown.is_empty() {
            actor.appearances.push(Appearance::hidden(actor.figure.held_parts()));
        }
        let owner = Arc::new(actor.clone());
        let on_stage = |prop: &ActorSpec| ActorSpec {
            name: builder.unused_name(&format!("{}_{}", owner.name, prop.name)),
            stage_role: prop.pin.is_none().then(|| StageRole::Prop(owner.clone())),
            is_solid: false,
            ..prop.clone()
        };
        self.props.iter().map(on_stage).collect()
    }
}

fn read_shown(arg: &Arg, figure: &Figure) -> Result<Shown> {
    match arg.data {
        Data::Text(name) if &**name == "face" => Ok(Shown::Face),
        Data::Text(name) => Ok(Shown::Joint(arg.blame(figure.rig.place(name))?.joint)),
        _ => arg.to().map(Shown::Point),
    }
}

fn read_warp(arg: &Arg, period: f64, loops: bool) -> Result<WarpSpec> {
    let Data::Function(function) = arg.data else { return Err(arg.expected("a function of x, y and the time")) };
    let steps = (period * WARP_RATE).round().clamp(1.0, MOST_WARPS);
    let at = |time: f64| {
        let way = |node: glam::Vec2| {
            let source = function.call_for_point((node.x, node.y, time))?;
            Ok(source.ok_or_else(|| arg.error(format!("at time {time}, it did not return two numbers, x and y")))?
                - node)
        };
        Warp::nodes().map(way).collect::<Result<_>>().map(Warp)
    };
    let warps = (0..=steps as usize).map(|step| at(period * step as f64 / steps)).collect::<Result<_>>()?;
    Ok(WarpSpec { warps, period, loops })
}

struct SubjectObject {
    portrait: Rc<Portrait>,
    words: Option<String>,
    /// Whether the stage has asked for them.
    has_words: Cell<bool>,
}

impl Object for SubjectObject {
    fn describe(&self) -> &'static str {
        "a subject"
    }

    fn field_names(&self) -> &'static [&'static str] {
        &[
            "figure", "kind", "is_flat", "head", "radius", "top", "front", "back", "arm", "eyes", "origin", "size",
            "words",
        ]
    }

    fn field(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let Portrait { square, head, radii, bounds, top, arm, .. } = &*self.portrait;
        match name {
            "figure" => ObjectRef::new(FigureObject(self.portrait.figure().clone())).into_lua(lua),
            "kind" => self.portrait.kind.into_lua(lua),
            "is_flat" => self.portrait.figure().is_flat().into_lua(lua),

            "head" => head.to_array().into_lua(lua),
            "radius" => radii.to_array().into_lua(lua),
            "top" => top.into_lua(lua),

            "front" => bounds.max.z.into_lua(lua),
            "back" => bounds.min.z.into_lua(lua),
            "arm" => arm.into_lua(lua),
            "eyes" => {
                let (middle, span) = self.portrait.eyes();
                [middle.x, middle.y, span].into_lua(lua)
            }
            "words" => {
                self.has_words.set(true);
                self.words.as_deref().into_lua(lua)
            }
            "origin" => square.translation.to_array().into_lua(lua),
            _ => square.matrix3.x_axis.x.into_lua(lua),
        }
    }
}

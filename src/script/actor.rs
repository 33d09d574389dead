//! `actor` and `prop`.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::animated::Clock;
use super::arg::{Arg, Fields, factors};
use super::data::Data;
use super::host::Host;
use super::ik::read_constraint;
use super::object::{Cast, Object};
use super::playback::read_layer;
use super::shape::SKINNINGS;
use super::simulation::read_wear;
use super::simulation::rigid::read_ragdoll;
use super::simulation::spring::read_springs;
use crate::base::{Result, names};
use crate::curve::Curve;
use crate::motion::Span;
use crate::scene::{ActorSpec, Figure, HoldSpec, PartLook};

/// The fields of anything that has a place in a shot.
pub(super) const PLACE_FIELDS: [&str; 11] =
    ["name", "position", "rotation", "rx", "ry", "rz", "scale", "flip", "visible", "tint", "billboard"];
const ACTOR_FIELDS: [&str; 14] = [
    "color", "parts", "hide", "play", "layers", "emotes", "ik", "hold", "in_place", "skinning", "solid", "springs",
    "wear", "ragdoll",
];
/// Seconds for a thing that is picked up to settle into its grip.
const PICK_UP_FADE: f64 = 0.15;

pub(super) fn actor(_: &Host, arg: &Arg) -> Result<Object> {
    with_figure(arg, "actor", "figure")
}

pub(super) fn prop(_: &Host, arg: &Arg) -> Result<Object> {
    with_figure(arg, "prop", "shape")
}

fn with_figure(arg: &Arg, kind: &'static str, figure_field: &'static str) -> Result<Object> {
    let valid = [&[figure_field][..], &PLACE_FIELDS, &ACTOR_FIELDS].concat();
    let figure = arg.fields(&valid)?.need(figure_field)?.figure()?;
    Object::thing(arg, move |arg, clock, cast| {
        let fields = arg.fields(&valid)?;
        let mut actor = placed(&fields, kind, figure.clone(), clock, cast)?;
        read_performance(&mut actor, &fields, clock)?;
        read_looks(&mut actor, &fields, clock)?;
        read_simulation(&mut actor, &fields, clock)?;
        cast.spec.actors.push(actor);
        Ok(())
    })
}

/// A thing with no name is named after its kind.
pub(super) fn read_name(fields: &Fields, kind: &str, cast: &Cast) -> Result<String> {
    let taken =
        || cast.spec.actors.iter().map(|actor| &actor.name).chain(cast.spec.effects.iter().map(|effect| &effect.name));
    let Some(name) = fields.get("name") else {
        let taken: rustc_hash::FxHashSet<&String> = taken().collect();
        let mut numbered = (1..).map(|number| if number == 1 { kind.to_owned() } else { format!("{kind}_{number}") });
        return Ok(numbered.find(|name| !taken.contains(name)).unwrap_or_default());
    };
    Some(name.to::<String>()?)
        .filter(|name| !name.contains('.'))
        .ok_or_else(|| name.error("a name cannot have a dot, which separates it from a joint's"))
}

/// An actor with the fields in [`PLACE_FIELDS`].
pub(super) fn placed(
    fields: &Fields,
    kind: &str,
    figure: Arc<Figure>,
    clock: &Clock,
    cast: &Cast,
) -> Result<ActorSpec> {
    let name = read_name(fields, kind, cast)?;
    let everything = (0..figure.parts.len()).collect();
    let tint = fields.curve("tint", clock)?.map(|tint| PartLook {
        parts: everything,
        visible: Curve::constant(true),
        color: None,
        tint: Some(tint),
    });
    Ok(ActorSpec {
        position: fields.curve_or("position", clock, Vec3::ZERO)?,
        rotation: fields.curve_or("rotation", clock, Quat::IDENTITY)?,
        angles: [
            fields.curve_or("rx", clock, 0.0)?,
            fields.curve_or("ry", clock, 0.0)?,
            fields.curve_or("rz", clock, 0.0)?,
        ],
        scale: fields
            .with("scale", |scale| scale.curve_with(clock, factors))?
            .unwrap_or_else(|| Curve::constant(Vec3::ONE)),
        flip: fields.curve_or("flip", clock, false)?,
        visible: fields.curve_or("visible", clock, true)?,
        billboard: fields.or("billboard", false)?,
        looks: tint.into_iter().collect(),
        ..ActorSpec::new(name, figure, fields.table.origin())
    })
}

fn read_performance(actor: &mut ActorSpec, fields: &Fields, clock: &Clock) -> Result<()> {
    let rig = &actor.figure.rig;
    actor.motion.bottom = fields.with("play", |play| play.motion(clock))?;
    actor.motion.layers = fields.list("layers")?.iter().map(|layer| read_layer(layer, clock)).collect::<Result<_>>()?;
    for (name, emote) in fields.entries("emotes")? {
        actor.emotes.push((name.to_owned(), emote.motion(clock)?));
    }
    actor.in_place = fields.or("in_place", false)?;
    actor.skinning = fields.with("skinning", |skinning| skinning.choice("skinning", &SKINNINGS))?;
    actor.constraints = fields.list("ik")?.iter().map(|ik| read_constraint(ik, rig, clock)).collect::<Result<_>>()?;
    for hold in fields.list("hold")? {
        let ([thing], fields) =
            hold.tuple("{ \"thing\", at = \"joint\" }", &["at", "offset", "rotation", "start", "stop", "fade"])?;
        let (at, span) = (fields.need("at")?, fields.span()?);
        let (offset, rotation) = (fields.maybe("offset")?, fields.maybe("rotation")?);
        let grip = (offset.is_some() || rotation.is_some())
            .then(|| (offset.unwrap_or_default(), rotation.unwrap_or_default()));
        let fade = fields.fade()?.unwrap_or([if span.start > 0.0 { PICK_UP_FADE } else { 0.0 }; 2]);
        clock.reach(span.stop.unwrap_or(span.start + fade[0]));
        actor.holds.push(HoldSpec {
            thing: thing.to()?,
            socket: at.blame(rig.place(at.text()?))?,
            grip,
            span: Span { fade, ..span },
            origin: hold.origin(),
        });
    }
    Ok(())
}

/// Its springs and wear add to its figure's, and take the place of those with the same joint or name.
fn read_simulation(actor: &mut ActorSpec, fields: &Fields, clock: &Clock) -> Result<()> {
    let is_off = |name: &str| fields.get(name).is_some_and(|field| matches!(field.data, Data::Bool(false)));
    actor.springs.retain(|_| !is_off("springs"));
    actor
        .springs
        .extend(fields.with("springs", |springs| read_springs(springs, &actor.figure.rig))?.unwrap_or_default());
    let wear = fields.with("wear", |wear| read_wear(wear, clock))?.unwrap_or_default();
    actor.wear.retain(|own| !is_off("wear") && wear.iter().all(|other| other.name != own.name));
    actor.wear.extend(wear);
    actor.is_solid = fields.or("solid", true)?;
    actor.ragdoll = fields.with("ragdoll", |ragdoll| read_ragdoll(ragdoll, clock))?;
    Ok(())
}

pub(super) fn read_looks(actor: &mut ActorSpec, fields: &Fields, clock: &Clock) -> Result<()> {
    let parts = |pattern: &str, arg: &Arg| {
        arg.blame(names::matching("part", pattern, actor.figure.parts.iter().map(|part| part.name.as_str())))
    };
    if let Some(color) = fields.get("color") {
        actor.looks.push(PartLook {
            parts: parts("*", color)?,
            visible: Curve::constant(true),
            color: Some(color.curve(clock)?),
            tint: None,
        });
    }
    for pattern in fields.list("hide")? {
        actor.looks.push(PartLook {
            parts: parts(pattern.text()?, &pattern)?,
            visible: Curve::constant(false),
            color: None,
            tint: None,
        });
    }
    for (pattern, look) in fields.entries("parts")? {
        let own = look.fields(&["visible", "color", "tint"])?;
        let (visible, color, tint) =
            (own.curve_or("visible", clock, true)?, own.curve("color", clock)?, own.curve("tint", clock)?);
        actor.looks.push(PartLook { parts: parts(pattern, &look)?, visible, color, tint });
    }
    Ok(())
}

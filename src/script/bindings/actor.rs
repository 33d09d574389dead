//! `actor` and `prop`.

use std::sync::Arc;

use crate::base::Result;
use crate::figure::Figure;
use crate::scene::ActorSpec;
use crate::script::readers::{
    MotionObject, PLACE_FIELDS, SKINNINGS, Staging, Timebase, placed, read_appearances, read_driver, read_hold,
    read_ik, read_layer, read_ragdoll, read_springs, read_wear, thing_from_table,
};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef};

const ACTOR_FIELDS: [&str; 16] = [
    "color", "parts", "hide", "play", "layers", "emotes", "ik", "drive", "hold", "in_place", "skinning", "solid",
    "springs", "wear", "ragdoll", "words",
];

pub fn actor(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    with_figure(host, arg, "actor", "figure")
}

pub fn prop(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    with_figure(host, arg, "prop", "shape")
}

fn with_figure(host: &Host, arg: &Arg, kind: &'static str, figure_field: &'static str) -> Result<ObjectRef> {
    let valid = [&[figure_field][..], &PLACE_FIELDS, &ACTOR_FIELDS].concat();
    let fields = arg.fields(&valid)?;
    let mut figure = fields.need(figure_field)?.figure()?;
    let mut staging = None;
    if let Some(stage) = fields.get("play").and_then(|play| play.object::<MotionObject>()?.stage.as_ref()) {
        figure = figure.drawing.as_ref().and_then(|drawing| drawing.rigged.clone()).unwrap_or(figure);
        staging = Some(Staging::new(stage, &figure, fields.maybe("words")?.or(host.settings.caption.clone()))?);
    }
    if !staging.as_ref().is_some_and(Staging::has_words) {
        fields.forbid(
            &["words"],
            "is for a clip that has a place for them, as the emote sign has; use text { } for a caption",
        )?;
    }
    thing_from_table(arg, move |arg, timebase, builder| {
        let fields = arg.fields(&valid)?;
        let name = builder.read_name(&fields, kind)?;
        let read = |figure: &Arc<Figure>| {
            let mut actor = placed(&fields, name.clone(), figure.clone(), timebase)?;
            actor.motion.bottom = match (&staging, fields.get("play")) {
                (Some(staging), _) if staging.is_whole => staging.play.clone(),
                (_, play) => play.map(|play| play.motion(timebase)).transpose()?,
            };
            read_performance(&mut actor, &fields, timebase)?;
            read_appearances(&mut actor, &fields, timebase)?;
            read_simulation(&mut actor, &fields, timebase)?;
            Ok(actor)
        };
        let mut actor = match (read(&figure), figure.drawing.as_ref().and_then(|drawing| drawing.rigged.as_ref())) {
            (plain, Some(rigged)) if !plain.as_ref().is_ok_and(ActorSpec::can_play) => read(rigged),
            (plain, _) => plain,
        }?;
        for driver in fields.list("drive")? {
            let (driver, map) = read_driver(&driver, timebase)?;
            actor.drivers.push(driver);
            builder.maps.push(map);
        }
        let props = staging.as_ref().map(|staging| staging.set(&mut actor, timebase, builder));
        builder.spec.actors.push(actor);
        builder.spec.actors.extend(props.into_iter().flatten());
        Ok(())
    })
}

fn read_performance(actor: &mut ActorSpec, fields: &Fields, timebase: &Timebase) -> Result<()> {
    let rig = &actor.figure.rig;
    actor.motion.layers =
        fields.list("layers")?.iter().map(|layer| read_layer(layer, timebase)).collect::<Result<_>>()?;
    for (name, emote) in fields.entries("emotes")? {
        actor.emotes.push((name.to_owned(), emote.motion(timebase)?));
    }
    actor.in_place = fields.or("in_place", false)?;
    actor.skinning = fields.with("skinning", |skinning| skinning.choice("skinning", &SKINNINGS))?;
    actor.iks = fields.list("ik")?.iter().map(|ik| read_ik(ik, rig, timebase)).collect::<Result<_>>()?;
    actor.holds = fields.list("hold")?.iter().map(|hold| read_hold(hold, rig, timebase)).collect::<Result<_>>()?;
    Ok(())
}

/// Its springs and wear add to its figure's, and take the place of those with the same joint or name.
fn read_simulation(actor: &mut ActorSpec, fields: &Fields, timebase: &Timebase) -> Result<()> {
    let is_off = |name: &str| fields.get(name).is_some_and(|field| matches!(field.data, Data::Bool(false)));
    if is_off("springs") {
        actor.springs.clear();
    }
    actor
        .springs
        .extend(fields.with("springs", |springs| read_springs(springs, &actor.figure.rig))?.unwrap_or_default());
    let wear = fields.with("wear", |wear| read_wear(wear, timebase))?.unwrap_or_default();
    actor.wear.retain(|own| !is_off("wear") && wear.iter().all(|other| other.name != own.name));
    actor.wear.extend(wear);
    actor.is_solid = fields.or("solid", true)?;
    actor.ragdoll = fields.with("ragdoll", |ragdoll| read_ragdoll(ragdoll, timebase))?;
    Ok(())
}

//! `shot`.

use std::sync::Arc;

use super::animated::{Clock, FUNCTION_SECONDS};
use super::arg::{Arg, Fields, Read};
use super::camera::read_camera;
use super::data::Data;
use super::host::{self, Host};
use super::object::{Cast, Object};
use super::shape::amount;
use crate::base::{Bounds, Color, Result, limits};
use crate::check::RULES;
use crate::scene::{ANTIALIASING, Heightfield, OVERLAYS, STYLES, Shot, ShotSpec};

const FIELDS: [&str; 18] = [
    "name",
    "duration",
    "fps",
    "size",
    "loop",
    "poster",
    "background",
    "style",
    "antialias",
    "camera",
    "light",
    "outline",
    "shadow",
    "palette",
    "overlays",
    "waive",
    "gravity",
    "wind",
];

pub(super) fn shot(host: &Host, arg: &Arg) -> Result<()> {
    let fields = arg.options(&FIELDS)?;
    let name = fields.maybe("name")?.unwrap_or_else(|| {
        let stem = host.chunks.borrow().first().map(|chunk| host::stem(&chunk.path)).unwrap_or_default();
        match host.shots.borrow().len() {
            0 => stem,
            earlier => format!("{stem}_{}", earlier + 1),
        }
    });
    if host.shots.borrow().iter().any(|shot| shot.name == name) {
        return Err(fields.get("name").unwrap_or(arg).error(format!("two shots are named '{name}'")));
    }
    let duration = host.settings.duration.or(fields.with("duration", Arg::seconds)?);
    let loops = fields.or("loop", false)?;
    let clock = Clock::lasting(duration).looping(loops);
    let mut cast = read(&name, &fields, &clock, duration)?;
    if clock.must_read_again() {
        let natural = Shot::new(cast.spec)?.duration();
        let duration = Some(if natural > 0.0 { natural } else { FUNCTION_SECONDS });
        cast = read(&name, &fields, &Clock::lasting(duration).looping(loops), duration)?;
    }
    sample_ground(&mut cast)?;
    host.shots.borrow_mut().push(cast.spec);
    Ok(())
}

fn read(name: &str, fields: &Fields, clock: &Clock, duration: Option<f64>) -> Result<Cast> {
    let mut cast =
        Cast { spec: ShotSpec { duration, ..ShotSpec::new(name.to_owned(), fields.table.origin()) }, height: None };
    add_things(&fields.table.items()?, clock, &mut cast)?;
    let spec = &mut cast.spec;
    spec.own_fps = fields.with("fps", |fps| fps.within(0.01, limits::FPS))?.unwrap_or(spec.own_fps);
    spec.fps = spec.own_fps;
    spec.size = fields.with("size", read_size)?.unwrap_or(spec.size);
    spec.looping = fields.maybe("loop")?;
    spec.poster = fields.with("poster", Arg::seconds)?;
    spec.background = fields.curve_or("background", clock, Color::CLEAR)?;
    spec.gravity = fields.with("gravity", Arg::motion_vector)?.unwrap_or(spec.gravity);
    spec.wind =
        fields.with("wind", |wind| wind.curve_with(clock, |wind| wind.motion_vector()))?.unwrap_or(spec.wind.clone());
    spec.camera = fields.with("camera", |camera| read_camera(camera, clock))?.unwrap_or_default();
    spec.overlays =
        fields.list("overlays")?.iter().map(|overlay| overlay.choice("overlay", &OVERLAYS)).collect::<Result<_>>()?;
    let rules = RULES.map(|rule| (rule, rule.to_owned()));
    spec.waived = fields.list("waive")?.iter().map(|rule| rule.choice("rule", &rules)).collect::<Result<_>>()?;
    read_look(spec, fields)?;
    spec.least_duration = clock.last_time();
    Ok(cast)
}

/// Things, or lists of them to any depth.
pub(super) fn add_things(things: &[Arg], clock: &Clock, cast: &mut Cast) -> Result<()> {
    things.iter().try_for_each(|thing| match thing.data {
        Data::Object(Object::Thing(read)) => thing.blame(read(clock, cast)),
        Data::Table(_) => add_things(&thing.list()?, clock, cast),
        _ => Err(thing.expected("an actor, a prop or other scenery, as in actor { figure = ... }")),
    })
}

fn read_size(arg: &Arg) -> Result<[usize; 2]> {
    let side = |side: &Arg| Ok(side.within(1.0, limits::PICTURE_SIDE as f64)?.round() as usize);
    match &arg.one_or_more()?[..] {
        [both] => Ok([side(both)?; 2]),
        [width, height] => Ok([side(width)?, side(height)?]),
        _ => Err(arg.expected("pixels, or { width, height }")),
    }
}

fn read_look(spec: &mut ShotSpec, fields: &Fields) -> Result<()> {
    let look = &mut spec.look;
    look.style = fields.with("style", |style| style.choice("style", &STYLES))?.unwrap_or_default();
    look.antialias = fields.with("antialias", |factor| {
        let number: f64 = factor.to()?;
        let known = ANTIALIASING.into_iter().find(|known| known.1 as f64 == number);
        known.map(|known| known.1).ok_or_else(|| factor.expected("1, 2 or 4"))
    })?;
    look.palette = Some(fields.list("palette")?.iter().map(Color::read).collect::<Result<Vec<_>>>()?)
        .filter(|palette| !palette.is_empty());
    if let Some(light) = fields.with("light", |light| light.fields(&["from", "color", "shade"]))? {
        (look.light, look.light_color, look.shade) =
            (light.with("from", Arg::direction)?, light.or("color", look.light_color)?, light.or("shade", look.shade)?);
    }
    match fields.get("outline") {
        Some(outline) if matches!(outline.data, Data::Table(_)) => {
            let outline = outline.fields(&["width", "color"])?;
            look.outline = Some(outline.with("width", |width| amount(width, 20.0))?.unwrap_or(1.0));
            look.outline_color = outline.or("color", look.outline_color)?.with_alpha(1.0);
        }
        outline => look.outline = outline.map(|width| amount(width, 20.0)).transpose()?,
    }
    match fields.get("shadow") {
        Some(color) if matches!(color.data, Data::Text(_)) => {
            (spec.shadow, look.shadow) = (Some(true), Some(color.to()?))
        }
        _ => spec.shadow = fields.maybe("shadow")?,
    }
    Ok(())
}

/// Samples the height function under the action. Where that is comes from playing the shot on flat ground.
fn sample_ground(cast: &mut Cast) -> Result<()> {
    let (Some((function, detail, origin)), Some(mut ground)) = (cast.height.take(), cast.spec.ground.clone()) else {
        return Ok(());
    };
    let flat = Shot::new(cast.spec.clone())?;
    let survey = flat.survey()?;
    let action = if survey.action.is_empty() { Bounds::around([glam::Vec3::ZERO]).grown(1.0) } else { survey.action };
    let area = ground.layout(action, survey.unit).0.union(action).grown(0.75 * survey.unit);
    let mut height = |x: f64, z: f64| {
        let height = Data::from_lua(&host::call(&function, (x, z))?)?;
        Arg::root(&height, origin.clone()).to().map_err(|error| error.within(format!("at x = {x:.2}, z = {z:.2}")))
    };
    ground.terrain = Some(Arc::new(Heightfield::sample(area, detail, &mut height).map_err(|error| error.at(&origin))?));
    cast.spec.ground = Some(ground);
    Ok(())
}

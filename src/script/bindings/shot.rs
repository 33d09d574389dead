//! `shot`.

use std::sync::Arc;

use crate::base::{Color, Result, limits};
use crate::import::stem;
use crate::project::WrittenShot;
use crate::scene::{
    ActorSpec, DriverMap, FinishSpec, Heightfield, OVERLAYS, Output, RULES, SceneSpec, Shot, ShotSpec, World,
};
use crate::script::readers::{
    FUNCTION_SECONDS, HeightFunction, MapFunction, ShotBuilder, Timebase, read_camera, read_finish, read_lighting,
    read_style,
};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, memory};

const FIELDS: [&str; 22] = [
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
    "finish",
    "light",
    "lights",
    "rim",
    "cast_shadows",
    "outline",
    "shadow",
    "palette",
    "overlays",
    "waive",
    "gravity",
    "wind",
];

pub fn shot(host: &Host, arg: &Arg) -> Result<()> {
    let fields = arg.options(&FIELDS)?;
    let name = fields.maybe("name")?.unwrap_or_else(|| {
        let stem = stem(&host.sources.main_path());
        match host.shots.borrow().len() {
            0 => stem,
            earlier => format!("{stem}_{}", earlier + 1),
        }
    });
    if host.shots.borrow().iter().any(|shot| shot.scene.name == name) {
        return Err(fields.get("name").unwrap_or(arg).error(format!("two shots are named '{name}'")));
    }
    let duration = host.settings.duration.or(fields.with("duration", Arg::seconds)?);
    let loops = fields.or("loop", false)?;
    let timebase = Timebase::lasting(duration).looping(loops);
    let scope = memory::Scope::open();
    let mut builder = read_scene(&name, &fields, &timebase, duration)?;
    let output = Output {
        size: fields.with("size", read_size)?.unwrap_or(Output::default().size),
        is_size_chosen: fields.get("size").is_some(),
        fps: builder.spec.own_fps,
        style: read_style(&fields)?,
    };
    if timebase.must_read_again() {
        let measured = ShotSpec { scene: builder.spec, output: output.clone() };
        let natural = host.meter.unmetered(|| Shot::new(measured))?.duration();
        scope.clear();
        let duration = Some(if natural > 0.0 { natural } else { FUNCTION_SECONDS });
        builder = read_scene(&name, &fields, &Timebase::lasting(duration).looping(loops), duration)?;
    }
    let mut shot = ShotSpec { scene: builder.spec, output };
    sample_maps(host, &mut shot.scene, &builder.maps)?;
    if let Some(height) = &builder.height {
        sample_ground(host, &mut shot, height)?;
    }
    scope.keep();
    if host.session.drafts.is_some() {
        let actors = shot
            .scene
            .actors
            .iter()
            .map(|actor| actor.name.clone())
            .zip(builder.sources.iter().map(Data::to_written))
            .collect();
        host.written.borrow_mut().push(WrittenShot { name, table: arg.data.to_written(), actors });
    }
    host.shots.borrow_mut().push(shot);
    Ok(())
}

fn read_scene(name: &str, fields: &Fields, timebase: &Timebase, duration: Option<f64>) -> Result<ShotBuilder> {
    let mut builder = ShotBuilder::new(name.to_owned(), fields.table.origin());
    builder.add(&fields.table.items()?, timebase)?;
    let spec = &mut builder.spec;
    spec.duration = duration;
    spec.own_fps = fields.with("fps", |fps| fps.within(0.01, limits::FPS))?.unwrap_or(spec.own_fps);
    // What is on a cropped stage is a loop, and so is a shot of nothing else.
    let is_staged = |actor: &ActorSpec| actor.cropped_stage().is_some() || actor.pin.is_some();
    let is_stage = fields.get("duration").is_none()
        && spec.actors.iter().all(is_staged)
        && spec.actors.iter().any(|actor| actor.stage().is_some());
    spec.looping = fields.maybe("loop")?.or(is_stage.then_some(true));
    spec.finish = fields.with("finish", |finish| read_finish(finish, timebase))?.unwrap_or(FinishSpec::NONE);
    spec.poster = fields.with("poster", Arg::seconds)?;
    spec.background = fields.curve_or("background", timebase, Color::CLEAR)?;
    spec.shadow =
        fields.with(
            "shadow",
            |shadow| if shadow.text().is_ok() || shadow.table().is_ok() { Ok(true) } else { shadow.to() },
        )?;
    spec.lighting = read_lighting(fields, timebase)?;
    spec.gravity = fields.with("gravity", Arg::motion_vector)?.unwrap_or(spec.gravity);
    if let Some(wind) = fields.get("wind") {
        spec.wind = wind.curve_with(timebase, |wind| wind.motion_vector())?;
    }
    spec.camera = fields.with("camera", |camera| read_camera(camera, timebase))?.unwrap_or_default();
    spec.overlays =
        fields.list("overlays")?.iter().map(|overlay| overlay.choice("overlay", &OVERLAYS)).collect::<Result<_>>()?;
    spec.waived = fields.list("waive")?.iter().map(|rule| rule.choice("rule", &RULES)).collect::<Result<_>>()?;
    spec.least_duration = timebase.last_time();
    Ok(builder)
}

fn read_size(arg: &Arg) -> Result<[usize; 2]> {
    let side = |side: &Arg| Ok(side.within(1.0, limits::PICTURE_SIDE as f64)?.round() as usize);
    match &arg.one_or_more()?[..] {
        [both] => Ok([side(both)?; 2]),
        [width, height] => Ok([side(width)?, side(height)?]),
        _ => Err(arg.expected("pixels, or { width, height }")),
    }
}

/// Samples each driver's function over what the driver reads. That may depend on the others, so the shot is played
/// until none reads anything new. No driver depends on itself, so each round settles at least one.
fn sample_maps(host: &Host, scene: &mut SceneSpec, maps: &[Option<MapFunction>]) -> Result<()> {
    for _ in maps.iter().flatten() {
        let ranges = host.meter.unmetered(|| World::new(scene.clone()).map(|world| world.driver_inputs()))?;
        let drivers = scene.actors.iter_mut().flat_map(|actor| &mut actor.drivers);
        let mut is_settled = true;
        for ((driver, function), range) in drivers.zip(maps).zip(ranges) {
            let is_covered = matches!(driver.map, DriverMap::Sampled(sampled, _) if sampled == range);
            if let Some(function) = function.as_ref().filter(|_| !is_covered) {
                driver.map = function.sample(range)?;
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    Ok(())
}

/// Samples the height function under the action. Where that is comes from playing the shot on flat ground.
fn sample_ground(host: &Host, shot: &mut ShotSpec, height: &HeightFunction) -> Result<()> {
    let flat = host.meter.unmetered(|| Shot::new(shot.clone()))?;
    let analysis = host.meter.unmetered(|| flat.analysis())?;
    let Some(ground) = &mut shot.scene.ground else { return Ok(()) };
    let action = analysis.area();
    let (slab, _) = ground.layout(action, analysis.unit);
    let area = slab.union(action).grown(0.75 * analysis.unit);
    let mut sample = |x: f64, z: f64| {
        let result = height.function.call((x, z))?;
        Arg::root(&result, height.origin.clone())
            .to()
            .map_err(|error| error.within(format!("at x = {x:.2}, z = {z:.2}")))
    };
    let terrain = Heightfield::sample(area, height.detail, &mut sample).map_err(|error| error.at(&height.origin))?;
    memory::charge_scope(terrain.bytes())?;
    ground.terrain = Some(Arc::new(terrain));
    Ok(())
}

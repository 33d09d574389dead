//! `limber sample`.

use clap::Args;
use glam::{DVec3, Vec3};
use serde_json::{Map, Value, json};

use super::options::{InputArgs, number};
use crate::base::{Bounds, Result, bail, limits};
use crate::frame::Item;
use crate::scene::{Actor, ActorState, Effect, Shot, ShotState};

#[derive(Args)]
pub struct SampleCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Seconds, separated by commas
    #[arg(long, required = true, value_name = "T", value_delimiter = ',', allow_hyphen_values = true, value_parser = |text: &str| number(text, -limits::SECONDS, limits::SECONDS))]
    at: Vec<f64>,
}

/// To nine significant digits of the largest coordinate, which drops only noise.
fn point(point: DVec3) -> Value {
    let scale = 10f64.powi(8 - libm::log10(point.abs().max_element().max(1e-9)).floor() as i32);
    json!(point.to_array().map(|coordinate| (coordinate * scale).round() / scale + 0.0))
}

fn bounds(points: impl IntoIterator<Item = Vec3>) -> Option<[Value; 2]> {
    let bounds = Bounds::around(points);
    (!bounds.is_empty()).then(|| [bounds.min, bounds.max].map(|corner| point(corner.as_dvec3())))
}

fn object(actor: &Actor, posed: &ActorState, time: f64) -> Value {
    // In doubles, so that a figure far from the origin keeps the precision of its small bones.
    let to_shot = posed.to_shot().as_daffine3();
    let bones = actor.rig().skeleton.joints().iter().zip(posed.joints(actor.rig())).filter(|(joint, _)| joint.is_bone);
    let joints: Map<String, Value> = bones
        .map(|(joint, matrix)| {
            (joint.name.clone(), point(to_shot.transform_point3(Vec3::from(matrix.translation).as_dvec3())))
        })
        .collect();
    let bounds = bounds(actor.items(posed, time, &actor.spec.figure.parts, false).iter().flat_map(Item::points));
    json!({ "position": point(to_shot.translation), "joints": joints, "bounds": bounds })
}

fn simulated(effect: &Effect, shot: &Shot, state: &ShotState, time: f64) -> Value {
    let points = effect.points(shot.world(), state, time);
    let position = effect.anchor(shot.world(), state, time).translation;
    let listed: Vec<Value> = points.iter().map(|own| point(own.as_dvec3())).collect();
    json!({ "position": point(position.as_dvec3()), "joints": {}, "bounds": bounds(points), "points": listed })
}

impl SampleCommand {
    pub fn run(&self) -> Result<()> {
        let project = self.input.load_as_data()?;
        let [shot] = &project.shots[..] else {
            let names: Vec<&str> = project.shots.iter().take(12).map(|shot| shot.name()).collect();
            let option = match project.model {
                Some(_) if !self.input.options.settings().plays_stock() => "--clip or --rest",
                Some(_) => "--emote or --meme",
                None => "--shot",
            };
            bail!("there are {} to choose from; pick one with {option}: {}", project.shots.len(), names.join(", "));
        };
        let sample = |&time: &f64| {
            let state = shot.state(time);
            let actors = shot.actors().iter().zip(&state.actors);
            let actors = actors.map(|(actor, posed)| (actor.spec.name.clone(), object(actor, posed, time)));
            let effects =
                shot.effects().iter().map(|effect| (effect.spec.name.clone(), simulated(effect, shot, &state, time)));
            let objects: Map<String, Value> = actors.chain(effects).collect();
            json!({ "t": time, "objects": objects })
        };
        super::print(json!({ "samples": self.at.iter().map(sample).collect::<Vec<_>>() }))
    }
}

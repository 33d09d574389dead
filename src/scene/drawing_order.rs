//! Puts a shot's things into a frame. An actor with a finish is a layer of its own, with all that it carries.

use glam::Vec3;

use super::actor::{ActorId, PerActor};
use super::contents::Scene;
use super::pixel_hold::PixelHold;
use super::smear::{SMEAR_SECONDS, smear};
use super::spec::{FinishSpec, StageRole};
use super::state::ShotState;
use crate::base::Bounds;
use crate::curve::Curve;
use crate::frame::{Finish, FinishedLayer, Frame, Item, ItemKind, Square};

/// The shot [`SMEAR_SECONDS`] before a frame.
pub struct Earlier {
    pub state: ShotState,
    pub time: f64,
    /// How far the camera has been carried since.
    pub carried: Vec3,
}

struct Painter<'a> {
    scene: &'a Scene,
    state: &'a ShotState,
    time: f64,
    /// Each actor's, until they go into the frame.
    items: PerActor<Vec<Item>>,
    /// Likewise: that of its stage, and its own.
    finishes: PerActor<[Option<Finish>; 2]>,
    /// Whether it has either.
    layered: PerActor<bool>,
    /// For each actor, the one in whose layer it is drawn.
    leaders: PerActor<Option<ActorId>>,
    /// How far each is from the camera.
    depths: PerActor<f32>,
    frame: &'a mut Frame,
}

/// The time from which a shot's smears are drawn, if it has any.
pub fn smear_time(scene: &Scene, time: f64, loops: bool) -> Option<f64> {
    let world = &scene.world;
    let before = time - SMEAR_SECONDS;
    let smears = world.actors.keys().any(|actor| smear_of(scene, actor).is_some());
    smears.then_some(if before < 0.0 && loops { before + world.duration } else { before }.max(0.0))
}

fn smear_of(scene: &Scene, actor: ActorId) -> Option<&Curve<f32>> {
    let spec = &scene.world.actors[actor].spec;
    let of_stage = spec.stage().and_then(|stage| stage.moves.finish.smear.as_ref());
    spec.finish.smear.as_ref().or(of_stage).or(scene.world.spec.finish.smear.as_ref()).filter(|_| spec.pin.is_none())
}

pub fn draw_things(
    scene: &Scene,
    state: &ShotState,
    time: f64,
    earlier: Option<Earlier>,
    hold: Option<&PixelHold>,
    frame: &mut Frame,
) {
    let actors = &scene.world.actors;
    let draw = |actor: ActorId| {
        let hold = hold.map(|hold| (hold, actor.into()));
        let mut items = actors[actor].draw(&state.actors[actor], time, hold);
        items.iter_mut().for_each(|item| item.actor = Some(actor.into()));
        if let (Some(earlier), Some(amount)) = (&earlier, smear_of(scene, actor)) {
            let before = actors[actor].draw(&earlier.state.actors[actor], earlier.time, hold);
            smear(&mut items, &before, earlier.carried, &frame.camera, amount.at(time));
        }
        items
    };
    let items: PerActor<Vec<Item>> = actors.keys().map(draw).collect();
    let finishes: PerActor<_> = actors.keys().map(|actor| finishes(scene, actor, time)).collect();
    let layered: PerActor<bool> = finishes.iter().map(|own| own.iter().any(Option::is_some)).collect();
    let has_layers = layered.contains(&true);
    let depth = |items: &Vec<Item>| match items.first().map(|item| item.kind) {
        Some(ItemKind::Drawing(anchor)) if has_layers => frame.camera.depth(anchor),
        Some(_) if has_layers => frame.camera.depth(Bounds::around(items.iter().flat_map(Item::points)).center()),
        _ => 0.0,
    };
    let depths = items.iter().map(depth).collect();
    let leaders = actors.keys().map(|actor| owner(scene, actor, time).filter(|&owner| layered[owner])).collect();
    let mut painter = Painter { scene, state, time, items, finishes, layered, leaders, depths, frame };
    for actor in painter.led_by(None) {
        painter.draw_actor(actor);
    }
    painter.draw_effects(None);
}

/// Its stage's finish, which is inside its own.
fn finishes(scene: &Scene, actor: ActorId, time: f64) -> [Option<Finish>; 2] {
    let spec = &scene.world.actors[actor].spec;
    let on_stage = |finish: &FinishSpec| {
        let placement = spec.stage_placement(time);
        let square = Square { center: placement.translation.into(), side: placement.matrix3.y_axis.length() };
        Some(Finish { square: Some(square), ..finish.at(time)? })
    };
    [spec.stage().and_then(|stage| on_stage(&stage.moves.finish)), spec.finish.at(time)]
}

/// The actor that holds it, or on whose stage it is.
fn owner(scene: &Scene, actor: ActorId, time: f64) -> Option<ActorId> {
    let world = &scene.world;
    match &world.actors[actor].spec.stage_role {
        Some(StageRole::Prop(figure)) => world.actors.position(|other| other.spec.name == figure.name),
        _ => world
            .constraints
            .holds
            .iter()
            .find(|hold| hold.thing == actor && hold.is_active(time))
            .map(|hold| hold.holder),
    }
}

impl Painter<'_> {
    /// From the back to the front.
    fn led_by(&self, leader: Option<ActorId>) -> Vec<ActorId> {
        let mut led: Vec<ActorId> = self.leaders.keys().filter(|&actor| self.leaders[actor] == leader).collect();
        led.sort_by(|&a, &b| self.depths[b].total_cmp(&self.depths[a]));
        led
    }

    fn draw_actor(&mut self, actor: ActorId) {
        let [inner, outer] = std::mem::take(&mut self.finishes[actor]);
        if !self.layered[actor] {
            self.frame.items.append(&mut self.items[actor]);
            return;
        }
        let is_prop = |other: &ActorId| self.scene.world.actors[*other].spec.is_decoration();
        let (props, held): (Vec<ActorId>, Vec<ActorId>) = self.led_by(Some(actor)).into_iter().partition(is_prop);
        let (behind, in_front) = props.split_at(props.partition_point(|&prop| self.depths[prop] > self.depths[actor]));

        let first = self.frame.items.len();
        behind.iter().for_each(|&prop| self.draw_actor(prop));
        let first_own = self.frame.items.len();
        self.frame.items.append(&mut self.items[actor]);
        held.into_iter().for_each(|thing| self.draw_actor(thing));
        self.draw_effects(Some(actor));
        self.close_layer(first_own, inner);
        in_front.iter().for_each(|&prop| self.draw_actor(prop));
        self.close_layer(first, outer);
    }

    /// Those that an actor with a finish wears, or else all the others.
    fn draw_effects(&mut self, layer: Option<ActorId>) {
        for effect in &self.scene.effects {
            if effect.owner().filter(|&owner| self.layered[owner]) == layer {
                let first = self.frame.items.len();
                effect.draw(&self.scene.world, self.state, self.time, self.frame);
                self.frame.items[first..].iter_mut().for_each(|item| item.actor = effect.owner().map(Into::into));
            }
        }
    }

    fn close_layer(&mut self, first: usize, finish: Option<Finish>) {
        let items = first..self.frame.items.len();
        if let (Some(finish), false) = (finish, items.is_empty()) {
            self.frame.layers.push(FinishedLayer { items, finish });
        }
    }
}

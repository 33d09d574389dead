//! The number that a driver reads, with what it must remember for that: whole turns, and the way that a thing has come.

use glam::Vec3;

use super::channel::{Channel, Property};
use crate::base::{Error, Reference, Result, math};
use crate::scene::actor::{Actor, ActorId, ActorSlice};
use crate::scene::graph::{Slot, TICK_RATE, last_tick};
use crate::scene::place::Place;
use crate::scene::spec::DriverInput;
use crate::scene::state::{DriverState, ShotState};

enum Measure {
    Channel(Channel),
    Distance([Place; 2]),
    Speed(Place),
    Travel(Place),
}

pub struct Input {
    measure: Measure,
    /// At each tick, the three angles or the position; and the length of the way so far.
    points: Vec<Vec3>,
    totals: Vec<f32>,
}

impl Input {
    pub fn find(spec: &DriverInput, actors: &ActorSlice<Actor>, own: ActorId) -> Result<Self> {
        let place = |name: &Reference| name.find(|name| Place::find_from(actors, own, name));
        let measure = match spec {
            DriverInput::Channel(name) => match name.find(|name| Channel::find(actors, own, name))? {
                channel if channel.property.is_number() => Measure::Channel(channel),
                _ => {
                    let advice = "name one channel of it, such as .rz or .y, or use { speed = ... }";
                    return Err(Error::new(format!("'{}' is not one number; {advice}", name.name)).at(&name.origin));
                }
            },
            DriverInput::Distance([from, to]) => Measure::Distance([place(from)?, place(to)?]),
            DriverInput::Speed(name) => Measure::Speed(place(name)?),
            DriverInput::Travel(name) => Measure::Travel(place(name)?),
        };
        Ok(Self { measure, totals: Vec::new(), points: Vec::new() })
    }

    pub fn reads(&self, actors: &ActorSlice<Actor>) -> Vec<Slot> {
        match &self.measure {
            Measure::Channel(channel) => vec![channel.slot(actors)],
            Measure::Distance(places) => places.iter().map(Slot::position_of).collect(),
            Measure::Speed(place) | Measure::Travel(place) => vec![Slot::position_of(place)],
        }
    }

    pub fn needs_history(&self) -> bool {
        match &self.measure {
            Measure::Channel(channel) => channel.property.is_angle(),
            Measure::Distance(_) => false,
            Measure::Speed(_) | Measure::Travel(_) => true,
        }
    }

    pub fn read(&self, actors: &ActorSlice<Actor>, state: &ShotState, time: f64) -> DriverState {
        let position = |place: &Place| place.position(actors, state);
        let (input, point) = match &self.measure {
            Measure::Channel(channel) => {
                let (actor, posed) = (&actors[channel.actor], &state.actors[channel.actor]);
                // An actor's own keys say how many turns it starts with.
                let is_own = matches!(channel.property, Property::Angle(None, _));
                let keyed = Some(Vec3::from([0, 1, 2].map(|axis| actor.spec.angles[axis].at(0.0))))
                    .filter(|&keyed| is_own && keyed != Vec3::ZERO);
                let last = last_tick(&self.points, time).map(|(angles, _)| angles).or(keyed);
                channel
                    .angles(actor.rig(), posed, last)
                    .unwrap_or_else(|| (channel.read(actor.rig(), posed, time), Vec3::ZERO))
            }
            Measure::Distance([from, to]) => (position(from).distance(position(to)), Vec3::ZERO),
            Measure::Travel(place) => (self.travel(time), position(place)),
            Measure::Speed(place) => {
                let tick = 1.0 / TICK_RATE;
                ((self.travel(time + tick) - self.travel(time - tick)) / (2.0 * tick) as f32, position(place))
            }
        };
        DriverState { input, output: 0.0, point }
    }

    /// Between ticks, and beyond the first and the last, the thing is taken to keep its speed.
    fn travel(&self, time: f64) -> f32 {
        let Some(last_start) = self.totals.len().checked_sub(2) else { return 0.0 };
        let ticks = time * TICK_RATE;
        let start = (ticks.max(0.0) as usize).min(last_start);
        math::lerp(self.totals[start], self.totals[start + 1], (ticks - start as f64) as f32)
    }

    pub fn record(&mut self, DriverState { point, .. }: DriverState) {
        let earlier = self.points.last().zip(self.totals.last());
        self.totals.push(earlier.map_or(0.0, |(last, total)| total + last.distance(point)));
        self.points.push(point);
    }

    pub fn forget(&mut self) {
        self.totals.clear();
        self.points.clear();
    }
}

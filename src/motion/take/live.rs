//! A figure under live control. It moves on the fixed tick of a take, and each tick yields that take's next sample.

use std::sync::Arc;

use glam::Quat;

use super::cued::Cued;
use super::{Playing, RATE, TakeMapping, TakeSample};
use crate::base::{Origin, Result, math};
use crate::curve::Curve;
use crate::motion::gait::{Intent, Steered};
use crate::motion::states::States;
use crate::motion::{BindContext, Fixed, Layer, Layers, Motion, Retime, Source};
use crate::rig::Pose;

const TICK: f32 = 1.0 / RATE as f32;
/// Seconds for an emote to give way to the one that cuts in.
const GIVE_WAY: f32 = 0.2;
/// Seconds over which the last recorded values give way to live ones, where the two differ.
const HANDOVER: f32 = 0.4;
/// The least that an emote lasts, so that a still pose is seen.
const SHORTEST_EMOTE: f64 = 0.8;

pub struct LiveController {
    context: BindContext,
    fitting: TakeMapping,
    drive: Drive,
    emotes: Vec<(String, Arc<dyn Motion>)>,
    /// The oldest first.
    playing: Vec<Playing>,
    handover: Handover,
}

/// The two poses at the moment of taking over from a recording.
struct Handover {
    recorded: Pose,
    live: Pose,
    /// The share of their difference that is left.
    left: f32,
}

/// What moves the figure, under its emotes.
enum Drive {
    Walk(Steered),
    Machine(Cued),
}

/// A motion that is bound already, to be layered afresh on each tick.
struct Bound(Arc<dyn Motion>);

impl Source for Bound {
    fn bind(&self, _: &BindContext) -> Result<Arc<dyn Motion>> {
        Ok(self.0.clone())
    }
}

fn length(emote: &dyn Motion) -> f64 {
    let seconds = emote.timing().duration;
    if seconds > 0.0 { seconds } else { SHORTEST_EMOTE }
}

impl LiveController {
    /// Takes over from a sample, in the middle of its step and its emotes; with none, it stands at the origin.
    pub fn new(
        context: BindContext,
        machine: Option<&States>,
        emotes: Vec<(String, Arc<dyn Motion>)>,
        from: Option<&TakeSample>,
    ) -> Result<Self> {
        let fitting = TakeMapping::new(context.rig.clone());
        let standing = TakeSample::default();
        let start = from.unwrap_or(&standing);
        let recorded = fitting.pose(start);
        let drive = match machine {
            Some(machine) => Drive::Machine(Cued::new(&context, machine, recorded.travel, start.cueing.as_ref())?),
            None => Drive::Walk(Steered::new(&context, recorded.travel, &start.steering.clone().unwrap_or_default())?),
        };
        let known = |playing: &&Playing| emotes.iter().any(|emote| emote.0 == playing.name);
        let playing = start.emotes.iter().filter(known).cloned().collect();
        let handover = Handover { live: recorded.clone(), recorded, left: f32::from(from.is_some()) };
        let mut performer = Self { context, fitting, drive, emotes, playing, handover };
        performer.handover.live = performer.live_pose()?;
        Ok(performer)
    }

    /// Starts an emote, by its place in the list.
    pub fn trigger(&mut self, emote: usize) {
        let start = |(name, _): &(String, _)| Playing { name: name.clone(), progress: 0.0, weight: 1.0 };
        self.playing.extend(self.emotes.get(emote).map(start));
    }

    /// Moves the figure back over the origin, as it is.
    pub fn recenter(&mut self) {
        match &mut self.drive {
            Drive::Walk(gait) => gait.recenter(),
            Drive::Machine(machine) => machine.recenter(),
        }
    }

    /// Asks its state machine for a state, for a moment.
    pub fn cue(&mut self, state: usize) {
        if let Drive::Machine(machine) = &mut self.drive {
            machine.cue(state);
        }
    }

    pub fn tick(&mut self, intent: Intent) -> Result<TakeSample> {
        match &mut self.drive {
            Drive::Walk(gait) => gait.advance(intent, TICK)?,
            Drive::Machine(machine) => machine.advance(intent.turn, TICK)?,
        }
        let newest = self.playing.len().saturating_sub(1);
        for (index, playing) in self.playing.iter_mut().enumerate() {
            let emote = self.emotes.iter().find(|emote| emote.0 == playing.name);
            playing.progress += emote.map_or(1.0, |emote| TICK / length(&*emote.1) as f32);
            if index < newest || playing.weight < 1.0 {
                playing.weight -= TICK / GIVE_WAY;
            }
        }
        self.playing.retain(|playing| playing.progress < 1.0 && playing.weight > 0.0);
        self.handover.left = (self.handover.left - TICK / HANDOVER).max(0.0);
        self.sample()
    }

    pub fn sample(&self) -> Result<TakeSample> {
        let mut pose = self.live_pose()?;
        let Handover { recorded, live, left } = &self.handover;
        if *left >= 1e-6 {
            add_difference(&mut pose, live, recorded, math::smoothstep(*left));
        }
        let (steering, cueing) = match &self.drive {
            Drive::Walk(gait) => (Some(gait.steering()), None),
            Drive::Machine(machine) => (None, machine.cueing()),
        };
        Ok(TakeSample { emotes: self.playing.clone(), steering, cueing, ..self.fitting.sample(&pose) })
    }

    fn live_pose(&self) -> Result<Pose> {
        let mut pose = match &self.drive {
            Drive::Walk(gait) => gait.pose()?,
            Drive::Machine(machine) => machine.pose(),
        };
        for playing in &self.playing {
            let Some((_, emote)) = self.emotes.iter().find(|emote| emote.0 == playing.name) else { continue };
            let seconds = length(&**emote);
            let layer = Layer {
                source: Retime::of(Arc::new(Bound(emote.clone())), Origin::default()),
                start: 0.0,
                stop: Some(seconds),
                fade: None,
                weight: Curve::constant(math::smoothstep(playing.weight)),
                mode: None,
                mask: None,
            };
            // An endless emote plays once, and fades in as any other does.
            let layer = Layer { fade: emote.timing().endless.then_some([f64::from(GIVE_WAY); 2]), ..layer };
            let below = Bound(Arc::new(Fixed::new(&self.context.rig, pose)));
            let stack = Layers { bottom: Some(Arc::new(below)), layers: vec![layer] };
            pose = stack.bind(&self.context)?.pose(seconds * f64::from(playing.progress));
        }
        Ok(pose)
    }
}

/// Adds a share of the change from one pose to another.
fn add_difference(pose: &mut Pose, from: &Pose, to: &Pose, share: f32) {
    for (joint, own) in pose.joints.iter_mut_enumerated() {
        *own = own.plus(&from.joints[joint], &to.joints[joint], share);
    }
    for (dial, own) in pose.dials.iter_mut_enumerated() {
        *own += (to.dials[dial] - from.dials[dial]) * share;
    }
    pose.body = pose.body.plus(&from.body, -share).plus(&to.body, share);
    pose.travel.position.y += (to.travel.position.y - from.travel.position.y) * share;
    for (own, (from, to)) in pose.limbs.iter_mut().zip(from.limbs.iter().zip(&to.limbs)) {
        own.reach += (to.reach - from.reach) * share;
        own.avoid += (to.avoid - from.avoid) * share;
        let contact = &mut own.contact;
        let [was, wanted] = [&from.contact, &to.contact];
        contact.weight += (wanted.weight - was.weight) * share;
        contact.planted += (wanted.planted - was.planted) * share;
        contact.position += (wanted.position - was.position) * share;
        contact.rotation =
            math::slerp(Quat::IDENTITY, wanted.rotation * was.rotation.conjugate(), share) * contact.rotation;
        if from.touches.is_empty() {
            own.blend_touches(&to.touches, 1.0, share);
        }
    }
}

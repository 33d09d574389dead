//! Performing one actor: rehearsing, recording, reviewing a take and punching in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::viewpoint::Viewpoint;
use crate::base::{Bounds, Color, Result, math};
use crate::export::{write_file, write_new};
use crate::formats::TAKE_ENDING;
use crate::frame::Stroke;
use crate::import::{self, Files};
use crate::motion::gait::Intent;
use crate::motion::states::States;
use crate::motion::take::{LiveController, RATE, Take, TakeMapping, TakeSample};
use crate::motion::{BindContext, Motion, Source, take};
use crate::rig::Pose;
use crate::scene::{ActorId, Shot, VIEWS};

/// Seconds after which a recording that has been forgotten is ended and kept.
const LONGEST_TAKE: f64 = 600.0;
/// The least seconds between two writings of a recording that goes on.
const SAFE_INTERVAL: f64 = 2.0;
/// Lines of the floor's grid each way from the figure.
const GRID: i32 = 5;

pub type Emotes = Vec<(String, Arc<dyn Source>)>;

pub struct Performance {
    context: BindContext,
    fitting: TakeMapping,
    /// What the actor plays, if that is a state machine, and the states that keys ask for.
    machine: Option<States>,
    cues: Vec<usize>,
    /// What the digits stand for: those states, and then the emotes in `bound`.
    pub emotes: Emotes,
    bound: Vec<(String, Arc<dyn Motion>)>,
    /// The emote on the first digit.
    pub first_emote: usize,
    /// Where takes go: their paths are this, a number and the ending.
    stem: PathBuf,
    /// The latest take, and its file.
    pub take: Option<(Take, PathBuf)>,
    /// The files of all the actor's takes, in order.
    pub takes: Vec<PathBuf>,
    /// With none, the take is on show.
    live: Option<Live>,
    pub viewpoint: Viewpoint,
}

struct Live {
    performer: LiveController,
    /// The picture lies between these, exactly as it will when the take is played.
    last: [TakeSample; 2],
    /// The share of a tick that has passed since the first.
    share: f64,
    recorded: Option<Vec<TakeSample>>,
    /// The file that has the recording so far, once one has, and how many samples were last written.
    file: Option<PathBuf>,
    written: usize,
}

/// The numbers and paths of the takes that there are.
fn takes_of(stem: &Path) -> Vec<(u32, PathBuf)> {
    let name = stem.file_name().unwrap_or_default().to_string_lossy();
    let numbered = |path: PathBuf| {
        let number = path
            .file_name()?
            .to_str()?
            .strip_prefix(&*name)?
            .strip_suffix(TAKE_ENDING)?
            .strip_suffix('.')?
            .parse()
            .ok()?;
        Some((number, path))
    };
    let entries = stem.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries.filter_map(|entry| numbered(entry.path())).collect()
}

fn paths_in_order(stem: &Path) -> Vec<PathBuf> {
    let mut takes = takes_of(stem);
    takes.sort();
    takes.into_iter().map(|take| take.1).collect()
}

/// Writes a take under the next number. No file is ever replaced, even by another window.
fn save(take: &Take, stem: &Path) -> Result<PathBuf> {
    let text = import::take::to_json(take)?;
    let mut number = takes_of(stem).into_iter().map(|take| u64::from(take.0)).max().unwrap_or(0);
    loop {
        number += 1;
        let mut path = stem.as_os_str().to_owned();
        path.push(format!("{number:03}.{}", TAKE_ENDING));
        if write_new(path.as_ref(), text.as_bytes())? {
            return Ok(path.into());
        }
    }
}

impl Performance {
    /// Emotes that do not suit the figure are errors. With no take to review, it is live at once.
    pub fn new(
        shot: &Shot,
        actor: ActorId,
        emotes: Emotes,
        stem: PathBuf,
        take: Option<(Take, PathBuf)>,
    ) -> Result<Self> {
        let context = shot.world().bind_context(actor);
        let bind = |(name, emote): &(String, Arc<dyn Source>)| Ok((name.clone(), emote.bind(&context)?));
        let bound = emotes.iter().map(bind).collect::<Result<_>>()?;
        let machine = shot.actors()[actor].spec.motion.bottom.as_ref().and_then(|bottom| bottom.machine()).cloned();
        let cues = machine.as_ref().map_or(Vec::new(), take::cues);
        let states = machine.iter().flat_map(|machine| cues.iter().map(|&state| machine.states[state].clone()));
        let emotes = states.chain(emotes).collect();
        let size =
            Bounds::around(shot.actors()[actor].hull_points(&shot.state(0.0).actors[actor], 0.0)).size().max_element();
        let view = VIEWS[usize::from(shot.actors()[actor].spec.figure.is_flat())].1;
        let viewpoint = Viewpoint::around(size.max(context.rig.leg_length), view);
        let take = take.filter(|(take, _)| take.bind(&context).is_ok());
        let fitting = TakeMapping::new(context.rig.clone());
        let takes = paths_in_order(&stem);
        let mut performance = Self {
            takes,
            context,
            fitting,
            machine,
            cues,
            emotes,
            bound,
            first_emote: 0,
            stem,
            take,
            live: None,
            viewpoint,
        };
        if performance.take.is_none() {
            performance.stand_ready()?;
        }
        Ok(performance)
    }

    pub fn latest_take(stem: &Path) -> Option<PathBuf> {
        paths_in_order(stem).pop()
    }

    /// Shows another take.
    pub fn open(&mut self, path: PathBuf) -> Result<()> {
        let take = Files::default().read(&path, import::take::read)?;
        take.bind(&self.context)?;
        (self.take, self.live) = (Some((take, path)), None);
        Ok(())
    }

    /// Carries on from a performance of the figure as it was before a save.
    pub fn carry_on(&mut self, before: &mut Self) -> Result<()> {
        self.viewpoint = before.viewpoint;
        self.first_emote = before.first_emote.min(self.emotes.len().saturating_sub(1));
        self.live = None;
        match &mut before.live {
            Some(live) => {
                let mut own = self.live_from(Some(&live.last[1]))?;
                own.last[0] = live.last[0].clone();
                own.share = live.share;
                (own.recorded, own.file, own.written) = (live.recorded.take(), live.file.take(), live.written);
                self.live = Some(own);
                Ok(())
            }
            None if self.take.is_none() => self.stand_ready(),
            None => Ok(()),
        }
    }

    fn live_from(&self, from: Option<&TakeSample>) -> Result<Live> {
        let performer = LiveController::new(self.context.clone(), self.machine.as_ref(), self.bound.clone(), from)?;
        let first = from.cloned().map_or_else(|| performer.sample(), Ok)?;
        Ok(Live { performer, last: [first.clone(), first], share: 1.0, recorded: None, file: None, written: 0 })
    }

    pub fn stand_ready(&mut self) -> Result<()> {
        self.live = Some(self.live_from(None)?);
        Ok(())
    }

    /// Live control, taken over from the take at `time` if that is on show.
    fn go_live(&mut self, time: f64) -> Result<&mut Live> {
        let from = self.take.as_ref().map(|(take, _)| &take.samples[take.index_at(time)]);
        let live = self.live.take().map_or_else(|| self.live_from(from), Ok)?;
        Ok(self.live.insert(live))
    }

    /// Shows the take in place of a rehearsal. Returns whether it is on show.
    pub fn review(&mut self) -> bool {
        self.live.take_if(|live| live.recorded.is_none() && self.take.is_some());
        self.live.is_none()
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// What has been recorded so far, if recording.
    pub fn recorded(&self) -> Option<&[TakeSample]> {
        self.live.as_ref()?.recorded.as_deref()
    }

    /// The samples that the timeline shows.
    pub fn samples(&self) -> &[TakeSample] {
        self.recorded().or(self.take.as_ref().map(|(take, _)| &*take.samples)).unwrap_or_default()
    }

    /// The sample on show.
    pub fn sample(&self, time: f64) -> Option<&TakeSample> {
        let of_take = self.take.as_ref().map(|(take, _)| &take.samples[take.index_at(time)]);
        self.live.as_ref().map(|live| &live.last[1]).or(of_take)
    }

    pub fn trigger(&mut self, emote: usize, time: f64) -> Result<()> {
        let state = self.cues.get(emote).copied();
        let cues = self.cues.len();
        let performer = &mut self.go_live(time)?.performer;
        match state {
            Some(state) => performer.cue(state),
            None => performer.trigger(emote - cues),
        }
        Ok(())
    }

    pub fn has_machine(&self) -> bool {
        self.machine.is_some()
    }

    /// A state stays cued while its digit is down.
    pub fn hold(&mut self, digit: usize) {
        if let (Some(&state), Some(live)) = (self.cues.get(self.first_emote + digit), &mut self.live) {
            live.performer.cue(state);
        }
    }

    /// From a rehearsal, a new take begins; from a take on show, a copy of it goes on from `time`.
    pub fn start_recording(&mut self, time: f64) -> Result<()> {
        let reviewed = if self.is_live() { None } else { self.take.as_ref() };
        let kept = reviewed.map(|(take, _)| take.samples[..=take.index_at(time)].to_vec());
        let live = self.go_live(time)?;
        if kept.is_none() {
            live.performer.recenter();
            let first = live.performer.sample()?;
            live.last = [first.clone(), first];
            live.share = 1.0;
        }
        live.recorded = Some(kept.unwrap_or_else(|| vec![live.last[1].clone()]));
        Ok(())
    }

    /// Writes what has been recorded so far, always to the same new file.
    fn write_recording(&mut self) -> Result<Option<(Take, PathBuf)>> {
        let Some(Live { recorded: Some(samples), file, written, .. }) = &mut self.live else { return Ok(None) };
        let take = Take { humanoid: self.context.rig.roles.is_some(), samples: samples[..].into() };
        *written = samples.len();
        let path = match file.clone() {
            Some(path) => write_file(&path, import::take::to_json(&take)?.as_bytes()).map(|()| path)?,
            None => save(&take, &self.stem)?,
        };
        Ok(Some((take, file.insert(path).clone())))
    }

    /// Writes a recording every few seconds, and less often as that comes to take longer.
    pub fn safeguard(&mut self) -> Result<()> {
        let is_due = |live: &Live| {
            live.recorded.as_ref().is_some_and(|samples| {
                samples.len() > live.written + live.written / 10 + (SAFE_INTERVAL * RATE) as usize
            })
        };
        if self.live.as_ref().is_some_and(is_due) { self.write_recording().map(drop) } else { Ok(()) }
    }

    /// Returns the new take's file. If that cannot be written, the recording goes on, so that nothing is lost.
    pub fn stop_recording(&mut self) -> Result<Option<PathBuf>> {
        let Some((take, path)) = self.write_recording()? else { return Ok(None) };
        self.takes.retain(|known| *known != path);
        self.take = Some((take, path.clone()));
        self.takes.push(path.clone());
        self.live = None;
        Ok(Some(path))
    }

    pub fn is_full(&self) -> bool {
        self.recorded().is_some_and(|samples| samples.len() as f64 > LONGEST_TAKE * RATE)
    }

    pub fn advance(&mut self, seconds: f64, intent: Intent, time: f64) -> Result<()> {
        if self.is_full() || self.live.is_none() && intent.forward == 0.0 && intent.turn == 0.0 {
            return Ok(());
        }
        let live = self.go_live(time)?;
        live.share += seconds * RATE;
        while live.share >= 1.0 {
            live.share -= 1.0;
            live.last.swap(0, 1);
            live.last[1] = live.performer.tick(intent)?;
            if let Some(samples) = &mut live.recorded {
                samples.push(live.last[1].clone());
            }
        }
        Ok(())
    }

    pub fn pose(&self, time: f64) -> Pose {
        match (&self.live, &self.take) {
            (Some(Live { last: [from, to], share, .. }), _) => self.fitting.between(from, to, *share as f32),
            (None, Some((take, _))) => take.pose(&self.fitting, time),
            (None, None) => self.context.rig.base.pose.clone(),
        }
    }

    /// A grid under the figure, without which a camera that follows it would hide that it moves.
    pub fn floor(&self, placement: &Affine3A, figure: Vec3) -> Vec<Stroke> {
        let cell = self.context.rig.leg_length;
        let middle = math::safe_inverse(placement).transform_point3(figure).with_y(0.0);
        let corner = (middle / cell).round() * cell;
        let reach = GRID as f32 * cell;
        let line = |step: i32, across: Vec3, along: Vec3| {
            let offset = (corner - middle).dot(across) + step as f32 * cell;
            let half = (reach * reach - offset * offset).max(0.0).sqrt();
            let ends = [-half, half].map(|end| placement.transform_point3(middle + across * offset + along * end));
            (half > 0.0).then_some(Stroke { ends, width: 1.0, color: Color::hex(0xb4aec4), on_top: false })
        };
        (-GRID..=GRID).flat_map(|step| [line(step, Vec3::X, Vec3::Z), line(step, Vec3::Z, Vec3::X)]).flatten().collect()
    }
}

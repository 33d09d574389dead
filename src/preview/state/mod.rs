//! Everything that the window shows, and how loads and time change it.

mod acting;
mod performing;
mod view;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::action::PreviewMode;
use super::background;
use super::background::{BackgroundResult, BackgroundResults, Request};
use super::performance::{Emotes, Performance};
use super::posing::Posing;
use super::reload::{Loaded, Reloader, WindowChoices};
use super::transport::{TimeRange, Transport};
use super::viewpoint::Viewpoint;
use crate::base::{Error, Notes, Result, say};
use crate::motion::Mark;
use crate::motion::gait::Intent;
use crate::motion::take::RATE;
use crate::overlay::JointCurves;
use crate::project::{Project, Settings};
use crate::rig::JointId;
use crate::scene::{ActorId, ActorJoint, Overlay, Shot};
pub use view::CurrentView;

const NOTICE_TIME: Duration = Duration::from_secs(5);
/// Seconds past the end at which a pose can be put, in a shot that lasts as long as what is in it.
const ROOM_TO_POSE: f64 = 1.0;

pub struct Setup {
    pub file: PathBuf,
    pub settings: Settings,
    /// From a shot's name.
    pub export_path: fn(&str) -> PathBuf,
    /// Makes a name fit to be part of a file's.
    pub file_safe: fn(&str) -> String,
    /// Once it is set, the window closes as if asked to.
    pub is_interrupted: &'static AtomicBool,
}

/// News from another thread.
pub enum Event {
    Loaded(Box<Loaded>),
    Background(BackgroundResult),
    Notice(String),
}

pub struct PreviewState {
    pub setup: Setup,
    reloader: Reloader,
    requests: Sender<Request>,
    events: Sender<Event>,
    pub overrides: WindowChoices,
    /// The last good load, and the last before the latest save.
    pub project: Option<Arc<Project>>,
    pub earlier: Option<Arc<Project>>,
    pub error: Option<Error>,
    /// How many loads have ended, well or badly.
    pub loads: u64,
    /// By name, so that they outlast edits.
    actor: Option<String>,
    joint: Option<String>,
    pub transport: Transport,
    /// With none, the shot's own camera.
    pub viewpoint: Option<Viewpoint>,
    pub overlays: Vec<Overlay>,
    pub shows_chat: bool,
    pub shows_help: bool,
    /// The parameter whose value is being typed, and the text so far.
    pub typing: Option<(String, String)>,
    pub is_posing: bool,
    pub posing: Posing,
    pub performance: Option<Performance>,
    pub background: BackgroundResults,
    /// Of the chosen actor and joint.
    marks: OnceCell<Vec<Mark>>,
    layers: OnceCell<Vec<[f64; 2]>>,
    graph: OnceCell<JointCurves>,
    stock_emotes: Option<Emotes>,
    pub notice: Option<(String, Instant)>,
    pub is_done: bool,
}

impl PreviewState {
    pub fn new(mut setup: Setup, events: Sender<Event>) -> Result<Self> {
        // These are the window's to turn off again, so the shots are built without them.
        let overlays = std::mem::take(&mut setup.settings.overlays);
        let loads = events.clone();
        let results = events.clone();
        let deliver = move |loaded| _ = loads.send(Event::Loaded(Box::new(loaded)));
        Ok(Self {
            reloader: Reloader::start(&setup.file, setup.settings.clone(), deliver)?,
            requests: background::start(move |result| _ = results.send(Event::Background(result))),
            events,
            overrides: WindowChoices::default(),
            project: None,
            earlier: None,
            error: None,
            loads: 0,
            actor: None,
            joint: None,
            transport: Transport::default(),
            viewpoint: None,
            overlays,
            shows_chat: false,
            shows_help: false,
            typing: None,
            is_posing: false,
            posing: Posing::new(&setup.file),
            performance: None,
            background: BackgroundResults::default(),
            marks: OnceCell::new(),
            layers: OnceCell::new(),
            graph: OnceCell::new(),
            stock_emotes: None,
            notice: None,
            is_done: false,
            setup,
        })
    }

    pub fn shot_index(&self) -> usize {
        self.project
            .iter()
            .flat_map(|project| &project.shots)
            .position(|shot| shot.name() == self.overrides.shot)
            .unwrap_or(0)
    }

    pub fn shot(&self) -> Option<&Shot> {
        self.project.as_ref()?.shots.get(self.shot_index())
    }

    /// The chosen actor: by default, the first that has joints.
    pub fn actor(&self) -> Option<ActorId> {
        let actors = self.shot()?.actors();
        let named = actors.position(|actor| Some(&actor.spec.name) == self.actor.as_ref());
        named.or(actors.position(|actor| actor.rig().skeleton.len() > 1)).or(actors.first_key())
    }

    pub fn joint(&self) -> Option<JointId> {
        self.shot()?.actors()[self.actor()?].rig().find_joint(self.joint.as_ref()?)
    }

    pub fn select(&mut self, actor: ActorId, joint: Option<JointId>) {
        let Some(actor) = self.shot().and_then(|shot| shot.actors().get(actor)) else { return };
        let name = actor.spec.name.clone();
        self.joint = joint.map(|joint| actor.rig().skeleton.name(joint).to_owned());
        self.actor = Some(name);
        self.forget();
    }

    fn forget(&mut self) {
        self.marks.take();
        self.layers.take();
        self.graph.take();
    }

    pub fn mode(&self) -> PreviewMode {
        match self.performance {
            Some(_) => PreviewMode::Perform,
            None if self.is_posing => PreviewMode::Pose,
            None => PreviewMode::View,
        }
    }

    pub fn time_range(&self) -> TimeRange {
        match (&self.performance, self.shot()) {
            (Some(performance), _) => TimeRange::new(performance.samples().len().saturating_sub(1) as f64 / RATE, RATE),
            (None, Some(shot)) => {
                let range = TimeRange::new(shot.duration(), shot.output().fps);
                let room = if self.is_posing && shot.spec().duration.is_none() { ROOM_TO_POSE } else { 0.0 };
                TimeRange { length: range.length + range.frame_at(room) * range.frame, ..range }
            }
            (None, None) => TimeRange::new(0.0, 1.0),
        }
    }

    pub fn awaits_save(&self) -> bool {
        self.reloader.is_hurrying()
    }

    pub fn is_recording(&self) -> bool {
        self.performance.as_ref().is_some_and(|performance| performance.recorded().is_some())
    }

    pub fn time(&self) -> f64 {
        if self.is_recording() { self.time_range().duration } else { self.transport.time(self.time_range()) }
    }

    pub fn is_moving(&self) -> bool {
        self.performance.as_ref().is_some_and(Performance::is_live)
            || self.transport.is_playing && self.time_range().duration > 0.0
    }

    pub fn marks(&self) -> &[Mark] {
        self.marks.get_or_init(|| {
            self.shot()
                .zip(self.actor())
                .map_or(Vec::new(), |(shot, actor)| shot.actors()[actor].marks(shot.duration()))
        })
    }

    /// When each of the actor's layers starts and stops.
    pub fn layers(&self) -> &[[f64; 2]] {
        self.layers.get_or_init(|| {
            self.shot().zip(self.actor()).map_or(Vec::new(), |(shot, actor)| shot.world().layer_spans(actor))
        })
    }

    pub fn graph(&self) -> Option<&JointCurves> {
        if !self.overlays.contains(&Overlay::Curves) || self.performance.is_some() {
            return None;
        }
        let shot = self.shot()?;
        let chosen = || Some(ActorJoint { actor: self.actor()?, joint: self.joint()? });
        Some(self.graph.get_or_init(|| JointCurves::new(shot, chosen())))
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now()));
    }

    /// Shows what went wrong, if anything.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.say(error.to_string());
        }
    }

    pub fn receive(&mut self, event: Event) {
        match event {
            Event::Loaded(loaded) => self.load(*loaded),
            Event::Background(result) => {
                let shot = self.shot().map_or("", Shot::name).to_owned();
                self.background.add(result, &shot);
            }
            Event::Notice(text) => self.say(text),
        }
    }

    fn load(&mut self, Loaded { project, is_saved }: Loaded) {
        self.loads += 1;
        self.error = project.as_ref().err().cloned();
        let project = match project {
            Ok(project) => project,
            Err(error) => return say!("error: {error}"),
        };
        let known = self.project.as_ref().map(|before| before.notes.list()).unwrap_or_default();
        let fresh: Vec<String> = project.notes.list().into_iter().filter(|note| !known.contains(note)).collect();
        Notes::from_iter(&fresh).show();
        if !fresh.is_empty() {
            self.say(fresh.join("; "));
        }
        self.posing.reloaded(&project.poses);
        let before = self.project.replace(Arc::new(project));
        if is_saved {
            self.earlier = before;
        }
        self.forget();
        if self.performance.is_some() {
            self.attempt(|state| state.perform().or_else(|error| state.stop_performing().and(Err(error))));
        }
        self.request_background(true);
    }

    fn request_background(&self, is_new: bool) {
        let (Some(project), Some(shot)) = (self.project.clone(), self.shot()) else { return };
        let figure = self.actor().map(|actor| shot.actors()[actor].spec.figure.clone());
        let emotes = figure.zip(self.performance.as_ref().map(|performance| performance.emotes.clone()));
        let wants_trails = self.overlays.contains(&Overlay::Trails);
        _ = self.requests.send(Request { project, shot: self.shot_index(), wants_trails, is_new, emotes });
    }

    /// Returns whether the picture has changed.
    pub fn advance(&mut self, seconds: f64, intent: Intent) -> bool {
        let time = self.time();
        let speed = self.transport.speed();
        self.attempt(|state| match &mut state.performance {
            Some(performance) if performance.is_full() => state.stop_recording(),
            Some(performance) => performance.advance(seconds * speed, intent, time),
            None => Ok(()),
        });
        if !self.performance.as_ref().is_some_and(Performance::is_live) {
            self.transport.advance(seconds, self.time_range());
        }
        self.notice.take_if(|notice| notice.1.elapsed() > NOTICE_TIME).is_some() || self.is_moving()
    }
}

//! Everything that the window shows, and how loads and time change it.

mod acting;
mod closing;
mod derived;
mod editing;
mod exporting;
mod loading;
mod performing;
mod view;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::action::PreviewMode;
use super::background;
use super::background::{BackgroundResult, BackgroundResults, Request};
use super::document::{Document, Edits};
use super::edit::{KeyId, PoseValues, Posture, Subject, rig_draft};
use super::export::{ExportChoice, ExportStatus};
use super::performance::{Emotes, Performance};
use super::recovery::Recovery;
use super::reload::{Loaded, Reloader, WindowChoices};
use super::transport::{TimeRange, Transport};
use super::viewpoint::Viewpoint;
use crate::base::{Error, Result};
use crate::motion::gait::Intent;
use crate::motion::take::RATE;
use crate::project::{Project, Settings};
use crate::rig::JointId;
use crate::scene::{ActorId, Overlay, Shot};
use derived::Derived;
pub use view::CurrentView;

const NOTICE_TIME: Duration = Duration::from_secs(5);
/// Seconds past the end at which a pose can be put, in a shot that lasts as long as what is in it.
const ROOM_TO_POSE: f64 = 1.0;

pub struct Setup {
    pub file: PathBuf,
    pub settings: Settings,
    /// From a shot's name.
    pub export_path: fn(&str) -> PathBuf,
    /// Once it is set, the window closes as if asked to.
    pub is_interrupted: &'static AtomicBool,
}

/// News from another thread.
pub enum Event {
    Loaded(Box<Loaded>),
    Background(BackgroundResult),
    Export(ExportStatus),
}

/// What the mouse is in the middle of. Each is one step of the history.
enum Gesture {
    /// The load and the edits that it began with.
    Drag(Subject, Edits),
    Pose,
    Param(String),
    /// A save has come between, and the rest of it counts for nothing.
    Broken,
}

pub struct PreviewState {
    pub setup: Setup,
    reloader: Reloader,
    requests: Sender<Request>,
    events: (Sender<Event>, Receiver<Event>),
    pub overrides: WindowChoices,
    /// When the last choice was made, until its load has come.
    awaited: Option<Instant>,
    /// The last good load, the last before the latest save, the last before the present edits, and the one pinned.
    pub project: Option<Arc<Project>>,
    earlier: Option<Arc<Project>>,
    unedited: Option<Arc<Project>>,
    pub pinned: Option<Arc<Project>>,
    error: Option<Error>,
    /// Whether a save is taking long to load.
    pub is_running: bool,
    /// How many loads have ended, well or badly.
    pub loads: u64,
    /// It rises whenever the picture may have changed.
    pub revision: u64,
    pub document: Document,
    recovery: Recovery,
    gesture: Option<Gesture>,
    /// Shown while it is dragged, and then until the load brings it.
    pub posture: Option<Posture>,
    pub copied_pose: Option<PoseValues>,
    /// By name, so that they outlast edits. A row may be picked that is none, for the joint as it ends up.
    actor: Option<String>,
    joint: Option<String>,
    row: Option<Option<String>>,
    pub selection: Vec<KeyId>,
    pub snaps: bool,
    pub transport: Transport,
    /// With none, the shot's own camera.
    pub viewpoint: Option<Viewpoint>,
    /// Whether that is only the shot's, held still while one frame is posed.
    is_view_held: bool,
    pub overlays: Vec<Overlay>,
    pub shows_chat: bool,
    pub shows_help: bool,
    pub shows_dope_sheet: bool,
    pub shows_export: bool,
    pub asks_to_quit: bool,
    /// Performing goes by `performance` instead.
    mode: PreviewMode,
    pub performance: Option<Performance>,
    pub export_choice: ExportChoice,
    pub export_status: Option<ExportStatus>,
    pub background: BackgroundResults,
    derived: Derived,
    stock_emotes: Option<Emotes>,
    pub notice: Option<(String, Instant)>,
    pub is_done: bool,
}

impl PreviewState {
    /// `on_load` is called on another thread when there is a load to [`Self::receive`].
    pub fn new(mut setup: Setup, on_load: impl Fn() + Send + 'static) -> Result<Self> {
        // These are the window's to turn off again, so the shots are built without them.
        let overlays = std::mem::take(&mut setup.settings.overlays);
        let mut document = Document::default();
        let mut mode = PreviewMode::View;
        if let Some(draft) = rig_draft(&setup.file, &setup.settings) {
            (setup.file, mode) = (draft.path.clone(), PreviewMode::Rig);
            document.edits.drafts.extend((draft.text != draft.kept).then_some(draft));
        }
        let overrides = WindowChoices { drafts: Some(document.edits.drafts.clone()), ..WindowChoices::default() };
        let events = mpsc::channel();
        let [loads, results] = [events.0.clone(), events.0.clone()];
        let deliver = move |loaded| {
            _ = loads.send(Event::Loaded(Box::new(loaded)));
            on_load();
        };
        let mut state = Self {
            reloader: Reloader::start(&setup.file, setup.settings.clone(), overrides.clone(), deliver)?,
            requests: background::start(move |result| _ = results.send(Event::Background(result))),
            events,
            overrides,
            awaited: None,
            project: None,
            earlier: None,
            unedited: None,
            pinned: None,
            error: None,
            is_running: false,
            loads: 0,
            revision: 0,
            document,
            recovery: Recovery::of(&setup.file),
            gesture: None,
            posture: None,
            copied_pose: None,
            actor: None,
            joint: None,
            row: None,
            selection: Vec::new(),
            snaps: true,
            transport: Transport::default(),
            viewpoint: None,
            is_view_held: false,
            overlays,
            shows_chat: false,
            shows_help: false,
            shows_dope_sheet: false,
            shows_export: false,
            asks_to_quit: false,
            mode,
            performance: None,
            export_choice: ExportChoice::default(),
            export_status: None,
            background: BackgroundResults::default(),
            derived: Derived::default(),
            stock_emotes: None,
            notice: None,
            is_done: false,
            setup,
        };
        state.attempt(Self::recover);
        Ok(state)
    }

    /// That of the last load, unless a newer save is still running.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref().filter(|_| !self.is_running)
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

    fn choose(&mut self, actor: ActorId, joint: Option<JointId>) {
        if Some(actor) != self.actor() {
            self.selection.clear();
        }
        let Some(actor) = self.shot().and_then(|shot| shot.actors().get(actor)) else { return };
        let names = (Some(actor.spec.name.clone()), joint.map(|joint| actor.rig().skeleton.name(joint).to_owned()));
        (self.actor, self.joint) = names;
        self.row = None;
        self.derived = Derived::default();
    }

    pub fn mode(&self) -> PreviewMode {
        if self.performance.is_some() { PreviewMode::Perform } else { self.mode }
    }

    pub fn shows_curves(&self) -> bool {
        self.overlays.contains(&Overlay::Curves) && self.performance.is_none()
    }

    pub fn time_range(&self) -> TimeRange {
        match (&self.performance, self.shot()) {
            (Some(performance), _) => TimeRange::new(performance.samples().len().saturating_sub(1) as f64 / RATE, RATE),
            (None, Some(shot)) => {
                let range = TimeRange::new(shot.duration(), shot.output().fps);
                let room =
                    if self.mode == PreviewMode::Pose && shot.spec().duration.is_none() { ROOM_TO_POSE } else { 0.0 };
                TimeRange { length: range.length + range.frame_at(room) * range.frame, ..range }
            }
            (None, None) => TimeRange::new(0.0, 1.0),
        }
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

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now()));
    }

    /// Shows what went wrong, if anything.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.say(error.to_string());
        }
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
        self.revision += u64::from(self.is_moving());
        let was_running = std::mem::replace(&mut self.is_running, self.reloader.is_slow());
        self.notice.take_if(|notice| notice.1.elapsed() > NOTICE_TIME).is_some()
            || self.is_moving()
            || was_running != self.is_running
    }
}

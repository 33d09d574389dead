//! Loads a file again whenever it, or anything that it reads, is saved. Nothing here runs on the caller's thread.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::watcher::{Watcher, lock};
use crate::base::{Error, Notes, Result};
use crate::import::Files;
use crate::project::{Project, Settings};
use crate::scene::{Appearance, Framing, Shot};
use crate::script;
use crate::script::{Draft, LoadCache, Session};

/// The quiet that ends a save. One that is slower than this is merely loaded twice.
const QUIET: Duration = Duration::from_millis(3);
/// How long a file that is empty or gone is taken to be in the middle of a save.
const MID_SAVE: Duration = Duration::from_millis(400);
/// How long a load may hold up newer [`WindowChoices`]. Cancelling at once would show nothing while a slider moves.
const TURN: Duration = Duration::from_millis(400);
/// How long playback waits for a save to load. A slower load goes on beside it.
const HURRY: Duration = Duration::from_millis(150);

/// What has been chosen in the window.
#[derive(Clone, Default)]
pub struct WindowChoices {
    /// Names of parameters and their values, as typed.
    pub params: Vec<(String, String)>,
    /// Whether those are all that there are, so that the command line's no longer count.
    pub has_all_params: bool,
    /// With none, nothing can be edited.
    pub drafts: Option<Vec<Draft>>,
    pub framing: Option<Framing>,
    /// Names of actors and of their parts.
    pub hidden: Vec<(String, String)>,
    /// While something is dragged, the version whose camera is kept.
    pub framed_as: Option<Arc<Project>>,
    /// It rises with each choice that needs a load.
    pub edition: u64,
    /// The shot to have ready to draw; the first, if there is none of this name.
    pub shot: String,
}

pub struct Loaded {
    pub project: Result<Project>,
    /// Whether a file has changed since the last good load, and not only a choice.
    pub is_saved: bool,
    /// That of the choices with which it was loaded.
    pub edition: u64,
}

enum Message {
    Changed(PathBuf),
    Chosen { overrides: WindowChoices, needs_load: bool },
    Finished { number: u64, project: Result<Box<Project>>, files: Vec<PathBuf> },
    Stop,
}

pub struct Reloader {
    sender: Sender<Message>,
    /// The time of the last save whose load has not finished.
    saved_at: Arc<Mutex<Option<Instant>>>,
}

struct LoadInProgress {
    session: Session,
    started: Instant,
    edition: u64,
}

struct Dispatcher {
    path: PathBuf,
    settings: Settings,
    overrides: WindowChoices,
    watcher: Arc<Watcher>,
    cache: Arc<LoadCache>,
    sender: Sender<Message>,
    /// The number of the newest load.
    number: u64,
    running: Option<LoadInProgress>,
    /// For each file that has changed, when its save can be taken as complete.
    saves: HashMap<PathBuf, Instant>,
    saved_at: Arc<Mutex<Option<Instant>>>,
    is_saved: bool,
    is_chosen: bool,
}

impl Reloader {
    /// `deliver` gets the outcome of the first load, and of each later one that nothing newer has overtaken.
    pub fn start(
        path: &Path,
        settings: Settings,
        overrides: WindowChoices,
        deliver: impl Fn(Loaded) + Send + 'static,
    ) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let from_watcher = sender.clone();
        let watcher = Watcher::new(move |file| _ = from_watcher.send(Message::Changed(file.to_owned())))?;
        watcher.add(path)?;
        let saved_at = Arc::<Mutex<Option<Instant>>>::default();
        let dispatcher = Dispatcher {
            path: path.to_owned(),
            settings,
            overrides,
            watcher: Arc::new(watcher),
            cache: Arc::default(),
            sender: sender.clone(),
            number: 0,
            running: None,
            saves: HashMap::new(),
            saved_at: saved_at.clone(),
            is_saved: true,
            is_chosen: true,
        };
        std::thread::spawn(move || dispatcher.run(&messages, deliver));
        Ok(Self { sender, saved_at })
    }

    /// Whether a save is being loaded, and should have the processor to itself for a moment more.
    pub fn is_hurrying(&self) -> bool {
        lock(&self.saved_at).is_some_and(|saved| saved.elapsed() < HURRY)
    }

    /// Whether a save has been loading for so long that what was said of the one before may mislead.
    pub fn is_slow(&self) -> bool {
        lock(&self.saved_at).is_some_and(|saved| saved.elapsed() > TURN)
    }

    /// Loads again with other choices.
    pub fn choose(&self, overrides: &WindowChoices) {
        _ = self.sender.send(Message::Chosen { overrides: overrides.clone(), needs_load: true });
    }

    /// Keeps choices for the next load.
    pub fn remember(&self, overrides: &WindowChoices) {
        _ = self.sender.send(Message::Chosen { overrides: overrides.clone(), needs_load: false });
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        _ = self.sender.send(Message::Stop);
    }
}

impl Dispatcher {
    fn run(mut self, messages: &Receiver<Message>, deliver: impl Fn(Loaded)) {
        loop {
            let wait = self.due().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match messages.recv_timeout(wait) {
                Err(RecvTimeoutError::Timeout) => self.begin(),
                Ok(Message::Changed(file)) => {
                    self.cancel();
                    *lock(&self.saved_at) = Some(Instant::now());
                    let is_whole = file.metadata().is_ok_and(|data| data.len() > 0);
                    self.saves.insert(file, Instant::now() + if is_whole { QUIET } else { MID_SAVE });
                    self.is_saved = true;
                }
                Ok(Message::Chosen { overrides, needs_load }) => {
                    self.overrides = overrides;
                    self.is_chosen |= needs_load;
                }
                Ok(Message::Finished { number, project, files }) if number == self.number && self.running.is_some() => {
                    let edition = self.running.take().map_or(0, |running| running.edition);
                    let is_saved = self.is_saved;
                    // A broken script may not have reached all its files, so those of before stay watched.
                    if project.is_ok() {
                        self.watcher.keep_only(&files);
                        self.cache.age();
                        self.is_saved = false;
                    }
                    *lock(&self.saved_at) = None;
                    deliver(Loaded { project: project.map(|project| *project), is_saved, edition });
                }
                Ok(Message::Finished { .. }) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return self.cancel(),
            }
        }
    }

    /// When the next load should begin, if one is wanted.
    fn due(&self) -> Option<Instant> {
        let turn = || self.running.as_ref().map_or_else(Instant::now, |running| running.started + TURN);
        self.saves.values().max().copied().or_else(|| self.is_chosen.then(turn))
    }

    fn cancel(&mut self) {
        if let Some(running) = self.running.take() {
            running.session.cancelled.store(true, Ordering::Relaxed);
        }
    }

    fn begin(&mut self) {
        self.cancel();
        self.saves.clear();
        self.number += 1;
        self.is_chosen = false;
        // The watcher hears of files that are missing too, which a load's own list leaves out.
        let watched = Arc::<Mutex<Vec<PathBuf>>>::default();
        let failures = Notes::default();
        let listener = {
            let watcher = self.watcher.clone();
            let watched = watched.clone();
            let failures = failures.clone();
            move |file: &Path| {
                failures.extend(watcher.add(file).err());
                lock(&watched).push(file.to_owned());
            }
        };
        let session = Session {
            files: Files::with_listener(Arc::new(listener)),
            cache: Some(self.cache.clone()),
            params: self.overrides.params.clone(),
            drafts: self.overrides.drafts.clone(),
            ..Session::default()
        };
        self.running =
            Some(LoadInProgress { session: session.clone(), started: Instant::now(), edition: self.overrides.edition });
        let path = self.path.clone();
        let mut settings = self.settings.clone();
        settings.params.retain(|_| !self.overrides.has_all_params);
        let overrides = self.overrides.clone();
        let number = self.number;
        let sender = self.sender.clone();
        std::thread::spawn(move || {
            let load = std::panic::AssertUnwindSafe(|| load(&path, &settings, &session, &overrides));
            let project = std::panic::catch_unwind(load)
                .unwrap_or_else(|_| Err(Error::new("the load was stopped by a fault in Limber")));
            session.files.notes.extend(failures.list());
            let files = std::mem::take(&mut *lock(&watched));
            _ = sender.send(Message::Finished { number, project: project.map(Box::new), files });
        });
    }
}

fn load(path: &Path, settings: &Settings, session: &Session, overrides: &WindowChoices) -> Result<Project> {
    let mut project = script::load_in(path, settings, session)?;
    if overrides.framing.is_some() || !overrides.hidden.is_empty() {
        project.shots = project.shots.iter().map(|shot| as_chosen(shot, overrides)).collect::<Result<_>>()?;
    }
    let shown = project.shots.iter().position(|shot| shot.name() == overrides.shot).unwrap_or(0);
    if let Some(shot) = project.shots.get_mut(shown)
        && !session.is_cancelled()
    {
        let earlier =
            overrides.framed_as.iter().flat_map(|earlier| &earlier.shots).find(|own| own.name() == shot.name());
        earlier.into_iter().for_each(|earlier| shot.frame_as(earlier));
        shot.composition()?;
    }
    Ok(project)
}

fn as_chosen(shot: &Shot, overrides: &WindowChoices) -> Result<Shot> {
    let mut spec = shot.to_spec();
    spec.scene.camera.framing = overrides.framing.unwrap_or(spec.scene.camera.framing);
    for actor in &mut spec.scene.actors {
        let is_hidden =
            |&part: &usize| overrides.hidden.contains(&(actor.name.clone(), actor.figure.parts[part].name.clone()));
        let parts = (0..actor.figure.parts.len()).filter(is_hidden).collect();
        actor.appearances.push(Appearance::hidden(parts));
    }
    Shot::new(spec)
}

//! Everything that the window shows, and how loads, actions and time change it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::action::{Action, DIGITS, Mode};
use super::performance::{Emotes, Performance};
use super::posing::Posing;
use super::reload::{Choices, Loaded, Reloader};
use super::studies::{self, Request, Studies, Study};
use super::transport::{Reel, Transport};
use super::viewpoint::Viewpoint;
use crate::base::{Error, Result, bail};
use crate::motion::gait::Intent;
use crate::motion::take::RATE;
use crate::motion::{Mark, MarkKind, Source};
use crate::scene::{Framing, Graph, Overlay, Shot, VIEWS};
use crate::script::{self, Project, Settings};
use crate::{export, import};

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
}

/// News from another thread.
pub enum Event {
    Loaded(Box<Loaded>),
    Studied(Study),
    Notice(String),
}

pub struct Studio {
    pub setup: Setup,
    reloader: Reloader,
    requests: Sender<Request>,
    events: Sender<Event>,
    pub choices: Choices,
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
    pub studies: Studies,
    /// Of the chosen actor and joint.
    marks: OnceCell<Vec<Mark>>,
    layers: OnceCell<Vec<[f64; 2]>>,
    graph: OnceCell<Graph>,
    stock_emotes: Option<Emotes>,
    pub notice: Option<(String, Instant)>,
    pub is_done: bool,
}

impl Studio {
    pub fn new(mut setup: Setup, events: Sender<Event>) -> Result<Self> {
        // These are the window's to turn off again, so the shots are built without them.
        let overlays = std::mem::take(&mut setup.settings.overlays);
        let (loads, results) = (events.clone(), events.clone());
        let deliver = move |loaded| _ = loads.send(Event::Loaded(Box::new(loaded)));
        Ok(Self {
            reloader: Reloader::start(&setup.file, setup.settings.clone(), deliver)?,
            requests: studies::start(move |study| _ = results.send(Event::Studied(study))),
            events,
            choices: Choices::default(),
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
            studies: Studies::default(),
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
            .position(|shot| shot.name() == self.choices.shot)
            .unwrap_or(0)
    }

    pub fn shot(&self) -> Option<&Shot> {
        self.project.as_ref()?.shots.get(self.shot_index())
    }

    /// The chosen actor: by default, the first that has joints.
    pub fn actor(&self) -> Option<usize> {
        let actors = &self.shot()?.actors;
        let named = actors.iter().position(|actor| Some(&actor.spec.name) == self.actor.as_ref());
        named.or(actors.iter().position(|actor| actor.rig().skeleton.len() > 1)).or(actors.first().map(|_| 0))
    }

    pub fn joint(&self) -> Option<usize> {
        self.shot()?.actors[self.actor()?].rig().find_joint(self.joint.as_ref()?)
    }

    pub fn select(&mut self, actor: usize, joint: Option<usize>) {
        let Some(actor) = self.shot().and_then(|shot| shot.actors.get(actor)) else { return };
        (self.actor, self.joint) =
            (Some(actor.spec.name.clone()), joint.map(|joint| actor.rig().skeleton.name(joint).to_owned()));
        self.forget();
    }

    fn forget(&mut self) {
        (self.marks, self.layers, self.graph) = Default::default();
    }

    pub fn mode(&self) -> Mode {
        match self.performance {
            Some(_) => Mode::Perform,
            None if self.is_posing => Mode::Pose,
            None => Mode::View,
        }
    }

    pub fn reel(&self) -> Reel {
        match (&self.performance, self.shot()) {
            (Some(performance), _) => Reel::new(performance.samples().len().saturating_sub(1) as f64 / RATE, RATE),
            (None, Some(shot)) => {
                let reel = Reel::new(shot.duration(), shot.spec.fps);
                let room = if self.is_posing && shot.spec.duration.is_none() { ROOM_TO_POSE } else { 0.0 };
                Reel { length: reel.length + reel.frame_at(room) * reel.frame, ..reel }
            }
            (None, None) => Reel::new(0.0, 1.0),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.performance.as_ref().is_some_and(|performance| performance.recorded().is_some())
    }

    pub fn time(&self) -> f64 {
        if self.is_recording() { self.reel().duration } else { self.transport.time(self.reel()) }
    }

    pub fn is_moving(&self) -> bool {
        self.performance.as_ref().is_some_and(Performance::is_live)
            || self.transport.is_playing && self.reel().duration > 0.0
    }

    pub fn marks(&self) -> &[Mark] {
        self.marks.get_or_init(|| {
            self.shot().zip(self.actor()).map_or(Vec::new(), |(shot, actor)| shot.marks(&shot.actors[actor]))
        })
    }

    /// When each of the actor's layers starts and stops.
    pub fn layers(&self) -> &[[f64; 2]] {
        self.layers
            .get_or_init(|| self.shot().zip(self.actor()).map_or(Vec::new(), |(shot, actor)| shot.layer_spans(actor)))
    }

    pub fn graph(&self) -> Option<&Graph> {
        let shot = self.shot().filter(|_| self.overlays.contains(&Overlay::Curves) && self.performance.is_none())?;
        Some(self.graph.get_or_init(|| shot.graph(self.actor().zip(self.joint()))))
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
            Event::Studied(study) => self.studies.add(study, &self.shot().map_or("", Shot::name).to_owned()),
            Event::Notice(text) => self.say(text),
        }
    }

    fn load(&mut self, Loaded { project, is_saved }: Loaded) {
        self.loads += 1;
        self.error = project.as_ref().err().cloned();
        let project = match project {
            Ok(project) => project,
            Err(error) => return eprintln!("error: {error}"),
        };
        for note in &project.notes {
            if self.project.as_ref().is_none_or(|before| !before.notes.contains(note)) {
                eprintln!("note: {note}");
                self.say(note);
            }
        }
        self.posing.reloaded(&project.poses);
        let before = self.project.replace(Arc::new(project));
        if is_saved {
            self.earlier = before;
        }
        self.forget();
        if self.performance.is_some() {
            self.attempt(|studio| studio.perform().or_else(|error| studio.stop_performing().and(Err(error))));
        }
        self.study(true);
    }

    fn study(&self, is_new: bool) {
        let (Some(project), Some(shot)) = (self.project.clone(), self.shot()) else { return };
        let figure = self.actor().map(|actor| shot.actors[actor].spec.figure.clone());
        let emotes = figure.zip(self.performance.as_ref().map(|performance| performance.emotes.clone()));
        let wants_trails = self.overlays.contains(&Overlay::Trails);
        _ = self.requests.send(Request { project, shot: self.shot_index(), wants_trails, is_new, emotes });
    }

    /// Returns whether the picture has changed.
    pub fn advance(&mut self, seconds: f64, intent: Intent) -> bool {
        let (time, speed) = (self.time(), self.transport.speed());
        self.attempt(|studio| match &mut studio.performance {
            Some(performance) if performance.is_full() => studio.stop_recording(),
            Some(performance) => performance.advance(seconds * speed, intent, time),
            None => Ok(()),
        });
        if !self.performance.as_ref().is_some_and(Performance::is_live) {
            self.transport.advance(seconds, self.reel());
        }
        self.notice.take_if(|notice| notice.1.elapsed() > NOTICE_TIME).is_some() || self.is_moving()
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        let (reel, time) = (self.reel(), self.time());
        let moves_playhead = matches!(action, Action::Play | Action::Step(_) | Action::NextMark(_) | Action::Seek(_));
        if moves_playhead && self.performance.as_mut().is_some_and(|performance| !performance.review()) {
            return Ok(());
        }
        match action {
            Action::Play => self.transport.toggle(reel),
            Action::Step(frames) => self.transport.step(frames, reel),
            Action::NextMark(way) => self.transport.seek(self.next_key(f64::from(way)), reel),
            Action::Seek(time) => self.transport.seek(time, reel),
            Action::Faster(steps) => self.transport.faster(steps),
            Action::NextShot(way) => {
                let count = self.project.as_ref().map_or(1, |project| project.shots.len() as i32);
                self.show_shot((self.shot_index() as i32 + way).rem_euclid(count) as usize)?;
            }
            Action::Shot(index) => self.show_shot(index)?,
            Action::NextActor => {
                let next = self.shot().zip(self.actor()).map(|(shot, actor)| (actor + 1) % shot.actors.len());
                self.select(next.unwrap_or(0), None);
            }
            Action::View(None) => self.viewpoint = None,
            Action::View(Some(view)) => {
                self.viewpoint().into_iter().for_each(|viewpoint| viewpoint.face(VIEWS[view].1));
                self.say(format!("{} view", VIEWS[view].0.replace('_', "-")));
            }
            Action::NextFraming => self.reframe(),
            Action::Overlay(overlay) => self.toggle(overlay),
            Action::Chat => self.shows_chat ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Export => self.export()?,
            Action::Mode(mode) => self.enter(if mode == self.mode() { Mode::View } else { mode })?,
            Action::Back if self.shows_help => self.shows_help = false,
            Action::Back => self.enter(Mode::View)?,
            Action::Quit => self.is_done = true,
            Action::Set(name, text) => self.set(name, text)?,
            Action::Type(name) => self.typing = Some((name, String::new())),
            Action::Record if self.is_recording() => self.stop_recording()?,
            Action::Record => self.performing()?.start_recording(time)?,
            Action::NewTake => self.stop_recording().and_then(|()| self.performing()?.stand_ready())?,
            Action::Emote(emote) => self.performing()?.trigger(emote, time)?,
            Action::NextEmotes => {
                let performance = self.performing()?;
                let next = performance.first_emote + DIGITS.len();
                performance.first_emote = if next < performance.emotes.len() { next } else { 0 };
            }
            Action::Undo => self.posing.undo()?,
            Action::Redo => self.posing.redo()?,
            Action::ClearPose if self.is_posing => {
                self.check_can_store()?;
                if let (Some(project), Some(actor)) = (self.project.clone(), self.actor()) {
                    self.posing.clear(&project.shots[self.shot_index()], actor, time)?;
                }
            }
            Action::ClearPose => {}
        }
        Ok(())
    }

    /// The time of the nearest key or event on another frame, forward or back; or else the end.
    fn next_key(&self, way: f64) -> f64 {
        let (reel, now) = (self.reel(), self.time());
        let times = self.marks().iter().filter(|mark| mark.kind != MarkKind::Jump).map(|mark| mark.time);
        let beyond = times.filter(|&time| (reel.frame_at(time) - reel.frame_at(now)) * way > 0.0);
        beyond.map(|time| time * way).fold(f64::MAX, f64::min) * way
    }

    fn show_shot(&mut self, index: usize) -> Result<()> {
        let Some(project) = self.project.clone().filter(|_| index != self.shot_index()) else { return Ok(()) };
        let Some(shot) = project.shots.get(index) else { return Ok(()) };
        shot.survey()?;
        self.stop_performing()?;
        (self.choices.shot, self.viewpoint, self.posing.posture) = (shot.name().to_owned(), None, None);
        (self.studies.trails, self.studies.findings) = Default::default();
        self.reloader.remember(&self.choices);
        self.forget();
        self.study(false);
        Ok(())
    }

    fn reframe(&mut self) {
        let (framing, name) = match self.choices.framing {
            None => (Some(Framing::Bust), "bust"),
            Some(Framing::Bust) => (Some(Framing::Face), "face"),
            Some(Framing::Face) => (Some(Framing::Full), "whole figure"),
            Some(Framing::Full) => (None, "the script's"),
        };
        (self.choices.framing, self.viewpoint) = (framing, None);
        self.reloader.choose(&self.choices);
        self.say(format!("framing: {name}"));
    }

    fn toggle(&mut self, overlay: Overlay) {
        match self.overlays.iter().position(|&shown| shown == overlay) {
            Some(index) => _ = self.overlays.remove(index),
            None => self.overlays.push(overlay),
        }
        match overlay {
            Overlay::Trails => self.study(false),
            Overlay::Ghost if self.earlier.is_none() => self.say("the ghost appears after the next save"),
            _ => {}
        }
    }

    fn set(&mut self, name: String, text: String) -> Result<()> {
        let params = self.project.iter().flat_map(|project| &project.params);
        params.filter(|param| param.name == name).try_for_each(|param| param.parse(&text).map(drop))?;
        if !self.choices.params.iter().any(|param| param.0 == name && param.1 == text) {
            self.choices.params.retain(|param| param.0 != name);
            self.choices.params.push((name, text));
            self.reloader.choose(&self.choices);
        }
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        let (Some(project), Some(shot)) = (self.project.clone(), self.shot()) else {
            bail!("there is no shot to export yet")
        };
        let (index, path, events) = (self.shot_index(), (self.setup.export_path)(shot.name()), self.events.clone());
        self.say(format!("writing {}…", path.display()));
        std::thread::spawn(move || {
            let written = export::write(&project.shots[index], &path, &export::Options::default(), &|_, _| {});
            let text = written.map(|written| format!("wrote {} ({} kB)", path.display(), written.bytes.div_ceil(1000)));
            _ = events.send(Event::Notice(text.unwrap_or_else(|error| error.to_string())));
        });
        Ok(())
    }

    /// The side file is written from what was last loaded, so that must be all that it holds.
    pub fn check_can_store(&self) -> Result<()> {
        match self.error {
            Some(_) => bail!("poses cannot be stored until the error is mended"),
            None => Ok(()),
        }
    }

    fn enter(&mut self, mode: Mode) -> Result<()> {
        if mode == Mode::Pose && import::is_model(&self.setup.file) {
            bail!("poses are kept beside a script; import this model in one");
        }
        self.stop_performing()?;
        self.is_posing = mode == Mode::Pose;
        match mode {
            Mode::View => {}
            Mode::Pose => self.transport.seek(self.time(), self.reel()),
            Mode::Perform => self.perform().map(|()| self.study(false))?,
        }
        Ok(())
    }

    fn performing(&mut self) -> Result<&mut Performance> {
        self.performance.as_mut().ok_or_else(|| Error::new("press P to perform first"))
    }

    /// Begins a performance, or moves the present one to the figure as it now is.
    fn perform(&mut self) -> Result<()> {
        let (Some(project), Some(actor)) = (self.project.clone(), self.actor()) else {
            bail!("there is no actor to perform")
        };
        let shot = &project.shots[self.shot_index()];
        let spec = &shot.actors[actor].spec;
        let mut emotes = spec.emotes.clone();
        if emotes.is_empty() {
            if spec.figure.rig.roles.is_some() {
                let stock = self.stock_emotes.take().map_or_else(|| script::stock_emotes(&["*".to_owned()]), Ok)?;
                emotes.clone_from(self.stock_emotes.insert(stock));
            }
            let clips = spec.figure.clips.iter().enumerate();
            emotes.extend(clips.map(|(index, clip)| {
                (
                    clip.name.clone().unwrap_or_else(|| format!("clip {}", index + 1)),
                    Arc::new(clip.clone()) as Arc<dyn Source>,
                )
            }));
        }
        let folder = self.setup.file.parent().unwrap_or(Path::new("")).join("takes");
        let stem = folder.join(format!("{}_", (self.setup.file_safe)(&spec.name)));
        let imported = project.files.iter().rfind(|file| import::take::is_take(file)).cloned();
        let take = match &self.performance {
            Some(before) => before.take.clone(),
            // A take that cannot be read is no reason not to record another.
            None => imported
                .or_else(|| Performance::latest_take(&stem))
                .and_then(|path| Some((import::take::read(&path).ok()?, path))),
        };
        let mut performance = Performance::new(shot, actor, emotes, stem, take)?;
        self.performance.iter_mut().try_for_each(|before| performance.carry_on(before))?;
        self.performance = Some(performance);
        Ok(())
    }

    fn stop_recording(&mut self) -> Result<()> {
        let Some(path) = self.performance.as_mut().map(Performance::stop_recording).transpose()?.flatten() else {
            return Ok(());
        };
        let name = path.strip_prefix(self.setup.file.parent().unwrap_or(Path::new(""))).unwrap_or(&path);
        let text = format!("saved; use it with  play = import \"{}\"", name.display().to_string().replace('\\', "/"));
        eprintln!("{text}");
        self.say(text);
        self.transport.seek(f64::MAX, self.reel());
        Ok(())
    }

    /// Whatever is being recorded is kept.
    pub fn stop_performing(&mut self) -> Result<()> {
        self.stop_recording().map(|()| self.performance = None)
    }
}

//! What is worked out about a project on the side, on one thread, so that neither a save nor a frame waits for it.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::performance::Emotes;
use crate::base::{Image, Origin, Result};
use crate::check::{Finding, check};
use crate::figure::Figure;
use crate::frame::Stroke;
use crate::motion::Source;
use crate::overlay::{Overlaid, trail_strokes};
use crate::project::Project;
use crate::render::render;
use crate::scene::{ActorSpec, Shot, ShotSpec};

/// The sides of a shot's poster and of an emote's icon, in pixels.
pub const POSTER: usize = 56;
pub const ICON: usize = 36;
/// Work starts only once requests have paused for this long, as they do not while a slider moves.
const LULL: Duration = Duration::from_millis(80);

/// Those of the version before stay until new ones come, so that nothing blinks.
#[derive(Default)]
pub struct BackgroundResults {
    pub trails: Vec<Stroke>,
    pub findings: Vec<Finding>,
    pub posters: HashMap<String, Image>,
    pub icons: HashMap<String, Image>,
}

/// Each but the pictures is of the shot that it names.
pub enum BackgroundResult {
    Trails(String, Vec<Stroke>),
    Findings(String, Vec<Finding>),
    Poster(String, Image),
    Icon(String, Image),
}

pub struct Request {
    pub project: Arc<Project>,
    pub shot: usize,
    pub wants_trails: bool,
    /// Whether the project has not been asked about before.
    pub is_new: bool,
    pub emotes: Option<(Arc<Figure>, Emotes)>,
}

impl BackgroundResults {
    pub fn add(&mut self, result: BackgroundResult, shown: &str) {
        match result {
            BackgroundResult::Trails(shot, trails) if shot == shown => self.trails = trails,
            BackgroundResult::Findings(shot, findings) if shot == shown => self.findings = findings,
            BackgroundResult::Trails(..) | BackgroundResult::Findings(..) => {}
            BackgroundResult::Poster(shot, image) => _ = self.posters.insert(shot, image),
            BackgroundResult::Icon(emote, image) => _ = self.icons.insert(emote, image),
        }
    }
}

/// Starts the worker. A new request takes the place of whatever is left of the last.
pub fn start(deliver: impl Fn(BackgroundResult) + Send + 'static) -> Sender<Request> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        // A pool of its own, or the window's rendering would queue behind this work.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        pool.install(move || {
            // Only on Linux is this the thread's own priority. It lets a save go ahead of a check that is out of date.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(15);
            work(&requests, &deliver)
        })
    });
    sender
}

fn work(requests: &Receiver<Request>, deliver: &impl Fn(BackgroundResult)) -> Option<()> {
    let mut next = None;
    let mut posters_done = 0;
    loop {
        let mut request: Request = next.take().or_else(|| requests.recv().ok())?;
        while let Ok(newer) = requests.recv_timeout(LULL) {
            request = Request { is_new: request.is_new || newer.is_new, ..newer };
        }
        if request.is_new {
            posters_done = 0;
        }
        let shots = &request.project.shots;
        let shot = &request.project.shots[request.shot];
        let name = || shot.name().to_owned();
        let trails =
            request.wants_trails.then(|| Ok(BackgroundResult::Trails(name(), trail_strokes(shot)?))).into_iter();
        let icons = request.emotes.iter().flat_map(|(figure, emotes)| {
            emotes.iter().map(|(name, emote)| Ok(BackgroundResult::Icon(name.clone(), icon(figure, emote)?)))
        });
        let findings = std::iter::once_with(|| -> Result<BackgroundResult> {
            Ok(BackgroundResult::Findings(name(), check(shot)?))
        });
        let posters = shots.iter().skip(posters_done).map(|shot| {
            posters_done += 1;
            Ok(BackgroundResult::Poster(shot.name().to_owned(), poster(shot, POSTER)?))
        });
        for result in trails.chain(icons).chain(findings).chain(posters) {
            // A shot that fails here cannot be drawn either, and says why when it is chosen.
            if let Ok(result) = result {
                deliver(result);
            }
            next = requests.try_recv().ok();
            if next.is_some() {
                break;
            }
        }
    }
}

fn poster(shot: &Shot, side: usize) -> Result<Image> {
    Ok(render(&Overlaid::new(shot).frame(shot.analysis()?.poster)?, shot.output().size_within(side)))
}

fn icon(figure: &Arc<Figure>, emote: &Arc<dyn Source>) -> Result<Image> {
    let mut actor = ActorSpec::new(String::new(), figure.clone(), Origin::default());
    actor.motion.bottom = Some(emote.clone());
    let mut spec = ShotSpec::of(String::new(), actor);
    spec.output.size = [ICON; 2];
    poster(&Shot::new(spec)?, ICON)
}

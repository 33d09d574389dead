//! A solver's state at any time, in any order, and closed into a loop if need be.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use glam::{Affine3A, Vec3A};

use super::history::History;
use super::{Masses, Obstacles, Solver, SolverState, Surroundings, Tick, Wind};
use crate::base::math;

/// Bytes of checkpoints for each simulation.
const BUDGET: usize = 48 << 20;
/// A loop fades into the cycle before over this share of its length, up to this many seconds.
const FADE_SHARE: f64 = 0.5;
const LONGEST_FADE: f64 = 1.5;
/// An anchor that turns by more than the angle of this in a tick has been cut to its new direction.
const CUT_COSINE: f32 = 0.75;
/// A loop of up to this many ticks keeps its surroundings for the next time round.
const MOST_KEPT_TICKS: usize = 1200;

/// Heavy steps have a pool of their own. In the shared one, a thread that held a history's lock while it waited
/// for its helpers could be handed a frame that needs the same lock.
static POOL: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok());

/// The surroundings at a time.
pub type SurroundingsAt<'a> = &'a (dyn Fn(f64) -> Surroundings + Sync);

/// The grid of ticks that covers a shot.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub ticks: usize,
    pub seconds: f64,
    pub duration: f64,
    pub looped: bool,
    /// Ticks before time 0.
    lead: usize,
}

impl Schedule {
    /// `settle` is how many seconds to run before anything is shown.
    pub fn new(rate: f64, duration: f64, looped: bool, settle: f64) -> Self {
        let looped = looped && duration * rate >= 1.0;
        let ticks = (duration * rate - 1e-9).ceil().max(1.0);
        let seconds = if looped { duration / ticks } else { 1.0 / rate };
        let lead = settle + if looped { (FADE_SHARE * duration).min(LONGEST_FADE) } else { 0.0 };
        Self { ticks: ticks as usize, seconds, duration, looped, lead: (lead / seconds).ceil() as usize + 1 }
    }

    /// The time of the shot's own that another stands for.
    pub fn within(&self, time: f64) -> f64 {
        if self.looped && !(0.0..=self.duration).contains(&time) {
            time.rem_euclid(self.duration)
        } else {
            time.clamp(0.0, self.duration)
        }
    }

    /// The state to start from for a time, counted from the first, and how much of the next tick has gone.
    fn locate(&self, time: f64) -> (usize, f32) {
        let ticks = self.within(time) / self.seconds;
        let whole = ticks.floor().min(self.ticks as f64 - 1.0);
        (self.lead + whole as usize, (ticks - whole) as f32)
    }

    fn tick(&self, index: usize) -> i64 {
        let tick = index as i64 - self.lead as i64;
        if self.looped { tick.rem_euclid(self.ticks as i64) } else { tick }
    }

    /// Stops just short of the end, where a repeating clip would start over.
    fn time(&self, ticks: f64) -> f64 {
        (ticks * self.seconds).min(self.duration - 1e-6).max(0.0)
    }
}

#[derive(Clone)]
pub struct Snapshot<S> {
    pub state: S,
    pub surroundings: Arc<Surroundings>,
}

pub struct SimCache<S: Solver> {
    pub solver: S,
    pub schedule: Schedule,
    history: Mutex<History<Snapshot<S::State>>>,
    kept: Vec<OnceLock<Arc<Surroundings>>>,
}

impl<S: Solver> SimCache<S> {
    pub fn new(solver: S, schedule: Schedule) -> Self {
        let kept = if schedule.looped && schedule.ticks <= MOST_KEPT_TICKS { schedule.ticks + 1 } else { 2 };
        Self { solver, schedule, history: Mutex::new(History::new(BUDGET)), kept: vec![OnceLock::new(); kept] }
    }

    fn surroundings(&self, tick: i64, surroundings_at: SurroundingsAt) -> Arc<Surroundings> {
        let look = || Arc::new(surroundings_at(self.schedule.time(tick as f64)));
        match self.kept.get(tick.max(0) as usize) {
            Some(kept) => kept.get().cloned().unwrap_or_else(|| {
                let surroundings = look();
                kept.get_or_init(|| surroundings).clone()
            }),
            None => look(),
        }
    }

    /// Takes a state through `share` of the tick that follows it.
    fn advance(&self, snapshot: &mut Snapshot<S::State>, index: usize, share: f32, surroundings_at: SurroundingsAt) {
        let schedule = &self.schedule;
        let state = &mut snapshot.state;
        let tick = schedule.tick(index);
        let mut from = snapshot.surroundings.clone();
        let mut headwind = Vec3A::ZERO;
        if schedule.looped && tick == 0 {
            let start = self.surroundings(0, surroundings_at);
            state.carry(&(start.carrier * math::safe_inverse(&from.carrier)));
            from = start;
        } else if !schedule.looped && tick <= 0 {
            // A lead-in holds the first frame, in the wind of the speed at which the shot finds it.
            let moved = self.surroundings(1, surroundings_at).carrier.translation - from.carrier.translation;
            let velocity = if moved.length() < self.solver.cut_distance() { moved } else { Vec3A::ZERO };
            let velocity = velocity / schedule.seconds as f32;
            if tick == 0 {
                state.boost(velocity);
            } else {
                headwind = velocity;
            }
        }
        let to = match share {
            1.0 => self.surroundings(tick + 1, surroundings_at),
            _ => Arc::new(surroundings_at(schedule.time(tick as f64 + f64::from(share)))),
        };
        if self.is_cut(&from.anchor, &to.anchor) {
            state.carry(&(to.anchor * math::safe_inverse(&from.anchor)));
            from = to.clone();
        }
        let period = schedule.looped.then_some(schedule.duration);
        let wind = Wind::new(from.wind - headwind, tick as f64 * schedule.seconds, period);
        let obstacles = Obstacles::new(&from, &to);
        let seconds = share * schedule.seconds as f32;
        self.solver.step(state, &Tick { from: &from, to: &to, tick, share, seconds, wind, obstacles });
        snapshot.surroundings = to;
    }

    /// Whether an anchor has been put in a new place, rather than having moved there in one tick.
    fn is_cut(&self, from: &Affine3A, to: &Affine3A) -> bool {
        let cut = self.solver.cut_distance();
        let is_turned = |axis| {
            let [before, after] = [from, to].map(|anchor| anchor.matrix3.col(axis).normalize_or_zero());
            before.dot(after) < CUT_COSINE
        };
        from.translation.distance(to.translation) > cut || cut.is_finite() && (0..3).any(is_turned)
    }

    fn state(&self, wanted: usize, surroundings_at: SurroundingsAt) -> Arc<Snapshot<S::State>> {
        let mut guard = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let history = &mut *guard;
        let remembered = self.solver.memory().map(|seconds| (seconds / self.schedule.seconds).ceil() as usize + 2);
        let earliest = remembered.map_or(0, |ticks| wanted.saturating_sub(ticks));
        let (first, mut snapshot) = history.latest(wanted).filter(|known| known.0 >= earliest).unwrap_or_else(|| {
            let surroundings = self.surroundings(self.schedule.tick(earliest), surroundings_at);
            (earliest, Arc::new(Snapshot { state: self.solver.start(&surroundings), surroundings }))
        });
        let bytes = |snapshot: &Snapshot<S::State>| {
            snapshot.state.bytes() + size_of_val(&snapshot.surroundings.solids[..]) + size_of::<Surroundings>()
        };
        let mut replay = || {
            for index in first..wanted {
                self.advance(Arc::make_mut(&mut snapshot), index, 1.0, surroundings_at);
                // A fresh start is incomplete until it has run for as long as the solver remembers.
                if first != earliest || earliest == 0 {
                    history.pass(index + 1, &snapshot, bytes(&snapshot));
                }
            }
        };
        match (first < wanted && self.solver.is_heavy()).then(|| POOL.as_ref()).flatten() {
            // From a plain thread, which only waits: one of rayon's would take other work meanwhile.
            Some(pool) => std::thread::scope(|scope| _ = scope.spawn(|| pool.install(replay))),
            None => replay(),
        }
        history.arrive(wanted, &snapshot, bytes(&snapshot));
        snapshot
    }

    /// The state stepped to exactly `time`. One that forgets its past repeats in a loop by itself.
    pub fn exactly(&self, time: f64, surroundings_at: SurroundingsAt) -> Snapshot<S::State> {
        let (index, share) = self.schedule.locate(time);
        let mut snapshot = Snapshot::clone(&self.state(index, surroundings_at));
        self.advance(&mut snapshot, index, share, surroundings_at);
        snapshot
    }
}

impl<S: Solver<State = Masses>> SimCache<S> {
    /// The masses at a time, in the anchor's space. A loop ends by fading into the cycle before, whose end is this
    /// one's start, so position and velocity match across the seam even if the motion never repeats itself.
    pub fn positions(&self, time: f64, surroundings_at: SurroundingsAt) -> Vec<Vec3A> {
        let schedule = &self.schedule;
        let (index, share) = schedule.locate(time);
        let fade = (FADE_SHARE * schedule.duration).min(LONGEST_FADE);
        let faded = if schedule.looped {
            math::smoothstep((1.0 + (schedule.within(time) - schedule.duration) / fade) as f32)
        } else {
            0.0
        };
        let earlier = index.saturating_sub(schedule.ticks);
        let mut positions = Vec::new();
        for (index, weight) in [(earlier, faded), (index, 1.0 - faded)] {
            for (index, weight) in [(index, weight * (1.0 - share)), (index + 1, weight * share)] {
                if weight > 0.0 {
                    let snapshot = self.state(index, surroundings_at);
                    let to_anchor: Affine3A = math::safe_inverse(&snapshot.surroundings.anchor);
                    positions.resize(snapshot.state.positions.len(), Vec3A::ZERO);
                    for (sum, &position) in positions.iter_mut().zip(&snapshot.state.positions) {
                        *sum += to_anchor.transform_point3a(position) * weight;
                    }
                }
            }
        }
        positions
    }
}

//! A shot as a sequence of pictures, rendered on demand.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Progress;
use super::codec::Codec;
use crate::base::{Image, Result};
use crate::overlay::Overlaid;
use crate::render::render;
use crate::scene::{Shot, Timeline};

/// The pixels, and the least and most frames, that a palette is chosen from.
const PROBE_PIXELS: usize = 1 << 21;
const LEAST_PROBES: usize = 3;
const MOST_PROBES: usize = 32;
/// The pixels kept for a shot that is encoded many times.
const KEPT_PIXELS: usize = 1 << 25;
/// The pixels in flight at one time, unless there are more threads than that makes frames.
const BATCH_PIXELS: usize = 1 << 21;
/// The pixels of a frame up to which a video is supersampled by default.
const SMOOTH_VIDEO_PIXELS: usize = 1 << 20;
/// Seconds, for each half of a doubled frame. Players slow down or refuse a frame of a hundredth or less.
const SHORTEST_HALF: f64 = 0.02;

pub struct FrameSource<'a> {
    shot: &'a Shot,
    overlaid: Overlaid<'a>,
    timeline: Timeline,
    /// The frame of the timeline that comes first; those before it come last.
    first: usize,
    /// The time of its only picture, if it is a still.
    still: Option<f64>,
    /// Whether the timeline's only frame is given twice.
    is_doubled: bool,
    /// The first pictures asked for, up to `room` of them, so that probing renders nothing twice.
    kept: Mutex<FxHashMap<usize, Arc<Image>>>,
    room: usize,
    antialias: Option<usize>,
}

impl<'a> FrameSource<'a> {
    pub fn new(shot: &'a Shot, fps: f64) -> Result<Self> {
        // Framed now, or every thread that renders a first frame would do it.
        shot.composition()?;
        let timeline = shot.timeline(fps)?;
        let antialias = shot.output().style.antialias;
        let mut source = Self {
            shot,
            overlaid: Overlaid::new(shot),
            timeline,
            first: 0,
            still: None,
            is_doubled: false,
            kept: Mutex::default(),
            room: 0,
            antialias,
        };
        source.room = source.probe_count();
        Ok(source)
    }

    /// With no frame shorter than one of `ceiling` frames a second, even after their number is rounded.
    pub fn for_codec(shot: &'a Shot, codec: Codec, fps: f64, ceiling: f64) -> Result<Self> {
        let steps = (shot.duration() * ceiling + 1e-6).floor();
        let mut source = Self::new(shot, fps.min(if steps > 0.0 { steps / shot.duration() } else { ceiling }))?;
        // The steps of a coarse edge differ in every frame, which costs a video a tenth of its bytes.
        if codec.is_video() && source.pixels() <= SMOOTH_VIDEO_PIXELS {
            source.antialias.get_or_insert(shot.output().style.supersampling(source.size()).max(2));
        }
        Ok(source)
    }

    /// One picture, to be written with no animation.
    pub fn still(shot: &'a Shot, time: f64) -> Result<Self> {
        Ok(Self { timeline: Timeline::new(0.0, 1.0, true)?, still: Some(time), ..Self::new(shot, shot.output().fps)? })
    }

    pub fn is_still(&self) -> bool {
        self.still.is_some()
    }

    /// Keeps as many pictures as memory allows, for encoding again and again.
    pub fn keep_pictures(&mut self) {
        self.room = self.room.max(KEPT_PIXELS / self.pixels());
    }

    /// Turns the loop so that it opens on the poster. No picture must have been asked for yet.
    pub fn start_on_poster(&mut self) -> Result<()> {
        let poster = self.shot.analysis()?.poster.clamp(0.0, self.shot.duration());
        self.first = (poster / self.timeline.time(1).max(1e-9)).round() as usize % self.frames();
        Ok(())
    }

    /// Leaves out the frame of the closing pose, which shows after the shot's duration is over.
    pub fn drop_closing_frame(&mut self) {
        self.timeline.closed = true;
    }

    /// Makes two frames of the only one, which share its time.
    pub fn double_only_frame(&mut self) {
        self.is_doubled = true;
    }

    pub fn is_doubled(&self) -> bool {
        self.is_doubled
    }

    pub fn seconds(&self) -> f64 {
        self.timeline.shown_at(self.timeline.frames(), 1e6) as f64 / 1e6
    }

    pub fn frames(&self) -> usize {
        if self.is_doubled { 2 } else { self.timeline.frames() }
    }

    pub fn has_clear_background(&self) -> bool {
        self.shot.spec().has_clear_background()
    }

    pub fn size(&self) -> [usize; 2] {
        self.shot.output().size
    }

    fn pixels(&self) -> usize {
        self.size()[0] * self.size()[1]
    }

    /// How long a frame shows, in `units` of a second.
    pub fn delay(&self, frame: usize, units: f64) -> u64 {
        if self.is_doubled {
            let whole = self.timeline.shown_at(1, units);
            let half = if frame == 0 { whole / 2 } else { whole.div_ceil(2) };
            return half.max((SHORTEST_HALF * units).round() as u64);
        }
        let frame = (frame + self.first) % self.frames();
        self.timeline.shown_at(frame + 1, units) - self.timeline.shown_at(frame, units)
    }

    pub fn image(&self, frame: usize) -> Result<Arc<Image>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = kept().get(&frame) {
            return Ok(image.clone());
        }
        let time = self.still.unwrap_or(self.timeline.time((frame + self.first) % self.timeline.frames()));
        let mut scene = self.overlaid.frame(time)?;
        scene.style.antialias = self.antialias;
        let image = Arc::new(render(&scene, self.size()));
        let mut kept = kept();
        if kept.len() < self.room {
            kept.insert(frame, image.clone());
        }
        Ok(image)
    }

    fn probe_count(&self) -> usize {
        (PROBE_PIXELS / self.pixels()).clamp(LEAST_PROBES, MOST_PROBES).min(self.frames())
    }

    /// Evenly spaced pictures, the first and last among them.
    pub fn probes(&self) -> Result<Vec<Arc<Image>>> {
        let count = self.probe_count();
        (0..count).into_par_iter().map(|probe| self.image(probe * (self.frames() - 1) / (count - 1).max(1))).collect()
    }

    /// All frames, in runs that are enough to keep every thread busy.
    pub fn batches(&self) -> impl Iterator<Item = Range<usize>> {
        let threads = rayon::current_num_threads();
        let length = (BATCH_PIXELS / self.pixels()).clamp(1, 32).next_multiple_of(threads);
        let frames = self.frames();
        let length = length.min((32 * BATCH_PIXELS / self.pixels()).max(1));
        (0..frames).step_by(length).map(move |start| start..frames.min(start + length))
    }

    /// Runs `encode` on the frames in parallel, and `emit` on its results in order.
    pub fn stream<T: Send>(
        &self,
        progress: Progress,
        encode: impl Fn(Arc<Image>) -> Result<T> + Sync,
        mut emit: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        for batch in self.batches() {
            let results: Vec<Result<T>> =
                batch.clone().into_par_iter().map(|frame| encode(self.image(frame)?)).collect();
            batch.clone().zip(results).try_for_each(|(frame, result)| emit(frame, result?))?;
            progress(batch.end, self.frames());
        }
        Ok(())
    }

    /// As `stream`, with each picture first changed by `prepare`, and encoded beside the one before it.
    pub fn stream_pairs<P: Send + Sync, T: Send>(
        &self,
        progress: Progress,
        prepare: impl Fn(Arc<Image>) -> P + Sync,
        encode: impl Fn(Option<&P>, &P) -> Result<T> + Sync,
        mut emit: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let mut last = None;
        for batch in self.batches() {
            let prepared = batch.clone().into_par_iter().map(|frame| self.image(frame).map(&prepare));
            let mut pictures: Vec<P> = prepared.collect::<Result<_>>()?;
            let before = |place: usize| if place == 0 { last.as_ref() } else { pictures.get(place - 1) };
            let results: Vec<Result<T>> =
                pictures.par_iter().enumerate().map(|(place, now)| encode(before(place), now)).collect();
            batch.clone().zip(results).try_for_each(|(frame, result)| emit(frame, result?))?;
            last = pictures.pop();
            progress(batch.end, self.frames());
        }
        Ok(())
    }
}

//! The playhead.

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub struct Transport {
    /// It may lie beyond the end, so that an edit that shortens the shot for a while does not lose the place.
    time: f64,
    pub is_playing: bool,
    speed: usize,
    /// The stretch that is played over and over; by default, all.
    pub looped: Option<[f64; 2]>,
}

/// The stretch of time that the playhead moves over.
#[derive(Clone, Copy)]
pub struct TimeRange {
    /// Where playing starts again.
    pub duration: f64,
    /// How far the playhead can be put, which is further when a pose could make the shot longer.
    pub length: f64,
    /// Seconds from one frame to the next.
    pub frame: f64,
}

impl TimeRange {
    pub fn new(duration: f64, fps: f64) -> Self {
        let frame = if duration > 0.0 { duration / (duration * fps).round().max(1.0) } else { 1.0 / fps };
        Self { duration, length: duration, frame }
    }

    pub fn frame_at(&self, time: f64) -> f64 {
        (time / self.frame).round()
    }
}

impl Default for Transport {
    fn default() -> Self {
        Self { time: 0.0, is_playing: true, looped: None, speed: SPEEDS.partition_point(|&speed| speed < 1.0) }
    }
}

impl Transport {
    pub fn time(&self, range: TimeRange) -> f64 {
        self.time.min(range.length)
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn faster(&mut self, steps: i32) {
        self.speed = self.speed.saturating_add_signed(steps as isize).min(SPEEDS.len() - 1);
    }

    /// Pauses on the nearest frame.
    pub fn seek(&mut self, time: f64, range: TimeRange) {
        self.time = (range.frame_at(time.clamp(0.0, range.length)) * range.frame).min(range.length);
        self.is_playing = false;
    }

    /// Pauses on a key, which may lie between two frames.
    pub fn place(&mut self, time: f64) {
        (self.time, self.is_playing) = (time.max(0.0), false);
    }

    /// Past one end it comes round to the other.
    pub fn step(&mut self, frames: i32, range: TimeRange) {
        let frame =
            (range.frame_at(self.time(range)) + f64::from(frames)).rem_euclid(range.frame_at(range.length) + 1.0);
        self.seek(frame * range.frame, range);
    }

    pub fn toggle(&mut self, range: TimeRange) {
        if self.is_playing { self.seek(self.time, range) } else { self.is_playing = true }
    }

    pub fn advance(&mut self, seconds: f64, range: TimeRange) {
        let looped = self.looped.map(|ends| ends.map(|end| end.min(range.duration)));
        let [start, stop] = looped.filter(|[start, stop]| start < stop).unwrap_or([0.0, range.duration]);
        if self.is_playing && start < stop {
            self.time = start + ((self.time(range) - start).max(0.0) + seconds * self.speed()) % (stop - start);
        }
    }
}

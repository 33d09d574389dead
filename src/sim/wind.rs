//! Wind, with gusts that repeat when the shot does.

use glam::Vec3A;

/// The gusts' frequencies in hertz, before they are fitted to a loop.
const GUST_RATES: [f64; 3] = [0.6, 1.3, 2.3];

/// Close to a sine with a period of 1, and much cheaper.
#[inline]
pub fn wave(turns: f32) -> f32 {
    // The offset keeps the value positive, where a cast rounds down.
    let share = turns - ((turns + 4096.5) as i32 - 4096) as f32;
    let share = share.clamp(-0.5, 0.5);
    16.0 * share * (0.5 - share.abs())
}

#[derive(Clone, Copy)]
pub struct Wind {
    pub steady: Vec3A,
    /// In turns, for each of [`GUST_RATES`].
    phases: [f32; 3],
}

impl Wind {
    pub fn new(steady: Vec3A, time: f64, period: Option<f64>) -> Self {
        let fitted = |rate: f64| period.map_or(rate, |period| (rate * period).round().max(1.0) / period);
        Self { steady, phases: GUST_RATES.map(|rate| (fitted(rate) * time).rem_euclid(1.0) as f32) }
    }

    /// The air's velocity as something moving at `velocity` feels it, gusts included. `place` is measured from its
    /// anchor in units of its size. Gusts grow with the flow, so a cape ripples behind a runner in still air.
    #[inline]
    pub fn gusting(&self, place: Vec3A, velocity: Vec3A, gusts: f32) -> Vec3A {
        let flow = self.steady - velocity;
        let along = place.dot(flow.normalize_or_zero());
        let height = place.y;
        let [slow, middle, quick] = self.phases;
        let sideways = Vec3A::new(-flow.z, 0.0, flow.x);
        let swell = 0.5 * wave(slow - 0.3 * along);
        let sway = 0.7 * wave(middle - 1.1 * along + 0.45 * height) + 0.4 * wave(quick - 1.9 * along - 0.6 * height);
        let lift = 0.5 * wave(quick - 1.3 * along + 0.4 * (place.x + place.z) + 0.3);
        self.steady + (flow * swell + sideways * sway + Vec3A::Y * (lift * flow.length())) * gusts
    }
}

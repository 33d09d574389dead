//! When particles are born.

use crate::sim::Schedule;

pub struct Births {
    /// How many the steady stream has made by each tick.
    made: Vec<f64>,
    /// How many it makes in each tick of a lead-in.
    before: f64,
    /// Each burst's time in ticks, and its count.
    bursts: Vec<(f64, usize)>,
}

impl Births {
    pub fn new(schedule: &Schedule, rate: impl Fn(f64) -> f64, bursts: &[(f64, usize)], lead_in: bool) -> Self {
        let in_tick = |tick: usize| rate((tick as f64 + 0.5) * schedule.seconds).max(0.0) * schedule.seconds;
        let mut made = vec![0.0];
        for tick in 0..schedule.ticks {
            made.push(made[tick] + in_tick(tick));
        }
        let total = made[schedule.ticks];
        if schedule.looped && total > 0.0 {
            // A whole number in each cycle, so that the stream is even across the seam.
            for made in &mut made {
                *made = *made / total * total.round().max(1.0);
            }
        }
        let ticks = |time: f64| if schedule.looped { time % schedule.duration } else { time } / schedule.seconds;
        let bursts = bursts.iter().map(|&(time, count)| (ticks(time), count)).collect();
        Self { made, before: if lead_in { in_tick(0) } else { 0.0 }, bursts }
    }

    /// A bound on how many are born in any `ticks` in a row.
    pub fn most_in(&self, ticks: usize, looped: bool) -> f64 {
        let last = self.made.len() - 1;
        let steady = self.made.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        let span = if looped || self.before > 0.0 { ticks } else { ticks.min(last) };
        // How often a burst fires in the ticks up to another.
        let firings = |ago: f64| {
            if looped {
                ((ticks as f64 - ago.rem_euclid(last as f64)) / last as f64).ceil().max(0.0)
            } else {
                f64::from((0.0..ticks as f64).contains(&ago))
            }
        };
        let alive = |at: f64| self.bursts.iter().map(|&(time, count)| count as f64 * firings(at - time)).sum();
        steady * span as f64 + self.bursts.iter().map(|burst| alive(burst.0)).fold(0.0, f64::max)
    }

    /// The id of each one born in the first `share` of a tick, and the share of the tick gone by then.
    pub(super) fn during(&self, tick: i64, share: f32) -> Vec<(u32, f32)> {
        let made = |tick: i64| usize::try_from(tick).map_or(tick as f64 * self.before, |tick| self.made[tick]);
        let (from, to) = (made(tick), made(tick + 1));
        let steady = (from.ceil() as i64..to.ceil() as i64).map(|id| (id as u32, (id as f64 - from) / (to - from)));
        let mut born: Vec<(u32, f64)> = steady.collect();
        let mut first = 1u32 << 30;
        for &(ticks, count) in &self.bursts {
            if ticks.floor() as i64 == tick {
                born.extend((0..count as u32).map(|index| (first.wrapping_add(index), ticks.fract())));
            }
            first = first.wrapping_add(count as u32);
        }
        born.into_iter().map(|(id, when)| (id, when as f32)).filter(|birth| birth.1 < share || share == 1.0).collect()
    }
}

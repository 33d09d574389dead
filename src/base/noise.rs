//! Seeded randomness that depends on nothing but its arguments.

/// SplitMix64's finaliser: every input bit affects every output bit.
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

fn combine(seed: u64, index: i64) -> u64 {
    scramble(scramble(seed).wrapping_add(0x9e37_79b9_7f4a_7c15) ^ index as u64)
}

/// The `index`th number of a seed's sequence, from 0 up to 1.
pub fn random(seed: u64, index: i64) -> f64 {
    (combine(seed, index) >> 11) as f64 / (1u64 << 53) as f64
}

/// Smooth noise from -1 to 1 with about one feature per unit. It repeats along x after `period` units, if given.
pub fn smooth(seed: u64, point: [f64; 2], period: Option<i64>) -> f64 {
    let cell = point.map(f64::floor);
    let [x, y] = [point[0] - cell[0], point[1] - cell[1]];
    // Each corner has a height and a slope: heights alone would stall at every corner, slopes alone cross zero there.
    let corner = |right: i64, up: i64| {
        let column = (cell[0] as i64).wrapping_add(right);
        let column = period.map_or(column, |period| column.rem_euclid(period));
        let seed = combine(combine(seed, column), (cell[1] as i64).wrapping_add(up));
        let signed = |index| 2.0 * random(seed, index) - 1.0;
        0.7 * signed(0) + 0.8 * (signed(1) * (x - right as f64) + signed(2) * (y - up as f64))
    };
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y).clamp(-1.0, 1.0)
}

/// A seed that a name decides, so that each named thing has randomness of its own.
pub fn seed_of(name: &str) -> u64 {
    name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()))
}

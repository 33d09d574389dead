//! Cubic Béziers from 0 to 1, as CSS eases and key handles use them.

/// The curve with control values 0, `first`, `second`, 1 at parameter `s`.
pub fn at(first: f64, second: f64, s: f64) -> f64 {
    let rest = 1.0 - s;
    3.0 * rest * s * (rest * first + s * second) + s * s * s
}

/// The parameter at which that curve reaches `x`. With both controls in 0 to 1 there is just one.
pub fn solve(first: f64, second: f64, x: f64) -> f64 {
    let mut low = 0.0;
    let mut high = 1.0;
    let mut s = x.clamp(0.0, 1.0);
    for _ in 0..48 {
        let error = at(first, second, s) - x;
        if error.abs() < 1e-10 {
            break;
        }
        if error > 0.0 {
            high = s
        } else {
            low = s
        }
        let rest = 1.0 - s;
        let slope = 3.0 * (rest * rest * first + 2.0 * rest * s * (second - first) + s * s * (1.0 - second));
        // Newton's step, or bisection where a flat stretch would throw it out of the bracket.
        let newton = s - error / slope;
        s = if newton > low && newton < high { newton } else { (low + high) / 2.0 };
    }
    s
}

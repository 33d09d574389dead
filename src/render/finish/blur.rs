//! A blur that is close to a Gaussian, at a cost that does not grow with its width.

use std::ops::{Add, Mul, Sub};

/// Box blurs in a row. Three are within 3% of a Gaussian.
const PASSES: usize = 3;

pub trait Sample: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Sample for T {}

/// `deviation` is in pixels. Beyond the picture its edge goes on, so that what the frame crops stays solid there.
pub fn blur<T: Sample>(mut values: Vec<T>, mut width: usize, deviation: f32) -> Vec<T> {
    let kernel = BoxKernel::with_variance(deviation * deviation / PASSES as f32);
    for _ in 0..2 {
        for _ in 0..PASSES {
            values = kernel.down_columns(&values, width);
        }
        values = (0..width).flat_map(|column| values[column..].iter().step_by(width).copied()).collect();
        width = values.len() / width;
    }
    values
}

/// Weights of 1 out to `radius` on each side, and then one of `fringe`.
struct BoxKernel {
    radius: usize,
    fringe: f32,
}

impl BoxKernel {
    /// A plain box of radius r has the variance r (r + 1) / 3. With a fringe f, the weights sum to 2r + 1 + 2f, and
    /// their second moment is (2r + 1) r (r + 1) / 3 + 2f (r + 1)². Setting the quotient to v gives f.
    fn with_variance(variance: f32) -> Self {
        let radius = ((3.0 * variance + 0.25).sqrt() - 0.5).floor();
        let missing = variance - radius * (radius + 1.0) / 3.0;
        let fringe = (2.0 * radius + 1.0) * missing / (2.0 * ((radius + 1.0) * (radius + 1.0) - variance));
        Self { radius: radius as usize, fringe }
    }

    fn down_columns<T: Sample>(&self, values: &[T], width: usize) -> Vec<T> {
        let last = (values.len() / width) as isize - 1;
        let row = |y: isize| &values[y.clamp(0, last) as usize * width..][..width];
        let radius = self.radius as isize;
        let per_weight = 1.0 / ((2 * radius + 1) as f32 + 2.0 * self.fringe);
        let mut sums: Vec<T> = row(-radius).to_vec();
        for y in 1 - radius..=radius {
            sums.iter_mut().zip(row(y)).for_each(|(sum, &value)| *sum = *sum + value);
        }
        let mut blurred = Vec::with_capacity(values.len());
        for y in 0..=last {
            let fringes = row(y - radius - 1).iter().zip(row(y + radius + 1));
            blurred.extend(sums.iter().zip(fringes).map(|(&sum, (&a, &b))| (sum + (a + b) * self.fringe) * per_weight));
            for (sum, (&leaving, &entering)) in sums.iter_mut().zip(row(y - radius).iter().zip(row(y + radius + 1))) {
                *sum = *sum + entering - leaving;
            }
        }
        blurred
    }
}

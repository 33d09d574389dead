//! Links as damped springs, stepped by semi-implicit Euler or by backward Euler (Baraff and Witkin, 1998).

use glam::Vec3A;

use super::Link;
use crate::curve::Spring;
use crate::sim::Masses;

const MOST_ITERATIONS: usize = 200;
/// The share of the first residual at which the implicit solve stops.
const TOLERANCE: f32 = 1e-3;

struct Tension {
    /// On the first end.
    force: Vec3A,
    /// The unit vector from there to the second, and how far that is.
    along: Vec3A,
    length: f32,
}

impl Link {
    #[inline]
    fn tension(&self, masses: &Masses) -> Tension {
        let [a, b] = self.ends.map(|end| end as usize);
        let (along, length) = (masses.positions[b] - masses.positions[a]).normalize_and_length();
        let lengthening = (masses.velocities[b] - masses.velocities[a]).dot(along);
        let force = along * ((length - self.rest) / self.compliance + self.damping * lengthening);
        Tension { force, along, length }
    }
}

/// A step that is stable for the stiffest mode, which Gershgorin's theorem bounds by twice a mass's links.
pub(super) fn stable_step(links: &[Link], count: usize) -> f32 {
    let mut sums = vec![(0.0, 0.0); count];
    for link in links {
        for end in link.ends {
            let sum = &mut sums[end as usize];
            *sum = (sum.0 + 2.0 / link.compliance, sum.1 + 2.0 * link.damping);
        }
    }
    let spring = |(stiffness, damping): (f32, f32)| Spring {
        omega: stiffness.sqrt(),
        damping: damping / (2.0 * stiffness.sqrt()),
    };
    sums.into_iter().map(|sum| spring(sum).stable_step()).fold(f32::INFINITY, f32::min)
}

fn add(link: &Link, force: Vec3A, forces: &mut [Vec3A]) {
    forces[link.ends[0] as usize] += force;
    forces[link.ends[1] as usize] -= force;
}

pub(super) fn step_explicit(links: &[Link], freedom: &[f32], masses: &mut Masses, seconds: f32) {
    let mut forces = vec![Vec3A::ZERO; freedom.len()];
    for link in links {
        add(link, link.tension(masses).force, &mut forces);
    }
    for ((velocity, force), freedom) in masses.velocities.iter_mut().zip(forces).zip(freedom) {
        *velocity += force * (freedom * seconds);
    }
}

/// Solves for the change in velocity by conjugate gradients, with pinned masses filtered out.
///
/// Backward Euler takes the force at the end of the step h. To first order, with K and D its slopes in position and in
/// velocity, that is (I − hD − h²K) Δv = h f + h²K v. The matrix is never built: each link applies its own part.
pub(super) fn step_implicit(links: &[Link], freedom: &[f32], masses: &mut Masses, seconds: f32) {
    let difference = |link: &Link, values: &[Vec3A]| values[link.ends[1] as usize] - values[link.ends[0] as usize];
    let mut residual = vec![Vec3A::ZERO; freedom.len()];
    // For each link: its direction, and how it resists a change of velocity along and across that.
    let mut slopes = Vec::with_capacity(links.len());
    for link in links {
        let Tension { force, along, length } = link.tension(masses);
        let stiffness = seconds * seconds / link.compliance;
        // Leaving out the sideways term of a compressed link keeps the system positive definite.
        let across = stiffness * (1.0 - link.rest / length.max(1e-12)).max(0.0);
        let parting = difference(link, &masses.velocities);
        add(
            link,
            force * seconds + parting * across + along * (along.dot(parting) * (stiffness - across)),
            &mut residual,
        );
        slopes.push((along, stiffness + seconds * link.damping - across, across));
    }
    let filter = |values: &mut [Vec3A]| values.iter_mut().zip(freedom).for_each(|(value, freedom)| *value *= freedom);
    let dot = |a: &[Vec3A], b: &[Vec3A]| a.iter().zip(b).map(|(a, b)| f64::from(a.dot(*b))).sum::<f64>();
    filter(&mut residual);
    let mut direction = residual.clone();
    let mut product = residual.clone();
    let mut error = dot(&residual, &residual);
    let enough = (error * f64::from(TOLERANCE * TOLERANCE)).max(1e-24);
    for _ in 0..MOST_ITERATIONS {
        if error <= enough {
            break;
        }
        product.copy_from_slice(&direction);
        for (link, &(along, lengthwise, across)) in links.iter().zip(&slopes) {
            let parting = difference(link, &direction);
            add(link, -(parting * across + along * (along.dot(parting) * lengthwise)), &mut product);
        }
        filter(&mut product);
        let stride = (error / dot(&direction, &product)) as f32;
        for (mass, velocity) in masses.velocities.iter_mut().enumerate() {
            *velocity += direction[mass] * stride;
            residual[mass] -= product[mass] * stride;
        }
        let before = std::mem::replace(&mut error, dot(&residual, &residual));
        for (own, residual) in direction.iter_mut().zip(&residual) {
            *own = residual + *own * (error / before) as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spring_pulls_along_itself_by_its_stretch_and_its_rate_of_lengthening() {
        let link = Link { ends: [0, 1], rest: 2.0, compliance: 1.0 / 10.0, damping: 0.5 };
        // Five long, and lengthening at 3: the motion along z is across it.
        let masses = Masses {
            positions: vec![Vec3A::ZERO, Vec3A::new(3.0, 4.0, 0.0)],
            velocities: vec![Vec3A::ZERO, Vec3A::new(5.0, 0.0, 7.0)],
        };
        let expected = Vec3A::new(0.6, 0.8, 0.0) * (10.0 * (5.0 - 2.0) + 0.5 * 3.0);
        assert!(link.tension(&masses).force.abs_diff_eq(expected, 1e-4));
    }
}

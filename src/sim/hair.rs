//! Guide hairs, by follow-the-leader (Müller, Kim and Chentanez, 2012).

use glam::Vec3A;
use rayon::prelude::*;

use super::{Masses, Solver, Surroundings, Tick};

/// How much of the next link's correction a mass takes back. Without it, each seems to outweigh all that follow.
const MASS_CORRECTION: f32 = 0.9;
/// The share of its sliding that a link keeps through a step of touching something.
const SLIP: f32 = 0.85;
/// Strands in one piece of work for a thread.
const BATCH: usize = 128;

/// Strands as they are styled, in the anchor's space.
#[derive(Clone)]
pub struct Strands {
    /// For each strand in turn, its root and then the end of each link.
    pub points: Vec<Vec3A>,
    pub links: usize,
}

pub struct Hair {
    pub strands: Strands,
    /// How hard it returns to its style, from 0 to 1.
    pub stiffness: f32,
    /// How fast the air slows it, per second.
    pub drag: f32,
    pub gusts: f32,
    /// How far the outermost strands stay from solids.
    pub volume: f32,
    pub length: f32,
}

impl Hair {
    fn step_strand(&self, strand: usize, positions: &mut [Vec3A], velocities: &mut [Vec3A], step: &Tick) {
        let anchor = &step.to.anchor;
        let seconds = step.seconds;
        let links = self.strands.links;
        let style = &self.strands.points[strand * (links + 1)..][..=links];
        let root = anchor.transform_point3a(style[0]);
        velocities[0] = (root - positions[0]) / seconds;
        positions[0] = root;
        let place = (positions[links] - anchor.translation) / self.length;
        let air = step.wind.gusting(place, velocities[0], self.gusts);
        // Strands that grow nearer the crown come first, and lie over the others.
        let layer = 1.0 - 0.7 * (strand * (links + 1)) as f32 / self.strands.points.len() as f32;
        let slowing = (self.drag * seconds).min(1.0);
        let hold = self.stiffness * self.stiffness * self.stiffness;
        for link in 1..=links {
            let styled = anchor.transform_vector3a(style[link] - style[link - 1]);
            let leader = positions[link - 1];
            let length = styled.length();
            let before = positions[link];
            let free = before + (velocities[link].lerp(air, slowing) + step.to.gravity * seconds) * seconds;
            let firmness = (hold * (1.0 + 10.0 / link as f32)).min(1.0);
            let follow = |position: Vec3A| leader + (position - leader).normalize_or(Vec3A::NEG_Y) * length;
            let drawn = free.lerp(leader + styled, firmness);
            let mut position = follow(drawn);
            let correction = position - drawn;
            let margin = self.volume * layer * (link as f32 * length / (2.0 * self.volume)).min(1.0);
            let mut touched = None;
            step.obstacles.contacts(before, position, margin, |contact| {
                let depth = margin - contact.height(position, 1.0);
                if depth > 0.0 {
                    // It swings about its leader to the nearest place that is clear, so that it keeps its length.
                    let arm = position - leader;
                    let height = (arm.dot(contact.normal) + depth).min(0.7 * length);
                    touched = Some(contact);
                    let along = arm.reject_from_normalized(contact.normal);
                    let along = along.try_normalize().unwrap_or_else(|| contact.normal.any_orthonormal_vector());
                    position =
                        leader + contact.normal * height + along * (length * length - height * height).max(0.0).sqrt();
                }
            });
            positions[link] = position;
            // Being pushed out gives it no speed of its own.
            let moved = position - before;
            let moved = touched.map_or(moved, |contact| {
                contact.motion + (moved - contact.motion).reject_from_normalized(contact.normal) * SLIP
            });
            velocities[link] = moved * (1.0 / seconds);
            if link > 1 {
                velocities[link - 1] -= correction * (MASS_CORRECTION / seconds);
            }
        }
    }
}

impl Solver for Hair {
    type State = Masses;
    const RATE: f64 = 60.0;

    fn start(&self, at: &Surroundings) -> Masses {
        Masses::at_rest(self.strands.points.iter().map(|&point| at.anchor.transform_point3a(point)).collect())
    }

    fn is_heavy(&self) -> bool {
        self.strands.points.len() > 4 * BATCH * (self.strands.links + 1)
    }

    fn cut_distance(&self) -> f32 {
        self.length.max(0.5)
    }

    fn step(&self, masses: &mut Masses, step: &Tick) {
        let each = self.strands.links + 1;
        let one = |(strand, (positions, velocities))| self.step_strand(strand, positions, velocities, step);
        if self.is_heavy() {
            let strands = masses.positions.par_chunks_mut(each).zip(masses.velocities.par_chunks_mut(each));
            strands.enumerate().with_min_len(BATCH).for_each(one);
        } else {
            masses.positions.chunks_mut(each).zip(masses.velocities.chunks_mut(each)).enumerate().for_each(one);
        }
    }
}

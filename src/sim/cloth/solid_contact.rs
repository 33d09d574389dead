//! Cloth against solids: surfaces are found once a tick, and kept to in every substep.

use glam::Vec3A;

use crate::sim::obstacles::ContactPlane;
use crate::sim::{Masses, Tick};

struct MassContact {
    mass: usize,
    contact: ContactPlane,
    /// How far inside the mass may stay for this tick.
    excused: f32,
}

pub(super) struct SolidContacts {
    contacts: Vec<MassContact>,
    thickness: f32,
}

impl SolidContacts {
    /// `slack` allows for a mass being pulled off the course that it is on.
    pub fn find(masses: &Masses, pulls: &[Vec3A], freedom: &[f32], step: &Tick, thickness: f32, slack: f32) -> Self {
        let mut contacts = Vec::new();
        for mass in (0..freedom.len()).filter(|&mass| freedom[mass] > 0.0) {
            let from = masses.positions[mass];
            step.obstacles.contacts(
                from,
                from + (masses.velocities[mass] + pulls[mass] * step.seconds) * step.seconds,
                thickness + slack,
                |contact| {
                    // One that starts inside comes out at a walk, since all at once would throw it.
                    let excused = (thickness - contact.height(from, 0.0) - 0.25 * slack).max(0.0);
                    contacts.push(MassContact { mass, contact, excused });
                },
            );
        }
        Self { contacts, thickness }
    }

    /// `share` of the tick has gone, `substep` of it since `before`.
    pub fn resolve(&self, positions: &mut [Vec3A], before: &[Vec3A], share: f32, substep: f32, friction: f32) {
        for MassContact { mass, contact, excused } in &self.contacts {
            let position = &mut positions[*mass];
            let depth = self.thickness - excused - contact.height(*position, share);
            if depth > 0.0 {
                let slid =
                    (*position - before[*mass] - contact.motion * substep).reject_from_normalized(contact.normal);
                *position += contact.normal * depth - slid.clamp_length_max(friction * depth);
            }
        }
    }
}

//! A value for each joint of a humanoid that is found in a mesh, or can be given.

use crate::rig::FOUND_ROLES;

/// Along x, the way to the left side and to the right.
pub const OUTWARD: [f32; 2] = [1.0, -1.0];

/// The left side comes first, and a limb's joints go from the trunk outward. As a list it is in the order of [`FOUND_ROLES`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Joints<T> {
    pub pelvis: T,
    pub neck: T,
    pub head: T,
    pub arms: [[T; 3]; 2],
    pub legs: [[T; 3]; 2],
}

impl<T: Copy> Joints<T> {
    pub fn from_list(list: [T; FOUND_ROLES.len()]) -> Self {
        let limb = |first: usize| [list[first], list[first + 1], list[first + 2]];
        Self { pelvis: list[0], neck: list[1], head: list[2], arms: [3, 6].map(limb), legs: [9, 12].map(limb) }
    }

    pub fn into_list(self) -> [T; FOUND_ROLES.len()] {
        std::array::from_fn(|role| match role {
            0 => self.pelvis,
            1 => self.neck,
            2 => self.head,
            3..9 => self.arms.as_flattened()[role - 3],
            _ => self.legs.as_flattened()[role - 9],
        })
    }

    pub fn map<U: Copy>(self, change: impl FnMut(T) -> U) -> Joints<U> {
        Joints::from_list(self.into_list().map(change))
    }

    pub fn zip<U: Copy>(self, other: Joints<U>) -> Joints<(T, U)> {
        let other = other.into_list();
        let own = self.into_list();
        Joints::from_list(std::array::from_fn(|role| (own[role], other[role])))
    }

    pub fn with_sides_swapped(self) -> Self {
        Self { arms: [self.arms[1], self.arms[0]], legs: [self.legs[1], self.legs[0]], ..self }
    }
}

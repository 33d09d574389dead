//! Which surfaces eight particles run into during a step.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec3A;

use crate::base::simd::{LANES, each};
use crate::sim::Obstacles;
use crate::sim::lanes::{Stored, Vectors};

/// A [`crate::sim::obstacles::ContactPlane`] in each lane. One with no normal is never entered, and pushes nothing.
#[derive(Clone, Copy)]
pub(super) struct Planes<S: Simd> {
    point: Vectors<S>,
    pub normal: Vectors<S>,
    pub motion: Vectors<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn through_origin(simd: S, normal: Vec3A) -> Self {
        let zero = Vectors::splat(simd, Vec3A::ZERO);
        Self { point: zero, normal: Vectors::splat(simd, normal), motion: zero }
    }

    #[inline(always)]
    fn when(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            point: self.point.when(mask, other.point),
            normal: self.normal.when(mask, other.normal),
            motion: self.motion.when(mask, other.motion),
        }
    }

    #[inline(always)]
    pub fn pushed_out(&self, position: Vectors<S>, radius: f32) -> Vectors<S> {
        position + self.normal * ((self.point - position).dot(self.normal) + radius).max(0.0)
    }
}

/// Room to gather contacts in: the point, normal and motion of each lane's first, of each one's second, and so on.
pub(super) type Gathered = Vec<[Stored; 3]>;

pub(super) struct Impact<S: Simd> {
    /// The surface that each enters first, and the share of its step gone by then; [`f32::MAX`] if there is none.
    pub first: Planes<S>,
    pub share: f32x8<S>,
    /// Another that it enters.
    pub second: Planes<S>,
}

impl<S: Simd> Impact<S> {
    /// Nothing, if no lane of `moving` comes near a surface.
    #[inline(always)]
    pub fn find(
        [from, to]: [Vectors<S>; 2],
        moving: mask32x8<S>,
        radius: f32,
        obstacles: &Obstacles,
        gathered: &mut Gathered,
    ) -> Option<Self> {
        let simd = from.0[0].simd;
        let [low, high] = obstacles.uneven_region(radius);
        let overlaps = each!(axis in ..3 =>
            from.0[axis].min(to.0[axis]).simd_le(high[axis]) & from.0[axis].max(to.0[axis]).simd_ge(low[axis]));
        let mut near = (moving & overlaps[0] & overlaps[1] & overlaps[2]).to_bitmask();
        gathered.clear();
        let (starts, ends) = (from.store(), to.store());
        while near != 0 {
            let lane = near.trailing_zeros() as usize % LANES;
            let mut count = 0;
            obstacles.uneven_contacts(starts.get(lane), ends.get(lane), radius, |contact| {
                if count == gathered.len() {
                    gathered.push(Default::default());
                }
                let [point, normal, motion] = &mut gathered[count];
                point.set(lane, contact.point);
                normal.set(lane, contact.normal);
                motion.set(lane, contact.motion);
                count += 1;
            });
            near &= near - 1;
        }
        let meets_floor = obstacles.has_level_floor() && (moving & to.0[1].simd_lt(radius)).any_true();
        if gathered.is_empty() && !meets_floor {
            return None;
        }
        let none = Planes::through_origin(simd, Vec3A::ZERO);
        let mut impact = Self { first: none, share: f32x8::splat(simd, f32::MAX), second: none };
        for [point, normal, motion] in gathered.iter() {
            let planes = Planes { point: point.load(simd), normal: normal.load(simd), motion: motion.load(simd) };
            impact.consider(planes, [from, to], radius);
        }
        if meets_floor {
            impact.consider(Planes::through_origin(simd, Vec3A::Y), [from, to], radius);
        }
        Some(impact)
    }

    #[inline(always)]
    fn consider(&mut self, planes: Planes<S>, [from, to]: [Vectors<S>; 2], radius: f32) {
        let before = (from - planes.point + planes.motion).dot(planes.normal);
        let after = (to - planes.point).dot(planes.normal);
        // One that is born inside something, or is leaving it, goes on its way.
        let enters = after.simd_lt(radius) & after.simd_lt(before) & before.simd_ge(-1e-3 * radius);
        let share = (before - radius) / (before - after);
        let share = share.simd_lt(0.01).select(f32x8::splat(share.simd, 0.0), share);
        let is_first = enters & share.simd_lt(self.share);
        self.second = self.first.when(is_first, planes.when(enters, self.second));
        self.first = planes.when(is_first, self.first);
        self.share = is_first.select(share, self.share);
    }
}

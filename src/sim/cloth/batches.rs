//! The links of a cloth, eight at a time.
//!
//! Masses are stored as sixteen smaller grids, each of every fourth column and row. No link is over two cells long, so
//! the links that run one way from one of those grids all end in one other. Their ends are then two runs of numbers,
//! which load with no gathering.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3A;

use super::{Link, Panel};
use crate::base::simd::{LANES, each};
use crate::sim::lanes::Vectors;

/// The cells between two masses of one small grid.
const STRIDE: usize = 4;

/// Where each mass is stored.
pub(super) struct Layout {
    slots: Vec<u32>,
    length: usize,
}

/// The x of every mass, then the y, then the z.
pub(super) struct Planes([Vec<f32>; 3]);

/// Links of one stiffness. In a lane with no link, neither end is free.
pub(super) struct Batch {
    /// The slots of the first lane's ends.
    starts: [u32; 2],
    pub rest: [f32; LANES],
    pub freedom: [[f32; LANES]; 2],
    pub compliance: f32,
}

impl Layout {
    pub fn new(panel: &Panel) -> Self {
        let columns = panel.columns.div_ceil(STRIDE);
        let small = columns * panel.rows.div_ceil(STRIDE);
        let slot = |mass: usize| {
            let (column, row) = (mass % panel.columns, mass / panel.columns);
            ((row % STRIDE * STRIDE + column % STRIDE) * small + row / STRIDE * columns + column / STRIDE) as u32
        };
        Self { slots: (0..panel.len()).map(slot).collect(), length: STRIDE * STRIDE * small + LANES }
    }

    pub fn planes(&self) -> Planes {
        Planes([(); 3].map(|()| vec![0.0; self.length]))
    }

    pub fn fill(&self, Planes([x, y, z]): &mut Planes, positions: &[Vec3A]) {
        for (&slot, position) in self.slots.iter().zip(positions) {
            [x[slot as usize], y[slot as usize], z[slot as usize]] = position.to_array();
        }
    }

    pub fn read(&self, Planes([x, y, z]): &Planes, positions: &mut [Vec3A]) {
        for (&slot, position) in self.slots.iter().zip(positions) {
            *position = Vec3A::new(x[slot as usize], y[slot as usize], z[slot as usize]);
        }
    }

    /// `links` are one of [`Panel::passes`].
    pub fn batches(&self, links: &[Link], freedom: &[f32]) -> Vec<Batch> {
        let slots = |link: &Link| link.ends.map(|end| self.slots[end as usize]);
        let span = |[from, to]: [u32; 2]| to.wrapping_sub(from);
        let mut links = links.to_vec();
        links.sort_by_key(|link| (span(slots(link)), slots(link)));
        let mut batches: Vec<Batch> = Vec::new();
        for link in &links {
            let own = slots(link);
            let has_room = |last: &Batch| span(last.starts) == span(own) && own[0] - last.starts[0] < LANES as u32;
            if !batches.last().is_some_and(has_room) {
                let none = [0.0; LANES];
                batches.push(Batch { starts: own, rest: none, freedom: [none; 2], compliance: link.compliance });
            }
            let batch = batches.last_mut().expect("there is one by now");
            let lane = (own[0] - batch.starts[0]) as usize;
            batch.rest[lane] = link.rest;
            [batch.freedom[0][lane], batch.freedom[1][lane]] = link.ends.map(|end| freedom[end as usize]);
        }
        batches
    }
}

impl Planes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, start: u32) -> Vectors<S> {
        Vectors(each!(axis in ..3 => f32x8::from_slice(simd, &self.0[axis][start as usize..][..LANES])))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, start: u32, vectors: Vectors<S>) {
        each!(axis in ..3 => vectors.0[axis].store_slice(&mut self.0[axis][start as usize..][..LANES]));
    }

    /// From the first end of each link to the second.
    #[inline(always)]
    pub fn apart<S: Simd>(&self, simd: S, batch: &Batch) -> Vectors<S> {
        self.load(simd, batch.starts[1]) - self.load(simd, batch.starts[0])
    }

    /// Moves each free end toward the other. One after the other, since the two runs may overlap.
    #[inline(always)]
    pub fn pull<S: Simd>(&mut self, simd: S, batch: &Batch, by: Vectors<S>) {
        let [first, second] = batch.starts;
        self.store(first, self.load(simd, first) + by * f32x8::load_array(simd, batch.freedom[0]));
        self.store(second, self.load(simd, second) - by * f32x8::load_array(simd, batch.freedom[1]));
    }
}

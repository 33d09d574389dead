//! Bare meshes made of capsules, whose joints are known by construction, as the text of OBJ files.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::fmt::Write;

use glam::{DAffine3, DVec3, IVec3, dvec3};

/// Its ends, and its radius at each.
#[derive(Clone, Copy)]
pub struct Capsule(pub [DVec3; 2], pub [f64; 2]);

impl Capsule {
    pub fn ball(center: DVec3, radius: f64) -> Self {
        Self([center, center + DVec3::Y * 1e-6], [radius; 2])
    }

    fn distance(self, point: DVec3) -> f64 {
        let Self([from, to], [first, last]) = self;
        let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        point.distance(from.lerp(to, share)) - first - share * (last - first)
    }
}

#[derive(Clone, Default)]
pub struct Shell {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Shell {
    /// The surface of the union of some capsules, by surface nets on cells of some size.
    pub fn around(capsules: &[Capsule], cell: f64) -> Self {
        let place = |corner: IVec3| (corner.as_dvec3() + 0.37) * cell;
        let field = |point: DVec3| capsules.iter().map(|capsule| capsule.distance(point)).fold(f64::MAX, f64::min);
        let reach = |way: f64| capsules.iter().flat_map(move |one| [0, 1].map(|end| one.0[end] + way * one.1[end]));
        let low = (reach(-1.0).fold(DVec3::MAX, DVec3::min) / cell).as_ivec3() - 2;
        let high = (reach(1.0).fold(DVec3::MIN, DVec3::max) / cell).as_ivec3() + 2;
        let mut shell = Self::default();
        let mut point_in: HashMap<IVec3, usize> = HashMap::new();
        let rows = (low.z..high.z).flat_map(|z| (low.y..high.y).map(move |y| (y, z)));
        for corner in rows.flat_map(|(y, z)| (low.x..high.x).map(move |x| IVec3::new(x, y, z))) {
            let here = field(place(corner));
            for axis in (0..3).filter(|_| here.abs() < 2.0 * cell) {
                if (here < 0.0) == (field(place(corner + IVec3::AXES[axis])) < 0.0) {
                    continue;
                }
                let [u, v] = [1, 2].map(|next| IVec3::AXES[(axis + next) % 3]);
                let mut quad = [corner - u - v, corner - v, corner, corner - u].map(|cube| {
                    *point_in.entry(cube).or_insert_with(|| {
                        let center = place(cube) + cell / 2.0;
                        let slope = DVec3::AXES.map(|way| field(center + way * 1e-5) - field(center - way * 1e-5));
                        shell.points.push(center - DVec3::from(slope).normalize_or_zero() * field(center));
                        shell.points.len() - 1
                    })
                });
                if here >= 0.0 {
                    quad.reverse();
                }
                shell.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
            }
        }
        shell
    }

    /// An open sheet turned about the y axis, through a radius at each of some heights from the bottom up.
    pub fn lathe(profile: &[[f64; 2]]) -> Self {
        const AROUND: usize = 32;
        let ring = |&[radius, y]: &[f64; 2]| {
            (0..AROUND).map(move |step| {
                let (sine, cosine) = (TAU * step as f64 / AROUND as f64).sin_cos();
                dvec3(radius * sine, y, radius * cosine)
            })
        };
        let quad = |index: usize| {
            let next = index - index % AROUND + (index + 1) % AROUND;
            [[index, next, next + AROUND], [index, next + AROUND, index + AROUND]]
        };
        Self {
            points: profile.iter().flat_map(ring).collect(),
            triangles: (0..(profile.len() - 1) * AROUND).flat_map(quad).collect(),
        }
    }

    pub fn moved(&self, matrix: DAffine3) -> Self {
        Self { points: self.points.iter().map(|&point| matrix.transform_point3(point)).collect(), ..self.clone() }
    }
}

/// Each shell is an object with a name.
pub fn obj(shells: &[(&str, &Shell)]) -> String {
    let mut text = String::new();
    let mut first = 1;
    for (name, shell) in shells {
        writeln!(text, "o {name}").unwrap();
        for point in &shell.points {
            writeln!(text, "v {} {} {}", point.x as f32, point.y as f32, point.z as f32).unwrap();
        }
        for [a, b, c] in &shell.triangles {
            writeln!(text, "f {} {} {}", first + a, first + b, first + c).unwrap();
        }
        first += shell.points.len();
    }
    text
}

/// A figure that stands on y = 0 and faces +z.
#[derive(Clone, Copy)]
pub struct Statue {
    /// How far its arms are lowered from level.
    pub degrees: f64,
    /// The x of its left leg.
    pub stance: f64,
}

impl Statue {
    pub const HEIGHT: f64 = 1.8;
    pub const T_POSE: Self = Self { degrees: 0.0, stance: 0.11 };
    pub const A_POSE: Self = Self { degrees: 50.0, stance: 0.11 };

    /// Its left shoulder, elbow, wrist and fingertips.
    fn arm(self) -> [DVec3; 4] {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        [0.0, 0.28, 0.54, 0.68].map(|along| dvec3(0.18 + along * cosine, 1.43 - along * sine, 0.0))
    }

    /// Its left hip, knee and ankle.
    fn leg(self) -> [DVec3; 3] {
        [0.9, 0.5, 0.1].map(|y| dvec3(self.stance, y, 0.0))
    }

    /// The twelve joints of its limbs, by role.
    pub fn joints(self) -> Vec<(String, DVec3)> {
        let points = self.arm().into_iter().take(3).chain(self.leg());
        let left = ["shoulder", "elbow", "wrist", "hip", "knee", "ankle"].into_iter().zip(points);
        left.flat_map(|(role, at)| [(format!("{role}_L"), at), (format!("{role}_R"), at.with_x(-at.x))]).collect()
    }

    pub fn capsules(self) -> Vec<Capsule> {
        let [shoulder, elbow, wrist, tip] = self.arm();
        let [hip, knee, ankle] = self.leg();
        let left = [
            Capsule([dvec3(0.05, 0.95, 0.0), dvec3(0.06, 1.37, 0.0)], [0.11, 0.11]),
            Capsule([shoulder, elbow], [0.055, 0.045]),
            Capsule([elbow, wrist], [0.045, 0.028]),
            Capsule([wrist.lerp(tip, 0.45), tip], [0.042, 0.035]),
            Capsule([hip, knee], [0.08, 0.06]),
            Capsule([knee, ankle], [0.06, 0.042]),
            Capsule([dvec3(self.stance, 0.045, -0.01), dvec3(self.stance, 0.04, 0.15)], [0.045, 0.04]),
        ];
        let right = left.map(|Capsule(ends, radii)| Capsule(ends.map(|end| end.with_x(-end.x)), radii));
        let neck = Capsule([dvec3(0.0, 1.45, 0.0), dvec3(0.0, 1.6, 0.0)], [0.05; 2]);
        [&left[..], &right, &[neck, Capsule::ball(dvec3(0.0, 1.69, 0.0), 0.11)]].concat()
    }

    /// As one closed surface.
    pub fn shell(self) -> Shell {
        Shell::around(&self.capsules(), 0.02)
    }

    pub fn obj(self) -> String {
        obj(&[("body", &self.shell())])
    }
}

/// A rod of radius 0.1, up the y axis from 0 to 1.2.
pub fn tentacle() -> String {
    obj(&[("tentacle", &Shell::around(&[Capsule([DVec3::ZERO, DVec3::Y * 1.2], [0.1; 2])], 0.025))])
}

/// A body along z at a height of 0.5, with a head, on four legs at x = ±0.1 and z = ±0.3.
pub fn dog() -> String {
    let leg = |[x, z]: [f64; 2]| Capsule([dvec3(x, 0.45, z), dvec3(x, 0.04, z)], [0.05, 0.04]);
    let mut capsules = [[0.1, 0.3], [-0.1, 0.3], [0.1, -0.3], [-0.1, -0.3]].map(leg).to_vec();
    capsules.push(Capsule([dvec3(0.0, 0.5, -0.3), dvec3(0.0, 0.5, 0.3)], [0.15; 2]));
    capsules.push(Capsule([dvec3(0.0, 0.62, 0.42), dvec3(0.0, 0.66, 0.6)], [0.11, 0.07]));
    obj(&[("dog", &Shell::around(&capsules, 0.02))])
}

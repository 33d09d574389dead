//! The humanoid that is fitted: an ellipse, two trapezoids and twelve capsules, in the canvas's cells.

use glam::Vec2;

use super::canvas::SIZE;
use super::shape::{Ellipse, Taper};

/// Places among the roles.
pub const NECK: usize = 1;
pub const HEAD: usize = 2;
/// Places in `Body::limbs`, which follow the order of the roles.
pub const ARMS: [usize; 2] = [0, 1];
pub const LEGS: [usize; 2] = [2, 3];
/// Places in `Limb::joints`. The root is a shoulder or a hip, and the tip is the middle of a hand's or a foot's end.
pub const ROOT: usize = 0;
pub const BEND: usize = 1;
pub const END: usize = 2;
pub const TIP: usize = 3;

/// How round the trunk's corners are.
pub const TRUNK_ROUNDNESS: f32 = 0.6;
/// How far the trunk goes on below the hips, and a skirt starts above them, as shares of the spine.
const SEAT: f32 = 0.12;
const WAISTBAND: f32 = 0.2;
/// No part is thinner, and no two joints are nearer.
const THINNEST: f32 = 0.8;

/// The place among the roles of a limb's joint.
pub fn role_of(limb: usize, joint: usize) -> usize {
    3 * (limb + 1) + joint
}

pub fn is_arm(limb: usize) -> bool {
    limb < LEGS[0]
}

/// 1 for a limb on the figure's left, which is toward +x, and −1 for one on its right.
pub fn side_of(limb: usize) -> f32 {
    if limb.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// The joints that were given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pins {
    pub pelvis: Option<Vec2>,
    pub neck: Option<Vec2>,
    pub head: Option<Vec2>,
    pub limbs: [[Option<Vec2>; 3]; 4],
}

impl Pins {
    /// From points in the order of the roles.
    pub fn new(points: [Option<Vec2>; 15]) -> Self {
        let [pelvis, neck, head, limbs @ ..] = points;
        Self {
            pelvis,
            neck,
            head,
            limbs: std::array::from_fn(|limb| std::array::from_fn(|joint| limbs[3 * limb + joint])),
        }
    }

    pub fn has_every_limb(&self) -> bool {
        self.limbs.as_flattened().iter().all(Option::is_some)
    }

    pub fn has_limbs(&self) -> bool {
        self.limbs.as_flattened().iter().any(Option::is_some)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limb {
    pub joints: [Vec2; 4],
    /// At the root, at the end, and of the hand or foot.
    pub radii: [f32; 3],
}

impl Limb {
    /// The capsule from one joint to the next.
    pub fn bone(&self, joint: usize) -> Taper {
        let [root, end, tip] = self.radii;
        let radii = [[root, self.radius()], [self.radius(), end], [tip, tip]][joint];
        Taper { ends: [self.joints[joint], self.joints[joint + 1]], radii }
    }

    pub fn radius(&self) -> f32 {
        0.5 * (self.radii[0] + self.radii[1])
    }

    /// The mean distance between the joints of two limbs, apart from their roots.
    pub fn distance(&self, other: &Self) -> f32 {
        [BEND, END, TIP].iter().map(|&joint| self.joints[joint].distance(other.joints[joint])).sum::<f32>() / 3.0
    }

    /// Without the hand or foot.
    pub fn length(&self) -> f32 {
        self.joints[ROOT].distance(self.joints[BEND]) + self.joints[BEND].distance(self.joints[END])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skirt {
    /// From the hips to the hem.
    pub length: f32,
    /// Half the width of the hem.
    pub flare: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub head: Ellipse,
    /// Whether the head is the trunk too, as in a fruit with arms and legs.
    pub is_all_head: bool,
    pub neck: Vec2,
    pub pelvis: Vec2,
    /// Half the trunk's width, at its top and at its bottom.
    pub girths: [f32; 2],
    /// The left shoulder's distance out from the neck, and down from it. The right one mirrors it.
    pub shoulder: Vec2,
    /// How much lower the left shoulder is than that, and the right one higher.
    pub shrug: f32,
    /// The distance from the pelvis to each hip.
    pub hip: f32,
    pub skirt: Option<Skirt>,
    pub limbs: [Limb; 4],
}

impl Body {
    pub fn with_limb(mut self, index: usize, limb: Limb) -> Self {
        self.limbs[index] = limb;
        self
    }

    /// The unit vector from the neck to the pelvis.
    pub fn down(&self) -> Vec2 {
        (self.pelvis - self.neck).normalize_or(Vec2::Y)
    }

    /// The unit vector toward the figure's left.
    pub fn left(&self) -> Vec2 {
        -self.down().perp()
    }

    pub fn spine(&self) -> f32 {
        self.neck.distance(self.pelvis)
    }

    /// The length of the spine and a leg, which the other proportions are shares of.
    pub fn stature(&self) -> f32 {
        self.spine() + 0.5 * (self.limbs[LEGS[0]].length() + self.limbs[LEGS[1]].length())
    }

    pub fn trunk(&self) -> Taper {
        Taper { ends: [self.neck, self.neck.lerp(self.pelvis, 1.0 + SEAT)], radii: self.girths }
    }

    pub fn skirt_shape(&self) -> Option<Taper> {
        let skirt = self.skirt?;
        let ends = [self.pelvis.lerp(self.neck, WAISTBAND), self.pelvis + self.down() * skirt.length];
        Some(Taper { ends, radii: [self.girths[1], skirt.flare] })
    }

    /// Where the trunk would have each limb start.
    pub fn roots(&self) -> [Vec2; 4] {
        let (down, left) = (self.down(), self.left());
        let chest = self.neck + down * self.shoulder.y;
        let to_shoulder = left * self.shoulder.x + down * self.shrug;
        [chest + to_shoulder, chest - to_shoulder, self.pelvis + left * self.hip, self.pelvis - left * self.hip]
    }

    /// Makes a body whole after any change: sizes are positive, limbs start at the trunk, and given joints are kept.
    pub fn settle(&mut self, pins: &Pins) {
        self.neck = pins.neck.unwrap_or(self.neck);
        self.pelvis = pins.pelvis.unwrap_or(self.pelvis);
        self.head.squareness = self.head.squareness.clamp(0.0, 1.0);
        let sizes = [&mut self.shoulder.x, &mut self.hip, &mut self.head.radii.x, &mut self.head.radii.y];
        let hem = self.skirt.iter_mut().flat_map(|skirt| [&mut skirt.length, &mut skirt.flare]);
        let radii = self.limbs.iter_mut().flat_map(|limb| &mut limb.radii);
        for size in sizes.into_iter().chain(&mut self.girths).chain(hem).chain(radii) {
            *size = size.clamp(THINNEST, SIZE);
        }
        let roots = self.roots();
        for ((limb, root), pins) in self.limbs.iter_mut().zip(roots).zip(&pins.limbs) {
            limb.joints[ROOT] = root;
            for (joint, pin) in limb.joints.iter_mut().zip(pins) {
                *joint = pin.unwrap_or(*joint);
            }
        }
    }

    /// The point that the head turns about: just inside it, on the way to the neck.
    pub fn head_pivot(&self) -> Vec2 {
        if self.is_all_head {
            return self.neck - self.down() * 0.1 * self.head.radii.y;
        }
        let to_neck = (self.neck - self.head.center) / self.head.radii;
        self.head.center + (0.85 * to_neck).clamp_length_max(0.8) * self.head.radii
    }

    /// In the order of the roles.
    pub fn points(&self) -> [Vec2; 15] {
        let spine = [self.pelvis, self.neck, self.head_pivot()];
        std::array::from_fn(|role| {
            spine.get(role).copied().unwrap_or_else(|| self.limbs[role / 3 - 1].joints[role % 3])
        })
    }
}
